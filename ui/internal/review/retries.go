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

func retriesPane(env *screen.Env, subject *changes.Subject) *pane {
	table := screen.NewTable(env, kit.Col{Title: env.T("ui.col.code"), Weight: 1}, kit.Col{Title: env.T("ui.col.state"), Weight: 1},
		kit.Col{Title: env.T("ui.retries.attempts"), Weight: 1}, kit.Col{Title: env.T("ui.retries.next"), Weight: 1})
	table.SetEmpty(kit.Empty(theme.ConfirmIcon(), env.T("ui.retries.none"), env.T("handover.switch.retry_on")))
	fault := kit.NewNotice(look.Bad, "")
	return &pane{kit.Frame(look.GapSmall+2, table, fault, table), func() {
		screen.Load(env, func(ctx context.Context) ([]report.Retry, error) { return env.App.Engine.Retries(ctx, subject.ID) },
			func(found []report.Retry, err error) {
				env.ShowErrorIn(fault, err)
				table.SetList(len(found), func(i int) kit.TableRow { return retryRow(env, found[i]) })
			})
	}}
}

func retryRow(env *screen.Env, retry report.Retry) kit.TableRow {
	tone, next := look.Bad, ""
	switch retry.State {
	case report.RetryWaiting:
		tone, next = look.Info, env.When(retry.NextAt)
	case report.RetryDone:
		tone = look.Good
	}
	return kit.TableRow{Cells: []kit.Cell{
		{Text: retry.Key, Bold: true}, {Text: env.Say(retry.State.Label()), Tone: tone, Icon: tone.Icon()},
		{Text: env.Lang.Number(retry.Attempts)}, {Text: next},
	}}
}
