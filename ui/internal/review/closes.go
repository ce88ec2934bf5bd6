package review

import (
	"context"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"nesso/engine/report"
	"nesso/ui/internal/changes"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
	"nesso/ui/internal/screen"
)

type closes struct {
	env      *screen.Env
	subject  *changes.Subject
	table    *screen.Table
	question *kit.Notice
	buttons  *fyne.Container
}

func closesPane(env *screen.Env, subject *changes.Subject) *pane {
	c := &closes{env: env, subject: subject, question: kit.NewNotice(look.Warn, ""), buttons: kit.Stack(0)}
	c.table = screen.NewTable(env, kit.Col{Title: env.T("ui.col.code"), Weight: 1}, kit.Col{Title: env.T("ui.col.name"), Weight: 4})
	c.table.SetEmpty(kit.Empty(theme.ConfirmIcon(), env.T("ui.closes.none"), env.T("ui.closes.none_hint")))
	return &pane{kit.Frame(look.GapSmall+2, c.table, c.question, c.table, c.buttons), c.refresh}
}

func (c *closes) refresh() {
	// Confirm and decline apply to the closes last listed, so the list is not read again while a dialog asks about it.
	if c.env.InDialog() {
		return
	}
	screen.Load(c.env, func(ctx context.Context) (report.Closes, error) { return c.env.App.Engine.Closes(ctx, c.subject.ID) }, c.show)
}

func (c *closes) show(listed report.Closes, err error) {
	env, count := c.env, len(listed.Rows)
	c.table.SetList(count, func(i int) kit.TableRow {
		row := listed.Rows[i]
		return kit.TableRow{Cells: []kit.Cell{{Text: row.Key, Bold: true}, {Text: row.Name}}, Tapped: func() { c.subject.Open(row.RecordID, row.Name) }}
	})
	if env.ShowErrorIn(c.question, err); err != nil || count == 0 {
		kit.Set(c.buttons)
		return
	}
	question := env.Say(report.Say("ui.closes.question").Count(count).With("open", env.Lang.Number(listed.Open)))
	effect := ""
	if closing := c.subject.Close; closing != nil {
		effect = env.Say(report.Say("ui.closes.effect").With("field", c.subject.Label(closing.Field)).With("value", c.subject.Text(closing.Field, closing.Closed)))
	}
	c.question.Set(look.Warn, question+" "+effect)
	yes := env.Say(report.Say("ui.closes.yes").Count(count))
	kit.Set(c.buttons, kit.Right(
		kit.Button(env.T("ui.closes.no"), nil, func() {
			env.Confirm(env.T("ui.closes.no"), env.T("ui.closes.no_about"), env.T("ui.closes.no"), c.decline)
		}),
		kit.Primary(yes, theme.ConfirmIcon(), env.Deliberate(c.confirm))))
}

func (c *closes) confirm() {
	env := c.env
	write(env, env.T("step.closing"), "ui.closes.closed", func(ctx context.Context, progress func(report.Progress)) (int, error) {
		return env.App.Engine.ConfirmCloses(ctx, c.subject.ID, env.RunOptions(progress))
	})
}

func (c *closes) decline() {
	write(c.env, c.env.T("ui.closes.no"), "ui.closes.declined", func(ctx context.Context, _ func(report.Progress)) (int, error) {
		return c.env.App.Engine.DeclineCloses(ctx, c.subject.ID)
	})
}
