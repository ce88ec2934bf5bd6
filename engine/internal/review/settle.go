package review

import (
	"cmp"
	"context"
	"slices"

	"nesso/engine/internal/convert"
	"nesso/engine/internal/datadir"
	"nesso/engine/internal/plan"
	"nesso/engine/internal/store"
	"nesso/engine/internal/work"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// errConflictMoved means that Espo's value is no longer the one that was shown. The entry has been
// refreshed, and nothing was written for it.
var errConflictMoved = report.Say("conflict.moved")

// withConflicts calls settle for each integration that some entries belong to, under its lock.
func withConflicts(ctx context.Context, data *datadir.Dir, ids []int64, options work.Options, settle func(*work.Locked, []store.Conflict) error) error {
	entries, err := data.DB.ConflictsByID(ctx, ids)
	if err != nil {
		return err
	}
	if id, lacks := firstLacking(ids, entries); lacks {
		return report.Say("conflict.unknown").Num("id", int(id))
	}
	for len(entries) > 0 && err == nil {
		first := entries[0]
		together := slices.DeleteFunc(slices.Clone(entries), func(entry store.Conflict) bool { return entry.Scope != first.Scope })
		entries = slices.DeleteFunc(entries, func(entry store.Conflict) bool { return entry.Scope == first.Scope })
		err = lockFor(ctx, data, first, options, func(l *work.Locked) error { return settle(l, together) })
	}
	return err
}

func firstLacking(ids []int64, entries []store.Conflict) (id int64, lacks bool) {
	found := map[int64]bool{}
	for _, entry := range entries {
		found[entry.ID] = true
	}
	if at := slices.IndexFunc(ids, func(id int64) bool { return !found[id] }); at >= 0 {
		return ids[at], true
	}
	return 0, false
}

// lockFor calls do under the lock of an entry's integration.
func lockFor(ctx context.Context, data *datadir.Dir, entry store.Conflict, options work.Options, do func(*work.Locked) error) error {
	l, err := work.Lock(ctx, data, entry.Integration, options)
	if err != nil {
		return err
	}
	defer l.Unlock()
	if l.Job.Scope.ID != entry.Scope {
		return report.Say("conflict.unknown").Num("id", int(entry.ID)) // it belongs to another Espo
	}
	return do(l)
}

func KeepEspo(ctx context.Context, data *datadir.Dir, ids []int64) error {
	return withConflicts(ctx, data, ids, work.Options{}, func(l *work.Locked, entries []store.Conflict) error {
		j := l.Job
		memories, err := j.Store.Memories(ctx, j.Scope.ID, identitiesOf(entries))
		if err != nil {
			return err
		}
		return l.Update(ctx, func(tx *store.Tx) {
			for _, entry := range entries {
				memories[entry.Identity] = plan.KeepEspo(entry.Change, memories[entry.Identity])
				tx.Remember(j.Scope.ID, entry.Identity, memories[entry.Identity])
				tx.Settle(store.Settled{Conflict: entry, Kept: report.KeptEspo, At: j.Now()})
			}
		})
	})
}

func identitiesOf(entries []store.Conflict) []string {
	identities := make([]string, len(entries))
	for i, entry := range entries {
		identities[i] = entry.Identity
	}
	return identities
}

// Write settles entries by writing the source's value, or both.
func Write(ctx context.Context, data *datadir.Dir, ids []int64, side report.Kept, options work.Options) (settled int, err error) {
	var left error
	err = withConflicts(ctx, data, ids, options, func(l *work.Locked, entries []store.Conflict) error {
		j := l.Job
		return l.Manual(ctx, report.SettleRun, func() error {
			if err := l.StartWriting(ctx, 0); err != nil {
				return err
			}
			return write(ctx, l, entries, side, func(d plan.Decision) {
				switch {
				case d.Reject != nil:
					left = cmp.Or(left, error(d.Reject.Message))
					j.Note(report.Say("conflict.refused").With("key", d.Row.Identity).Because(d.Reject.Message))
				case len(d.Conflicts) > 0:
					left = cmp.Or(left, error(errConflictMoved.With("key", d.Row.Identity)))
					j.Note(errConflictMoved.With("key", d.Row.Identity))
				default:
					settled++
					l.Entry.Counts.Update += len(d.Changes)
				}
			})
		})
	})
	if err != nil {
		return settled, err
	}
	// The error tells the person that what is left has changed.
	refreshed, err := data.DB.ConflictsByID(ctx, ids)
	return settled, cmp.Or(err, markShown(ctx, data.DB, refreshed), left)
}

// write goes field by field, so that no batch writes one record twice.
func write(ctx context.Context, l *work.Locked, entries []store.Conflict, side report.Kept, finished func(plan.Decision)) error {
	byField := map[string][]store.Conflict{}
	for _, entry := range entries {
		byField[entry.Change.Field] = append(byField[entry.Change.Field], entry)
	}
	byKey := map[string]store.Conflict{}
	batches := work.Batches[store.Conflict]{Job: l.Job, Effects: l, Step: report.Say("step.writing")}
	batches.Decide = func(ctx context.Context, some []store.Conflict) ([]plan.Decision, error) {
		for _, entry := range some {
			byKey[entry.Identity] = entry
		}
		return decideWrite(ctx, l.Job, some, side)
	}
	batches.Finished = func(decisions []plan.Decision) error {
		return l.Update(ctx, func(tx *store.Tx) {
			for _, d := range decisions {
				if finished(d); d.Reject == nil && d.Patch != nil {
					tx.Settle(store.Settled{Conflict: byKey[d.Row.Identity], Kept: side, Run: l.Entry.ID, At: l.Job.Now()})
				}
			}
		})
	}
	for _, some := range byField {
		if err := batches.Run(ctx, some); err != nil {
			return err
		}
	}
	return nil
}

func decideWrite(ctx context.Context, j *work.Job, entries []store.Conflict, side report.Kept) ([]plan.Decision, error) {
	memories, err := j.Store.Memories(ctx, j.Scope.ID, identitiesOf(entries))
	if err != nil {
		return nil, err
	}
	fields, records, err := j.ReadChanged(ctx, changesByRecord(entries))
	if err != nil {
		return nil, err
	}
	siblings, err := siblingsOf(ctx, j, entries)
	if err != nil {
		return nil, err
	}
	taken, err := takenValues(ctx, j, entries)
	decisions := make([]plan.Decision, len(entries))
	for i, entry := range entries {
		d := &decisions[i]
		d.Row.Identity = entry.Identity
		switch field, rec := fields[entry.Change.Field], records[entry.RecordID]; {
		case field == nil || rec == nil:
			d.Refuse(entry.Change.Field, report.Say("conflict.gone").With("key", entry.Identity))
		case entry.Unseen:
			d.RecordID, d.Name, d.Conflicts = entry.RecordID, entry.Name, []plan.Conflict{entry.Change}
		case side == report.KeptBoth:
			*d = j.Planner.KeepBoth(entry.Identity, field, entry.Change, memories[entry.Identity], rec)
		case taken[entry.ID] != nil:
			d.Refuse(entry.Change.Field, *taken[entry.ID])
		default:
			*d = j.Planner.KeepSource(entry.Identity, field, entry.Change, siblings[entry.Identity], memories[entry.Identity], rec)
		}
	}
	return decisions, err
}

// siblingsOf gives, by identity, the other mapping rows that fill the field which some entries share.
func siblingsOf(ctx context.Context, j *work.Job, entries []store.Conflict) (map[string][]plan.Sibling, error) {
	in, name := j.Integration.Integration, entries[0].Change.Field
	var rows []plan.Sibling
	for i, slot := range rule.Slots(in.Mapping) {
		if slot == name || rule.SlotField(slot) != rule.SlotField(name) {
			continue
		}
		field, err := convert.FieldOf(j.Schema, in, slot)
		if err != nil {
			return nil, err
		}
		rows = append(rows, plan.Sibling{Field: field, Owner: in.Mapping[i].Owner})
	}
	if len(rows) == 0 {
		return nil, nil
	}
	siblings := map[string][]plan.Sibling{}
	for _, entry := range entries {
		siblings[entry.Identity] = slices.Clone(rows)
	}
	queue, err := j.Store.ConflictsOf(ctx, j.Scope.ID, identitiesOf(entries))
	for _, queued := range queue {
		if i := slices.IndexFunc(rows, func(s plan.Sibling) bool { return s.Field.Name() == queued.Change.Field }); i >= 0 {
			siblings[queued.Identity][i].Queued = queued.Change.New
		}
	}
	return siblings, err
}

// takenValues says, by entry, why a value of a unique field cannot be written. The entries share their field.
func takenValues(ctx context.Context, j *work.Job, entries []store.Conflict) (map[int64]*report.Message, error) {
	if !entries[0].Change.Unique {
		return nil, nil
	}
	field := entries[0].Change.Field
	var values []string
	for _, entry := range entries {
		values = append(values, string(entry.Change.New))
	}
	holders, err := j.Reader.Holders(ctx, field, values)
	taken := map[int64]*report.Message{}
	for _, entry := range entries {
		claim := plan.ClaimOf(field, string(entry.Change.New))
		others := slices.DeleteFunc(slices.Clone(holders[claim]), func(r report.Record) bool { return r.ID == entry.RecordID })
		if len(others) > 0 {
			taken[entry.ID] = new(j.Planner.Taken(field, entry.Change.New, others))
		} else {
			holders[claim] = append(holders[claim], report.Record{ID: entry.RecordID, Name: entry.Name})
		}
	}
	return taken, err
}
