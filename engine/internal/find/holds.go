package find

import (
	"context"
	"slices"

	"nesso/engine/internal/plan"
	"nesso/engine/internal/store"
	"nesso/engine/report"
)

// whyRejected gives a reject's cause, with the place of its row.
func whyRejected(reject store.Reject) report.Message {
	why := report.Say("find.hold.row")
	if reject.Level == report.CellLevel {
		why = report.Say("find.hold.cell")
	}
	return why.With("file", reject.File).Num("line", reject.Line).Because(reject.Message)
}

// holds gives every reason for which the record is not as the source has it, the gravest first.
func (c *customer) holds(ctx context.Context, rejects []store.Reject) (holds []report.Hold, err error) {
	db, scope, flags := c.job.Store, c.job.Scope.ID, c.memory.Flags
	add := func(when bool, grade report.Grade, why report.Message, list report.List) {
		if when {
			holds = append(holds, report.Hold{Grade: grade, Why: why, List: list})
		}
	}
	if c.silence != nil {
		add(true, report.Waits, report.Say("find.hold.no_espo").Because(report.Explain(c.silence)), "")
	}
	for _, reject := range rejects {
		lookAlike := len(reject.Others) > 0 && slices.Contains(reject.Choices, report.ChooseCreate)
		add(lookAlike, report.Waits, whyRejected(reject), report.LookAlikeList)
		add(!lookAlike && reject.Level == report.RowLevel, report.Wrong, whyRejected(reject), report.RejectList)
		add(reject.Level == report.CellLevel, report.Waits, whyRejected(reject), report.RejectList)
	}
	if c.silence == nil && c.rec == nil {
		add(c.memory.RecordID != "", report.Waits, report.Say("find.hold.gone"), "")
		add(c.memory.RecordID == "", report.Noted, report.Say("find.hold.no_record"), "")
	}
	conflicts, err := db.ConflictsOf(ctx, scope, []string{c.key})
	if err != nil {
		return nil, err
	}
	for _, conflict := range conflicts {
		shown := conflict.Shown()
		c.edited[shown.Field] = conflict.Saved
		add(true, report.Waits, report.Say("find.hold.conflict").With("field", shown.Field).With("value", shown.Source), report.ConflictList)
	}
	drift, err := db.DriftOf(ctx, scope, []string{c.key})
	if err != nil {
		return nil, err
	}
	for _, listed := range drift {
		shown := listed.Shown()
		c.edited[shown.Field] = plan.Save{}
		add(true, report.Noted, report.Say("find.hold.drift").With("field", shown.Field).With("value", shown.Source), report.DriftList)
	}
	closes, err := db.Closes(ctx, scope)
	if err != nil {
		return nil, err
	}
	toClose := slices.ContainsFunc(closes, func(waiting store.Close) bool { return waiting.Identity == c.key })
	add(toClose, report.Waits, report.Say("find.hold.to_close"), report.CloseList)
	add(flags.Has(plan.Closed), report.Noted, report.Say("find.hold.closed"), "")
	add(flags.Has(plan.Absent) && !flags.Has(plan.Closed) && !toClose, report.Noted, report.Say("find.hold.absent"), "")
	add(flags.Has(plan.Ignored), report.Noted, report.Say("find.hold.ignored"), "")
	for _, alias := range c.aliases {
		add(alias.Of == c.key, report.Noted, report.Say("find.hold.alias").With("key", alias.Key), "")
	}
	corrections, err := db.Corrections(ctx, scope)
	for _, correction := range corrections {
		if shown := correction.Shown(); shown.Key == c.key {
			why := report.Say("find.hold.corrected").With("value", shown.Value)
			if shown.LeaveOut {
				why = report.Say("find.hold.left_out")
			}
			add(true, report.Noted, why.With("column", shown.Column).With("sent", shown.Sent), "")
		}
	}
	return holds, err
}
