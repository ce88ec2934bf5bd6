package view

import (
	"cmp"
	"slices"

	"nesso/engine"
	"nesso/engine/report"
)

func (p *Printer) Corrections(id string, corrections []report.Correction) error {
	table := p.table(report.Say("cli.column.key"), report.Say("cli.column.column"), report.Say("correct.sent"), report.Say("correct.taken"), report.Say("cli.column.when"))
	empty := p.Text(report.Say("cli.word.empty"))
	for _, c := range corrections {
		taken := cmp.Or(c.Value, empty)
		if c.LeaveOut {
			taken = p.Text(report.Say("correct.left_out"))
		}
		table.Add(c.Key, c.Column, cmp.Or(c.Sent, empty), taken, p.when(c.Since))
	}
	table.Print()
	if len(corrections) == 0 {
		p.Say(report.Say("correct.none"))
	} else {
		p.Next(report.Say("correct.next_remove"), "corrections remove", id, corrections[0].Key, corrections[0].Column)
	}
	return p.Answer(Object{"corrections": List(corrections)})
}

// suggestCorrection suggests correct for the first reject that it could mend, and a run for those that it has.
func (p *Printer) suggestCorrection(id string, rejects []report.Reject) {
	suggested := false
	for _, reject := range rejects {
		if columns := reject.ToCorrect(); len(columns) > 0 && !suggested {
			suggested = true
			p.Next(report.Say("correct.next"), "correct", id, reject.Key, columns[0], "VALUE")
			if reject.Level == report.CellLevel {
				p.Next(report.Say("correct.next_leave_out"), "correct", id, reject.Key, columns[0], "--leave-out")
			}
		}
		if reject.Corrected {
			p.Next(report.Say("cli.next.run"), "run", id)
		}
	}
}

// showCellRejects lists the new ones alone, or the same cells would fill the screen night after night.
func (p *Printer) showCellRejects(result *engine.Result, limit int) error {
	if result.Counts.CellReject == 0 {
		return nil
	}
	table := p.table(report.CellRejected.Label(), report.Say("cli.column.line"), report.Say("cli.column.why")).EndingInProse()
	shown := func(cell report.Reject) bool { return cell.New || limit == unlimited }
	keep := func(row report.Row) bool { return slices.ContainsFunc(row.CellRejects, shown) }
	return p.section(table, result, report.Filter{Action: report.CellRejected}, limit, keep, func(row report.Row) {
		for _, cell := range row.CellRejects {
			if shown(cell) {
				table.Add(row.Key, lineNumber(cell.Line), p.Text(cell.Message))
			}
		}
	})
}
