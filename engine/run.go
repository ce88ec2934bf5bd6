package engine

import (
	"cmp"
	"context"
	"errors"

	"nesso/engine/internal/source"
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

// prepareToWrite settles what an earlier run left open, and chooses the night that this one belongs to.
func (p *pass) prepareToWrite(ctx context.Context) error {
	if p.in.Direction == rule.Outbound {
		return nil
	}
	if err := p.settleIntents(ctx); err != nil {
		return err
	}
	if p.retryOf != 0 {
		return p.prepareToRetry(ctx)
	}
	if len(p.delivery.Parts) == 0 {
		return nil
	}
	state := &p.scope.State
	if state.OpenNight <= p.scope.UndoneNight || state.OpenNight < p.scope.LastNight {
		state.OpenNight = p.entry.ID
	}
	return p.startWriting(ctx, state.OpenNight)
}

// prepareToRetry takes the due rows afresh: an intent that was just settled may have been a newer row.
func (p *pass) prepareToRetry(ctx context.Context) error {
	due, _, err := p.db.DueRetries(ctx, p.scope.ID, p.now())
	if err != nil {
		return err
	}
	p.source = rejectedRows(due)
	if err := p.fetch(ctx); err != nil {
		return err
	}
	return p.startWriting(ctx, p.followOn(p.retryOf))
}

// conclude gives the result its status and notes.
func (p *pass) conclude(err error) {
	p.result.Status = statusAfter(err)
	switch p.result.Status {
	case report.Failed:
		p.result.Failure = new(report.Explain(err))
	case report.Held, report.ReadMode:
		p.note(report.Say("run.braked").Because(err))
	case report.OK:
		if p.fileRejected {
			p.result.Status = report.FileRejected
		}
	}
	p.result.Notes = p.notes
}

// updateState moves the clocks that the scheduler and the home screen go by.
func (p *pass) updateState(finished bool) {
	if p.retryOf != 0 {
		return
	}
	state, status := &p.scope.State, p.result.Status
	state.LastStatus, state.LastAttempt = status, p.entry.Started
	state.Counted = p.signature(p.in, p.conn.Connection, p.waiting)
	if status != report.Failed || !p.settings.RetryFailed {
		state.LastRun = p.entry.Started
	}
	if finished && p.writer != nil {
		state.OpenNight = 0
	}
	if !p.entry.Idle && status != report.Failed {
		state.LastCounts = p.result.Counts
	}
	if status == report.OK && (p.in.Direction == rule.Outbound || (!p.entry.Idle && !p.lastFileAgain)) {
		state.LastSuccess = p.now()
	}
}

// pass is one way through a source, whether it writes or only looks.
type pass struct {
	*job
	result *Result
	// copies holds the private copies and the spool, which go as soon as the pass ends.
	copies *scratch
	// looking is true for a preview, a dry run and a run under a brake.
	looking bool
	// limit is the number of rows of a dry run.
	limit int
	// retryOf is the night that queued the rows of a retry.
	retryOf int64
	// pairing collects the rejects that a link would end.
	pairing *pairing

	conn     store.Connection
	source   source.Source
	delivery source.Delivery
	// waiting are the files that were there at the start and have not been moved since.
	waiting []source.File
	// lastFileAgain is true when a check goes by a file that was already run.
	lastFileAgain bool
	fileRejected  bool
}

func (p *pass) start(j *job) (err error) {
	p.job = j
	if p.result, err = j.newResult(); err != nil {
		return err
	}
	if p.copies, err = j.newScratch(); err != nil {
		return errors.Join(err, p.result.Close())
	}
	return nil
}

func (p *pass) release() {
	closeSource(p.source)
	_ = p.copies.remove() // the next pass sweeps up what is left
}
