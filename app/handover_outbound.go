package app

import (
	"cmp"
	"strings"

	"nesso/engine"
	"nesso/engine/report"
	"nesso/engine/rule"
)

func (h handoverWriter) outboundFacts(in rule.Integration, c rule.Connection) Block {
	about := report.Say("handover.job.outbound")
	if in.NewFor != "" {
		about = report.Say("handover.job.outbound_new").With("other", in.NewFor)
	}
	block := Block{Text: h.text(about.With("entity", in.Entity).Because(c.DescribeTarget()))}
	h.connectionFacts(&block, c)
	var only []string
	if in.KeyOf != "" {
		only = append(only, h.text(report.Say("handover.job.records_of").With("other", in.KeyOf)))
	}
	only = append(only, h.only(in.Only, report.Say("handover.out.only"), report.Say("handover.out.only_where")))
	h.fact(&block, report.Say("handover.label.sends_only"), strings.TrimSpace(strings.Join(only, "\n")))
	if in.Portal != nil && in.Portal.Enabled {
		h.fact(&block, report.Say("handover.switch.portal"), strings.Trim(in.Portal.Entity+", "+in.Portal.Team, ", "))
	}
	h.fact(&block, report.Say("handover.label.way_back"), h.wayBack(in))
	switch {
	case c.Has(rule.Table):
		h.fact(&block, report.Say("handover.label.trace"), h.text(report.Say("handover.out.receipts").With("table", engine.ReceiptTable)))
	case !c.Has(rule.TargetURL):
		h.fact(&block, report.Say("handover.label.example"), engine.SentFile(in.ID, h.now.Local()))
		h.fact(&block, report.Say("handover.label.shape"), h.sentShape(in, c))
		h.localeFact(&block, in)
		h.fact(&block, report.Say("handover.label.trace"), h.text(report.Say("handover.out.hidden")))
	}
	return block
}

// wayBack tells how a record that was sent for a code finds its row.
func (h handoverWriter) wayBack(out rule.Integration) string {
	in, err := FindIntegration(h.state.Config, out.NewFor)
	switch {
	case err != nil:
		return ""
	case in.EspoID != "":
		return h.text(report.Say("handover.out.back_by_id").With("other", in.ID).With("column", in.EspoID))
	case in.FindsLookAlikes():
		return h.text(report.Say("handover.out.back_by_name").With("other", in.ID))
	}
	return h.text(report.Say("handover.out.back_as_twin").With("other", in.ID))
}

func (h handoverWriter) sentShape(in rule.Integration, c rule.Connection) string {
	spelling, _ := engine.SpellingOf(in, h.now) // with a locale that no run would take, no file is written
	shape := report.Say("handover.out.file")
	if c.NoHeader {
		shape = report.Say("handover.out.file_no_header")
	}
	separator := strings.ReplaceAll(cmp.Or(c.Separator, spelling.Separator), "\t", "tab")
	return h.text(shape.With("separator", separator).With("encoding", cmp.Or(c.Encoding, "UTF-8")))
}

func (h handoverWriter) outboundFields(in rule.Integration) Block {
	block := Block{Heading: h.text(report.Say("handover.fields.sent"))}
	block.Header = sentences(h.lang, report.Say("handover.label.field"), report.Say("handover.label.sent_as"), report.Say("handover.label.notes"))
	for _, row := range mappedRows(in) {
		block.Rows = append(block.Rows, []string{h.fieldName(in, row.Field), row.Column, string(row.Transform)})
	}
	return block
}
