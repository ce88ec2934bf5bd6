package engine

import (
	"cmp"
	"context"
	"errors"
	"time"

	"nesso/engine/internal/config"
	"nesso/engine/internal/inbound"
	"nesso/engine/internal/secret"
	"nesso/engine/internal/store"
	"nesso/engine/internal/work"
	"nesso/engine/report"
)

// failedRetryAfter is how soon a failed run comes up again under retry_failed, unless its cadence is sooner.
const failedRetryAfter = 2 * time.Minute

// Overview gives the state of everything, without a call to Espo.
func (e *Engine) Overview(ctx context.Context) (report.Overview, error) {
	s, err := config.Load(ctx, e.data)
	if err != nil {
		return report.Overview{}, err
	}
	overview := report.Overview{
		Espo: s.Espo.Shown(), WritesStopped: s.WritesStopped(), Switches: switchesOf(s), Lacks: s.Lacks(),
		Integrations: []report.IntegrationState{}, Secrets: map[string]report.SecretPlace{},
	}
	overview.SecretURLs, overview.SecretsToType = map[string]report.SecretPlace{}, s.SecretsToType()
	for _, c := range s.Connections {
		if c.SecretURL != "" {
			overview.SecretURLs[c.ID] = secret.PlaceOf(c.SecretURL)
		}
		overview.Secrets[c.ID] = secret.PlaceOf(c.Secret)
	}
	for _, in := range s.Integrations {
		state, err := e.stateOf(ctx, s, in)
		if err != nil {
			return report.Overview{}, err
		}
		overview.Integrations = append(overview.Integrations, state)
	}
	return overview, nil
}

func switchesOf(s *config.Setup) report.Switches {
	place := s.NewSecretsPlace()
	switches := report.Switches{Seal: place != report.ClearText, NewSecrets: place, ClearSecrets: s.ClearSecrets(), RetryQueue: s.Settings.RetryQueue}
	for _, in := range s.Integrations {
		switches.WriteBack = switches.WriteBack || bool(in.WriteBack)
		switches.PortalFilter = switches.PortalFilter || (in.Portal != nil && bool(in.Portal.Enabled))
	}
	return switches
}

func (e *Engine) stateOf(ctx context.Context, s *config.Setup, in store.Integration) (report.IntegrationState, error) {
	scope, err := e.data.DB.Scope(ctx, s.Espo.ID(), in.ID, in.Entity)
	if err != nil {
		return report.IntegrationState{}, err
	}
	takenBack, err := e.data.DB.LastTakenBack(ctx, scope.ID)
	if err != nil {
		return report.IntegrationState{}, err
	}
	suspect, err := e.data.DB.Suspect(ctx, store.SuspectKey{Espo: s.Espo.ID(), Integration: in.ID, Entity: in.Entity})
	if err != nil {
		return report.IntegrationState{}, err
	}
	pending, err := e.data.DB.Pending(ctx, scope.ID)
	last := scope.State
	state := report.IntegrationState{
		ID: in.ID, Name: in.Title(), Draft: in.Draft, Paused: in.Paused, ReadMode: in.ReadMode,
		LastStatus: last.LastStatus, LastAttempt: last.LastAttempt, LastRun: last.LastRun, LastSuccess: last.LastSuccess,
		LastCounts: last.LastCounts, Conflicts: pending.Conflicts, Closes: pending.Closes, Rejects: pending.Rejects,
		LastTakenBack: takenBack,
		CellRejects:   pending.CellRejects, NewCellRejects: min(last.NewCellRejects, pending.CellRejects),
	}
	if suspect.Waits() {
		state.Suspicions, state.Shown = suspect.Suspicions, suspect.ID()
		state.ShownFile, state.ShownCheck = suspect.File, suspect.Check
	} else {
		state.Unwritten = last.Unwritten && last.LastStatus == report.OK
	}
	state.LastCleared = last.LastCleared
	if err == nil && pending.Rejects > 0 {
		state.RowRejects, state.NewestRowReject, err = e.data.DB.CountRejects(ctx, scope.ID, report.RowLevel)
	}
	if err == nil {
		state.Drift, err = e.data.DB.CountDrift(ctx, scope.ID)
		state.NewDrift = min(last.NewDrift, state.Drift)
	}
	if pending.Running {
		if state.Running = e.isLocked(in.ID); !state.Running {
			state.LastStatus = report.Failed
		}
	}
	// Any later work on the integration closes the entry of a killed run.
	if !state.Running && len(scope.State.Unfinished) > 0 && (state.LastStatus == report.OK || state.LastStatus == "") {
		state.LastStatus = report.Failed
	}
	state.Untaken = last.Untaken
	if in.Draft {
		return state, err
	}
	if err == nil {
		state.LeftFiles, err = e.leftFiles(ctx, s, in)
	}
	if err == nil {
		state.Recent, err = e.recent(ctx, s, in, scope)
	}
	state.Late = isLate(in, last.LastSuccess, e.data.Now())
	if !in.Paused {
		state.NextRun = e.nextRun(in, last)
		if s.Settings.RetryQueue {
			state.NextRetry = pending.NextRetry
		}
	}
	return state, err
}

func (e *Engine) leftFiles(ctx context.Context, s *config.Setup, in store.Integration) ([]report.Message, error) {
	j, err := work.New(ctx, e.data, s, in, RunOptions{})
	if err != nil {
		return nil, err
	}
	return inbound.LeftForOthers(ctx, j)
}

// isLocked tells a run that is under way from one that was killed.
func (e *Engine) isLocked(id string) bool {
	unlock, err := e.data.Lock(id)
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
	zone := e.data.Now().Location()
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
