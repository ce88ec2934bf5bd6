package scan

import (
	"strings"

	"nesso/engine/internal/convert"
	"nesso/engine/internal/plan"
	"nesso/engine/internal/source"
	"nesso/engine/report"
)

// filter says whether a row goes on. One that the integration's only cannot judge does, with the reason: it
// will be rejected, and its key is not absent.
func (x *Index) filter(part *Part, row source.Row) (keep bool, unjudged *report.Message) {
	only := x.options.Mapping.Only
	if only == nil || row.Flaw != nil || convert.IsRecalled(row.Cells) {
		return true, nil
	}
	keep, err := only.Keeps(row.Cells)
	if x.options.Integration.Only.Expression != "" && (keep || err != nil) && len(x.options.Corrections) > 0 {
		keep, err = x.filterCorrected(row.Cells)
	}
	if err != nil {
		return true, new(report.Explain(err))
	}
	// A reject export only brings corrections. Its rows are judged once they have them.
	return keep || x.options.Integration.Only.Expression != "" && part.isExport, nil
}

func (x *Index) filterCorrected(sent []source.Cell) (bool, error) {
	identityCells := sent[:x.identityColumns()]
	identity := plan.Identity(identityCells)
	identity = x.stored.Find(identity, plan.EarlierIdentity(identityCells, identity))
	cells, _ := x.options.Corrections[identity].Apply(x.options.Columns, sent)
	keep, err := x.options.Mapping.Only.Keeps(cells)
	if !keep && err == nil {
		x.CorrectedOut = append(x.CorrectedOut, strings.Clone(identity))
	}
	return keep, err
}
