package review

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"nesso/engine/internal/plan"
	"nesso/engine/internal/store"
	"nesso/engine/internal/work"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// ErrNoChoice means that a key has no open reject with a choice to make.
var ErrNoChoice = report.Say("link.no_choice")

// Dropped gives the test of whether a whole list that waits no longer has a code.
type Dropped func(context.Context, *work.Job) (func(identity string) bool, error)

// waitingList is Dropped for one job.
type waitingList func() (isDropped func(identity string) bool, err error)

// CanLink says why an integration has nothing to link, or gives nil.
func CanLink(j *work.Job) error {
	switch {
	case j.Integration.Direction == rule.Outbound:
		return report.Say("link.outbound")
	case j.Integration.KeyOf != "":
		return report.Say("link.borrowed").With("other", j.Integration.KeyOf)
	}
	return nil
}

// Answer links the rows that are the same as a record and, unless that fails, lets the different ones be created.
func Answer(ctx context.Context, l *work.Locked, answers report.Answers, dropped Dropped) (linked int, err error) {
	j := l.Job
	for _, pair := range answers.Same {
		if slices.Contains(answers.Different, pair.Key) {
			return 0, report.Say("link.not_one_to_one").With("key", pair.Key)
		}
	}
	if linked, err = Link(ctx, l, answers.Same, dropped); err != nil || len(answers.Different) == 0 {
		return linked, err
	}
	memories, err := j.Store.Memories(ctx, j.Scope.ID, answers.Different)
	if err != nil {
		return linked, err
	}
	return linked, l.Update(ctx, func(tx *store.Tx) {
		l.EnsureScope(tx)
		for _, key := range answers.Different {
			if memories[key].RecordID == "" {
				createAnyway(tx, j.Scope.ID, key)
			}
		}
	})
}

// Link writes each key on its record, and says how many it linked. dropped may be nil.
func Link(ctx context.Context, l *work.Locked, pairs []report.Pair, dropped Dropped) (linked int, err error) {
	j := l.Job
	if err := checkPairs(j, pairs); err != nil || len(pairs) == 0 {
		return 0, err
	}
	// The list is read only if some record still has a code that no run has found absent.
	var waiting waitingList
	if dropped != nil {
		waiting = sync.OnceValues(func() (func(string) bool, error) { return dropped(ctx, j) })
	}
	var left error
	err = l.Manual(ctx, report.LinkRun, func() error {
		defer func() { j.Note(report.Say("link.done").Count(linked)) }()
		if err := l.StartWriting(ctx, 0); err != nil {
			return err
		}
		j.OpenLane()
		defer j.NoteLane(report.Say("bulk.imported"))
		// replaced are the codes whose record a link takes over.
		replaced := map[string]bool{}
		batches := work.Batches[report.Pair]{Job: j, Effects: l, Step: report.Say("step.linking")}
		batches.Decide = func(ctx context.Context, some []report.Pair) ([]plan.Decision, error) {
			// Imports overlap, and a code is free for another record only once its own has been remembered to have left it.
			if slices.ContainsFunc(some, func(pair report.Pair) bool { return replaced[pair.Key] }) {
				if err := batches.Drain(ctx); err != nil {
					return nil, err
				}
			}
			decisions, err := decideLinks(ctx, j, some, waiting)
			for i := range decisions {
				replaced[decisions[i].Replaces] = true
			}
			return decisions, err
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
	if err := CanLink(j); err != nil {
		return err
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

func decideLinks(ctx context.Context, j *work.Job, pairs []report.Pair, waiting waitingList) ([]plan.Decision, error) {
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
	if err != nil {
		return nil, err
	}
	decisions := make([]plan.Decision, len(pairs))
	for i, pair := range pairs {
		old, ours := strings.CutPrefix(records[pair.RecordID].Text(j.Planner.KeyField()), j.Planner.Prefix)
		if memory := memories[old]; waiting != nil && ours && old != pair.Key && memory.RecordID != "" && !memory.Flags.Has(plan.Absent) {
			isDropped, err := waiting()
			if err != nil {
				return nil, err
			}
			if isDropped(old) {
				memory.Flags |= plan.Absent
				memories[old] = memory
			}
		}
		decisions[i] = j.Planner.Link(pair.Key, records[pair.RecordID], holders[pair.Key], memories)
	}
	return decisions, nil
}
