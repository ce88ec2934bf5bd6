package work

import (
	"nesso/engine/internal/apply"
	"nesso/engine/internal/plan"
	"nesso/engine/report"
)

// OpenLane lets the job use Espo's Import, if both Espo and the integration allow it.
func (j *Job) OpenLane() {
	if j.Schema.CanImport && !j.Integration.NoBulk {
		j.Lane = apply.NewLane(j.Schema, j.Integration.Integration, j.data.LaneSizes, j.spareIDs)
	}
}

// Route counts the writes among some decisions, and gives those that take the bulk lane.
func (j *Job) Route(decisions []plan.Decision) []*apply.Load {
	for i := range decisions {
		if decisions[i].Patch != nil {
			j.writes++
		}
	}
	return j.Lane.Loads(decisions)
}

// NoteLane says which lane the writes take, when they are enough for it to matter. imported is the sentence
// for those that take the bulk lane.
func (j *Job) NoteLane(imported report.Message) {
	taken := j.Lane.Taken()
	if j.Result != nil {
		j.Result.Bulk = taken > 0
	}
	switch {
	case taken > 0:
		j.Note(imported.Count(taken))
	case j.writes <= j.data.LaneSizes.Few:
	case j.Integration.NoBulk:
		j.Note(report.Say("bulk.refused"))
	case j.Lane == nil:
		j.Note(report.Say("bulk.no_right").Offer(report.AllowBulk))
	default:
		j.Note(report.Say("bulk.unfit"))
	}
}
