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
	table := screen.NewTable(env, kit.Col{Title: env.T("ui.col.code"), Weight: 2}, kit.Col{Title: env.T("ui.col.name"), Weight: 5},
		kit.Col{Title: env.T("ui.col.field"), Weight: 5}, kit.Col{Title: env.T("ui.col.today"), Weight: 5},
		kit.Col{Title: env.T("drift.source"), Weight: 5}, kit.Col{Title: env.T("drift.since"), Weight: 4})
	table.SetEmpty(kit.Empty(theme.ConfirmIcon(), env.T("drift.none_title"), env.T("drift.none_hint")))
	tools := kit.Spread(kit.Muted(env.T("drift.explain")), kit.Button(env.T("kind.check"), nil, func() { env.Go.Check(subject.ID, "") }))
	fault := kit.NewNotice(look.Bad, "")
	row := func(f report.DriftedField) kit.TableRow {
		return kit.TableRow{Tapped: func() { subject.Open(f.RecordID, f.Name) }, Cells: []kit.Cell{
			{Text: f.Key, Bold: true}, {Text: f.Name}, {Text: subject.Label(f.Field)},
			changes.Value(env, f.Espo), changes.Value(env, f.Source), {Text: env.When(f.Since), Tone: look.Quiet},
		}}
	}
	return &pane{kit.Frame(look.GapSmall+2, table, tools, fault, table), func() {
		screen.Load(env, func(ctx context.Context) ([]report.DriftedField, error) { return env.App.Engine.Drift(ctx, subject.ID) },
			func(found []report.DriftedField, err error) {
				env.ShowErrorIn(fault, err)
				kit.ShowIf(len(found) > 0, tools)
				table.SetList(len(found), func(i int) kit.TableRow { return row(found[i]) })
			})
	}}
}
