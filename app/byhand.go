package app

import (
	"context"
	"slices"

	"nesso/engine"
	"nesso/engine/report"
)

// ByHand says whether a run is one that could be left to the scheduler, and is not.
type ByHand int

// The answers.
const (
	// NoOffer is for a run that did not go well, and for an integration that runs by itself already.
	NoOffer ByHand = iota
	FirstTime
	OnceMore
)

// ByHand judges the run that has just ended. It only leads to an offer, so a failure gives none.
func (a *App) ByHand(ctx context.Context, id string, run report.Summary) ByHand {
	if !wentWell(run.Status, run.Counts) {
		return NoOffer
	}
	saved, err := a.State(ctx)
	if err != nil {
		return NoOffer
	}
	in, err := FindIntegration(saved.Config, id)
	if err != nil || in.Cadence.Automatic() && !saved.Of(id).Paused {
		return NoOffer
	}
	const lookedAt = 50
	runs, err := a.Engine.Journal(ctx, engine.JournalFilter{Integration: id, SkipIdle: true, Limit: lookedAt})
	if err != nil || slices.ContainsFunc(runs, func(r report.Run) bool { return r.ID != run.RunID && wentWell(r.Status, r.Counts) }) {
		return OnceMore
	}
	return FirstTime
}

// wentWell is false for a run that rejected half of its rows, or had none.
func wentWell(status report.Status, counts report.Counts) bool {
	return status == report.OK && counts.Rows() > 2*counts.Reject
}
