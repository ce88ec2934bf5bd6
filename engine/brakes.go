package engine

import (
	"context"

	"nesso/engine/internal/config"
	"nesso/engine/internal/store"
)

// StopWrites pulls or releases the global write switch. A run that is under way stops before its next write.
func (e *Engine) StopWrites(ctx context.Context, stop bool) error {
	return e.data.DB.Update(ctx, func(tx *store.Tx) { tx.Set(store.WritesStopped, config.SwitchValue(stop)) })
}

// SetReadMode pulls or releases one integration's brake.
func (e *Engine) SetReadMode(ctx context.Context, id string, on bool) error {
	if _, err := e.job(ctx, id); err != nil {
		return err
	}
	return e.data.DB.Update(ctx, func(tx *store.Tx) { tx.SetReadMode(id, on) })
}

// SetPaused pauses or resumes an integration's automatic runs. A step of the activation plan resumes only
// once those before it are confirmed.
func (e *Engine) SetPaused(ctx context.Context, id string, paused bool) error {
	s, in, err := config.LoadFor(ctx, e.data, id)
	if err != nil {
		return err
	}
	if !paused {
		if err := s.CheckEarlierSteps(in); err != nil {
			return err
		}
	}
	return e.data.DB.Update(ctx, func(tx *store.Tx) { tx.SetPaused(id, paused) })
}
