package setup

import (
	"context"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"nesso/app"
	"nesso/app/sandbox"
	"nesso/engine/report"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
	"nesso/ui/internal/screen"
)

// outcome is what a step of the demo did. counts is nil when it has none to show.
type outcome struct {
	sentences []report.Message
	counts    *report.Counts
	labels    app.Labels
}

// played keeps the outcomes while a person follows the demo's links to other screens. Only the UI goroutine uses it.
var played struct {
	in       *app.App
	outcomes map[int]outcome
}

type demo struct {
	env   *screen.Env
	story *sandbox.Demo
	steps []sandbox.DemoStep
	espo  report.Espo
	// next is the first step not done, and shown the one at the right.
	next, shown int
	body        *fyne.Container
	failure     *kit.Notice
}

// Demo walks through the nights of Gruppo Meridia, one step at a time.
func Demo(env *screen.Env) screen.Screen {
	if played.in != env.App {
		played.in, played.outcomes = env.App, map[int]outcome{}
	}
	d := &demo{env: env, body: kit.Slot(), failure: kit.NewNotice(look.Bad, "")}
	screen.Load(env, d.open, func(_ struct{}, err error) {
		if err != nil {
			kit.Set(d.body, kit.Empty(theme.MediaPlayIcon(), env.T("form.demo.cannot"), env.Explain(err),
				kit.Button(env.T("ui.welcome.trial"), nil, env.Go.Trial), practiceButton(env, kit.Primary)))
			return
		}
		d.show(max(0, d.next-1))
	})
	return screen.Screen{Content: kit.Page(env.T("form.demo.title"),
		env.T("form.demo.subtitle"), d.body)}
}

func (d *demo) open(ctx context.Context) (none struct{}, err error) {
	if d.story, err = d.env.App.Demo(ctx, d.env.Lang); err != nil {
		return none, err
	}
	overview, err := d.env.App.Engine.Overview(ctx)
	d.steps, d.next, d.espo = d.story.Steps(), d.story.Next(), overview.Espo
	return none, err
}

func (d *demo) show(step int) {
	d.shown = step
	list := kit.Stack(2)
	for i, each := range d.steps {
		tone, icon := look.Quiet, theme.RadioButtonIcon()
		if i < d.next {
			tone, icon = look.Good, theme.ConfirmIcon()
		} else if i == d.next {
			tone, icon = look.Info, theme.MediaPlayIcon()
		}
		item := kit.NewItem(kit.Inset(10, look.GapSmall, kit.Lead(kit.Icon(tone, icon, 16), kit.Body(d.env.Say(each.Title)))), func() { d.show(i) })
		item.Select(i == step)
		list.Add(item)
	}
	story := kit.Scroll(kit.Inset(look.Gap+4, look.Gap, d.describe()))
	foot := kit.Inset(look.Gap+4, 10, kit.Stack(look.GapSmall, d.failure, d.buttons()))
	kit.Set(d.body, kit.Split(look.Gap, 200, kit.Scroll(list), kit.Sheet(kit.Frame(0, story, story, kit.Line(), foot))))
}

func (d *demo) describe() fyne.CanvasObject {
	env, step := d.env, d.steps[d.shown]
	place := report.Say("form.demo.step").Num("step", d.shown+1).Num("steps", len(d.steps))
	parts := kit.Stack(12, kit.Stack(2, kit.Caption(env.Say(place)), kit.Heading(env.Say(step.Title))), kit.Body(env.Say(step.About)))
	if d.shown >= d.next {
		return parts
	}
	did := played.outcomes[d.shown]
	if did.counts != nil {
		parts.Add(d.tiles(*did.counts))
	}
	lookAt := kit.Stack(look.GapSmall, kit.Strong(env.T("form.demo.look")).In(look.Info), kit.Body(env.Say(step.LookAt)), kit.Row(d.links(step)...))
	parts.Add(kit.Rounded(look.Info.Tint(), "", 8, kit.Inset(12, 10, lookAt)))
	for _, sentence := range did.sentences {
		parts.Add(kit.Split(look.GapSmall, 8, kit.Muted("•"), kit.Muted(env.Wording(did.labels.Of).Say(sentence))))
	}
	if d.shown == len(d.steps)-1 {
		parts.Add(kit.NewNotice(look.Good, env.T("form.demo.over")+" "+env.Say(d.story.Again()), env.Remedies(d.story.Again())...))
	}
	return parts
}

func (d *demo) tiles(c report.Counts) fyne.CanvasObject {
	tile := func(tone look.Tone, n int, word string) fyne.CanvasObject {
		if n == 0 {
			tone = look.Quiet
		}
		return kit.Rounded(look.ColorSurface, look.ColorLine, 8, kit.Inset(6, 6,
			kit.Stack(0, kit.Heading(d.env.Lang.Number(n)).In(tone), kit.Caption(d.env.T(word)).OneLine())))
	}
	return kit.Tight(
		tile(look.Good, c.Create, "ui.tile.create"), tile(look.Info, c.Update, "ui.tile.update"), tile(look.Plain, c.Unchanged, "ui.tile.unchanged"),
		tile(look.Bad, c.Reject, "ui.tile.reject"), tile(look.Warn, c.Conflict, "ui.tile.conflict"), tile(look.Warn, c.Close+c.ClosePending, "ui.row.to_close"))
}

// links lead to the screens that show what a step did.
func (d *demo) links(step sandbox.DemoStep) []fyne.CanvasObject {
	env, id := d.env, step.Integration
	link := func(label string, tapped func()) fyne.CanvasObject {
		button := kit.Subtle(env.T(label), theme.NavigateNextIcon(), tapped)
		button.IconPlacement = widget.ButtonIconTrailingText
		return button
	}
	crm := link("form.open_espo", func() { env.OpenURL(d.espo.URL) })
	if env.App.Practising() {
		crm = link("form.demo.records", env.Go.Records)
	}
	journal, review := link("ui.nav.journal", env.Go.Journal), link("ui.nav.review", func() { env.Go.ReviewOf(id) })
	switch step.Title.Code {
	case "demo.setup_title":
		return []fyne.CanvasObject{link("form.demo.integration", func() { env.Go.EditIntegration(id) })}
	case "demo.day_title":
		return []fyne.CanvasObject{crm}
	case "demo.preview_title":
		return []fyne.CanvasObject{link("ui.preview", func() { env.Go.Preview(id, "") })}
	case "demo.swap_title":
		return []fyne.CanvasObject{link("ui.nav.home", env.Go.Home), journal}
	case "demo.second_title", "demo.conflict_title":
		return []fyne.CanvasObject{review, journal, crm}
	}
	return []fyne.CanvasObject{crm, journal}
}

func (d *demo) buttons() fyne.CanvasObject {
	env := d.env
	switch {
	case d.next == len(d.steps):
		return kit.Right(kit.Primary(env.T("form.demo.own_file"), theme.FolderOpenIcon(), func() {
			env.OpenFile(env.T("form.source.file_title"), screen.DataFiles, env.Go.NewIntegration)
		}))
	case d.shown == d.next:
		return kit.Right(kit.Primary(env.T("form.demo.play"), theme.MediaPlayIcon(), d.play))
	}
	return kit.Right(kit.Primary(env.T("form.demo.next"), theme.NavigateNextIcon(), func() { d.show(d.next) }))
}

func (d *demo) play() {
	env, step := d.env, d.next
	screen.Work(env, env.Say(d.steps[step].Title), func(ctx context.Context, progress func(report.Progress)) (outcome, error) {
		did, err := d.story.Do(ctx, step, progress)
		result := outcome{sentences: did.Sentences, labels: env.App.Labels(ctx, d.steps[step].Integration, env.Lang, app.LabelWait)}
		if did.Result != nil {
			// Tiles would make a run that was stopped look done.
			if did.Result.Status != report.Suspect {
				result.counts = new(did.Result.Counts)
			}
			_ = did.Result.Close() // what stays on disk is swept by the next preview
		}
		return result, err
	}, func(did outcome, err error) {
		if d.failure.Set(look.Bad, ""); err == nil {
			played.outcomes[step], d.next = did, step+1
		} else if !screen.Cancelled(err) {
			env.ShowErrorIn(d.failure, err)
		}
		d.show(step)
		env.Go.Refresh()
	})
}
