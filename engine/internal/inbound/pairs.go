package inbound

import (
	"context"
	"slices"

	"nesso/engine/internal/crm"
	"nesso/engine/internal/plan"
	"nesso/engine/internal/store"
	"nesso/engine/internal/work"
	"nesso/engine/report"
)

// PreviewLinks goes by the input that waits or, when that has nothing to link, by the open rejects.
func PreviewLinks(ctx context.Context, j *work.Job) (*work.Result, error) {
	result, err := previewPairs(ctx, j, (*run).fromSource)
	if err != nil || result.Status != report.OK || len(result.Pairs) > 0 {
		return result, err
	}
	if err := result.Close(); err != nil {
		return nil, err
	}
	second, err := j.Another(ctx)
	if err != nil {
		return nil, err
	}
	second.Options.Progress = j.Options.Progress
	return previewPairs(ctx, second, fromRejects(func(ctx context.Context) ([]store.Reject, error) { return j.Store.Rejects(ctx, j.Scope.ID) }))
}

func previewPairs(ctx context.Context, j *work.Job, from input) (*work.Result, error) {
	j.ListUnchanged = true
	return j.Preview(func() error {
		return newPreview(j, from, &pairing{recordOf: map[string]string{}, claims: map[string]int{}}).do(ctx)
	})
}

// pairing is the effects of PreviewLinks. It finds the rejected rows that match one keyless record which no
// other row matches, and counts only those.
type pairing struct {
	counting
	recordOf map[string]string
	// claims counts the rows that point to each record.
	claims map[string]int
}

func (p *pairing) decided(_ *run, decisions []plan.Decision) error {
	for _, d := range decisions {
		if d.Reject == nil || !slices.Contains(d.Reject.Choices, report.ChooseLink) {
			continue
		}
		for _, other := range d.Reject.Others {
			p.claims[other.ID]++
		}
		if others := d.Reject.Others; len(others) == 1 && others[0].Key == "" {
			p.recordOf[d.Row.Identity] = others[0].ID
		}
	}
	return nil
}

func (*pairing) close(context.Context, *run) error { return nil }

// write counts the paired rows as if they were linked already.
func (p *pairing) write(ctx context.Context, r *run) error {
	j := r.job
	j.Result.Counts, j.Result.Cleared = report.Counts{}, 0
	return r.eachBatch(func(rows []plan.Row) error {
		rows = slices.DeleteFunc(rows, func(row plan.Row) bool { return row.Problem != nil || p.claims[p.recordOf[row.Identity]] != 1 })
		decisions, err := r.decideAgainst(ctx, rows, func(identities []string) (map[string][]crm.Record, error) { return p.records(ctx, j, identities) })
		for _, d := range decisions {
			if d.RecordID != "" && err == nil {
				j.Result.Pairs = append(j.Result.Pairs, report.Pair{Key: d.Row.Identity, RecordID: d.RecordID})
				err = j.Count(d.Shown())
			}
		}
		return err
	})
}

func (p *pairing) records(ctx context.Context, j *work.Job, identities []string) (map[string][]crm.Record, error) {
	var ids []string
	for _, identity := range identities {
		ids = append(ids, p.recordOf[identity])
	}
	records, err := j.Reader.ByID(ctx, ids, j.Planner.Attributes())
	found := map[string][]crm.Record{}
	for i, id := range ids {
		if rec := records[id]; rec != nil {
			found[identities[i]] = []crm.Record{rec}
		}
	}
	return found, err
}
