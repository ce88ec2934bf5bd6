package engine_test

import (
	"testing"
	"time"

	"nesso/engine"
	"nesso/engine/internal/espotest"
	"nesso/engine/report"
	"nesso/engine/rule"
)

func (w *world) retries() []report.Retry {
	w.t.Helper()
	retries, err := w.Retries(w.ctx, w.in.ID)
	w.must(err)
	return retries
}

// retry gives the counts of a retry, or false when nothing was due.
func (w *world) retry() (report.Counts, bool) {
	w.t.Helper()
	result, err := w.Retry(w.ctx, w.in.ID, engine.RunOptions{})
	if w.must(err); result == nil {
		return report.Counts{}, false
	}
	return w.keep(result, nil).Counts, true
}

// blockedVAT gives a VAT number that a typed record holds, and the way to free it.
func (w *world) blockedVAT() (vat string, free func()) {
	vat = w.crm.VAT()
	id := w.crm.Create("Account", espotest.Values{"name": w.crm.Unique("Typed "), "cVatNumber": vat})
	return vat, func() { w.crm.Edit("Account", id, espotest.Values{"cVatNumber": nil}) }
}

func TestWithTheQueueOffARejectIsOnlyAReject(t *testing.T) {
	scenario(t, func(w *world) {
		w.night(report.Counts{Reject: 1}, "A;;;;")
		equal(w, w.retries(), nil)
	})
}

func TestARetryThatSucceedsIsKeptAndBelongsToItsRun(t *testing.T) {
	scenario(t, func(w *world) {
		w.must(w.Set(w.ctx, "retry_queue", "1"))
		vat, free := w.blockedVAT()
		w.night(report.Counts{Create: 2}, "A;Alfa;One;;", "B;Beta;One;;")
		w.night(report.Counts{Update: 1, Reject: 1}, "A;Alfa;Two;;", "B;Beta;Two;"+vat+";")
		free()
		_, due := w.retry()
		equal(w, due, false)
		w.wait(time.Minute)
		counts, _ := w.retry()
		equal(w, counts, report.Counts{Update: 1})
		equal(w, w.retries()[0].State, report.RetryDone)
		equal(w, w.rejects(), nil)
		w.undo(report.Undo{Restored: 3})
	})
}

func TestARetryNeverWritesAnOlderRowOverANewerOne(t *testing.T) {
	scenario(t, func(w *world) {
		w.must(w.Set(w.ctx, "retry_queue", "1"))
		vat, free := w.blockedVAT()
		w.night(report.Counts{Reject: 2}, "A;Old;;"+vat+";", "B;Gone;;"+vat+";")
		w.night(report.Counts{Create: 1}, "A;New;;;")
		free()
		w.wait(time.Hour)
		_, due := w.retry()
		equal(w, due, false)
		w.holds("A", "name", "New")
	})
}

func TestARetryWaitsForAnInterruptedRunWhoseRowsAreNewer(t *testing.T) {
	scenario(t, func(w *world) {
		w.must(w.Set(w.ctx, "retry_queue", "1"))
		vat, free := w.blockedVAT()
		w.night(report.Counts{Reject: 1}, "A;Old;;"+vat+";")
		w.drop("A;New;;;")
		w.traffic.FailOnce(espotest.Request.Writes, 0, espotest.CutAfter)
		equal(w, w.tryRun().Status, report.Failed)
		free()
		w.wait(time.Hour)
		w.retry()
		w.holds("A", "name", "New")
	})
}

func TestARunThatABrakeStoppedQueuesNoRetry(t *testing.T) {
	scenario(t, func(w *world) {
		w.must(w.Set(w.ctx, "retry_queue", "1"))
		w.must(w.Set(w.ctx, "parallel", "1"))
		vat, _ := w.blockedVAT()
		w.drop("A;Alfa;;;", "B;Beta;;;", "C;Gamma;;"+vat+";")
		w.traffic.FailOnce(espotest.Request.Writes, 0, espotest.Before(func() { w.must(w.StopWrites(w.ctx, true)) }))

		equal(w, w.tryRun().Status, report.Held)
		equal(w, w.retries(), nil)
	})
}

func TestABrakeHoldsARetryThatIsDue(t *testing.T) {
	scenario(t, func(w *world) {
		w.must(w.Set(w.ctx, "retry_queue", "1"))
		vat, free := w.blockedVAT()
		w.night(report.Counts{Reject: 1}, "A;Alfa;;"+vat+";")
		free()
		w.wait(time.Hour)
		w.must(w.SetReadMode(w.ctx, w.in.ID, true))
		w.retry()
		equal(w, w.traffic.Writes(), 0)
		equal(w, w.retries()[0].Attempts, 0)
	})
}

func TestARetryReadsItsRowUnderTheMappingOfTheDay(t *testing.T) {
	scenario(t, func(w *world) {
		w.must(w.Set(w.ctx, "retry_queue", "1"))
		w.put("a.csv", header+";kind", "A;a<b;Alfa;;;C", "B;;Beta;;;F")
		w.run(report.Counts{Reject: 2})
		w.in.Mapping[0].Column, w.in.Only = "city", &rule.Only{Column: "kind", Equals: "C"}
		w.save()
		w.wait(time.Minute)
		counts, _ := w.retry()
		equal(w, counts, report.Counts{Create: 1})
		equal(w, w.state().NextRetry.IsZero(), true)
	})
}
