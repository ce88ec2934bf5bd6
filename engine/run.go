package engine

import (
	"context"
	"errors"

	"nesso/engine/internal/config"
	"nesso/engine/internal/inbound"
	"nesso/engine/internal/outbound"
	"nesso/engine/internal/receive"
	"nesso/engine/internal/store"
	"nesso/engine/internal/undo"
	"nesso/engine/internal/work"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// RunOptions go with any work that reads or writes Espo.
type RunOptions = work.Options

// Result is a preview or a run: its counts, and its rows to page through until Close.
type Result = work.Result

// Preview counts the whole run and changes nothing, but for noting that it was seen. The error is for a
// preview that could not start; one that stopped has the status Failed. The caller closes the result.
func (e *Engine) Preview(ctx context.Context, id string, options RunOptions) (result *Result, err error) {
	j, err := work.OpenRunnable(ctx, e.data, id, options)
	if err != nil {
		return nil, err
	}
	if j.Integration.Direction == rule.Outbound {
		result, err = outbound.PreviewOf(ctx, j, 0)
	} else {
		result, err = inbound.Preview(ctx, j)
	}
	if err != nil || result.Status == report.Failed {
		return result, err
	}
	if brake := j.Brake(); brake != nil {
		result.Notes = append(result.Notes, report.Say("run.would_be_held").Because(brake))
	}
	if err := e.data.DB.Update(ctx, func(tx *store.Tx) { tx.NotePreview(id) }); err != nil {
		return nil, errors.Join(err, result.Close())
	}
	return result, nil
}

// DryRun shows what each of the first five rows would send, or why it fails. The integration need not be
// saved; its connection must be, unless options name a File. The caller closes the result.
func (e *Engine) DryRun(ctx context.Context, in rule.Integration, options RunOptions) (*Result, error) {
	s, err := config.Load(ctx, e.data)
	if err != nil {
		return nil, err
	}
	in.Draft, options.Check = false, true
	if problems := in.Problems(); len(problems) > 0 {
		return nil, problems[0].Message
	}
	j, err := work.New(ctx, e.data, s, store.Integration{Integration: in}, options)
	if err != nil {
		return nil, err
	}
	if in.Direction == rule.Outbound {
		return outbound.PreviewOf(ctx, j, work.DryRunRows)
	}
	return inbound.DryRun(ctx, j)
}

// Run reads the source and writes what differs; under a brake it only counts. The error is for a run that
// could not start, such as ErrRunning; one that stopped has the status Failed. The caller closes the result.
func (e *Engine) Run(ctx context.Context, id string, options RunOptions) (*Result, error) {
	return locked(ctx, e, id, options, func(ctx context.Context, l *work.Locked) (*Result, error) {
		if l.Job.Integration.Direction == rule.Outbound {
			return outbound.RunOf(ctx, l)
		}
		return inbound.Run(ctx, l)
	})
}

// Retry tries again the rows of the retry queue that are due. It gives no result when none is, when the
// queue is off, or under a brake.
func (e *Engine) Retry(ctx context.Context, id string, options RunOptions) (*Result, error) {
	return locked(ctx, e, id, options, inbound.Retry)
}

// Undo takes back the last run that wrote anything. It puts back each field that still holds what the run
// wrote, and never deletes or closes a record. It gives ErrNothingToUndo when there is no such run.
// What Espo refuses gives an error beside the counts, and stays undoable.
func (e *Engine) Undo(ctx context.Context, id string, options RunOptions) (report.Undo, error) {
	return locked(ctx, e, id, options, undo.Undo)
}

// PreviewUndo says what Undo would put back and keep, and changes nothing. The caller closes the result.
func (e *Engine) PreviewUndo(ctx context.Context, id string, options RunOptions) (*Result, error) {
	j, err := work.OpenRunnable(ctx, e.data, id, options)
	if err != nil {
		return nil, err
	}
	return undo.Preview(ctx, j)
}

// Rewinding says how far a rewind goes, and for what.
type Rewinding = undo.Request

// Rewind takes back every write from a journal entry on, as Undo does a night's. With a preview's Fingerprint
// in options, it refuses to start if anything has been written since.
func (e *Engine) Rewind(ctx context.Context, id string, request Rewinding, options RunOptions) (report.Undo, error) {
	return locked(ctx, e, id, options, func(ctx context.Context, l *work.Locked) (report.Undo, error) {
		return undo.Rewind(ctx, l, request)
	})
}

// PreviewRewind says what Rewind would do, and changes nothing. The caller closes the result.
func (e *Engine) PreviewRewind(ctx context.Context, id string, request Rewinding, options RunOptions) (*Result, error) {
	j, err := work.OpenRunnable(ctx, e.data, id, options)
	if err != nil {
		return nil, err
	}
	return undo.PreviewRewind(ctx, j, request)
}

// Waiting says what input waits for an integration, without reading it. It is the zero value for a source
// that cannot tell, such as a database.
func (e *Engine) Waiting(ctx context.Context, id string) (report.Waiting, error) {
	j, err := e.job(ctx, id)
	if err != nil || j.Integration.Direction == rule.Outbound {
		return report.Waiting{}, err
	}
	return inbound.Waiting(ctx, j)
}

// InUse names those of an integration's waiting files that another program has open, so that a run would leave them.
// Asking shuts that program out for an instant, so it is only for files that have stopped growing.
func (e *Engine) InUse(ctx context.Context, id string, names []string) []string {
	j, err := e.job(ctx, id)
	if err != nil {
		return nil // the run says why
	}
	return inbound.InUse(j, names)
}

// Call is what another program sent to a webhook or an inbox.
type Call = receive.Call

// Receive checks a call and puts its body on disk for the next run. It gives that run's integration.
// Nothing of a refused call is kept.
func (e *Engine) Receive(ctx context.Context, call Call) (integration string, err error) {
	return receive.Receive(ctx, e.data, call)
}
