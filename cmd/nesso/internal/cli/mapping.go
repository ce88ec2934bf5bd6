package cli

import (
	"bytes"
	"cmp"
	"context"
	"strings"

	"github.com/spf13/cobra"

	"nesso/cmd/nesso/internal/view"
	"nesso/engine"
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

func (p *program) fieldsCommand() *cobra.Command {
	return p.command("fields [ENTITY]", report.Say("cli.about.fields"), func(ctx context.Context, args []string) error {
		entities, err := p.app.Engine.Entities(ctx, p.out.Lang)
		if err != nil {
			return err
		}
		if len(args) == 0 {
			return p.out.Entities(entities)
		}
		fields, err := p.app.Engine.Fields(ctx, entityCalled(args[0], entities).Name, p.out.Lang)
		if err != nil {
			return err
		}
		return p.out.Fields(fields)
	})
}

// entityCalled finds an entity by its name in any letter case. One that is not there keeps the name as typed.
func entityCalled(name string, entities []report.Entity) report.Entity {
	for _, entity := range entities {
		if strings.EqualFold(entity.Name, name) {
			return entity
		}
	}
	return report.Entity{Name: name}
}

func (p *program) recipesCommand() *cobra.Command {
	return p.standalone("recipes", report.Say("cli.about.recipes"), func(context.Context, []string) error {
		return p.out.Recipes(engine.Recipes())
	})
}
