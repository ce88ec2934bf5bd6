package view

import (
	"cmp"
	"slices"

	"nesso/engine/report"
)

// LookAlikes prints rows beside the records that they may be: all of them, or the first few.
func (p *Printer) LookAlikes(title report.Message, alikes []report.LookAlike, everything bool) {
	p.Say(title)
	p.Screen.Blank()
	shown := alikes
	if !everything {
		shown = alikes[:min(len(alikes), RowsShown)]
	}
	words := report.Wording{Language: p.Lang, Field: p.FieldLabel}
	table := p.table(report.Say("cli.column.key"), report.Say("cli.column.name"), report.Say("link.cli.column_record")).EndingInProse()
	for _, alike := range shown {
		key, name := alike.Key, alike.Name
		for _, c := range alike.Candidates {
			table.Add(key, name, c.Name+" ["+c.ID+"]: "+words.Why(c.Record))
			key, name = "", ""
		}
	}
	table.Print()
	if more := len(alikes) - len(shown); more > 0 {
		p.Screen.Line("  " + p.Text(report.Say("cli.run.more").Count(more)))
	}
}

// Overwrites prints what the next run would do to the values that people typed, and how to keep them.
func (p *Printer) Overwrites(id string, overwrites []report.Overwrite) {
	if len(overwrites) == 0 {
		return
	}
	p.Screen.Blank()
	p.Say(report.Say("link.cli.overwrites"))
	p.Screen.Blank()
	table := p.table(report.Say("cli.column.field"), report.Say("link.cli.column_replaced"), report.Say("link.cli.column_cleared"),
		report.Say("link.cli.column_example")).EndingInProse()
	for _, o := range overwrites {
		example := o.Key + ": " + o.Old + " → " + cmp.Or(o.New, p.Text(report.Say("cli.word.empty")))
		table.Add(o.Field, p.Lang.Number(o.Replaced), p.Lang.Number(o.Cleared), example)
	}
	table.Print()
	p.Next(report.Say("link.cli.next_hand"), "link", id, "--hand-to-espo", overwrites[0].Field)
}

// SuggestLinking ends a preview or a run that has look-alikes. input names the integration and its file.
func (p *Printer) SuggestLinking(input []string) {
	p.Next(report.Say("link.cli.next_all"), "link", append(slices.Clip(input), "--all")...)
}

// SuggestSheet is for the look-alikes that are not sure.
func (p *Printer) SuggestSheet(input []string) {
	p.Next(report.Say("link.cli.next_export"), "link", append(slices.Clip(input), "--export", p.Text(report.Say("link.cli.sheet_name"))+".csv")...)
}
