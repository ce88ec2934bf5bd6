package config

import (
	"context"

	"nesso/engine/internal/datadir"
	"nesso/engine/internal/store"
	"nesso/engine/report"
)

func Plan(ctx context.Context, data *datadir.Dir) ([]report.PlanStep, error) {
	s, err := Load(ctx, data)
	if err != nil {
		return nil, err
	}
	steps := []report.PlanStep{}
	for _, in := range s.planned() {
		steps = append(steps, report.PlanStep{
			ID: in.ID, Name: in.Title(), PreviewSeen: in.Previewed, Confirmed: in.Confirmed,
			On: !in.Paused, CanTurnOn: s.CheckEarlierSteps(in) == nil,
		})
	}
	return steps, nil
}

func ConfirmStep(ctx context.Context, data *datadir.Dir, id string) error {
	s, in, err := LoadFor(ctx, data, id)
	switch {
	case err != nil:
		return err
	case in.PlanStep == 0:
		return report.Say("config.not_in_plan").With("name", in.Title())
	case !in.Previewed:
		return report.Say("config.preview_first").With("name", in.Title())
	}
	if err := s.CheckEarlierSteps(in); err != nil {
		return err
	}
	return data.DB.Update(ctx, func(tx *store.Tx) { tx.ConfirmStep(id) })
}

// CheckEarlierSteps refuses a step while one before it is not confirmed.
func (s *Setup) CheckEarlierSteps(in store.Integration) error {
	for _, earlier := range s.planned() {
		if earlier.PlanStep < in.PlanStep && !earlier.Confirmed {
			return report.Say("config.earlier_step").With("name", in.Title()).With("other", earlier.Title())
		}
	}
	return nil
}
