package shell

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/url"
	"reflect"
	"slices"
	"time"

	"nesso/app/sandbox"
	"nesso/engine/report"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/screen"
)

const (
	pollEvery    = 2 * time.Second  // the data folder, which other processes change too
	pingEvery    = 30 * time.Second // Espo
	pingPatience = 8 * time.Second
)

// state is what the frame shows.
type state struct {
	Overview report.Overview
	// Pinged is false until Espo has answered or failed to; Silence is why it failed.
	Pinged  bool
	Silence string
	// Trouble is why runs cannot be scheduled, or calls taken.
	Trouble   string
	Elsewhere bool
	// Progress is that of an automatic run.
	Progress string
	Trial    sandbox.TrialStatus
	// Today changes the words for times at midnight.
	Today string
}

// watch keeps the state fresh until the frame is built again.
func (s *Shell) watch() {
	env := s.env
	var every func(time.Duration, func())
	every = func(wait time.Duration, f func()) {
		env.After(wait, func() {
			f()
			every(wait, f)
		})
	}
	s.ping()
	if onThisMachine(s.state.Overview.Espo.URL) {
		s.askTrial()
	}
	every(pollEvery, func() { s.poll(false) })
	every(pingEvery, func() {
		s.ping()
		if s.state.Trial.URL != "" {
			s.askTrial()
		}
	})
}

// Refresh reads the state again, for the frame and the screen.
func (s *Shell) Refresh() {
	s.poll(true)
	if s.route.item == "ui.nav.trial" {
		s.askTrial()
	}
}

// poll reads the state. The screen is refreshed when asked, and whenever the state has changed.
func (s *Shell) poll(refresh bool) {
	env, current := s.env, s.session()
	var deaf error
	screen.Load(env, func(ctx context.Context) (report.Overview, error) {
		deaf = env.App.ListenProblem()
		return env.App.Engine.Overview(ctx)
	}, func(overview report.Overview, err error) {
		before := s.state
		s.state.Elsewhere, s.state.Today, s.state.Trouble = current.elsewhere, env.App.Now().Format(time.DateOnly), ""
		if trouble := cmp.Or(err, current.failure, deaf); trouble != nil {
			s.state.Trouble = env.Explain(trouble)
		}
		if err == nil {
			s.setOverview(overview)
		}
		s.state.Progress = current.automaticRun(env, overview)
		if !reflect.DeepEqual(before, s.state) {
			s.showState()
		}
		changed := !reflect.DeepEqual(before.Overview, s.state.Overview) || before.Today != "" && before.Today != s.state.Today
		if (refresh || changed) && s.screen.Refresh != nil {
			s.screen.Refresh()
		}
	})
}

// automaticRun says how far the scheduler's run is, if one is under way.
func (n *session) automaticRun(env *screen.Env, overview report.Overview) string {
	if !slices.ContainsFunc(overview.Integrations, func(in report.IntegrationState) bool { return in.Running }) {
		n.progress.Store(nil)
	}
	if p := n.progress.Load(); p != nil {
		return p.In(env.Lang)
	}
	return ""
}

func (s *Shell) setOverview(overview report.Overview) {
	if reflect.DeepEqual(overview, s.state.Overview) {
		return
	}
	other := overview.Espo != s.state.Overview.Espo
	if s.state.Overview = overview; other {
		s.state.Pinged, s.state.Silence = false, ""
		s.ping()
	}
	s.showState()
}

func (s *Shell) ping() {
	env, espo := s.env, s.state.Overview.Espo
	if espo.URL == "" {
		return
	}
	screen.Load(env, func(ctx context.Context) (struct{}, error) {
		ctx, cancel := context.WithTimeout(ctx, pingPatience)
		defer cancel()
		err := env.App.Engine.Ping(ctx)
		if errors.Is(ctx.Err(), context.DeadlineExceeded) {
			err = report.Say("ui.top.timed_out").With("address", espo.URL)
		}
		return struct{}{}, err
	}, func(_ struct{}, err error) {
		silence := ""
		if err != nil {
			silence = env.Explain(err)
		}
		if espo == s.state.Overview.Espo && (!s.state.Pinged || silence != s.state.Silence) {
			s.state.Pinged, s.state.Silence = true, silence
			s.showState()
		}
	})
}

// onThisMachine says whether an Espo could be the trial. People who have no trial are spared the call to Docker.
func onThisMachine(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && (parsed.Hostname() == "localhost" || net.ParseIP(parsed.Hostname()).IsLoopback())
}

func (s *Shell) askTrial() {
	if !s.env.Live() || s.practice != nil {
		return
	}
	screen.Load(s.env, s.env.App.Trial().Status, func(status sandbox.TrialStatus, err error) {
		if err == nil && !reflect.DeepEqual(status, s.state.Trial) {
			s.state.Trial = status
			s.showState()
		}
	})
}

func (s *Shell) showState() {
	s.sidebar.show()
	s.showTop()
	kit.Relayout(s.window)
	if s.OnChanged != nil {
		s.OnChanged()
	}
}
