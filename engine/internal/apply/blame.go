package apply

import (
	"cmp"
	"context"
	"slices"

	"nesso/engine/internal/crm"
	"nesso/engine/internal/espo"
	"nesso/engine/internal/plan"
	"nesso/engine/internal/store"
	"nesso/engine/report"
)

// maxTrialSaves is how many records may fail to be saved as they are before Espo is taken to be down.
const maxTrialSaves = 3

func (a *attempt) metServerError() bool {
	return *a.outcome == Unknown && espo.KindOf(a.err) == espo.Internal
}

// blameRows tells a row on which Espo always fails, which would hold its file back night after night, from an
// outage, which must. A bare 500 does not say which it is. A row is to blame when it failed in an earlier
// run too, and fails once more right after Espo has saved a record. Several rows that fail together are not
// blamed unless others are fine, since Espo may be failing on every create, or on a field that all of them write.
func (w *Writer) blameRows(ctx context.Context, attempts []*attempt, othersAreFine bool) error {
	failed := slices.DeleteFunc(slices.Clone(attempts), func(a *attempt) bool { return !a.metServerError() })
	othersAreFine = othersAreFine || slices.ContainsFunc(attempts, func(a *attempt) bool { return *a.outcome == Landed })
	if len(failed) > 1 && !othersAreFine {
		return nil
	}
	failed = slices.DeleteFunc(failed, func(a *attempt) bool { return !a.decision.FailedBefore })
	failed, err := w.notLanded(ctx, failed)
	if err != nil || len(failed) == 0 {
		return err
	}
	if saves, err := w.savesARecord(ctx, failed); !saves {
		return err
	}
	err = w.sendEach(ctx, failed)
	for _, a := range failed {
		a.blamed = err == nil && a.metServerError()
	}
	return err
}

// notLanded gives the writes that can be sent again. Espo may have failed only after saving.
func (w *Writer) notLanded(ctx context.Context, failed []*attempt) (left []*attempt, err error) {
	var creates []string
	for _, a := range failed {
		if a.decision.Read == nil {
			creates = append(creates, a.write.Identity)
		}
	}
	created, err := w.ByKey(ctx, creates, plan.Attributes(w.Entity))
	if err != nil {
		return nil, err
	}
	for _, a := range failed {
		if found := created[a.write.Identity]; len(found) > 0 {
			a.write.RecordID = found[0].ID()
		}
	}
	all, err := w.readSaved(ctx, failed)
	if err != nil {
		return nil, err
	}
	for _, a := range failed {
		if saved, found := all[a.write.RecordID]; found && (a.decision.Read == nil || a.decision.Shows(saved)) {
			*a.outcome, a.err = Landed, nil
			a.learn(saved)
		} else {
			left = append(left, a)
		}
	}
	return left, nil
}

// savesARecord has Espo save a record as it is. It takes one that Nesso was the last to save, so that no person's
// name is taken off their edit, and one of the failed writes' own only when there is no other.
func (w *Writer) savesARecord(running context.Context, failed []*attempt) (bool, error) {
	user := w.Schema.UserID
	ours := espo.Or(espo.Equals(crm.LastSavedBy, user), espo.And(espo.IsNull(crm.LastSavedBy), espo.Equals("createdById", user)))
	records, _, err := w.Espo.Page(running, w.Entity.Name, "id", espo.Query{Select: plan.Attributes(w.Entity), Where: []espo.Filter{ours}})
	if err != nil {
		return false, err
	}
	own := func(rec crm.Record) int {
		return slices.IndexFunc(failed, func(a *attempt) bool { return a.write.RecordID == rec.ID() })
	}
	slices.SortStableFunc(records, func(a, b crm.Record) int { return cmp.Compare(own(a), own(b)) })
	ctx, held := w.gated(running)
	for _, rec := range records[:min(len(records), maxTrialSaves)] {
		answer, err := w.Espo.Put(ctx, w.Entity.Name, rec.ID(), nil, 0)
		if *held {
			return false, err
		}
		if err == nil {
			if i := own(rec); i >= 0 && failed[i].version == rec.Version() {
				failed[i].version = answer.Version()
			}
			return true, nil
		}
	}
	return false, nil
}

// noteServerError makes a reject of a row that is to blame for a bare 500, and an error of the run of any other.
func (w *Writer) noteServerError(tx *store.Tx, a *attempt) {
	switch {
	case !a.metServerError():
	case a.blamed:
		*a.outcome = NoWrite
		w.refuse(a)
	default:
		tx.Flag(w.Scope, a.write.Identity, plan.FailedBefore, 0)
		if w.ServerError == nil {
			w.ServerError = report.Say("run.stumbled").With("key", a.write.Identity).Because(a.err)
		}
	}
}
