package cli

import (
	"cmp"
	"context"
	"strings"

	"github.com/spf13/cobra"

	"nesso/engine/report"
)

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
