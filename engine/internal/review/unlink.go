package review

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"nesso/engine/internal/plan"
	"nesso/engine/internal/store"
	"nesso/engine/internal/work"
	"nesso/engine/report"
)

// LastLink finds, in the history, the link that gave a key the record that it has.
func LastLink(ctx context.Context, j *work.Job, key string) (store.Write, error) {
	memories, err := j.Store.Memories(ctx, j.Scope.ID, []string{key})
	if err != nil {
		return store.Write{}, err
	}
	writes, err := j.Store.KeyWrites(ctx, j.Scope.ID, key)
	if err != nil {
		return store.Write{}, err
	}
	// A link that was only repeated gave nothing, and the runs before it must be taken back too.
	at := slices.IndexFunc(writes, func(w store.Write) bool {
		return w.Action == report.Link && len(w.Changes) > 0 && w.Changes[0].Old != w.Changes[0].New
	})
	if at < 0 || writes[at].RecordID != memories[key].RecordID {
		return store.Write{}, report.Say("link.not_linked").With("key", key)
	}
	return writes[at], nil
}

// Unlink gives the record of a link the key that it had before.
func Unlink(ctx context.Context, l *work.Locked, link store.Write) error {
	j, key := l.Job, link.Identity
	var left error
	err := l.Manual(ctx, report.LinkRun, func() error {
		if err := l.StartWriting(ctx, l.Entry.ID); err != nil {
			return err
		}
		batches := work.Batches[string]{Job: j, Effects: l, Step: report.Say("step.linking")}
		batches.Decide = func(ctx context.Context, _ []string) ([]plan.Decision, error) {
			d, err := decideUnlink(ctx, j, link)
			return []plan.Decision{d}, err
		}
		batches.Finished = func(decisions []plan.Decision) error {
			if reject := decisions[0].Reject; reject != nil {
				left = reject.Message
			} else {
				j.Note(report.Say("link.taken_back").With("key", key).With("name", decisions[0].Name))
			}
			return nil
		}
		return batches.Run(ctx, []string{key})
	})
	return cmp.Or(err, left)
}

func decideUnlink(ctx context.Context, j *work.Job, link store.Write) (plan.Decision, error) {
	key, before := link.Identity, string(link.Changes[0].Old)
	old := strings.TrimPrefix(before, j.Planner.Prefix)
	holders, err := j.Reader.ByKey(ctx, []string{key, old}, plan.Attributes(j.Reader.Entity))
	if err != nil {
		return plan.Decision{}, err
	}
	if len(holders[old]) > 0 {
		before = "" // the old code has come back, and has another record
	}
	memories, err := j.Store.Memories(ctx, j.Scope.ID, []string{key})
	for _, rec := range holders[key] {
		if rec.ID() == link.RecordID {
			return j.Planner.Unlink(key, rec, before, memories[key]), err
		}
	}
	refused := plan.Decision{Row: plan.Row{Identity: key}}
	refused.Refuse("", report.RecordGone)
	return refused, err
}
