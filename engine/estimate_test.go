package engine_test

import (
	"testing"
	"time"

	"nesso/engine"
	"nesso/engine/internal/espotest"
	"nesso/engine/report"
)

// slowDown moves the clock at each request that matches. Such times dwarf the real one that a test takes.
func (w *world) slowDown(match func(espotest.Request) bool, each time.Duration) {
	w.traffic.Inject(func(r espotest.Request) espotest.Fault {
		if match(r) {
			w.wait(each)
		}
		return nil
	})
}

func TestAPreviewSaysHowLongByTheSpeedOfEarlierRuns(t *testing.T) {
	w := newWorld(t, espotest.Start(t, espotest.PracticeOnly()))
	w.ShrinkLane()
	w.in.Guard = lenient
	w.save()
	w.slowDown(espotest.Request.Writes, 9*time.Minute)
	w.night(report.Counts{Create: 60}, numberedRows(60, "Udine")...)
	w.traffic.Reset()

	w.drop(numberedRows(120, "Roma")...)
	w.contains(notes(w.preview()), "This will take about 18 hours, going by earlier runs. Through Espo's Import it would take about 2 hours.")

	w.allowBulk()
	guessed := w.preview()
	w.contains(notes(guessed), "This may take about 2 hours;")
	equal(w, guessed.Estimate.InBulk, 0)
	w.slowDown(isImport, 18*time.Minute)
	equal(w, w.run(report.Counts{Create: 60, Update: 60}).Estimate, nil)
	w.traffic.Reset()
	w.contains(notes(w.keep(w.PreviewUndo(w.ctx, w.in.ID, engine.RunOptions{}))), "This will take about 3 hours, going by earlier runs.")

	// What was timed says nothing of another number of requests at a time.
	w.must(w.Set(w.ctx, "parallel", "2"))
	w.drop(numberedRows(120, "Pisa")...)
	estimate := w.preview().Estimate
	equal(w, estimate == nil || !estimate.Measured, true)
}

func TestAFirstPreviewGuessesAndAShortOneSaysNothing(t *testing.T) {
	w := newWorld(t, espotest.Start(t, espotest.PracticeOnly()))
	w.drop(numberedRows(10, "Udine")...)
	equal(w, w.preview().Estimate, nil)
	w.drop(numberedRows(4000, "Udine")...)
	first := w.preview()
	w.contains(notes(first), "This may take about", "Through Espo's Import it would take about")
	// The time of the preview itself is in both.
	equal(w, (first.Estimate.Takes - first.Estimate.InBulk).Round(time.Second), 53*time.Second)
}
