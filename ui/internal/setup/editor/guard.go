package editor

import (
	"cmp"
	"strconv"

	"fyne.io/fyne/v2"

	"nesso/engine/rule"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/setup/form"
)

func (s *rulesStep) guardFold() fyne.CanvasObject {
	env, f := s.env, s.form
	g := cmp.Or(s.edited.in.Guard, &rule.Guard{})
	s.edited.in.Guard = g
	word := func(code string) fyne.CanvasObject { return kit.Muted(env.T(code)).Unwrapped() }
	records, percent := f.Optional(&g.AskOver, strconv.Itoa(rule.GuardAskOver)), f.Optional(&g.AskOverPercent, strconv.Itoa(rule.GuardAskOverPercent))
	kit.EnableIf(!g.NoGuard, records, percent)
	on := f.Check("suspect.form.on", !g.NoGuard, func(on bool) {
		g.NoGuard = !on
		kit.EnableIf(on, records, percent)
	})
	limits := kit.Row(word("form.close.over"), kit.Wide(64, records), word("form.close.and_over"), kit.Wide(64, percent), word("suspect.form.percent"))
	return form.Fold(env.T("suspect.form.title"), env.T("suspect.form.summary"), *g != rule.Guard{},
		f.Field("guard.ask_over", "suspect.form.label", kit.Stack(0, on, limits), ""))
}

// guardIfSet copies a guard, and gives nil for one that sets nothing, so that showing its fields is no edit.
func guardIfSet(g *rule.Guard) *rule.Guard {
	if g == nil || *g == (rule.Guard{}) {
		return nil
	}
	return copyOf(g)
}
