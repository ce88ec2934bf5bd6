package engine

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"nesso/engine/internal/espo"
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
	decisions, err := in.decide(ctx, rows, func(identities []string) (map[string][]espo.Record, error) {
		var ids []string
		for _, identity := range identities {
			ids = append(ids, recordOf[identity])
		}
		records, err := in.reader.ByID(ctx, ids, in.planner.Attributes())
		found := map[string][]espo.Record{}
		for i, id := range ids {
			if rec := records[id]; rec != nil {
				found[identities[i]] = []espo.Record{rec}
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

// Link writes each key on its record, and nothing else, and says how many it linked. A record may have no
// key, or one of this integration's that the source has dropped. When some are refused, the error is about
// the first and the others have gone ahead.
func (e *Engine) Link(ctx context.Context, id string, pairs []report.Pair, options RunOptions) (linked int, err error) {
	j, unlock, err := e.lockedJob(ctx, id, options)
	if err != nil {
		return 0, err
	}
	defer unlock()
	if err := j.checkPairs(pairs); err != nil || len(pairs) == 0 {
		return 0, err
	}
	var left error
	err = j.gesture(ctx, report.LinkRun, func() error {
		defer func() { j.note(report.Say("link.done").Count(linked)) }()
		if err := j.startWriting(ctx, 0); err != nil {
			return err
		}
		return carryOutAll(ctx, j, report.Say("step.linking"), pairs, j.decideLinks, func(decisions []plan.Decision) error {
			for _, d := range decisions {
				if d.Reject == nil {
					linked++
					continue
				}
				why := report.Say("link.refused").With("key", d.Row.Identity).Because(d.Reject.Message)
				left = cmp.Or(left, error(why))
				j.note(why)
			}
			return nil
		})
	})
	return linked, cmp.Or(err, left)
}

func (j *job) checkPairs(pairs []report.Pair) error {
	if j.in.KeyOf != "" {
		return report.Say("link.borrowed").With("other", j.in.KeyOf)
	}
	keys, records := map[string]bool{}, map[string]bool{}
	for _, pair := range pairs {
		if pair.Key == "" || pair.Key != strings.TrimSpace(pair.Key) || len(j.in.KeyPrefix()+pair.Key) > plan.MaxKeyBytes {
			return report.Say("link.bad_key").With("key", pair.Key)
		}
		if keys[pair.Key] || records[pair.RecordID] {
			return report.Say("link.not_one_to_one").With("key", pair.Key)
		}
		keys[pair.Key], records[pair.RecordID] = true, true
	}
	return nil
}

func (j *job) decideLinks(ctx context.Context, pairs []report.Pair) ([]plan.Decision, error) {
	var identities, ids []string
	for _, pair := range pairs {
		identities, ids = append(identities, pair.Key), append(ids, pair.RecordID)
	}
	attributes := plan.Attributes(j.reader.Entity)
	holders, err := j.reader.ByKey(ctx, identities, attributes)
	if err != nil {
		return nil, err
	}
	records, err := j.reader.ByID(ctx, ids, attributes)
	if err != nil {
		return nil, err
	}
	for _, rec := range records {
		identities = append(identities, strings.TrimPrefix(rec.Text(j.planner.KeyField()), j.planner.Prefix))
	}
	memories, err := j.db.Memories(ctx, j.scope.ID, identities)
	decisions := make([]plan.Decision, len(pairs))
	for i, pair := range pairs {
		decisions[i] = j.planner.Link(pair.Key, records[pair.RecordID], holders[pair.Key], memories)
	}
	return decisions, err
}

// FindRecords lists a few of an integration's records whose name begins with a text, to choose one to link.
func (e *Engine) FindRecords(ctx context.Context, id, name string) ([]report.Record, error) {
	const most = 20
	j, err := e.runnableJob(ctx, id, RunOptions{})
	if err != nil {
		return nil, err
	}
	if err := j.connect(ctx); err != nil {
		return nil, err
	}
	return j.reader.Named(ctx, strings.TrimSpace(name), most)
}
