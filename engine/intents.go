package engine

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
	// lingering is how long Espo may go on with a write that timed out, or with an import. It is a guess,
	// well above the time limits that hosts commonly give PHP.
	lingering = 5 * time.Minute
	// secondLook is the time given to a write whose sender was cut off, and the pause between two looks.
	secondLook = 5 * time.Second
)

// settleIntents finds out, by reading Espo, what became of the writes whose answer never came. Those that
// landed join the history of the run that sent them. It gives up on the others only when Espo can no longer
// be working on them, or writing them again would make twins.
func (j *job) settleIntents(ctx context.Context) error {
	open, err := j.db.Intents(ctx, j.scope.ID)
	if err != nil {
		return err
	}
	uploads, err := j.db.Uploads(ctx, j.scope.ID)
	if err != nil || len(open)+len(uploads) == 0 {
		return err
	}
	var imports []espo.ImportRecord
	start := j.now()
	for at := start; ; at = at.Add(secondLook) {
		if len(uploads) > 0 && j.schema.CanImport {
			if imports, err = j.espo.Imports(ctx); err != nil {
				return err
			}
		}
		if !importing(uploads, imports, at) {
			if open, err = j.rememberLanded(ctx, open); err != nil {
				return err
			}
			if !slices.ContainsFunc(open, func(w store.Write) bool { return at.Before(lastChance(w, start)) }) {
				break
			}
		}
		j.progress(report.Say("bulk.step_waiting"), 0, 0)
		if err := j.sleep(ctx, secondLook); err != nil {
			return err
		}
	}
	if err := j.abandon(ctx, open); err != nil {
		return err
	}
	if j.schema.CanImport {
		j.newWriter(0).DiscardLeftovers(ctx, uploads, imports)
	}
	return j.loadScope(ctx)
}

// importing says whether Espo is still at work on one of the uploads. An import whose process died says so for ever.
func importing(uploads []store.Upload, imports []espo.ImportRecord, at time.Time) bool {
	return slices.ContainsFunc(imports, func(r espo.ImportRecord) bool {
		return r.Running && slices.ContainsFunc(uploads, func(u store.Upload) bool {
			return u.AttachmentID == r.AttachmentID && at.Before(u.At.Add(lingering))
		})
	})
}

// lastChance is when a write that has not landed no longer can. start is when the settling began.
func lastChance(w store.Write, start time.Time) time.Time {
	switch {
	case !w.Intent.TimedOut.IsZero():
		// A clock that has been set back must not make the wait any longer.
		return start.Add(lingering - max(0, start.Sub(w.Intent.TimedOut)))
	case start.Sub(w.At) < lingering:
		return start.Add(secondLook)
	default:
		return start
	}
}

// rememberLanded gives the intents that are still open.
func (j *job) rememberLanded(ctx context.Context, intents []store.Write) ([]store.Write, error) {
	landed, open, err := j.findLanded(ctx, intents)
	if err != nil || len(landed) == 0 {
		return open, err
	}
	return open, j.db.Update(ctx, func(tx *store.Tx) {
		for i := range landed {
			tx.Land(&landed[i])
		}
	})
}

func (j *job) abandon(ctx context.Context, intents []store.Write) error {
	j.spareIDs = map[string]string{}
	return j.db.Update(ctx, func(tx *store.Tx) {
		for _, w := range intents {
			if tx.Abandon(&w); w.Action == report.Create {
				j.spareIDs[w.Identity] = w.RecordID
			}
		}
	})
}

// findLanded also gives a landed create its record's id.
func (j *job) findLanded(ctx context.Context, intents []store.Write) (landed, open []store.Write, err error) {
	writesKey := func(w store.Write) bool { return w.Action == report.Create || w.Action == report.Link }
	var keyed []string
	changes := map[string][]plan.Change{}
	for _, w := range intents {
		if writesKey(w) {
			keyed = append(keyed, w.Identity)
		} else {
			changes[w.RecordID] = append(changes[w.RecordID], w.Changes...)
		}
	}
	byKey, err := j.reader.ByKey(ctx, keyed, plan.Attributes(j.reader.Entity))
	if err != nil {
		return nil, nil, err
	}
	fields, byID, err := j.readChanged(ctx, changes)
	if err != nil {
		return nil, nil, err
	}
	for _, w := range intents {
		// One field is proof enough: a person may have changed the others since.
		holds := func(c plan.Change) bool { return fields.Holds(byID[w.RecordID], c) }
		switch found := byKey[w.Identity]; {
		case writesKey(w) && len(found) > 0:
			w.RecordID = found[0].ID()
			landed = append(landed, w)
		case !writesKey(w) && byID[w.RecordID] != nil && slices.ContainsFunc(w.Changes, holds):
			landed = append(landed, w)
		default:
			open = append(open, w)
		}
	}
	return landed, open, nil
}

// foreseeIntents is settleIntents for a job that only looks: it stores nothing, and goes on as if it had.
func (j *job) foreseeIntents(ctx context.Context) error {
	intents, err := j.db.Intents(ctx, j.scope.ID)
	if err != nil {
		return err
	}
	if j.unsettled, _, err = j.findLanded(ctx, intents); err != nil {
		return err
	}
	j.foreseen = map[string]plan.Memory{}
	for _, w := range j.unsettled {
		w.Intent.After.RecordID = w.RecordID
		j.foreseen[w.Identity] = w.Intent.After
		if w.Intent.Replaces != "" {
			j.foreseen[w.Intent.Replaces] = plan.Memory{}
		}
		if w.Action != report.Restore {
			j.scope.LastNight = max(j.scope.LastNight, w.Night)
		}
	}
	return nil
}

// memories gives what is remembered of some keys, or would be once the intents were settled.
func (j *job) memories(ctx context.Context, identities []string) (map[string]plan.Memory, error) {
	memories, err := j.db.Memories(ctx, j.scope.ID, identities)
	maps.Copy(memories, j.foreseen)
	return memories, err
}

// eachKey is memories for every key, without its fields.
func (j *job) eachKey(ctx context.Context, key func(identity string, hash plan.Hash, flags plan.Flags, known bool)) error {
	for _, identity := range slices.Sorted(maps.Keys(j.foreseen)) {
		memory := j.foreseen[identity]
		key(identity, 0, memory.Flags, memory.RecordID != "")
	}
	return j.db.EachKey(ctx, j.scope.ID, func(identity string, hash plan.Hash, flags plan.Flags, known bool) {
		if _, replaced := j.foreseen[identity]; !replaced {
			key(identity, hash, flags, known)
		}
	})
}
