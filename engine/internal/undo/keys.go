package undo

import (
	"context"
	"maps"
	"slices"

	"nesso/engine/internal/plan"
	"nesso/engine/internal/store"
	"nesso/engine/internal/work"
	"nesso/engine/report"
)

// undoing is an undo, or its preview, under way.
type undoing struct {
	job     *work.Job
	effects work.Effects
	// planned holds the current batch, by identity.
	planned map[string]keyUndo
	// byField holds, by field, the keys whose write Espo refused as a whole. One old value that it no longer
	// takes, such as a deleted company, must not hold back the others.
	byField map[string][]keyUndo
	// unique holds, by field, the values of unique fields that have gone back.
	unique map[string][]restored
}

type restored struct{ identity, recordID, value string }

// keyUndo is what there is to take back for one key.
type keyUndo struct {
	identity, recordID string
	past               []plan.Past
	decision           plan.Decision
}

// takeBack puts back the fields of every key that the last night wrote.
func takeBack(ctx context.Context, j *work.Job, effects work.Effects) error {
	identities, err := j.Store.KeysToUndo(ctx, j.Scope.ID, j.Scope.LastNight)
	if err != nil {
		return err
	}
	for _, w := range j.Unrecovered {
		i, listed := slices.BinarySearch(identities, w.Identity)
		switch {
		case w.Night != j.Scope.LastNight:
		case w.Action == report.Restore && listed:
			identities = slices.Delete(identities, i, i+1)
		case w.Action != report.Restore && !listed:
			identities = slices.Insert(identities, i, w.Identity)
		}
	}
	u := &undoing{job: j, effects: effects, byField: map[string][]keyUndo{}, unique: map[string][]restored{}}
	step, finish := report.Say("step.undoing"), func(decisions []plan.Decision) error { return u.finish(ctx, decisions) }
	wholeKeys := work.Batches[string]{Job: j, Effects: effects, Step: step, Decide: u.decideKeys, Finished: finish}
	oneField := work.Batches[keyUndo]{Job: j, Effects: effects, Step: step, Decide: u.decide, Finished: finish}
	err = wholeKeys.Run(ctx, identities)
	for _, field := range slices.Sorted(maps.Keys(u.byField)) {
		if err == nil {
			err = oneField.Run(ctx, u.byField[field])
		}
	}
	for _, field := range slices.Sorted(maps.Keys(u.unique)) {
		if err == nil {
			err = u.tellDuplicates(ctx, field)
		}
	}
	return err
}

// tellDuplicates names the restored values that another record has taken meanwhile. They go back all the
// same: holding one back would leave the run's wrong value in place, and only a person knows whose it is.
func (u *undoing) tellDuplicates(ctx context.Context, field string) error {
	var values []string
	undone := map[string]bool{}
	for _, r := range u.unique[field] {
		values, undone[r.recordID] = append(values, r.value), true
	}
	holders, err := u.job.Reader.Holders(ctx, field, values)
	for _, r := range u.unique[field] {
		others := slices.DeleteFunc(slices.Clone(holders[plan.ClaimOf(field, r.value)]), func(other report.Record) bool { return undone[other.ID] })
		if r.value != "" && len(others) > 0 {
			u.job.Result.Undo.Duplicates++
			u.job.Note(report.Say("undo.duplicate").With("key", r.identity).With("field", field).With("value", r.value).Naming(others))
		}
	}
	return err
}

func (u *undoing) decideKeys(ctx context.Context, identities []string) ([]plan.Decision, error) {
	writes, err := u.job.Store.WritesToUndo(ctx, u.job.Scope.ID, u.job.Scope.LastNight, identities)
	if err != nil {
		return nil, err
	}
	keys := make([]keyUndo, len(identities))
	for i, identity := range identities {
		keys[i].identity = identity
	}
	for _, w := range slices.Concat(writes, u.job.Unrecovered) {
		if i, found := slices.BinarySearch(identities, w.Identity); found && w.Night == u.job.Scope.LastNight {
			keys[i].recordID, keys[i].past = w.RecordID, append(keys[i].past, plan.Past{Action: w.Action, Changes: w.Changes})
		}
	}
	return u.decide(ctx, keys)
}

func (u *undoing) decide(ctx context.Context, keys []keyUndo) ([]plan.Decision, error) {
	var identities []string
	changes := map[string][]plan.Change{}
	for _, key := range keys {
		identities = append(identities, key.identity)
		for _, past := range key.past {
			if past.Action != report.Create {
				changes[key.recordID] = append(changes[key.recordID], past.Changes...)
			}
		}
	}
	memories, err := u.job.Memories(ctx, identities)
	if err != nil {
		return nil, err
	}
	fields, records, err := u.job.ReadChanged(ctx, changes)
	if err != nil {
		return nil, err
	}
	u.planned = map[string]keyUndo{}
	decisions := make([]plan.Decision, len(keys))
	for i, key := range keys {
		key.decision = fields.Undo(key.identity, key.past, memories[key.identity], records[key.recordID])
		decisions[i], u.planned[key.identity] = key.decision, key
	}
	return decisions, nil
}

func (u *undoing) finish(ctx context.Context, decisions []plan.Decision) error {
	var unwritten []string
	for _, d := range decisions {
		key := u.planned[d.Row.Identity]
		switch {
		case d.Reject != nil && len(key.decision.Changes) > 1:
			d.Kept = key.decision.Kept
			for _, change := range key.decision.Changes {
				alone := keyUndo{identity: key.identity, recordID: key.recordID, past: plan.Only(key.past, change.Field)}
				u.byField[change.Field] = append(u.byField[change.Field], alone)
			}
		case d.Reject != nil:
			d.Kept = append(key.decision.Kept, key.decision.Changes...)
			u.job.Note(report.Say("undo.refused").With("key", key.identity).Because(d.Reject.Message))
			fallthrough
		case d.Patch == nil:
			unwritten = append(unwritten, key.identity)
		}
		if err := u.count(key, d); err != nil {
			return err
		}
	}
	return u.effects.Update(ctx, func(tx *store.Tx) {
		for _, identity := range unwritten {
			tx.MarkUndone(u.job.Scope.ID, u.job.Scope.LastNight, identity)
		}
	})
}

func (u *undoing) count(key keyUndo, d plan.Decision) error {
	counts := &u.job.Result.Undo
	counts.Restored += len(d.Changes)
	counts.Kept += len(d.Kept)
	for _, change := range d.Changes {
		if change.Unique {
			u.unique[change.Field] = append(u.unique[change.Field], restored{key.identity, key.recordID, string(change.New)})
		}
	}
	if slices.ContainsFunc(key.past, func(p plan.Past) bool { return p.Action == report.Create }) {
		counts.Created++
	} else if slices.ContainsFunc(key.past, func(p plan.Past) bool { return p.Action == report.Reopen }) {
		counts.Reopened++
	}
	if len(d.Changes)+len(d.Kept) == 0 {
		return nil
	}
	return u.job.List(d.Shown())
}
