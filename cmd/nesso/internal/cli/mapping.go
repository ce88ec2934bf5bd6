package cli

import (
	"bytes"
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"nesso/cmd/nesso/internal/view"
	"nesso/engine/report"
	"nesso/engine/rule"
)

func (p *program) mappingCommands() *cobra.Command {
	return p.group("mapping", report.Say("cli.about.mapping"), p.exportMappingCommand(), p.importMappingCommand())
}

func (p *program) exportMappingCommand() *cobra.Command {
	var out string
	c := p.command("export ID", report.Say("cli.about.mapping_export"), func(ctx context.Context, args []string) error {
		in, err := p.integration(ctx, args[0])
		if err != nil {
			return err
		}
		if p.json && out == "" {
			return p.out.Answer(view.Object{"mapping": view.List(in.Mapping)})
		}
		if err := p.deliver(out, in.Sheet); err != nil {
			return err
		}
		p.out.Next(report.Say("cli.next.edited_sheet"), "mapping import", in.ID, cmp.Or(out, "FILE"))
		return nil
	})
	c.Flags().StringVar(&out, "out", "", p.out.Text(report.Say("cli.flag.out")))
	return c
}

func (p *program) importMappingCommand() *cobra.Command {
	var given consent
	c := p.command("import ID FILE", report.Say("cli.about.mapping_import"), func(ctx context.Context, args []string) error {
		in, err := p.integration(ctx, args[0])
		if err != nil {
			return err
		}
		sheet, err := p.readInput(ctx, args[1])
		if err != nil {
			return err
		}
		if in.Mapping, err = rule.ReadSheet(bytes.NewReader(sheet)); err != nil {
			return err
		}
		change := rule.Config{Integrations: []rule.Integration{in}}
		return p.save(ctx, change, given, view.Object{"mapping": view.List(in.Mapping)}, func() { p.out.Mapping(in) })
	})
	p.yesFlag(c, &given.yes)
	return c
}
