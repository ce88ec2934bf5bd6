package engine_test

import (
	"context"
	"fmt"
	"net/http"
	"testing"
	"time"

	"nesso/engine"
	"nesso/engine/internal/espotest"
	"nesso/engine/report"
)

// onPause has the engine call paused in place of each wait, with all that it has waited so far.
func (w *world) onPause(paused func(total time.Duration)) {
	w.t.Helper()
	var total time.Duration
	sleep := func(ctx context.Context, d time.Duration) error {
		total += d
		paused(total)
		return ctx.Err()
	}
	e, err := engine.Open(w.ctx, w.Dir(), engine.Options{Now: w.now, Sleep: sleep, EspoTransport: w.traffic})
	w.must(err)
	w.t.Cleanup(func() { _ = e.Close() })
	e.ShrinkLane()
	w.Engine = e
}

// withhold answers the next request that matches with a fault, and gives the means to have Espo carry it out.
func (w *world) withhold(match func(espotest.Request) bool, fault espotest.Fault) (deliver func()) {
	var late func() (*http.Response, error)
	w.traffic.FailOnce(match, 0, func(send func() (*http.Response, error)) (*http.Response, error) {
		late = send
		return fault(send)
	})
	return func() {
		resp, err := late()
		w.must(err)
		w.must(resp.Body.Close())
	}
}

func TestAWriteThatTimedOutIsWaitedForBeforeItIsSentAgain(t *testing.T) {
	scenario(t, func(w *world) {
		deliver := w.withhold(espotest.Request.Writes, espotest.Answer(http.StatusGatewayTimeout, ""))
		w.drop("A;Alfa;;;")
		w.ended(w.tryRun(), report.Failed, report.Counts{})
		w.onPause(func(total time.Duration) {
			if total == 3*time.Minute {
				deliver()
			}
		})
		w.ended(w.tryRun(), report.OK, report.Counts{Unchanged: 1})
		w.undo(report.Undo{Created: 1})
	})
}

func TestAWriteThatTimedOutLongAgoIsNotWaitedFor(t *testing.T) {
	scenario(t, func(w *world) {
		w.withhold(espotest.Request.Writes, espotest.Answer(http.StatusGatewayTimeout, ""))
		w.drop("A;Alfa;;;")
		w.ended(w.tryRun(), report.Failed, report.Counts{})
		w.wait(time.Hour)
		w.onPause(func(time.Duration) { w.t.Error("the run waited") })
		w.run(report.Counts{Create: 1})
	})
}

func TestAnImportStillUnderWayIsWaitedFor(t *testing.T) {
	bulkScenario(t, func(w *world) {
		w.drop(numberedRows(5, "Udine")...)
		w.traffic.Inject(func(r espotest.Request) espotest.Fault {
			if isUpload(r) || isContent(r) {
				return espotest.Answer(http.StatusOK, `{"id":"slow"}`)
			}
			return nil
		})
		equal(w, w.tryRun().Status, report.Failed)
		underWay := espotest.Answer(http.StatusOK, `{"total":1,"list":[{"id":"i","fileId":"slow","status":"In Process"}]}`)
		var waited time.Duration
		w.onPause(func(total time.Duration) { waited = total })
		w.traffic.Inject(func(r espotest.Request) espotest.Fault {
			if r.Path == "Import" && !r.Writes() && waited < time.Minute {
				return underWay
			}
			return nil
		})
		w.run(report.Counts{Create: 5})
		equal(w, waited, time.Minute)
	}, espotest.PracticeOnly())
}

func TestAPreviewSeesACloseWhoseAnswerWasLost(t *testing.T) {
	scenario(t, func(w *world) {
		w.night(report.Counts{Create: 2}, "A;Alfa;;;", "B;Beta;;;")
		w.night(report.Counts{Unchanged: 1, ClosePending: 1}, "A;Alfa;;;")
		w.traffic.FailOnce(espotest.Request.Writes, 0, espotest.CutAfter)
		_, err := w.Closes(w.ctx, w.in.ID)
		w.must(err)
		_, err = w.ConfirmCloses(w.ctx, w.in.ID, engine.RunOptions{})
		w.fails(err, report.Say("espo.cut"))
		equal(w, w.keep(w.PreviewUndo(w.ctx, w.in.ID, engine.RunOptions{})).Undo, report.Undo{Restored: 1})

		w.drop("A;Alfa;;;", "B;Beta;;;")
		back := report.Counts{Unchanged: 1, Reopen: 1}
		w.must(w.StopWrites(w.ctx, true))
		w.ended(w.tryRun(), report.Held, back)
		w.must(w.StopWrites(w.ctx, false))
		w.run(back)
	})
}

func TestAnImportThatTheServerBarsSaysHowToDoWithout(t *testing.T) {
	bulkScenario(t, func(w *world) {
		w.drop(numberedRows(5, "Udine")...)
		w.traffic.FailOnce(isContent, 0, espotest.Answer(http.StatusRequestEntityTooLarge, ""))
		w.contains(fmt.Sprint(w.ended(w.tryRun(), report.Failed, report.Counts{}).Failure), "too large", "no_bulk")
	})
}
