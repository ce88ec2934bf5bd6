package closing

import (
	"context"
	"slices"

	"nesso/engine/internal/plan"
	"nesso/engine/internal/scan"
	"nesso/engine/internal/store"
	"nesso/engine/internal/work"
	"nesso/engine/report"
)

// findVacant gathers the absent keys whose record may not have the mapping's when_absent values yet.
func (a *Absent) findVacant(index *scan.Index, inDoubt map[string]bool, keptByAlias map[string]string) {
	vacated := a.job.Planner.VacatedHash()
	if vacated == 0 {
		return
	}
	for identity, flags := range index.Known(false) {
		// The doubts about a closed record are for its status to settle, unless Espo has lost writes.
		doubted := flags.Has(plan.Lost|plan.Outdated) || flags.Has(plan.Doubted) && !flags.Has(plan.Closed)
		if !flags.Has(plan.Ignored) && !inDoubt[identity] && keptByAlias[identity] == "" && (index.Remembered(identity) != vacated || doubted || a.job.Options.Check) {
			a.vacant = append(a.vacant, identity)
		}
	}
}

func (a *Absent) decideVacant(ctx context.Context, identities []string) ([]plan.Decision, error) {
	j := a.job
	memories, err := j.Memories(ctx, identities)
	if err != nil {
		return nil, err
	}
	records, err := j.Reader.ByKey(ctx, identities, j.Planner.Attributes())
	if err != nil {
		return nil, err
	}
	values := make([]plan.Values, len(identities))
	for i, identity := range identities {
		values[i] = j.Planner.Vacated(identity, memories[identity])
	}
	if err := j.CompleteFor(ctx, values, memories, records); err != nil {
		return nil, err
	}
	decisions := make([]plan.Decision, len(identities))
	for i, identity := range identities {
		decisions[i] = j.Planner.Vacate(values[i], memories[identity], records[identity])
	}
	return decisions, nil
}

// Foresee shows each decision that Vacate would make, so that the run is judged with them.
func (a *Absent) Foresee(ctx context.Context, show func(*plan.Decision)) error {
	if a.splitList {
		return nil
	}
	for batch := range slices.Chunk(a.vacant, work.BatchSize) {
		decisions, err := a.decideVacant(ctx, batch)
		if err != nil {
			return err
		}
		for i := range decisions {
			show(&decisions[i])
		}
	}
	return nil
}

// Vacate gives the absent keys their when_absent values, and says in how many records. The input must be a whole list.
func (a *Absent) Vacate(ctx context.Context, effects work.Effects) (written int, err error) {
	j := a.job
	if a.splitList && len(a.vacant) > 0 {
		j.Note(report.Say("closing.not_vacated").Because(report.Say("closing.doubt_split")))
		return 0, nil
	}
	batches := work.Batches[string]{Job: j, Effects: effects, Step: report.Say("step.writing"), Decide: a.decideVacant}
	batches.Finished = func(decisions []plan.Decision) error {
		for _, d := range decisions {
			if d.Reject != nil {
				j.Note(report.Say("closing.vacate_refused").With("key", d.Row.Identity).Because(d.Reject.Message))
			} else if d.Patch != nil {
				written++
			}
			if err := j.CountUnlisted(d.Shown()); err != nil {
				return err
			}
		}
		return effects.Update(ctx, func(tx *store.Tx) {
			for i := range decisions {
				d := &decisions[i]
				if tx.UpdateDrift(j.Scope.ID, d, j.Now()); d.Reject == nil && d.Patch == nil {
					tx.Remember(j.Scope.ID, d.Row.Identity, d.After)
				}
			}
		})
	}
	if err = batches.Run(ctx, a.vacant); written > 0 {
		j.Note(report.Say("closing.vacated").Count(written))
	}
	return written, err
}
