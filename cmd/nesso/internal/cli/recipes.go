package cli

import (
	"context"

	"github.com/spf13/cobra"

	"nesso/engine"
	"nesso/engine/report"
)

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
