package cli

import (
	"context"

	"github.com/spf13/cobra"

	"nesso/engine"
	"nesso/engine/report"
)

func (p *program) recipesCommand() *cobra.Command {
	return p.standalone("recipes", report.Say("cli.about.recipes"), func(context.Context, []string) error {
		return p.out.Recipes(engine.Recipes())
	})
}
