package review

import (
	"context"
	"slices"
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"nesso/engine/report"
	"nesso/ui/internal/changes"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
	"nesso/ui/internal/screen"
)

func (c *conflicts) withSettled(then func([]report.Settled)) {
	env := c.env
	screen.Load(env, func(ctx context.Context) ([]report.Settled, error) { return env.App.Engine.Settled(ctx, c.subject.ID) },
		func(all []report.Settled, _ error) { then(all) }) // the queue's own list tells of an error
}

// tell says what has just been chosen for some conflicts, and offers to take back those that it settled.
func (c *conflicts) tell(done report.Message, ids []int64) {
	env := c.env
	c.withSettled(func(all []report.Settled) {
		var buttons []fyne.CanvasObject
		if these := slices.DeleteFunc(all, func(s report.Settled) bool { return !slices.Contains(ids, s.ID) }); len(these) > 0 {
			buttons = append(buttons, kit.Button(env.T("settle.take_back"), theme.ContentUndoIcon(), func() { c.takeBack(these) }))
		}
		c.outcome.Set(look.Good, env.Say(done), buttons...)
	})
}

func (c *conflicts) offerSettled(place *fyne.Container) {
	c.withSettled(func(all []report.Settled) {
		if kit.Set(place); len(all) > 0 {
			kit.Set(place, kit.Subtle(c.env.T("settle.list_button"), theme.HistoryIcon(), func() { c.listSettled(all) }))
		}
	})
}

func (c *conflicts) listSettled(all []report.Settled) {
	env := c.env
	table := screen.NewTable(env, kit.Col{Title: env.T("ui.col.name"), Weight: 5}, kit.Col{Title: env.T("ui.col.field"), Weight: 3},
		kit.Col{Title: env.T("settle.col_choice"), Weight: 4}, kit.Col{Title: env.T("ui.journal.when"), Weight: 3.5})
	var chosen []report.Settled
	back, values := kit.Primary(env.T("settle.take_back"), theme.ContentUndoIcon(), func() { c.takeBack(chosen) }), kit.Even()
	cells := func(s report.Settled) []kit.Cell {
		return kit.Cells(changes.Name(s.Key, s.Name), c.subject.Label(s.Field), env.Say(s.Kept.Label()), env.When(s.At))
	}
	newSelection(table, func(s report.Settled) string { return strconv.FormatInt(s.ID, 10) }, cells, func(ticked []report.Settled) {
		chosen = ticked
		kit.EnableIf(len(chosen) > 0, back)
		if kit.Set(values); len(chosen) == 1 {
			kit.Set(values, kit.Fact(env.T("settle.was"), c.subject.Value(chosen[0].Field, chosen[0].Espo).Text),
				kit.Fact(env.T("ui.conflicts.source"), c.subject.Value(chosen[0].Field, chosen[0].Source).Text))
		}
	}).set(all)
	env.Offer(env.T("settle.title"), kit.Column(kit.Muted(env.T("settle.list_about")), kit.Tall(260, table), kit.Tall(90, kit.Scroll(values))), back)
}

func (c *conflicts) takeBack(chosen []report.Settled) {
	env, ids := c.env, make([]int64, len(chosen))
	for i, s := range chosen {
		ids[i] = s.ID
	}
	c.outcome.Set(look.Good, "")
	write(env, env.T("settle.take_back"), "settle.taken_back", func(ctx context.Context, progress func(report.Progress)) (int, error) {
		return env.App.Engine.Unsettle(ctx, ids, env.RunOptions(progress))
	})
}
