package cli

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
	// rowsShown is how many rows of each kind are printed without --changes.
	rowsShown = 20
	unlimited = math.MaxInt
)

// present prints a preview or a run, with every change or with the first few.
func (p *program) present(title report.Message, result *engine.Result, everything bool) error {
	if p.json {
		return p.streamResult(result, everything)
	}
	if result.Status == report.Failed && result.Counts == (report.Counts{}) {
		return nil
	}
	p.screen.Heading(p.text(title))
	if counts := result.Counts.In(p.lang); counts != "" {
		if len(result.Files) > 0 {
			counts = strings.Join(result.Files, ", ") + ": " + counts
		}
		p.screen.Sentence(counts)
	}
	if err := p.showRows(result, limitFor(everything)); err != nil {
		return err
	}
	if len(result.Notes) > 0 && result.Counts != (report.Counts{}) {
		p.screen.Blank()
	}
	p.say(result.Notes...)
	return nil
}

func limitFor(everything bool) int {
	if everything {
		return unlimited
	}
	return rowsShown
}

func (p *program) showRows(result *engine.Result, limit int) error {
	return cmp.Or(p.showChanges(result, limit), p.showRejects(result, limit), p.showWarnings(result, limit))
}

// section prints a table of the first rows that pass a filter and keep, and says how many more there are.
func (p *program) section(table *terminal.Table, result *engine.Result, filter report.Filter, limit int, keep func(report.Row) bool, add func(report.Row)) error {
	found := 0
	for row, err := range result.All(filter) {
		if err != nil {
			return err
		}
		if keep != nil && !keep(row) {
			continue
		}
		if found++; found == 1 {
			p.screen.Blank()
		}
		if found <= limit {
			add(row)
		}
	}
	table.Print()
	if found > limit {
		p.screen.Line("  " + p.text(report.Say("cli.run.more").Count(found-limit)))
	}
	return nil
}

func isChange(row report.Row) bool {
	return row.Reject == nil && (row.Action != report.Unchanged || len(row.Changes) > 0)
}

func (p *program) showChanges(result *engine.Result, limit int) error {
	table := p.table(report.Say("cli.column.key"), report.Say("cli.column.name"), report.Say("cli.column.action"),
		report.Say("cli.column.field"), report.Say("cli.column.old"), report.Say("cli.column.new"))
	return p.section(table, result, report.Filter{}, limit, isChange, func(row report.Row) {
		whole := row.Action == report.Create || row.Action == report.Send
		if len(row.Changes) == 0 || whole && limit != unlimited {
			table.Add(row.Key, row.Name, p.text(row.Action.Label()))
			return
		}
		p.addChanges(table, []string{row.Key, row.Name}, row.Changes)
	})
}

// addChanges gives each change a line, and the first one the cells that say whose they are.
func (p *program) addChanges(table *terminal.Table, lead []string, changes []report.Change) {
	empty := p.text(report.Say("cli.word.empty"))
	for _, change := range changes {
		// The table has Espo's side first, and in a write-back that is the new value.
		if change.Action == report.WriteBack {
			change.Old, change.New = change.New, change.Old
		}
		old := change.Old
		if change.Action != report.Create && change.Action != report.Send {
			old = cmp.Or(old, empty)
		}
		table.Add(append(slices.Clip(lead), p.text(change.Action.Label()), change.Field, old, cmp.Or(change.New, empty))...)
		lead = make([]string, len(lead))
	}
}

func (p *program) showRejects(result *engine.Result, limit int) error {
	table := p.table(report.Say("cli.column.rejected"), report.Say("cli.column.line"), report.Say("cli.column.why")).EndingInProse()
	// The notes tell of a file that is rejected whole.
	ofRow := func(row report.Row) bool { return row.Reject != nil && row.Reject.Level == report.RowLevel }
	return p.section(table, result, report.Filter{Action: report.Rejected}, limit, ofRow, func(row report.Row) {
		table.Add(cmp.Or(row.Key, nothing), lineNumber(row.Reject.Line), p.text(row.Reject.Message))
	})
}

func (p *program) showWarnings(result *engine.Result, limit int) error {
	if result.Warnings == 0 {
		return nil
	}
	table := p.table(report.Say("cli.column.key"), report.Say("cli.column.line"), report.Say("cli.column.warning")).EndingInProse()
	return p.section(table, result, report.Filter{Warned: true}, limit, nil, func(row report.Row) {
		for _, warning := range row.Warnings {
			table.Add(row.Key, lineNumber(row.Line), p.text(warning))
		}
	})
}

func lineNumber(line int) string {
	if line == 0 {
		return nothing
	}
	return strconv.Itoa(line)
}
