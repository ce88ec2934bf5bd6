package work

import (
	"context"
	"maps"
	"slices"
	"time"

	"nesso/engine/internal/espo"
	"nesso/engine/internal/plan"
	"nesso/engine/internal/store"
	"nesso/engine/report"
)

const (
	// maxLateWrite is how long Espo may go on with a write that timed out, or with an import. It is a guess,
	// well above the time limits that hosts commonly give PHP.
	maxLateWrite = 5 * time.Minute
	// lookAgainAfter is the time given to a write whose sender was killed, and the pause between two reads.
	lookAgainAfter = 5 * time.Second
	// lateCreate is the time given to such a write when sending it again would make a twin. An import's
	// create cannot, since it keeps its id.
	lateCreate = 30 * time.Second
)

// RecoverWrites finds out, by reading Espo, what became of the writes whose answer never came. Those that
// landed join the history of the run that sent them. It gives up on the others only when Espo can no longer
// be working on them, or writing them again would make twins.
func (l *Locked) RecoverWrites(ctx context.Context) error {
	j := l.Job
	open, err := j.Store.Intents(ctx, j.Scope.ID)
	if err != nil {
		return err
	}
	uploads, err := j.Store.Uploads(ctx, j.Scope.ID)
	if err != nil || len(open)+len(uploads) == 0 {
		return err
	}
	var imports []espo.ImportRecord
	start := j.Now()
	for at := start; ; at = at.Add(lookAgainAfter) {
		if len(uploads) > 0 && j.Schema.CanImport {
			if imports, err = j.Reader.Espo.Imports(ctx); err != nil {
				return err
			}
		}
		if !importing(uploads, imports, at) {
			if open, err = l.rememberLanded(ctx, open); err != nil {
				return err
			}
			if !slices.ContainsFunc(open, func(w store.Write) bool { return at.Before(lastChance(w, start)) }) {
				break
			}
		}
		j.Progress(report.Say("bulk.step_waiting"), 0, 0)
		if err := j.Sleep(ctx, lookAgainAfter); err != nil {
			return err
		}
	}
	if err := l.abandon(ctx, open); err != nil {
		return err
	}
	if j.Schema.CanImport {
		l.newWriter(0).DiscardLeftovers(ctx, uploads, imports)
	}
	return j.loadScope(ctx)
}

// importing says whether Espo is still at work on one of the uploads. An import whose process died says so for ever.
func importing(uploads []store.Upload, imports []espo.ImportRecord, at time.Time) bool {
	return slices.ContainsFunc(imports, func(r espo.ImportRecord) bool {
		return r.Running && slices.ContainsFunc(uploads, func(u store.Upload) bool {
			return u.AttachmentID == r.AttachmentID && at.Before(u.At.Add(maxLateWrite))
		})
	})
}

// lastChance is when a write that has not landed no longer can. start is when the recovery began.
func lastChance(w store.Write, start time.Time) time.Time {
	switch {
	case !w.Intent.TimedOut.IsZero():
		// A clock that has been set back must not make the wait any longer.
		return start.Add(maxLateWrite - max(0, start.Sub(w.Intent.TimedOut)))
	case start.Sub(w.At) < maxLateWrite && w.Action == report.Create && w.RecordID == "":
		return start.Add(min(lateCreate, maxLateWrite-start.Sub(w.At)))
	case start.Sub(w.At) < maxLateWrite:
		return start.Add(lookAgainAfter)
	default:
		return start
	}
}

// rememberLanded gives the intents that are still open.
func (l *Locked) rememberLanded(ctx context.Context, intents []store.Write) ([]store.Write, error) {
	landed, open, err := l.Job.findLanded(ctx, intents)
	if err != nil || len(landed) == 0 {
		return open, err
	}
	return open, l.Update(ctx, func(tx *store.Tx) {
		for i := range landed {
			tx.Amend(&landed[i])
			tx.Land(&landed[i])
		}
	})
}

func (l *Locked) abandon(ctx context.Context, intents []store.Write) error {
	l.Job.spareIDs = map[string]string{}
	return l.Update(ctx, func(tx *store.Tx) {
		for _, w := range intents {
			if tx.Abandon(&w); w.Action == report.Create {
				l.Job.spareIDs[w.Identity] = w.RecordID
			}
		}
	})
}

// findLanded also gives a landed create its record's id, and each landed write what Espo stored of it.
func (j *Job) findLanded(ctx context.Context, intents []store.Write) (landed, open []store.Write, err error) {
	writesKey := func(w store.Write) bool {
		return w.Action == report.Create || w.Action == report.Link && !w.TakesKeyAway() || slices.ContainsFunc(w.Changes, func(c plan.Change) bool { return c.Links })
	}
	var keyed []string
	for _, w := range intents {
		if writesKey(w) {
			keyed = append(keyed, w.Identity)
		}
	}
	byKey, err := j.Reader.ByKey(ctx, keyed, plan.Attributes(j.Reader.Entity))
	if err != nil {
		return nil, nil, err
	}
	var found []store.Write
	changes := map[string][]plan.Change{}
	for _, w := range intents {
		if writesKey(w) {
			if len(byKey[w.Identity]) == 0 {
				open = append(open, w)
				continue
			}
			w.RecordID = byKey[w.Identity][0].ID()
		}
		found, changes[w.RecordID] = append(found, w), append(changes[w.RecordID], w.Changes...)
	}
	fields, byID, err := j.ReadChanged(ctx, changes)
	if err != nil {
		return nil, nil, err
	}
	for _, w := range found {
		rec, sent := byID[w.RecordID], fields.Sent(w.Action, w.Changes, w.Intent.After)
		saved := plan.Saved{Record: rec, Edited: rec.SavedByOther(j.Schema.UserID), Imported: j.Schema.CanImport}
		if !writesKey(w) && (rec == nil || !sent.Shows(saved)) {
			open = append(open, w)
			continue
		}
		if rec != nil {
			_ = sent.Learn(saved) // the row has lost its hash, so its next comparison tells of a value that was not kept
		}
		w.Changes, w.Intent.After = sent.Changes, sent.After
		landed = append(landed, w)
	}
	return landed, open, nil
}

// ForeseeRecovery lets a preview count as if RecoverWrites had run. It stores nothing.
func (j *Job) ForeseeRecovery(ctx context.Context) error {
	intents, err := j.Store.Intents(ctx, j.Scope.ID)
	if err != nil {
		return err
	}
	if j.Unrecovered, _, err = j.findLanded(ctx, intents); err != nil {
		return err
	}
	j.foreseen = map[string]plan.Memory{}
	for _, w := range j.Unrecovered {
		w.Intent.After.RecordID = w.RecordID
		j.foreseen[w.Identity] = w.Intent.After
		if w.TakesKeyAway() {
			j.foreseen[w.Identity] = plan.Memory{}
		}
		if w.Intent.Replaces != "" {
			j.foreseen[w.Intent.Replaces] = plan.Memory{}
		}
		if w.Action != report.Restore {
			j.Scope.LastNight = max(j.Scope.LastNight, w.Night)
		}
	}
	return nil
}

// Memories gives what is remembered of some keys, or would be after RecoverWrites.
func (j *Job) Memories(ctx context.Context, identities []string) (map[string]plan.Memory, error) {
	memories, err := j.Store.Memories(ctx, j.Scope.ID, identities)
	if err != nil {
		return nil, err
	}
	for _, identity := range identities {
		if memory, foreseen := j.foreseen[identity]; foreseen {
			memories[identity] = memory
		}
	}
	return memories, j.addDoubts(ctx, identities, memories)
}

// Foresee has the job go by a memory that is not stored yet, unless it foresees one for that key already.
func (j *Job) Foresee(identity string, memory plan.Memory) {
	if j.foreseen == nil {
		j.foreseen = map[string]plan.Memory{}
	}
	if _, foreseen := j.foreseen[identity]; !foreseen {
		j.foreseen[identity] = memory
	}
}

// StopForeseeing comes once what the job foresaw and doubted has been stored.
func (j *Job) StopForeseeing() { j.foreseen, j.Doubts = nil, nil }

// EachKey is Memories for every key, without its fields. An alias comes as a key that is ignored and has no record.
func (j *Job) EachKey(ctx context.Context, key func(identity string, hash plan.Hash, flags plan.Flags, known bool)) error {
	aliases := j.Reader.Aliases()
	for _, identity := range slices.Sorted(maps.Keys(aliases)) {
		key(identity, 0, plan.Ignored, false)
	}
	for _, identity := range slices.Sorted(maps.Keys(j.foreseen)) {
		if memory := j.foreseen[identity]; aliases[identity] == "" {
			key(identity, 0, memory.Flags, memory.RecordID != "")
		}
	}
	return j.Store.EachKey(ctx, j.Scope.ID, func(identity string, hash plan.Hash, flags plan.Flags, known bool) {
		if _, replaced := j.foreseen[identity]; !replaced && aliases[identity] == "" {
			if known {
				flags |= j.doubts(identity)
			}
			key(identity, hash, flags, known)
		}
	})
}
