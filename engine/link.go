package engine

import (
	"cmp"
	"context"
	"strings"

	"nesso/engine/internal/plan"
	"nesso/engine/report"
)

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
