package engine

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"nesso/engine/internal/plan"
	"nesso/engine/internal/source"
	"nesso/engine/internal/store"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// doubtCutRow rejects a file's last row when everything says that the file was cut inside its last cell:
// no line break follows, known rows are missing, and the cell is the beginning of what Espo holds.
func (in *inbound) doubtCutRow(d *plan.Decision) {
	part := &in.index.Parts[d.Row.Part]
	if d.Row.Line != part.LastLine || len(d.Changes) == 0 || !part.Info().OpenEnded {
		return
	}
	header := part.Info().Header
	for _, target := range in.planner.Mapping.Targets {
		shortened := func(c plan.Change) bool {
			return c.Field == target.Name() && strings.HasPrefix(string(c.Old), string(c.New))
		}
		if source.SameColumn(target.Column, header[len(header)-1]) && slices.ContainsFunc(d.Changes, shortened) && in.newlyAbsent() > 0 {
			d.Refuse(target.Name(), report.Say("row.looks_cut").With("column", target.Column))
			part.Doubtful = true
			return
		}
	}
}

// totalsWord matches how exports label their line of sums.
var totalsWord = regexp.MustCompile(`(?i)^(tot|(grand |sub)?totals?|total[ei]( [\pL ]+)?)[.: |]*$`)

// doubtTotalsRow keeps a file's line of sums from becoming a record. A customer may really have such a
// code, so a person can have it created anyway.
func (in *inbound) doubtTotalsRow(d *plan.Decision, memory plan.Memory) {
	part := in.index.Parts[d.Row.Part]
	if d.Action == report.Create && d.Row.Line == part.LastLine && in.readsFiles() && !memory.Flags.Has(plan.CreateAnyway) &&
		totalsWord.MatchString(d.Row.Identity) {
		d.Refuse("", report.Say("row.looks_like_totals").With("key", d.Row.Identity), report.ChooseCreate, report.ChooseIgnore)
	}
}

func (in *inbound) readsFiles() bool {
	return in.conn.Kind != rule.Webhook && in.conn.Kind != rule.Database
}

// doubtOldCorrections warns of the rows of a reject export whose reject has ended since it was exported:
// a later file has gone through, and they may be older than what Espo has.
func (in *inbound) doubtOldCorrections(ctx context.Context, decisions []plan.Decision) error {
	corrects := func(d plan.Decision) bool {
		part := in.index.Parts[d.Row.Part].Part
		_, isFile := part.(source.Finisher)
		return (d.Action == report.Update || d.Action == report.Reopen) && isFile && in.readsFiles() && part.Info().Partial
	}
	if !slices.ContainsFunc(decisions, corrects) {
		return nil
	}
	open, err := in.db.RejectedKeys(ctx, in.scope.ID)
	for i, d := range decisions {
		if corrects(d) && !slices.ContainsFunc(open, func(k store.RejectedKey) bool { return k.Key == d.Row.Identity }) {
			decisions[i].Warnings = append(d.Warnings, report.Say("row.old_correction"))
		}
	}
	return err
}
