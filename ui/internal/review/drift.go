package review

import (
	"context"

	"fyne.io/fyne/v2/theme"

	"nesso/engine/report"
	"nesso/ui/internal/changes"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
	"nesso/ui/internal/screen"
)

func driftPane(env *screen.Env, subject *changes.Subject) *pane {
	table := screen.NewTable(env, kit.Col{Title: env.T("ui.col.code"), Weight: 2.2}, kit.Col{Title: env.T("ui.col.name"), Weight: 4.5},
		kit.Col{Title: env.T("ui.col.field"), Weight: 4}, kit.Col{Title: env.T("ui.col.today"), Weight: 5.5},
		kit.Col{Title: env.T("drift.source"), Weight: 5.5}, kit.Col{Title: env.T("drift.since"), Weight: 4.5})
	table.SetEmpty(kit.Empty(theme.ConfirmIcon(), env.T("drift.none_title"), env.T("drift.none_hint")))
	tools := kit.Spread(kit.Muted(env.T("drift.explain")), kit.Button(env.T("kind.check"), nil, func() { env.Go.Check(subject.ID, "") }))
	fault := kit.NewNotice(look.Bad, "")
	lines := func(f report.DriftedField) []kit.TableRow {
		lines := changes.Stacked([]kit.Cell{{Text: f.Key, Bold: true}, {Text: f.Name}, {Text: subject.Label(f.Field)}},
			changes.Side{Heading: env.T("ui.col.today"), Cell: subject.Value(f.Field, f.Espo)},
			changes.Side{Heading: env.T("drift.source"), Cell: subject.Value(f.Field, f.Source)}, func() { subject.Open(f.RecordID, f.Name) })
		lines[0].Cells = append(lines[0].Cells, make([]kit.Cell, 5-len(lines[0].Cells))...)
		lines[0].Cells = append(lines[0].Cells, kit.Cell{Text: env.When(f.Since), Tone: look.Quiet})
		return lines
	}
	return &pane{kit.Frame(look.GapSmall+2, table, tools, fault, table), func() {
		screen.Load(env, func(ctx context.Context) ([]report.DriftedField, error) { return env.App.Engine.Drift(ctx, subject.ID) },
			func(found []report.DriftedField, err error) {
				env.ShowErrorIn(fault, err)
				kit.ShowIf(len(found) > 0, tools)
				var rows []kit.TableRow
				for _, f := range found {
					rows = append(rows, lines(f)...)
				}
				table.SetRows(rows)
			})
	}}
}
