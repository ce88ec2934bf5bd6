package engine

import (
	"context"
	"errors"
	"maps"
	"slices"

	"nesso/engine/internal/plan"
	"nesso/engine/internal/store"
	"nesso/engine/report"
)

// Undo takes back the last run that wrote anything. It puts back each field that still holds what the run
// wrote, and never deletes or closes a record. It gives ErrNothingToUndo when there is no such run.
func (e *Engine) Undo(ctx context.Context, id string, options RunOptions) (report.Undo, error) {
	j, unlock, err := e.lockedJob(ctx, id, options)
	if err != nil {
		return report.Undo{}, err
	}
	defer unlock()
	if err := j.gate(ctx, id); err != nil {
		return report.Undo{}, err
	}
	if err := j.mayHaveWritten(ctx); err != nil {
		return report.Undo{}, err
	}
	result, err := e.newResult()
	if err != nil {
		return report.Undo{}, err
	}
	undid := false
	err = j.gesture(ctx, report.UndoRun, func() error {
		if undid = j.scope.Undoable(); !undid {
			j.note(ErrNothingToUndo)
			return nil
		}
		defer func() { j.note(result.Undo.Sentences()...) }()
		return j.undo(ctx, result)
	})
	if err == nil && !undid {
		err = ErrNothingToUndo
	}
	return result.Undo, errors.Join(err, result.Close())
}

// mayHaveWritten gives ErrNothingToUndo when that is known without asking Espo.
func (j *job) mayHaveWritten(ctx context.Context) error {
	intents, err := j.db.Intents(ctx, j.scope.ID)
	if err == nil && len(intents) == 0 && !j.scope.Undoable() {
		return ErrNothingToUndo
	}
	return err
}

func (j *job) undo(ctx context.Context, result *Result) error {
	night := j.scope.LastNight
	// The rows that the cursor has passed must be read again for the next run to compare them.
	j.scope.State.Cursor = ""
	if err := j.startWriting(ctx, night); err != nil {
		return err
	}
	if err := j.db.Update(ctx, func(tx *store.Tx) { tx.DropRetriesOf(j.scope.ID, night) }); err != nil {
		return err
	}
	if err := j.planUndo(ctx, result); err != nil {
		return err
	}
	if j.writer.Stumble != nil {
		return j.writer.Stumble
	}
	return j.db.Update(ctx, func(tx *store.Tx) { tx.FinishUndo(j.scope.ID, night) })
}

// PreviewUndo says what Undo would put back and keep, and changes nothing. The caller closes the result.
func (e *Engine) PreviewUndo(ctx context.Context, id string, options RunOptions) (*Result, error) {
	j, err := e.runnableJob(ctx, id, options)
	if err != nil {
		return nil, err
	}
	if err := j.mayHaveWritten(ctx); err != nil {
		return nil, err
	}
	if err := j.connect(ctx); err != nil {
		return nil, err
	}
	if err := j.foreseeIntents(ctx); err != nil {
		return nil, err
	}
	if !j.scope.Undoable() {
		return nil, ErrNothingToUndo
	}
	result, err := e.newResult()
	if err != nil {
		return nil, err
	}
	if err := j.planUndo(ctx, result); err != nil {
		return nil, errors.Join(err, result.Close())
	}
	result.Notes = j.notes
	return result, nil
}

// undoing is an undo, or its preview, under way.
type undoing struct {
	*job
	result *Result
	// planned holds the current batch, by identity.
	planned map[string]keyUndo
	// apart holds, by field, the keys whose write Espo refused as a whole. One old value that it no longer
	// takes, such as a deleted company, must not hold back the others.
	apart map[string][]keyUndo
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

func (j *job) planUndo(ctx context.Context, result *Result) error {
	identities, err := j.db.KeysToUndo(ctx, j.scope.ID, j.scope.LastNight)
	if err != nil {
		return err
	}
	for _, w := range j.unsettled {
		i, listed := slices.BinarySearch(identities, w.Identity)
		switch {
		case w.Night != j.scope.LastNight:
		case w.Action == report.Restore && listed:
			identities = slices.Delete(identities, i, i+1)
		case w.Action != report.Restore && !listed:
			identities = slices.Insert(identities, i, w.Identity)
		}
	}
	u := &undoing{job: j, result: result, apart: map[string][]keyUndo{}, unique: map[string][]restored{}}
	step, finish := report.Say("step.undoing"), func(decisions []plan.Decision) error { return u.finish(ctx, decisions) }
	err = carryOutAll(ctx, j, step, identities, u.decideKeys, finish)
	for _, field := range slices.Sorted(maps.Keys(u.apart)) {
		if err == nil {
			err = carryOutAll(ctx, j, step, u.apart[field], u.decide, finish)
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
	holders, err := u.reader.Holders(ctx, field, values)
	for _, r := range u.unique[field] {
		others := slices.DeleteFunc(slices.Clone(holders[plan.ClaimOf(field, r.value)]), func(other report.Record) bool { return undone[other.ID] })
		if r.value != "" && len(others) > 0 {
			u.result.Undo.Duplicates++
			u.note(report.Say("undo.duplicate").With("key", r.identity).With("field", field).With("value", r.value).With("records", plan.Names(others)))
		}
	}
	return err
}

func (u *undoing) decideKeys(ctx context.Context, identities []string) ([]plan.Decision, error) {
	writes, err := u.db.WritesToUndo(ctx, u.scope.ID, u.scope.LastNight, identities)
	if err != nil {
		return nil, err
	}
	keys := make([]keyUndo, len(identities))
	for i, identity := range identities {
		keys[i].identity = identity
	}
	for _, w := range slices.Concat(writes, u.unsettled) {
		if i, found := slices.BinarySearch(identities, w.Identity); found && w.Night == u.scope.LastNight {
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
	memories, err := u.memories(ctx, identities)
	if err != nil {
		return nil, err
	}
	fields, records, err := u.readChanged(ctx, changes)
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
				u.apart[change.Field] = append(u.apart[change.Field], alone)
			}
		case d.Reject != nil:
			d.Kept = append(key.decision.Kept, key.decision.Changes...)
			u.note(report.Say("undo.refused").With("key", key.identity).Because(d.Reject.Message))
			fallthrough
		case d.Patch == nil:
			unwritten = append(unwritten, key.identity)
		}
		if err := u.count(key, d); err != nil {
			return err
		}
	}
	if u.writer == nil {
		return nil
	}
	return u.db.Update(ctx, func(tx *store.Tx) {
		for _, identity := range unwritten {
			tx.MarkUndone(u.scope.ID, u.writer.Night, identity)
		}
	})
}

func (u *undoing) count(key keyUndo, d plan.Decision) error {
	counts := &u.result.Undo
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
	return u.result.rows.Add(d.Shown())
}
