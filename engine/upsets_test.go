//go:build unix

package engine_test

import (
	"errors"
	"fmt"
	"maps"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"

	"nesso/engine"
	"nesso/engine/internal/espotest"
	"nesso/engine/report"
)

// upsetNights is the second half of a seed's story. Between its nights things happen behind Nesso's back, and
// every run that says ok is compared with what the CRM holds.
type upsetNights struct {
	*ordeal
	list map[string]listedRow
	// notes holds what people typed in the field that Espo owns, by code.
	notes map[string]string
	// restoreEspo and restoreDataFile go back to an earlier night.
	restoreEspo, restoreDataFile func()
	serial                       int
}

type listedRow struct{ name, city, kind string }

var upsets = map[string]func(*upsetNights){
	"a person edits the source's field": func(u *upsetNights) { u.personEdits("city") },
	"a person edits Espo's field":       func(u *upsetNights) { u.personEdits("description") },
	"a record is deleted": func(u *upsetNights) {
		if code := u.anyRecord(); code != "" {
			u.crm.Delete(u.in.Entity, u.record(code).ID())
			delete(u.notes, code)
		}
	},
	"a Formula changes a value's form": func(u *upsetNights) { u.setScripts(`name = string\upperCase(name);`, "") },
	"an API script refuses some rows": func(u *upsetNights) {
		u.setScripts("", `if (city == 'Grado') { recordService\throwForbidden('', 'Not there'); }`)
	},
	"Dynamic Logic holds a field": func(u *upsetNights) { u.setLogic("city", "varchar", "ReadOnlySaved") },
	"Espo is restored":            func(u *upsetNights) { u.restoreEspo() },
	"the data file is restored":   func(u *upsetNights) { u.restoreDataFile() },
	"another data folder writes": func(u *upsetNights) {
		other := u.secondFolder()
		other.drop(u.nextList()...)
		other.tryRun()
	},
	"Espo moves to a new address": func(u *upsetNights) {
		old, err := url.Parse(u.crm.URL)
		u.must(err)
		proxy := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(old) }})
		u.t.Cleanup(proxy.Close)
		_, err = u.Connect(u.ctx, proxy.URL, u.crm.Prepare().APIKey, "")
		u.must(err)
	},
}

func (o *ordeal) liveThroughUpsets() {
	o.world = ruled(o.world, "", "")
	o.in.NoBulk = !o.bulk
	o.save()
	u := &upsetNights{ordeal: o, list: map[string]listedRow{}, notes: map[string]string{}}
	for range 8 {
		u.addRow()
	}
	u.night()
	u.takeBackups()
	u.night()
	for range 3 {
		for range 1 + u.random.IntN(2) {
			u.upset()
		}
		if u.random.IntN(3) == 0 {
			u.takeBackups()
		}
		u.night()
	}
}

func (u *upsetNights) upset() {
	name := slices.Sorted(maps.Keys(upsets))[u.random.IntN(len(upsets))]
	// A real Espo is shared with other tests, which a restore would undo.
	if u.calm || (u.crm.Real && name == "Espo is restored") {
		return
	}
	u.t.Log(name)
	u.struck[name]++
	upsets[name](u)
}

func (u *upsetNights) takeBackups() {
	if !u.crm.Real {
		restore, notes := u.crm.Dump(), maps.Clone(u.notes)
		u.restoreEspo = func() { restore(); u.notes = maps.Clone(notes) }
	}
	restore := u.backUp()
	u.restoreDataFile = func() { restore(u.Dir()); u.reopen() }
}

func (u *upsetNights) addRow() {
	u.serial++
	u.list[fmt.Sprint("K", u.serial)] = listedRow{fmt.Sprint("Ditta ", u.serial), "Udine", []string{"", "", "fixed"}[u.serial%3]}
}

// nextList changes some rows, takes one away and adds one.
func (u *upsetNights) nextList() (rows []string) {
	codes := slices.Sorted(maps.Keys(u.list))
	delete(u.list, codes[u.random.IntN(len(codes))])
	u.addRow()
	for _, code := range slices.Sorted(maps.Keys(u.list)) {
		row := u.list[code]
		if u.random.IntN(2) == 0 {
			row.city = []string{"", "Udine", "Grado", "Muggia"}[u.random.IntN(4)]
		}
		if u.random.IntN(6) == 0 {
			row.name += " Srl"
		}
		u.list[code], rows = row, append(rows, strings.Join([]string{code, row.name, row.city, row.kind, "from the ERP"}, ";"))
	}
	return rows
}

func (u *upsetNights) anyRecord() (code string) {
	if codes := slices.Sorted(maps.Keys(u.keyed())); len(codes) > 0 {
		code = codes[u.random.IntN(len(codes))]
	}
	return code
}

func (u *upsetNights) personEdits(field string) {
	code := u.anyRecord()
	if code == "" {
		return
	}
	u.serial++
	typed := fmt.Sprint("Typed ", u.serial)
	// The API script may refuse a person too.
	if u.crm.Client.Update(u.ctx, u.in.Entity, u.record(code).ID(), espotest.Values{field: typed}.Record(), 0) == nil && field == "description" {
		u.notes[code] = typed
	}
}

// night runs the next list, often through a trouble first, and answers as a person would until the run is ok.
func (u *upsetNights) night() {
	u.t.Helper()
	u.drop(u.nextList()...)
	if u.calm || u.random.IntN(2) == 0 {
		u.interrupt("upset night", running, func() {})
	}
	result := u.tryRun()
	if result.Failure != nil && errors.Is(*result.Failure, engine.ErrRival) {
		u.takeOver(true)
		result = u.tryRun()
	}
	if result.Status == report.Suspect {
		result = u.keep(u.Run(u.ctx, u.in.ID, engine.RunOptions{Accept: true}))
	}
	u.ended(result, report.OK, result.Counts)
	if !u.calm {
		u.t.Logf("%+v %s", result.Counts, notes(result))
	}
	u.deliverLate()
	u.compare()
}

// compare reads the CRM as its administrator, and asks Nesso only for what it has listed.
func (u *upsetNights) compare() {
	u.t.Helper()
	rejected, drifted := map[string]bool{}, map[[2]string]bool{}
	for _, reject := range u.rejects() {
		rejected[reject.Key] = true
	}
	fields, err := u.Drift(u.ctx, u.in.ID)
	u.must(err)
	for _, field := range fields {
		drifted[[2]string{field.Key, field.Field}] = true
	}
	held := u.keyed("name", "city", "kind", "description", "status")
	for code, row := range u.list {
		record := held[code]
		if rejected[code] {
			continue
		}
		if record == nil || record.Text("status") == "Closed" {
			u.t.Fatalf("%s is in the list, is no reject, and is missing or closed: %v", code, record)
		}
		for field, want := range map[string]string{"name": row.name, "city": row.city, "kind": row.kind} {
			if got := record.Text(field); !strings.EqualFold(got, want) && !drifted[[2]string{code, field}] {
				u.t.Fatalf("%s.%s = %q where its row has %q, and nothing lists it", code, field, got, want)
			}
		}
	}
	for code, typed := range u.notes {
		equal(u.world, held[code].Text("description"), typed)
	}
}
