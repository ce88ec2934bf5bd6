package inbound

import (
	"slices"
	"strings"

	"nesso/engine/internal/plan"
	"nesso/engine/internal/source"
	"nesso/engine/report"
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
