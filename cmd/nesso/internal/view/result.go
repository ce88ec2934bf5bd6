package view

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"nesso/cmd/nesso/internal/terminal"
	"nesso/engine"
	"nesso/engine/report"
)

const (
	// RowsShown is how many rows of each kind are printed without --changes.
	RowsShown = 20
	unlimited = math.MaxInt
)

// Result prints a preview or a run, with every change or with the first few.
func (p *Printer) Result(title report.Message, result *engine.Result, everything bool) error {
	if p.json {
		return p.streamResult(result, everything)
	}
	if result.Status == report.Failed && result.Counts == (report.Counts{}) {
		return nil
	}
	p.Screen.Heading(p.Text(title))
	if counts := result.Counts.Line(result.Cleared, p.Lang); counts != "" {
		if len(result.Files) > 0 {
			counts = strings.Join(result.Files, ", ") + ": " + counts
		}
		p.Screen.Sentence(counts)
	}
	// A suspicion's examples say more than the first few of its many changes.
	if p.showSuspicions(result.Suspicions); everything || result.Status != report.Suspect {
		if err := p.Rows(result, everything); err != nil {
			return err
		}
	}
	if len(result.Notes) > 0 && result.Counts != (report.Counts{}) {
		p.Screen.Blank()
	}
	p.Say(result.Notes...)
	return nil
}

// Rows prints the changes, rejects and warnings of a result: all of them, or the first few of each.
func (p *Printer) Rows(result *engine.Result, everything bool) error {
	limit := RowsShown
	if everything {
		limit = unlimited
	}
	return cmp.Or(p.showChanges(result, limit), p.showRejects(result, limit), p.showCellRejects(result, limit), p.showWarnings(result, limit))
}

// section prints a table of the first rows that pass a filter and keep, and says how many more there are.
func (p *Printer) section(table *terminal.Table, result *engine.Result, filter report.Filter, limit int, keep func(report.Row) bool, add func(report.Row)) error {
	found := 0
	for row, err := range result.All(filter) {
		if err != nil {
			return err
		}
		if keep != nil && !keep(row) {
			continue
		}
		if found++; found == 1 {
			p.Screen.Blank()
		}
		if found <= limit {
			add(row)
		} else if keep == nil {
			// Reading the rest only to count it would take a third of a large preview's time.
			if _, found, err = result.Page(filter, 0, 0); err != nil {
				return err
			}
			break
		}
	}
	table.Print()
	if found > limit {
		p.Screen.Line("  " + p.Text(report.Say("cli.run.more").Count(found-limit)))
	}
	return nil
}

func (p *Printer) showChanges(result *engine.Result, limit int) error {
	table := p.table(report.Say("cli.column.key"), report.Say("cli.column.name"), report.Say("cli.column.action"),
		report.Say("cli.column.field"), report.Say("cli.column.old"), report.Say("cli.column.new"))
	return p.section(table, result, report.Filter{Changed: true}, limit, nil, func(row report.Row) {
		whole := row.Action == report.Create || row.Action == report.Send
		if len(row.Changes) == 0 || whole && limit != unlimited {
			table.Add(row.Key, row.Name, p.Text(row.Action.Label()))
			return
		}
		p.addChanges(table, []string{row.Key, row.Name}, row.Changes)
	})
}

// addChanges gives each change a line. Only the first line has the lead cells, which name the record.
func (p *Printer) addChanges(table *terminal.Table, lead []string, changes []report.Change) {
	empty := p.Text(report.Say("cli.word.empty"))
	for _, change := range changes {
		// The first value column is always Espo's. In a write-back Espo holds the new value, so the two swap.
		if change.Action == report.WriteBack {
			change.Old, change.New = change.New, change.Old
		}
		old := change.Old
		if change.Action != report.Create && change.Action != report.Send {
			old = cmp.Or(old, empty)
		}
		table.Add(append(slices.Clip(lead), p.Text(change.Action.Label()), change.Field, old, cmp.Or(change.New, empty))...)
		lead = make([]string, len(lead))
	}
}

func (p *Printer) showRejects(result *engine.Result, limit int) error {
	table := p.table(report.Say("cli.column.rejected"), report.Say("cli.column.line"), report.Say("cli.column.why")).EndingInProse()
	// A file that is rejected whole is left out here, since the notes report it.
	ofRow := func(row report.Row) bool { return row.Reject != nil && row.Reject.Level == report.RowLevel }
	return p.section(table, result, report.Filter{Action: report.Rejected}, limit, ofRow, func(row report.Row) {
		table.Add(cmp.Or(row.Key, nothing), lineNumber(row.Reject.Line), p.Text(row.Reject.Message))
	})
}

func (p *Printer) showWarnings(result *engine.Result, limit int) error {
	if result.Warnings == 0 {
		return nil
	}
	table := p.table(report.Say("cli.column.key"), report.Say("cli.column.line"), report.Say("cli.column.warning")).EndingInProse()
	return p.section(table, result, report.Filter{Warned: true}, limit, nil, func(row report.Row) {
		for _, warning := range row.Warnings {
			table.Add(row.Key, lineNumber(row.Line), p.Text(warning))
		}
	})
}

func lineNumber(line int) string {
	if line == 0 {
		return nothing
	}
	return strconv.Itoa(line)
}
