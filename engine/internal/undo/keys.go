package undo

import (
	"context"
	"maps"
	"slices"

	"nesso/engine/internal/plan"
	"nesso/engine/internal/store"
	"nesso/engine/internal/work"
	"nesso/engine/report"
)

// maxNotes is how many records of each kind of trouble get a sentence. The counts have them all.
const maxNotes = 50

// undoing is an undo or a rewind, or the preview of one, under way.
type undoing struct {
	job     *work.Job
	effects work.Effects
	span    store.Span
	// entry is its own journal entry. A preview has none.
	entry int64
	// unlinking is as in Request.
	unlinking bool

	// rewinder is nil for an undo. With withdraw, tag is in the badge of the records that it withdraws.
	rewinder *plan.Rewinder
	withdraw bool
	tag      string
	// freed are the keys whose record it has withdrawn, and tagged is true once a record is known to carry tag.
	freed  map[string]bool
	tagged bool

	// underWay holds the records that are being decided and written. Their batches overlap in the bulk lane.
	underWay map[store.Written]*task
	// byField holds, by field, the records whose write Espo refused as a whole. One old value that it no longer
	// takes, such as a deleted company, must not hold back the others.
	byField map[string][]target
	unique  uniqueValues
	// told has the keys that each kind of note has named.
	told map[string]map[string]bool
}

// target is one record to take back, or one field of it.
type target struct {
	store.Written
	// only is that field. free is true once its old value is known to be on no record that keeps it.
	only string
	free bool
}

// task is a target that is being decided and written.
type task struct {
	target
	writes   []*store.Write
	past     []plan.Past
	decision plan.Decision
	// waiting are the changes that were left out of the decision, because their value is on another record.
	waiting []plan.Change
	// stays is true for a record that is withdrawn and does not come back.
	stays bool
}

func newUndoing(j *work.Job, span store.Span) *undoing {
	return &undoing{
		job: j, effects: work.NoEffects{}, span: span, unique: newUniqueValues(j),
		underWay: map[store.Written]*task{}, freed: map[string]bool{}, byField: map[string][]target{}, told: map[string]map[string]bool{},
	}
}

// takeBack puts back the fields of every record in the span.
func (u *undoing) takeBack(ctx context.Context) error {
	defer func() {
		if counts := &u.job.Result.Undo; u.tagged && u.entry != 0 {
			counts.Notes = append([]report.Message{u.howToFind()}, counts.Notes...)
		}
	}()
	u.job.OpenLane()
	rounds, err := u.rounds(ctx)
	for _, targets := range rounds {
		if err == nil {
			err = u.run(ctx, targets)
		}
	}
	for _, field := range slices.Sorted(maps.Keys(u.byField)) {
		if err == nil {
			err = u.run(ctx, u.byField[field])
		}
	}
	for _, field := range slices.Sorted(maps.Keys(u.unique.waiting)) {
		if err == nil {
			err = u.runWaiting(ctx, field)
		}
	}
	return err
}

// rounds has each key's latest record first, and those that the key had before in later rounds: the latest may
// have to give the key up for an earlier one to get it back.
func (u *undoing) rounds(ctx context.Context) (rounds [][]target, err error) {
	span := u.span
	if u.withdraw {
		span.Fields = nil
	}
	written, err := u.job.Store.WrittenIn(ctx, u.job.Scope.ID, span)
	var unrecovered []store.Written
	for _, w := range u.job.Unrecovered {
		if span.Has(&w) {
			unrecovered = append(unrecovered, store.Written{Identity: w.Identity, RecordID: w.RecordID})
		}
	}
	records := map[string][]string{}
	for _, w := range slices.Concat(unrecovered, written) {
		if earlier := records[w.Identity]; !slices.Contains(earlier, w.RecordID) {
			if len(earlier) == len(rounds) {
				rounds = append(rounds, nil)
			}
			rounds[len(earlier)], records[w.Identity] = append(rounds[len(earlier)], target{Written: w}), append(earlier, w.RecordID)
		}
	}
	for _, identity := range span.Keys {
		if records[identity] == nil {
			u.note(identity, report.Say("rewind.key_unwritten"))
		}
	}
	return rounds, err
}

func (u *undoing) run(ctx context.Context, targets []target) error {
	batches := work.Batches[target]{Job: u.job, Effects: u.effects, Step: report.Say("step.undoing"), Decide: u.decide}
	batches.Finished = func(decisions []plan.Decision) error { return u.finish(ctx, decisions) }
	return batches.Run(ctx, targets)
}

// finish counts the decisions that are final, and notes in the history what they have dealt with.
func (u *undoing) finish(ctx context.Context, decisions []plan.Decision) error {
	var flipped []*store.Write
	for _, d := range decisions {
		t := u.underWay[store.Written{Identity: d.Row.Identity, RecordID: d.RecordID}]
		delete(u.underWay, t.Written)
		left := t.waiting
		if d.Reject != nil {
			u.refused(t, d.Reject.Message)
			if u.movesKey(&t.decision) {
				continue
			}
			left, d = slices.Concat(left, t.decision.Changes), t.decision
			d.Changes = nil
		}
		u.unique.wait(t)
		u.unique.release(&d)
		flipped = append(flipped, u.flip(t, left)...)
		if err := u.count(t, &d); err != nil {
			return err
		}
	}
	return u.saveFlips(ctx, flipped)
}

// saveFlips also has the next run compare the keys afresh.
func (u *undoing) saveFlips(ctx context.Context, flipped []*store.Write) error {
	return u.effects.Update(ctx, func(tx *store.Tx) {
		for _, w := range flipped {
			tx.SaveFlips(w)
			tx.EraseHash(u.job.Scope.ID, w.Identity)
		}
	})
}

func (u *undoing) movesKey(d *plan.Decision) (moves bool) {
	if u.rewinder != nil {
		_, moves = u.rewinder.KeyChange(d)
	}
	return moves
}

// refused has each field tried alone, unless that cannot help: a record is withdrawn or brought back whole, and
// after a failure of Espo's nobody knows what it holds.
func (u *undoing) refused(t *task, why report.Message) {
	changes := t.decision.Changes
	switch {
	case u.movesKey(&t.decision):
		u.job.Result.Undo.Refused++
	case len(changes) == 1 || why.Is(report.Say("espo.internal")):
		u.job.Result.Undo.Refused += len(changes)
	default:
		for _, change := range changes {
			u.byField[change.Field] = append(u.byField[change.Field], target{Written: t.Written, only: change.Field})
		}
		return
	}
	u.note(t.Identity, report.Say("undo.refused").Because(why))
}

// flip notes that a task's fields are as they were before the span, but for those that are left. It gives the
// writes for which that is news.
func (u *undoing) flip(t *task, left []plan.Change) (flipped []*store.Write) {
	for _, w := range t.writes {
		inSpan, reverses := u.span.Has(w), w.Action == report.Restore || w.Action == report.Withdraw
		// An undo or a rewind that went no further back than this one has done part of its work, and stands.
		agrees := reverses && (u.rewinder == nil || w.BackTo >= u.span.From)
		if w.Action == report.Link || inSpan && agrees || t.stays && (reverses || !inSpan) {
			continue
		}
		news := false
		for _, field := range w.Fields() {
			covered := u.covers(t, field) || t.decision.Action == report.Withdraw
			if covered && !slices.ContainsFunc(left, func(c plan.Change) bool { return c.Field == field }) {
				news = w.SetUndone(field, inSpan || w.WasUndone(field, u.span.From), u.entry) || news
			}
		}
		if news {
			flipped = append(flipped, w)
		}
	}
	return flipped
}

func (u *undoing) covers(t *task, field string) bool {
	if t.only != "" {
		return field == t.only
	}
	return len(u.span.Fields) == 0 || slices.Contains(u.span.Fields, field)
}

func (u *undoing) count(t *task, d *plan.Decision) error {
	counts, shown := &u.job.Result.Undo, *d
	shown.Changes, shown.Kept = u.withoutBadge(d.Changes), u.withoutBadge(d.Kept)
	if d.Action == report.Withdraw {
		counts.Withdrawn++
		u.freed[t.Identity], u.tagged = true, u.tagged || t.did(report.Create)
		return u.job.List(shown.Shown())
	}
	counts.Restored += len(shown.Changes)
	counts.Kept += len(shown.Kept)
	switch {
	case t.only != "" || t.stays:
	case t.did(report.Create):
		counts.Created++
	case t.did(report.Reopen) && u.rewinder == nil:
		counts.Reopened++
	}
	if len(shown.Changes)+len(shown.Kept) == 0 {
		return nil
	}
	return u.job.List(shown.Shown())
}

func (t *task) did(action report.Action) bool {
	return slices.ContainsFunc(t.past, func(p plan.Past) bool { return p.Action == action })
}

// note says something about a key, once.
func (u *undoing) note(identity string, note report.Message) {
	if u.told[note.Code] == nil {
		u.told[note.Code] = map[string]bool{}
	}
	if told := u.told[note.Code]; !told[identity] && len(told) < maxNotes {
		told[identity] = true
		u.job.Result.Undo.Notes = append(u.job.Result.Undo.Notes, note.With("key", identity))
	}
}
