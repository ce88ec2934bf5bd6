package engine

import (
	"cmp"
	"context"
	"errors"
	"time"

	"nesso/engine/internal/secret"
	"nesso/engine/internal/store"
	"nesso/engine/report"
)

// failedRetryAfter is how soon a failed run comes up again under retry_failed, unless its cadence is sooner.
const failedRetryAfter = 2 * time.Minute

// Overview gives the state of everything, without a call to Espo.
func (e *Engine) Overview(ctx context.Context) (report.Overview, error) {
	s, err := e.setup(ctx)
	if err != nil {
		return report.Overview{}, err
	}
	overview := report.Overview{
		Espo: s.link.shown(), WritesStopped: s.stopped(), Switches: e.switches(s),
		Integrations: []report.IntegrationState{}, Secrets: map[string]report.SecretPlace{},
	}
	for _, c := range s.connections {
		overview.Secrets[c.ID] = secret.PlaceOf(c.Secret)
	}
	for _, in := range s.integrations {
		state, err := e.stateOf(ctx, s, in)
		if err != nil {
			return report.Overview{}, err
		}
		overview.Integrations = append(overview.Integrations, state)
	}
	return overview, nil
}

func (e *Engine) switches(s *setup) report.Switches {
	place := e.newSecretsPlace(s)
	switches := report.Switches{Seal: place != report.ClearText, NewSecrets: place, RetryQueue: s.settings.RetryQueue}
	for _, held := range s.heldSecrets() {
		if secret.PlaceOf(held.stored) == report.ClearText {
			switches.ClearSecrets++
		}
	}
	for _, in := range s.integrations {
		switches.WriteBack = switches.WriteBack || bool(in.WriteBack)
		switches.PortalFilter = switches.PortalFilter || (in.Portal != nil && bool(in.Portal.Enabled))
	}
	return switches
}

func (e *Engine) stateOf(ctx context.Context, s *setup, in store.Integration) (report.IntegrationState, error) {
	scope, err := e.db.Scope(ctx, s.link.id(), in.ID, in.Entity)
	if err != nil {
		return report.IntegrationState{}, err
	}
	pending, err := e.db.Pending(ctx, scope.ID)
	last := scope.State
	state := report.IntegrationState{
		ID: in.ID, Name: in.Title(), Draft: in.Draft, Paused: in.Paused, ReadMode: in.ReadMode,
		LastStatus: last.LastStatus, LastAttempt: last.LastAttempt, LastRun: last.LastRun, LastSuccess: last.LastSuccess,
		LastCounts: last.LastCounts, Conflicts: pending.Conflicts, Closes: pending.Closes, Rejects: pending.Rejects,
	}
	if pending.Running {
		if state.Running = e.isLocked(in.ID); !state.Running {
			state.LastStatus = report.Failed
		}
	}
	if in.Draft {
		return state, err
	}
	state.Late = isLate(in, last.LastSuccess, e.now())
	if !in.Paused {
		state.NextRun = e.nextRun(in, last)
		if s.settings.RetryQueue {
			state.NextRetry = pending.NextRetry
		}
	}
	return state, err
}

// isLocked tells a run that is under way from one that was killed.
func (e *Engine) isLocked(id string) bool {
	unlock, err := e.lock(id)
	if err == nil {
		unlock()
	}
	return errors.Is(err, ErrRunning)
}

// isLate is true from a deadline on, unless a run has succeeded since the deadline before it.
func isLate(in store.Integration, lastSuccess, now time.Time) bool {
	if in.Expect == nil {
		return false
	}
	deadline, previous := in.Expect.Last(now)
	return deadline.After(in.SavedAt) && !lastSuccess.After(previous)
}

func (e *Engine) nextRun(in store.Integration, last store.State) time.Time {
	zone := e.now().Location()
	next, timed := in.Cadence.Next(cmp.Or(last.LastRun, in.SavedAt).In(zone))
	if !timed {
		return time.Time{}
	}
	if last.LastAttempt.After(last.LastRun) {
		regular, _ := in.Cadence.Next(last.LastAttempt.In(zone))
		if next = last.LastAttempt.Add(failedRetryAfter).In(zone); regular.Before(next) {
			return regular
		}
	}
	return next
}
