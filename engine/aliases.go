package engine

import (
	"cmp"
	"context"

	"nesso/engine/internal/crm"
	"nesso/engine/internal/review"
	"nesso/engine/internal/work"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// ErrNoKeyField means that Espo has to be prepared again, once an integration with a new key_field is saved.
var ErrNoKeyField = crm.ErrNoKeyField

// keyOwner gives the integration whose codes another goes by: its lender, or itself.
func (e *Engine) keyOwner(ctx context.Context, id string) (string, error) {
	j, err := e.job(ctx, id)
	if err != nil {
		return "", err
	}
	if j.Integration.Direction == rule.Outbound && j.Integration.KeyOf == "" {
		return "", report.Say("keys.outbound").With("id", id)
	}
	return cmp.Or(j.Integration.KeyOf, id), nil
}

// withOwnKeys does some work under the lock of an integration's keyOwner.
func withOwnKeys[T any](ctx context.Context, e *Engine, id string, options RunOptions, do func(context.Context, *work.Locked) (T, error)) (done T, err error) {
	if id, err = e.keyOwner(ctx, id); err != nil {
		return done, err
	}
	return locked(ctx, e, id, options, do)
}

// Aliases lists the aliases among an integration's codes, without a call to Espo.
func (e *Engine) Aliases(ctx context.Context, id string) ([]report.Alias, error) {
	owner, err := e.keyOwner(ctx, id)
	if err != nil {
		return nil, err
	}
	j, err := e.job(ctx, owner)
	if err != nil {
		return nil, err
	}
	return j.Store.Aliases(ctx, j.Scope.ID)
}

// AddAlias makes a code that has no record stand for the record of another, which other names by its code, id or
// address. It gives what it has journaled.
func (e *Engine) AddAlias(ctx context.Context, id, key, other string, options RunOptions) (report.Message, error) {
	return withOwnKeys(ctx, e, id, options, func(ctx context.Context, l *work.Locked) (report.Message, error) {
		return review.AddAlias(ctx, l, key, other)
	})
}

// RemoveAlias takes that back.
func (e *Engine) RemoveAlias(ctx context.Context, id, key string, options RunOptions) (report.Message, error) {
	return withOwnKeys(ctx, e, id, options, func(ctx context.Context, l *work.Locked) (report.Message, error) {
		return review.RemoveAlias(ctx, l, key)
	})
}

// MoveKeys follows a change of key_field: it moves the keys that records hold in a former field, and says how many.
// When some cannot move, the error is about the first and the others have gone ahead.
func (e *Engine) MoveKeys(ctx context.Context, id string, options RunOptions) (int, error) {
	return withOwnKeys(ctx, e, id, options, review.MoveKeys)
}
