package engine

import (
	"context"
	"slices"

	"nesso/engine/internal/plan"
	"nesso/engine/internal/store"
	"nesso/engine/report"
)

// settleIntents finds out, by reading Espo, what became of the writes whose answer never came. Those that
// landed join the history of the run that sent them.
func (j *job) settleIntents(ctx context.Context) error {
	intents, err := j.db.Intents(ctx, j.scope.ID)
	if err != nil || len(intents) == 0 {
		return err
	}
	for batch := range slices.Chunk(intents, batchSize) {
		landed, err := j.findLanded(ctx, batch)
		if err != nil {
			return err
		}
		err = j.db.Update(ctx, func(tx *store.Tx) {
			for i := range batch {
				if landed[i] {
					tx.Land(&batch[i])
				} else {
					tx.Abandon(&batch[i])
				}
			}
		})
		if err != nil {
			return err
		}
	}
	return j.loadScope(ctx)
}

// findLanded also gives a landed create its record's id.
func (j *job) findLanded(ctx context.Context, intents []store.Write) ([]bool, error) {
	var keyed []string
	changes := map[string][]plan.Change{}
	for _, w := range intents {
		if w.Action == report.Create || w.Action == report.Link {
			keyed = append(keyed, w.Identity)
		} else {
			changes[w.RecordID] = append(changes[w.RecordID], w.Changes...)
		}
	}
	byKey, err := j.reader.ByKey(ctx, keyed, plan.Attributes(j.reader.Entity))
	if err != nil {
		return nil, err
	}
	fields, byID, err := j.readChanged(ctx, changes)
	if err != nil {
		return nil, err
	}
	landed := make([]bool, len(intents))
	for i := range intents {
		w := &intents[i]
		if w.Action == report.Create || w.Action == report.Link {
			if found := byKey[w.Identity]; len(found) > 0 {
				landed[i], w.RecordID = true, found[0].ID()
			}
		} else if rec := byID[w.RecordID]; rec != nil {
			// One field is proof enough: a person may have changed the others since.
			landed[i] = slices.ContainsFunc(w.Changes, func(c plan.Change) bool { return fields.Holds(rec, c) })
		}
	}
	return landed, nil
}
