// Package shell is the frame around the screens: the sidebar, the top bar, the way from one screen to
// another, and the real and practice data that stand behind them.
package shell

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"

	"fyne.io/fyne/v2"

	"nesso/app"
	"nesso/engine/report"
	"nesso/ui/internal/home"
	"nesso/ui/internal/keyboard"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
	"nesso/ui/internal/screen"
)

// Options are what a Shell takes from its surroundings.
type Options struct {
	// Data says how the real data were opened, and whether to start in practice mode.
	Data app.Options
	// Language holds until a person chooses another. Empty follows the setting.
	Language report.Language
	// Dispatch is as for screen.NewRunner. With nil, nothing is scheduled and Docker is not asked about the trial.
	Dispatch func(func())
}

// Shell fills a window. It is the screen.Navigator of its screens.
type Shell struct {
	// OnChanged, if set, is called when the state or the language has changed.
	OnChanged func()

	window  fyne.Window
	options Options
	keys    *keyboard.Keyboard
	// The real data stay open, and scheduled, while a person practises.
	real, practice *session
	settings       report.Settings

	// env is the frame's own, and ends when the frame is built again.
	env      *screen.Env
	endFrame func()
	sidebar  *sidebar
	top      *fyne.Container
	stage    *fyne.Container

	route     route
	screen    screen.Screen
	endScreen func()

	state state
}

// New takes over a window and the real data, which Close closes.
func New(window fyne.Window, data *app.App, options Options) *Shell {
	s := &Shell{window: window, options: options, endFrame: func() {}, endScreen: func() {}}
	s.real = s.startSession(data)
	s.keys = s.newKeyboard()
	s.route = s.homeRoute()
	s.Rebuild()
	window.SetOnDropped(func(_ fyne.Position, files []fyne.URI) {
		if len(files) > 0 {
			s.Drop(filepath.FromSlash(files[0].Path()))
		}
	})
	if options.Data.Practice {
		s.UsePractice(true)
	}
	return s
}

func (s *Shell) session() *session { return cmp.Or(s.practice, s.real) }

// Env is the frame's, for dialogs that belong to no screen.
func (s *Shell) Env() *screen.Env { return s.env }

// Rebuild builds the frame and the current screen anew, in the language and theme of the settings.
func (s *Shell) Rebuild() {
	current := s.session()
	// Two quick reads of the local file, without which the first frame would be in the wrong language or screen.
	settings, _ := current.app.Engine.Settings(context.Background())
	overview, err := current.app.Engine.Overview(context.Background())
	if s.env != nil && s.env.App == current.app && settings.Language != s.settings.Language {
		s.options.Language = ""
	}
	if s.env == nil || settings.Theme != s.settings.Theme {
		fyne.CurrentApp().Settings().SetTheme(look.Theme(settings.Theme))
	}
	s.settings = settings
	lang := cmp.Or(s.options.Language, settings.Language, app.SystemLanguage())
	screen.TranslateFyne(lang)

	s.endFrame()
	s.env, s.endFrame = screen.Env{App: current.app, Window: s.window, Lang: lang, Go: s, Runner: current.runner}.ForScreen()
	s.state = state{Overview: overview, Trial: s.state.Trial}
	s.sidebar, s.top, s.stage = newSidebar(s), kit.Stack(0), kit.Slot()
	main := kit.Frame(0, s.stage, s.top, s.stage, current.runner.Footer)
	s.window.SetContent(kit.AtLeast(leastSize, kit.Ringed(kit.Split(0, sidebarWidth, s.sidebar.content, kit.Slot(main, current.runner.Toasts)))))
	s.show(s.route)
	s.showState()
	s.env.ShowError(err)
	s.watch()
}

// leastSize leaves room for a title bar and a task bar on a screen that is 768 pixels tall.
var leastSize = fyne.NewSize(1000, 660)

// Drop takes a file that was dropped on the window.
func (s *Shell) Drop(path string) {
	switch {
	case s.env.InDialog():
	case s.screen.Drop != nil:
		s.screen.Drop(path)
	case s.state.Overview.Espo.URL == "":
		s.env.Inform(s.env.T("ui.shell.no_espo"), s.env.T("ui.shell.connect_first"))
	default:
		home.TakeFile(s.env, path)
	}
}

// Losing says what quitting now would interrupt or leave unsaved, in sentences. It is empty when nothing would be.
func (s *Shell) Losing() []report.Message {
	var sentences []report.Message
	if s.unsaved() {
		sentences = append(sentences, report.Say("ui.shell.unsaved_about"))
	}
	running := slices.ContainsFunc(s.state.Overview.Integrations, func(in report.IntegrationState) bool { return in.Running })
	if s.real.runner.Busy() || s.session().runner.Busy() || running && !s.session().elsewhere {
		sentences = append(sentences, report.Say("ui.quit.busy"))
	}
	return sentences
}

// Scheduling says whether the real work's automatic runs depend on this window.
func (s *Shell) Scheduling() bool { return !s.real.elsewhere }

// Overview is the state that the window shows.
func (s *Shell) Overview() report.Overview { return s.state.Overview }

// Stop ends all work, on the UI goroutine, before the window goes.
func (s *Shell) Stop() {
	s.leave()
	s.real.runner.Stop()
	s.session().runner.Stop()
}

// Close stops all work, waits for it, and closes the data.
func (s *Shell) Close() error {
	s.Stop()
	var err error
	if s.practice != nil {
		err = s.practice.close()
	}
	return errors.Join(err, s.real.close())
}
