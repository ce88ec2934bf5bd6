package engine

import (
	"nesso/engine/internal/apply"
	"nesso/engine/report"
)

// openLane lets the pass use Espo's Import, if both Espo and the integration allow it.
func (in *inbound) openLane() {
	if !in.schema.CanImport || in.in.NoBulk || in.pairing != nil {
		return
	}
	in.lane = apply.NewLane(in.schema, in.planner, in.laneSizes, in.spareIDs)
	if in.writer != nil {
		in.writer.Lane = in.lane
	}
}

// tellLane says which lane the writes take, when they are enough for it to matter.
func (in *inbound) tellLane() {
	counts, taken := in.result.Counts, in.lane.Taken()
	switch in.result.Bulk = taken > 0; {
	case taken > 0 && in.looking:
		in.note(report.Say("bulk.will_import").Count(taken))
	case taken > 0:
		in.note(report.Say("bulk.imported").Count(taken))
	case counts.Create+counts.Update+counts.Reopen+counts.Close <= in.laneSizes.Few || in.pairing != nil:
	case in.in.NoBulk:
		in.note(report.Say("bulk.refused"))
	case in.lane == nil:
		in.note(report.Say("bulk.no_right"))
	default:
		in.note(report.Say("bulk.unfit"))
	}
}
