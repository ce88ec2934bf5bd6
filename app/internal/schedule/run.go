package schedule

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"runtime/debug"
	"time"

	"nesso/engine"
	"nesso/engine/report"
)

type runner func(context.Context, string, engine.RunOptions) (*engine.Result, error)

func (w *worker) runSource(ctx context.Context, v view) {
	summary, err := w.run(ctx, v, report.SourceRun, w.Engine.Run)
	switch {
	case errors.Is(err, engine.ErrRunning):
		return
	case ctx.Err() != nil:
		w.markInterrupted(err != nil || summary.Status == report.Failed)
		return
	case err != nil:
		w.runAfter = w.Now().Add(w.errorWait)
	default:
		w.markInterrupted(false)
	}
	w.outage.journaled = w.outage.failures > 0
	w.lastRun, w.seen = sighting{signature: w.seen.signature, at: w.Now()}, sighting{}
	w.wake()
}

func (w *worker) runRetries(ctx context.Context, v view) {
	summary, err := w.run(ctx, v, report.RetryRun, w.Engine.Retry)
	// The entries are still due after an error, which is not one of their attempts.
	if (err != nil && !errors.Is(err, engine.ErrRunning)) || summary.Status == report.Failed {
		w.retryAfter = w.Now().Add(w.errorWait)
	}
}

// run tells the log and the callbacks how it went. The summary is empty when there was nothing to do.
func (w *worker) run(ctx context.Context, v view, kind report.RunKind, start runner) (summary report.Summary, err error) {
	defer w.Changed()
	var step string
	options := engine.RunOptions{Automatic: true, Language: w.Language(ctx), Progress: func(p report.Progress) {
		w.Progress(w.id, p)
		if p.Step.Code != step {
			step = p.Step.Code
			w.Changed()
		}
	}}
	started, log := w.Now(), w.Log.With("kind", kind)
	err = w.recovering(func() error {
		result, err := start(ctx, w.id, options)
		if result != nil {
			summary = result.Summary
			_ = result.Close() // the next run sweeps up what is left
		}
		return err
	})
	failure := summary.Failure
	if err != nil {
		failure = new(report.Explain(err))
	}
	switch {
	case errors.Is(err, engine.ErrRunning):
	case failure != nil && ctx.Err() != nil:
		log.Info("run stopped, to be completed at the next start")
	case failure != nil:
		// A failure's sentence may quote a file or a row, so it goes to the journal only.
		log.Error("run failed", "run", summary.RunID, "cause", failure.Code)
		w.Failed(w.id, v.conn, *failure)
	case summary.Status != "":
		log.Log(ctx, levelOf(summary), "run finished", "run", summary.RunID, "status", summary.Status,
			"seconds", w.Now().Sub(started).Round(time.Millisecond).Seconds(), countsOf(summary.Counts))
	}
	return summary, err
}

func levelOf(summary report.Summary) slog.Level {
	switch {
	case summary.Status == report.Suspect && summary.RunID == 0:
		return slog.LevelDebug // the same input as before
	case summary.Status == report.FileRejected, summary.Status == report.Suspect:
		return slog.LevelWarn
	case summary.Counts == report.Counts{} && len(summary.Files) == 0:
		return slog.LevelDebug
	}
	return slog.LevelInfo
}

func countsOf(c report.Counts) slog.Attr {
	return slog.Group("counts", "create", c.Create, "update", c.Update, "unchanged", c.Unchanged, "reject", c.Reject,
		"conflict", c.Conflict, "close", c.Close, "close_pending", c.ClosePending, "reopen", c.Reopen, "send", c.Send)
}

// recovering turns a panic into an error. Only its type is logged, since its value may hold a customer's data.
func (w *worker) recovering(work func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			w.Log.Error("panic", "type", fmt.Sprintf("%T", value), "stack", string(debug.Stack()))
			err = report.Say("serve.panic")
		}
	}()
	return work()
}

// interruptedMark is a file that exists while a run interrupted by a stop is still to be completed. The engine counts
// that run as done for the timetable, so without the mark a restart at night would skip the night.
func (w *worker) interruptedMark() string { return filepath.Join(w.Engine.Dir(), "unfinished-"+w.id) }

func (w *worker) wasInterrupted() bool {
	_, err := os.Stat(w.interruptedMark())
	return err == nil
}

func (w *worker) markInterrupted(cut bool) {
	if !cut {
		_ = os.Remove(w.interruptedMark()) // there usually is none
	} else if err := os.WriteFile(w.interruptedMark(), nil, 0o600); err != nil {
		w.Log.Error("cannot note the unfinished run", "error", err)
	}
}
