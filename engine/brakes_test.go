package engine_test

import (
	"context"
	"net/http"
	"testing"
	"time"

	"nesso/engine"
	"nesso/engine/internal/espotest"
	"nesso/engine/report"
	"nesso/engine/rule"
)

func TestABrakeHoldsEveryKindOfWrite(t *testing.T) {
	for status, brake := range map[report.Status]struct {
		err error
		set func(*world, bool) error
	}{
		report.Held:     {engine.ErrHeld, func(w *world, on bool) error { return w.StopWrites(w.ctx, on) }},
		report.ReadMode: {engine.ErrReadMode, func(w *world, on bool) error { return w.SetReadMode(w.ctx, w.in.ID, on) }},
	} {
		t.Run(string(status), func(t *testing.T) {
			scenario(t, func(w *world) {
				w.must(w.Set(w.ctx, "retry_queue", "1"))
				ids := queued(w)
				w.night(report.Counts{Create: 1, ClosePending: 1}, "B;Beta;;;")
				_, err := w.Closes(w.ctx, w.in.ID)
				w.must(err)
				success := w.state().LastSuccess
				w.must(brake.set(w, true))
				w.traffic.Reset()

				w.drop("B;Beta;Udine;;", "C;;;;")
				want := report.Counts{Update: 1, Reject: 1, ClosePending: 1}
				w.ended(w.preview(), report.OK, want)
				w.ended(w.tryRun(), status, want)
				equal(w, w.journal()[0].Status, status)
				equal(w, w.journal()[0].Counts, want)
				_, err = w.KeepSource(w.ctx, ids, engine.RunOptions{})
				w.fails(err, brake.err)
				_, err = w.ConfirmCloses(w.ctx, w.in.ID, engine.RunOptions{})
				w.fails(err, brake.err)
				_, err = w.Link(w.ctx, w.in.ID, []report.Pair{{Key: "Z", RecordID: "z"}}, engine.RunOptions{})
				w.fails(err, brake.err)
				_, err = w.Undo(w.ctx, w.in.ID, engine.RunOptions{})
				w.fails(err, brake.err)
				_, err = w.Rewind(w.ctx, w.in.ID, engine.Rewinding{Entry: w.journal()[1].ID}, engine.RunOptions{})
				w.fails(err, brake.err)
				equal(w, w.traffic.Writes(), 0)
				equal(w, w.files(), []string{"clienti.csv"})
				equal(w, w.state().LastSuccess, success)
				equal(w, w.state().NextRetry.IsZero(), true)

				w.must(brake.set(w, false))
				w.run(want)
			})
		})
	}
}

func TestARunStopsBeforeItsNextWrite(t *testing.T) {
	for status, stop := range map[report.Status]func(*world, context.CancelFunc){
		report.Held:   func(w *world, _ context.CancelFunc) { w.must(w.StopWrites(w.ctx, true)) },
		report.Failed: func(_ *world, cancel context.CancelFunc) { cancel() },
	} {
		scenario(t, func(w *world) {
			w.must(w.Set(w.ctx, "parallel", "1"))
			w.drop(numbered(5)...)
			ctx, cancel := context.WithCancel(w.ctx)
			defer cancel()
			w.traffic.FailOnce(espotest.Request.Writes, 1, espotest.Before(func() { stop(w, cancel) }))
			w.ended(w.keep(w.Run(ctx, w.in.ID, engine.RunOptions{})), status, report.Counts{Create: 2})
			equal(w, w.traffic.Writes(), 2)
			equal(w, w.journal()[0].Cancelled, status == report.Failed)
			w.must(w.StopWrites(w.ctx, false))
			w.run(report.Counts{Create: 3, Unchanged: 2})
		})
	}
}

func TestOneIntegrationNeverRunsTwiceAtOnce(t *testing.T) {
	scenario(t, func(w *world) {
		other := w.another("Contact", rule.MappingRow{Column: "last", Field: "lastName"})
		other.save()
		second := *w
		second.open(w.Dir(), "")
		w.drop("A;Alfa;;;")
		var err, otherErr error
		var running bool
		w.traffic.FailOnce(espotest.Request.Writes, 0, espotest.Before(func() {
			_, err = second.Run(w.ctx, w.in.ID, engine.RunOptions{})
			running = second.state().Running
			var result *engine.Result
			if result, otherErr = second.Run(w.ctx, other.in.ID, engine.RunOptions{}); otherErr == nil {
				otherErr = result.Close()
			}
		}))
		w.ended(w.tryRun(), report.OK, report.Counts{Create: 1})
		w.fails(err, engine.ErrRunning)
		w.must(otherErr)
		equal(w, []bool{running, w.state().Running}, []bool{true, false})
	})
}

func TestRunNowIgnoresAPause(t *testing.T) {
	scenario(t, func(w *world) {
		w.must(w.SetPaused(w.ctx, w.in.ID, true))
		w.night(report.Counts{Create: 1}, "A;Alfa;;;")
	})
}

func TestTroubleWithEspoFailsTheRunAndRejectsNothing(t *testing.T) {
	for name, fault := range map[string]espotest.Fault{
		"401": espotest.Answer(http.StatusUnauthorized, ""), "429": espotest.Answer(http.StatusTooManyRequests, ""),
		"502": espotest.Answer(http.StatusBadGateway, ""), "503": espotest.Answer(http.StatusServiceUnavailable, ""),
		"504 after saving": espotest.After(espotest.Answer(http.StatusGatewayTimeout, "")),
		"500 after saving": espotest.After(espotest.Answer(http.StatusInternalServerError, "")),
		"login page":       espotest.LoginPage, "cut before": espotest.CutBefore, "cut after": espotest.CutAfter,
	} {
		t.Run(name, func(t *testing.T) {
			scenario(t, func(w *world) {
				w.drop("A;Alfa;;;")
				w.traffic.Inject(func(r espotest.Request) espotest.Fault {
					if r.Writes() {
						return fault
					}
					return nil
				})
				w.ended(w.tryRun(), report.Failed, report.Counts{})
				if name != "429" {
					equal(w, w.traffic.Writes(), 1)
				}
				equal(w, w.files(), []string{"clienti.csv"})
				equal(w, w.rejects(), nil)
				equal(w, w.journal()[0].Cancelled, false)

				w.traffic.Reset()
				equal(w, w.tryRun().Status, report.OK)
				equal(w, len(w.records("A")), 1)
				w.undo(report.Undo{Created: 1})
			})
		})
	}
}

func TestTheActivationPlanTurnsStepsOnInOrder(t *testing.T) {
	scenario(t, func(w *world) {
		second := w.another("Contact", rule.MappingRow{Column: "last", Field: "lastName"})
		second.save()
		w.must(w.Save(w.ctx, rule.Config{Plan: rule.Names{w.in.ID, second.in.ID}}, false))
		w.fails(w.ConfirmStep(w.ctx, w.in.ID), report.Say("config.preview_first"))
		w.fails(w.SetPaused(w.ctx, second.in.ID, false), report.Say("config.earlier_step"))
		w.preview()
		w.must(w.ConfirmStep(w.ctx, w.in.ID))
		equal(w, second.state().Paused, true)
		w.must(w.SetPaused(w.ctx, second.in.ID, false))
		steps, err := w.Plan(w.ctx)
		w.must(err)
		equal(w, steps[1], report.PlanStep{ID: second.in.ID, Name: second.in.ID, On: true, CanTurnOn: true})
	})
}

func TestReadModeNeverReleasesItself(t *testing.T) {
	scenario(t, func(w *world) {
		w.must(w.SetReadMode(w.ctx, w.in.ID, true))
		w.in.ReadHours = "48"
		w.save()
		w.wait(100 * time.Hour)
		w.drop("A;Alfa;;;")
		w.ended(w.tryRun(), report.ReadMode, report.Counts{Create: 1})
	})
}
