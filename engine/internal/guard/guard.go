// Package guard judges a whole run from its totals, before its first write. It does no I/O.
package guard

import (
	"cmp"
	"maps"
	"slices"

	"nesso/engine/report"
	"nesso/engine/rule"
)

// Habits are what is known of the integration from before this run.
type Habits struct {
	// ClosesAgreed is true once a person has said yes to a close.
	ClosesAgreed bool
	// SplitList is true when this input may be only the rest of a list that came in several files.
	SplitList bool
	// FirstLoad is true until the first load has finished.
	FirstLoad bool
	// Recoding is true while a move of the keys to new codes is half done.
	Recoding bool
	// Learned names the fields that have been rewritten in bulk, and not taken back, RewritesToLearn times.
	Learned []string
}

// Verdict is what may go ahead.
type Verdict struct {
	// Suspicions are why nothing may, and Blamed the parts of the input that they come from.
	Suspicions []report.Suspicion
	Blamed     []int
	// Notes tell of what only a learned habit lets through.
	Notes []report.Message
	// AskToClose is why the closes wait for a yes, or nil when they need not.
	AskToClose error
}

// Judge runs every check on a whole run.
func Judge(in rule.Integration, habits Habits, totals *Totals) Verdict {
	j := judge{Totals: totals, habits: habits, verdict: Verdict{AskToClose: reasonToAsk(in.Close, habits, totals)}}
	if !totals.off {
		j.codes()
		j.rejects()
		j.fields()
		j.length()
	}
	return j.verdict
}

type judge struct {
	*Totals
	habits  Habits
	verdict Verdict
}

// limit is passed by more than so many records that are also more than this share of those concerned.
type limit struct{ records, percent int }

func limitOf(records, percent *int, otherwise limit) limit {
	return limit{*cmp.Or(records, &otherwise.records), *cmp.Or(percent, &otherwise.percent)}
}

func (l limit) passedBy(count, of int) bool { return count > l.records && count*100 > l.percent*of }

// suspect completes a suspicion with its cases. A part that would be suspect by itself takes all the blame, so
// that setting it aside spares the sound calls around it.
func (j *judge) suspect(s report.Suspicion, found cases, of int) {
	if s.Count, s.Of, s.Examples = found.count, of, found.examples; s.Kind != report.Flood {
		s.Of = max(of, found.count)
	}
	s.Message = s.Message.Count(s.Count).OutOf(s.Of)
	j.verdict.Suspicions = append(j.verdict.Suspicions, s)
	parts := slices.Collect(maps.Keys(found.byPart))
	alone := slices.DeleteFunc(slices.Clone(parts), func(part int) bool { return !j.limit.passedBy(found.byPart[part], of) })
	if len(alone) > 0 && s.Kind != report.Garbled {
		parts = alone
	}
	j.verdict.Blamed = append(j.verdict.Blamed, parts...)
}

func (j *judge) codes() {
	unpaired := j.newCodes.count
	if j.limit.passedBy(j.recoded.count, j.lastList()) || (j.habits.Recoding && j.recoded.count > 0) {
		j.suspect(report.Suspicion{Kind: report.Recoded, Message: report.Say("suspect.recoded")}, j.recoded, j.lastList())
		unpaired -= j.recoded.count
	}
	if !j.habits.FirstLoad && j.limit.passedBy(unpaired, j.lastList()) {
		j.suspect(report.Suspicion{Kind: report.Flood, Message: report.Say("suspect.flood")}, j.newCodes, j.lastList())
	}
}

// length catches the cut list that volatile fields let through, since totals and when_absent take it for whole.
func (j *judge) length() {
	lost := j.altered
	lost.count = j.list.LastRows - j.list.Rows
	if len(j.verdict.Suspicions) == 0 && j.limit.passedBy(lost.count, j.list.LastRows) && j.limit.passedBy(j.altered.count, j.known()) {
		j.suspect(report.Suspicion{Kind: report.Shrunk, Message: report.Say("suspect.shrunk")}, lost, j.list.LastRows)
	}
}

func (j *judge) rejects() {
	if !j.limit.passedBy(j.rejected.count, j.known()) {
		return
	}
	s := report.Suspicion{Kind: report.MassRejected, Message: report.Say("suspect.rejected")}
	for _, f := range j.byField {
		if 2*f.rejected > j.rejected.count {
			s.Field, s.Message = f.Name, report.Say("suspect.rejected_column").With("column", f.Column)
		}
	}
	j.suspect(s, j.rejected, j.known())
}
