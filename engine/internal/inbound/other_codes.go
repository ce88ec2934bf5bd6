package inbound

import (
	"slices"

	"nesso/engine/report"
)

// noteOtherCodes tells of the aliases in the input and, in a preview, of who writes the fields that two sources map.
func (r *run) noteOtherCodes() {
	j := r.job
	if r.tally.Aliases > 0 {
		j.Note(report.Say("alias.rows").Count(r.tally.Aliases))
	}
	if r.tally.Totalled > 0 {
		j.Note(report.Say("alias.totalled").Count(r.tally.Totalled))
	}
	for _, other := range j.Planner.OtherSources {
		for _, sentence := range other.Describe() {
			told := slices.ContainsFunc(j.Notes(), func(note report.Message) bool { return note.Is(sentence) && note.Args["other"] == other.Title() })
			if r.manner.tellMore && !told {
				j.Note(sentence)
			}
		}
	}
}
