package view

import (
	"regexp"
	"strings"

	"nesso/engine/report"
)

// Next suggests a command. Its values are quoted for a shell, and it keeps this one's data folder.
func (p *Printer) Next(why report.Message, command string, values ...string) {
	if !p.hinted {
		p.Screen.Blank()
		p.hinted = true
	}
	words := []string{"nesso", command}
	if p.Home != "" {
		values = append(values, "--home", p.Home)
	}
	if p.Practice {
		values = append(values, "--practice")
	}
	for _, value := range values {
		words = append(words, quoted(value))
	}
	p.Screen.Line(p.Text(why) + "  " + strings.Join(words, " "))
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
	if counts.Reject > 0 {
		p.Next(report.Say("cli.next.rejects"), "rejects", id)
	}
	if counts.Conflict > 0 {
		p.Next(report.Say("cli.next.conflicts"), "conflicts list", id)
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
	if !p.hinted {
		p.Next(report.Say("cli.next.status"), "status")
	}
}
