package closing

import (
	"cmp"
	"context"
	"slices"

	"nesso/engine/internal/plan"
	"nesso/engine/internal/scan"
	"nesso/engine/internal/store"
	"nesso/engine/internal/work"
	"nesso/engine/report"
)

// Absent are the known keys that a run's input does not list.
type Absent struct {
	// Open are those whose record is there to close. The others have nothing to write, only to be remembered.
	Open   []store.Close
	others []string
	// vacant are those whose record is to get the when_absent values, unless the input may be only the rest of a list.
	vacant    []string
	splitList bool
	// undone are the keys whose last close was taken back, so that the next one asks.
	undone map[string]bool
	// count is how many there are, and newly how many of them the last whole list still had.
	count, newly int
	// OnlyAgain is true when the input is no whole list, and yet keys that were closed before are looked at again.
	OnlyAgain bool

	job *work.Job
}

// Newly counts the keys that the last whole list had and this input does not.
func (a *Absent) Newly() int { return a.newly }

// Find gathers the absent keys. When the input is meant as a whole list it also reads their records, since the
// guard goes by those that are really open. The keys in inDoubt are not closed. With again, it also reads the
// records that were closed before and may be open now.
func Find(ctx context.Context, j *work.Job, index *scan.Index, wholeList, again bool, inDoubt map[string]bool) (*Absent, error) {
	a := &Absent{job: j, undone: map[string]bool{}, splitList: j.Scope.State.SplitList}
	kept := keptByAlias(j, index)
	if wholeList {
		a.findVacant(index, inDoubt, kept)
		noteKeptByAlias(j, kept)
	}
	var identities, closed []string
	for identity, flags := range index.Known(false) {
		if again && mayBeOpenAgain(j, flags) {
			closed = append(closed, identity)
		}
		if !flags.Has(plan.Absent | plan.Ignored) {
			a.newly++
		}
		if flags.Has(plan.AskToClose) {
			a.undone[identity] = true
		}
		if !flags.Has(plan.Closed|plan.Declined|plan.Ignored) && !j.Planner.Borrowed && !inDoubt[identity] && kept[identity] == "" {
			identities = append(identities, identity)
		}
	}
	if a.count = len(identities); j.Planner.Closing == nil {
		return a, nil
	}
	if !wholeList {
		identities, a.OnlyAgain = nil, len(closed) > 0
	}
	return a, a.readRecords(ctx, append(identities, closed...))
}

// readRecords tells the keys whose records are really open from the others.
func (a *Absent) readRecords(ctx context.Context, identities []string) error {
	j, leftOpen := a.job, 0
	for batch := range slices.Chunk(identities, work.BatchSize) {
		decisions, err := decide(ctx, j, batch)
		if err != nil {
			return err
		}
		for _, d := range decisions {
			if d.Action == report.Close {
				a.Open = append(a.Open, store.Close{Identity: d.Row.Identity, RecordID: d.RecordID, Name: d.Name, Status: string(d.Changes[0].Old)})
			} else {
				a.others = append(a.others, d.Row.Identity)
			}
			if d.LeftOpen {
				leftOpen++
			}
		}
	}
	if leftOpen > 0 {
		j.Note(report.Say("keys.left_open").Count(leftOpen))
	}
	return nil
}

func mayBeOpenAgain(j *work.Job, flags plan.Flags) bool {
	return flags.Has(plan.Closed) && !flags.Has(plan.Declined|plan.Ignored) && (j.Options.Check || flags.Has(plan.Doubts))
}

// Skip notes why nothing is closed, and no when_absent written, although the input was meant as a whole list.
func (a *Absent) Skip(why error) {
	if a.count > 0 && a.job.Planner.Closing != nil {
		a.job.Note(report.Say("closing.not_judged").Because(why))
	}
	if a.newly > 0 && a.job.Planner.VacatedHash() != 0 {
		a.job.Note(report.Say("closing.not_vacated").Because(why))
	}
}

// Close closes the records or, when ask gives a reason, has them wait for a yes as part of a night.
func (a *Absent) Close(ctx context.Context, effects work.Effects, ask error, night int64) error {
	j, status := a.job, a.job.Planner.Closing
	if status == nil {
		a.noteImpossible()
		return nil
	}
	now := a.others
	var waiting []store.Close
	for _, c := range a.Open {
		if ask == nil && !a.undone[c.Identity] {
			now = append(now, c.Identity)
			continue
		}
		c.Night = night
		waiting = append(waiting, c)
		row := c.Row()
		row.Changes = []report.Change{{Action: report.ClosePending, Field: status.Field.Name(), Old: c.Status, New: string(status.Closed)}}
		if err := j.Count(row); err != nil {
			return err
		}
	}
	if len(waiting) > 0 {
		j.Note(report.Say("closing.waiting").Count(len(waiting)).Because(cmp.Or(ask, error(report.Say("closing.ask_undone")))))
	}
	err := effects.Update(ctx, func(tx *store.Tx) {
		for _, c := range waiting {
			tx.AwaitClose(j.Scope.ID, c)
		}
	})
	if err != nil {
		return err
	}
	return closeKeys(ctx, j, effects, now)
}

// noteImpossible speaks every night of a closing that is set up and broken, and otherwise only of keys that have just left.
func (a *Absent) noteImpossible() {
	in, n := a.job.Integration.Integration, a.count
	if in.Close == nil && n > 0 {
		n = a.newly
	}
	if _, why := Status(a.job.Schema, in); n > 0 {
		a.job.Note(report.Say("closing.impossible").Count(n).Because(why))
	}
}

// RememberPresence flags the keys that have left or come back, and ends the waiting closes of those that are back.
func RememberPresence(ctx context.Context, l *work.Locked, index *scan.Index, wholeList bool) error {
	scope := l.Job.Scope.ID
	closes, err := l.Job.Store.Closes(ctx, scope)
	if err != nil {
		return err
	}
	kept := keptByAlias(l.Job, index)
	return l.Update(ctx, func(tx *store.Tx) {
		for identity, flags := range index.Known(true) {
			if flags.Has(plan.Absent | plan.Declined) {
				tx.Flag(scope, identity, 0, plan.Absent|plan.Declined|plan.KeptByAlias)
			}
		}
		for identity, flags := range index.Known(false) {
			now := plan.Absent
			if kept[identity] != "" {
				now |= plan.KeptByAlias
			}
			if wholeList && flags&(plan.Absent|plan.KeptByAlias) != now {
				tx.Flag(scope, identity, now, plan.KeptByAlias)
			}
		}
		for _, pending := range closes {
			if index.Listed(pending.Identity) || kept[pending.Identity] != "" {
				tx.EndClose(scope, pending.Identity)
			}
		}
	})
}
