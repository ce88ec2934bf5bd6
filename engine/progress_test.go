package engine_test

import (
	"fmt"
	"testing"
	"time"

	"nesso/engine"
	"nesso/engine/report"
)

func TestARunTellsEachWriteAndTheTimeLeft(t *testing.T) {
	scenario(t, func(w *world) {
		var rows []string
		for i := range 10 {
			rows = append(rows, fmt.Sprintf("C%d;Name %d;Udine;;", i, i))
		}
		w.drop(append(rows, "X;;Udine;;")...)
		var told []report.Progress
		w.keep(w.Run(w.ctx, w.in.ID, engine.RunOptions{Progress: func(p report.Progress) {
			if p.Step.Code == "step.writing" {
				told = append(told, p)
				w.ahead.Add(int64(10 * time.Second))
			}
		}}))
		equal(w, len(told), 12)
		// Four writes have taken 40 seconds, and the real time that the test takes adds a little.
		equal(w, []any{told[4].Done, told[4].Written, told[4].Left >= 70*time.Second, told[4].Left < told[1].Left*2}, []any{4, report.Counts{Create: 4}, true, true})
		last := told[len(told)-1]
		equal(w, []any{told[0].Left, last.Done, last.Left, last.Written}, []any{time.Duration(0), 11, time.Duration(0), report.Counts{Create: 10, Reject: 1}})
	})
}
