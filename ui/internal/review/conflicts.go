package review

import (
	"context"
	"slices"
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"nesso/engine"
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
	// outcome tells of the last choice, and offers to take it back.
	outcome *kit.Notice
}

func conflictsPane(env *screen.Env, subject *changes.Subject, wanted string) *pane {
	c := &conflicts{env: env, subject: subject, sides: kit.Stack(look.GapSmall), outcome: kit.NewNotice(look.Good, "")}
	table := screen.NewTable(env, kit.Col{Title: env.T("ui.col.code"), Weight: 2.5}, kit.Col{Title: env.T("ui.col.name"), Weight: 4.5},
		kit.Col{Title: env.T("ui.col.field"), Weight: 3.5}, kit.Col{Title: env.T("ui.col.today"), Weight: 7.5},
		kit.Col{Title: env.T("ui.conflicts.source"), Weight: 7.5})
	table.SetEmpty(kit.Empty(theme.ConfirmIcon(), env.T("ui.conflicts.none"), env.T("ui.conflicts.none_hint")))
	list := newSelection(table, func(k report.Conflict) string { return strconv.FormatInt(k.ID, 10) }, c.cells, c.showSides)
	list.first = func(k report.Conflict) bool { return k.Key == wanted }
	about, fault := kit.Muted(env.T("ui.conflicts.about")), kit.NewNotice(look.Bad, "")
	settled := kit.Row()
	refresh := func() {
		c.offerSettled(settled)
		screen.Load(env, func(ctx context.Context) ([]report.Conflict, error) { return env.App.Engine.Conflicts(ctx, subject.ID) },
			func(found []report.Conflict, err error) {
				env.ShowErrorIn(fault, err)
				kit.ShowIf(len(found) > 0, about)
				for i, k := range found {
					found[i].Espo, found[i].Source = subject.Text(k.Field, k.Espo), subject.Text(k.Field, k.Source)
				}
				list.set(found)
			})
	}
	// The queue is shown at once, and again without what a person has settled in Espo meanwhile.
	screen.Load(env, func(ctx context.Context) (struct{}, error) {
		return struct{}{}, env.App.Engine.RefreshConflicts(ctx, subject.ID)
	}, func(_ struct{}, err error) {
		if err == nil {
			env.After(0, env.Go.Refresh)
		}
	})
	return &pane{kit.Frame(look.GapSmall+2, table, kit.Spread(kit.Stack(0, about), settled), fault, c.outcome, table, c.sides), refresh}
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
	ids := make([]int64, len(chosen))
	for i, k := range chosen {
		ids[i] = k.ID
	}
	// No button is the bright one, since only the person knows which side is right.
	keep := func(verb string, about fyne.CanvasObject, settle func([]int64)) fyne.CanvasObject {
		return kit.Button(env.T(verb), nil, env.Deliberate(func() {
			if about == nil {
				settle(ids)
				return
			}
			env.Ask(env.T(verb), about, kit.Primary(env.T(verb), nil, func() { settle(ids) }))
		}))
	}
	head := kit.Spread(kit.Strong(env.Say(report.Say("ui.review.chosen").Count(len(chosen)))).OneLine())
	espo, source := kit.Muted(env.T("ui.conflicts.espo_many")), kit.Muted(env.T("ui.conflicts.source_many"))
	var several fyne.CanvasObject = kit.Body(env.Say(report.Say("ui.conflicts.confirm").Count(len(ids))))
	both, edited, since := kit.Column(several, kit.Muted(env.T("settle.both_many"))), "", ""
	if k := chosen[0]; len(chosen) == 1 {
		head = kit.Spread(kit.Strong(changes.Name(k.Key, k.Name)+" › "+c.subject.Label(k.Field)).OneLine(),
			kit.Subtle(c.subject.OpenLabel(), theme.NavigateNextIcon(), func() { c.subject.Open(k.RecordID, k.Name) }))
		espo, source, several = kit.Body(changes.Value(env, k.Espo).Text), kit.Body(k.Source), nil
		both = kit.Column(kit.Muted(env.T("settle.both_one")), kit.Card("", kit.Body(k.Both)))
		edited, since = env.T("settle.not_edited"), env.Say(report.Say("settle.since").With("when", env.When(k.Since)))
		if k.EditedBy != "" {
			edited = env.Say(report.Say("settle.edited").With("user", k.EditedBy).With("when", env.When(k.EditedAt)))
		}
	}
	if !slices.ContainsFunc(chosen, func(k report.Conflict) bool { return k.Both == "" }) {
		head.Add(keep("settle.keep_both", both, c.keepBoth))
	}
	side := func(heading string, value fyne.CanvasObject, note string, button fyne.CanvasObject) fyne.CanvasObject {
		return kit.Sheet(kit.Inset(look.Gap, look.GapSmall+2, kit.Stack(look.GapTiny,
			kit.Caption(env.T(heading)).Bold(), kit.Tall(valueHeight, kit.Scroll(value)), kit.Caption(note).OneLine(), button)))
	}
	kit.Set(c.sides, kit.Tall(34, head), kit.Even(
		side("ui.col.today", espo, edited, keep("ui.conflicts.keep_espo", several, c.keepEspo)),
		side("ui.conflicts.source", source, since, keep("ui.conflicts.keep_source", several, c.keepSource))))
}

func (c *conflicts) keepEspo(ids []int64) {
	c.env.Do(func(ctx context.Context) error { return c.env.App.Engine.KeepEspo(ctx, ids) },
		func() { c.tell(report.Say("ui.conflicts.kept_espo").Count(len(ids)), ids) })
}

func (c *conflicts) keepSource(ids []int64) {
	c.settle(ids, "ui.conflicts.kept_source", c.env.App.Engine.KeepSource)
}

func (c *conflicts) keepBoth(ids []int64) {
	c.settle(ids, "settle.kept_both", c.env.App.Engine.KeepBoth)
}

func (c *conflicts) settle(ids []int64, doneCode string, keep func(context.Context, []int64, engine.RunOptions) (int, error)) {
	env := c.env
	screen.Work(env, env.T("step.writing"), func(ctx context.Context, progress func(report.Progress)) (int, error) {
		return keep(ctx, ids, env.RunOptions(progress))
	}, func(count int, err error) {
		if c.outcome.Set(look.Good, ""); count > 0 {
			c.tell(report.Say(doneCode).Count(count), ids)
		}
		env.Go.Refresh()
		env.ShowError(err)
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
