// Package inbound is a run that carries a source's rows into Espo. A preview, a dry run, a retry and a run under
// a brake are the same run, handed another input or other effects.
package inbound

import (
	"context"

	"nesso/engine/internal/closing"
	"nesso/engine/internal/drift"
	"nesso/engine/internal/guard"
	"nesso/engine/internal/plan"
	"nesso/engine/internal/scan"
	"nesso/engine/internal/source"
	"nesso/engine/internal/store"
	"nesso/engine/internal/work"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// run is one way through a source.
type run struct {
	job     *work.Job
	input   input
	effects effects
	manner  manner

	// fetch sets these.
	fetched fetched
	// parts are those that have not been scanned yet.
	parts []source.Part

	// look is nil for a run that takes no look at Espo, and gone counts the stored rejects whose record is gone.
	look *drift.Look
	gone int

	// scan, decide and judge set these.
	index *scan.Index
	tally scan.Tally
	calls *rejectedCalls
	cells cellMemory
	// waves is the order of the rows when some wait for others, as in scan.Index.Waves.
	waves [][]int
	// anyKey is false when Espo has none of the integration's keys, so that there is nothing to look up.
	anyKey  bool
	absent  *closing.Absent
	census  scan.Census
	fields  []guard.Field
	totals  *guard.Totals
	recodes report.Recodes
	verdict guard.Verdict

	// shown is what was last shown as suspect, if anything. accepted is true when a yes covers the parts that
	// were examined, and replaced holds the suspect ones whose place they take.
	shown    *store.Suspect
	accepted bool
	replaced []source.Part
}

// effects are all that a run does besides reading and deciding. Only those in write.go can change anything.
type effects interface {
	// prepare comes once Espo is reached, and deals with what an earlier run left open.
	prepare(context.Context, *run) error
	// tidy comes once the input is known, and deals with the files that were left for other integrations.
	tidy(context.Context, *run) error
	// decided is shown each batch of decisions, before the run is judged.
	decided(*run, []plan.Decision) error
	// hold takes the place of the three steps below when the run is suspect.
	hold(context.Context, *run) error
	write(context.Context, *run) error
	close(context.Context, *run) error
	finish(context.Context, *run) error
}

// manner is how a preview's reading and wording differ from those of a run that writes.
type manner struct {
	// waitForFiles waits for a file that is still growing. A preview of half a file does no harm.
	waitForFiles bool
	// holdsFolder waits for the other integrations that read the same files.
	holdsFolder bool
	// tellMore counts the rows of a rejected file too.
	tellMore     bool
	fileRejected report.Message
	// judged is false for a sample and for rows that are tried again, which cannot be suspect.
	judged bool
	// pairsCodes looks for respelt codes however few are new.
	pairsCodes bool
	// searchesAnew looks for look-alikes even for rows whose reject stands, and knowsRecords not at all.
	searchesAnew, knowsRecords bool
}

// do is the whole run. It loops for webhook calls about one key, since each may leave fields out and has
// to be written in its turn, and for what waited behind a suspect input.
func (r *run) do(ctx context.Context) error {
	defer r.release()
	if err := r.fetch(ctx); err != nil {
		return err
	}
	if err := r.effects.tidy(ctx, r); err != nil {
		return err
	}
	if err := r.lookAtEspo(ctx); err != nil {
		return err
	}
	for len(r.parts) > 0 {
		if err := r.examineNext(ctx); err != nil {
			return err
		}
		if len(r.verdict.Suspicions) > 0 {
			return r.effects.hold(ctx, r)
		}
		if err := r.effects.write(ctx, r); err != nil {
			return err
		}
		if err := r.effects.close(ctx, r); err != nil {
			return err
		}
		if err := r.effects.finish(ctx, r); err != nil {
			return err
		}
	}
	return nil
}

// scan reads as many parts as can be decided together, and sets aside the rows that differ from the memory.
func (r *run) scan(ctx context.Context) (err error) {
	j, mapping := r.job, r.job.Planner.Mapping
	r.closeIndex()
	j.Progress(report.Say("step.reading"), 0, 0)
	remembered, err := j.Store.CountKeys(ctx, j.Scope.ID)
	if err != nil {
		return err
	}
	if err := r.recallRejectedCalls(ctx); err != nil {
		return err
	}
	if err := r.recallCells(ctx); err != nil {
		return err
	}
	index, err := scan.New(scan.Options{
		Corrections: r.cells.corrections, Listed: r.cells.listed, IsExport: r.isExport, Aliases: j.Reader.Aliases(),
		Integration: j.Integration.Integration, Columns: mapping.Columns, Fingerprint: mapping.Fingerprint, Mapping: mapping,
		Remembered: remembered, Dir: r.fetched.copies.Path, Everything: j.Options.Check || j.Planner.WriteBack,
		Recheck: j.Options.Check, CountRejected: r.manner.tellMore, Limit: r.fetched.limit,
		Reopens: j.Planner.Closing != nil, OnePartPerKey: r.fetched.conn.Kind.Can(rule.ReadsEvents), Complete: r.calls.complete,
		Progress: func(rows int) { j.Progress(report.Say("step.reading"), rows, 0) },
	})
	if err != nil {
		return err
	}
	r.index = index
	if err := j.EachKey(ctx, index.Remember); err != nil {
		return err
	}
	err = r.readParts(ctx)
	r.tally = index.Tally()
	return err
}

func (r *run) closeIndex() {
	if r.index != nil {
		_ = r.index.Close() // its file goes with the private copies
	}
}

func (r *run) release() {
	r.closeIndex()
	closeSource(r.fetched.source)
	if r.fetched.releaseFolder != nil {
		r.fetched.releaseFolder()
	}
	if r.fetched.copies != nil {
		_ = r.fetched.copies.Remove() // the next run sweeps up what is left
	}
}

// noteEnd says which lane the writes took, and which input is left waiting, so that the scheduler counts it once.
func (r *run) noteEnd(imported report.Message) {
	if r.job.Result.Status != report.Suspect {
		r.job.NoteLane(imported)
	}
	r.notePractice()
	r.noteSuperseded()
	r.needPerson(r.fetched.lost...)
	r.noteGone()
	r.job.Scope.State.Counted = signature(r.job, r.fetched.conn.Connection, r.fetched.waiting)
}
