package inbound

import (
	"context"
	"slices"

	"nesso/engine/internal/convert"
	"nesso/engine/internal/crm"
	"nesso/engine/internal/guard"
	"nesso/engine/internal/plan"
	"nesso/engine/internal/source"
	"nesso/engine/internal/store"
	"nesso/engine/internal/work"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// pairCodes finds the new codes whose rows have the values of a record whose code has left the list.
func (r *run) pairCodes(ctx context.Context) error {
	j := r.job
	var left []string
	for identity, flags := range r.index.Known(false) {
		if !flags.Has(plan.Closed | plan.Ignored) {
			left = append(left, identity)
		}
	}
	if len(left) == 0 || j.Planner.Borrowed || !r.listsEveryRow() {
		return nil
	}
	targets := j.Planner.Mapping.Targets
	pairing := guard.NewPairing(targets, func(i int) bool {
		field := r.fields[i]
		return targets[i].Owner == rule.OwnerSource && targets[i].Link == nil && targets[i].Name() == rule.SlotField(field.Name) &&
			!field.Code && !field.Volatile && !field.Quantity
	})
	leaving, err := r.addLeaving(ctx, pairing, left)
	if err != nil {
		return err
	}
	type added struct {
		identity string
		part     int
	}
	var rows []added
	for row, err := range r.index.Rows() {
		if err != nil {
			return err
		}
		if _, stands := r.index.Standing(row); !stands || row.Known || row.Problem != nil {
			continue
		}
		rows = append(rows, added{row.Identity, row.Part})
		pairing.Added(row.Identity, func(target int) convert.Mark {
			input, _ := j.Planner.Mapping.ConvertOne(target, row.Cells) // a cell that does not fit matches nothing
			return targets[target].Mark(input.Value)
		})
	}
	r.recodes = report.Recodes{Pairs: []report.Recode{}}
	for i, place := range pairing.Pairs() {
		if place < 0 {
			r.recodes.Unpaired++
			continue
		}
		pair := leaving[place]
		pair.New = rows[i].identity
		r.totals.AddRecoded(rows[i].part, pair)
		if r.manner.pairsCodes {
			r.recodes.Pairs = append(r.recodes.Pairs, pair)
		}
	}
	return nil
}

func (r *run) addLeaving(ctx context.Context, pairing *guard.Pairing, identities []string) (leaving []report.Recode, err error) {
	j := r.job
	for batch := range slices.Chunk(identities, work.BatchSize) {
		records, err := j.Reader.ByKey(ctx, batch, j.Planner.Attributes())
		if err != nil {
			return nil, err
		}
		memories, err := j.Memories(ctx, batch)
		if err != nil {
			return nil, err
		}
		for _, identity := range batch {
			if len(records[identity]) != 1 {
				continue
			}
			rec := records[identity][0]
			leaving = append(leaving, report.Recode{Old: identity, Name: rec.Text("name"), RecordID: rec.ID()})
			pairing.Leaving(identity, func(target int) convert.Mark { return r.asSent(identity, target, rec, memories[identity]) })
		}
	}
	return leaving, nil
}

// asSent marks a record's value as the source sends it, before any correction or Formula: the row under the new
// code has been through neither.
func (r *run) asSent(identity string, target int, rec crm.Record, memory plan.Memory) convert.Mark {
	mapping := r.job.Planner.Mapping
	field := mapping.Targets[target]
	for _, c := range r.cells.corrections[identity] {
		if at := source.FindColumn(mapping.Columns, c.Column); at >= 0 && source.SameColumn(field.Column, c.Column) {
			cells := make([]source.Cell, len(mapping.Columns))
			cells[at].Text = c.Sent
			input, _ := mapping.ConvertOne(target, cells) // a cell that does not fit is empty on both sides
			return field.Mark(input.Value)
		}
	}
	stored := field.Mark(field.Stored(rec))
	if m := memory.Fields[field.Name()]; m.Reshaped != 0 && m.Stored == stored {
		return m.Sent
	}
	return stored
}

// PreviewRecode pairs the new codes of the input that waits with those that leave it.
func PreviewRecode(ctx context.Context, j *work.Job) (report.Recodes, error) {
	shown, err := j.Suspect(ctx)
	if err != nil {
		return report.Recodes{}, err
	}
	if shown != nil {
		j.Options.File = shown.File
	}
	if err := j.StartResult(); err != nil {
		return report.Recodes{}, err
	}
	defer func() { _ = j.Result.Close() }() // the next run sweeps up what is left
	r := newPreview(j, (*run).fromSource, counting{})
	r.manner.pairsCodes, r.recodes.Pairs = true, []report.Recode{}
	defer r.release()
	if err := r.fetch(ctx); err != nil || len(r.parts) == 0 {
		return r.recodes, err
	}
	err = r.examine(ctx, r.parts, nil)
	return r.recodes, err
}

// BeginRecode marks the old codes as dropped by the source, which lets their records be linked to the new ones.
// From here on, a run waits for as long as one pair is left.
func BeginRecode(ctx context.Context, l *work.Locked, pairs []report.Recode) error {
	j := l.Job
	if err := j.Brake(); err != nil {
		return err
	}
	shown, err := j.Suspect(ctx)
	if shown != nil {
		shown.Recoding = true
		err = j.SaveSuspect(ctx, shown)
	}
	if err != nil {
		return err
	}
	return l.Update(ctx, func(tx *store.Tx) {
		for _, pair := range pairs {
			tx.Flag(j.Scope.ID, pair.Old, plan.Absent, 0)
		}
	})
}
