package drift

import (
	"context"
	"maps"
	"slices"

	"nesso/engine/internal/crm"
	"nesso/engine/internal/espo"
	"nesso/engine/internal/plan"
	"nesso/engine/internal/store"
	"nesso/engine/internal/work"
)

// findLostWrites notices an Espo that has gone back in time. If it lost any write it lost the latest, so one
// page of them is enough. A lost create looks like a record that was deleted, and is left to the census.
func (l *Look) findLostWrites(ctx context.Context) error {
	j := l.job
	latest, err := j.Store.LatestChanges(ctx, j.Scope.ID, work.BatchSize-1)
	if err != nil {
		return err
	}
	writes := map[string]store.SignedWrite{}
	for _, w := range slices.Backward(latest) {
		if w.Turn >= max(1, l.last.LostBefore) {
			writes[w.RecordID] = w
		}
	}
	ids := slices.Collect(maps.Keys(writes))
	if l.last.Newest != "" {
		ids = append(ids, l.last.Newest)
	}
	records, err := j.Reader.ByID(ctx, ids, keyedRecords(j).Select)
	if err != nil {
		return err
	}
	switch newest := records[l.last.Newest]; {
	case newest == nil && l.last.Newest != "":
		// It was deleted, or a restore took it away along with earlier saves that the memory relies on.
		l.all |= plan.Doubted
	case newest.Text("modifiedAt") != "" && newest.Text("modifiedAt") < l.last.NewestAt:
		l.all |= plan.Lost
		return nil
	}
	older := map[string][]plan.Change{}
	for id, w := range writes {
		if rec := records[id]; rec != nil && l.predates(rec, w.Turn) {
			older[id] = w.Changes
		}
	}
	// Clocks can be wrong, and an undo is not signed, so the values have the last word.
	fields, records, err := j.ReadChanged(ctx, older)
	for id, rec := range records {
		if slices.ContainsFunc(older[id], func(c plan.Change) bool { return fields[c.Field] != nil && !fields.Holds(rec, c) }) {
			l.all |= plan.Lost
		}
	}
	return err
}

// findNewest is for a run that compares every row, and so comes to rely on saves of any age. A restore that
// loses one of them also loses the newest.
func (l *Look) findNewest(ctx context.Context) error {
	j := l.job
	if l.next.Newest, l.next.NewestAt = "", ""; !readable(j, "modifiedAt") {
		return nil
	}
	// A time that is still to come is a wrong clock's, and the record's next save would look like a loss.
	past := keyedRecords(j).And(espo.Below("modifiedAt", stamp(l.next.At.Add(slowSave))))
	newest, err := j.Reader.Espo.Last(ctx, j.Reader.Entity.Name, "modifiedAt", past)
	l.next.Newest, l.next.NewestAt = newest.ID(), newest.Text("modifiedAt")
	return err
}

// predates says whether a record seems not to have been saved since a turn began.
func (l *Look) predates(rec crm.Record, turn plan.Turn) bool {
	j := l.job
	if signed := plan.SignatureOf(j.Reader.Entity, rec); signed.Integration == j.Integration.ID && plan.SavedBy(rec) == j.Schema.UserID {
		return signed.Turn < turn
	}
	at := rec.Text("modifiedAt")
	return at != "" && at < stamp(turn.Time())
}
