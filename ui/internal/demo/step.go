package demo

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"nesso/app/sandbox"
	"nesso/engine/report"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
)

// card tells a step that has been played.
func (d *demo) card(number int) fyne.CanvasObject {
	env, step, told := d.env, d.steps[number], d.told[number]
	parts := kit.Stack(10, d.heading(number), kit.Body(env.Say(step.About)))
	if told.Counts != nil {
		parts.Add(d.tiles(*told.Counts))
	}
	if isBest(step) {
		parts.Add(kit.Muted(env.T("form.demo.above")))
	} else if len(told.Comparisons) > 0 {
		parts.Add(d.table(told.Comparisons))
	}
	for _, sentence := range told.Sentences {
		parts.Add(kit.Split(look.GapSmall, 8, kit.Body("•"), kit.Body(env.Say(sentence))))
	}
	// The advice is about the CRM as this step left it, which later steps change.
	if number == d.next-1 && !d.playing {
		parts.Add(kit.NewNotice(look.Info, env.Say(step.LookAt)))
		parts.Add(kit.Row(d.links(step)...))
	}
	return kit.Card("", parts)
}

func isBest(step sandbox.DemoStep) bool { return step.Title.Code == "demo.second_title" }

func (d *demo) heading(number int) fyne.CanvasObject {
	place := report.Say("form.demo.step").Num("step", number+1).Num("steps", len(d.steps))
	return kit.Stack(2, kit.Caption(d.env.Say(place)), kit.Heading(d.env.Say(d.steps[number].Title)))
}

// table shows each field before and after. Its text wraps, so that no value is cut.
func (d *demo) table(comparisons []sandbox.DemoComparison) fyne.CanvasObject {
	env := d.env
	withFile := slices.ContainsFunc(comparisons, func(c sandbox.DemoComparison) bool { return c.File.Code != "" })
	line := func(customer, before, file, after fyne.CanvasObject) fyne.CanvasObject {
		if !withFile {
			return kit.Shares([]float32{1, 1.4, 2.1}, customer, before, after)
		}
		return kit.Shares([]float32{1.05, 1, 0.85, 2.1}, customer, before, file, after)
	}
	value := func(m report.Message) *kit.Text {
		switch m.Code {
		case "":
			return kit.Muted("")
		case "demo.empty", "demo.not_in_file", "demo.not_in_crm":
			return kit.Muted(env.Say(m))
		}
		return kit.Body(env.Say(m))
	}
	title := func(code string) fyne.CanvasObject { return kit.Caption(env.T(code)).Bold() }
	lines := kit.Stack(look.GapTiny, line(title("demo.col_customer"), title("demo.col_before"), title("demo.col_file"), kit.Inset(look.GapSmall, 0, title("demo.col_after"))))
	for _, c := range comparisons {
		tone, icon := look.Good, theme.ConfirmIcon()
		if c.Changed() {
			tone, icon = look.Info, theme.DocumentCreateIcon()
		}
		after := kit.Stack(0, kit.Strong(env.Say(c.After)))
		if c.Why.Code != "" {
			after.Add(kit.Caption(env.Say(c.Why)).In(tone))
		}
		lines.Add(kit.Line())
		lines.Add(line(kit.Stack(0, kit.Strong(c.Name), kit.Caption(d.labels.Of(c.Field))), value(c.Before), value(c.File),
			kit.Rounded(tone.Tint(), "", 6, kit.Inset(look.GapSmall, look.GapTiny, kit.Lead(kit.Icon(tone, icon, 16), after)))))
	}
	return lines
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
