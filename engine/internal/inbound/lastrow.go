package inbound

import (
	"context"
	"slices"
	"strings"

	"nesso/engine/internal/plan"
	"nesso/engine/internal/source"
	"nesso/engine/internal/store"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// rejectCutRow rejects a file's last row when everything says that the file was cut inside its last cell:
// no line break follows, known rows are missing, and the cell is the beginning of what Espo holds.
func (r *run) rejectCutRow(d *plan.Decision) {
	part := &r.index.Parts[d.Row.Part]
	if d.Row.Line != part.LastLine || len(d.Changes) == 0 || !part.Info().OpenEnded {
		return
	}
	header := part.Info().Header
	for _, target := range r.job.Planner.Mapping.Targets {
		shortened := func(c plan.Change) bool {
			return c.Field == target.Name() && strings.HasPrefix(string(c.Old), string(c.New))
		}
		if source.SameColumn(target.Column, header[len(header)-1]) && slices.ContainsFunc(d.Changes, shortened) && r.absent.Newly() > 0 {
			d.Refuse(target.Name(), report.Say("row.looks_cut").With("column", target.Column))
			part.Doubtful = true
			return
		}
	}
}

// warnOfOldCorrections warns of the rows of a reject export whose reject has ended since it was exported:
// a later file has gone through, and they may be older than what Espo has.
func (r *run) warnOfOldCorrections(ctx context.Context, decisions []plan.Decision) error {
	corrects := func(d plan.Decision) bool {
		part := r.index.Parts[d.Row.Part].Part
		_, isFile := part.(source.Finisher)
		return (d.Action == report.Update || d.Action == report.Reopen) && isFile && r.fetched.conn.Kind.Can(rule.ReadsFiles) && part.Info().Partial
	}
	if !slices.ContainsFunc(decisions, corrects) {
		return nil
	}
	open, err := r.job.Store.RejectedKeys(ctx, r.job.Scope.ID)
	for i, d := range decisions {
		if corrects(d) && !slices.ContainsFunc(open, func(k store.RejectedKey) bool { return k.Key == d.Row.Identity }) {
			decisions[i].Warnings = append(d.Warnings, report.Say("row.old_correction"))
		}
	}
	return err
}
