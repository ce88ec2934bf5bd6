package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"nesso/engine/report"
)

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
