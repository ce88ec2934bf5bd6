package suspect

import (
	"context"

	"fyne.io/fyne/v2"

	"nesso/engine/report"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/screen"
)

// RecodeButton shows the old and new codes, and moves the keys after a yes.
func (q Question) RecodeButton(moved func()) fyne.CanvasObject {
	env := q.Env
	return kit.Primary(env.T("suspect.ui.recode"), nil, func() {
		screen.Work(env, env.T("ui.link.looking"), func(ctx context.Context, progress func(report.Progress)) (report.Recodes, error) {
			return env.App.Engine.PreviewRecode(ctx, q.ID, env.RunOptions(progress))
		}, func(recodes report.Recodes, err error) {
			switch {
			case err != nil:
				env.ShowError(err)
			case len(recodes.Pairs) == 0:
				env.Inform(env.T("suspect.ui.recode_title"), env.T("suspect.no_pairs"))
			default:
				q.showPairs(recodes, moved)
			}
		})
	})
}

func (q Question) showPairs(recodes report.Recodes, moved func()) {
	env := q.Env
	table := screen.NewTable(env, kit.Col{Title: env.T("suspect.old_code"), Weight: 1}, kit.Col{Title: env.T("suspect.new_code"), Weight: 1},
		kit.Col{Title: env.T("ui.link.record"), Weight: 3})
	rows := make([]kit.TableRow, len(recodes.Pairs))
	for i, pair := range recodes.Pairs {
		rows[i].Cells = []kit.Cell{{Text: pair.Old}, {Text: pair.New}, {Text: pair.Name}}
	}
	table.SetRows(rows)
	content := kit.Column(kit.Body(env.Sentences(recodes.Sentences())), kit.Tall(300, table))
	env.AskWide(env.T("suspect.ui.recode_title"), content, kit.Primary(env.T("suspect.ui.recode_yes"), nil, func() {
		screen.Work(env, env.T("step.linking"), func(ctx context.Context, progress func(report.Progress)) (int, error) {
			return env.App.Engine.Recode(ctx, q.ID, recodes.Pairs, env.RunOptions(progress))
		}, func(count int, err error) {
			if env.ShowError(err); err == nil {
				moved()
				env.Toast(env.Say(report.Say("suspect.keys_moved").Count(count)))
			}
			env.Go.Refresh()
		})
	}))
}
