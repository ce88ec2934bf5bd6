// Package schedule decides when the engine runs each integration by itself.
package schedule

import (
	"context"
	"log/slog"
	"reflect"
	"slices"
	"sync"
	"time"

	"nesso/engine"
	"nesso/engine/report"
	"nesso/engine/rule"
)

const (
	// LookEvery is the longest wait between two looks. Timers stop while a laptop sleeps, so it is also how
	// soon a missed run is noticed.
	LookEvery = 30 * time.Second
	// afterError is how long unchanged input waits after a run's error, and afterErrorSooner the same with retry_failed.
	afterError       = 15 * time.Minute
	afterErrorSooner = 2 * time.Minute
	// A source that cannot be listed gets a second chance before that counts as an error. A server is then
	// asked less and less often, so that refused logins do not get Nesso banned.
	secondChance   = 5 * time.Second
	maxScanBackOff = 8 * time.Minute
)

// Options are the scheduler's surroundings. All are required. The functions are called from several goroutines.
type Options struct {
	Engine   *engine.Engine
	Now      func() time.Time
	Language func(context.Context) report.Language
	Log      *slog.Logger
	Progress func(id string, p report.Progress)
	// Changed is called when a run reaches another step, or ends.
	Changed func()
	// Failed is told of each run that ended in error or could not start, but not of one cut by a stop.
	Failed func(id string, source rule.Connection, failure report.Message)
}

// Scheduler gives each integration a goroutine, so that a long run or a dead share holds up no other.
type Scheduler struct {
	options Options
	running sync.WaitGroup

	mutex   sync.Mutex
	workers map[string]*worker
}

// New schedules nothing until Update.
func New(options Options) *Scheduler {
	return &Scheduler{options: options, workers: map[string]*worker{}}
}

// Update starts on new integrations, until ctx ends, and looks at those for which something has changed.
func (s *Scheduler) Update(ctx context.Context, config rule.Config, overview report.Overview) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for id, w := range s.workers {
		if _, exists := viewOf(id, config, overview); !exists {
			w.stop()
			delete(s.workers, id)
		}
	}
	for _, in := range config.Integrations {
		v, exists := viewOf(in.ID, config, overview)
		if !exists {
			continue
		}
		w := s.workers[in.ID]
		if w == nil {
			w = s.start(ctx, in.ID)
		}
		if !reflect.DeepEqual(v, w.updated) {
			w.updated = v
			w.wake()
		}
	}
}

func (s *Scheduler) start(ctx context.Context, id string) *worker {
	ctx, stop := context.WithCancel(ctx)
	w := &worker{Options: s.options, id: id, stop: stop, woken: make(chan struct{}, 1)}
	w.Log = w.Log.With("integration", id)
	s.workers[id] = w
	s.running.Go(func() { w.work(ctx) })
	return w
}

// Hint says that a connection may have new input.
func (s *Scheduler) Hint(connection string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, w := range s.workers {
		if w.updated.in.Connection == connection {
			w.wake()
		}
	}
}

// Wait returns once the context has ended and every run has closed its journal entry.
func (s *Scheduler) Wait() { s.running.Wait() }

// view is all that one integration's timing depends on, apart from the clock and its input.
type view struct {
	in    rule.Integration
	conn  rule.Connection
	state report.IntegrationState
	// before are the integrations that go first.
	before             []report.IntegrationState
	connected, stopped bool
}

func viewOf(id string, config rule.Config, overview report.Overview) (v view, exists bool) {
	i := slices.IndexFunc(config.Integrations, func(in rule.Integration) bool { return in.ID == id })
	if i < 0 {
		return v, false
	}
	v = view{in: config.Integrations[i], connected: overview.Espo.URL != "", stopped: overview.WritesStopped}
	v.conn = config.Connection(v.in.Connection)
	waits := v.in.Waits()
	for _, state := range overview.Integrations {
		if state.ID == id {
			v.state, exists = state, true
		} else if slices.Contains(waits, state.ID) && !state.Draft {
			v.before = append(v.before, state)
		}
	}
	return v, exists
}

// onArrival is true when input starts a run. A caller who was told that the call was accepted expects it
// to be run, so a webhook always does, and an inbox unless it was given a timetable.
func (v view) onArrival() bool {
	return v.in.Cadence == rule.OnArrival || v.conn.Kind.Can(rule.ReadsEvents) || (v.conn.Kind.Can(rule.ReceivesCalls) && v.state.NextRun.IsZero())
}

// steadyTime is 0 for calls, which arrive whole.
func (v view) steadyTime() time.Duration {
	if v.conn.Has(rule.SteadySeconds) {
		return v.conn.SteadyTime()
	}
	return 0
}

// fresh is true for input that no run has seen yet. It is also true for input that a run saw but did not write,
// because of a brake that has since been released.
func (v view) fresh(state report.IntegrationState, waiting report.Waiting) bool {
	cutShort := state.LastStatus == report.Held || state.LastStatus == report.ReadMode
	return waiting.Files > 0 && (!waiting.Counted || (cutShort && !v.stopped && !state.ReadMode))
}

// due is false for the zero time, which stands for never.
func due(at, now time.Time) bool { return !at.IsZero() && !at.After(now) }
