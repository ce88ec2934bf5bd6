package engine

import (
	"cmp"
	"context"
	"errors"

	"nesso/engine/internal/store"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// dryRunRows is how many rows a dry run samples.
const dryRunRows = 5

// Preview counts the whole run and changes nothing, but for noting that it was seen. The error is for a
// preview that could not start; one that stopped has the status Failed. The caller closes the result.
func (e *Engine) Preview(ctx context.Context, id string, options RunOptions) (*Result, error) {
	j, err := e.runnableJob(ctx, id, options)
	if err != nil {
		return nil, err
	}
	result, err := j.look(ctx, &pass{})
	if err != nil || result.Status == report.Failed {
		return result, err
	}
	if brake := j.gate(ctx, id); brake != nil {
		result.Notes = append(result.Notes, report.Say("run.would_be_held").Because(brake))
	}
	if err := e.db.Update(ctx, func(tx *store.Tx) { tx.NotePreview(id) }); err != nil {
		return nil, errors.Join(err, result.Close())
	}
	return result, nil
}

// DryRun shows what each of the first five rows would send, or why it fails. The integration need not be
// saved; its connection must be, unless options name a File. The caller closes the result.
func (e *Engine) DryRun(ctx context.Context, in rule.Integration, options RunOptions) (*Result, error) {
	s, err := e.setup(ctx)
	if err != nil {
		return nil, err
	}
	in.Draft, options.Check = false, true
	if problems := in.Problems(); len(problems) > 0 {
		return nil, problems[0].Message
	}
	j, err := e.jobFor(ctx, s, store.Integration{Integration: in}, options)
	if err != nil {
		return nil, err
	}
	return j.look(ctx, &pass{limit: dryRunRows})
}

// look plans without writing or journaling.
func (j *job) look(ctx context.Context, p *pass) (*Result, error) {
	if err := p.start(j); err != nil {
		return nil, err
	}
	defer p.release()
	p.looking = true
	err := p.open(ctx)
	if err == nil {
		err = p.read(ctx)
	}
	p.conclude(err)
	return p.result, nil
}

// Run reads the source and writes what differs; under a brake it only counts. The error is for a run that
// could not start, such as ErrRunning; one that stopped has the status Failed. The caller closes the result.
func (e *Engine) Run(ctx context.Context, id string, options RunOptions) (*Result, error) {
	j, unlock, err := e.lockedJob(ctx, id, options)
	if err != nil {
		return nil, err
	}
	defer unlock()
	kind := report.SourceRun
	if options.Check {
		kind = report.CheckRun
	}
	return j.run(ctx, kind, &pass{})
}

// Retry tries again the rows of the retry queue that are due. It gives no result when none is, when the
// queue is off, or under a brake.
func (e *Engine) Retry(ctx context.Context, id string, options RunOptions) (*Result, error) {
	j, unlock, err := e.lockedJob(ctx, id, options)
	if err != nil {
		return nil, err
	}
	defer unlock()
	due, night, err := e.db.DueRetries(ctx, j.scope.ID, e.now())
	if err != nil || len(due) == 0 || !j.settings.RetryQueue || j.stopped() || j.in.ReadMode {
		return nil, err
	}
	return j.run(ctx, report.RetryRun, &pass{source: rejectedRows(due), retryOf: night})
}

func (j *job) run(ctx context.Context, kind report.RunKind, p *pass) (*Result, error) {
	brake := j.gate(ctx, j.in.ID)
	if statusAfter(brake) == report.Failed {
		return nil, brake
	}
	if err := p.start(j); err != nil {
		return nil, err
	}
	defer p.release()
	p.looking = brake != nil

	err := p.open(ctx)
	if err == nil && j.options.Fingerprint != "" && j.options.Fingerprint != p.result.Fingerprint {
		return nil, errors.Join(ErrChanged, p.result.Close())
	}
	if err := j.begin(ctx, kind); err != nil {
		return nil, errors.Join(err, p.result.Close())
	}
	if err == nil && !p.looking {
		err = p.prepareToWrite(ctx)
	}
	if err == nil {
		err = p.read(ctx)
	}
	err = cmp.Or(err, brake)
	p.conclude(err)
	var failure error
	if p.result.Status == report.Failed {
		failure = err
	}
	p.updateState(err == nil)
	if braked := err != nil && failure == nil; braked && p.writer != nil && p.retryOf == 0 {
		failure = p.db.Update(ctx, func(tx *store.Tx) { tx.DropRetriesOf(p.scope.ID, p.writer.Night) })
	}
	j.entry.Counts, p.result.RunID = p.result.Counts, j.entry.ID
	if err := j.end(ctx, p.result.Status, failure); err != nil && failure == nil {
		p.conclude(err)
	}
	return p.result, nil
}
