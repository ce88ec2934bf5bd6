package engine

import (
	"context"
	"errors"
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
	return result, nil
}

// undoing is an undo, or its preview, under way.
type undoing struct {
	*job
	result *Result
	// past and planned hold the current batch's writes and decisions, by identity.
	past    map[string][]plan.Past
	planned map[string]plan.Decision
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
	u := &undoing{job: j, result: result}
	return carryOutAll(ctx, j, report.Say("step.undoing"), identities, u.decide, func(decisions []plan.Decision) error {
		return u.finish(ctx, decisions)
	})
}

func (u *undoing) decide(ctx context.Context, identities []string) ([]plan.Decision, error) {
	writes, err := u.db.WritesToUndo(ctx, u.scope.ID, u.scope.LastNight, identities)
	if err != nil {
		return nil, err
	}
	for _, w := range u.unsettled {
		if w.Night == u.scope.LastNight && slices.Contains(identities, w.Identity) {
			writes = append(writes, w)
		}
	}
	memories, err := u.memories(ctx, identities)
	if err != nil {
		return nil, err
	}
	u.past, u.planned = map[string][]plan.Past{}, map[string]plan.Decision{}
	recordOf, changes := map[string]string{}, map[string][]plan.Change{}
	for _, w := range writes {
		u.past[w.Identity], recordOf[w.Identity] = append(u.past[w.Identity], plan.Past{Action: w.Action, Changes: w.Changes}), w.RecordID
		if w.Action != report.Create {
			changes[w.RecordID] = append(changes[w.RecordID], w.Changes...)
		}
	}
	fields, records, err := u.readChanged(ctx, changes)
	if err != nil {
		return nil, err
	}
	decisions := make([]plan.Decision, len(identities))
	for i, identity := range identities {
		decisions[i] = fields.Undo(identity, u.past[identity], memories[identity], records[recordOf[identity]])
		u.planned[identity] = decisions[i]
	}
	return decisions, nil
}

func (u *undoing) finish(ctx context.Context, decisions []plan.Decision) error {
	counts := &u.result.Undo
	for _, d := range decisions {
		identity := d.Row.Identity
		if d.Reject != nil {
			planned := u.planned[identity]
			d.Kept = append(planned.Kept, planned.Changes...)
			u.note(report.Say("undo.refused").With("key", identity).Because(d.Reject.Message))
		}
		counts.Restored += len(d.Changes)
		counts.Kept += len(d.Kept)
		if slices.ContainsFunc(u.past[identity], func(p plan.Past) bool { return p.Action == report.Create }) {
			counts.Created++
		} else if slices.ContainsFunc(u.past[identity], func(p plan.Past) bool { return p.Action == report.Reopen }) {
			counts.Reopened++
		}
		if len(d.Changes)+len(d.Kept) == 0 {
			continue
		}
		if err := u.result.rows.Add(d.Shown()); err != nil {
			return err
		}
	}
	if u.writer == nil {
		return nil
	}
	return u.db.Update(ctx, func(tx *store.Tx) {
		for _, d := range decisions {
			if d.Patch == nil {
				tx.MarkUndone(u.scope.ID, u.writer.Night, d.Row.Identity)
			}
		}
	})
}
