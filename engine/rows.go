package engine

import (
	"context"
	"iter"

	"nesso/engine/internal/crm"
	"nesso/engine/internal/plan"
	"nesso/engine/internal/source"
	"nesso/engine/internal/store"
	"nesso/engine/report"
)

// maxJournaledRejects is how many of a run's rejects get a sentence in the journal. All are in the rejects' list.
const maxJournaledRejects = 20

// planRows takes the rows that need a look in batches: read their records, decide, write.
func (in *inbound) planRows(ctx context.Context) (err error) {
	in.result.Counts.Unchanged += in.tally.Unchanged
	if in.tally.Ignored > 0 {
		in.note(report.Say("run.ignored").Count(in.tally.Ignored))
	}
	if in.tally.ToPlan == 0 {
		return nil
	}
	step := report.Say("step.writing")
	if in.looking {
		step = report.Say("step.comparing")
	}
	in.progress(report.Say("step.comparing"), 0, in.tally.ToPlan)
	if in.planner.Survey, err = in.reader.Survey(ctx, in.planner.Mapping, in.index.Rows(), in.tally.ToPlan, in.looking); err != nil {
		return err
	}
	// One count can spare a first load all its look-ups, which is worth a call only for more than a batch.
	if in.anyKey = in.tally.Open > 0 || in.tally.ToPlan <= batchSize; !in.anyKey {
		if in.anyKey, err = in.reader.AnyKey(ctx); err != nil {
			return err
		}
	}
	rows := carrying[plan.Row]{job: in.job, decide: in.decideRows}
	rows.finished = func(decisions []plan.Decision) error { return in.finishRows(ctx, decisions) }
	return rows.all(ctx, step, in.tally.ToPlan, in.batches())
}

// batches gives the rows that need a look. An error ends the sequence.
func (in *inbound) batches() iter.Seq2[[]plan.Row, error] {
	return func(yield func([]plan.Row, error) bool) {
		var batch []plan.Row
		for row, err := range in.index.Rows() {
			if err != nil {
				yield(nil, err)
				return
			}
			if batch = append(batch, row); len(batch) == in.rowsAtOnce() {
				if !yield(batch, nil) {
					return
				}
				batch = make([]plan.Row, 0, len(batch))
			}
		}
		if len(batch) > 0 {
			yield(batch, nil)
		}
	}
}

func (in *inbound) decideRows(ctx context.Context, rows []plan.Row) ([]plan.Decision, error) {
	decisions, err := in.decide(ctx, rows, func(identities []string) (map[string][]crm.Record, error) {
		if !in.anyKey {
			return nil, ctx.Err()
		}
		return in.reader.ByKey(ctx, identities, in.planner.Attributes())
	})
	if err != nil {
		return nil, err
	}
	return decisions, in.doubtOldCorrections(ctx, decisions)
}

// decide gives each row its decision. find gives the records of some identities.
func (in *inbound) decide(ctx context.Context, rows []plan.Row, find func([]string) (map[string][]crm.Record, error)) ([]plan.Decision, error) {
	decisions := make([]plan.Decision, len(rows))
	converted := make(map[int]plan.Values, len(rows))
	var identities []string
	for i, row := range rows {
		if values, rejected := in.planner.Convert(row); rejected != nil {
			decisions[i] = *rejected
		} else {
			converted[i], identities = values, append(identities, row.Identity)
		}
	}
	memories, err := in.memories(ctx, identities)
	if err != nil {
		return nil, err
	}
	records, err := find(identities)
	if err != nil {
		return nil, err
	}
	var partial []crm.Record
	for _, values := range converted {
		if found := records[values.Row.Identity]; len(found) == 1 && in.planner.NeedsWhole(values, memories[values.Row.Identity], found[0]) {
			partial = append(partial, found[0])
		}
	}
	if err := in.reader.Complete(ctx, partial); err != nil {
		return nil, err
	}
	for i, values := range converted {
		decisions[i] = in.planner.Decide(values, memories[values.Row.Identity], records[values.Row.Identity])
		in.doubtTotalsRow(&decisions[i], memories[values.Row.Identity])
		in.doubtCutRow(&decisions[i])
	}
	return decisions, nil
}

// finishRows counts decisions that are final, and remembers those that wrote nothing.
func (in *inbound) finishRows(ctx context.Context, decisions []plan.Decision) error {
	for i := range decisions {
		d := &decisions[i]
		if d.Reject != nil {
			d.Reject.File = in.index.Parts[d.Row.Part].Info().Name
		}
		if in.pairing != nil {
			in.pairing.note(d)
			continue
		}
		// A stored reject, a finished file and one that is only visiting have no place to take values back.
		if _, writable := in.index.Parts[d.Row.Part].Part.(source.BackWriter); !writable {
			d.Back = nil
		}
		if d.Back != nil && !in.looking {
			in.backs[d.Row.Part] = append(in.backs[d.Row.Part], backWrite{d.Row.Identity, d.Back})
		}
		if err := in.result.add(d.Shown(), in.limit > 0); err != nil {
			return err
		}
	}
	if in.looking {
		return nil
	}
	return in.db.Update(ctx, func(tx *store.Tx) {
		for i := range decisions {
			if d := &decisions[i]; d.Reject != nil {
				in.storeReject(tx, d)
			} else if d.Patch == nil {
				tx.Remember(in.scope.ID, d.Row.Identity, d.After)
				tx.EndReject(in.scope.ID, d.Row.Identity)
			}
		}
	})
}

func (in *inbound) storeReject(tx *store.Tx, d *plan.Decision) {
	info, now := in.index.Parts[d.Row.Part].Info(), in.now()
	reject := store.Reject{Reject: *d.Reject, Row: store.RejectedRow{Once: info.Partial || in.in.ChangesOnly}}
	reject.Header, reject.Cells = info.Header, in.planner.Respell(d.Row, info.Header)
	if !d.Row.Doubtful {
		reject.Identity = d.Row.Identity
	}
	// A row that was refused before its cells were looked at has nothing to try again.
	if d.Row.Problem == nil {
		reject.Row.Cells = map[string]source.Cell{}
		for i, column := range in.planner.Mapping.Columns {
			reject.Row.Cells[source.ColumnKey(column)] = d.Row.Cells[i]
		}
	}
	tx.AddReject(in.scope.ID, in.entry.ID, reject, now)
	switch {
	case in.retryOf != 0:
		tx.FailRetry(in.scope.ID, reject.Identity, now)
	case in.settings.RetryQueue && reject.Row.Cells != nil:
		tx.QueueRetry(in.scope.ID, reject.Identity, d.Row.Hash, in.writer.Night, now)
	default:
		tx.DropRetry(in.scope.ID, reject.Identity)
	}
	if in.journaledRejects++; in.journaledRejects <= maxJournaledRejects {
		line := report.Say("run.row_rejected").With("file", info.Name).Num("line", d.Row.Line).With("key", d.Row.Identity)
		tx.AddSentence(in.entry.ID, d.Row.Identity, line.Because(d.Reject.Message).In(in.options.Language))
	}
}
