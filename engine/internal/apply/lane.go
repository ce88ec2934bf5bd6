package apply

import (
	"maps"
	"slices"
	"strings"

	"nesso/engine/internal/crm"
	"nesso/engine/internal/espo"
	"nesso/engine/internal/plan"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// Sizes tune the bulk lane.
type Sizes struct {
	// Few is the number of writes that a run may have and still send them all one by one.
	Few int
	// SmallBatch and LargeBatch bound how many rows are decided and imported together.
	SmallBatch, LargeBatch int
	// Load is the fewest rows that are worth an import, which takes five calls.
	Load int
}

// UsualSizes makes a batch at most five pages of a list, which a small server imports in a few seconds.
var UsualSizes = Sizes{Few: 200, SmallBatch: 500, LargeBatch: 1000, Load: 5}

// Batch shares some rows evenly among the imports that go at once, so that the last do not leave Espo half idle.
func (s Sizes) Batch(rows, parallel int) int {
	rounds := max(1, divideUp(rows, s.LargeBatch*parallel))
	return max(s.SmallBatch, divideUp(rows, rounds*parallel))
}

func divideUp(n, by int) int { return (n + by - 1) / by }

// largestLoad keeps a CSV, in base 64, under the megabyte that nginx accepts unless told otherwise.
const largestLoad = 500_000

// Lane picks the writes that go through Espo's Import API. It goes by the decisions alone, so that a preview
// and its run pick the same ones. The nil Lane picks none.
type Lane struct {
	sizes      Sizes
	importable importable
	ids        *idMaker
	// fit counts the writes that an import could have taken, and taken those that one did.
	fit, taken int
}

// Load is the decisions of a batch that share one import.
type Load struct {
	action     espo.ImportAction
	attributes map[string]bool
	// rows are indexes into the batch.
	rows []int
	size int
}

// NewLane gives the lane for an integration's decisions. spareIDs are the ids, by identity, that earlier imports
// were given and did not use.
func NewLane(schema *crm.Schema, in rule.Integration, sizes Sizes, spareIDs map[string]string) *Lane {
	return &Lane{sizes: sizes, importable: newImportable(schema.EntityOf(in), in.Mapping), ids: newIDMaker(schema.UserID, spareIDs)}
}

// Taken is how many writes the lane has picked so far.
func (l *Lane) Taken() int {
	if l == nil {
		return 0
	}
	return l.taken
}

// Loads picks from a run's next batch, and nothing until the run has shown more than a few writes.
func (l *Lane) Loads(decisions []plan.Decision) []*Load {
	if l == nil {
		return nil
	}
	var loads []*Load
	filling := map[string]*Load{}
	for i := range decisions {
		d := &decisions[i]
		// A row that was in an import when Espo failed may be the cause, and alone it harms no other.
		if d.Patch == nil || d.FailedBefore || d.Alone || !l.importable.accepts(d) || (d.Action == report.Create && l.ids == nil) {
			continue
		}
		action, shape := l.shapeOf(d)
		if filling[shape] == nil || filling[shape].size > largestLoad {
			filling[shape] = &Load{action: action, attributes: map[string]bool{}}
			loads = append(loads, filling[shape])
		}
		filling[shape].add(i, d.Patch)
		l.fit++
	}
	loads = slices.DeleteFunc(loads, func(load *Load) bool { return l.fit <= l.sizes.Few || len(load.rows) < l.sizes.Load })
	for _, load := range loads {
		l.taken += len(load.rows)
	}
	return loads
}

// shapeOf is the same for the writes that can share a CSV. On an update an empty cell clears its field. On a
// create it is left out, except that a boolean's is false whatever its default.
func (l *Lane) shapeOf(d *plan.Decision) (espo.ImportAction, string) {
	if d.Action != report.Create {
		return espo.ImportUpdate, strings.Join(slices.Sorted(maps.Keys(d.Patch)), ",")
	}
	written := slices.DeleteFunc(slices.Clone(l.importable.defaultedBools), func(name string) bool { return !d.Patch.Has(name) })
	return espo.ImportCreate, "+" + strings.Join(written, ",")
}

func (load *Load) add(row int, patch crm.Record) {
	load.rows = append(load.rows, row)
	for attribute, raw := range patch {
		load.attributes[attribute] = true
		load.size += len(raw)
	}
}
