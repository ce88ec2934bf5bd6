package cli

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"nesso/engine/report"
)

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
