package view

import (
	"cmp"

	"nesso/engine/report"
)

func (p *Printer) Drift(id string, fields []report.DriftedField) error {
	table := p.table(report.Say("cli.column.key"), report.Say("cli.column.name"), report.Say("cli.column.field"),
		report.Say("cli.column.old"), report.Say("drift.source"), report.Say("drift.since"))
	empty := p.Text(report.Say("cli.word.empty"))
	for _, f := range fields {
		table.Add(f.Key, f.Name, f.Field, cmp.Or(f.Espo, empty), cmp.Or(f.Source, empty), p.when(f.Since))
	}
	table.Print()
	if len(fields) == 0 {
		p.Say(report.Say("drift.none"))
	} else {
		p.Screen.Blank()
		p.Say(report.Say("drift.explain"))
		p.Next(report.Say("drift.next.check"), "preview", id, "--check")
	}
	return p.Answer(Object{"drift": List(fields)})
}
