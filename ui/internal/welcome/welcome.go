// Package welcome has the first start's three ways in, and the form that connects an EspoCRM.
package welcome

import (
	"context"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"nesso/engine/report"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
	"nesso/ui/internal/screen"
)

// Screen is what stands in Home's place until an Espo is connected.
func Screen(env *screen.Env) screen.Screen {
	card := func(icon fyne.Resource, heading, text, needs string, button fyne.CanvasObject) fyne.CanvasObject {
		about := kit.Stack(look.GapSmall, kit.Heading(env.T(heading)), kit.Muted(env.T(text)))
		top := kit.Column(kit.Row(kit.Emblem(look.Info, icon)), about)
		return kit.Sheet(kit.Inset(look.Gap+4, look.Gap+4, kit.Frame(look.Gap, top, top, kit.Caption(env.T(needs)), button)))
	}
	cards := kit.Even(
		card(theme.StorageIcon(), "ui.welcome.own", "ui.welcome.own_about", "ui.welcome.own_needs",
			kit.Primary(env.T("ui.welcome.own_go"), nil, env.Go.ConnectEspo)),
		card(theme.ComputerIcon(), "ui.welcome.trial", "ui.welcome.trial_about", "ui.welcome.trial_needs",
			kit.Button(env.T("ui.welcome.trial_go"), nil, env.Go.Trial)),
		card(theme.DocumentCreateIcon(), "ui.welcome.practice", "ui.welcome.practice_about", "ui.welcome.practice_needs",
			kit.Button(env.T("ui.welcome.practice_go"), nil, func() { env.Go.UsePractice(true) })),
	)
	greeting := kit.Stack(look.GapSmall, kit.Title(env.T("ui.welcome.title")).Centre(), kit.Centred(620, kit.Muted(env.T("ui.welcome.about")).Centre()))
	demo := kit.NewNotice(look.Info, env.T("ui.welcome.demo"), kit.Button(env.T("ui.home.demo"), theme.MediaPlayIcon(), func() { env.Go.PlayDemo(true) }))
	page := kit.Stack(look.Margin, greeting, kit.Column(cards, demo), container.NewCenter(otherLanguage(env)))
	return screen.Screen{Content: kit.Scroll(kit.Centred(960, kit.Inset(look.Margin, look.Margin, page)))}
}

// otherLanguage is written in the language that it leads to, for someone who cannot read this one.
func otherLanguage(env *screen.Env) fyne.CanvasObject {
	other := report.Italian
	if env.Lang == report.Italian {
		other = report.English
	}
	return kit.Subtle(report.Say("ui.welcome.language").In(other), nil, func() {
		env.Do(func(ctx context.Context) error { return env.App.Engine.Set(ctx, "language", string(other)) }, env.Go.Rebuild)
	})
}
