package lookup

import (
	"context"
	"slices"

	"nesso/engine/internal/convert"
	"nesso/engine/internal/plan"
)

// ownAtOnce bounds how many records are held together.
const ownAtOnce = 2000

// ownValue is a unique value in a row that has a record.
type ownValue struct{ identity, text string }

// askOwn reads the rows' own records, and leaves out of the question the values that those hold already. Most
// changed rows keep their VAT number, and searching for all its spellings costs five times as many calls.
func (r Reader) askOwn(ctx context.Context, survey *plan.Survey, q *question) error {
	attribute := q.probe.Attribute
	for some := range slices.Chunk(q.own, ownAtOnce) {
		identities := make([]string, len(some))
		for i, own := range some {
			identities[i] = own.identity
		}
		records, err := r.ByKey(ctx, identities, []string{"name", r.keyField(), attribute})
		if err != nil {
			return err
		}
		for _, own := range some {
			claim, found := plan.ClaimOf(attribute, own.text), records[own.identity]
			if len(found) == 1 && plan.ClaimOf(attribute, found[0].Text(attribute)) == claim && survey.Claimants[claim][1] == 0 {
				survey.Holders[claim], survey.Unsearched[claim] = plan.Pointers(found, r.keyField()), true
			} else {
				q.spellings = append(q.spellings, convert.Spellings(own.text)...)
			}
		}
	}
	return nil
}
