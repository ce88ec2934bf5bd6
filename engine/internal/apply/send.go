package apply

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"nesso/engine/internal/espo"
	"nesso/engine/internal/plan"
	"nesso/engine/report"
)

// maxServerErrors is how many unexplained failures in one batch mean that the fault is Espo's and not a row's.
const maxServerErrors = 20

// sendEach sends a few writes at a time, and gives what stopped it, if anything did.
func (w *Writer) sendEach(ctx context.Context, attempts []*attempt) error {
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(w.Espo.Parallel())
	var mutex sync.Mutex
	serverErrors := 0
	for _, a := range attempts {
		if running.Err() != nil {
			break
		}
		group.Go(func() error {
			if w.send(running, a); *a.outcome == Landed && w.OnLanded != nil {
				w.OnLanded(a.decision.Action)
			}
			if a.metServerError() {
				mutex.Lock()
				defer mutex.Unlock()
				if serverErrors++; serverErrors < maxServerErrors {
					return nil
				}
			} else if *a.outcome != Unknown && *a.outcome != Unsent {
				return nil
			}
			return a.err
		})
	}
	return cmp.Or(group.Wait(), w.learnStored(ctx, attempts), ctx.Err())
}

// gated gives the context for a write, and says afterwards whether a brake or a cancel kept it from leaving.
// A request that has left is let finish, since cutting it would leave its outcome unknown.
func (w *Writer) gated(running context.Context) (ctx context.Context, held *bool) {
	held = new(false)
	return espo.WithGate(context.WithoutCancel(running), func() error {
		err := running.Err()
		if err == nil {
			err = w.Brake()
		}
		*held = err != nil
		return err
	}), held
}

func mayHaveLanded(err error, held bool) bool {
	if failure, ok := errors.AsType[*espo.Error](err); ok {
		return failure.Unsure || failure.Kind == espo.Internal
	}
	return !held
}

func (w *Writer) send(running context.Context, a *attempt) {
	ctx, held := w.gated(running)
	create := a.decision.Action == report.Create && !a.imported
	if !create && slices.ContainsFunc(a.decision.Changes, func(c plan.Change) bool { return isList(w.Entity.Fields[c.Field]) }) {
		w.lists.Lock()
		defer w.lists.Unlock()
	}
	now, changed, err := w.readAgain(running, a)
	if changed || err != nil {
		if *a.outcome, a.err = Unsent, err; changed {
			*a.outcome = Stale
		}
		return
	}
	if create {
		a.answer, a.err = w.create(ctx, a)
		a.write.RecordID = a.answer.ID()
	} else {
		a.answer, a.err = w.Espo.Put(ctx, w.Entity.Name, a.write.RecordID, a.body(now), a.version)
	}
	switch kind := espo.KindOf(a.err); {
	case a.err == nil:
		*a.outcome = Landed
	case kind == espo.Refused:
		*a.outcome = NoWrite
	case kind == espo.Modified, kind == espo.NotFound && !create:
		*a.outcome = Stale
	case a.imported, mayHaveLanded(a.err, *held):
		*a.outcome = Unknown
	default:
		*a.outcome = Unsent
	}
}
