package undo

import (
	"context"
	"slices"
	"strings"

	"nesso/engine/internal/crm"
	"nesso/engine/internal/plan"
	"nesso/engine/internal/store"
	"nesso/engine/report"
)

// reading is what Espo and the memory hold of a batch.
type reading struct {
	fields   plan.Fields
	records  map[string]crm.Record
	memories map[string]plan.Memory
	// shared is read only for a withdrawal.
	shared map[string]plan.Shared
}

func (u *undoing) decide(ctx context.Context, given []target) ([]plan.Decision, error) {
	tasks := make([]*task, len(given))
	for i, t := range given {
		tasks[i] = &task{target: t}
		u.underWay[t.Written] = tasks[i]
	}
	read, err := u.read(ctx, tasks)
	if err != nil {
		return nil, err
	}
	for _, t := range tasks {
		u.decideOne(t, read)
	}
	if err := u.keepTakenKeys(ctx, tasks); err != nil {
		return nil, err
	}
	if err := u.unique.findTaken(ctx, tasks); err != nil {
		return nil, err
	}
	decisions := make([]plan.Decision, len(tasks))
	for i, t := range tasks {
		if len(t.waiting) > 0 {
			u.decideOne(t, read)
		}
		t.decision.RecordID = t.RecordID
		decisions[i] = t.decision
	}
	return decisions, nil
}

// read gives each task its writes, and reads the records.
func (u *undoing) read(ctx context.Context, tasks []*task) (read reading, err error) {
	j := u.job
	identities, batch := make([]string, len(tasks)), map[store.Written]*task{}
	for i, t := range tasks {
		identities[i], batch[t.Written] = t.Identity, t
	}
	writes, err := j.Store.WritesAround(ctx, j.Scope.ID, u.span, identities)
	if err != nil {
		return read, err
	}
	for _, w := range slices.Concat(writes, j.Unrecovered) {
		if t := batch[store.Written{Identity: w.Identity, RecordID: w.RecordID}]; t != nil && (u.span.Has(&w) || w.Run < u.span.From) {
			t.writes = append(t.writes, &w)
		}
	}
	changes := map[string][]plan.Change{}
	for _, t := range tasks {
		for _, w := range t.writes {
			if u.span.Has(w) {
				t.past = append(t.past, plan.Past{Action: w.Action, Changes: w.Changes})
			}
		}
		changes[t.RecordID] = u.toRead(t)
	}
	if read.memories, err = j.Memories(ctx, identities); err != nil {
		return read, err
	}
	if u.withdraw {
		if read.shared, err = j.Store.Shared(ctx, j.Scope.ID, identities); err != nil {
			return read, err
		}
	}
	if read.fields, read.records, err = j.ReadChanged(ctx, changes); err != nil {
		return read, err
	}
	byKey := map[string][]crm.Record{}
	for _, t := range tasks {
		byKey[t.Identity] = []crm.Record{read.records[t.RecordID]}
	}
	return read, j.AskOtherSources(ctx, read.memories, byKey)
}

// toRead gives changes that name every field of a record that its decision looks at.
func (u *undoing) toRead(t *task) (changes []plan.Change) {
	for _, past := range t.past {
		for _, change := range past.Changes {
			if u.withdraw || u.covers(t, change.Field) && (past.Action != report.Create || len(u.span.Fields) > 0) {
				changes = append(changes, change)
			}
		}
	}
	for _, name := range u.job.Reader.Entity.WithdrawnBy() {
		changes = append(changes, plan.Change{Field: name})
	}
	if u.withdraw && u.rewinder.Closing != nil {
		changes = append(changes, plan.Change{Field: u.rewinder.Closing.Field.Name()})
	}
	return changes
}

func (u *undoing) decideOne(t *task, read reading) {
	entity, rec, memory := u.job.Reader.Entity, read.records[t.RecordID], read.memories[t.Identity]
	if u.freed[t.Identity] {
		memory.RecordID = ""
	}
	// Only a rewind of the withdrawal alone brings a record back. One field of it comes after that has been done.
	keyField := entity.KeyField()
	keyless := rec != nil && rec.Text(keyField) == "" && memory.RecordID != t.RecordID && t.only == ""
	if keyless && (t.did(report.Create) || !t.did(report.Withdraw) || !u.covers(t, keyField)) {
		t.decision, t.stays = plan.Decision{Row: plan.Row{Identity: t.Identity}, Action: report.Restore}, true
		u.tagged = u.tagged || u.withdraw && strings.Contains(rec.Text(entity.Own(crm.BadgeField)), u.tag)
		return
	}
	replaced := memory.RecordID != "" && memory.RecordID != t.RecordID
	withdraws := u.withdraw && t.only == "" && t.did(report.Create) && rec != nil && !replaced
	if withdraws && entity.HasOtherKey(rec) {
		u.note(t.Identity, report.Say("keys.not_withdrawn").Naming(plan.Pointers([]crm.Record{rec}, keyField)))
	} else if withdraws {
		var unedited bool
		if t.decision, unedited = u.rewinder.Withdraw(read.fields, t.Identity, t.past, memory, read.shared[t.RecordID], rec); unedited {
			return
		}
		u.note(t.Identity, report.Say("rewind.edited").Naming(plan.Pointers([]crm.Record{rec}, keyField)))
	}
	past := plan.Only(t.past, func(field string) bool {
		return u.covers(t, field) && !slices.ContainsFunc(t.waiting, func(c plan.Change) bool { return c.Field == field }) &&
			(u.rewinder != nil || t.hasLeft(field))
	})
	if u.rewinder == nil {
		t.decision = u.job.Planner.MayTakeBack(read.fields, nil, memory, rec).Undo(t.Identity, past, memory, rec)
	} else {
		t.decision = u.rewinder.Rewind(u.job.Planner.MayTakeBack(read.fields, u.rewinder.Closing, memory, rec), t.Identity, past, memory, rec)
	}
	if rec == nil && len(t.decision.Kept) > 0 {
		u.note(t.Identity, report.Say("undo.gone"))
	}
	// Writing a record that its key has left would point the memory back at it.
	if replaced && !keyless {
		t.decision.KeepAll()
	}
}

// hasLeft says whether the night wrote a field that no undo or rewind has dealt with.
func (t *task) hasLeft(field string) bool {
	return slices.ContainsFunc(t.writes, func(w *store.Write) bool {
		return w.Action != report.Restore && slices.Contains(w.Fields(), field) && !w.IsUndone(field)
	})
}

// keepTakenKeys leaves a withdrawn record as it is when another has its key by now.
func (u *undoing) keepTakenKeys(ctx context.Context, tasks []*task) error {
	var returning []*task
	var identities []string
	for _, t := range tasks {
		if t.decision.Action == report.Restore && u.movesKey(&t.decision) && !u.freed[t.Identity] {
			returning, identities = append(returning, t), append(identities, t.Identity)
		}
	}
	entity := u.job.Reader.Entity
	holders, err := u.job.Reader.ByKey(ctx, identities, plan.Attributes(entity))
	for _, t := range returning {
		// The import of a rewind that was killed may have given the key back since the record was read.
		others := slices.DeleteFunc(slices.Clone(holders[t.Identity]), func(rec crm.Record) bool { return rec.ID() == t.RecordID })
		if len(others) > 0 {
			t.decision.KeepAll()
			t.decision.Kept, t.stays = nil, true
			u.note(t.Identity, report.Say("rewind.key_taken").Naming(plan.Pointers(others, entity.KeyField())))
		}
	}
	return err
}

// withoutBadge leaves out the badge, which is Nesso's own remark and no data.
func (u *undoing) withoutBadge(changes []plan.Change) []plan.Change {
	badge := u.job.Reader.Entity.Own(crm.BadgeField)
	return slices.DeleteFunc(slices.Clone(changes), func(c plan.Change) bool { return c.Field == badge })
}
