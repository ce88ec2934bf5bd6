package review

import (
	"cmp"
	"context"
	"slices"

	"nesso/engine/internal/datadir"
	"nesso/engine/internal/plan"
	"nesso/engine/internal/store"
	"nesso/engine/internal/work"
	"nesso/engine/report"
)

// Settled lists the choices that can be taken back.
func Settled(ctx context.Context, j *work.Job) ([]report.Settled, error) {
	entries, err := j.Store.Settled(ctx, j.Scope.ID)
	if err != nil {
		return nil, err
	}
	memories, err := j.Store.Memories(ctx, j.Scope.ID, identitiesOf(asQueued(entries)))
	var shown []report.Settled
	for _, entry := range entries {
		if stands(entry, memories[entry.Identity]) {
			shown = append(shown, report.Settled{Conflict: entry.Shown(), Kept: entry.Kept, At: entry.At})
		}
	}
	return shown, err
}

func asQueued(entries []store.Settled) []store.Conflict {
	queued := make([]store.Conflict, len(entries))
	for i, entry := range entries {
		queued[i] = entry.Conflict
	}
	return queued
}

// stands is false once the source has sent another text than the one that was refused, which is then out of date.
func stands(entry store.Settled, memory plan.Memory) bool {
	field := memory.Fields[entry.Change.Field]
	return entry.Kept == report.KeptSource || field.Kept && field.Refused == entry.Change.Mark
}

// Rewind takes back what has been written to one field of some keys, from a journal entry on.
type Rewind func(ctx context.Context, l *work.Locked, entry int64, field string, keys []string) error

// Unsettle puts settled conflicts back in the queue, with Espo's value as it was, and says how many. When some
// are left, the error is about the first.
func Unsettle(ctx context.Context, data *datadir.Dir, ids []int64, options work.Options, rewind Rewind) (done int, err error) {
	entries, err := data.DB.SettledByID(ctx, ids)
	if err != nil {
		return 0, err
	}
	if id, lacks := firstLacking(ids, asQueued(entries)); lacks {
		return 0, report.Say("settle.unknown").Num("id", int(id))
	}
	var left error
	for len(entries) > 0 && err == nil {
		first := entries[0]
		apart := func(e store.Settled) bool {
			return e.Scope != first.Scope || e.Run != first.Run || e.Change.Field != first.Change.Field
		}
		together := slices.DeleteFunc(slices.Clone(entries), apart)
		entries = slices.DeleteFunc(entries, func(e store.Settled) bool { return !apart(e) })
		err = lockFor(ctx, data, first.Conflict, options, func(l *work.Locked) error {
			return unsettle(ctx, l, together, rewind, func(refusal error) {
				if left = cmp.Or(left, refusal); refusal == nil {
					done++
				}
			})
		})
	}
	return done, cmp.Or(err, left)
}

// unsettle takes entries that share their field and their journal entry, and tells of each why it stays, if it does.
func unsettle(ctx context.Context, l *work.Locked, entries []store.Settled, rewind Rewind, told func(refusal error)) error {
	j := l.Job
	before, err := j.Store.Memories(ctx, j.Scope.ID, identitiesOf(asQueued(entries)))
	if err != nil {
		return err
	}
	entries = slices.DeleteFunc(entries, func(entry store.Settled) bool {
		outdated := !stands(entry, before[entry.Identity])
		if outdated {
			told(report.Say("settle.source_moved").With("key", entry.Identity))
		}
		return outdated
	})
	isBack := func(store.Settled) bool { return true }
	if len(entries) > 0 && entries[0].Run != 0 {
		if isBack, err = writeBack(ctx, l, entries, rewind); err != nil {
			return err
		}
	}
	memories, err := j.Store.Memories(ctx, j.Scope.ID, identitiesOf(asQueued(entries)))
	if err != nil {
		return err
	}
	return l.Update(ctx, func(tx *store.Tx) {
		for _, entry := range entries {
			// A rewind has the whole row compared again, which would write over people's edits of its other fields.
			memory := memories[entry.Identity]
			if memory.Hash = before[entry.Identity].Hash; isBack(entry) {
				memory = plan.Unsettle(entry.Change, memory)
				tx.Unsettle(entry.ID)
				told(nil)
			} else {
				told(report.Say("settle.espo_moved").With("key", entry.Identity))
			}
			tx.Remember(j.Scope.ID, entry.Identity, memory)
		}
	})
}

// writeBack rewinds the writes of some choices, and gives the test of whether a record has its old value again.
func writeBack(ctx context.Context, l *work.Locked, entries []store.Settled, rewind Rewind) (func(store.Settled) bool, error) {
	queued, name := asQueued(entries), entries[0].Change.Field
	if err := rewind(ctx, l, entries[0].Run, name, identitiesOf(queued)); err != nil {
		return nil, err
	}
	fields, records, err := l.Job.ReadChanged(ctx, changesByRecord(queued))
	return func(entry store.Settled) bool {
		field, rec := fields[name], records[entry.RecordID]
		return field != nil && rec != nil && field.Same(field.Stored(rec), entry.Change.Old)
	}, err
}
