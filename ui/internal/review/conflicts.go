package review

import (
	"context"
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"nesso/engine/report"
	"nesso/ui/internal/changes"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
	"nesso/ui/internal/screen"
)

// valueHeight is the room for each side's text, which scrolls beyond it.
const valueHeight = 58

type conflicts struct {
	env     *screen.Env
	subject *changes.Subject
	sides   *fyne.Container
}

func conflictsPane(env *screen.Env, subject *changes.Subject) *pane {
	c := &conflicts{env: env, subject: subject, sides: kit.Stack(look.GapSmall)}
	table := screen.NewTable(env, kit.Col{Title: env.T("ui.col.code"), Weight: 2}, kit.Col{Title: env.T("ui.col.name"), Weight: 5},
		kit.Col{Title: env.T("ui.col.field"), Weight: 4}, kit.Col{Title: env.T("ui.col.today"), Weight: 6},
		kit.Col{Title: env.T("ui.conflicts.source"), Weight: 6})
	table.SetEmpty(kit.Empty(theme.ConfirmIcon(), env.T("ui.conflicts.none"), env.T("ui.conflicts.none_hint")))
	list := newSelection(table, func(k report.Conflict) string { return strconv.FormatInt(k.ID, 10) }, c.cells, c.showSides)
	about, fault := kit.Muted(env.T("ui.conflicts.about")), kit.NewNotice(look.Bad, "")
	refresh := func() {
		screen.Load(env, func(ctx context.Context) ([]report.Conflict, error) { return env.App.Engine.Conflicts(ctx, subject.ID) },
			func(found []report.Conflict, err error) {
				env.ShowErrorIn(fault, err)
				kit.ShowIf(len(found) > 0, about)
				list.set(found)
			})
	}
	// The queue is shown at once, and again without what a person has settled in Espo meanwhile.
	screen.Load(env, func(ctx context.Context) (struct{}, error) {
		return struct{}{}, env.App.Engine.DropAgreedConflicts(ctx, subject.ID)
	}, func(_ struct{}, err error) {
		if err == nil {
			env.After(0, env.Go.Refresh)
		}
	})
	return &pane{kit.Frame(look.GapSmall+2, table, about, fault, table, c.sides), refresh}
}

func (c *conflicts) cells(k report.Conflict) []kit.Cell {
	return []kit.Cell{{Text: k.Key, Bold: true}, {Text: k.Name}, {Text: c.subject.Label(k.Field)}, changes.Value(c.env, k.Espo), {Text: k.Source}}
}

func (c *conflicts) showSides(chosen []report.Conflict) {
	env := c.env
	if len(chosen) == 0 {
		kit.Set(c.sides)
		return
	}
	head := kit.Spread(kit.Strong(env.Say(report.Say("ui.review.chosen").Count(len(chosen)))).OneLine())
	espo, source := kit.Muted(env.T("ui.conflicts.espo_many")), kit.Muted(env.T("ui.conflicts.source_many"))
	if k := chosen[0]; len(chosen) == 1 {
		head = kit.Spread(kit.Strong(changes.Name(k.Key, k.Name)+" › "+c.subject.Label(k.Field)).OneLine(),
			kit.Subtle(c.subject.OpenLabel(), theme.NavigateNextIcon(), func() { c.subject.Open(k.RecordID, k.Name) }))
		espo, source = kit.Body(changes.Value(env, k.Espo).Text), kit.Body(k.Source)
	}
	ids := make([]int64, len(chosen))
	for i, k := range chosen {
		ids[i] = k.ID
	}
	side := func(heading string, value fyne.CanvasObject, keep string, settle func([]int64)) fyne.CanvasObject {
		button := kit.Primary(env.T(keep), nil, env.Deliberate(func() {
			if len(ids) == 1 {
				settle(ids)
				return
			}
			env.Confirm(env.T(keep), env.Say(report.Say("ui.conflicts.confirm").Count(len(ids))), env.T(keep), func() { settle(ids) })
		}))
		return kit.Sheet(kit.Inset(look.Gap, look.GapSmall+2, kit.Stack(look.GapTiny, kit.Caption(env.T(heading)), kit.Tall(valueHeight, kit.Scroll(value)), button)))
	}
	kit.Set(c.sides, kit.Tall(32, head), kit.Even(
		side("ui.col.today", espo, "ui.conflicts.keep_espo", c.keepEspo),
		side("ui.conflicts.source", source, "ui.conflicts.keep_source", c.keepSource)))
}

func (c *conflicts) keepEspo(ids []int64) {
	env := c.env
	env.Do(func(ctx context.Context) error { return env.App.Engine.KeepEspo(ctx, ids) }, func() {
		env.Toast(env.Say(report.Say("ui.conflicts.kept_espo").Count(len(ids))))
	})
}

func (c *conflicts) keepSource(ids []int64) {
	env := c.env
	write(env, env.T("step.writing"), "ui.conflicts.kept_source", func(ctx context.Context, progress func(report.Progress)) (int, error) {
		return env.App.Engine.KeepSource(ctx, ids, env.RunOptions(progress))
	})
}

// write does work that may succeed in part, and says both how many were done and what went wrong.
func write(env *screen.Env, title, doneCode string, task screen.Task[int]) {
	screen.Work(env, title, task, func(count int, err error) {
		if count > 0 || err == nil {
			env.Toast(env.Say(report.Say(doneCode).Count(count)))
		}
		env.Go.Refresh()
		env.ShowError(err)
	})
}
