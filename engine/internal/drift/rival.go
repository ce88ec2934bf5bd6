package drift

import (
	"cmp"
	"context"
	"slices"
	"time"

	"nesso/engine/internal/crm"
	"nesso/engine/internal/espo"
	"nesso/engine/internal/plan"
	"nesso/engine/internal/store"
	"nesso/engine/internal/work"
	"nesso/engine/report"
)

// askForRivalEvery spaces the calls with which a long run asks whether it is still alone.
const askForRivalEvery = 10 * time.Second

// notePredecessor tells a new data folder that another has written the integration. That one may be lost for good,
// so this one goes on.
func (l *Look) notePredecessor(ctx context.Context) error {
	j := l.job
	badge := j.Reader.Entity.Own(crm.BadgeField)
	if !readable(j, badge) {
		return nil
	}
	signed, err := j.Reader.Espo.Count(ctx, j.Reader.Entity.Name, keyedRecords(j).And(signedFor(badge, j.Integration.ID)).Where...)
	if signed > 0 {
		j.Note(report.Say("drift.predecessor"))
	}
	return err
}

func signedFor(badge, integration string) espo.Filter {
	return espo.Contains(badge, "("+integration+" ")
}

// StillAlone is for the pauses between a run's batches. It gives work.ErrRival when the run has to stop.
func (l *Look) StillAlone(ctx context.Context) error {
	if l.job.Reader.Espo.Clock().Sub(l.askedForRival) < askForRivalEvery {
		return nil
	}
	return l.findRival(ctx)
}

// findRival looks for the writes that another data folder has signed since the look.
func (l *Look) findRival(ctx context.Context) (rival error) {
	j, ours := l.job, l.job.Planner.Signature
	badge := j.Reader.Entity.Own(crm.BadgeField)
	if l.askedForRival = j.Reader.Espo.Clock(); !readable(j, "modifiedAt") || !readable(j, badge) {
		return nil
	}
	query := keyedRecords(j).And(espo.AtLeast("modifiedAt", stamp(l.next.At)),
		signedFor(badge, ours.Integration), espo.Lacks(badge, " "+ours.Folder+"-"))
	page, _, err := j.Reader.Espo.Page(ctx, j.Reader.Entity.Name, "id", query)
	for _, rec := range page {
		// A folder that began its run before this one made its claim shows by what it goes on creating.
		signed := plan.SignatureOf(j.Reader.Entity, rec)
		if ours.OtherFolder(signed) && (signed.Turn >= l.next.Claimed || rec.Text("createdAt") > stamp(l.next.At)) {
			rival = j.NoteRival(signed.Turn)
		}
	}
	return cmp.Or(rival, err)
}

// Again comes after a run's writes. It rejects the keys that have come to be on several records meanwhile, and
// gives work.ErrRival if another data folder was writing too.
func (l *Look) Again(ctx context.Context, locked *work.Locked, created bool) (err error) {
	j, until := l.job, l.job.Reader.Espo.Clock()
	rival := l.findRival(ctx)
	if rival != nil && j.Scope.State.Look.Rival == 0 {
		return rival
	}
	if created || rival != nil {
		if err := l.rejectTwins(ctx, locked); err != nil {
			return cmp.Or(rival, err)
		}
	}
	j.Scope.State.Look.Until = until
	return rival
}

func (l *Look) rejectTwins(ctx context.Context, locked *work.Locked) (err error) {
	j := l.job
	clear(l.doubted)
	if l.census, err = newCensus(ctx, j, l.doubted); err != nil {
		return err
	}
	if err := l.census.reconcile(ctx); err != nil {
		return err
	}
	identities := l.census.twins
	for _, keyed := range l.census.strangers {
		identities = append(identities, keyed.Identity)
	}
	slices.Sort(identities)
	holders, err := j.Reader.ByKey(ctx, identities, plan.Attributes(j.Reader.Entity))
	if err != nil {
		return err
	}
	rejected, err := j.Store.RejectedKeys(ctx, j.Scope.ID)
	if err != nil {
		return err
	}
	for _, reject := range rejected {
		delete(holders, reject.Key)
	}
	var rejects []store.Reject
	for _, identity := range slices.Compact(identities) {
		if len(holders[identity]) < 2 {
			continue
		}
		d := plan.Decision{Row: plan.Row{Identity: identity}}
		j.Planner.RefuseTwins(&d, holders[identity])
		if err := j.Count(d.Shown()); err != nil {
			return err
		}
		rejects = append(rejects, store.Reject{Reject: *d.Reject, Identity: identity})
	}
	if len(rejects) > 0 {
		j.Note(report.Say("drift.twins").Count(len(rejects)))
	}
	return locked.Update(ctx, func(tx *store.Tx) {
		l.storeKeys(tx)
		for _, reject := range rejects {
			tx.AddReject(j.Scope.ID, locked.Entry.ID, reject, j.Now())
		}
	})
}

// TakeOver makes this data folder the one that writes an integration, and says whether another had been seen.
// The other's writes so far are accepted, and the next run compares every row.
func TakeOver(ctx context.Context, locked *work.Locked) (taken bool, err error) {
	j := locked.Job
	if j.Scope.State.Look.Folder == "" {
		return false, nil
	}
	if err := j.Connect(ctx); err != nil {
		return false, err
	}
	l, err := newLook(ctx, j)
	if err == nil {
		err = l.readSaved(ctx)
	}
	state := &j.Scope.State
	if err != nil || state.Look.Rival == 0 {
		return false, err
	}
	turn := plan.TurnAfter(l.next.LastTurn, j.Reader.Espo.Clock())
	// The look itself stays where it was, since the next run has yet to read what people have saved.
	look := &state.Look
	look.UnknownFrom, look.Rival, look.Claimed, look.LastTurn, look.LostBefore = look.Rival, 0, turn, turn, turn
	look.TakenOver, state.Kept = true, nil
	return true, locked.SaveState(ctx)
}
