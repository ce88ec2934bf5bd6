package view

import (
	"strconv"
	"strings"

	"nesso/engine/report"
)

// Journal prints entries, newest first. Only the newest offers its remedies, since the others may be long mended.
func (p *Printer) Journal(runs []report.Run, labels map[string]func(field string) string) error {
	if len(runs) == 0 {
		p.Say(report.Say("cli.journal.empty"))
	}
	for i, run := range runs {
		if i > 0 {
			p.Screen.Blank()
		} else {
			p.keepRemedies(run.Messages...)
		}
		entry := p.Text(report.Say("cli.journal.entry").Num("entry", int(run.ID)))
		words := []string{entry, p.when(run.Started), run.Integration, p.Text(run.Kind.Label()), p.Text(run.Outcome())}
		if back := run.TakenBack; back.Any() {
			words = append(words, p.Text(back.Sentence()))
		}
		if run.Automatic {
			words = append(words, p.Text(report.Say("cli.journal.automatic")))
		}
		if run.Undoable {
			words = append(words, p.Text(report.Say("cli.journal.undoable")))
		}
		p.Screen.Heading(strings.Join(words, " · "))
		for _, line := range (report.Wording{Field: labels[run.Integration]}).Lines(run) {
			p.Screen.Item(line)
		}
	}
	return p.Answer(Object{"journal": List(runs)})
}

func (p *Printer) History(key string, writes []report.Write) error {
	table := p.table(report.Say("cli.column.entry"), report.Say("cli.column.when"), report.Say("cli.column.undone"), report.Say("cli.column.action"),
		report.Say("cli.column.field"), report.Say("cli.column.before"), report.Say("cli.column.after"))
	for _, write := range writes {
		lead := []string{strconv.FormatInt(write.RunID, 10), p.when(write.At), p.yesNo(write.Undone)}
		if len(write.Changes) == 0 {
			table.Add(append(lead, p.Text(write.Action.Label()))...)
		}
		// Each field says for itself, since a rewind may have taken back only some.
		for _, change := range write.Changes {
			lead[2] = p.yesNo(change.Undone)
			p.addChanges(table, lead, []report.Change{change})
			lead = make([]string, len(lead))
		}
	}
	table.Print()
	if len(writes) == 0 {
		p.Say(report.Say("cli.journal.no_history").With("key", key))
	}
	return p.Answer(Object{"history": List(writes)})
}
