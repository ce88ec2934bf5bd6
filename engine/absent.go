package engine

import (
	"cmp"
	"context"
	"slices"

	"nesso/engine/internal/plan"
	"nesso/engine/internal/source"
	"nesso/engine/internal/store"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// A run asks before it closes more than so many records and more than this share of the open ones.
const defaultAskOver, defaultAskOverPercent = 10, 20

// closeAbsent deals with the keys that the source no longer lists. It comes after every row.
func (in *inbound) closeAbsent(ctx context.Context) error {
	if in.limit > 0 || in.retryOf != 0 {
		return nil
	}
	whole, doubt, err := in.sawWholeList(ctx)
	if err != nil {
		return err
	}
	in.whole = whole
	if err := in.notePresence(ctx, whole); err != nil {
		return err
	}
	var candidates []string
	for identity, flags := range in.index.Known(false) {
		if !flags.Has(plan.Closed | plan.Declined | plan.Ignored) {
			candidates = append(candidates, identity)
		}
	}
	newlyAbsent := in.newlyAbsent()
	switch {
	case len(candidates) == 0 || in.planner.Borrowed:
	case !whole:
		if doubt != nil && in.cannotClose == nil {
			in.note(report.Say("closing.not_judged").Because(doubt))
		}
	case in.cannotClose == nil:
		return in.closeOrAsk(ctx, candidates)
	case in.in.Close != nil:
		in.note(report.Say("closing.impossible").Count(len(candidates)).Because(in.cannotClose))
	case newlyAbsent > 0:
		in.note(report.Say("closing.impossible").Count(newlyAbsent).Because(in.cannotClose))
	}
	return nil
}

// newlyAbsent counts the keys that the last whole list had and these parts do not.
func (in *inbound) newlyAbsent() (n int) {
	for _, flags := range in.index.Known(false) {
		if !flags.Has(plan.Absent | plan.Ignored) {
			n++
		}
	}
	return n
}

// sawWholeList says whether absence means anything and, where it would have but for a mishap, which.
func (in *inbound) sawWholeList(ctx context.Context) (whole bool, doubt, err error) {
	for _, part := range in.index.Parts {
		whole = whole || !part.Info().Partial
	}
	if !whole || in.in.ChangesOnly || in.lastFileAgain {
		return false, nil, nil
	}
	if len(in.delivery.Unsettled) > 0 {
		return false, report.Say("closing.doubt_changed").With("file", in.delivery.Unsettled[0]), nil
	}
	for _, part := range in.index.Parts {
		name := part.Info().Name
		if len(part.Faults) > 0 {
			return false, report.Say("closing.doubt_rejected").With("file", name), nil
		}
		if part.Doubtful {
			return false, report.Say("closing.doubt_identity").With("file", name), nil
		}
		if file, ok := part.Part.(source.Finisher); ok {
			if same, err := file.Unchanged(ctx); err != nil || !same {
				return false, report.Say("closing.doubt_changed").With("file", name), err
			}
		}
	}
	return true, nil, nil
}

// notePresence remembers which keys have left or come back, and ends the rejects and the waiting closes
// that this makes pointless.
func (in *inbound) notePresence(ctx context.Context, whole bool) error {
	if in.looking {
		return nil
	}
	if err := in.writer.Gate(); err != nil {
		return err
	}
	scope := in.scope.ID
	rejected, err := in.db.RejectedKeys(ctx, scope)
	if err != nil {
		return err
	}
	closes, err := in.db.Closes(ctx, scope)
	if err != nil {
		return err
	}
	return in.db.Update(ctx, func(tx *store.Tx) {
		in.flagPresence(tx, whole)
		for _, pending := range closes {
			if in.index.Listed(pending.Identity) {
				tx.EndClose(scope, pending.Identity)
			}
		}
		for _, reject := range rejected {
			if !reject.Trusted && in.index.Applied(reject.Key) {
				tx.DropGuessedReject(scope, in.entry.ID, reject.Key)
			} else if reject.Trusted && whole && !in.index.Listed(reject.Key) {
				tx.DropReject(scope, reject.Key)
			}
		}
		tx.DropKeylessRejects(scope, in.entry.ID, whole)
	})
}

func (in *inbound) flagPresence(tx *store.Tx, whole bool) {
	for identity, flags := range in.index.Known(true) {
		if flags.Has(plan.Absent | plan.Declined) {
			tx.Flag(in.scope.ID, identity, 0, plan.Absent|plan.Declined)
		}
	}
	for identity, flags := range in.index.Known(false) {
		if whole && !flags.Has(plan.Absent) {
			tx.Flag(in.scope.ID, identity, plan.Absent, 0)
		}
	}
}

// closeOrAsk first counts the records that are really there to close, since the guard goes by all of them.
func (in *inbound) closeOrAsk(ctx context.Context, candidates []string) error {
	var closes []store.Close
	// settled are the keys to close without asking, and those with nothing to write but to be remembered.
	var settled []string
	asks := map[string]bool{}
	for identity, flags := range in.index.Known(false) {
		if flags.Has(plan.AskToClose) {
			asks[identity] = true
		}
	}
	for batch := range slices.Chunk(candidates, batchSize) {
		decisions, err := in.decideCloses(ctx, batch)
		if err != nil {
			return err
		}
		for _, d := range decisions {
			if d.Action == report.Close {
				closes = append(closes, store.Close{Identity: d.Row.Identity, RecordID: d.RecordID, Name: d.Name, Status: string(d.Changes[0].Old)})
			} else {
				settled = append(settled, d.Row.Identity)
			}
		}
	}
	why := in.reasonToAsk(len(closes))
	closes = slices.DeleteFunc(closes, func(c store.Close) bool {
		if why != nil || asks[c.Identity] {
			return false
		}
		settled = append(settled, c.Identity)
		return true
	})
	if len(closes) > 0 {
		if why == nil {
			why = report.Say("closing.ask_undone")
		}
		in.note(report.Say("closing.waiting").Count(len(closes)).Because(why))
	}
	if err := in.awaitCloses(ctx, closes); err != nil {
		return err
	}
	return in.closeKeys(ctx, settled, in.result)
}

func (in *inbound) reasonToAsk(closing int) error {
	switch {
	case in.tally.ToPlan+in.tally.Unchanged == 0:
		return report.Say("closing.ask_empty")
	case !in.scope.State.ClosesAgreed:
		return report.Say("closing.ask_first")
	case in.scope.State.SplitList:
		return report.Say("closing.ask_split")
	case tooMany(in.in.Close, closing, in.tally.Open):
		return report.Say("closing.ask_many").Count(in.tally.Open)
	default:
		return nil
	}
}

func tooMany(c *rule.Close, closing, open int) bool {
	records, percent := cmp.Or(c.AskOver, new(defaultAskOver)), cmp.Or(c.AskOverPercent, new(defaultAskOverPercent))
	return !c.NoGuard && closing > *records && closing*100 > *percent*open
}

func (in *inbound) awaitCloses(ctx context.Context, closes []store.Close) error {
	status := in.planner.Closing
	for _, c := range closes {
		row := c.Row()
		row.Changes = []report.Change{{Action: report.ClosePending, Field: status.Field.Name(), Old: c.Status, New: string(status.Closed)}}
		if err := in.result.add(row, false); err != nil {
			return err
		}
	}
	if in.looking {
		return nil
	}
	return in.db.Update(ctx, func(tx *store.Tx) {
		for _, c := range closes {
			c.Night = in.writer.Night
			tx.AwaitClose(in.scope.ID, c)
		}
	})
}
