package app

import (
	"slices"
	"strings"

	"nesso/engine/report"
	"nesso/engine/rule"
)

// givesKeys is true for an integration that creates and links records.
func givesKeys(in rule.Integration) bool {
	return !in.Draft && in.Direction != rule.Outbound && in.KeyOf == ""
}

// keyFacts tell what keeps one company on one record.
func (h handoverWriter) keyFacts(block *Block, in rule.Integration) {
	if givesKeys(in) {
		h.fact(block, report.Say("handover.label.new_code"), h.newCode(in))
	}
	h.fact(block, report.Say("handover.label.other_source"), h.otherSources(in))
	h.fact(block, report.Say("handover.label.aliases"), h.aliasesOf(in))
}

func (h handoverWriter) fieldNames(in rule.Integration, fields []string) string {
	names := make([]string, len(fields))
	for i, field := range fields {
		names[i] = h.fieldName(in, field)
	}
	return strings.Join(names, ", ")
}

func (h handoverWriter) newCode(in rule.Integration) string {
	var said []report.Message
	if in.EspoID != "" {
		said = append(said, report.Say("handover.keys.by_id").With("column", in.EspoID))
	}
	if in.FindsLookAlikes() {
		said = append(said, report.Say("handover.keys.compared"))
	} else {
		said = append(said, report.Say("handover.keys.not_compared"))
	}
	if len(in.MatchBy) > 0 {
		said = append(said, report.Say("handover.keys.match_by").With("names", h.fieldNames(in, in.MatchBy)))
	}
	return strings.Join(sentences(h.lang, said...), " ")
}

func (h handoverWriter) otherSources(in rule.Integration) string {
	words := report.Wording{Language: h.lang, Field: func(field string) string { return h.fieldName(in, field) }}
	var lines []string
	for _, other := range in.OtherSources(h.state.Integrations) {
		said := other.Describe()
		if len(said) == 0 {
			said = append(said, report.Say("handover.keys.other_source").With("other", other.Title()))
		}
		for _, sentence := range said {
			lines = append(lines, words.Say(sentence))
		}
	}
	return strings.Join(lines, "\n")
}

// yields notes the other sources that write a field in an integration's place.
func (h handoverWriter) yields(in rule.Integration, field string) (notes []string) {
	for _, other := range in.OtherSources(h.state.Integrations) {
		if slices.Contains(other.Takes, field) {
			notes = append(notes, h.text(report.Say("handover.keys.yields").With("other", other.Title())))
		}
	}
	return notes
}

func (h handoverWriter) aliasesOf(in rule.Integration) string {
	const mostShown = 30
	aliases := h.aliases[in.ID]
	if len(aliases) == 0 {
		return ""
	}
	var pairs []string
	for _, alias := range aliases[:min(len(aliases), mostShown)] {
		pairs = append(pairs, h.text(report.Say("handover.keys.alias").With("key", alias.Key).With("code", alias.Of)))
	}
	if len(aliases) > mostShown {
		pairs = append(pairs, "…")
	}
	return strings.Join(pairs, "; ") + "\n" + h.text(report.Say("handover.keys.aliases").Count(len(aliases)))
}
