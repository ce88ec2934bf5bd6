package cli

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"nesso/cmd/nesso/internal/view"
	"nesso/engine/report"
)

func (p *program) backupCommand() *cobra.Command {
	return p.command("backup FILE", report.Say("cli.about.backup"), func(ctx context.Context, args []string) error {
		overview, err := p.app.Engine.Overview(ctx)
		if err != nil {
			return err
		}
		if err := p.app.Engine.Backup(ctx, args[0]); err != nil {
			return err
		}
		if overview.Switches.ClearSecrets > 0 {
			defer p.out.Say(report.Say("cli.backup.holds_secrets"))
		}
		return p.out.Done(report.Say("cli.backup.written").With("path", args[0]), view.Object{"file": args[0]})
	})
}

func (p *program) handoverCommand() *cobra.Command {
	var out string
	c := p.command("handover", report.Say("cli.about.handover"), func(ctx context.Context, _ []string) error {
		page, err := p.app.Handover(ctx, p.out.Lang)
		if err != nil {
			return err
		}
		if strings.EqualFold(filepath.Ext(out), ".pdf") {
			return p.deliver(out, page.PDF)
		}
		return p.deliver(out, page.HTML)
	})
	c.Flags().StringVar(&out, "out", "", p.out.Text(report.Say("cli.flag.out")))
	require(c, "out")
	return c
}
