//go:build unix

package engine_test

import (
	"fmt"
	"slices"
	"syscall"
	"testing"
	"time"

	"nesso/engine"
	"nesso/engine/report"
	"nesso/engine/rule"
)

func (b bench) processorTime() time.Duration {
	var used syscall.Rusage
	b.must(syscall.Getrusage(syscall.RUSAGE_SELF, &used))
	return time.Duration(used.Utime.Nano() + used.Stime.Nano())
}

// BenchmarkJudging runs nights with 1% of the rows changed, with the guard on and off in turn. It gives the median
// processor time of each, which includes the practice CRM's.
func BenchmarkJudging(b *testing.B) {
	withRows(b, 100_000, func(b bench) {
		rows, changed := b.rows, b.rows/100
		night := func(city string, want report.Counts) time.Duration {
			b.dropChanged(changed, city)
			before := b.processorTime()
			result, err := b.engine.Run(b.Context(), b.in.ID, engine.RunOptions{})
			used := b.processorTime() - before
			b.must(err)
			if result.Status != report.OK || result.Counts != want {
				b.Fatalf("%s %+v %v", result.Status, result.Counts, result.Failure)
			}
			b.must(result.Close())
			return used
		}
		b.rows = changed
		night("Udine", report.Counts{Create: changed})
		b.rows = rows
		b.rememberFrom(changed)
		used := map[bool][]time.Duration{}
		for b.Loop() {
			for _, off := range []bool{false, true} {
				b.in.Guard = &rule.Guard{NoGuard: off}
				b.must(b.engine.Save(b.Context(), rule.Config{Integrations: []rule.Integration{b.in}}, false))
				used[off] = append(used[off], night(fmt.Sprint("Town ", off), report.Counts{Update: changed, Unchanged: rows - changed}))
			}
		}
		for off, unit := range map[bool]string{false: "cpu-ms-judged", true: "cpu-ms-unjudged"} {
			slices.Sort(used[off])
			b.ReportMetric(float64(used[off][len(used[off])/2].Milliseconds()), unit)
		}
	})
}
