package shell

import (
	"strconv"
	"time"

	"fyne.io/fyne/v2"

	"nesso/ui/internal/keyboard"
	"nesso/ui/internal/screen"
)

// numbered is a screen that the command key opens with a digit.
type numbered struct {
	item string
	open func()
}

// numberedScreens leaves out those that are not always in the sidebar, so that a digit always means the same.
func (s *Shell) numberedScreens() []numbered {
	return []numbered{
		{"ui.nav.home", s.Home}, {"ui.nav.review", s.Review}, {"ui.nav.journal", s.Journal},
		{"ui.nav.integrations", s.Integrations}, {"ui.nav.connections", s.Connections}, {"ui.nav.plan", s.Plan},
		{"ui.nav.handover", s.Handover}, {"ui.nav.settings", s.Settings},
	}
}

// Keyboard takes the window's keys.
func (s *Shell) Keyboard() *keyboard.Keyboard { return s.keys }

func (s *Shell) newKeyboard() *keyboard.Keyboard {
	keys := keyboard.New(s.window.Canvas())
	keys.Screen = func() fyne.CanvasObject { return s.stage }
	keys.Escape = func() { s.env.Escape(s.stage) }
	if s.real.runner.Live() {
		keys.Later = func(wait time.Duration, f func()) {
			time.AfterFunc(wait, func() { s.real.runner.OnUI(f) })
		}
	}
	keys.Shortcuts = map[keyboard.Stroke]func(){
		{Key: fyne.KeyF1}:                        s.Help,
		{Key: fyne.KeyF6}:                        s.switchPane,
		{Key: fyne.KeyO, With: keyboard.Command}: s.openFile,
		{Key: fyne.KeyF, With: keyboard.Command}: func() { s.Find("") },
	}
	for i, to := range s.numberedScreens() {
		keys.Shortcuts[keyboard.Stroke{Key: fyne.KeyName(strconv.Itoa(i + 1)), With: keyboard.Command}] = to.open
	}
	return keys
}

func (s *Shell) openFile() { s.env.OpenFile(s.env.T("ui.home.choose_title"), screen.DataFiles, s.Drop) }

// switchPane goes round the screen, the work under way, the sidebar and the top bar.
func (s *Shell) switchPane() { s.keys.NextPane(s.stage, s.env.Footer, s.sidebar.content, s.top) }
