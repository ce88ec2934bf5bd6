package view

import (
	"regexp"
	"slices"
	"strings"

	"nesso/engine/report"
)

// Next suggests a command.
func (p *Printer) Next(why report.Message, command string, values ...string) {
	p.suggest(why, p.commandLine(command, values))
}

func (p *Printer) suggest(why report.Message, line string) {
	if len(p.suggested) == 0 {
		p.Screen.Blank()
	}
	if !slices.Contains(p.suggested, line) {
		p.suggested = append(p.suggested, line)
		p.Screen.Line(p.Text(why) + "  " + line)
	}
}

// commandLine quotes the values for a shell, and keeps this command's data folder unless the other names its own.
func (p *Printer) commandLine(command string, values []string) string {
	words := strings.Fields("nesso " + command)
	for _, value := range values {
		words = append(words, quoted(value))
	}
	if p.Home != "" && !slices.Contains(words, "--home") {
		words = append(words, "--home", quoted(p.Home))
	}
	if p.Practice && !slices.Contains(words, "--practice") {
		words = append(words, "--practice")
	}
	return strings.Join(words, " ")
}

var plainWord = regexp.MustCompile(`^[\pL\pN_./:@%+=,-]+$`)

func quoted(value string) string {
	switch {
	case plainWord.MatchString(value):
		return value
	case strings.ContainsAny(value, "\"$`!") || strings.HasSuffix(value, `\`):
		return "'" + strings.ReplaceAll(value, "'", `'\''`) + "'"
	}
	// Double quotes are the ones that Windows knows too.
	return `"` + value + `"`
}

func (p *Printer) suggestReview(id string, counts report.Counts) {
	if counts.Reject+counts.CellReject > 0 {
		p.Next(report.Say("cli.next.rejects"), "rejects", id)
	}
	if counts.Conflict > 0 {
		p.Next(report.Say("cli.next.conflicts"), "conflicts list", id)
	}
	if counts.Drift > 0 {
		p.Next(report.Say("drift.next.list"), "drift", id)
	}
	if counts.ClosePending > 0 {
		p.Next(report.Say("cli.next.closes"), "closes list", id)
	}
}

func (p *Printer) SuggestAfterRun(id string, counts report.Counts) {
	p.suggestReview(id, counts)
	if counts.Update+counts.Close > 0 {
		p.Next(report.Say("cli.next.undo"), "undo", id)
	}
	if len(p.suggested) == 0 {
		p.Next(report.Say("cli.next.status"), "status")
	}
}
