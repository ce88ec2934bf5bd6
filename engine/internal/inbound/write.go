package inbound

import (
	"context"

	"nesso/engine/internal/closing"
	"nesso/engine/internal/plan"
	"nesso/engine/internal/source"
	"nesso/engine/internal/store"
	"nesso/engine/internal/work"
	"nesso/engine/report"
)

// maxJournaledRejects is how many of a run's rejects get a sentence in the journal. All are in the rejects' list.
const maxJournaledRejects = 20

// Run writes what differs or, under a brake, only counts it.
func Run(ctx context.Context, l *work.Locked) (*work.Result, error) {
	j := l.Job
	defer removeFinishedCopies(j)
	shown, err := recallSuspect(ctx, j)
	if err != nil {
		return nil, err
	}
	return l.Run(ctx, j.RunKind(), func() error { return count(ctx, j, shown) }, func() error {
		if alreadyHeld(ctx, j, shown) {
			stillSuspect(j, shown)
			return nil
		}
		w := &writing{locked: l}
		w.night, w.queue = w.openNight, w.queueRetry
		r := newRun(j, (*run).allThatWaits, w)
		r.manner.judged, r.manner.holdsFolder, r.shown = true, true, shown
		defer r.noteEnd(report.Say("bulk.imported"))
		if err := r.do(ctx); err != nil {
			// The cells were counted when they were decided, and write-back comes last.
			j.Result.Counts.WriteBack = w.writtenBack
			return err
		}
		switch r.rememberUntaken(); {
		case j.Result.Status == report.Suspect:
			return nil
		case j.Idle:
			if err := w.endIdle(ctx, r); err != nil {
				return err
			}
			return l.Update(ctx, func(tx *store.Tx) { tx.DropKeylessRejects(j.Scope.ID, l.Entry.ID, false) })
		}
		j.Scope.State.OpenNight, j.Scope.State.FirstLoad = 0, false
		return nil
	})
}

func newRun(j *work.Job, from input, effects effects) *run {
	return &run{job: j, input: from, effects: effects, manner: manner{waitForFiles: true, fileRejected: report.Say("run.file_rejected")}}
}

// writing is the effects of a run that writes.
type writing struct {
	locked *work.Locked
	// night gives the night that the writes belong to, and queue updates the retry queue for a rejected row.
	night func() int64
	queue func(*store.Tx, store.Reject, plan.Hash)

	// onlyBatch holds the decisions of a run with one batch, which are fresh enough to write.
	onlyBatch []plan.Decision
	// backs holds what write-back has to do, by part, and writtenBack counts the cells that it has done.
	backs            map[int][]backWrite
	writtenBack      int
	wholeList        bool
	journaledRejects int
}

// openNight joins the night of an interrupted run, which this one completes, or else starts one.
func (w *writing) openNight() int64 {
	scope := &w.locked.Job.Scope
	if scope.State.OpenNight <= scope.UndoneNight || scope.State.OpenNight < scope.LastNight {
		scope.State.OpenNight = w.locked.Entry.ID
	}
	return scope.State.OpenNight
}

func (w *writing) prepare(ctx context.Context, r *run) error {
	err := w.locked.RecoverWrites(ctx)
	r.job.OpenLane()
	return err
}

func (w *writing) decided(r *run, decisions []plan.Decision) error {
	if w.onlyBatch = nil; len(decisions) == r.tally.ToPlan {
		w.onlyBatch = decisions
	}
	return nil
}

// write decides each batch again just before it is written, since people go on working in Espo.
func (w *writing) write(ctx context.Context, r *run) error {
	w.backs = map[int][]backWrite{}
	if w.locked.Writer == nil {
		if err := w.storeLook(ctx, r); err != nil {
			return err
		}
		if err := w.startWriting(ctx, r); err != nil {
			return err
		}
	}
	if err := w.takeAnswer(ctx, r); err != nil {
		return err
	}
	if err := w.noteHabits(ctx, r); err != nil {
		return err
	}
	if err := w.keepOutsideFiles(ctx, r); err != nil {
		return err
	}
	if err := w.storeRejectedFiles(ctx, r); err != nil {
		return err
	}
	if err := w.storeEdits(ctx, r); err != nil {
		return err
	}
	if err := w.endLeftOut(ctx, r); err != nil {
		return err
	}
	w.locked.Writer.FileOf = func(row plan.Row) string { return r.index.Parts[row.Part].Info().Name }
	r.job.Planner.Survey.Family.Forget()
	batches := work.Batches[plan.Row]{Job: r.job, Effects: w.locked, Step: report.Say("step.writing")}
	batches.Decide = func(ctx context.Context, rows []plan.Row) (decisions []plan.Decision, err error) {
		if decisions, w.onlyBatch = w.onlyBatch, nil; decisions == nil {
			if err = r.stillAlone(ctx); err == nil {
				decisions, err = r.decideRows(ctx, rows)
			}
		}
		return decisions, err
	}
	batches.Finished = func(decisions []plan.Decision) error {
		r.job.Planner.Survey.Family.Learn(decisions)
		return w.remember(ctx, r, decisions)
	}
	return w.lookAgain(ctx, r, batches.RunEach(ctx, r.tally.ToPlan, func(send func([]plan.Row) error) error {
		return r.eachWave(func() error { return batches.Drain(ctx) }, send)
	}))
}

func (w *writing) storeRejectedFiles(ctx context.Context, r *run) error {
	return w.locked.Update(ctx, func(tx *store.Tx) {
		for _, part := range r.index.Parts {
			for _, fault := range part.Faults {
				tx.AddReject(r.job.Scope.ID, w.locked.Entry.ID, store.Reject{Reject: fault}, r.job.Now())
			}
		}
	})
}

// remember counts decisions that are final, and stores those that wrote nothing. apply has stored the others.
func (w *writing) remember(ctx context.Context, r *run, decisions []plan.Decision) error {
	if err := r.countRows(decisions); err != nil {
		return err
	}
	scope, now := r.job.Scope.ID, r.job.Now()
	return w.locked.Update(ctx, func(tx *store.Tx) {
		for i := range decisions {
			d := &decisions[i]
			if d.Back != nil {
				w.backs[d.Row.Part] = append(w.backs[d.Row.Part], backWrite{d.Row.Identity, d.Back})
			}
			if tx.UpdateDrift(scope, d, now); d.Reject != nil {
				w.storeReject(tx, r, d)
			} else if d.Patch == nil {
				tx.Remember(scope, d.Row.Identity, d.After)
				if d.StillRejected == nil {
					tx.EndReject(scope, d.Row.Identity)
				}
			}
			if d.Reject == nil && d.StillRejected != nil {
				w.storeReject(tx, r, d.StillRejected)
			} else if d.Reject == nil {
				r.calls.written(d.Row.Identity)
			}
			w.rememberCells(tx, r, d)
		}
	})
}

func (w *writing) storeReject(tx *store.Tx, r *run, d *plan.Decision) {
	reject := r.rejectedRow(d)
	r.calls.keepIn(&reject, d.Row)
	tx.AddReject(r.job.Scope.ID, w.locked.Entry.ID, reject, r.job.Now())
	if d.Reject.Message.Is(report.RecordGone) {
		tx.DropDrift(r.job.Scope.ID, d.Row.Identity)
		r.gone++
	}
	w.queue(tx, reject, d.Row.Hash)
	w.journal(tx, report.Say("run.row_rejected"), reject.Reject)
}

// rejectedRow gives a decision's row as the store keeps it, with its reject if it has one.
func (r *run) rejectedRow(d *plan.Decision) (reject store.Reject) {
	j, part := r.job, r.index.Parts[d.Row.Part].Part
	if d.Reject != nil {
		reject.Reject = *d.Reject
	}
	info := part.Info()
	reject.File, reject.Header, reject.Cells = info.Name, info.Header, j.Planner.Respell(d.Row, info.Header)
	reject.Row.Once = info.Partial || j.Integration.ChangesOnly
	if stored, again := part.(rejectedRow); again {
		reject.Row.Once = stored.reject.Row.Once
	}
	if !d.Row.Untrusted {
		reject.Identity = d.Row.Identity
	}
	// A row that was refused before its cells were looked at has nothing to try again.
	if d.Row.Problem == nil || d.Row.Unjudged() {
		reject.Row.Cells = r.byColumn(d.Row.AsSent())
	}
	return reject
}

func (r *run) byColumn(cells []source.Cell) map[string]source.Cell {
	named := map[string]source.Cell{}
	for i, column := range r.job.Planner.Mapping.Columns {
		named[source.ColumnKey(column)] = cells[i]
	}
	return named
}

func (w *writing) journal(tx *store.Tx, line report.Message, reject report.Reject) {
	if w.journaledRejects++; w.journaledRejects <= maxJournaledRejects {
		line = line.With("file", reject.File).Num("line", reject.Line).With("key", reject.Key)
		tx.AddMessage(w.locked.Entry.ID, w.locked.Entry.Language, line.Because(reject.Message))
	}
}

func (w *writing) queueRetry(tx *store.Tx, reject store.Reject, hash plan.Hash) {
	if j := w.locked.Job; j.Setup.Settings.RetryQueue && reject.Row.Cells != nil {
		tx.QueueRetry(j.Scope.ID, reject.Identity, hash, w.locked.Writer.Night, j.Now())
	} else {
		tx.DropRetry(j.Scope.ID, reject.Identity)
	}
}

func (w *writing) close(ctx context.Context, r *run) (err error) {
	if w.wholeList, err = r.sawWholeList(ctx); err != nil {
		return err
	}
	if err := r.job.Brake(); err != nil {
		return err
	}
	if err := closing.RememberPresence(ctx, w.locked, r.index, w.wholeList); err != nil {
		return err
	}
	if w.wholeList {
		r.absent.RememberTails(r.index)
		if r.job.Scope.State.ListRows = 0; r.needsWholeList() {
			r.job.Scope.State.ListRows = r.index.ListRows()
		}
	}
	if err := w.dropOutdatedRejects(ctx, r); err != nil || (!w.wholeList && !r.absent.OnlyAgain) {
		return err
	}
	if err := r.absent.Close(ctx, w.locked, r.verdict.AskToClose, w.locked.Writer.Night); err != nil {
		return err
	}
	vacated := 0
	if w.wholeList {
		vacated, err = r.absent.Vacate(ctx, w.locked)
	}
	if err != nil || r.look == nil || r.job.Result.Counts.Close+vacated == 0 {
		return err
	}
	return r.look.Again(ctx, w.locked, false)
}

// dropOutdatedRejects ends the rejects whose row has left the source, or has come again undamaged.
func (w *writing) dropOutdatedRejects(ctx context.Context, r *run) error {
	scope, entry := r.job.Scope.ID, w.locked.Entry.ID
	rejected, err := r.job.Store.RejectedKeys(ctx, scope)
	if err != nil {
		return err
	}
	return w.locked.Update(ctx, func(tx *store.Tx) {
		for _, reject := range rejected {
			if !reject.Trusted && r.index.Applied(reject.Key) && r.calls.replaced(reject.Key) {
				tx.DropGuessedReject(scope, entry, reject.Key)
			} else if reject.Trusted && w.wholeList && !r.index.Listed(reject.Key) {
				tx.DropReject(scope, reject.Key)
			}
		}
		for identity := range r.cells.listed {
			if w.wholeList && !r.index.Listed(identity) {
				tx.DropReject(scope, identity)
			}
		}
		tx.DropKeylessRejects(scope, entry, w.wholeList)
	})
}
