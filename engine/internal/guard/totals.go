package guard

import (
	"cmp"
	"strings"

	"nesso/engine/internal/plan"
	"nesso/engine/report"
	"nesso/engine/rule"
)

const (
	examplesKept  = 3
	exampleLength = 80
)

// List is what the scan has counted of a run's input.
type List struct {
	// Known counts the listed codes that have a remembered record, and Last the codes of the last list.
	Known, Last int
	// OnlyChanges is true when the input does not list every row.
	OnlyChanges bool
	// Unchanged counts the rows that need no decision, and Open the known records that Nesso has not closed.
	Unchanged, Open int
	// Closing counts the open records whose rows have left the list, and LostTail says that those were its last rows.
	Closing  int
	LostTail bool
	// Rows and LastRows count the rows of this list and of the last, where a row that is missing changes a value.
	Rows, LastRows int
}

// Field is a mapped field, with what the scan has counted of its column.
type Field struct {
	Name, Column string
	// Quantity is true for a number, a date or a yes-or-no, which may be learned to be volatile.
	Quantity bool
	// Volatile is the mapping row's own setting.
	Volatile bool
	// Code is true for a copy of the identity, which changes only when a person has moved the keys.
	Code bool
	// Filled counts the known codes whose cell is not blank, and NonZero those whose cell is not zero either.
	Filled, NonZero int
}

// Standing is what was known of a row's code before the run.
type Standing struct {
	// Known is true when it has a record, and Counted when List.Known includes it.
	Known, Counted bool
	// Expected is true when a person has decided about it or its create has been tried, and Rejected when it has an
	// open reject. A code whose record was withdrawn is neither, and so is new again.
	Expected, Rejected bool
}

// Totals are what a run would do. They take the same room however many rows change.
type Totals struct {
	list  List
	limit limit
	off   bool

	// rows counts the decisions, and alsoKnown those with a record that List.Known leaves out.
	rows, alsoKnown             int
	newCodes, recoded, rejected cases
	// altered are the records in which a value is replaced or emptied.
	altered cases
	byField []*fieldTotals
	byName  map[string]*fieldTotals
}

// cases counts the rows for which something holds, and keeps the first few.
type cases struct {
	count    int
	examples []report.Example
	byPart   map[int]int
}

func (c *cases) add(part int, example report.Example) {
	if c.count++; c.count == 1 {
		c.byPart = map[int]int{}
	}
	c.byPart[part]++
	if len(c.examples) < examplesKept {
		example.Old, example.New = shortened(example.Old), shortened(example.New)
		c.examples = append(c.examples, example)
	}
}

func shortened(text string) string {
	runes := []rune(strings.ReplaceAll(text, "\n", " "))
	if len(runes) > exampleLength {
		return string(runes[:exampleLength]) + "…"
	}
	return string(runes)
}

// NewTotals starts the totals of a run. settings may be nil.
func NewTotals(settings *rule.Guard, list List, fields []Field) *Totals {
	settings = cmp.Or(settings, &rule.Guard{})
	t := &Totals{
		list: list, off: settings.NoGuard, byName: map[string]*fieldTotals{},
		limit: limitOf(settings.AskOver, settings.AskOverPercent, limit{rule.GuardAskOver, rule.GuardAskOverPercent}),
	}
	for _, field := range fields {
		f := &fieldTotals{Field: field}
		t.byField, t.byName[f.Name] = append(t.byField, f), f
	}
	return t
}

// Add counts one code's decision.
func (t *Totals) Add(d *plan.Decision, standing Standing) {
	if t.rows++; t.off {
		return
	}
	known := standing.Known || d.RecordID != ""
	if known && !standing.Counted {
		t.alsoKnown++
	}
	example := report.Example{Key: d.Row.Identity, Name: d.Name}
	switch {
	case !known && !standing.Expected && !standing.Rejected:
		t.newCodes.add(d.Row.Part, example)
	case d.Reject != nil && standing.Known && !standing.Rejected:
		example.Reject = &d.Reject.Message
		t.rejected.add(d.Row.Part, example)
		if f := t.byName[d.Reject.Field]; f != nil {
			f.rejected++
		}
	case known:
		t.addChanges(d)
	}
}

// AddAbsent counts what is written to a record because its code has left the list.
func (t *Totals) AddAbsent(d *plan.Decision) {
	if !t.off && len(d.Changes) > 0 {
		t.alsoKnown++
		t.addChanges(d)
	}
}

// ManyNewCodes says whether it is worth looking for the records that the new codes may stand for.
func (t *Totals) ManyNewCodes() bool { return t.limit.passedBy(t.newCodes.count, t.lastList()) }

// AddRecoded counts a new code that has the values of one that leaves.
func (t *Totals) AddRecoded(part int, pair report.Recode) {
	t.recoded.add(part, report.Example{Key: pair.New, Name: pair.Name, Old: pair.Old, New: pair.New})
}

func (t *Totals) listedKnown() int { return t.list.Known + t.alsoKnown }

// known counts the records that a change is measured against.
func (t *Totals) known() int {
	if t.list.OnlyChanges {
		return t.lastList()
	}
	return t.listedKnown()
}

// lastList is never less than the known codes of this one, so that the night after a cut list is no flood.
func (t *Totals) lastList() int { return max(t.list.Last, t.listedKnown()) }
