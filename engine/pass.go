package engine

import (
	"context"
	"errors"

	"nesso/engine/internal/source"
	"nesso/engine/internal/store"
	"nesso/engine/report"
	"nesso/engine/rule"
)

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
