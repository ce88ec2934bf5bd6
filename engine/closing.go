package engine

import (
	"cmp"
	"context"

	"nesso/engine/internal/convert"
	"nesso/engine/internal/crm"
	"nesso/engine/internal/plan"
	"nesso/engine/internal/source"
	"nesso/engine/internal/store"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// findClosing gives the status field and its values, or says why records cannot be closed.
func findClosing(schema *crm.Schema, in rule.Integration) (*plan.Closing, error) {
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

func (j *job) decideCloses(ctx context.Context, identities []string) ([]plan.Decision, error) {
	memories, err := j.memories(ctx, identities)
	if err != nil {
		return nil, err
	}
	records, err := j.reader.ByKey(ctx, identities, plan.Attributes(j.reader.Entity, j.planner.Closing.Field))
	decisions := make([]plan.Decision, len(identities))
	for i, identity := range identities {
		decisions[i] = j.planner.Close(identity, memories[identity], records[identity])
	}
	return decisions, err
}

// closeKeys closes records, or counts them when the job only looks.
func (j *job) closeKeys(ctx context.Context, identities []string, result *Result) error {
	return carryOutAll(ctx, j, report.Say("step.closing"), identities, j.decideCloses, func(decisions []plan.Decision) error {
		var nothingToClose []plan.Decision
		for _, d := range decisions {
			for _, warning := range d.Warnings {
				j.note(report.Say("closing.refused").With("key", d.Row.Identity).Because(warning))
			}
			if d.Reject != nil {
				j.note(report.Say("closing.refused").With("key", d.Row.Identity).Because(d.Reject.Message))
			}
			if d.Action == report.Unchanged {
				nothingToClose = append(nothingToClose, d)
			} else if err := result.add(d.Shown(), false); err != nil {
				return err
			}
		}
		if j.writer == nil {
			return nil
		}
		return j.db.Update(ctx, func(tx *store.Tx) {
			for _, d := range nothingToClose {
				tx.Remember(j.scope.ID, d.Row.Identity, d.After)
				tx.EndClose(j.scope.ID, d.Row.Identity)
			}
		})
	})
}
