package apply

import (
	"cmp"
	"context"
	"slices"

	"nesso/engine/internal/crm"
	"nesso/engine/internal/plan"
)

// readSaved reads the records of some writes again, a batch in one call. One that is gone is left out.
func (w *Writer) readSaved(ctx context.Context, attempts []*attempt) (map[string]plan.Saved, error) {
	var ids []string
	attributes := append(plan.Attributes(w.Entity), crm.LastSavedBy)
	for _, a := range attempts {
		if a.write.RecordID != "" {
			ids = append(ids, a.write.RecordID)
		}
		for _, attribute := range a.decision.Watched() {
			if !slices.Contains(attributes, attribute) {
				attributes = append(attributes, attribute)
			}
		}
	}
	records, err := w.ByID(ctx, ids, attributes)
	if err != nil {
		return nil, err
	}
	var partial []crm.Record
	saved := make(map[string]plan.Saved, len(records))
	for _, a := range attempts {
		rec := records[a.write.RecordID]
		if rec == nil {
			continue
		}
		if a.decision.NeedsWhole(rec) {
			partial = append(partial, rec)
		}
		saved[rec.ID()] = plan.Saved{Record: rec, Edited: rec.SavedByOther(w.Schema.UserID), Answer: a.answer}
	}
	return saved, w.Complete(ctx, partial)
}

// learnStored finds out what Espo stored of the writes that it answered with 200. An answer shows a dropped
// field and a Formula's result, but also differences that are not there, so a record that differs is read.
func (w *Writer) learnStored(ctx context.Context, attempts []*attempt) error {
	var differing []*attempt
	for _, a := range attempts {
		switch {
		case a.answer == nil:
		case a.decision.Differs(a.answer):
			differing = append(differing, a)
		default:
			a.learn(plan.Saved{Record: a.answer})
		}
	}
	saved, err := w.readSaved(context.WithoutCancel(ctx), differing)
	for _, a := range differing {
		found, ok := saved[a.write.RecordID]
		if err != nil || !ok {
			// Only a change of form is taken on trust, and the row is compared again.
			found, a.decision.After.Hash = plan.Saved{Record: a.answer, Edited: true}, 0
		}
		a.learn(found)
	}
	return err
}

// learn makes a write that has landed say what Espo stored. If Espo did not keep a value, the row is a reject.
func (a *attempt) learn(saved plan.Saved) {
	refusal := a.decision.Learn(saved)
	if a.amend(); refusal != nil {
		*a.outcome, a.err = NoWrite, cmp.Or(a.err, error(*refusal))
		a.partly = len(a.write.Changes) > 0 || a.decision.Read == nil
	}
}

// amend brings the write up to date with its decision.
func (a *attempt) amend() {
	d := a.decision
	same := func(x, y plan.Change) bool { return x.Field == y.Field && x.New == y.New }
	a.amended = a.amended || !slices.EqualFunc(a.write.Changes, d.Changes, same)
	a.write.Changes, a.write.Intent.After = slices.Clone(d.Changes), d.After
}
