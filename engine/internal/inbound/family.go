package inbound

import (
	"context"

	"nesso/engine/internal/plan"
)

// findFamily finds the rows that link to other rows of the run, and the order in which they can be written.
func (r *run) findFamily(ctx context.Context) error {
	planner := r.job.Planner
	family := plan.NewFamily(planner)
	if planner.Survey.Family = family; family == nil {
		return nil
	}
	for row, err := range r.index.Rows() {
		if err != nil {
			return err
		}
		family.Add(row)
	}
	for i, target := range planner.Mapping.Targets {
		if target.Link == nil || !target.Link.Tree {
			continue
		}
		above, err := r.job.Reader.Ancestors(ctx, target.Field, planner.Survey.Links[target.Name()])
		if err != nil {
			return err
		}
		family.FindCycles(i, above, r.index.Line)
	}
	r.waves = family.Waves()
	return nil
}
