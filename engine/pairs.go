package engine

import (
	"context"
	"slices"

	"nesso/engine/internal/crm"
	"nesso/engine/internal/plan"
	"nesso/engine/report"
)

// pairing finds the rejected rows that match one keyless record which no other row matches.
type pairing struct {
	recordOf map[string]string
	// claims counts the rows that point to each record.
	claims map[string]int
}

func (p *pairing) note(d *plan.Decision) {
	if d.Reject == nil || !slices.Contains(d.Reject.Choices, report.ChooseLink) {
		return
	}
	for _, other := range d.Reject.Others {
		p.claims[other.ID]++
	}
	if others := d.Reject.Others; len(others) == 1 && others[0].Key == "" {
		p.recordOf[d.Row.Identity] = others[0].ID
	}
}

// PreviewLinks finds the rows that each match one record with no key, one to one, and shows what the next
// run would overwrite or clear once they are linked. It goes by the input that waits or, with none, by the
// open rejects. The result's Pairs are what Link takes. The caller closes the result.
func (e *Engine) PreviewLinks(ctx context.Context, id string, options RunOptions) (*Result, error) {
	look := func(from func(*job) (*pass, error)) (*Result, error) {
		j, err := e.runnableJob(ctx, id, options)
		if err != nil {
			return nil, err
		}
		p, err := from(j)
		if err != nil {
			return nil, err
		}
		p.pairing = &pairing{recordOf: map[string]string{}, claims: map[string]int{}}
		return j.look(ctx, p)
	}
	result, err := look(func(*job) (*pass, error) { return &pass{}, nil })
	if err != nil || result.Status != report.OK || len(result.Pairs) > 0 {
		return result, err
	}
	if err := result.Close(); err != nil {
		return nil, err
	}
	options.File = ""
	return look(func(j *job) (*pass, error) {
		rejects, err := e.db.Rejects(ctx, j.scope.ID)
		return &pass{source: rejectedRows(rejects)}, err
	})
}

// planPairs decides the paired rows as if they were linked already.
func (in *inbound) planPairs(ctx context.Context) error {
	in.result.Counts = report.Counts{}
	for rows, err := range in.batches() {
		if err == nil {
			err = in.planPairsOf(ctx, rows)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (in *inbound) planPairsOf(ctx context.Context, rows []plan.Row) error {
	recordOf := in.pairing.recordOf
	rows = slices.DeleteFunc(rows, func(row plan.Row) bool { return row.Problem != nil || in.pairing.claims[recordOf[row.Identity]] != 1 })
	decisions, err := in.decide(ctx, rows, func(identities []string) (map[string][]crm.Record, error) {
		var ids []string
		for _, identity := range identities {
			ids = append(ids, recordOf[identity])
		}
		records, err := in.reader.ByID(ctx, ids, in.planner.Attributes())
		found := map[string][]crm.Record{}
		for i, id := range ids {
			if rec := records[id]; rec != nil {
				found[identities[i]] = []crm.Record{rec}
			}
		}
		return found, err
	})
	for _, d := range decisions {
		if d.RecordID == "" || err != nil {
			continue
		}
		in.result.Pairs = append(in.result.Pairs, report.Pair{Key: d.Row.Identity, RecordID: d.RecordID})
		err = in.result.add(d.Shown(), true)
	}
	return err
}
