package espo

import (
	"context"
	"maps"
	"slices"
	"unicode/utf8"

	"nesso/engine/internal/crm"
)

// wholeAtOnce keeps an answer small, since a text that was cut can be of any length.
const wholeAtOnce = 20

// completeTexts gives a page's records, in place, the whole of each text that Espo cut. Only a list that selects
// its attributes is cut, so they are listed again without. found is false when one was deleted in between.
func (c *Client) completeTexts(ctx context.Context, path string, page []crm.Record) (found bool, err error) {
	cut := map[string]crm.Record{}
	for _, record := range page {
		if len(c.cutAttributes(record)) > 0 {
			cut[record.ID()] = record
		}
	}
	for ids := range slices.Chunk(slices.Sorted(maps.Keys(cut)), min(wholeAtOnce, int(c.pageSize.Load()))) {
		wholes, _, err := c.list(ctx, path, searchParams{Where: []Filter{OneOf("id", ids...)}})
		if err != nil {
			return false, err
		}
		for _, whole := range wholes {
			record := cut[whole.ID()]
			for _, attribute := range c.cutAttributes(record) {
				if whole.Has(attribute) {
					record[attribute] = whole[attribute]
				}
			}
			delete(cut, whole.ID())
		}
	}
	return len(cut) == 0, nil
}

// cutAttributes names the texts that are exactly as long as a list allows. Espo gives no other sign of a cut.
func (c *Client) cutAttributes(record crm.Record) (attributes []string) {
	limit := int(c.textCut.Load())
	for attribute, raw := range record {
		if len(raw) > limit && raw[0] == '"' && utf8.RuneCountInString(record.Text(attribute)) == limit {
			attributes = append(attributes, attribute)
		}
	}
	return attributes
}
