package apply

import (
	"context"
	"encoding/json"
	"slices"

	"nesso/engine/internal/crm"
	"nesso/engine/internal/espo"
)

// changedSinceRead reads a record again, just before its update, where Espo's version number is no guard:
// on an entity that keeps none, and for opt-outs, which an unsubscribe link sets without saving the record.
func (w *Writer) changedSinceRead(ctx context.Context, a *attempt) (bool, error) {
	d := a.decision
	listsReach := slices.ContainsFunc(reachFields, func(field string) bool { return d.Patch.Has(field + "Data") })
	if d.Read == nil || a.imported || w.Entity.Versioned && !listsReach {
		return false, nil
	}
	now, err := w.Espo.Get(ctx, w.Entity.Name, a.write.RecordID)
	if espo.KindOf(err) == espo.NotFound {
		return true, nil
	}
	for attribute := range d.Patch {
		if d.Read.Has(attribute) && now.Has(attribute) && !sameAttribute(d.Read, now, attribute) {
			return true, nil
		}
	}
	return false, err
}

// reachFields hold e-mail addresses and phone numbers, which Espo shares among the records that have them.
var reachFields = []string{"emailAddress", "phoneNumber"}

// sameAttribute allows for a list and a whole record, which order ids and spell an empty list differently.
func sameAttribute(a, b crm.Record, attribute string) bool {
	spelt := func(rec crm.Record) string {
		var items []json.RawMessage
		if json.Unmarshal(rec[attribute], &items) != nil {
			return rec.Text(attribute)
		}
		slices.SortFunc(items, slices.Compare)
		return string(slices.Concat(items...))
	}
	return spelt(a) == spelt(b)
}
