// Package demo is the screen that plays the nights of Gruppo Meridia, and shows what each did to the CRM.
package demo

import (
	"cmp"
	"context"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"nesso/app"
	"nesso/app/sandbox"
	"nesso/engine/report"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
	"nesso/ui/internal/screen"
)

// place is how far the demo has come. It is read in the background.
type place struct {
	story *sandbox.Demo
	steps []sandbox.DemoStep
	espo  report.Espo
	// next is the first step not done.
	next   int
	told   map[int]sandbox.DemoTold
	labels app.Labels
}

type demo struct {
	place
	env     *screen.Env
	playing bool
	// stepwise is true once a person has asked for one step, which is then shown first.
	stepwise      bool
	body, actions *fyne.Container
	failure       *kit.Notice
}

// Screen shows the demo where it was left.
func Screen(env *screen.Env) screen.Screen { return open(env, false) }

// Playing is Screen, and plays at once what is left.
func Playing(env *screen.Env) screen.Screen { return open(env, true) }

func open(env *screen.Env, play bool) screen.Screen {
	d := &demo{env: env, body: kit.Column(), actions: kit.Row(), failure: kit.NewNotice(look.Bad, "")}
	env.FieldLabel = func(name string) string { return d.labels.Of(name) }
	screen.Load(env, func(ctx context.Context) (p place, err error) {
		if p.story, err = env.App.Demo(ctx, env.Lang); err != nil {
			return p, err
		}
		overview, err := env.App.Engine.Overview(ctx)
		p.steps, p.espo = p.story.Steps(), overview.Espo
		return p.now(ctx, env), err
	}, func(p place, err error) {
		d.place = p
		switch {
		case err != nil:
			kit.Set(d.body, kit.EmptyCard(theme.MediaPlayIcon(), env.T("form.demo.cannot"), env.Explain(err),
				kit.Button(env.T("ui.welcome.trial"), nil, env.Go.Trial),
				kit.Primary(env.T("form.demo.in_practice"), nil, func() { env.Go.PlayDemo(true) })))
		case play && !d.over():
			d.playUntil(len(d.steps))
		default:
			d.draw()
		}
	})
	return screen.Screen{Content: kit.ScrollPage(env.T("form.demo.title"), env.T("form.demo.subtitle"), kit.Column(d.failure, d.body), d.actions)}
}

func (p place) now(ctx context.Context, env *screen.Env) place {
	p.next, p.told = p.story.Next(), p.story.Past()
	p.labels = env.App.Labels(ctx, p.steps[0].Integration, env.Lang, app.LabelWait)
	return p
}

func (p place) over() bool { return p.next == len(p.steps) }

// playUntil plays the steps before end. It pauses where it is when the screen is left, since the person may then
// be acting on the same records.
func (d *demo) playUntil(end int) {
	env, from := d.env, d.place
	d.playing = true
	d.failure.Set(look.Bad, "")
	d.draw()
	screen.Job(env, env.Say(d.steps[d.next].Title), func(ctx context.Context, progress func(report.Progress)) (place, error) {
		did, err := from.story.Do(ctx, from.next, progress)
		if did.Result != nil {
			_ = did.Result.Close() // what stays on disk is swept by the next preview
		}
		return from.now(context.WithoutCancel(ctx), env), cmp.Or(err, ctx.Err())
	}, func(p place, err error) {
		defer env.Go.Refresh()
		d.place, d.playing = p, false
		switch env.ShowErrorIn(d.failure, err); {
		case env.Left():
		case err == nil && d.next < end:
			d.playUntil(end)
		default:
			d.draw()
		}
	})
}

func (d *demo) draw() {
	env := d.env
	kit.Set(d.actions, d.buttons()...)
	var played, rest []fyne.CanvasObject
	for number := range d.steps {
		if number < d.next {
			played = append(played, d.card(number))
		} else {
			rest = append(rest, kit.Card("", kit.Stack(look.GapTiny, d.heading(number), kit.Muted(env.Say(d.steps[number].About)))))
		}
	}
	// What has just happened comes first, where no scrolling is needed.
	if d.stepwise || d.playing {
		slices.Reverse(played)
	}
	if best := slices.IndexFunc(d.steps, isBest); len(d.told[best].Comparisons) > 0 {
		top := kit.Card("", kit.Stack(10, kit.Stack(2, kit.Heading(env.T("form.demo.best")), kit.Muted(env.T("form.demo.best_about"))), d.table(d.told[best].Comparisons)))
		if d.stepwise {
			played = slices.Insert(played, d.next-1-best, fyne.CanvasObject(top))
		} else {
			played = append([]fyne.CanvasObject{top, kit.Heading(env.T("form.demo.whole"))}, played...)
		}
	}
	if d.over() {
		rest = append(rest, kit.NewNotice(look.Good, env.T("form.demo.over")+" "+env.Say(d.story.Again()), env.Remedies(d.story.Again())...))
	}
	kit.Set(d.body, append(played, rest...)...)
	kit.Relayout(env.Window)
}

func (d *demo) buttons() []fyne.CanvasObject {
	env := d.env
	switch {
	case d.playing:
		return nil
	case d.over():
		return []fyne.CanvasObject{kit.Primary(env.T("form.demo.own_file"), theme.FolderOpenIcon(), func() {
			env.OpenFile(env.T("form.source.file_title"), screen.DataFiles, env.Go.NewIntegration)
		})}
	}
	all := "form.demo.play"
	if d.next > 0 {
		all = "form.demo.play_on"
	}
	play := func(stepwise bool, end int) func() {
		return func() {
			d.stepwise = stepwise
			d.playUntil(end)
		}
	}
	return []fyne.CanvasObject{
		kit.Button(env.T("form.demo.one_step"), theme.MediaSkipNextIcon(), play(true, d.next+1)),
		kit.Primary(env.T(all), theme.MediaPlayIcon(), play(false, len(d.steps))),
	}
}
