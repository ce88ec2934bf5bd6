// Package drift notices where Espo and the memory have parted, in a few calls whatever the number of records.
// It only says which keys to doubt: the run then reads their records and the planner decides.
package drift

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"maps"
	"slices"
	"strings"
	"time"

	"nesso/engine/internal/crm"
	"nesso/engine/internal/espo"
	"nesso/engine/internal/plan"
	"nesso/engine/internal/store"
	"nesso/engine/internal/work"
	"nesso/engine/report"
)

// slowSave is how long after its stamp a save may first show in a list. It is a guess, and also covers a proxy
// whose clock is a little ahead of Espo's.
const slowSave = time.Minute

// Look is what one run finds out about Espo. Nothing of it is stored before Store, so a preview looks too.
type Look struct {
	job *work.Job
	// last is what the previous look left, and next what this one will.
	last, next store.Look
	census     *census
	// all are the flags that every key gets, and doubted the keys that are doubted by themselves.
	all     plan.Flags
	doubted map[string]bool
	// ownTurns are those of the work that this data file has done since the last look.
	ownTurns []plan.Turn
	// askedForRival is when the run last asked whether another data folder is writing.
	askedForRival time.Time
}

func newLook(ctx context.Context, j *work.Job) (l *Look, err error) {
	l = &Look{job: j, last: j.Scope.State.Look, next: j.Scope.State.Look, doubted: map[string]bool{}}
	now := j.Reader.Espo.Clock()
	l.next.At, l.next.Until, l.askedForRival = now, now, now
	l.next.Address, l.next.Place = j.Setup.Espo.URL, j.Place()
	l.next.Yielded = j.Planner.Yielded()
	if l.census, err = newCensus(ctx, j, l.doubted); err != nil {
		return nil, err
	}
	l.ownTurns, err = j.Store.TurnsAfter(ctx, j.Scope.ID, l.last.Turn)
	return l, err
}

// Take looks at Espo, and has the job doubt what it found. It gives work.ErrRival when runs have to stop.
func Take(ctx context.Context, j *work.Job) (*Look, error) {
	j.Progress(report.Say("drift.step"), 0, 0)
	l, err := newLook(ctx, j)
	if err != nil {
		return nil, err
	}
	if err := l.readSaved(ctx); err != nil {
		return nil, err
	}
	if j.Scope.State.Look.Rival != 0 {
		return nil, j.RivalError()
	}
	if l.census.remembered > 0 {
		if err := l.findLostWrites(ctx); err != nil {
			return nil, err
		}
		if err := l.census.reconcile(ctx); err != nil {
			return nil, err
		}
	}
	if l.last.Folder == "" {
		if err := l.notePredecessor(ctx); err != nil {
			return nil, err
		}
	}
	l.conclude()
	if l.all != 0 {
		err = l.findNewest(ctx)
	}
	return l, err
}

// readSaved reads the records that were saved since the last look, apart from that run's own writes.
func (l *Look) readSaved(ctx context.Context) error {
	j, from, until := l.job, l.last.At.Add(-slowSave), l.last.Until
	first, clockWentBack := l.last.At.IsZero(), l.next.At.Before(until.Add(-slowSave))
	if first || clockWentBack {
		from, until = l.next.At, l.next.At
	}
	// Another address may be a copy of the same Espo, whose saves have times of their own.
	stamped := readable(j, "modifiedAt")
	if first || clockWentBack || !stamped || l.last.Address != l.next.Address {
		l.all |= plan.Doubted
	}
	if !stamped {
		return nil
	}
	query := keyedRecords(j).And(espo.AtLeast("modifiedAt", stamp(from)))
	if user := j.Schema.UserID; readable(j, "modifiedBy") && readable(j, "createdBy") {
		query = query.And(espo.Or(espo.AtLeast("modifiedAt", stamp(until)), espo.NotEquals("modifiedById", user),
			espo.And(espo.IsNull("modifiedById"), espo.NotEquals("createdById", user))))
	}
	return j.Reader.Espo.Each(ctx, j.Reader.Entity.Name, query, func(page []crm.Record) error {
		for _, rec := range page {
			l.noteSaved(rec)
		}
		return l.census.found(ctx, page)
	})
}

func (l *Look) noteSaved(rec crm.Record) {
	j, at := l.job, rec.Text("modifiedAt")
	if at > l.next.NewestAt {
		l.next.Newest, l.next.NewestAt = rec.ID(), at
	}
	signed := plan.SignatureOf(j.Reader.Entity, rec)
	if signed.Integration == j.Integration.ID && l.last.Folder != "" {
		switch ours := signed.Folder == l.last.Folder; {
		case !ours && signed.Turn >= l.last.Claimed:
			_ = j.NoteRival(signed.Turn) // the look goes on, to find the earliest turn
		case ours && signed.Turn > l.last.Turn && !slices.Contains(l.ownTurns, signed.Turn):
			l.all |= plan.Outdated
		case ours && signed.Turn <= l.last.Turn && plan.SavedBy(rec) == j.Schema.UserID && at == stamp(l.last.Until):
			return // one of the last run's own writes, in the second in which it ended
		}
	}
	if signed.Integration == j.Integration.ID {
		l.next.LastTurn = max(l.next.LastTurn, signed.Turn)
	}
	l.doubted[keyedOf(j, rec).Identity] = true
}

// conclude signs the job and says why it compares every row, if it does.
func (l *Look) conclude() {
	j := l.job
	// A data file that was moved or put back may have a living twin, which has to be told from it.
	renamed := l.last.Folder == "" || l.last.Place != l.next.Place || l.Outdated()
	if renamed {
		l.next.Folder = newFolderName()
	}
	switch {
	case l.last.TakenOver:
		l.all, l.next.TakenOver = l.all|plan.Outdated, false
		j.Note(report.Say("drift.taken_over"))
	case l.Outdated():
		l.next.UnknownFrom = l.last.Turn + 1
		j.Note(report.Say("drift.data_older"))
	}
	j.Sign(l.next)
	turn := j.Planner.Signature.Turn
	if l.next.Turn, l.next.LastTurn = turn, turn; renamed {
		l.next.Claimed = turn
	}
	if l.all.Has(plan.Lost) {
		l.next.LostBefore = turn
		j.Note(report.Say("drift.espo_older"))
	}
	// A field that is no longer left to another source is written, whether or not its row has changed.
	if j.Options.Check && j.Planner.OnlyChanges || l.last.Yielded != l.next.Yielded {
		l.all |= plan.Doubted
	}
	j.Doubts = func(identity string) plan.Flags {
		if l.doubted[identity] {
			return l.all | plan.Doubted
		}
		return l.all
	}
	if l.Outdated() && !j.Planner.Borrowed {
		for _, keyed := range l.census.strangers {
			j.Foresee(keyed.Identity, plan.Memory{RecordID: keyed.RecordID, Flags: plan.Outdated})
		}
	}
}

// Outdated says whether Espo holds writes for the integration that this data file does not know of.
func (l *Look) Outdated() bool { return l.all.Has(plan.Outdated) }

// NeedsEveryRow says whether a source that can should give the rows that it has given before.
func (l *Look) NeedsEveryRow() bool { return l.all.Has(plan.Lost|plan.Outdated) || l.census.newlyGone }

// Store makes the doubts last until their keys have been compared. It comes before the run's first write.
func (l *Look) Store(ctx context.Context, locked *work.Locked) error {
	j := l.job
	state := j.Scope.State
	if state.Look = l.next; l.NeedsEveryRow() {
		state.Cursor = ""
	}
	if l.Outdated() {
		state.Kept = nil
	}
	err := locked.Update(ctx, func(tx *store.Tx) {
		if l.Outdated() && !j.Planner.Borrowed {
			for _, keyed := range l.census.strangers {
				tx.Remember(j.Scope.ID, keyed.Identity, plan.Memory{RecordID: keyed.RecordID})
			}
		}
		if l.all != 0 {
			tx.DoubtAll(j.Scope.ID, l.all)
		}
		l.storeKeys(tx)
		tx.SaveState(j.Scope.ID, state)
	})
	if err == nil {
		j.Scope.State = state
		j.StopForeseeing()
	}
	return err
}

func (l *Look) storeKeys(tx *store.Tx) {
	for _, identity := range slices.Sorted(maps.Keys(l.doubted)) {
		tx.Doubt(l.job.Scope.ID, identity)
	}
	l.census.store(tx)
}

func newFolderName() string {
	name := make([]byte, 3)
	rand.Read(name)
	return hex.EncodeToString(name)
}

func readable(j *work.Job, name string) bool {
	field := j.Reader.Entity.Fields[name]
	return field != nil && !field.NoRead
}

func stamp(t time.Time) string { return t.UTC().Format(time.DateTime) }

// keyedRecords asks for all that a look needs of the integration's records.
func keyedRecords(j *work.Job) espo.Query {
	key, badge := j.Planner.KeyField(), j.Reader.Entity.Own(crm.BadgeField)
	return espo.Query{
		Select: []string{key, badge, "createdAt", "createdById", "modifiedAt", "modifiedById"},
		Where:  []espo.Filter{espo.StartsWith(key, j.Planner.Prefix)},
	}
}

// keyedOf gives no identity for a key that only Espo's collation takes for one of the integration's.
func keyedOf(j *work.Job, rec crm.Record) store.Keyed {
	if identity, ours := strings.CutPrefix(rec.Text(j.Planner.KeyField()), j.Planner.Prefix); ours {
		return store.Keyed{Identity: identity, RecordID: rec.ID()}
	}
	return store.Keyed{RecordID: rec.ID()}
}
