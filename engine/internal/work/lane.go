package work

import (
	"nesso/engine/internal/apply"
	"nesso/engine/internal/plan"
	"nesso/engine/report"
)

// OpenLane lets the job use Espo's Import, if both Espo and the integration allow it.
func (j *Job) OpenLane() {
	in, sizes := j.Integration.Integration, j.data.LaneSizes
	if j.Schema.CanImport && !in.NoBulk {
		j.Lane = apply.NewLane(j.Schema, in, sizes, j.spareIDs)
		return
	}
	// This job's batches are smaller than the lane's, so the first must not be passed over as too few.
	sizes.Few = 0
	j.barredLane = apply.NewLane(j.Schema, in, sizes, nil)
}

// Route counts the writes among some decisions, and gives those that take the bulk lane.
func (j *Job) Route(decisions []plan.Decision) []*apply.Load {
	for i := range decisions {
		if decisions[i].Patch != nil {
			j.writes++
		}
	}
	j.barredLane.Loads(decisions)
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
