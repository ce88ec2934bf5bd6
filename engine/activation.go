package engine

import (
	"context"

	"nesso/engine/internal/store"
	"nesso/engine/report"
)

// Plan gives the steps of the activation plan, which Save sets. An integration that enters it is paused,
// and SetPaused turns it on.
func (e *Engine) Plan(ctx context.Context) ([]report.PlanStep, error) {
	s, err := e.setup(ctx)
	if err != nil {
		return nil, err
	}
	steps := []report.PlanStep{}
	for _, in := range s.planned() {
		steps = append(steps, report.PlanStep{
			ID: in.ID, Name: in.Title(), PreviewSeen: in.Previewed, Confirmed: in.Confirmed,
			On: !in.Paused, CanTurnOn: s.checkEarlierSteps(in) == nil,
		})
	}
	return steps, nil
}

// ConfirmStep confirms a step whose preview has been seen. It turns nothing on.
func (e *Engine) ConfirmStep(ctx context.Context, id string) error {
	j, err := e.job(ctx, id, RunOptions{})
	switch {
	case err != nil:
		return err
	case j.in.PlanStep == 0:
		return report.Say("config.not_in_plan").With("name", j.in.Title())
	case !j.in.Previewed:
		return report.Say("config.preview_first").With("name", j.in.Title())
	}
	if err := j.checkEarlierSteps(j.in); err != nil {
		return err
	}
	return e.db.Update(ctx, func(tx *store.Tx) { tx.ConfirmStep(id) })
}

func (s *setup) checkEarlierSteps(in store.Integration) error {
	for _, earlier := range s.planned() {
		if earlier.PlanStep < in.PlanStep && !earlier.Confirmed {
			return report.Say("config.earlier_step").With("name", in.Title()).With("other", earlier.Title())
		}
	}
	return nil
}
