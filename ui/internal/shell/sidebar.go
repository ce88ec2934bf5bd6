package shell

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"nesso/app/sandbox"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
	"nesso/ui/internal/review"
)

const sidebarWidth = 204

type sidebar struct {
	shell    *Shell
	content  fyne.CanvasObject
	items    map[string]*item
	schedule *kit.Text
}

// item is one line of the sidebar, with room at its end for a count or a state.
type item struct {
	*kit.Tile
	icon   *widget.Icon
	symbol fyne.Resource
	label  *kit.Text
	end    *fyne.Container
}

func newSidebar(s *Shell) *sidebar {
	b := &sidebar{shell: s, items: map[string]*item{}, schedule: kit.Caption("")}
	add := func(code string, symbol fyne.Resource, open func()) fyne.CanvasObject {
		i := &item{icon: widget.NewIcon(nil), symbol: symbol, label: kit.Body(s.env.T(code)).OneLine(), end: kit.Row()}
		i.Tile = kit.NewItem(kit.Tall(36, kit.Inset(look.GapSmall+2, 0, kit.Lead(i.icon, i.label, i.end))), open)
		b.items[code] = i
		return i.Tile
	}
	logo := canvas.NewImageFromResource(look.Logo)
	brand := kit.Row(container.NewGridWrap(fyne.NewSquareSize(28), logo), kit.Heading("Nesso").Unwrapped())
	rule := kit.Inset(look.GapSmall, look.GapSmall, kit.Line())
	work := kit.Stack(2,
		kit.Stack(0, s.searchField(), kit.Tall(look.GapSmall, kit.Stack(0))),
		add("ui.nav.home", theme.HomeIcon(), s.Home),
		add("ui.nav.review", theme.CheckButtonCheckedIcon(), s.Review),
		add("ui.nav.journal", theme.HistoryIcon(), s.Journal),
		add("ui.nav.records", theme.AccountIcon(), s.Records),
		rule,
		add("ui.nav.integrations", theme.GridIcon(), s.Integrations),
		add("ui.nav.connections", theme.StorageIcon(), s.Connections),
		add("ui.nav.plan", theme.ListIcon(), s.Plan),
		add("ui.nav.handover", theme.DocumentIcon(), s.Handover),
		add("ui.nav.settings", theme.SettingsIcon(), s.Settings))
	foot := kit.Stack(2, add("ui.nav.demo", theme.MediaPlayIcon(), s.Demo), add("ui.nav.trial", theme.ComputerIcon(), s.Trial),
		add("help.title", theme.HelpIcon(), s.Help),
		kit.Inset(look.GapSmall+2, look.GapSmall, b.schedule))
	all := kit.Frame(look.GapSmall, work, kit.Tall(topHeight, kit.Inset(look.GapSmall, 0, brand)), work, foot)
	b.content = kit.Fill(look.ColorSurface, kit.Edged(kit.Inset(look.GapSmall+2, 0, all)))
	return b
}

func (b *sidebar) show() {
	s := b.shell
	env, state := s.env, s.state
	for code, i := range b.items {
		tone, words := look.Quiet, look.Plain
		if code == s.route.item {
			tone, words = look.Info, look.Info
		}
		i.icon.SetResource(tone.Paint(i.symbol))
		i.label.In(words).Refresh()
		i.Select(code == s.route.item)
	}
	practising := env.App.Practising()
	kit.ShowIf(practising, b.items["ui.nav.records"].Tile)
	kit.ShowIf(!practising, b.items["ui.nav.trial"].Tile)
	kit.ShowIf(practising || state.Trial.Ready || s.route.item == "ui.nav.demo", b.items["ui.nav.demo"].Tile)

	waiting := 0
	for _, in := range state.Overview.Integrations {
		waiting += review.Waiting(in)
	}
	b.items["ui.nav.review"].mark(waiting > 0, look.Warn, env.Lang.Number(waiting))
	tone, word := trialState(state.Trial)
	b.items["ui.nav.trial"].mark(state.Trial.URL != "", tone, env.T(word))

	switch {
	case state.Progress != "":
		b.schedule.SetText(state.Progress)
	case state.Elsewhere:
		b.schedule.SetText(env.T("ui.shell.service"))
	case len(state.Overview.Integrations) > 0:
		b.schedule.SetText(env.T("ui.shell.scheduling"))
	default:
		b.schedule.SetText("")
	}
}

func (i *item) mark(shown bool, tone look.Tone, text string) {
	if !shown {
		kit.Set(i.end)
		return
	}
	kit.Set(i.end, kit.Rounded(tone.Tint(), "", 10, kit.Inset(look.GapSmall, 2, kit.Caption(text).Bold().In(tone).Unwrapped())))
	i.Refresh()
}

func trialState(trial sandbox.TrialStatus) (tone look.Tone, code string) {
	switch {
	case len(trial.Services) > 0 && !slices.ContainsFunc(trial.Services, func(s sandbox.TrialService) bool { return !s.Up }):
		return look.Good, "ui.shell.trial_up"
	case slices.ContainsFunc(trial.Services, func(s sandbox.TrialService) bool { return s.Up }):
		return look.Warn, "ui.shell.trial_partly"
	}
	return look.Quiet, "ui.shell.trial_down"
}
