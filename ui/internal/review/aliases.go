package review

import (
	"context"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"nesso/engine/report"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/screen"
)

// offerAliases puts in a slot the button that lists the integration's aliases, if it has any.
func (r *rejects) offerAliases(slot *fyne.Container) {
	env := r.env
	screen.Load(env, func(ctx context.Context) ([]report.Alias, error) { return env.App.Engine.Aliases(ctx, r.subject.ID) },
		func(all []report.Alias, _ error) {
			if kit.Set(slot); len(all) > 0 {
				kit.Set(slot, kit.Subtle(env.T("alias.show"), theme.ListIcon(), func() { r.listAliases(all) }))
			}
		})
}

func (r *rejects) listAliases(all []report.Alias) {
	env := r.env
	table := screen.NewTable(env, kit.Col{Title: env.T("ui.col.code"), Weight: 1}, kit.Col{Title: env.T("alias.column_of"), Weight: 1},
		kit.Col{Title: env.T("cli.column.when"), Weight: 1})
	var chosen []report.Alias
	remove := kit.Button(env.T("alias.remove"), theme.DeleteIcon(), func() { env.RemoveAlias(r.subject.ID, chosen[0].Key) })
	cells := func(a report.Alias) []kit.Cell {
		return []kit.Cell{{Text: a.Key, Bold: true}, {Text: a.Of}, {Text: env.When(a.Since)}}
	}
	newSelection(table, func(a report.Alias) string { return a.Key }, cells, func(ticked []report.Alias) {
		chosen = ticked
		kit.EnableIf(len(chosen) == 1, remove)
	}).set(all)
	env.Offer(strings.TrimSuffix(env.T("alias.show"), "…"), kit.Column(kit.Muted(env.T("alias.list_about")), kit.Tall(260, table)), remove)
}
