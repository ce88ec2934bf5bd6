package review

import (
	"context"

	"fyne.io/fyne/v2/theme"

	"nesso/engine/report"
	"nesso/ui/internal/changes"
	"nesso/ui/internal/kit"
)

func retriesPane(env *kit.Env, subject *changes.Subject) *pane {
	table := kit.NewTable(env, kit.Col{Title: env.T("ui.col.code"), Weight: 1}, kit.Col{Title: env.T("ui.col.state"), Weight: 1},
		kit.Col{Title: env.T("ui.retries.attempts"), Weight: 1}, kit.Col{Title: env.T("ui.retries.next"), Weight: 1})
	table.SetEmpty(kit.Empty(theme.ConfirmIcon(), env.T("ui.retries.none"), env.T("handover.switch.retry_on")))
	fault := kit.NewNotice(kit.Bad, "")
	return &pane{kit.Frame(kit.GapSmall+2, table, fault, table), func() {
		kit.Load(env, func(ctx context.Context) ([]report.Retry, error) { return env.App.Retries(ctx, subject.ID) },
			func(found []report.Retry, err error) {
				fault.SetError(env, err)
				table.SetList(len(found), func(i int) kit.TableRow { return retryRow(env, found[i]) })
			})
	}}
}

func retryRow(env *kit.Env, retry report.Retry) kit.TableRow {
	tone, next := kit.Bad, ""
	switch retry.State {
	case report.RetryWaiting:
		tone, next = kit.Info, env.When(retry.NextAt)
	case report.RetryDone:
		tone = kit.Good
	}
	return kit.TableRow{Cells: []kit.Cell{
		{Text: retry.Key, Bold: true}, {Text: env.Say(retry.State.Label()), Tone: tone, Icon: tone.Icon()},
		{Text: env.Lang.Number(retry.Attempts)}, {Text: next},
	}}
}
