package lookup

import (
	"context"
	"iter"
	"slices"

	"nesso/engine/internal/convert"
	"nesso/engine/internal/crm"
	"nesso/engine/internal/espo"
	"nesso/engine/internal/plan"
)

// Keyless hands over every record that has no key, a page at a time.
func (r Reader) Keyless(ctx context.Context, attributes []string, page func([]crm.Record) error) error {
	return r.Espo.Each(ctx, r.Entity.Name, espo.Query{Select: attributes, Where: []espo.Filter{espo.IsNull(r.keyField())}}, page)
}

// KeylessEqualTo hands over those that equal a new row on a match_by field. One may come twice.
func (r Reader) KeylessEqualTo(ctx context.Context, mapping *convert.Mapping, rows iter.Seq2[plan.Row, error], count int, attributes []string, page func([]crm.Record) error) error {
	// The survey has found the holders of the unique ones.
	probes := slices.DeleteFunc(plan.Probes(mapping), func(probe plan.Probe) bool { return probe.Unique })
	if len(probes) == 0 {
		return nil
	}
	keyless := espo.IsNull(r.keyField())
	holders, err := r.Espo.Count(ctx, r.Entity.Name, keyless)
	if err != nil || holders == 0 {
		return err
	}
	for _, probe := range probes {
		q := r.newQuestion(probe, keyless, holders, count)
		for row, err := range rows {
			if err != nil {
				return err
			}
			if row.Known || row.Problem != nil {
				continue
			}
			q.note(row, func(target int) convert.Value {
				input, _ := mapping.ConvertOne(target, row.Cells) // the planner rejects what does not convert
				return input.Value
			})
		}
		if err := r.answer(ctx, q, attributes, page); err != nil {
			return err
		}
	}
	return nil
}
