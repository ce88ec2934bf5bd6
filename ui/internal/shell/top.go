package shell

import (
	"context"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
)

const topHeight = 50

func (s *Shell) showTop() {
	env := s.env
	bar := kit.Tall(topHeight, kit.Inset(look.Margin, 0, kit.Spread(s.espoState(), s.writeSwitch()...)))
	parts := []fyne.CanvasObject{kit.Fill(look.ColorSurface, bar), kit.Line()}
	if env.App.Practising() {
		parts = append(parts, s.practiceBanner())
	}
	if s.state.Silence != "" {
		parts = append(parts, kit.Banner(look.Bad, s.state.Silence, kit.Button(env.T("ui.again"), theme.ViewRefreshIcon(), s.pingAgain)))
	}
	if s.state.Trouble != "" {
		parts = append(parts, kit.Banner(look.Bad, s.state.Trouble))
	}
	kit.Set(s.top, parts...)
}

func (s *Shell) pingAgain() {
	s.state.Pinged, s.state.Silence = false, ""
	s.showState()
	s.ping()
}

func (s *Shell) espoState() fyne.CanvasObject {
	env, espo := s.env, s.state.Overview.Espo
	switch {
	case env.App.Practising():
		return kit.Row(kit.Strong(env.T("ui.top.practice_crm")).Unwrapped())
	case espo.URL == "":
		return kit.Row(kit.Chip(look.Quiet, nil, env.T("ui.shell.no_espo")))
	}
	chip := kit.Chip(look.Good, nil, env.T("ui.top.answers"))
	if !s.state.Pinged {
		chip = kit.Chip(look.Quiet, theme.MoreHorizontalIcon(), env.T("ui.top.asking"))
	} else if s.state.Silence != "" {
		chip = kit.Chip(look.Bad, nil, env.T("ui.top.silent"))
	}
	menu := env.Menu(shorten(espo.URL),
		fyne.NewMenuItem(env.T("ui.top.open"), func() { env.OpenURL(espo.URL) }),
		fyne.NewMenuItem(env.T("ui.top.change"), s.ConnectEspo))
	menu.Importance = widget.LowImportance
	return kit.Row(kit.Muted("Espo").Unwrapped(), menu, chip)
}

// shorten leaves of an address what tells one Espo from another, and fits the bar.
func shorten(address string) string {
	const longest = 26
	_, rest, _ := strings.Cut(address, "://")
	if letters := []rune(rest); len(letters) > longest {
		return string(letters[:longest-1]) + "…"
	}
	return rest
}

func (s *Shell) writeSwitch() []fyne.CanvasObject {
	env := s.env
	if s.state.Overview.WritesStopped {
		return []fyne.CanvasObject{
			kit.Chip(look.Bad, theme.MediaStopIcon(), env.T("ui.top.stopped")),
			kit.Button(env.T("ui.top.allow"), theme.MediaPlayIcon(), func() { s.StopWrites(false) }),
		}
	}
	return []fyne.CanvasObject{
		kit.Chip(look.Good, nil, env.T("ui.top.allowed")),
		kit.Button(env.T("ui.top.stop"), theme.MediaStopIcon(), func() { s.StopWrites(true) }),
	}
}

// StopWrites pulls or releases the global write switch of the data that are shown.
func (s *Shell) StopWrites(stop bool) {
	env := s.env
	env.Do(func(ctx context.Context) error { return env.App.Engine.StopWrites(ctx, stop) }, nil)
}

func (s *Shell) practiceBanner() fyne.CanvasObject {
	env := s.env
	reset := kit.Subtle(env.T("ui.practice.reset"), nil, s.ResetPractice)
	words := kit.Lead(kit.Strong(env.T("ui.practice.banner")).Unwrapped(), kit.Body(env.T("ui.practice.banner_about")))
	line := kit.Lead(kit.Icon(look.Plain, look.Warn.Icon(), 20), words, reset,
		kit.Subtle(env.T("ui.practice.leave"), theme.LogoutIcon(), func() { s.UsePractice(false) }))
	return kit.Fill(look.ColorPractice, kit.Inset(look.Margin, 2, line))
}
