package guard

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"nesso/engine/internal/convert"
	"nesso/engine/internal/plan"
	"nesso/engine/report"
)

const (
	// RewritesToLearn is how many rewrites in bulk make a field volatile.
	RewritesToLearn = 2
	// wildPercent is the share of a volatile field's values that must vanish or move tenfold to be suspect.
	wildPercent = 90
	// tenfold leaves room for a value's ordinary movement on the night that its decimal mark slips.
	tenfold = 8
)

type fieldTotals struct {
	Field
	cleared, rewritten, garbled cases
	// wild are the values, other than zero, that are cleared, go to zero or move tenfold. vanished counts the first two.
	wild     cases
	vanished int
	// filled counts the empty fields that get a value, and rejected the rows rejected for this field.
	filled, rejected int
	// swaps goes by the other field, which comes later in the mapping.
	swaps map[*fieldTotals]*cases
}

func (t *Totals) addChanges(d *plan.Decision) {
	altered := false
	for i, change := range d.Changes {
		f := t.byName[change.Field]
		if f == nil || f.Code || change.Final {
			continue
		}
		shown := change.Shown(d.Action)
		example := report.Example{Key: d.Row.Identity, Name: d.Name, Old: shown.Old, New: shown.New}
		f.add(d.Row.Part, change, example)
		if !altered && change.Old != "" {
			altered = true
			t.altered.add(d.Row.Part, example)
		}
		for _, later := range d.Changes[i+1:] {
			if !sameText(change.Old, later.New) || !sameText(change.New, later.Old) {
				continue
			}
			if other := t.byName[later.Field]; other != nil {
				f.swapsWith(other).add(d.Row.Part, example)
			}
		}
	}
}

// sameText looks past a transform that only one of two swapped columns has.
func sameText(a, b convert.Value) bool { return strings.EqualFold(string(a), string(b)) }

func (f *fieldTotals) swapsWith(other *fieldTotals) *cases {
	if f.swaps == nil {
		f.swaps = map[*fieldTotals]*cases{}
	}
	if f.swaps[other] == nil {
		f.swaps[other] = &cases{}
	}
	return f.swaps[other]
}

func (f *fieldTotals) add(part int, change plan.Change, example report.Example) {
	switch {
	case change.Old == "":
		f.filled++
		return
	case change.New == "":
		f.cleared.add(part, example)
	case Garbles(string(change.Old), string(change.New)):
		f.garbled.add(part, example)
	default:
		f.rewritten.add(part, example)
	}
	before, wasNumber := f.size(change.Old)
	after, isNumber := f.size(change.New)
	switch {
	case wasNumber && before == 0:
	case change.New == "" || (isNumber && after == 0):
		f.vanished++
		f.wild.add(part, example)
	case wasNumber && isNumber && max(before/after, after/before) >= tenfold:
		f.wild.add(part, example)
	}
}

// size gives a number without its sign.
func (f *fieldTotals) size(v convert.Value) (size float64, isNumber bool) {
	if !f.Quantity {
		return 0, false
	}
	n, err := strconv.ParseFloat(string(v), 64)
	return math.Abs(n), err == nil
}

// holders counts the records that have a value in a field today. Those that the input leaves out are taken to have one.
func (t *Totals) holders(f *fieldTotals) int {
	listed := min(f.Filled+f.cleared.count-f.filled+t.unscanned(f), t.listedKnown())
	return listed + t.known() - t.listedKnown()
}

// unscanned stands in for the cells of the rows that found their record with no memory of it, which the scan did not count.
func (t *Totals) unscanned(f *fieldTotals) int { return max(0, t.alsoKnown-f.cleared.count) }

// goesWild takes a field that is mostly zero, such as today's sales, by all its records too: its few values come and go.
// The records that a source of changes leaves out may hold zero, so it is enough that they are the lesser part.
func (t *Totals) goesWild(f *fieldTotals) (of int, wild bool) {
	of = min(f.NonZero+f.vanished, t.listedKnown())
	leftOut := t.known() - t.listedKnown()
	return of, f.wild.count*100 >= wildPercent*of && f.wild.count > leftOut && t.limit.passedBy(f.wild.count, t.holders(f))
}

// Rewrites counts, for each number, date or yes-or-no field that the run rewrites in bulk, the records that change.
// Emptying part of its values counts too: that is how a due date or a tick comes and goes.
func (t *Totals) Rewrites() map[string]int {
	rewrites := map[string]int{}
	for _, f := range t.byField {
		_, wild := t.goesWild(f)
		if f.Quantity && (t.limit.passedBy(f.rewritten.count, t.known()) || (!wild && t.limit.passedBy(f.cleared.count, t.holders(f)))) {
			rewrites[f.Name] = f.rewritten.count + f.cleared.count
		}
	}
	return rewrites
}

func (j *judge) isVolatile(f *fieldTotals) bool {
	return f.Volatile || (f.Quantity && slices.Contains(j.habits.Learned, f.Name))
}

func (j *judge) fields() {
	swapped := map[*fieldTotals]bool{}
	for _, f := range j.byField {
		for _, other := range j.byField {
			swaps := f.swaps[other]
			if swaps != nil && j.limit.passedBy(swaps.count, j.known()) && (!j.isVolatile(f) || !j.isVolatile(other)) {
				swapped[f], swapped[other] = true, true
				s := f.suspicion(report.Swapped, report.Say("suspect.swapped").With("other", other.Column))
				s.Other = other.Name
				j.suspect(s, *swaps, j.known())
			}
		}
	}
	for _, f := range j.byField {
		if f.garbled.count > 0 {
			j.suspect(f.suspicion(report.Garbled, report.Say("suspect.garbled")), f.garbled, j.known())
		}
		switch {
		case swapped[f]:
		case j.isVolatile(f):
			j.volatileField(f)
		default:
			j.steadyField(f)
		}
	}
}

func (f *fieldTotals) suspicion(kind report.SuspicionKind, why report.Message) report.Suspicion {
	return report.Suspicion{Kind: kind, Field: f.Name, Message: why.With("column", f.Column)}
}

func (j *judge) steadyField(f *fieldTotals) {
	if j.limit.passedBy(f.cleared.count, j.holders(f)) {
		j.suspectCleared(f)
	}
	if j.limit.passedBy(f.rewritten.count, j.known()) {
		s := f.suspicion(report.Rewritten, report.Say("suspect.rewritten"))
		s.MayRecur = true
		j.suspect(s, f.rewritten, j.known())
	}
}

func (j *judge) suspectCleared(f *fieldTotals) {
	s := f.suspicion(report.Cleared, report.Say("suspect.cleared"))
	if f.Filled == 0 && j.alsoKnown == 0 && !j.list.OnlyChanges {
		s.Message = report.Say("suspect.cleared_all").With("column", f.Column).Num("rows", j.list.Known)
	}
	_, wild := j.goesWild(f)
	s.MayRecur = !wild
	j.suspect(s, f.cleared, j.holders(f))
}

func (j *judge) volatileField(f *fieldTotals) {
	switch of, wild := j.goesWild(f); {
	case wild && 2*f.cleared.count > f.wild.count:
		j.suspectCleared(f)
	case wild && 2*f.vanished > f.wild.count:
		j.suspect(f.suspicion(report.Rewritten, report.Say("suspect.zeroed")), f.wild, of)
	case wild:
		j.suspect(f.suspicion(report.Rewritten, report.Say("suspect.tenfold")), f.wild, of)
	case !f.Volatile && j.Rewrites()[f.Name] > 0:
		j.verdict.Notes = append(j.verdict.Notes, report.Say("suspect.as_learned").With("column", f.Column).Count(j.Rewrites()[f.Name]))
	}
}
