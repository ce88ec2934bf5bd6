package screen

import (
	"context"
	"errors"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"nesso/engine/report"
	"nesso/ui/internal/kit"
)

// progressEvery is often enough to read, and leaves the UI goroutine free.
const progressEvery = 200 * time.Millisecond

// Runner runs work in the background and hands its results to the UI goroutine. There is one for each open App.
type Runner struct {
	// Footer holds the jobs under way, and Toasts the last toast. The shell shows them with every screen.
	Footer, Toasts *fyne.Container

	ctx      context.Context
	stop     context.CancelFunc
	dispatch func(func())
	running  sync.WaitGroup
	jobs     int
}

// NewRunner makes a Runner that comes back to the UI goroutine through dispatch, such as fyne.Do. With a nil
// dispatch, as in tests, all work is done at once on the caller's goroutine and no timer is ever set.
func NewRunner(dispatch func(func())) *Runner {
	r := &Runner{dispatch: dispatch, Footer: kit.Stack(0), Toasts: container.New(toastLayout{})}
	r.ctx, r.stop = context.WithCancel(context.Background())
	return r
}

// Live is false when work is done on the caller's goroutine, where nothing may loop or wait.
func (r *Runner) Live() bool { return r.dispatch != nil }

// OnUI runs f on the UI goroutine, unless the Runner has been stopped.
func (r *Runner) OnUI(f func()) {
	if !r.Live() {
		f()
		return
	}
	r.dispatch(func() {
		if r.ctx.Err() == nil {
			f()
		}
	})
}

// Spawn runs f off the UI goroutine. Its context ends with Stop.
func (r *Runner) Spawn(f func(context.Context)) {
	if !r.Live() {
		f(r.ctx)
		return
	}
	r.running.Go(func() { f(r.ctx) })
}

// Stop cancels all work. Nothing more reaches the UI goroutine.
func (r *Runner) Stop() { r.stop() }

// Wait waits for the work that Stop cancelled.
func (r *Runner) Wait() { r.running.Wait() }

// Busy says whether a Work or a Job is under way.
func (r *Runner) Busy() bool { return r.jobs > 0 }

// After calls f on the UI goroutine after a while, unless the screen has been left. In tests it never does.
func (e *Env) After(wait time.Duration, f func()) {
	if !e.Live() {
		return
	}
	time.AfterFunc(wait, func() {
		e.OnUI(func() {
			if !e.Left() {
				f()
			}
		})
	})
}

// Debounce gives a function that calls f once calls to it have paused, as for a search box. In tests it calls f at once.
func (e *Env) Debounce(f func()) func() {
	if !e.Live() {
		return f
	}
	calls := 0
	return func() {
		calls++
		mine := calls
		e.After(250*time.Millisecond, func() {
			if mine == calls {
				f()
			}
		})
	}
}

// Deliberate gives f for a button that matters and has only just appeared, so that the second half of
// a double click on the button that stood there before does nothing.
func (e *Env) Deliberate(f func()) func() {
	const doubleClick = 500 * time.Millisecond
	appeared := time.Now()
	return func() {
		if !e.Live() || time.Since(appeared) > doubleClick {
			f()
		}
	}
}

// Load reads something in the background, showing nothing meanwhile, and hands it to done on the UI goroutine.
// Leaving the screen cancels it, and then done is not called and a value that is an io.Closer is closed.
// In tests done runs before Load returns, so build the widgets that it touches first.
func Load[T any](e *Env, read func(context.Context) (T, error), done func(T, error)) {
	e.Spawn(func(context.Context) {
		value, err := read(e.Context())
		e.OnUI(func() {
			if !e.Left() {
				done(value, err)
				e.repaint()
			} else if closer, ok := any(value).(io.Closer); ok && err == nil {
				_ = closer.Close()
			}
		})
	})
}

// Latest numbers the loads of one thing, so that a slow answer never replaces a newer one.
type Latest int

// Drop discards the answers that are still to come.
func (l *Latest) Drop() { *l++ }

// LoadLatest is Load, except that done is not called if a later load has started with the same Latest.
func LoadLatest[T any](e *Env, latest *Latest, read func(context.Context) (T, error), done func(T, error)) {
	latest.Drop()
	mine := *latest
	Load(e, read, func(value T, err error) {
		if mine == *latest {
			done(value, err)
		}
	})
}

// Do makes a quick change in the background, even if the screen is left meanwhile. It shows an error in a dialog,
// and otherwise calls done, which may be nil. Either way it then refreshes the shell and the screen.
func (e *Env) Do(change func(context.Context) error, done func()) {
	e.Spawn(func(ctx context.Context) {
		err := change(ctx)
		e.OnUI(func() {
			if err != nil {
				e.ShowError(err)
			} else if done != nil {
				done()
			}
			e.Go.Refresh()
			e.repaint()
		})
	})
}

// Task is long work. It may call progress from any goroutine, as often as it likes.
type Task[T any] func(ctx context.Context, progress func(report.Progress)) (T, error)

// Work does a task behind a dialog with its progress and a Cancel button, and then always calls done on the
// UI goroutine. After Cancel, the task's error is one for which Cancelled is true.
func Work[T any](e *Env, title string, task Task[T], done func(T, error)) {
	ctx, cancel := context.WithCancel(e.ctx)
	meter := newMeter(e, cancel)
	dialog := e.Dialog(title, meter.stacked(), meter.cancel)
	start(ctx, e, meter, task, func(value T, err error) {
		cancel()
		dialog.Hide()
		done(value, err)
	})
}

// Job is like Work, but its progress sits at the foot of the window, which stays usable: the screen may have
// been left (see Env.Left) by the time done is called.
func Job[T any](e *Env, title string, task Task[T], done func(T, error)) {
	ctx, cancel := context.WithCancel(e.ctx)
	meter := newMeter(e, cancel)
	strip := meter.strip(title)
	e.Footer.Add(strip)
	kit.Relayout(e.Window)
	start(ctx, e, meter, task, func(value T, err error) {
		cancel()
		e.Footer.Remove(strip)
		kit.Relayout(e.Window)
		done(value, err)
	})
}

func start[T any](ctx context.Context, e *Env, meter *meter, task Task[T], done func(T, error)) {
	e.jobs++
	var latest atomic.Pointer[report.Progress]
	show := func() { e.OnUI(func() { meter.show(*latest.Swap(nil)) }) }
	progress := func(p report.Progress) {
		switch {
		case latest.Swap(&p) != nil: // an update is on its way, and will take this value
		case e.Live():
			time.AfterFunc(progressEvery, show)
		default:
			show()
		}
	}
	e.Spawn(func(context.Context) {
		value, err := task(ctx, progress)
		if err != nil && ctx.Err() != nil {
			err = ctx.Err()
		}
		e.OnUI(func() {
			e.jobs--
			meter.end()
			done(value, err)
			e.repaint()
		})
	})
}

// repaint asks the canvas itself for a frame. Fyne draws none for an object that is removed or shown for the first
// time, nor for one that has stood untouched for a minute, whose canvas it has forgotten until the next frame.
func (e *Env) repaint() { e.Window.Canvas().Refresh(e.Footer) }

// Cancelled says whether an error only means that a person pressed Cancel.
func Cancelled(err error) bool { return errors.Is(err, context.Canceled) }
