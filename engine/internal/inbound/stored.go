package inbound

import (
	"context"
	"maps"
	"slices"

	"nesso/engine/internal/plan"
	"nesso/engine/internal/work"
	"nesso/engine/report"
)

// findStoredKeys keeps a row that seems new from becoming the twin of a record whose key is spelt otherwise.
// The row takes over a key that an earlier reading of its cell made. For one that is only the same number, it
// gives the look-alikes by identity.
func (r *run) findStoredKeys(ctx context.Context) (lookAlikes map[string][]report.Record, err error) {
	j, unknown := r.job, maps.Collect(r.index.Unknown())
	if r.anyKey = true; len(unknown) == 0 {
		return nil, nil
	}
	held, err := j.Reader.CountKeys(ctx)
	if err != nil {
		return nil, err
	}
	// A first load is spared all its look-ups.
	if r.anyKey = held > 0 || r.tally.ToPlan <= work.BatchSize; held == 0 {
		return nil, nil
	}
	inEspo, err := j.Reader.StoredKeys(ctx, unknown, held, r.index.Records())
	if err != nil {
		return nil, err
	}
	if r.index.Adopt(inEspo); j.Planner.Borrowed {
		return nil, nil
	}
	respelt := r.index.Respelt()
	records, err := j.Reader.ByKey(ctx, slices.Concat(slices.Collect(maps.Values(respelt))...), plan.Attributes(j.Reader.Entity))
	lookAlikes = map[string][]report.Record{}
	for identity, stored := range respelt {
		for _, spelling := range stored {
			lookAlikes[identity] = append(lookAlikes[identity], plan.Pointers(records[spelling], j.Planner.KeyField())...)
		}
	}
	return lookAlikes, err
}

// inDoubt gives the identities of look-alikes. Such a record is not closed while a row that may be its own is rejected.
func (r *run) inDoubt(lookAlikes map[string][]report.Record) map[string]bool {
	identities := map[string]bool{}
	for _, records := range lookAlikes {
		for _, record := range records {
			identities[record.Key[len(r.job.Planner.Prefix):]] = true
		}
	}
	return identities
}
