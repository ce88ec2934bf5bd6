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
	var withSecrets bool
	c := p.command("backup FILE", report.Say("cli.about.backup"), func(ctx context.Context, args []string) error {
		overview, err := p.app.Engine.Overview(ctx)
		if err != nil {
			return err
		}
		if err := p.app.Engine.Backup(ctx, args[0], withSecrets); err != nil {
			return err
		}
		leftOut := overview.Switches.ClearSecrets
		if leftOut > 0 {
			defer p.out.Say(view.Either(withSecrets, report.Say("cli.backup.holds_secrets"), report.Say("cli.backup.left_out").Count(leftOut)))
		}
		if withSecrets {
			leftOut = 0
		}
		return p.out.Done(report.Say("cli.backup.written").With("path", args[0]), view.Object{"file": args[0], "secrets_left_out": leftOut})
	})
	c.Flags().BoolVar(&withSecrets, "with-secrets", false, p.out.Text(report.Say("cli.flag.with_secrets")))
	return c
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
