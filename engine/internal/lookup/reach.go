package lookup

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"nesso/engine/internal/crm"
	"nesso/engine/internal/espo"
)

// ReachFlags are what Espo keeps on an e-mail address or a phone number itself.
type ReachFlags struct{ OptOut, Invalid bool }

// Reach gives, by their lower case, the flags of those addresses or numbers that some record in the API user's
// sight holds. Espo does not let it list the addresses themselves.
func (r Reader) Reach(ctx context.Context, field string, values []string) (map[string]ReachFlags, error) {
	held := map[string]ReachFlags{}
	unfound := func() []string {
		return slices.DeleteFunc(slices.Clone(values), func(value string) bool {
			_, found := held[strings.ToLower(value)]
			return found
		})
	}
	query := espo.Query{Select: []string{field, field + "IsOptedOut", field + "IsInvalid"}}
	for _, name := range slices.Sorted(maps.Keys(r.Schema.Entities)) {
		other := r
		other.Entity = r.Schema.Entities[name]
		if !other.Entity.CanRead || crm.OffLimits(name) || other.Entity.Fields[field+"IsOptedOut"] == nil ||
			other.Entity.Fields[field] == nil || other.Entity.Fields[field].NoRead {
			continue
		}
		records, err := r.Espo.In(ctx, name, field, unfound(), query)
		if err != nil {
			return nil, err
		}
		if len(records) == 0 {
			continue
		}
		for _, rec := range records {
			held[strings.ToLower(rec.Text(field))] = ReachFlags{rec.Text(field+"IsOptedOut") == "true", rec.Text(field+"IsInvalid") == "true"}
		}
		// A list shows only the primary one, so a record that still matches holds the value among its others.
		if records, err = r.Espo.In(ctx, name, field, unfound(), query); err == nil {
			err = other.Complete(ctx, records)
		}
		if err != nil {
			return nil, err
		}
		for _, rec := range records {
			var entries []crm.Record
			_ = json.Unmarshal(rec[field+"Data"], &entries) // a record that was deleted meanwhile has none
			for _, entry := range entries {
				held[strings.ToLower(entry.Text(field))] = ReachFlags{entry.Text("optOut") == "true", entry.Text("invalid") == "true"}
			}
		}
	}
	return held, nil
}
