package inbound

import (
	"context"
	"iter"
	"slices"

	"nesso/engine/internal/closing"
	"nesso/engine/internal/crm"
	"nesso/engine/internal/plan"
	"nesso/engine/internal/source"
	"nesso/engine/report"
)

// decide works out all that the run would do, and adds it up.
func (r *run) decide(ctx context.Context) (err error) {
	j := r.job
	if err := r.countRejectedFiles(); err != nil {
		return err
	}
	j.Result.Counts.Unchanged += r.tally.Unchanged
	if r.tally.Ignored > 0 {
		j.Note(report.Say("run.ignored").Count(r.tally.Ignored))
	}
	r.noteOtherCodes()
	if err := r.survey(ctx); err != nil {
		return err
	}
	if r.absent, err = closing.Find(ctx, j, r.index, r.meantAsWhole() && r.flaw() == nil, r.look != nil && r.flaw() == nil, r.inDoubt()); err != nil {
		return err
	}
	r.startTotals()
	r.waves = nil
	if err := r.addUpAbsent(ctx); err != nil {
		return err
	}
	if r.tally.ToPlan == 0 {
		return nil
	}
	if err := r.findFamily(ctx); err != nil {
		return err
	}
	rejected, err := r.rejectedKeys(ctx)
	if err != nil {
		return err
	}
	done := 0
	return r.eachWave(func() error { return nil }, func(rows []plan.Row) error {
		j.Progress(report.Say("step.comparing"), done, r.tally.ToPlan)
		decisions, err := r.decideRows(ctx, rows)
		if err != nil {
			return err
		}
		if rows[0].Again {
			return r.effects.decided(r, decisions) // they are in the totals already
		}
		r.addUp(decisions, rejected)
		j.Planner.Survey.Family.Foresee(decisions)
		done += len(rows)
		return r.effects.decided(r, decisions)
	})
}

// survey reads, before the first write, all that a row's decision needs to know of other records.
func (r *run) survey(ctx context.Context) error {
	j := r.job
	j.Planner.Survey = plan.NewSurvey()
	respelt, err := r.findStoredKeys(ctx)
	if err != nil || r.tally.ToPlan == 0 {
		return err
	}
	j.Progress(report.Say("step.comparing"), 0, r.tally.ToPlan)
	if j.Planner.Survey, err = j.Reader.Survey(ctx, j.Planner.Mapping, r.index.Rows(), r.tally.ToPlan); err != nil {
		return err
	}
	j.Planner.Survey.Respelt = respelt
	if err := r.surveyIDs(); err != nil {
		return err
	}
	return r.findAlikes(ctx)
}

func (r *run) countRejectedFiles() error {
	for _, part := range r.index.Parts {
		for _, note := range part.Notes() {
			r.job.Note(r.job.Adviser().Advise(note))
		}
		r.adviseFile(part)
		if len(part.Faults) > 0 {
			r.job.Result.Status = report.FileRejected
			r.job.Note(r.manner.fileRejected.With("file", part.Info().Name).Because(part.Faults[0].Message))
		}
		for _, fault := range part.Faults {
			if err := r.job.Count(report.Row{Action: report.Rejected, Line: fault.Line, Reject: &fault}); err != nil {
				return err
			}
		}
	}
	return nil
}

// eachBatch gives the rows that need a look, a batch at a time, until do fails.
func (r *run) eachBatch(do func([]plan.Row) error) error { return r.inBatches(r.index.Rows(), do) }

// eachWave is eachBatch with every row after those whose records it needs. afterWave comes in between.
// New rows that name each other cannot all be, so some come a second time.
func (r *run) eachWave(afterWave func() error, do func([]plan.Row) error) error {
	for _, rows := range r.index.Waves(r.waves) {
		if err := r.inBatches(rows, do); err != nil {
			return err
		}
		if err := afterWave(); err != nil {
			return err
		}
	}
	for rows := range slices.Chunk(r.job.Planner.Survey.Family.LastWave(), r.job.RowsAtOnce(r.tally.ToPlan)) {
		if err := do(rows); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) inBatches(rows iter.Seq2[plan.Row, error], do func([]plan.Row) error) error {
	var batch []plan.Row
	size := r.job.RowsAtOnce(r.tally.ToPlan)
	for row, err := range rows {
		if err != nil {
			return err
		}
		if batch = append(batch, row); len(batch) == size {
			if err := do(batch); err != nil {
				return err
			}
			batch = make([]plan.Row, 0, len(batch))
		}
	}
	if len(batch) == 0 {
		return nil
	}
	return do(batch)
}

// decideRows reads the rows' records by key, and decides.
func (r *run) decideRows(ctx context.Context, rows []plan.Row) ([]plan.Decision, error) {
	find := func(identities []string) (map[string][]crm.Record, error) {
		if !r.anyKey && !slices.ContainsFunc(rows, func(row plan.Row) bool { return row.Again }) && !r.job.MetTwin.Load() {
			return map[string][]crm.Record{}, ctx.Err()
		}
		return r.job.Reader.ByKey(ctx, identities, r.job.Planner.Attributes())
	}
	decisions, err := r.decideAgainst(ctx, rows, find)
	if err != nil {
		return nil, err
	}
	return decisions, r.calls.tryAlone(decisions, func(rows []plan.Row) ([]plan.Decision, error) {
		for i := range rows {
			rows[i].Correct(r.cells.corrections[rows[i].Identity], r.job.Planner.Mapping.Columns)
		}
		return r.decideAgainst(ctx, rows, find)
	})
}

// decideAgainst gives each row its decision. find gives the records of some identities.
func (r *run) decideAgainst(ctx context.Context, rows []plan.Row, find func([]string) (map[string][]crm.Record, error)) ([]plan.Decision, error) {
	planner := r.job.Planner
	decisions := make([]plan.Decision, len(rows))
	converted, places := make([]plan.Values, 0, len(rows)), make([]int, 0, len(rows))
	var identities, toRead []string
	for i, row := range rows {
		if values, rejected := planner.Convert(row); rejected != nil {
			decisions[i] = *rejected
		} else {
			converted, places, identities = append(converted, values), append(places, i), append(identities, row.Identity)
			if values.NeedsRecord() {
				toRead = append(toRead, row.Identity)
			}
		}
	}
	memories, err := r.job.Memories(ctx, identities)
	if err != nil {
		return nil, err
	}
	records, err := find(toRead)
	if err != nil {
		return nil, err
	}
	if err := r.addNamed(ctx, converted, memories, records); err != nil {
		return nil, err
	}
	if err := r.job.CompleteFor(ctx, converted, memories, records); err != nil {
		return nil, err
	}
	if err := r.job.AskOtherSources(ctx, memories, records); err != nil {
		return nil, err
	}
	for n, values := range converted {
		i := places[n]
		decisions[i] = planner.Decide(values, memories[values.Row.Identity], records[values.Row.Identity])
		r.rejectCutRow(&decisions[i])
	}
	return decisions, nil
}

// countRows puts decisions that are final in the result.
func (r *run) countRows(decisions []plan.Decision) error {
	for i := range decisions {
		d := &decisions[i]
		part := r.index.Parts[d.Row.Part].Part
		r.adviseRow(d)
		if d.Reject != nil {
			d.Reject.File = part.Info().Name
		}
		for n := range d.CellRejects {
			d.CellRejects[n].File = part.Info().Name
		}
		// A stored reject, a finished file and one named from elsewhere have no place to take values back.
		if _, writable := part.(source.BackWriter); !writable {
			d.Back = nil
		}
		if err := r.countRow(d); err != nil {
			return err
		}
	}
	return nil
}
