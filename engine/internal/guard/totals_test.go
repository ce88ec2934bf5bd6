package guard

import (
	"runtime"
	"strconv"
	"testing"

	"nesso/engine/internal/convert"
	"nesso/engine/internal/plan"
	"nesso/engine/report"
	"nesso/engine/rule"
)

func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestTotalsDoNotGrowWithTheChanges(t *testing.T) {
	const rows = 100_000
	totals := NewTotals(nil, List{Known: rows, Last: rows}, []Field{{Name: "name"}, {Name: "city"}})
	before := liveHeap()
	for i := range rows {
		code := strconv.Itoa(i)
		name, city := convert.Value("Bar "+code), convert.Value("Town "+code)
		totals.Add(&plan.Decision{
			Row: plan.Row{Identity: code}, RecordID: code,
			Changes: []plan.Change{{Field: "name", Old: name, New: city}, {Field: "city", Old: city, New: name}},
		}, Standing{Known: true, Counted: true})
	}
	if grown := liveHeap() - before; grown > rows/2 {
		t.Errorf("%d rows took %d bytes", rows, grown)
	}
	if found := Judge(rule.Integration{}, Habits{}, totals).Suspicions; len(found) != 1 || found[0].Kind != report.Swapped || found[0].Count != rows {
		t.Errorf("the suspicions are %+v", found)
	}
}

func TestASourceOfChangesLeavesOutTheBalancesThatStayAtZero(t *testing.T) {
	for listed, suspect := range map[int]bool{80: true, 40: false} {
		balance := Field{Name: "balance", Quantity: true, Volatile: true, Filled: listed}
		totals := NewTotals(nil, List{Known: listed, Last: 100, OnlyChanges: true}, []Field{balance})
		for range listed {
			totals.Add(&plan.Decision{RecordID: "1", Changes: []plan.Change{{Field: "balance", Old: "12.5", New: "0"}}}, Standing{Known: true, Counted: true})
		}
		if found := Judge(rule.Integration{}, Habits{}, totals).Suspicions; (len(found) > 0) != suspect {
			t.Errorf("%d of 100 go to zero: %+v", listed, found)
		}
	}
}
