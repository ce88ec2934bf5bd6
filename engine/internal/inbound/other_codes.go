package inbound

import (
	"slices"

	"nesso/engine/report"
)

// noteOtherCodes tells of the aliases in the input and, in a preview, of the other sources of the entity's records.
func (r *run) noteOtherCodes() {
	j := r.job
	if r.tally.Aliases > 0 {
		j.Note(report.Say("alias.rows").Count(r.tally.Aliases))
	}
	if r.tally.Totalled > 0 {
		j.Note(report.Say("alias.totalled").Count(r.tally.Totalled))
	}
	if !r.manner.tellMore {
		return
	}
	var sentences []report.Message
	for _, other := range j.Planner.OtherSources {
		sentences = append(sentences, other.Describe()...)
	}
	if r.tally.Open == 0 {
		for _, other := range j.Integration.SameKeyField(j.Setup.Config().Integrations) {
			sentences = append(sentences, report.Say("keys.same_field").With("other", other.Title()))
		}
	}
	for _, sentence := range sentences {
		if !slices.ContainsFunc(j.Notes(), func(note report.Message) bool {
			return note.Is(sentence) && note.Args["other"] == sentence.Args["other"]
		}) {
			j.Note(sentence)
		}
	}
}
