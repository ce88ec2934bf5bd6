package inbound

import (
	"context"
	"errors"

	"nesso/engine/internal/plan"
	"nesso/engine/internal/store"
	"nesso/engine/internal/work"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// Preview counts the whole run.
func Preview(ctx context.Context, j *work.Job) (*work.Result, error) {
	shown, err := recallSuspect(ctx, j)
	if err != nil {
		return nil, err
	}
	return j.Preview(func() error { return count(ctx, j, shown) })
}

// DryRun shows what each of the first rows would send.
func DryRun(ctx context.Context, j *work.Job) (*work.Result, error) {
	j.ListUnchanged = true
	return j.Preview(func() error { return newPreview(j, (*run).firstRows, counting{}).count(ctx) })
}

// Listed says which keys are in the input that waits, for a job that is about to close some.
func Listed(ctx context.Context, closer *work.Job) (listed func(identity string) bool, err error) {
	j, err := closer.Another(ctx)
	if err == nil {
		err = j.StartResult()
	}
	if err != nil {
		return nil, err
	}
	r := newPreview(j, (*run).allThatWaits, counting{})
	defer func() { r.release(); err = errors.Join(err, j.Result.Close()) }()
	if j.Integration.Direction != rule.Outbound {
		err = r.fetch(ctx)
	}
	if err != nil || len(r.parts) == 0 {
		return func(string) bool { return false }, err
	}
	if err := r.scan(ctx); err != nil {
		return nil, err
	}
	for _, part := range r.index.Parts {
		if len(part.Faults) > 0 || part.Untrusted {
			err = report.Say("closing.mend_first").With("file", part.Info().Name)
		}
	}
	return r.index.Listed, err
}

func newPreview(j *work.Job, from input, effects effects) *run {
	return &run{job: j, input: from, effects: effects, manner: manner{tellMore: true, fileRejected: report.Say("run.file_would_be_rejected")}}
}

// count judges all that waits, as a run would.
func count(ctx context.Context, j *work.Job, shown *store.Suspect) error {
	r := newPreview(j, (*run).allThatWaits, counting{})
	r.manner.judged, r.shown = true, shown
	return r.count(ctx)
}

func (r *run) count(ctx context.Context) error {
	defer r.noteEnd(report.Say("bulk.will_import"))
	return r.do(ctx)
}

// counting is the effects of a preview: it puts each decision in the result, and has nothing to write with.
type counting struct{}

func (counting) prepare(ctx context.Context, r *run) error {
	r.job.OpenLane()
	return r.job.ForeseeRecovery(ctx)
}

func (counting) decided(r *run, decisions []plan.Decision) error {
	r.job.Route(decisions)
	return r.countRows(decisions)
}

func (counting) tidy(context.Context, *run) error { return nil }

func (counting) write(context.Context, *run) error { return nil }

func (counting) close(ctx context.Context, r *run) error {
	whole, err := r.sawWholeList(ctx)
	if !whole && !r.absent.OnlyAgain {
		return err
	}
	if err = r.absent.Close(ctx, work.NoEffects{}, r.verdict.AskToClose, 0); err == nil && whole {
		_, err = r.absent.Vacate(ctx, work.NoEffects{})
	}
	return err
}

// finish stops before the calls that could be decided only once these were written.
func (counting) finish(_ context.Context, r *run) error {
	if len(r.replaced) > 0 {
		r.job.Note(report.Say("suspect.would_replace"))
	}
	switch {
	case len(r.parts) == 0:
	case r.fetched.conn.Kind.Can(rule.ReadsEvents):
		r.job.Note(report.Say("run.more_calls").Count(len(r.parts)))
	default:
		r.job.Note(report.Say("suspect.behind").Count(len(r.parts)))
	}
	r.parts = nil
	return nil
}
