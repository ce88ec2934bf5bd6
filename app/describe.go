package app

import (
	"slices"
	"strings"

	"nesso/engine/report"
	"nesso/engine/rule"
)

// DescribeConfig says what an import holds and what it replaces: a sentence for each connection and
// integration, and one more for each switch that it turns on.
func DescribeConfig(config, existing rule.Config) []report.Message {
	var said []report.Message
	add := func(what report.Message, draft, replaces bool) {
		if draft {
			what = report.Say("handover.import.draft").Because(what)
		}
		if replaces {
			what = report.Say("handover.import.replaces").Because(what)
		}
		said = append(said, what)
	}
	for _, c := range config.Connections {
		what := report.Say("handover.import.connection").With("id", c.ID).Because(c.Describe())
		add(what, c.Draft, slices.ContainsFunc(existing.Connections, func(old rule.Connection) bool { return old.ID == c.ID }))
	}
	both := rule.Config{Connections: slices.Concat(config.Connections, existing.Connections)}
	for _, in := range config.Integrations {
		what := describeIntegration(in, both.Connection(in.Connection))
		add(what, in.Draft, slices.ContainsFunc(existing.Integrations, func(old rule.Integration) bool { return old.ID == in.ID }))
		if in.WriteBack {
			said = append(said, report.Say("handover.import.write_back").With("name", in.Title()).With("fields", strings.Join(in.WriteFields, ", ")))
		}
		if in.Portal != nil && in.Portal.Enabled {
			said = append(said, report.Say("handover.import.portal").With("name", in.Title()))
		}
	}
	if len(config.Plan) > 0 {
		add(report.Say("handover.import.plan").With("steps", strings.Join(config.Plan, ", ")), false, len(existing.Plan) > 0)
	}
	if len(said) == 0 {
		said = append(said, report.Say("handover.import.nothing"))
	}
	return said
}

func describeIntegration(in rule.Integration, c rule.Connection) report.Message {
	what := report.Say("handover.import.inbound")
	if in.Direction == rule.Outbound {
		what = report.Say("handover.import.outbound")
	}
	return what.With("name", in.Title()).With("connection", in.Connection).With("entity", in.Entity).
		Count(len(mappedRows(in))).Because(in.When(c.Kind))
}

func mappedRows(in rule.Integration) []rule.MappingRow {
	return slices.DeleteFunc(slices.Clone(in.Mapping), func(row rule.MappingRow) bool { return row.Field == "" })
}
