package review

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"nesso/engine/internal/crm"
	"nesso/engine/internal/espo"
	"nesso/engine/internal/plan"
	"nesso/engine/internal/work"
	"nesso/engine/report"
)

// strayKey is a record that has one of the integration's keys in a former key field.
type strayKey struct{ recordID, field, identity string }

// MoveKeys moves the integration's keys from any former key field to the present one, and says how many.
func MoveKeys(ctx context.Context, l *work.Locked) (moved int, err error) {
	j := l.Job
	if err := j.Connect(ctx); err != nil && !errors.Is(err, work.ErrKeysElsewhere) {
		return 0, err
	}
	strays, err := findStrayKeys(ctx, j)
	if err != nil || len(strays) == 0 {
		return 0, err
	}
	var left error
	err = l.Manual(ctx, report.LinkRun, func() error {
		defer func() { j.Note(report.Say("keys.moved").Count(moved)) }()
		if err := l.StartWriting(ctx, 0); err != nil {
			return err
		}
		j.OpenLane()
		defer j.NoteLane(report.Say("bulk.imported"))
		batches := work.Batches[strayKey]{Job: j, Effects: l, Step: report.Say("keys.step_moving")}
		batches.Decide = func(ctx context.Context, some []strayKey) ([]plan.Decision, error) { return decideMoves(ctx, j, some) }
		batches.Finished = func(decisions []plan.Decision) error {
			for _, d := range decisions {
				if d.Reject != nil {
					why := report.Say("keys.not_moved").With("key", d.Row.Identity).Because(d.Reject.Message)
					left = cmp.Or(left, error(why))
					j.Note(why)
				} else if d.Patch != nil {
					moved++
				}
			}
			return nil
		}
		return batches.Run(ctx, strays)
	})
	return moved, cmp.Or(err, left)
}

func findStrayKeys(ctx context.Context, j *work.Job) (strays []strayKey, err error) {
	for _, field := range j.FormerKeyFields() {
		query := espo.Query{Select: []string{field}, Where: j.Reader.KeysLeftIn(field)}
		err := j.Reader.Espo.Each(ctx, j.Reader.Entity.Name, query, func(page []crm.Record) error {
			for _, rec := range page {
				// Espo's collation may have matched the prefix in another letter case.
				_, identity, _ := strings.Cut(rec.Text(field), ":")
				strays = append(strays, strayKey{rec.ID(), field, identity})
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return strays, nil
}

func decideMoves(ctx context.Context, j *work.Job, strays []strayKey) ([]plan.Decision, error) {
	var identities, ids []string
	for _, stray := range strays {
		identities, ids = append(identities, stray.identity), append(ids, stray.recordID)
	}
	records, err := j.Reader.ByID(ctx, ids, append(plan.Attributes(j.Reader.Entity), j.FormerKeyFields()...))
	if err != nil {
		return nil, err
	}
	memories, err := j.Store.Memories(ctx, j.Scope.ID, identities)
	decisions := make([]plan.Decision, len(strays))
	for i, stray := range strays {
		decisions[i] = j.Planner.MoveKey(stray.identity, stray.field, memories[stray.identity], records[stray.recordID])
	}
	return decisions, err
}
