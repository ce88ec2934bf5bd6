package shell

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"fyne.io/fyne/v2"

	"nesso/app"
	"nesso/engine/report"
	"nesso/ui/internal/screen"
)

// takeOverEvery is how often the window tries to become the scheduler while it is not.
const takeOverEvery = 10 * time.Second

// session is one open set of data, with the work that goes on in it.
type session struct {
	app    *app.App
	runner *screen.Runner
	// elsewhere is true while another process, such as the service, is scheduling.
	elsewhere bool
	// failure is why this process cannot schedule.
	failure error
	// progress is the last word from an automatic run.
	progress atomic.Pointer[report.Progress]
}

func (s *Shell) startSession(data *app.App) *session {
	n := &session{app: data, runner: screen.NewRunner(s.options.Dispatch)}
	if n.runner.Live() {
		n.runner.Spawn(func(ctx context.Context) { n.serve(ctx, func() { s.poll(false) }) })
	}
	return n
}

// serve schedules until ctx ends, standing by whenever another process does. It calls changed on the UI goroutine.
func (n *session) serve(ctx context.Context, changed func()) {
	tell := func(elsewhere bool, failure error) {
		n.runner.OnUI(func() {
			n.elsewhere, n.failure = elsewhere, failure
			changed()
		})
	}
	options := app.ServeOptions{
		Changed:  func() { tell(false, nil) },
		Progress: func(_ string, p report.Progress) { n.progress.Store(&p) },
	}
	if !n.app.Practising() {
		options.Notify = func(title, text string) {
			n.runner.OnUI(func() { fyne.CurrentApp().SendNotification(fyne.NewNotification(title, text)) })
		}
	}
	for ctx.Err() == nil {
		if !n.app.Served() {
			tell(false, nil)
		}
		if err := n.app.Serve(ctx, options); errors.Is(err, app.ErrServing) {
			tell(true, nil)
		} else {
			tell(false, err)
		}
		select {
		case <-ctx.Done():
		case <-time.After(takeOverEvery):
		}
	}
}

func (n *session) close() error {
	n.runner.Stop()
	n.runner.Wait()
	return n.app.Close()
}

// UsePractice opens the practice data, or closes them.
func (s *Shell) UsePractice(on bool) {
	if on == (s.practice != nil) {
		s.Home()
		return
	}
	s.guarded(func() { s.switchData(on, false, s.homeRoute()) })
}

func (s *Shell) ResetPractice() {
	env := s.env
	env.ConfirmDanger(env.T("ui.practice.reset_title"), env.T("ui.practice.reset_about"), env.T("ui.practice.reset_yes"), func() { s.switchData(true, true, s.homeRoute()) })
}

// switchData shows first once the practice data are open.
func (s *Shell) switchData(practise, reset bool, first route) {
	old := s.practice
	s.leave()
	s.route, s.practice = s.homeRoute(), nil
	if old != nil {
		old.runner.Stop()
	}
	s.Rebuild()
	title := s.env.T("ui.practice.closing")
	if practise {
		title = s.env.T("ui.practice.opening")
	}
	options, settings := s.options.Data, s.settings
	options.Home, options.Practice = s.real.app.Home(), true
	screen.Work(s.env, title, func(ctx context.Context, _ func(report.Progress)) (_ *app.App, err error) {
		if old != nil {
			err = old.close()
		}
		if reset && err == nil {
			err = app.ResetPractice(options.Home)
		}
		if err != nil || !practise {
			return nil, err
		}
		return openPractice(ctx, options, settings)
	}, func(data *app.App, err error) {
		if s.env.ShowError(err); data != nil {
			s.route, s.practice = first, s.startSession(data)
			s.Rebuild()
		}
	})
}

// openPractice carries the language and the theme over, so that the window looks the same on both sides.
func openPractice(ctx context.Context, options app.Options, like report.Settings) (*app.App, error) {
	data, err := app.Open(ctx, options)
	if err != nil {
		return nil, err
	}
	for name, value := range map[string]string{"language": string(like.Language), "theme": like.Theme} {
		if value == "" {
			continue
		}
		if err := data.Engine.Set(ctx, name, value); err != nil {
			return nil, errors.Join(err, data.Close())
		}
	}
	return data, nil
}
