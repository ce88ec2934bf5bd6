package shell

import (
	"fyne.io/fyne/v2/theme"

	"nesso/engine/report"
	"nesso/ui/internal/customer"
	"nesso/ui/internal/demo"
	"nesso/ui/internal/home"
	"nesso/ui/internal/journal"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/linking"
	"nesso/ui/internal/preview"
	"nesso/ui/internal/records"
	"nesso/ui/internal/review"
	"nesso/ui/internal/screen"
	"nesso/ui/internal/setup"
	"nesso/ui/internal/welcome"
)

// route is a screen that can be built again, and the sidebar's item that it belongs to.
type route struct {
	item  string
	build func(*screen.Env) screen.Screen
}

func (s *Shell) unsaved() bool { return s.screen.Unsaved != nil && s.screen.Unsaved() }

// guarded goes on at once, or after a yes when the screen has something unsaved.
func (s *Shell) guarded(then func()) {
	if env := s.env; s.unsaved() {
		env.ConfirmDanger(env.T("ui.shell.unsaved"), env.T("ui.shell.unsaved_about"), env.T("ui.shell.discard"), then)
		return
	}
	then()
}

func (s *Shell) goTo(item string, build func(*screen.Env) screen.Screen) {
	s.guarded(func() { s.show(route{item, build}) })
}

func (s *Shell) leave() {
	s.endScreen()
	if s.screen.Close != nil {
		s.screen.Close()
	}
	s.screen = screen.Screen{}
}

func (s *Shell) show(r route) {
	wasOnTrial := s.route.item == "ui.nav.trial"
	s.leave()
	s.keys.Leave()
	env, end := s.env.ForScreen()
	s.route, s.endScreen = r, end
	built := r.build(env)
	if env.Left() { // it has sent the window elsewhere already
		return
	}
	s.screen = built
	kit.Set(s.stage, built.Content)
	s.sidebar.show()
	if built.Focus != nil {
		s.window.Canvas().Focus(built.Focus)
	}
	if wasOnTrial {
		s.askTrial()
	}
	s.poll(false)
}

func (s *Shell) homeRoute() route {
	return route{"ui.nav.home", func(env *screen.Env) screen.Screen {
		espo := s.state.Overview.Espo
		if espo.URL == "" {
			return welcome.Screen(env)
		}
		return home.Screen(env, env.App.Practising() || espo.URL == s.state.Trial.URL)
	}}
}

func (s *Shell) Home()      { s.home(func() {}) }
func (s *Shell) FirstFile() { s.home(s.openFile) }

// home reads the state first, since it depends on whether an Espo has just been connected.
func (s *Shell) home(then func()) {
	s.guarded(func() {
		leaving := s.screen.Content
		screen.Load(s.env, s.env.App.Engine.Overview, func(overview report.Overview, err error) {
			if err == nil {
				s.setOverview(overview)
			}
			if s.screen.Content == leaving {
				s.show(s.homeRoute())
				then()
			}
		})
	})
}

func (s *Shell) Integrations() { s.goTo("ui.nav.integrations", setup.Integrations) }
func (s *Shell) Connections()  { s.goTo("ui.nav.connections", setup.Connections) }
func (s *Shell) Plan()         { s.goTo("ui.nav.plan", setup.Plan) }
func (s *Shell) Handover()     { s.goTo("ui.nav.handover", setup.Handover) }
func (s *Shell) Settings()     { s.goTo("ui.nav.settings", setup.Settings) }
func (s *Shell) Trial()        { s.goTo("ui.nav.trial", setup.Trial) }
func (s *Shell) Demo()         { s.goTo("ui.nav.demo", demo.Screen) }
func (s *Shell) Journal()      { s.goTo("ui.nav.journal", journal.Screen) }
func (s *Shell) Records()      { s.goTo("ui.nav.records", records.Screen) }
func (s *Shell) Review()       { s.ReviewOf("") }

func (s *Shell) EditIntegration(id string)  { s.EditFor(id, "") }
func (s *Shell) NewIntegration(file string) { s.EditFor("", file) }

func (s *Shell) EditFor(id, file string) {
	s.goTo("ui.nav.integrations", func(env *screen.Env) screen.Screen { return setup.Editor(env, id, file) })
}

func (s *Shell) EditConnection(id string) {
	s.goTo("ui.nav.connections", func(env *screen.Env) screen.Screen { return setup.ConnectionsAt(env, id) })
}

func (s *Shell) ReviewOf(id string) {
	s.goTo("ui.nav.review", func(env *screen.Env) screen.Screen { return review.Screen(env, id) })
}

func (s *Shell) ReviewList(id string, list report.List, key string) {
	s.goTo("ui.nav.review", func(env *screen.Env) screen.Screen { return review.ListScreen(env, id, list, key) })
}

func (s *Shell) LookAlikes(id, file, key string, back func()) {
	s.goTo("ui.nav.review", func(env *screen.Env) screen.Screen {
		return linking.Screen(env, linking.Request{ID: id, File: file, Key: key, Back: back})
	})
}

func (s *Shell) Entry(entry int64) {
	s.goTo("ui.nav.journal", func(env *screen.Env) screen.Screen { return journal.EntryScreen(env, entry) })
}

// Find and Customer belong to no item of the sidebar.
func (s *Shell) Find(text string) {
	s.goTo("", func(env *screen.Env) screen.Screen { return customer.SearchScreen(env, text) })
}

func (s *Shell) Customer(id, key string) {
	s.goTo("", func(env *screen.Env) screen.Screen { return customer.Screen(env, id, key) })
}

func (s *Shell) Preview(id, file string) { s.preview(preview.Request{ID: id, File: file}) }
func (s *Shell) Check(id, file string)   { s.preview(preview.Request{ID: id, File: file, Check: true}) }
func (s *Shell) Run(id string)           { s.preview(preview.Request{ID: id, Run: true}) }

func (s *Shell) Accept(id, shown string, expectAgain bool) {
	s.preview(preview.Request{ID: id, Run: true, Yes: preview.Yes{Shown: shown, ExpectAgain: expectAgain}})
}

func (s *Shell) preview(request preview.Request) {
	s.goTo("ui.nav.home", func(env *screen.Env) screen.Screen {
		// Building the screen again must not start another run.
		defer func() { request.Run = false }()
		return preview.Screen(env, request)
	})
}

func (s *Shell) PlayDemo(practise bool) {
	build := demo.Playing
	once := route{"ui.nav.demo", func(env *screen.Env) screen.Screen {
		// Building the screen again must not play a demo that was stopped.
		defer func() { build = demo.Screen }()
		return build(env)
	}}
	if practise && s.practice == nil {
		s.guarded(func() { s.switchData(true, false, once) })
		return
	}
	s.goTo(once.item, once.build)
}

func (s *Shell) ConnectEspo() { s.PrepareEspo("", false) }

func (s *Shell) PrepareEspo(entity string, bulk bool) {
	s.goTo("ui.nav.home", func(env *screen.Env) screen.Screen {
		if env.App.Practising() {
			leave := kit.Primary(env.T("ui.practice.leave"), nil, func() { s.UsePractice(false) })
			return screen.Screen{Content: kit.Empty(theme.StorageIcon(), env.T("ui.welcome.own"), env.T("app.practice_only"), leave)}
		}
		return welcome.Connect(env, entity, bulk)
	})
}
