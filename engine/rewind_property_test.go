package engine_test

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"nesso/engine"
	"nesso/engine/internal/crm"
	"nesso/engine/internal/espo"
	"nesso/engine/internal/espotest"
	"nesso/engine/report"
)

// chronicle plays random nights, edits, undos and rewinds. It knows what a rewind must give only from what it has
// seen in the CRM, and nothing of Nesso's history.
type chronicle struct {
	*randomOffice
	// now and born hold the records by id, as they are and as they were created.
	now, born map[string]crm.Record
	moments   []moment
	edits     []typedValue
}

// moment is the CRM just before a journal entry.
type moment struct {
	entry   int64
	records map[string]crm.Record
	edits   int
}

type typedValue struct{ id, field, value string }

const externalKey = "cExternalKey"

var (
	chronicleCodes  = []string{"A", "B", "C", "D", "E"}
	chronicleFields = []string{"name", city, "description", "cVatNumber", "cStatus"}
)

// step does something that may add journal entries.
func (c *chronicle) step(do func()) {
	before, entries := c.now, len(c.journal())
	do()
	if journal := c.journal(); len(journal) > entries {
		c.moments = append(c.moments, moment{journal[len(journal)-entries-1].ID, before, len(c.edits)})
	}
	c.look()
}

func (c *chronicle) look() {
	ids := slices.Collect(maps.Keys(c.born))
	for _, rec := range c.keyed() {
		ids = append(ids, rec.ID())
	}
	records, err := c.crm.Client.In(c.ctx, "Account", "id", ids, espo.Query{Select: append([]string{externalKey}, chronicleFields...)})
	c.must(err)
	c.now = map[string]crm.Record{}
	for _, rec := range records {
		if c.now[rec.ID()] = rec; c.born[rec.ID()] == nil {
			c.born[rec.ID()] = rec
			c.crm.Own("Account", rec.ID())
		}
	}
}

func (c *chronicle) playNight() {
	var rows []string
	for _, code := range chronicleCodes {
		if c.chance(75) {
			rows = append(rows, strings.Join([]string{
				code, code + c.pick(" Srl", " Srl", " Spa"), c.pick("", "Udine", "Forlì"), c.pick(append(c.vats, "", "", "")...), c.pick("", "one", "two"),
			}, ";"))
		}
	}
	c.drop(rows...)
	equal(c.world, c.tryRun().Status, report.OK)
}

func (c *chronicle) typeSomething() {
	if found := c.records(c.pick(chronicleCodes...)); len(found) > 0 {
		edit := typedValue{found[0].ID(), c.pick("name", city, "description"), fmt.Sprint("typed ", len(c.edits))}
		c.crm.Edit("Account", edit.id, espotest.Values{edit.field: edit.value})
		c.edits = append(c.edits, edit)
	}
}

func (c *chronicle) review() {
	switch c.random.IntN(4) {
	case 0:
		_, err := c.Closes(c.ctx, c.in.ID)
		c.must(err)
		_, err = c.ConfirmCloses(c.ctx, c.in.ID, engine.RunOptions{})
		c.must(err)
	case 1:
		if _, err := c.Undo(c.ctx, c.in.ID, engine.RunOptions{}); err != nil {
			c.fails(err, engine.ErrNothingToUndo)
		}
	case 2:
		if conflicts := c.conflicts(); len(conflicts) > 0 {
			// A value typed since the conflict was queued only refreshes it.
			_, _ = c.KeepSource(c.ctx, []int64{conflicts[0].ID}, engine.RunOptions{})
		}
	}
}

func (c *chronicle) rewindSomewhere() {
	to, before := c.moments[c.random.IntN(len(c.moments))], c.now
	request := engine.Rewinding{Entry: to.entry}
	switch c.random.IntN(6) {
	case 0:
		request.Fields = []string{c.pick(city, "description", "cVatNumber")}
	case 1:
		request.Keys = []string{c.pick(chronicleCodes...), c.pick(chronicleCodes...)}
	case 2, 3:
		request.Withdraw = true
	}
	c.step(func() {
		if c.chance(30) {
			c.traffic.FailOnce(espotest.Request.Writes, c.random.IntN(3), []espotest.Fault{espotest.CutBefore, espotest.CutAfter}[c.random.IntN(2)])
			_, _ = c.tryRewind(request)
			c.traffic.Reset()
		}
		foreseen, err := c.PreviewRewind(c.ctx, c.in.ID, request, engine.RunOptions{})
		if !errors.Is(err, engine.ErrNothingToRewind) && !errors.Is(err, report.Say("rewind.key_unwritten")) {
			c.keep(foreseen, err)
			done, err := c.tryRewind(request)
			c.must(err)
			equal(c.world, counted(done), counted(foreseen.Undo))
		}
	})
	for id, rec := range c.now {
		if c.checkKey(request, to, before[id], rec); rec.Text(externalKey) == "" {
			continue
		}
		for _, field := range chronicleFields {
			want := c.expected(request, to, before[id], rec, field)
			taken := field == "cVatNumber" && want != "" && c.onAnother(id, field, want) && rec.Text(field) == before[id].Text(field)
			if got := rec.Text(field); got != want && !taken {
				c.t.Fatalf("after %+v, %s.%s = %q, want %q", request, rec.Text(externalKey), field, got, want)
			}
		}
	}
}

func (c *chronicle) onAnother(id, field, value string) bool {
	for other, rec := range c.now {
		if other != id && rec.Text(field) == value {
			return true
		}
	}
	return false
}

func (c *chronicle) covers(request engine.Rewinding, id string) bool {
	return len(request.Keys) == 0 || slices.Contains(request.Keys, strings.TrimPrefix(c.born[id].Text(externalKey), c.in.KeyPrefix()))
}

func (c *chronicle) checkKey(request engine.Rewinding, to moment, before, rec crm.Record) {
	id, want := rec.ID(), before.Text(externalKey)
	edited := slices.ContainsFunc(c.edits, func(e typedValue) bool { return e.id == id })
	switch then := to.records[id]; {
	case len(request.Fields) > 0 || !c.covers(request, id) || edited:
	case then == nil && request.Withdraw:
		want = ""
	case then != nil && (then.Text(externalKey) == "" || !c.onAnother(id, externalKey, then.Text(externalKey))):
		want = then.Text(externalKey)
	}
	if got := rec.Text(externalKey); got != want || got != "" && c.onAnother(id, externalKey, got) {
		c.t.Fatalf("after %+v, the record of %s has the key %q, want %q", request, c.born[id].Text(externalKey), got, want)
	}
}

func (c *chronicle) expected(request engine.Rewinding, to moment, before, rec crm.Record, field string) string {
	id, named := rec.ID(), slices.Contains(request.Fields, field)
	// A withdrawn record that a person has edited since it came back stays as it is.
	if !c.covers(request, id) || len(request.Fields) > 0 && !named || to.records[id] != nil && to.records[id].Text(externalKey) == "" && !named {
		return before.Text(field)
	}
	for _, edit := range slices.Backward(c.edits[to.edits:]) {
		if edit.id == id && edit.field == field {
			return edit.value
		}
	}
	switch {
	case to.records[id] != nil:
		return to.records[id].Text(field)
	case named:
		return ""
	}
	return c.born[id].Text(field)
}

func TestRewindingToAnyEntryGivesThatMomentsValuesExceptWhereAPersonWroteLater(t *testing.T) {
	seeds, err := strconv.Atoi(os.Getenv("NESSO_TEST_REWIND_SEEDS"))
	if err != nil {
		seeds = 4
	}
	for seed := range uint64(seeds) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			w := newWorld(t, espotest.Start(t, espotest.Version(9+int(seed%2))))
			w.must(w.Set(w.ctx, "parallel", "1"))
			c := &chronicle{randomOffice: &randomOffice{world: w, random: rand.New(rand.NewPCG(seed, 15))}, born: map[string]crm.Record{}}
			for range 5 {
				c.vats = append(c.vats, w.crm.VAT())
			}
			for range 10 {
				if c.step(c.playNight); c.chance(60) {
					c.step(c.typeSomething)
				}
				c.step(c.review)
				for c.chance(45) {
					c.rewindSomewhere()
				}
			}
		})
	}
}
