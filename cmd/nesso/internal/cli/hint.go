package cli

import (
	"context"
	"regexp"
	"strings"

	"nesso/engine/report"
	"nesso/engine/rule"
)

// next suggests a command. Its values are quoted for a shell, and it keeps this one's data folder.
func (p *program) next(why report.Message, command string, values ...string) {
	if !p.hinted {
		p.screen.Blank()
		p.hinted = true
	}
	words := []string{"nesso", command}
	if p.home != "" {
		values = append(values, "--home", p.home)
	}
	if p.practice {
		values = append(values, "--practice")
	}
	for _, value := range values {
		words = append(words, quoted(value))
	}
	p.screen.Line(p.text(why) + "  " + strings.Join(words, " "))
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

// suggestPreview names the command that shows what a person's choice leads to. A file that has been run is in
// elaborati, where only --check reads it.
func (p *program) suggestPreview(ctx context.Context, id string, flags runFlags) {
	if c, err := p.connectionOf(ctx, id); err == nil && c.Kind != rule.Database && c.Kind != rule.Webhook && flags.file == "" {
		waiting, err := p.app.Waiting(ctx, id)
		flags.check = err == nil && waiting.Files == 0
	}
	p.next(report.Say("cli.next.preview"), "preview", flags.again(id)...)
}

// suggestFirstLook names the command that shows a new integration at work. A webhook has nothing to preview.
func (p *program) suggestFirstLook(ctx context.Context, id string) {
	if c, err := p.connectionOf(ctx, id); err == nil && c.Kind == rule.Webhook {
		p.next(report.Say("cli.next.example"), "dry-run", id, "--example", "FILE")
		return
	}
	p.next(report.Say("cli.next.preview"), "preview", id)
}
