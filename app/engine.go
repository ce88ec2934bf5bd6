package app

import (
	"context"
	"errors"

	"nesso/app/sandbox"
	"nesso/engine"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// Engine is the engine with the checks of practice mode in front of it.
type Engine struct {
	*unchecked
	// practice is nil outside practice mode.
	practice *sandbox.Practice
}

// unchecked makes the embedded field private, so that no other package can step round the checks.
type unchecked = engine.Engine

// Connect connects with an API key. In practice mode it refuses any Espo but the practice CRM.
func (e Engine) Connect(ctx context.Context, url, apiKey, hmacSecret string) (report.Espo, error) {
	if err := e.practice.Allow(url); err != nil {
		return report.Espo{}, err
	}
	return e.unchecked.Connect(ctx, url, apiKey, hmacSecret)
}

// Prepare plans what to add to an Espo. In practice mode it refuses any Espo but the practice CRM.
func (e Engine) Prepare(ctx context.Context, options engine.PrepareOptions) (*engine.Preparation, error) {
	if err := e.practice.Allow(options.URL); err != nil {
		return nil, err
	}
	return e.unchecked.Prepare(ctx, options)
}

// Save saves a change. In practice mode it also adds a new key field, since nobody else prepares the practice CRM.
func (e Engine) Save(ctx context.Context, change rule.Config, rekey bool) error {
	if err := e.unchecked.Save(ctx, change, rekey); err != nil || e.practice == nil {
		return err
	}
	for _, in := range change.Integrations {
		if !in.HasOwnKeyField() || in.Draft {
			continue
		}
		// The change is saved, and its first preview says why a field is missing or unfit.
		_ = e.practice.Prepare(ctx, e.unchecked, in.Entity)
	}
	return nil
}

// Close closes the data folder and, in practice mode, the practice CRM.
func (e Engine) Close() error {
	err := e.unchecked.Close()
	if e.practice != nil {
		err = errors.Join(err, e.practice.Close())
	}
	return err
}
