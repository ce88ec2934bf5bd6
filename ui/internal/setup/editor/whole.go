package editor

import (
	"context"

	"nesso/engine"
	"nesso/engine/report"
	"nesso/ui/internal/screen"
)

// whole is one reading of the whole file or SELECT of which the editor shows a sample.
type whole struct {
	sample report.Sample
	cancel func()
	// done is closed once input or err is set.
	done  chan struct{}
	input *engine.Input
	err   error
}

// wholeInput starts the reading when it is first asked for. It is kept until the sample changes.
func (e *editor) wholeInput() *whole {
	if e.whole != nil {
		return e.whole
	}
	ctx, cancel := context.WithCancel(e.env.Context())
	w := &whole{sample: e.sampler.Sample, cancel: cancel, done: make(chan struct{})}
	e.whole = w
	conn, options := e.edited.conn, e.sampler.Options
	e.env.Spawn(func(context.Context) {
		defer close(w.done)
		if len(w.sample.Columns) > 0 {
			w.input, w.err = e.env.App.Engine.WholeInput(ctx, conn, options, w.sample)
		}
	})
	return w
}

// wait gives all the rows or, when they cannot be read, the sample's and why. It blocks, so it is for the background.
func (w *whole) wait(ctx context.Context) (*engine.Input, error) {
	select {
	case <-ctx.Done():
		return engine.SampleInput(w.sample), ctx.Err()
	case <-w.done:
	}
	if w.input == nil {
		return engine.SampleInput(w.sample), w.err
	}
	return w.input, nil
}

func (e *editor) forgetWhole() {
	w := e.whole
	if e.whole = nil; w == nil {
		return
	}
	w.cancel()
	e.env.Spawn(func(context.Context) {
		if <-w.done; w.input != nil {
			_ = w.input.Close() // what stays on disk is swept by the next preview
		}
	})
}

// checkEncoding reads a chosen file to its end, since its first accent may come long after the sample.
func (e *editor) checkEncoding() {
	w := e.wholeInput()
	screen.Load(e.env, w.wait, func(_ *engine.Input, err error) {
		if err != nil && w == e.whole && report.Explain(err).Code == "source.wrong_encoding" {
			e.sampler.Show(report.Sample{}, err)
		}
	})
}
