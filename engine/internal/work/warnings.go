package work

import (
	"slices"

	"nesso/engine/report"
)

// maxJournaledWarnings is how many rows of a run have their warnings in the journal.
const maxJournaledWarnings = 20

// noteWarnings keeps a row's warnings for the journal, since nobody sees the result of an automatic run.
func (j *Job) noteWarnings(row report.Row) {
	if slices.ContainsFunc(row.Warnings, func(m report.Message) bool { return m.Is(report.DoubtfulCode) }) {
		j.Input.Doubtful++
	} else {
		j.Input.Warned++
	}
	r := j.Result
	if r.Warnings++; r.Warnings > maxJournaledWarnings {
		return
	}
	for _, warning := range row.Warnings {
		r.warned = append(r.warned, report.RowWarned.With("key", row.Key).Because(warning))
	}
}

func (r *Result) journaledWarnings() []report.Message {
	switch {
	case r == nil:
		return nil
	case r.Warnings > maxJournaledWarnings:
		return append(r.warned, report.MoreWarned.Count(r.Warnings-maxJournaledWarnings))
	}
	return r.warned
}
