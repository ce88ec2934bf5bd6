// Package apply is the only code that writes to Espo's records. Every write passes the brakes, and is on
// disk with its previous values before it leaves.
package apply

import (
	"context"
	"errors"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"nesso/engine/internal/espo"
	"nesso/engine/internal/plan"
	"nesso/engine/internal/store"
	"nesso/engine/report"
)

// maxStumbles is how many unexplained failures in one batch mean that the fault is Espo's and not a row's.
const maxStumbles = 20

// Writer writes one run's decisions.
type Writer struct {
	Espo   *espo.Client
	DB     *store.DB
	Entity *espo.Entity
	Scope  store.ScopeID
	Run    int64
	// Night is 0 for writes that no undo takes back.
	Night int64
	Now   func() time.Time
	// Gate is asked before each write, and its error stops the run.
	Gate func() error
	// Stumble is the first unexplained failure of Espo's. The other rows go on, but the run must end in
	// error, so that its input stays and the next run finds out what happened.
	Stumble error
}

// Outcome is what became of a decision.
type Outcome uint8

const (
	// Unsent: the run stopped first.
	Unsent Outcome = iota
	// Landed: Espo took the write, and it is remembered.
	Landed
	// NoWrite: there was nothing to send, or Espo refused and the decision has become a reject.
	NoWrite
	// Stale: the record changed after it was read, so it must be decided again.
	Stale
	// Unknown: the write may have landed. Its intent stays open.
	Unknown
)

// attempt is one write on its way.
type attempt struct {
	decision *plan.Decision
	write    store.Write
	outcome  *Outcome
	// err is why it did not land.
	err error
}

// Apply carries out a batch. The outcomes follow the decisions, and hold even when there is an error.
func (w *Writer) Apply(ctx context.Context, decisions []plan.Decision) ([]Outcome, error) {
	outcomes := make([]Outcome, len(decisions))
	if err := w.Gate(); err != nil {
		return outcomes, err
	}
	attempts, err := w.intend(ctx, decisions, outcomes)
	if err != nil {
		return make([]Outcome, len(decisions)), err
	}
	if len(attempts) == 0 {
		return outcomes, nil
	}
	stopped := w.sendEach(ctx, attempts)
	return outcomes, errors.Join(stopped, w.remember(ctx, attempts))
}

// intend also queues the conflicts: once a write has landed its hash would hide them.
func (w *Writer) intend(ctx context.Context, decisions []plan.Decision, outcomes []Outcome) (attempts []*attempt, err error) {
	now := w.Now()
	err = w.DB.Update(ctx, func(tx *store.Tx) {
		for i := range decisions {
			d := &decisions[i]
			tx.UpdateConflicts(w.Scope, d, now)
			if d.Patch == nil {
				outcomes[i] = NoWrite
				continue
			}
			a := &attempt{decision: d, outcome: &outcomes[i], write: store.Write{
				Run: w.Run, Scope: w.Scope, Night: w.Night, At: now,
				Identity: d.Row.Identity, RecordID: d.RecordID, Name: d.Name, Action: d.Action, Changes: d.Changes,
				Intent: store.Intent{After: d.After, Replaces: d.Replaces},
			}}
			tx.Intend(&a.write)
			attempts = append(attempts, a)
		}
	})
	return attempts, err
}

// sendEach sends a few writes at a time, and gives what stopped it, if anything did.
func (w *Writer) sendEach(ctx context.Context, attempts []*attempt) error {
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(w.Espo.Parallel())
	var mutex sync.Mutex
	stumbles := 0
	for _, a := range attempts {
		if running.Err() != nil {
			break
		}
		group.Go(func() error {
			w.send(running, a)
			if espo.KindOf(a.err) == espo.Internal {
				mutex.Lock()
				defer mutex.Unlock()
				if stumbles++; stumbles < maxStumbles {
					return nil
				}
			} else if *a.outcome != Unknown && *a.outcome != Unsent {
				return nil
			}
			return a.err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}

func (w *Writer) send(running context.Context, a *attempt) {
	held := false
	// A request that has left is let finish, since cutting it would leave its outcome unknown.
	ctx := espo.WithGate(context.WithoutCancel(running), func() error {
		err := running.Err()
		if err == nil {
			err = w.Gate()
		}
		held = err != nil
		return err
	})
	d := a.decision
	if d.Action == report.Create {
		a.write.RecordID, a.err = w.Espo.Create(ctx, w.Entity.Name, d.Patch)
	} else {
		a.err = w.Espo.Update(ctx, w.Entity.Name, d.RecordID, d.Patch, d.Version)
	}
	failure, _ := errors.AsType[*espo.Error](a.err)
	switch kind := espo.KindOf(a.err); {
	case a.err == nil:
		*a.outcome = Landed
	case held:
		*a.outcome = Unsent
	case kind == espo.Refused:
		*a.outcome = NoWrite
	case kind == espo.Modified, kind == espo.NotFound && d.Action != report.Create:
		*a.outcome = Stale
	case failure != nil && !failure.Unsure && kind != espo.Internal:
		*a.outcome = Unsent
	default:
		*a.outcome = Unknown
	}
}

func (w *Writer) remember(ctx context.Context, attempts []*attempt) error {
	return w.DB.Update(ctx, func(tx *store.Tx) {
		for _, a := range attempts {
			switch *a.outcome {
			case Landed:
				a.decision.RecordID = a.write.RecordID
				tx.Land(&a.write)
			case NoWrite:
				tx.Abandon(&a.write)
				a.refuse()
			case Unknown:
				w.noteStumble(tx, a)
			case Unsent, Stale:
				tx.Abandon(&a.write)
			}
		}
	})
}

// noteStumble handles a bare 500, which may be a passing fault or this row's for ever. The second in a
// row makes it a reject, or one row would hold its file back night after night.
func (w *Writer) noteStumble(tx *store.Tx, a *attempt) {
	switch {
	case espo.KindOf(a.err) != espo.Internal:
	case a.decision.Stumbled:
		*a.outcome = NoWrite
		a.refuse()
	default:
		tx.Flag(w.Scope, a.write.Identity, plan.Stumbled, 0)
		if w.Stumble == nil {
			w.Stumble = report.Say("run.stumbled").With("key", a.write.Identity).Because(a.err)
		}
	}
}

func (a *attempt) refuse() {
	var field string
	if refusal, ok := errors.AsType[*espo.Error](a.err); ok {
		field = refusal.Field
	}
	a.decision.Refuse(field, report.Explain(a.err))
}
