package inbound

import (
	"nesso/engine/internal/plan"
	"nesso/engine/internal/scan"
	"nesso/engine/internal/source"
	"nesso/engine/report"
)

// adviseFile gives the faults of a rejected file their remedies.
func (r *run) adviseFile(part scan.Part) {
	for i := range part.Faults {
		fault := &part.Faults[i]
		fault.Message = r.advise(fault.Message, part, len(part.Faults) == 1 && fault.Line == part.LastLine)
	}
}

// adviseRow gives a decision's rejects their remedies.
func (r *run) adviseRow(d *plan.Decision) {
	part := r.index.Parts[d.Row.Part]
	if d.Reject != nil {
		d.Reject.Message = r.advise(d.Reject.Message, part, d.Row.Line == part.LastLine)
	}
	for i := range d.CellRejects {
		d.CellRejects[i].Message = r.advise(d.CellRejects[i].Message, part, false)
	}
}

func (r *run) advise(m report.Message, part scan.Part, lastRow bool) report.Message {
	// A dry run stops before the file's end.
	if _, isFile := part.Part.(source.Finisher); lastRow && isFile && !part.Info().Partial && r.fetched.limit == 0 {
		return r.job.Adviser().AdviseLastRow(m)
	}
	return r.job.Adviser().Advise(m)
}
