package apply

import (
	"context"
	"encoding/json"
	"slices"

	"nesso/engine/internal/crm"
	"nesso/engine/internal/espo"
)

// readAgain reads a record just before its update, where Espo's version number is no guard: on an entity that
// keeps none, and for opt-outs, which an unsubscribe link sets without saving the record. It says whether
// something that the update writes has changed since the decision.
func (w *Writer) readAgain(ctx context.Context, a *attempt) (now crm.Record, changed bool, err error) {
	d := a.decision
	if d.Read == nil || a.imported || w.Entity.Versioned && !slices.ContainsFunc(reachFields, d.Patch.Has) {
		return nil, false, nil
	}
	if now, err = w.Espo.Get(ctx, w.Entity.Name, a.write.RecordID); espo.KindOf(err) == espo.NotFound {
		return nil, true, nil
	}
	for attribute := range d.Patch {
		changed = changed || d.Read.Has(attribute) && now.Has(attribute) && !sameAttribute(d.Read, now, attribute)
	}
	return now, changed, err
}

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
