package inbound

import (
	"cmp"
	"context"
	"slices"

	"nesso/engine/internal/guard"
	"nesso/engine/internal/plan"
	"nesso/engine/internal/scan"
	"nesso/engine/internal/source"
	"nesso/engine/internal/store"
)

// startTotals hands the guard what the scan has counted.
func (r *run) startTotals() {
	in, mapping := r.job.Integration, r.job.Planner.Mapping
	r.census = r.index.Census()
	list := guard.List{
		Known: r.census.Known, Last: r.census.Last, OnlyChanges: !r.listsEveryRow(), Unchanged: r.tally.Unchanged,
		Open: r.tally.Open, Closing: len(r.absent.Open), LostTail: len(r.absent.LostTails(r.index)) > 0,
	}
	if r.needsWholeList() && r.meantAsWhole() && !slices.ContainsFunc(r.index.Parts, func(part scan.Part) bool { return len(part.Faults) > 0 }) {
		list.Rows, list.LastRows = r.index.ListRows(), r.job.Scope.State.ListRows
	}
	r.fields = make([]guard.Field, len(mapping.Targets))
	computed := len(mapping.Columns)
	for i, target := range mapping.Targets {
		field := guard.Field{
			Name: target.Name(), Column: cmp.Or(target.Column, target.Name()), Quantity: target.IsQuantity(), Volatile: target.Volatile,
			Filled: r.census.Known, NonZero: r.census.Known,
		}
		if column := source.FindColumn(mapping.Columns, target.Column); column >= 0 {
			field.Filled, field.NonZero, field.Code = r.census.Filled[column], r.census.NonZero[column], column < len(in.Identity)
		}
		if column, isTotal := target.TotalColumn(); isTotal {
			field.Filled, field.NonZero, field.Code = r.census.Filled[column], r.census.NonZero[column], false
		}
		if target.IsComputed() {
			field.Filled, field.NonZero = r.census.Filled[computed], r.census.NonZero[computed]
			computed++
		}
		r.fields[i] = field
	}
	r.totals = guard.NewTotals(in.Guard, list, r.fields)
}

// addUpAbsent puts in the totals what when_absent would write. The last list is the one that lacks those keys.
func (r *run) addUpAbsent(ctx context.Context) error {
	list := 0
	for i, part := range r.index.Parts {
		if !part.Info().Partial {
			list = i
		}
	}
	return r.absent.Foresee(ctx, func(d *plan.Decision) {
		d.Row.Part = list
		r.totals.AddAbsent(d)
	})
}

func (r *run) rejectedKeys(ctx context.Context) (map[string]bool, error) {
	open, err := r.job.Store.RejectedKeys(ctx, r.job.Scope.ID)
	keys := make(map[string]bool, len(open))
	for _, reject := range open {
		keys[reject.Key] = true
	}
	return keys, err
}

// addUp puts a batch of decisions in the totals. rejected holds the keys with an open reject.
func (r *run) addUp(decisions []plan.Decision, rejected map[string]bool) {
	for i := range decisions {
		d := &decisions[i]
		if standing, stands := r.index.Standing(d.Row); stands {
			standing.Rejected = (d.Reject != nil || d.RecordID == "") && rejected[d.Row.Identity]
			r.totals.Add(d, standing)
		}
	}
}

// judge sees the whole run's totals before its first write.
func (r *run) judge(ctx context.Context) (err error) {
	j, state := r.job, r.job.Scope.State
	habits := guard.Habits{
		ClosesAgreed: state.ClosesAgreed, SplitList: state.SplitList, FirstLoad: r.isFirstLoad(), Recoding: r.shown != nil && r.shown.Recoding,
	}
	pairs := r.manner.pairsCodes || (r.manner.judged && (r.totals.ManyNewCodes() || habits.Recoding))
	if pairs || len(r.totals.Rewrites()) > 0 {
		if habits.Learned, err = j.Store.OftenRewritten(ctx, j.Scope.ID, guard.RewritesToLearn); err != nil {
			return err
		}
	}
	if pairs {
		if err := r.pairCodes(ctx); err != nil {
			return err
		}
	}
	r.verdict = guard.Judge(j.Integration.Integration, habits, r.totals)
	if !r.manner.judged || r.accepted {
		r.verdict.Suspicions = nil
	}
	for i, suspicion := range r.verdict.Suspicions {
		r.verdict.Suspicions[i].Message = j.Adviser().Advise(suspicion.Message)
	}
	j.Note(r.verdict.Notes...)
	return nil
}

// isFirstLoad is true until a run has ended well with a record to show for it.
func (r *run) isFirstLoad() bool {
	state := r.job.Scope.State
	return state.FirstLoad || state.LastSuccess.IsZero() || r.index.Records() == 0
}

// noteHabits comes before the first write, so that a run that is cut off and the one that completes it count as one.
func (w *writing) noteHabits(ctx context.Context, r *run) error {
	j := r.job
	first, rewrites := r.isFirstLoad(), r.totals.Rewrites()
	if !r.manner.judged || (first == j.Scope.State.FirstLoad && len(rewrites) == 0) {
		return nil
	}
	j.Scope.State.FirstLoad = first
	return w.locked.Update(ctx, func(tx *store.Tx) {
		tx.SaveState(j.Scope.ID, j.Scope.State)
		for field, records := range rewrites {
			tx.NoteRewrite(j.Scope.ID, w.locked.Writer.Night, field, records)
		}
	})
}
