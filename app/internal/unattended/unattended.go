// Package unattended keeps the scheduler, the folder watch, the listener, the alerts and the pruning in step
// with a data folder's configuration.
package unattended

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"reflect"
	"slices"
	"sync"
	"time"

	"nesso/app/internal/alert"
	"nesso/app/internal/listen"
	"nesso/app/internal/schedule"
	"nesso/app/internal/watch"
	"nesso/engine"
	"nesso/engine/report"
	"nesso/engine/rule"
)

const pruneEvery = 24 * time.Hour

// Options are what Serve works with. Engine, Now and Language are required.
type Options struct {
	Engine *engine.Engine
	Now    func() time.Time
	// Language is that of automatic runs, alerts and answers to calls.
	Language func(context.Context) report.Language

	Log      *slog.Logger
	Notify   func(title, text string)
	Changed  func()
	Progress func(id string, p report.Progress)

	// These stand in for the system: no file events, another port, another way out for alerts.
	noEvents bool
	listen   func(ctx context.Context, network, address string) (net.Listener, error)
	alerts   alert.Network
}

func (o *Options) fillIn() {
	if o.Log == nil {
		o.Log = slog.New(slog.DiscardHandler)
	}
	if o.Changed == nil {
		o.Changed = func() {}
	}
	if o.Progress == nil {
		o.Progress = func(string, report.Progress) {}
	}
	if o.listen == nil {
		o.listen = new(net.ListenConfig).Listen
	}
}

type server struct {
	Options
	scheduler *schedule.Scheduler
	watcher   *watch.Watcher
	listener  *listen.Listener
	alerter   *alert.Alerter
	woken     chan struct{}

	overview  report.Overview
	listening listen.Status
	pruned    time.Time
}

// Serve works until ctx ends, and then gives nil. It gives ErrServing when another process serves the folder.
func Serve(ctx context.Context, options Options) error {
	unlock, err := lock(ctx, options.Engine.Dir())
	if err != nil {
		return err
	}
	defer unlock()
	options.fillIn()
	s := newServer(options)
	s.Log.Info("serving", "folder", s.Engine.Dir())
	s.publish(listen.Status{})

	var background sync.WaitGroup
	background.Go(func() { s.alerter.Deliver(ctx) })
	if !s.noEvents {
		background.Go(func() { s.watcher.Run(ctx) })
	}
	s.supervise(ctx)

	s.listener.Close()
	s.publish(listen.Status{})
	s.scheduler.Wait()
	background.Wait()
	s.Log.Info("stopped")
	return nil
}

func newServer(o Options) *server {
	s := &server{Options: o, watcher: watch.New(o.Log), woken: make(chan struct{}, 1)}
	s.alerter = alert.New(alert.Options{Engine: o.Engine, Now: o.Now, Language: o.Language, Log: o.Log, Notify: o.Notify, Network: o.alerts})
	s.scheduler = schedule.New(schedule.Options{
		Engine: o.Engine, Now: o.Now, Language: o.Language, Log: o.Log, Progress: o.Progress, Changed: s.wake, Failed: s.alerter.Failed,
	})
	s.listener = listen.New(listen.Options{Receive: o.Engine.Receive, Accepted: s.scheduler.Hint, Language: o.Language, Log: o.Log, Listen: o.listen})
	return s
}

func (s *server) wake() {
	select {
	case s.woken <- struct{}{}:
	default:
	}
}

func (s *server) supervise(ctx context.Context) {
	ticker := time.NewTicker(schedule.LookEvery)
	defer ticker.Stop()
	for ctx.Err() == nil {
		if err := s.look(ctx); err != nil && ctx.Err() == nil {
			s.Log.Error("cannot read the data folder", "cause", report.Explain(err).Code)
		}
		select {
		case <-ctx.Done():
		case <-s.woken:
		case <-ticker.C:
		}
	}
}

func (s *server) look(ctx context.Context) error {
	config, configErr := s.Engine.Config(ctx)
	overview, overviewErr := s.Engine.Overview(ctx)
	settings, settingsErr := s.Engine.Settings(ctx)
	if err := errors.Join(configErr, overviewErr, settingsErr); err != nil {
		return err
	}
	s.scheduler.Update(ctx, config, overview)
	s.watcher.Set(s.folders(config))

	var address string
	if slices.ContainsFunc(config.Connections, func(c rule.Connection) bool { return c.Kind.Can(rule.ReceivesCalls) && !c.Draft }) {
		address = settings.Listen
	}
	listening := s.listener.Keep(ctx, address)
	moved := !reflect.DeepEqual(listening, s.listening)
	if moved {
		s.publish(listening)
	}
	if moved || !reflect.DeepEqual(overview, s.overview) {
		s.overview = overview
		s.Changed()
	}
	s.alerter.Look(ctx, alert.Situation{Config: config, Overview: overview, Settings: settings, CannotListen: listening.Problem != nil})
	s.prune(ctx)
	return nil
}

// folders includes the data folder, where a write may be another process changing the configuration.
func (s *server) folders(config rule.Config) []watch.Folder {
	folders := []watch.Folder{{Path: s.Engine.Dir(), Hint: s.wake}}
	for _, c := range config.Connections {
		arrives := func(in rule.Integration) bool { return in.Connection == c.ID && in.Cadence == rule.OnArrival }
		if c.Has(rule.FolderPath) && c.Path != "" && slices.ContainsFunc(config.Integrations, arrives) {
			folders = append(folders, watch.Folder{Path: c.Path, Hint: func() { s.scheduler.Hint(c.ID) }})
		}
	}
	return folders
}

func (s *server) prune(ctx context.Context) {
	// By the wall clock, which goes on while a laptop sleeps.
	now := s.Now().Round(0)
	if now.Sub(s.pruned).Abs() < pruneEvery {
		return
	}
	s.pruned = now
	if err := s.Engine.Prune(ctx); err != nil && ctx.Err() == nil {
		s.Log.Error("cannot prune the journal", "cause", report.Explain(err).Code)
	}
}
