package cli

import (
	"context"

	"github.com/spf13/cobra"

	"nesso/engine/report"
)

func (p *program) mendCommands() *cobra.Command {
	command := func(use, about string, kind report.RemedyKind) *cobra.Command {
		return p.command(use, report.Say(about), func(ctx context.Context, args []string) error {
			id := args[0]
			if err := p.app.Engine.Mend(ctx, report.Remedy{Kind: kind, Integration: id, Args: args[1:]}); err != nil {
				return err
			}
			defer p.out.Next(report.Say("cli.next.preview"), "preview", id)
			return p.out.Done(report.Say("mend.done"))
		})
	}
	return p.group("mend", report.Say("mend.about"),
		command("read-as ID ENCODING", "mend.about_read_as", report.ReadAs),
		command("drop-last ID ROWS", "mend.about_drop_last", report.DropLastRows),
		command("use-sheet ID SHEET", "mend.about_use_sheet", report.UseSheet),
		command("use-column ID OLD NEW", "mend.about_use_column", report.UseColumn),
		command("look-up-by-code ID FIELD OTHER", "mend.about_by_code", report.LookUpByCode),
		command("map-value ID FIELD FROM TO", "mend.about_map_value", report.MapValue),
		command("read-dates-as ID FIELD TRANSFORM", "mend.about_dates", report.ReadDatesAs),
		command("allow-empty ID FIELD", "mend.about_allow_empty", report.AllowEmpty),
		command("allow-duplicates ID FIELD", "mend.about_allow_duplicates", report.AllowDuplicates),
		command("skip-bad-cells ID FIELD", "mend.about_skip", report.SkipBadCells),
		command("write-one-by-one ID", "mend.about_one_by_one", report.WriteOneByOne),
	)
}
