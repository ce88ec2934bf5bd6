package undo

import (
	"context"
	"slices"

	"nesso/engine/internal/crm"
	"nesso/engine/internal/plan"
	"nesso/engine/internal/store"
	"nesso/engine/internal/work"
	"nesso/engine/report"
)

// uniqueValues keeps a value such as a VAT number from going back while another record has it. That record may
// be about to give it up, so the field waits until all the others have gone back.
type uniqueValues struct {
	job *work.Job
	// fields are those that are unique today. The history marks the changes that were.
	fields []string
	// holders are the records known to have a value, or to be getting it back.
	holders map[plan.Claim][]report.Record
	// released are the values that records have given up, which Espo cannot show to a preview.
	released map[holding]bool
	waiting  map[string][]waiter
}

type holding struct {
	recordID string
	claim    plan.Claim
}

// waiter is a field that waits for its old value to be free.
type waiter struct {
	task
	change plan.Change
}

func newUniqueValues(j *work.Job) uniqueValues {
	entity := j.Reader.Entity
	fields := []string{entity.Own(crm.VATField), entity.Own(crm.FiscalCodeField)}
	for _, row := range j.Integration.Mapping {
		if row.Unique != nil && *row.Unique {
			fields = append(fields, row.Field)
		} else if row.Unique != nil {
			fields = slices.DeleteFunc(fields, func(field string) bool { return field == row.Field })
		}
	}
	return uniqueValues{j, fields, map[plan.Claim][]report.Record{}, map[holding]bool{}, map[string][]waiter{}}
}

func wanted(c plan.Change) plan.Claim { return plan.ClaimOf(c.Field, string(c.New)) }

// findTaken sets aside, in each task, the changes whose value another record has.
func (v *uniqueValues) findTaken(ctx context.Context, tasks []*task) error {
	inDoubt := func(t *task) []plan.Change {
		return slices.DeleteFunc(slices.Clone(t.decision.Changes), func(c plan.Change) bool {
			return t.free || !c.Unique || c.New == "" || wanted(c) == plan.ClaimOf(c.Field, string(c.Old))
		})
	}
	values := map[string][]string{}
	for _, t := range tasks {
		for _, change := range inDoubt(t) {
			values[change.Field] = append(values[change.Field], string(change.New))
		}
	}
	for field, some := range values {
		found, err := v.job.Reader.Holders(ctx, field, some)
		if err != nil {
			return err
		}
		for claim, records := range found {
			v.hold(claim, records...)
		}
	}
	for _, t := range tasks {
		for _, change := range inDoubt(t) {
			if !v.take(t, change) {
				t.waiting = append(t.waiting, change)
			}
		}
	}
	return nil
}

func (v *uniqueValues) hold(claim plan.Claim, records ...report.Record) {
	for _, record := range records {
		if !slices.ContainsFunc(v.holders[claim], func(r report.Record) bool { return r.ID == record.ID }) {
			v.holders[claim] = append(v.holders[claim], record)
		}
	}
}

func (v *uniqueValues) others(t *task, change plan.Change) []report.Record {
	claim := wanted(change)
	return slices.DeleteFunc(slices.Clone(v.holders[claim]), func(r report.Record) bool {
		return r.ID == t.RecordID || v.released[holding{r.ID, claim}]
	})
}

// take gives a record its old value, if no other has it.
func (v *uniqueValues) take(t *task, change plan.Change) bool {
	if len(v.others(t, change)) > 0 {
		return false
	}
	v.hold(wanted(change), report.Record{ID: t.RecordID, Name: t.decision.Name})
	return true
}

func (v *uniqueValues) wait(t *task) {
	for _, change := range t.waiting {
		alone := task{target: target{t.Written, change.Field, true}, writes: t.writes, decision: plan.Decision{Name: t.decision.Name}}
		v.waiting[change.Field] = append(v.waiting[change.Field], waiter{alone, change})
	}
}

// release notes the values that a decision has taken off its record.
func (v *uniqueValues) release(d *plan.Decision) {
	for _, change := range d.Changes {
		if old := plan.ClaimOf(change.Field, string(change.Old)); old != wanted(change) && (change.Unique || slices.Contains(v.fields, change.Field)) {
			v.released[holding{d.RecordID, old}] = true
		}
	}
}

// next parts the waiters that can go back now from the rest. When none can, those that only wait for each other
// go together, as two records whose numbers were swapped do.
func (v *uniqueValues) next(waiters []waiter) (ready []target, rest []waiter) {
	leaving := map[string]bool{}
	for _, w := range waiters {
		if v.take(&w.task, w.change) {
			ready = append(ready, w.target)
		} else {
			rest, leaving[w.RecordID] = append(rest, w), true
		}
	}
	if len(ready) > 0 {
		return ready, rest
	}
	for blocked := true; blocked; {
		blocked = false
		claimed := map[plan.Claim]bool{}
		for _, w := range waiters {
			stays := func(r report.Record) bool { return !leaving[r.ID] }
			if leaving[w.RecordID] && (claimed[wanted(w.change)] || slices.ContainsFunc(v.others(&w.task, w.change), stays)) {
				leaving[w.RecordID], blocked = false, true
			}
			claimed[wanted(w.change)] = true
		}
	}
	rest = nil
	for _, w := range waiters {
		if leaving[w.RecordID] {
			v.hold(wanted(w.change), report.Record{ID: w.RecordID, Name: w.decision.Name})
			ready = append(ready, w.target)
		} else {
			rest = append(rest, w)
		}
	}
	return ready, rest
}

// runWaiting puts back the values of one field that have become free, and keeps the field where they have not.
func (u *undoing) runWaiting(ctx context.Context, field string) error {
	ready, rest := u.unique.next(u.unique.waiting[field])
	for ; len(ready) > 0; ready, rest = u.unique.next(rest) {
		if err := u.run(ctx, ready); err != nil {
			return err
		}
	}
	// The other record may be one that Espo refused to put back, and then the field has to wait for it.
	final := u.job.Result.Undo.Refused == 0
	var flipped []*store.Write
	for _, w := range rest {
		u.job.Result.Undo.Duplicates++
		u.note(w.Identity, report.Say("undo.duplicate").With("field", field).With("value", string(w.change.New)).Naming(u.unique.others(&w.task, w.change)))
		if final {
			flipped = append(flipped, u.flip(&w.task, nil)...)
		}
		kept := plan.Decision{Row: plan.Row{Identity: w.Identity}, Action: report.Restore, Name: w.decision.Name, RecordID: w.RecordID, Kept: []plan.Change{w.change}}
		if err := u.count(&w.task, &kept); err != nil {
			return err
		}
	}
	return u.saveFlips(ctx, flipped)
}
