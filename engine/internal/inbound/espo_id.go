package inbound

import (
	"context"
	"maps"
	"slices"
	"strings"

	"nesso/engine/internal/crm"
	"nesso/engine/internal/plan"
)

// maxIDLength is well above that of Espo's ids, and keeps a stray text out of a request's address.
const maxIDLength = 64

// surveyIDs notes the ids that new rows name, so that of two rows which name one record neither gets it.
func (r *run) surveyIDs() error {
	planner := r.job.Planner
	if _, named := planner.Mapping.IDColumn(); !named {
		return nil
	}
	planner.Naming = map[string][]string{}
	for row, err := range r.index.Rows() {
		if err != nil {
			return err
		}
		if id := planner.EspoID(row); id != "" {
			planner.Naming[id] = append(planner.Naming[id], row.Identity)
		}
	}
	return nil
}

// addNamed adds, to the records found by key, those that the other rows name by id.
func (r *run) addNamed(ctx context.Context, rows []plan.Values, memories map[string]plan.Memory, records map[string][]crm.Record) error {
	planner, naming := r.job.Planner, map[string][]string{}
	for _, values := range rows {
		identity := values.Row.Identity
		if id := planner.WantedID(values.Row, memories[identity], records[identity]); id != "" && len(id) <= maxIDLength {
			naming[id] = append(naming[id], identity)
		}
	}
	if len(naming) == 0 {
		return nil
	}
	found, err := r.job.Reader.ByID(ctx, slices.Sorted(maps.Keys(naming)), planner.Attributes())
	for id, rec := range found {
		for _, identity := range naming[strings.ToLower(id)] {
			records[identity] = []crm.Record{rec}
		}
	}
	return err
}
