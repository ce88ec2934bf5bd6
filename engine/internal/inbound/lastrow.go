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
	header, mapping := part.Info().Header, r.job.Planner.Mapping
	last := source.FindColumn(mapping.Columns, header[len(header)-1])
	if last < 0 {
		return
	}
	for _, target := range mapping.Targets {
		shortened := func(c plan.Change) bool {
			return c.Field == target.Name() && strings.HasPrefix(string(c.Old), string(c.New))
		}
		endsRow := source.SameColumn(target.Column, mapping.Columns[last]) || target.IsComputed() && target.Reads(last)
		if endsRow && slices.ContainsFunc(d.Changes, shortened) && r.absent.Newly() > 0 {
			d.Refuse(target.Name(), report.Say("row.looks_cut").With("column", mapping.Columns[last]))
			part.Untrusted = true
			return
		}
	}
}
