package apply

import (
	"context"
	"errors"

	"nesso/engine/internal/crm"
	"nesso/engine/internal/espo"
	"nesso/engine/internal/plan"
	"nesso/engine/report"
)

// errCreated ends a create that turns out to have landed, although Espo answered "too many requests".
var errCreated = errors.New("created already")

// create is not sent again, nor past Espo's own check for duplicates, while its key is on a record.
func (w *Writer) create(ctx context.Context, a *attempt) (answer crm.Record, err error) {
	var landed crm.Record
	checked := espo.WithTwinCheck(ctx, func(mayHaveLanded bool) error {
		identity := a.write.Identity
		found, err := w.ByKey(ctx, []string{identity}, plan.WithAuthor(w.Entity, plan.Attributes(w.Entity)))
		if err != nil {
			return &espo.Error{Kind: espo.Unavailable, Message: report.Explain(err), Unsure: mayHaveLanded}
		}
		if len(found[identity]) == 0 {
			return nil
		}
		twin := found[identity][0]
		if err := w.MetTwin(twin); err != nil {
			return &espo.Error{Kind: espo.Unavailable, Message: report.Explain(err)}
		}
		if mayHaveLanded {
			landed = twin
			return errCreated
		}
		return &espo.Error{Kind: espo.Modified, Message: report.Say("espo.modified")}
	})
	if answer, err = w.Espo.Post(checked, w.Entity.Name, a.body(nil)); errors.Is(err, errCreated) {
		return landed, nil
	}
	return answer, err
}
