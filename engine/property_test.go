package engine_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"

	"nesso/engine"
	"nesso/engine/internal/crm"
	"nesso/engine/internal/espotest"
	"nesso/engine/report"
)

// randomOffice plays an ERP and the people who work in Espo.
type randomOffice struct {
	*world
	random *rand.Rand
	vats   []string
	// erp is what the ERP would say of each code, and typed the notes that people have written.
	erp   map[string][]string
	typed map[string]string
}

var officeCodes = []string{"C1", "c1", "C2", "Cè", "Ce", "C 3", "C_4", "C%", "007", "7"}

func (o *randomOffice) pick(values ...string) string { return values[o.random.IntN(len(values))] }

func (o *randomOffice) chance(percent int) bool { return o.random.IntN(100) < percent }

func (o *randomOffice) row(code string) []string {
	return []string{
		code, o.pick("Alfa", "Alfa", "Beta", "Gamma", "Delta", "", "a<b"), o.pick("", "Udine", "udine", "Forlì"),
		o.pick(append(o.vats, "", "", "", "", "IT"+o.vats[0])...), o.pick("", "", "one", "two"),
	}
}

func (o *randomOffice) export() {
	var lines []string
	for _, code := range officeCodes {
		if fresh := o.row(code); o.erp[code] == nil {
			o.erp[code] = fresh
		} else if column := 1 + o.random.IntN(4); o.chance(50) {
			o.erp[code][column] = fresh[column]
		}
		if o.chance(80) {
			lines = append(lines, strings.Join(o.erp[code], ";"))
		}
		if o.chance(3) {
			lines = append(lines, strings.Join(o.row(code), ";"))
		}
	}
	o.random.Shuffle(len(lines), func(i, j int) { lines[i], lines[j] = lines[j], lines[i] })
	o.put(o.pick("a.csv", "b.csv"), append([]string{header}, lines...)...)
}

func (o *randomOffice) work() {
	for _, code := range officeCodes {
		if len(o.records(code)) == 0 {
			continue
		}
		switch n := o.random.IntN(20); n {
		case 0, 1:
			o.typed[code] = fmt.Sprint("typed ", o.random.Uint32())
			o.edit(code, "description", o.typed[code])
		case 2:
			o.edit(code, "billingAddressCity", "Typed")
		case 3:
			o.edit(code, "cStatus", o.pick("Active", "Closed"))
		}
	}
}

func (o *randomOffice) review() {
	switch o.random.IntN(8) {
	case 0, 1:
		_, err := o.Closes(o.ctx, o.in.ID)
		o.must(err)
		_, err = o.ConfirmCloses(o.ctx, o.in.ID, engine.RunOptions{})
		o.must(err)
	case 2:
		if _, err := o.Undo(o.ctx, o.in.ID, engine.RunOptions{}); err != nil {
			o.fails(err, engine.ErrNothingToUndo)
		}
	case 3:
		for _, conflict := range o.conflicts() {
			o.must(o.KeepEspo(o.ctx, []int64{conflict.ID}))
		}
	case 4:
		if o.chance(30) {
			o.startAfresh()
		}
	}
}

func (o *randomOffice) snapshot() map[string]crm.Record {
	records := map[string]crm.Record{}
	for _, code := range officeCodes {
		found := o.records(code)
		if len(found) > 1 {
			o.t.Fatalf("the key %s has %d records", code, len(found))
		}
		if len(found) == 1 {
			records[code] = found[0]
		}
	}
	return records
}

// playNight holds the run to its preview, as seen in the CRM itself.
func (o *randomOffice) playNight() {
	before := o.snapshot()
	foreseen := o.preview()
	o.traffic.Reset()
	o.ended(o.tryRun(), report.OK, foreseen.Counts)
	c := foreseen.Counts
	// A create that Espo takes for a duplicate is sent a second time.
	again := o.traffic.Requests(func(r espotest.Request) bool {
		return r.Method == http.MethodPost && r.Header.Get("X-Skip-Duplicate-Check") != ""
	})
	equal(o.world, o.traffic.Writes()-len(again), c.Create+c.Update+c.Reopen+c.Close)
	outOfBounds := func(r espotest.Request) bool {
		return r.Method == http.MethodDelete || (r.Writes() && !r.About(o.in.Entity))
	}
	equal(o.world, o.traffic.Requests(outOfBounds), nil)

	after := o.snapshot()
	equal(o.world, len(after), len(before)+c.Create)
	want := map[[2]string]string{}
	for _, row := range o.rows(foreseen, "") {
		for _, change := range row.Changes {
			if slices.Contains([]report.Action{report.Create, report.Update, report.Reopen, report.Close}, change.Action) {
				equal(o.world, before[row.Key].Text(change.Field), change.Old)
				want[[2]string{row.Key, change.Field}] = change.New
			}
		}
	}
	for code, rec := range after {
		for _, field := range []string{"name", "billingAddressCity", "cVatNumber", "description", "cStatus"} {
			value, foreseen := want[[2]string{code, field}]
			if !foreseen {
				value = before[code].Text(field)
			}
			if rec.Text(field) != value && (before[code] != nil || field != "cStatus") {
				o.t.Fatalf("%s.%s = %q, but the preview promised %q", code, field, rec.Text(field), value)
			}
		}
	}
}

func TestRandomNightsDoWhatTheirPreviewsSayAndLoseNothing(t *testing.T) {
	const seeds, nights = 12, 10
	for seed := range uint64(seeds) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			w := newWorld(t, espotest.Start(t, espotest.Version(9+int(seed%2))))
			o := &randomOffice{world: w, random: rand.New(rand.NewPCG(seed, 0)), erp: map[string][]string{}, typed: map[string]string{}}
			for range 6 {
				o.vats = append(o.vats, w.crm.VAT())
			}
			for range nights {
				if o.export(); o.chance(20) {
					o.export()
				}
				o.playNight()
				o.work()
				o.review()
				for code, text := range o.typed {
					o.holds(code, "description", text)
				}
			}
		})
	}
}
