package lookup

import (
	"context"
	"slices"

	"nesso/engine/internal/convert"
	"nesso/engine/internal/crm"
	"nesso/engine/internal/espo"
)

const (
	// separators are what people type or paste inside a code, and its Likeness hides.
	separators = " .-\t\n\u00a0\u202f\u200b\u200e\u202c\ufeff"
	// patternsAtOnce of patternLength characters fit in a URL. Espo tries each on every record, which takes
	// about as long as reading spacedPerValue records for each.
	patternsAtOnce, patternLength, spacedPerValue = 20, 16, 20
)

// spaced gives at least the records that hold one of some values with separators inside, wherever those stand.
func (r Reader) spaced(ctx context.Context, attribute string, values []string, query espo.Query) (records []crm.Record, err error) {
	if field := r.Entity.Fields[attribute]; field == nil || field.Type != "varchar" {
		return nil, nil
	}
	var withSeparator []espo.Filter
	for _, separator := range separators {
		withSeparator = append(withSeparator, espo.Spread(attribute, string(separator)))
	}
	query = query.And(espo.Or(withSeparator...))
	count, err := r.Espo.Count(ctx, r.Entity.Name, query.Where...)
	if err != nil || count == 0 {
		return nil, err
	}
	var tails []string
	for _, value := range values {
		bare := []rune(convert.Likeness(value))
		tails = append(tails, string(bare[max(0, len(bare)-patternLength):]))
	}
	tails = slices.Compact(slices.Sorted(slices.Values(tails)))
	queries := []espo.Query{query}
	if count > spacedPerValue*max(patternsAtOnce, len(tails)) {
		queries = nil
		for some := range slices.Chunk(tails, patternsAtOnce) {
			var patterns []espo.Filter
			for _, tail := range some {
				patterns = append(patterns, espo.Spread(attribute, tail))
			}
			queries = append(queries, query.And(espo.Or(patterns...)))
		}
	}
	for _, query := range queries {
		err := r.Espo.Each(ctx, r.Entity.Name, query, func(page []crm.Record) error {
			records = append(records, page...)
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return records, nil
}
