package outbound

import (
	"context"
	"slices"

	"nesso/engine/internal/espo"
	"nesso/engine/internal/store"
	"nesso/engine/internal/work"
	"nesso/engine/report"
	"nesso/engine/rule"
)

const examplesShown = 3

// loadStanding finds the keyless records that are not free to leave. A check forgets which have been sent.
func (r *run) loadStanding(ctx context.Context, arrived *store.Delivery) error {
	j, in := r.job, r.job.Integration
	inbound, err := j.Store.Scope(ctx, j.Setup.Espo.ID(), in.NewFor, in.Entity)
	if err != nil {
		return err
	}
	rejects, err := j.Store.Rejects(ctx, inbound.ID)
	if err != nil {
		return err
	}
	// The source knows a record whose key someone has only cleared.
	known, err := j.Store.KeyedRecords(ctx, inbound.ID)
	if err != nil {
		return err
	}
	sent, err := j.Store.SentRecords(ctx, j.Scope.ID)
	if arrived != nil {
		sent = append(sent, arrived.Records...)
	}
	if j.Options.Check {
		sent = nil
	}
	standing := map[string]Standing{}
	for _, reject := range rejects {
		for _, other := range reject.Others {
			standing[other.ID] = Questioned
		}
	}
	for _, id := range slices.Concat(known, sent) {
		standing[id] = Sent
	}
	r.transfer.Standing = standing
	return err
}

// choice stands for what decides which records are new. After a change, old ones may turn up again.
func (r *run) choice() string {
	in := r.job.Integration
	keyField := r.job.Schema.Lent(in.Entity, in.NewFor).KeyField()
	return work.Digest(rule.Integration{}, rule.Connection{}, []string{in.NewFor, keyField, filterText(in.Only), newPortal(in.Portal).team})
}

func filterText(only *rule.Only) string {
	if only == nil {
		return ""
	}
	return only.Column + "\n" + only.Equals + "\n" + string(only.Expression)
}

// chooseNew is choose with new_for. Until a person has said yes once, the records are shown and none leaves.
func (r *run) chooseNew(ctx context.Context, arrived *store.Delivery) (walk, error) {
	j := r.job
	if err := r.loadStanding(ctx, arrived); err != nil {
		return nil, err
	}
	if j.Scope.State.AgreedNew == r.choice() && !j.Options.Check {
		return r.transfer.pull, r.dropQuestion(ctx)
	}
	items, question, err := r.gather(ctx)
	each := func(_ context.Context, take func(Item) error) error {
		for _, item := range items {
			if err := take(item); err != nil {
				return err
			}
		}
		return nil
	}
	switch {
	case err != nil:
		return nil, err
	case question == nil:
		return each, r.beginIfNoneIsOld(ctx)
	case r.locked != nil && j.Options.Accept && r.shown.ID() == question.ID():
		j.Note(report.Say("outbound.accepted"))
		return each, r.agree(ctx, func(tx *store.Tx) {
			if j.Options.Check {
				tx.ForgetSent(j.Scope.ID)
			}
		})
	}
	if err := each(ctx, r.countItem); err != nil {
		return nil, err
	}
	r.noteWaiting()
	if err := r.checkPlace(ctx); err != nil {
		return nil, err
	}
	return nil, r.ask(ctx, question)
}

// gather reads all the records, so that a yes covers just those. There is no question when none would leave.
func (r *run) gather(ctx context.Context) (items []Item, question *store.Suspect, err error) {
	err = r.transfer.pull(ctx, func(item Item) error {
		items = append(items, item)
		return nil
	})
	ids := leaving(items)
	if err != nil || len(ids) == 0 {
		return items, nil, err
	}
	j := r.job
	said := report.Say("outbound.flood")
	if j.Options.Check {
		said = report.Say("outbound.flood_again")
	}
	flood := report.Suspicion{
		Kind: report.Flood, Count: len(ids), Of: len(items), Outbound: true, Message: said.Count(len(ids)).With("other", j.Integration.NewFor),
	}
	for _, item := range items {
		if !item.Skipped && len(flood.Examples) < examplesShown {
			flood.Examples = append(flood.Examples, report.Example{Key: item.RecordID, Name: item.Name, Leaves: true})
		}
	}
	reading := work.Digest(j.Integration.Integration, r.conn.Connection, ids)
	return items, &store.Suspect{Reading: reading, Check: j.Options.Check, Suspicions: []report.Suspicion{flood}}, nil
}

// leaving gives the ids of the items that are not skipped, in an order that no edit changes.
func leaving(items []Item) (ids []string) {
	for _, item := range items {
		if !item.Skipped {
			ids = append(ids, item.RecordID)
		}
	}
	slices.Sort(ids)
	return ids
}

// beginIfNoneIsOld needs no yes where every record has a key. Any other, even one that is held back or was
// saved a moment ago, may be an old one.
func (r *run) beginIfNoneIsOld(ctx context.Context) error {
	if r.locked == nil {
		return nil
	}
	in := r.job.Integration
	keyless, err := r.transfer.Espo.Count(ctx, in.Entity, espo.IsNull(r.job.Schema.Lent(in.Entity, in.NewFor).KeyField()))
	switch {
	case err != nil:
		return err
	case keyless > 0:
		return r.dropQuestion(ctx)
	}
	return r.agree(ctx, func(*store.Tx) {})
}

// agree ends the question for good, so that a run which is cut short is completed without another.
func (r *run) agree(ctx context.Context, with func(*store.Tx)) error {
	state := r.job.Scope.State
	state.AgreedNew = r.choice()
	if err := r.save(ctx, state, with); err != nil {
		return err
	}
	r.shown = nil
	return r.locked.DropSuspect(ctx)
}

// leaveOutOld is the no to the first run: the records that were shown never leave, and later ones do.
func (r *run) leaveOutOld(ctx context.Context) error {
	j := r.job
	if err := r.open(ctx); err != nil {
		return err
	}
	if err := r.loadStanding(ctx, nil); err != nil {
		return err
	}
	items, question, err := r.gather(ctx)
	if err != nil {
		return err
	}
	if question.ID() != r.shown.ID() {
		return report.Say("outbound.other_records")
	}
	ids := leaving(items)
	if err := r.agree(ctx, func(tx *store.Tx) { tx.NoteSent(j.Scope.ID, ids) }); err != nil {
		return err
	}
	j.Note(report.Say("outbound.left_out").Count(len(ids)))
	return nil
}

// noteWaiting tells of the records that may leave later.
func (r *run) noteWaiting() {
	if r.tooYoung {
		r.job.Note(report.Say("outbound.too_young"))
	}
	if r.questioned > 0 {
		r.job.Note(report.Say("outbound.questioned").Count(r.questioned).With("other", r.job.Integration.NewFor))
	}
}
