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
// gives the records by identity.
func (r *run) findStoredKeys(ctx context.Context) (respelt map[string][]report.Record, err error) {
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
	spellings := r.index.Respelt()
	records, err := j.Reader.ByKey(ctx, slices.Concat(slices.Collect(maps.Values(spellings))...), plan.Attributes(j.Reader.Entity))
	respelt = map[string][]report.Record{}
	for identity, stored := range spellings {
		for _, spelling := range stored {
			for _, record := range plan.Pointers(records[spelling], j.Planner.KeyField()) {
				record.Reasons = report.SameCode
				respelt[identity] = append(respelt[identity], record)
			}
		}
	}
	return respelt, err
}
