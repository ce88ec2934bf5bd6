package cli

import (
	"bytes"
	"cmp"
	"context"
	"strings"

	"github.com/spf13/cobra"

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
			return p.answer(object{"mapping": list(in.Mapping)})
		}
		if err := p.deliver(out, in.Sheet); err != nil {
			return err
		}
		p.next(report.Say("cli.next.edited_sheet"), "mapping import", in.ID, cmp.Or(out, "FILE"))
		return nil
	})
	c.Flags().StringVar(&out, "out", "", p.text(report.Say("cli.flag.out")))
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
		return p.save(ctx, change, given, object{"mapping": list(in.Mapping)}, func() { p.showMapping(in) })
	})
	p.yesFlag(c, &given.yes)
	return c
}

func (p *program) showMapping(in rule.Integration) {
	p.say(report.Say("cli.mapping.new").With("id", in.ID))
	table := p.table(report.Say("cli.column.column"), report.Say("cli.column.field"), report.Say("cli.column.owner"),
		report.Say("cli.column.required"), report.Say("cli.column.transform")).EndingInProse()
	for _, row := range in.Mapping {
		table.Add(row.Column, cmp.Or(row.Field, nothing), string(cmp.Or(row.Owner, rule.OwnerSource)), p.yesNo(row.Required), string(row.Transform))
	}
	table.Print()
}

func (p *program) fieldsCommand() *cobra.Command {
	return p.command("fields [ENTITY]", report.Say("cli.about.fields"), func(ctx context.Context, args []string) error {
		entities, err := p.app.Entities(ctx, p.lang)
		if err != nil {
			return err
		}
		if len(args) == 0 {
			return p.listEntities(entities)
		}
		fields, err := p.app.Fields(ctx, entityCalled(args[0], entities).Name, p.lang)
		if err != nil {
			return err
		}
		table := p.table(report.Say("cli.column.field"), report.Say("cli.column.label"), report.Say("cli.column.kind"),
			report.Say("cli.column.required"), report.Say("cli.column.values"))
		for _, field := range fields {
			values := strings.TrimPrefix(strings.Join(field.Options, ", "), ", ")
			table.Add(field.Name, field.Label, field.Type, p.yesNo(field.Required), cmp.Or(field.Target, values))
		}
		table.Print()
		return p.answer(object{"fields": list(fields)})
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

func (p *program) listEntities(entities []report.Entity) error {
	table := p.table(report.Say("cli.column.entity"), report.Say("cli.column.label"), report.Say("cli.column.prepared"))
	for _, entity := range entities {
		table.Add(entity.Name, entity.Label, p.yesNo(entity.Prepared))
	}
	table.Print()
	p.next(report.Say("cli.next.fields"), "fields ENTITY")
	return p.answer(object{"entities": list(entities)})
}

func (p *program) recipesCommand() *cobra.Command {
	return p.standalone("recipes", report.Say("cli.about.recipes"), func(context.Context, []string) error {
		var recipes []object
		table := p.table(report.Say("cli.column.id"), report.Say("cli.column.name"), report.Say("cli.column.about")).EndingInProse()
		for _, recipe := range engine.Recipes() {
			name, about := p.text(recipe.Name), p.text(recipe.About)
			recipes = append(recipes, object{"id": recipe.ID, "name": name, "about": about})
			table.Add(recipe.ID, name, about)
		}
		table.Print()
		p.next(report.Say("cli.next.init"), "init FILE --recipe ID")
		return p.answer(object{"recipes": recipes})
	})
}
