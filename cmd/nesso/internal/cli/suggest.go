package cli

import (
	"context"

	"nesso/engine/report"
	"nesso/engine/rule"
)

// suggestPreview names the command that shows what a person's choice leads to. A file that has been run is in
// elaborati, where only --check reads it.
func (p *program) suggestPreview(ctx context.Context, id string, flags runFlags) {
	if c, err := p.connectionOf(ctx, id); err == nil && c.Kind.Can(rule.ReadsFiles) && flags.file == "" {
		waiting, err := p.app.Engine.Waiting(ctx, id)
		flags.check = err == nil && waiting.Files == 0
	}
	p.out.Next(report.Say("cli.next.preview"), "preview", flags.again(id)...)
}

// suggestFirstLook names the command that shows a new integration at work. A webhook has nothing to preview.
func (p *program) suggestFirstLook(ctx context.Context, id string) {
	if c, err := p.connectionOf(ctx, id); err == nil && c.Kind.Can(rule.ReadsEvents) {
		p.out.Next(report.Say("cli.next.example"), "dry-run", id, "--example", "FILE")
		return
	}
	p.out.Next(report.Say("cli.next.preview"), "preview", id)
}
