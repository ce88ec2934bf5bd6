package prepare

import (
	"context"
	"net/http"

	"nesso/engine/internal/crm"
	"nesso/engine/report"
)

// planVersions has Espo refuse a save of a record that has changed since it was read.
func (w *Work) planVersions(entity *crm.Entity) {
	if entity.Versioned {
		return
	}
	w.add(report.Say("prepare.add_versions").With("entity", entity.Name), func(ctx context.Context) error {
		body := struct {
			Name string `json:"name"`
			On   bool   `json:"optimisticConcurrencyControl"`
		}{entity.Name, true}
		return w.admin.Call(ctx, http.MethodPost, "EntityManager/action/updateEntity", body, nil)
	})
}
