package review

import (
	"cmp"
	"context"
	"strings"

	"nesso/engine/internal/plan"
	"nesso/engine/internal/work"
	"nesso/engine/report"
)

// Link writes each key on its record, and says how many it linked.
func Link(ctx context.Context, l *work.Locked, pairs []report.Pair) (linked int, err error) {
	j := l.Job
	if err := checkPairs(j, pairs); err != nil || len(pairs) == 0 {
		return 0, err
	}
	var left error
	err = l.Manual(ctx, report.LinkRun, func() error {
		defer func() { j.Note(report.Say("link.done").Count(linked)) }()
		if err := l.StartWriting(ctx, 0); err != nil {
			return err
		}
		batches := work.Batches[report.Pair]{Job: j, Effects: l, Step: report.Say("step.linking")}
		batches.Decide = func(ctx context.Context, some []report.Pair) ([]plan.Decision, error) {
			return decideLinks(ctx, j, some)
		}
		batches.Finished = func(decisions []plan.Decision) error {
			for _, d := range decisions {
				if d.Reject == nil {
					linked++
					continue
				}
				why := report.Say("link.refused").With("key", d.Row.Identity).Because(d.Reject.Message)
				left = cmp.Or(left, error(why))
				j.Note(why)
			}
			return nil
		}
		return batches.Run(ctx, pairs)
	})
	return linked, cmp.Or(err, left)
}

func checkPairs(j *work.Job, pairs []report.Pair) error {
	if j.Integration.KeyOf != "" {
		return report.Say("link.borrowed").With("other", j.Integration.KeyOf)
	}
	keys, records := map[string]bool{}, map[string]bool{}
	for _, pair := range pairs {
		if pair.Key == "" || pair.Key != strings.TrimSpace(pair.Key) || len(j.Integration.KeyPrefix()+pair.Key) > plan.MaxKeyBytes {
			return report.Say("link.bad_key").With("key", pair.Key)
		}
		if keys[pair.Key] || records[pair.RecordID] {
			return report.Say("link.not_one_to_one").With("key", pair.Key)
		}
		keys[pair.Key], records[pair.RecordID] = true, true
	}
	return nil
}

func decideLinks(ctx context.Context, j *work.Job, pairs []report.Pair) ([]plan.Decision, error) {
	var identities, ids []string
	for _, pair := range pairs {
		identities, ids = append(identities, pair.Key), append(ids, pair.RecordID)
	}
	attributes := plan.Attributes(j.Reader.Entity)
	holders, err := j.Reader.ByKey(ctx, identities, attributes)
	if err != nil {
		return nil, err
	}
	records, err := j.Reader.ByID(ctx, ids, attributes)
	if err != nil {
		return nil, err
	}
	for _, rec := range records {
		identities = append(identities, strings.TrimPrefix(rec.Text(j.Planner.KeyField()), j.Planner.Prefix))
	}
	memories, err := j.Store.Memories(ctx, j.Scope.ID, identities)
	decisions := make([]plan.Decision, len(pairs))
	for i, pair := range pairs {
		decisions[i] = j.Planner.Link(pair.Key, records[pair.RecordID], holders[pair.Key], memories)
	}
	return decisions, err
}
