package editor

import (
	"cmp"
	"context"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"nesso/engine"
	"nesso/engine/report"
	"nesso/engine/rule"
	"nesso/ui/internal/changes"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
	"nesso/ui/internal/screen"
)

func (e *editor) dryRunButton() fyne.CanvasObject {
	return kit.Button(e.env.T("form.dry.button"), theme.MediaPlayIcon(), e.tryRows)
}

func (e *editor) tryRows() {
	switch {
	case !e.check():
	case e.edited.conn.Kind.Can(rule.ReadsEvents):
		e.askExample(e.dryRun)
	case e.readsDifferently():
		e.askToSaveConnection()
	default:
		e.dryRun()
	}
}

// readsDifferently is true when a dry run, which goes by the saved connection, would not read what the sample shows.
func (e *editor) readsDifferently() bool {
	saved := e.config.Connection(e.edited.conn.ID)
	c := e.edited.conn
	return c.Encoding != saved.Encoding || c.Separator != saved.Separator || c.Sheet != saved.Sheet || c.NoHeader != saved.NoHeader || c.DropLast != saved.DropLast ||
		c.NullIsText != saved.NullIsText
}

func (e *editor) askToSaveConnection() {
	env, conn := e.env, e.edited.conn
	env.Confirm(env.T("form.dry.button"), env.T("form.dry.save_first"),
		env.T("form.conn.save"), func() {
			env.Do(func(ctx context.Context) error {
				return env.App.Engine.Save(ctx, rule.Config{Connections: []rule.Connection{conn}}, false)
			}, func() {
				e.noteSaved(conn)
				e.dryRun()
			})
		})
}

func (e *editor) dryRun() {
	env, in := e.env, e.current()
	options := engine.RunOptions{Language: env.Lang, File: e.sampler.Options.File, Example: e.sampler.Options.Example}
	var summary report.Summary
	screen.Work(env, env.T("form.dry.button"), func(ctx context.Context, progress func(report.Progress)) (rows []report.Row, err error) {
		options.Progress = progress
		result, err := env.App.Engine.DryRun(ctx, in, options)
		if err != nil {
			return nil, err
		}
		defer result.Close()
		summary = result.Summary
		rows, _, err = result.Page(report.Filter{}, 0, screen.PageSize)
		return rows, err
	}, func(rows []report.Row, err error) {
		if err == nil && summary.Failure != nil {
			err = *summary.Failure
		}
		if env.ShowErrorIn(e.fault, err); err != nil {
			return
		}
		slices.SortStableFunc(rows, func(a, b report.Row) int { return cmp.Compare(a.Line, b.Line) })
		intro := env.T("form.dry.intro")
		content := kit.Stack(10, kit.Muted(intro), kit.Strong(summary.Counts.In(env.Lang)),
			kit.NewNotice(look.Info, env.Sentences(summary.Notes), e.remedies(summary.Notes...)...))
		for _, row := range rows {
			content.Add(e.dryRow(row))
		}
		env.Offer(env.T("form.dry.button"), content)
	})
}

func (e *editor) dryRow(row report.Row) fyne.CanvasObject {
	env, tone := e.env, look.Good
	details := kit.Stack(2)
	for _, change := range row.Changes {
		value := cmp.Or(e.espo.field(change.Field).OptionLabel(change.New), env.T("ui.row.empty"))
		if change.Action == report.Queue {
			value += " · " + env.Say(change.Action.Label())
		}
		details.Add(kit.Shares([]float32{2, 3}, kit.Muted(e.espo.field(change.Field).Label).OneLine(), kit.Body(value).OneLine()))
	}
	if row.Reject != nil {
		tone = look.Bad
		details.Add(kit.Body(env.Say(row.Reject.Message)).In(look.Bad))
	}
	for _, cell := range row.CellRejects {
		details.Add(kit.Body(env.Say(report.Say("correct.left_as_it_is").Because(cell.Message))).In(look.Warn))
	}
	for _, warning := range row.Warnings {
		details.Add(kit.Body(env.Say(warning)).In(look.Warn))
	}
	for _, reject := range append(row.CellRejects, *cmp.Or(row.Reject, &report.Reject{})) {
		details.Add(kit.Row(e.remedies(reject.Message)...))
	}
	head := kit.Spread(kit.Strong(changes.Name(row.Key, row.Name)).OneLine(), kit.Chip(tone, nil, env.Say(row.Action.Label())))
	return kit.Sheet(kit.Inset(look.Gap, 10, kit.Stack(look.GapTiny, head, details)))
}
