package drift

import (
	"context"
	"iter"
	"slices"

	"nesso/engine/internal/plan"
	"nesso/engine/internal/source"
	"nesso/engine/internal/store"
	"nesso/engine/internal/work"
	"nesso/engine/report"
)

// Recall gives the rows of the doubted keys as the history has them, for a source that sends only changes and
// will not send them again. It gives nil when there are none.
func (l *Look) Recall(ctx context.Context) (source.Part, error) {
	j := l.job
	rejects, err := j.Store.Rejects(ctx, j.Scope.ID)
	if err != nil {
		return nil, err
	}
	// A reject may hold the only copy of a newer row. One that holds none is looked at when there is news of it.
	waits := map[string]bool{}
	var answered []string
	for _, reject := range rejects {
		waits[reject.Identity] = len(reject.Cells) > 0 || !l.doubted[reject.Identity] || store.IsAnswered(reject)
		if store.IsAnswered(reject) && len(reject.Cells) > 0 {
			answered = append(answered, reject.Identity)
		}
	}
	// A call may give only some fields, so a record is created again from its history before that call is run.
	writes, err := j.Store.WritesOf(ctx, j.Scope.ID, answered)
	if err != nil {
		return nil, err
	}
	created := map[string]bool{}
	for _, w := range writes {
		created[w.Identity] = created[w.Identity] || w.Action == report.Create
	}
	part := recalled{job: j}
	err = j.EachKey(ctx, func(identity string, _ plan.Hash, flags plan.Flags, known bool) {
		doubted := known && flags.Has(plan.Doubts) && !flags.Has(plan.Closed|plan.Ignored) && !waits[identity]
		if doubted || (flags.Has(plan.CreateAnyway) && created[identity]) {
			part.identities = append(part.identities, identity)
		}
	})
	if err != nil || len(part.identities) == 0 {
		return nil, err
	}
	return part, nil
}

type recalled struct {
	job        *work.Job
	identities []string
}

func (r recalled) Info() source.Info {
	return source.Info{Name: r.job.Integration.Connection, Partial: true}
}

func (r recalled) Rows(ctx context.Context) iter.Seq2[source.Row, error] {
	return func(yield func(source.Row, error) bool) {
		line := 0
		for identities := range slices.Chunk(r.identities, work.BatchSize) {
			rows, err := r.cells(ctx, identities)
			if err != nil {
				yield(source.Row{}, err)
				return
			}
			for _, cells := range rows {
				if line++; !yield(source.Row{Line: line, Cells: cells}, nil) {
					return
				}
			}
		}
	}
}

func (r recalled) cells(ctx context.Context, identities []string) (rows [][]source.Cell, err error) {
	j := r.job
	memories, err := j.Store.Memories(ctx, j.Scope.ID, identities)
	if err != nil {
		return nil, err
	}
	firstRelease, err := j.Store.LastUnsignedRun(ctx, j.Scope.ID)
	if err != nil {
		return nil, err
	}
	writes, err := j.Store.WritesOf(ctx, j.Scope.ID, identities)
	history := map[string][]plan.Change{}
	for _, w := range writes {
		// The first release kept no trace of a later value that Espo held already, so its writes may be out of date.
		// They serve only when Espo has lost what it had.
		trusted := w.Run > firstRelease || memories[w.Identity].Flags.Has(plan.Lost|plan.CreateAnyway)
		if trusted && w.Action != report.Link {
			history[w.Identity] = append(history[w.Identity], w.Changes...)
		}
	}
	for _, identity := range identities {
		rows = append(rows, j.Planner.Mapping.Recalled(identity, j.Planner.Recall(history[identity], memories[identity])))
	}
	return rows, err
}
