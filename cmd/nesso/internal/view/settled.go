package view

import (
	"cmp"
	"strconv"

	"nesso/engine/report"
)

// Settled lists the conflicts on which a person has chosen.
func (p *Printer) Settled(settled []report.Settled) error {
	table := p.table(report.Say("cli.column.number"), report.Say("cli.column.key"), report.Say("cli.column.name"),
		report.Say("cli.column.field"), report.Say("cli.column.values")).EndingInProse()
	empty := p.Text(report.Say("cli.word.empty"))
	for _, s := range settled {
		table.Add(strconv.FormatInt(s.ID, 10), s.Key, s.Name, s.Field, p.Text(s.Kept.Label())+", "+p.Lang.Time(s.At.Local()))
		table.Add("", "", "", "", p.Text(report.Say("cli.conflicts.espo").With("value", cmp.Or(s.Espo, empty))))
		table.Add("", "", "", "", p.Text(report.Say("cli.conflicts.source").With("value", s.Source)))
	}
	table.Print()
	if len(settled) == 0 {
		p.Say(report.Say("settle.none"))
	} else {
		p.Next(report.Say("settle.next_take_back"), "conflicts take-back", strconv.FormatInt(settled[0].ID, 10))
	}
	return p.Answer(Object{"settled": List(settled)})
}
