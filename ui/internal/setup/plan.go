package setup

import (
	"context"
	"slices"
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"nesso/engine/report"
	"nesso/engine/rule"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
	"nesso/ui/internal/screen"
)

type plan struct {
	env    *screen.Env
	config rule.Config
	steps  []report.PlanStep
}

// Plan is the activation plan: integrations turned on one after another, each after its preview.
func Plan(env *screen.Env) screen.Screen {
	body, refresh := redrawing(env, readPlan, plan.draw)
	return screen.Screen{Refresh: refresh, Content: kit.ScrollPage(env.T("ui.nav.plan"),
		env.T("form.plan.subtitle"), body)}
}

func readPlan(ctx context.Context, env *screen.Env) (p plan, err error) {
	p.env = env
	if p.config, err = env.App.Engine.Config(ctx); err != nil {
		return p, err
	}
	p.steps, err = env.App.Engine.Plan(ctx)
	return p, err
}

func (p plan) draw() fyne.CanvasObject {
	env, cards := p.env, kit.Stack(10)
	for i := range p.steps {
		cards.Add(p.stepCard(i))
	}
	var outside []fyne.CanvasObject
	for _, in := range p.config.Integrations {
		if !in.Draft && !slices.Contains(p.config.Plan, in.ID) {
			outside = append(outside, kit.Spread(kit.Strong(in.Title()).OneLine(), kit.Button(env.T("form.plan.add"), theme.ContentAddIcon(), func() {
				p.save(append(slices.Clone(p.config.Plan), in.ID))
			})))
		}
	}
	if len(outside) > 0 {
		hint := kit.Muted(env.T("form.plan.outside_hint"))
		cards.Add(kit.Card(env.T("form.plan.outside"), slices.Insert(outside, 0, fyne.CanvasObject(hint))...))
	} else if len(p.steps) == 0 {
		return kit.EmptyCard(theme.ListIcon(), env.T("form.plan.empty"), env.T("form.plan.empty_text"),
			kit.Primary(env.T("ui.home.new"), theme.ContentAddIcon(), func() { env.Go.NewIntegration("") }))
	}
	return cards
}

func (p plan) save(order []string) {
	// A nil plan would leave the saved one as it is.
	change := rule.Config{Plan: append(rule.Names{}, order...)}
	p.env.Do(func(ctx context.Context) error { return p.env.App.Engine.Save(ctx, change, false) }, nil)
}

func (p plan) stepCard(i int) fyne.CanvasObject {
	env, step := p.env, p.steps[i]
	mark := func(done bool, yes, no string) fyne.CanvasObject {
		if done {
			return kit.Chip(look.Good, nil, env.T(yes))
		}
		return kit.Chip(look.Quiet, nil, env.T(no))
	}
	lines := []fyne.CanvasObject{kit.Heading(step.Name).OneLine(), kit.Row(
		mark(step.PreviewSeen, "form.plan.seen", "form.plan.unseen"),
		mark(step.Confirmed, "form.plan.confirmed", "form.plan.unconfirmed"),
		mark(step.On, "form.plan.on", "form.plan.off"))}
	if !step.CanTurnOn {
		lines = append(lines, kit.Caption(env.T("form.plan.waits")))
	}
	number := kit.Rounded(look.Info.Tint(), "", 10, kit.Wide(46, kit.Inset(0, 8, kit.Title(strconv.Itoa(i+1)).In(look.Info).Centre())))
	return listCard(number, lines, p.nextAction(step), env.Menu(env.T("ui.more"), p.menu(i)...))
}

// nextAction is the one thing that a step needs now.
func (p plan) nextAction(step report.PlanStep) fyne.CanvasObject {
	env, button := p.env, kit.Button
	if step.CanTurnOn {
		button = kit.Primary
	}
	switch {
	case !step.PreviewSeen && !step.Confirmed:
		return button(env.T("form.plan.look"), theme.VisibilityIcon(), func() { env.Go.Preview(step.ID, "") })
	case !step.Confirmed:
		confirm := button(env.T("form.plan.confirm"), theme.ConfirmIcon(), func() {
			env.Do(func(ctx context.Context) error { return env.App.Engine.ConfirmStep(ctx, step.ID) }, nil)
		})
		kit.EnableIf(step.CanTurnOn, confirm)
		return confirm
	case step.On:
		return kit.Button(env.T("form.plan.turn_off"), theme.MediaPauseIcon(), p.pauser(step.ID, true))
	}
	on := button(env.T("form.plan.turn_on"), theme.MediaPlayIcon(), p.pauser(step.ID, false))
	kit.EnableIf(step.CanTurnOn, on)
	return on
}

func (p plan) pauser(id string, paused bool) func() {
	return func() {
		p.env.Do(func(ctx context.Context) error { return p.env.App.Engine.SetPaused(ctx, id, paused) }, nil)
	}
}

func (p plan) menu(i int) []*fyne.MenuItem {
	env := p.env
	move := func(label string, to int) *fyne.MenuItem {
		return &fyne.MenuItem{Label: env.T(label), Disabled: to < 0 || to >= len(p.steps), Action: func() {
			order := slices.Clone(p.config.Plan)
			order[i], order[to] = order[to], order[i]
			p.save(order)
		}}
	}
	return []*fyne.MenuItem{
		fyne.NewMenuItem(env.T("ui.preview"), func() { env.Go.Preview(p.steps[i].ID, "") }),
		move("form.plan.up", i-1), move("form.plan.down", i+1),
		fyne.NewMenuItem(env.T("form.plan.take_out"), func() { p.save(slices.Delete(slices.Clone(p.config.Plan), i, i+1)) }),
	}
}
