package app

import (
	"cmp"
	"strings"
	"time"

	"nesso/engine"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// todaySection is what a stranger needs first: where each file goes, and how things stand.
func (h handoverWriter) todaySection() Section {
	var warnings []report.Message
	if h.state.Overview.WritesStopped {
		warnings = append(warnings, report.Say("handover.today.stopped"))
	}
	if len(h.state.Integrations) == 0 {
		warnings = append(warnings, report.Say("handover.overview.no_jobs"))
	} else if !h.served {
		warnings = append(warnings, report.Say("handover.today.not_running"))
	}
	section := Section{Title: h.text(report.Say("handover.today.title"))}
	if len(warnings) > 0 {
		section.Blocks = []Block{{Text: strings.Join(sentences(h.lang, warnings...), " ")}}
	}
	for _, in := range h.state.Integrations {
		section.Blocks = append(section.Blocks, h.todayBlock(in))
	}
	return section
}

func (h handoverWriter) todayBlock(in rule.Integration) Block {
	block, state, c := Block{Heading: in.Title()}, h.state.Of(in.ID), h.connectionOf(in)
	if !in.Draft {
		h.placeFacts(&block, in, c, state)
	}
	h.fact(&block, report.Say("handover.label.today"), h.standing(state.Standing()))
	if !in.Draft {
		h.fact(&block, report.Say("handover.label.last_success"), h.when(state.LastSuccess))
		h.timeFacts(&block, in, c)
	}
	h.fact(&block, report.Say("handover.label.id"), in.ID)
	return block
}

func (h handoverWriter) placeFacts(block *Block, in rule.Integration, c rule.Connection, state report.IntegrationState) {
	switch {
	case in.Direction == rule.Outbound:
		h.fact(block, report.Say("handover.label.target"), h.text(c.DescribeTarget()))
	case c.Has(rule.FilePattern):
		place := h.text(c.Describe())
		if c.Kind.Can(rule.HasLocalFolder) {
			place = c.Path
		}
		h.fact(block, report.Say("handover.label.folder"), h.text(report.Say("handover.job.folder").With("path", place)))
		h.fact(block, report.Say("handover.label.example"), engine.ExampleFile(c, state.Recent.Input.Input.Files, h.now))
		h.fact(block, report.Say("handover.label.files"), cmp.Or(c.Pattern, h.text(engine.WithFileTypes(report.Say("handover.job.any_file")))))
	default:
		h.fact(block, report.Say("handover.label.source"), h.text(c.Describe()))
	}
}

// standing leaves out the causes of a failure, which may quote an address or a customer's data.
func (h handoverWriter) standing(s report.Standing) string {
	words := make([]string, len(s.Marks))
	for i, mark := range s.Marks {
		words[i] = h.text(mark.Word)
	}
	return strings.Join(words, " · ") + "\n" + s.Text(report.Wording{Language: h.lang}, time.Time{})
}

func (h handoverWriter) timeFacts(block *Block, in rule.Integration, c rule.Connection) {
	h.fact(block, report.Say("handover.label.when"), h.text(in.When(c.Kind)))
	if in.Expect != nil {
		h.fact(block, report.Say("handover.label.expected"), h.text(in.Expect.Describe()))
	}
	h.fact(block, report.Say("handover.label.after"), strings.Join(in.Waits(), ", "))
	h.fact(block, report.Say("handover.label.read_hours"), in.ReadHours)
}
