// Package apply is the only code that writes to Espo's records. Every write passes the brakes, and is on
// disk with its previous values before it leaves.
package apply

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"nesso/engine/internal/crm"
	"nesso/engine/internal/espo"
	"nesso/engine/internal/lookup"
	"nesso/engine/internal/plan"
	"nesso/engine/internal/store"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// Writer writes one run's decisions.
type Writer struct {
	lookup.Reader
	DB    *store.DB
	Scope store.ScopeID
	Run   int64
	// Night is 0 for writes that no undo takes back.
	Night int64
	Now   func() time.Time
	// Brake is asked before each write, and its error stops the run.
	Brake func() error
	// MetTwin is told of a record that already carries the key of a create, and its error stops the run.
	MetTwin func(crm.Record) error
	// OnLanded, when set, is told of each write that went by itself, from any goroutine.
	OnLanded func(report.Action)
	// FileOf, when set, names the file that a row is from.
	FileOf func(plan.Row) string
	// Lane is nil when every write goes by itself.
	Lane *Lane
	// ServerError is the first unexplained failure of Espo's. The other rows go on, but the run must end in
	// error, so that its input stays and the next run finds out what happened. It is read between batches.
	ServerError error
	// SomeAreFine is true once the run has met rows that Espo holds.
	SomeAreFine bool

	// lists is held by an update that writes a list field.
	lists sync.Mutex
}

// Outcome is what became of a decision.
type Outcome uint8

const (
	// Unsent means that the run stopped first.
	Unsent Outcome = iota
	// Landed means that Espo took the write, and it is remembered.
	Landed
	// NoWrite means that there was nothing to send, or Espo refused and the decision has become a reject.
	NoWrite
	// Stale means that the record changed after it was read, so it must be decided again.
	Stale
	// Unknown means that the write may have landed. Its intent stays open.
	Unknown
)

// attempt is one write on its way.
type attempt struct {
	decision *plan.Decision
	write    store.Write
	outcome  *Outcome
	// err is why it did not land.
	err error
	// version is that of the record when it was last read.
	version int
	// imported is true when an import may have written the record, and partly when Espo is known to have
	// stored only some of the write.
	imported, partly bool
	// passedOver is true when the import left some of its rows unwritten, and this may be one.
	passedOver bool
	// blamed is true when the row, and not Espo, is the cause of a 500.
	blamed bool
	// flagged is true when the write carries another record's opt-out, which an import would clear.
	flagged bool
	// unseen are the fields whose new address or number is on no record that Nesso can see.
	unseen []string
	// answer is Espo's to an ordinary write that it took. amended is true once the changes are not those intended.
	answer  crm.Record
	amended bool
}

// Batch is a batch on its way.
type Batch struct {
	outcomes  []Outcome
	err       error
	imports   errgroup.Group
	importing bool
}

// Nothing is a batch of n decisions for which nothing was sent.
func Nothing(n int) *Batch { return &Batch{outcomes: slices.Repeat([]Outcome{NoWrite}, n)} }

// Importing says whether the batch has imports under way and has met no error so far.
func (b *Batch) Importing() bool { return b.importing && b.err == nil }

// Wait gives the outcomes, which follow the decisions and hold even when there is an error.
func (b *Batch) Wait() ([]Outcome, error) { return b.outcomes, errors.Join(b.err, b.imports.Wait()) }

// Apply carries out a batch. It returns while the loads, which Lane picked from it, are still being imported.
func (w *Writer) Apply(ctx context.Context, decisions []plan.Decision, loads []*Load) *Batch {
	b := &Batch{outcomes: make([]Outcome, len(decisions))}
	if b.err = w.Brake(); b.err != nil {
		return b
	}
	attempts := w.attempts(decisions, b.outcomes)
	if b.err = w.keepOptOuts(ctx, attempts); b.err != nil {
		clear(b.outcomes)
		return b
	}
	imports, alone := w.splitByLoad(loads, attempts)
	if b.err = w.intend(ctx, decisions, attempts); b.err != nil {
		clear(b.outcomes)
		return b
	}
	if b.importing = len(imports) > 0; b.importing {
		b.imports.Go(func() error { return w.importAll(ctx, imports) })
	}
	if len(alone) > 0 {
		if b.err = w.sendEach(ctx, alone); b.err == nil {
			unchanged := func(d plan.Decision) bool { return d.Action == report.Unchanged }
			b.err = w.blameRows(ctx, alone, w.SomeAreFine || slices.ContainsFunc(decisions, unchanged))
		}
		b.err = errors.Join(b.err, w.remember(ctx, alone))
	}
	return b
}

// attempts follow the decisions, with nil where there is nothing to send.
func (w *Writer) attempts(decisions []plan.Decision, outcomes []Outcome) []*attempt {
	attempts, now := make([]*attempt, len(decisions)), w.Now()
	for i := range decisions {
		d := &decisions[i]
		if d.Patch == nil {
			outcomes[i] = NoWrite
			continue
		}
		attempts[i] = &attempt{decision: d, outcome: &outcomes[i], version: d.Version, write: store.Write{
			Run: w.Run, Scope: w.Scope, Night: w.Night, At: now,
			Identity: d.Row.Identity, RecordID: d.RecordID, Name: d.Name, Action: d.Action, Changes: slices.Clone(d.Changes),
			Intent: store.Intent{After: d.After, Replaces: d.Replaces, KeepsReject: d.StillRejected != nil},
		}}
		if w.FileOf != nil && d.Row.Line > 0 {
			attempts[i].write.File, attempts[i].write.Line = w.FileOf(d.Row), d.Row.Line
		}
	}
	return attempts
}

// intend also queues the conflicts: once a write has landed its hash would hide them.
func (w *Writer) intend(ctx context.Context, decisions []plan.Decision, attempts []*attempt) error {
	now := w.Now()
	return w.DB.Update(ctx, func(tx *store.Tx) {
		for i, a := range attempts {
			if tx.UpdateConflicts(w.Scope, &decisions[i], now); a != nil {
				tx.Intend(&a.write)
			}
		}
	})
}

func (w *Writer) remember(ctx context.Context, attempts []*attempt) error {
	now := w.Now()
	return w.DB.Update(ctx, func(tx *store.Tx) {
		for _, a := range attempts {
			if a.amended {
				tx.Amend(&a.write)
			}
			switch {
			case *a.outcome == Landed:
				a.decision.RecordID = a.write.RecordID
				tx.Land(&a.write)
			case *a.outcome == Unknown:
				if failure, ok := errors.AsType[*espo.Error](a.err); ok && failure.TimedOut {
					tx.NoteTimeOut(&a.write, now)
				}
				w.noteServerError(tx, a)
				continue
			case a.partly:
				// What Espo did store must be in the history, and the row must be compared again.
				a.write.Intent.After.Hash, a.decision.RecordID = 0, a.write.RecordID
				tx.Land(&a.write)
			default:
				tx.Abandon(&a.write)
			}
			if *a.outcome == NoWrite {
				w.refuse(a)
			}
		}
	})
}

func (w *Writer) refuse(a *attempt) {
	why := report.Explain(a.err)
	field := why.Args["field"]
	if refusal, ok := errors.AsType[*espo.Error](a.err); ok {
		field = refusal.Field
	}
	if errors.Is(why, espo.ErrLocked) {
		if field = w.fieldLabelled(field, a.decision.Changes); field != "" {
			why = report.Say("espo.refused_locked_field").With("field", field)
		}
	}
	a.decision.Refuse(field, why)
}

// fieldLabelled finds the changed field that Espo names, in its user's language, by its label or its address's.
func (w *Writer) fieldLabelled(label string, changes []plan.Change) string {
	for _, change := range changes {
		for _, field := range w.Entity.Fields {
			covers := field.Name == rule.SlotField(change.Field) || slices.Contains(field.Parts(), change.Field)
			if covers && slices.Contains(slices.Collect(maps.Values(field.Labels)), label) {
				return change.Field
			}
		}
	}
	return ""
}
