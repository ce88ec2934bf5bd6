// Package closing finds the keys that a source no longer lists and closes their records, at once or after a person's yes.
package closing

import (
	"cmp"
	"context"

	"nesso/engine/internal/convert"
	"nesso/engine/internal/crm"
	"nesso/engine/internal/plan"
	"nesso/engine/internal/source"
	"nesso/engine/internal/store"
	"nesso/engine/internal/work"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// Status gives the status field and its values, or says why records cannot be closed.
func Status(schema *crm.Schema, in rule.Integration) (*plan.Closing, error) {
	if in.Close == nil {
		return nil, report.Say("closing.not_set_up")
	}
	field, err := convert.FieldOf(schema, in, in.Close.Field)
	if err != nil {
		return nil, report.Say("closing.no_field").Because(err)
	}
	closed, closedErr := field.Parse(source.Cell{Text: in.Close.Closed})
	open, openErr := field.Parse(source.Cell{Text: in.Close.Open})
	if err := cmp.Or(closedErr, openErr); err != nil {
		return nil, report.Say("closing.no_field").Because(err)
	}
	return &plan.Closing{Field: field, Closed: closed, Open: open}, nil
}

func decide(ctx context.Context, j *work.Job, identities []string) ([]plan.Decision, error) {
	memories, err := j.Memories(ctx, identities)
	if err != nil {
		return nil, err
	}
	records, err := j.Reader.ByKey(ctx, identities, plan.WithAuthor(j.Reader.Entity, plan.Attributes(j.Reader.Entity, j.Planner.Closing.Field)))
	if err == nil {
		err = j.AskOtherSources(ctx, memories, records)
	}
	decisions := make([]plan.Decision, len(identities))
	for i, identity := range identities {
		decisions[i] = j.Planner.Close(identity, memories[identity], records[identity])
	}
	return decisions, err
}

// closeKeys reads each record again just before it closes it.
func closeKeys(ctx context.Context, j *work.Job, effects work.Effects, identities []string) error {
	batches := work.Batches[string]{Job: j, Effects: effects, Step: report.Say("step.closing")}
	batches.Decide = func(ctx context.Context, some []string) ([]plan.Decision, error) { return decide(ctx, j, some) }
	batches.Finished = func(decisions []plan.Decision) error {
		var nothingToClose []plan.Decision
		for _, d := range decisions {
			for _, warning := range d.Warnings {
				j.Note(report.Say("closing.refused").With("key", d.Row.Identity).Because(warning))
			}
			if d.Reject != nil {
				j.Note(report.Say("closing.refused").With("key", d.Row.Identity).Because(d.Reject.Message))
			}
			if d.Action == report.Unchanged {
				nothingToClose = append(nothingToClose, d)
			}
			if err := j.CountUnlisted(d.Shown()); err != nil {
				return err
			}
		}
		return effects.Update(ctx, func(tx *store.Tx) {
			for i := range decisions {
				tx.UpdateDrift(j.Scope.ID, &decisions[i], j.Now())
			}
			for _, d := range nothingToClose {
				tx.Remember(j.Scope.ID, d.Row.Identity, d.After)
				tx.EndClose(j.Scope.ID, d.Row.Identity)
			}
		})
	}
	return batches.Run(ctx, identities)
}
