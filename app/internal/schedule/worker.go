package schedule

import (
	"context"
	"errors"
	"slices"
	"time"

	"nesso/engine/report"
	"nesso/engine/rule"
)

const (
	// askIfClosed is how often a file that another program has open is looked at.
	askIfClosed = 5 * time.Second
	// openFileWait is how long the other files wait for it.
	openFileWait = 10 * time.Minute
)

// worker times one integration.
type worker struct {
	Options
	id    string
	stop  func()
	woken chan struct{}
	// updated belongs to the Scheduler's mutex, and the rest to the worker's goroutine.
	updated view

	// nextLook is when to look again: after LookEvery, or sooner if something falls due before.
	nextLook time.Time
	// errorWait is how long to wait after a failed run, by the current settings.
	errorWait time.Duration
	// seen is the current input and when it last changed. lastRun is the input of the last run and when that ended.
	seen, lastRun sighting
	outage        outage
	// runAfter and retryAfter delay the next attempt after a failure that the engine did not record.
	runAfter, retryAfter time.Time
	waitingFor           string
}

type sighting struct {
	signature string
	at        time.Time
	inUse     bool
}

// outage is a stretch in which the source cannot be listed.
type outage struct {
	conn      rule.Connection
	failures  int
	backOff   time.Duration
	scanAfter time.Time
	journaled bool
}

func (w *worker) wake() {
	select {
	case w.woken <- struct{}{}:
	default:
	}
}

func (w *worker) work(ctx context.Context) {
	for wait := LookEvery; ; wait = min(w.nextLook.Sub(w.Now()), LookEvery) {
		select {
		case <-ctx.Done():
			return
		case <-w.woken:
		case <-time.After(wait):
		}
		w.nextLook = w.Now().Add(LookEvery)
		if err := w.recovering(func() error { return w.look(ctx) }); err != nil && ctx.Err() == nil {
			w.Log.Error("cannot look at the integration", "cause", report.Explain(err).Code)
		}
	}
}

// reached says whether a time has come, and otherwise has the worker look again then.
func (w *worker) reached(at time.Time) bool {
	if !at.After(w.Now()) {
		return true
	}
	if at.Before(w.nextLook) {
		w.nextLook = at
	}
	return false
}

func (w *worker) view(ctx context.Context) (v view, active bool, err error) {
	config, configErr := w.Engine.Config(ctx)
	overview, overviewErr := w.Engine.Overview(ctx)
	settings, settingsErr := w.Engine.Settings(ctx)
	if err := errors.Join(configErr, overviewErr, settingsErr); err != nil {
		return v, false, err
	}
	if w.errorWait = afterError; settings.RetryFailed {
		w.errorWait = afterErrorSooner
	}
	v, exists := viewOf(w.id, config, overview)
	return v, exists && v.connected && !v.state.Draft && !v.state.Paused && !v.state.Running, nil
}

func (w *worker) look(ctx context.Context) error {
	v, active, err := w.view(ctx)
	if !active {
		return err
	}
	timed := (!v.state.NextRun.IsZero() && w.reached(v.state.NextRun)) || w.wasInterrupted()
	retry := !v.state.NextRetry.IsZero() && w.reached(v.state.NextRetry) && w.reached(w.retryAfter) && !v.stopped && !v.state.ReadMode
	source := (timed || v.onArrival()) && w.reached(w.runAfter) && w.sourceIsReady(ctx, v, timed)
	switch {
	case (!source && !retry) || w.mustWait(ctx, v):
	case source:
		w.runSource(ctx, v)
	default:
		w.runRetries(ctx, v)
	}
	return nil
}

// sourceIsReady is true when the source wants a run, and its files have stopped changing.
func (w *worker) sourceIsReady(ctx context.Context, v view, timed bool) bool {
	if w.outage.failures > 0 && !sameSource(w.outage.conn, v.conn) {
		w.outage = outage{}
	}
	if !timed && !w.reached(w.outage.scanAfter) {
		return false
	}
	waiting, err := w.Engine.Waiting(ctx, w.id)
	if err != nil {
		return ctx.Err() == nil && w.noteOutage(v.conn, err) && (timed || !w.outage.journaled)
	}
	if w.outage.failures > 0 {
		w.Log.Info("the source can be listed again")
		w.outage = outage{journaled: w.outage.journaled}
	}
	if w.seen.at.IsZero() || w.seen.signature != waiting.Signature {
		w.seen = sighting{signature: waiting.Signature, at: w.Now()}
	}
	// A file that two integrations read waits for the first even when that has rejected it, or only counted it.
	if waiting.Behind != "" {
		w.noteWait(waiting.Behind)
		return false
	}
	// A run that could record nothing, as on a full disk, leaves the same input waiting. Pause before trying it again.
	repeats := !w.lastRun.at.IsZero() && w.lastRun.signature == waiting.Signature
	return (timed || w.outage.journaled || w.inputWantsRun(v, waiting)) &&
		w.reached(w.seen.at.Add(v.steadyTime())) && (!repeats || w.reached(w.lastRun.at.Add(LookEvery))) &&
		w.filesAreClosed(ctx, waiting, repeats)
}

// filesAreClosed is false while another program has a file open. One that was forgotten in Excel holds up the
// others only for a while.
func (w *worker) filesAreClosed(ctx context.Context, waiting report.Waiting, repeats bool) bool {
	open := len(w.Engine.InUse(ctx, w.id, waiting.Names))
	if open > 0 && !w.seen.inUse {
		w.Log.Info("run waits for a file that is open in another program")
	}
	if w.seen.inUse = open > 0; open == 0 {
		return true
	}
	w.reached(w.Now().Add(askIfClosed)) // closing a file sends no event
	return open < waiting.Files && !repeats && w.reached(w.seen.at.Add(openFileWait))
}

func sameSource(a, b rule.Connection) bool {
	return a.Path == b.Path && a.Address == b.Address && a.User == b.User && a.HostKey == b.HostKey
}

// noteOutage says whether the source has now failed often enough to count as an error.
func (w *worker) noteOutage(conn rule.Connection, err error) bool {
	o := &w.outage
	o.conn, w.seen = conn, sighting{}
	if o.failures > 0 && !w.reached(o.scanAfter) {
		return o.failures > 1
	}
	switch o.failures++; {
	case o.failures == 1:
		w.Log.Warn("cannot list the source", "cause", report.Explain(err).Code)
		o.backOff = secondChance
	case conn.Has(rule.ServerAddress):
		o.backOff = min(max(2*o.backOff, LookEvery), maxScanBackOff)
	default:
		o.backOff = 0 // a folder is cheap to look at, and its return should be noticed at once
	}
	o.scanAfter = w.Now().Add(o.backOff)
	w.reached(o.scanAfter)
	return o.failures > 1
}

func (w *worker) inputWantsRun(v view, waiting report.Waiting) bool {
	failed := v.state.LastStatus == report.Failed
	switch {
	case v.fresh(v.state, waiting):
		// While Espo is down, a busy webhook would otherwise journal an error for each call.
		return !failed || !v.conn.Kind.Can(rule.ReadsEvents) || w.reached(v.state.LastAttempt.Add(LookEvery))
	case failed, (v.state.LastStatus == report.FileRejected || v.state.LastStatus == report.Suspect) && waiting.Files == 0:
		// With the input taken away, a run that finds nothing is what ends the bad status.
		return w.reached(v.state.LastAttempt.Add(w.errorWait))
	}
	return false
}

// mustWait is true while an integration that goes first is running, is due, or has input still to write.
func (w *worker) mustWait(ctx context.Context, v view) bool {
	for _, first := range v.before {
		busy := first.Running || due(first.NextRun, w.Now()) || len(first.Suspicions) > 0
		if !busy {
			waiting, _ := w.Engine.Waiting(ctx, first.ID) // its own worker reports a source that cannot be listed
			busy = v.fresh(first, waiting) || waiting.Files > 0 && (first.LastStatus == report.Failed || w.hasRunSince(ctx, first))
		}
		if busy {
			w.noteWait(first.ID)
			return true
		}
	}
	w.waitingFor = ""
	return false
}

func (w *worker) noteWait(first string) {
	if w.waitingFor != first {
		w.Log.Info("run waits for another integration", "after", first)
	}
	w.waitingFor = first
}

// hasRunSince is true when a run has begun since a state was read. The next look sees how it ended.
func (w *worker) hasRunSince(ctx context.Context, then report.IntegrationState) bool {
	overview, _ := w.Engine.Overview(ctx) // the next look reports a data folder that cannot be read
	return slices.ContainsFunc(overview.Integrations, func(now report.IntegrationState) bool {
		return now.ID == then.ID && (now.Running || now.LastStatus != then.LastStatus)
	})
}
