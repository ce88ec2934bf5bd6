package plan

import (
	"testing"

	"nesso/engine/internal/convert"
	"nesso/engine/internal/crm"
	"nesso/engine/internal/source"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// writingBack plans an integration that writes its first field back.
func writingBack(t *testing.T, rows mapped, fromFiles bool) *Planner {
	t.Helper()
	p := plannerFor(t, rule.Integration{Mapping: rows, WriteBack: true, WriteFields: rule.Names{rows[0].Field}})
	p.FromFiles = fromFiles
	return p
}

func editsOf(d Decision) (edits []string) {
	if d.Back != nil {
		for _, edit := range d.Back.Edits {
			edits = append(edits, edit.Column+": "+edit.Was.Text+" > "+edit.Value.Text)
		}
	}
	return edits
}

func TestEsposEditGoesBackWhileTheSourceLeavesTheRowAlone(t *testing.T) {
	warned := func(code string) outcome { return outcome{Action: report.Unchanged, Warnings: []string{code}} }
	for name, c := range map[string]struct {
		rows         mapped
		fromFiles    bool
		cell, stored string // both said A on the night before
		want         outcome
		edits        []string
	}{
		"nobody changed it":        {columns("city"), true, "A", "A", unchanged, nil},
		"Espo changed it":          {columns("city"), true, "A", "Espo", unchanged, []string{"city: A > Espo"}},
		"Espo emptied it":          {columns("city"), true, "A", "", unchanged, []string{"city: A > "}},
		"both: the source owns":    {columns("city"), true, "ERP", "Espo", updated(attributes{"city": "ERP"}, "city: Espo > ERP"), nil},
		"both: Espo owns":          {ownedByEspo("city"), true, "ERP", "Espo", outcome{Action: report.Unchanged, Conflicts: []string{"city: Espo > ERP"}}, nil},
		"a formula, to a file":     {columns("city"), true, "A", "=1+A1", warned("row.formula_not_written_back"), nil},
		"a formula, to a table":    {columns("city"), false, "A", "=1+A1", unchanged, []string{"city: A > =1+A1"}},
		"it would not read back":   {mapped{{Column: "city", Field: "city", Required: true}}, true, "A", "", warned("row.not_written_back"), nil},
		"the cell is the identity": {mapped{{Column: "code", Field: "city"}}, true, "A", "Espo", warned("row.not_written_back"), nil},
	} {
		t.Run(name, func(t *testing.T) {
			p := writingBack(t, c.rows, c.fromFiles)
			memory := decide(p, "A", Memory{}, account(attributes{"city": "A"})).After
			d := decide(p, c.cell, memory, account(attributes{"city": c.stored}))
			check(t, d, c.want)
			same(t, "edits", editsOf(d), c.edits)
		})
	}
}

func TestAnEditSaysWhichRowAndCellItReplaces(t *testing.T) {
	p := writingBack(t, columns("city", "note"), true)
	// The hash is that of a run from before write-back was turned on.
	d := decide(p, "Udine;x", Memory{Hash: rowOf(p, "Udine;x").Hash}, account(attributes{"city": "Roma", "note": "y"}))
	if d.Back == nil {
		t.Fatalf("nothing goes back: %+v", d)
	}
	same(t, "edits", d.Back.Edits, []source.Edit{
		{Line: 2, Identity: cellsOf("A"), Column: "city", Was: source.Cell{Text: "Udine"}, Value: source.Cell{Text: "Roma"}},
	})
	same(t, "shown", d.Shown().Changes, []report.Change{{Action: report.WriteBack, Field: "city", Old: "Udine", New: "Roma"}})
}

func TestTheNightAfterAWriteBack(t *testing.T) {
	for name, c := range map[string]struct {
		fromFiles bool
		cell      string
		stored    int
		want      outcome
		edits     []string
	}{
		"the edit comes back":                 {true, "2", 2, unchanged, nil},
		"respelt, while Espo changed again":   {true, "002", 3, unchanged, []string{"quantity: 002 > 3"}},
		"an export repeats the old row":       {true, "1", 2, unchanged, []string{"quantity: 1 > 2"}},
		"a table has gone back to that value": {false, "1", 2, updated(attributes{"quantity": 1.0}, "quantity: 2 > 1"), nil},
	} {
		t.Run(name, func(t *testing.T) {
			p := writingBack(t, columns("quantity"), c.fromFiles)
			memory := decide(p, "1", Memory{}, account(attributes{"quantity": 1})).After
			memory = decide(p, "1", memory, account(attributes{"quantity": 2})).Back.After
			d := decide(p, c.cell, memory, account(attributes{"quantity": c.stored}))
			check(t, d, c.want)
			same(t, "edits", editsOf(d), c.edits)
		})
	}
}

func TestNothingGoesBackFromAQueuedFieldOrOnARecheck(t *testing.T) {
	p, edited := writingBack(t, columns("city"), true), account(attributes{"city": "Roma"})
	memory := decide(p, "Udine", Memory{}, account(attributes{"city": "Udine"})).After
	queued := memory
	queued.Queued = []string{"city"}
	same(t, "edits of a queued field", editsOf(decide(p, "Udine", queued, edited)), nil)

	p.Recheck = true
	d := decide(p, "Udine", memory, edited)
	check(t, d, updated(attributes{"city": "Udine"}, "city: Roma > Udine"))
	same(t, "edits on a recheck", editsOf(d), nil)
}

func TestARowFromTheHistoryIsNotBlamedForCellsThatItLacks(t *testing.T) {
	p := writingBack(t, columns("city"), false)
	memory := decide(p, "Udine", Memory{}, account(attributes{"city": "Udine"})).After
	values, _ := p.Convert(Row{Identity: "A", Doubts: Doubted, Cells: p.Mapping.Recalled("A", map[string]convert.Input{"city": {Value: "Udine"}})})
	d := p.Decide(values, memory, []crm.Record{account(attributes{"city": "Roma"})})
	if d.Back != nil || len(d.Warnings) > 0 {
		t.Errorf("got %+v and %v", d.Back, d.Warnings)
	}
}
