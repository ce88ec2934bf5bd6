// Package lookup reads from Espo, in batches, what the planner needs to know.
package lookup

import (
	"context"
	"maps"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"nesso/engine/internal/crm"
	"nesso/engine/internal/espo"
	"nesso/engine/internal/plan"
	"nesso/engine/report"
)

// Reader finds one integration's records.
type Reader struct {
	Espo   *espo.Client
	Schema *crm.Schema
	Entity *crm.Entity
	// Prefix stands before the identity in a key.
	Prefix string
	// AllAliases goes by entity and then by key prefix.
	AllAliases map[string]map[string]plan.Aliases
}

func (r Reader) keyField() string { return r.Entity.KeyField() }

// Aliases gives those among the integration's codes.
func (r Reader) Aliases() plan.Aliases { return r.AllAliases[r.Entity.Name][r.Prefix] }

// KeysLeftIn finds the records that have one of the integration's keys in a former key field and none in the
// present one. A field that only holds a copy of the key is its owner's affair.
func (r Reader) KeysLeftIn(former string) []espo.Filter {
	return []espo.Filter{espo.StartsWith(former, r.Prefix), espo.Or(espo.IsNull(r.keyField()), espo.Lacks(r.keyField(), r.Prefix))}
}

// CountKeys counts the records that carry one of the integration's keys.
func (r Reader) CountKeys(ctx context.Context) (int, error) {
	return r.Espo.Count(ctx, r.Entity.Name, espo.StartsWith(r.keyField(), r.Prefix))
}

// StoredKeys gives identities in Espo under which some new rows may already have a record. unknown holds each
// one's plan.EarlierIdentity. Espo has held keys, of which the memory knows remembered; when it knows them all,
// only the earlier readings are worth a call.
func (r Reader) StoredKeys(ctx context.Context, unknown map[string]string, held, remembered int) (identities []string, err error) {
	if held > remembered && readsAll(nil, "", held, len(unknown)) {
		query := espo.Query{Select: []string{r.keyField()}, Where: []espo.Filter{espo.StartsWith(r.keyField(), r.Prefix)}}
		err = r.Espo.Each(ctx, r.Entity.Name, query, func(page []crm.Record) error {
			for _, rec := range page {
				if identity, ours := strings.CutPrefix(rec.Text(r.keyField()), r.Prefix); ours {
					identities = append(identities, identity)
				}
			}
			return nil
		})
		return identities, err
	}
	var spellings []string
	for identity, earlier := range unknown {
		if held > remembered || earlier != "" {
			spellings = append(append(spellings, withoutEmpty(identity, earlier)...), plan.OddSpellings(identity)...)
		}
	}
	found, err := r.ByKey(ctx, spellings, []string{r.keyField()})
	return slices.Collect(maps.Keys(found)), err
}

// ByKey gives the records that carry each identity's key, spelt exactly so, whatever Espo's collation matches.
func (r Reader) ByKey(ctx context.Context, identities, attributes []string) (map[string][]crm.Record, error) {
	keys := make([]string, len(identities))
	for i, identity := range identities {
		keys[i] = r.Prefix + identity
	}
	records, err := r.Espo.In(ctx, r.Entity.Name, r.keyField(), keys, espo.Query{Select: attributes})
	found := make(map[string][]crm.Record, len(records))
	for _, rec := range records {
		if identity, ours := strings.CutPrefix(rec.Text(r.keyField()), r.Prefix); ours {
			found[identity] = append(found[identity], rec)
		}
	}
	return found, err
}

// ByID gives those of some records that still exist.
func (r Reader) ByID(ctx context.Context, ids, attributes []string) (map[string]crm.Record, error) {
	records, err := r.Espo.In(ctx, r.Entity.Name, "id", ids, espo.Query{Select: attributes})
	found := make(map[string]crm.Record, len(records))
	for _, rec := range records {
		found[rec.ID()] = rec
	}
	return found, err
}

// Named gives the first few records whose name begins with a text.
func (r Reader) Named(ctx context.Context, name string, most int) ([]report.Record, error) {
	query := espo.Query{Select: []string{"name", r.keyField()}, Where: []espo.Filter{espo.StartsWith("name", name)}}
	page, _, err := r.Espo.Page(ctx, r.Entity.Name, "name", query)
	return plan.Pointers(page[:min(most, len(page))], r.keyField()), err
}

// Complete adds to listed records, in place, what a list leaves out. Each comes once.
func (r Reader) Complete(ctx context.Context, records []crm.Record) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(r.Espo.Parallel())
	for _, rec := range records {
		group.Go(func() error {
			whole, err := r.Espo.Get(ctx, r.Entity.Name, rec.ID())
			if espo.KindOf(err) == espo.NotFound {
				return nil // deleted a moment ago, which the write will find out
			}
			maps.Copy(rec, whole)
			return err
		})
	}
	return group.Wait()
}
