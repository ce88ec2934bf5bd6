package engine_test

import (
	"database/sql"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"nesso/engine"
	"nesso/engine/internal/espotest"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// calledAbout makes the world a webhook that knows the customer A, and gives the way to call it.
func (w *world) calledAbout() (call func(bodies ...string)) {
	w.in.Mapping = append(w.in.Mapping, rule.MappingRow{Column: "type", Field: "type"})
	send := w.listenAs(rule.Webhook)
	call = func(bodies ...string) {
		w.t.Helper()
		for _, body := range bodies {
			w.must(send("", body))
		}
	}
	call(`{"code": "A", "name": "Alfa", "city": "Trieste"}`)
	w.run(report.Counts{Create: 1})
	return call
}

func TestARejectedCallWaitsUntilALaterOneMendsIt(t *testing.T) {
	scenario(t, func(w *world) {
		call := w.calledAbout()
		call(`{"code": "A", "name": "Old", "city": "Udine", "type": "No such type"}`)
		w.run(report.Counts{Reject: 1})

		call(`{"code": "A", "name": "Newer"}`)
		equal(w, w.run(report.Counts{Update: 1}).Warnings, 1)
		w.holds("A", "name", "Newer")
		equal(w, w.rejects()[0].Cells, []string{"A", "Newer", "Udine", "No such type"})

		call(`{"code": "A", "name": "Newer"}`)
		w.run(report.Counts{Unchanged: 1})
		equal(w, len(w.rejects()), 1)

		call(`{"code": "A", "type": "Customer"}`)
		w.run(report.Counts{Update: 1})
		w.holds("A", "billingAddressCity", "Udine")
		w.holds("A", "name", "Newer")
		equal(w, w.rejects(), nil)
	})
}

func TestRejectedCallsOfOneRunAddUpAndAreWrittenOnce(t *testing.T) {
	scenario(t, func(w *world) {
		call := w.calledAbout()
		call(`{"code": "A", "city": "Udine", "name": ""}`, `{"code": "A", "note": "Called", "name": ""}`, `{"code": "A", "name": "Alfa Srl"}`,
			`{"code": "A", "city": "Grado"}`, `{"code": "A", "type": "Customer"}`)
		w.ended(w.tryRun(), report.OK, report.Counts{Reject: 2, Update: 3})
		w.holds("A", "description", "Called")
		w.holds("A", "billingAddressCity", "Grado")
		equal(w, w.rejects(), nil)
	})
}

func TestARejectedCallOutlastsALaterOneWhoseAnswerIsLost(t *testing.T) {
	scenario(t, func(w *world) {
		call := w.calledAbout()
		call(`{"code": "A", "city": "Udine", "type": "No such type"}`)
		w.run(report.Counts{Reject: 1})
		call(`{"code": "A", "name": "Newer"}`)
		w.traffic.FailOnce(espotest.Request.Writes, 0, espotest.CutAfter)
		w.tryRun()
		call(`{"code": "A", "type": "Customer"}`)
		w.tryRun()
		w.holds("A", "billingAddressCity", "Udine")
		w.holds("A", "name", "Newer")
	})
}

func TestCallsThatCouldNotBeReadAreNotEndedByOneThatSaysLess(t *testing.T) {
	scenario(t, func(w *world) {
		call := w.calledAbout()
		call(`{"code": "A", "city": "Udine", "name": {"first": "Alfa"}}`)
		w.run(report.Counts{Reject: 1})
		call(`{"code": "A", "name": "Alfa Srl"}`)
		w.run(report.Counts{Update: 1})
		equal(w, len(w.rejects()), 1)
		call(`{"code": "A", "name": "Alfa Srl", "city": "Udine"}`)
		w.run(report.Counts{Update: 1})
		equal(w, w.rejects(), nil)

		call(`[{"code": "A", "city": "Grado"}, {"code": "A", "note": "Twice"}]`)
		w.run(report.Counts{Reject: 2})
		call(`{"code": "A", "type": "Customer"}`)
		w.run(report.Counts{Update: 1})
		w.holds("A", "billingAddressCity", "Grado")
		w.holds("A", "description", "Twice")
	})
}

func (w *world) callWithKey(key, body string) error {
	_, err := w.Receive(w.ctx, engine.Call{Connection: "erp", Token: token, FileName: "a.csv", IdempotencyKey: key, Body: strings.NewReader(body)})
	return err
}

func TestAReplayedCallNeverRevertsNewerData(t *testing.T) {
	for kind, form := range map[rule.Kind]string{rule.Webhook: `{"code": "A", "name": "NAME"}`, rule.Inbox: header + "\nA;NAME;;;\n"} {
		scenario(t, func(w *world) {
			named := func(name string) string { return strings.Replace(form, "NAME", name, 1) }
			w.listenAs(kind)
			w.must(w.callWithKey("1", named("Old")))
			w.run(report.Counts{Create: 1})
			w.must(w.callWithKey("2", named("New")))
			w.run(report.Counts{Update: 1})

			w.open(w.Dir(), "")
			w.must(w.callWithKey("1", named("Old")))
			w.fails(w.callWithKey("1", named("Other")), engine.ErrKeyReused)
			w.run(report.Counts{})

			w.must(w.callWithKey("3", named("Old")))
			w.run(report.Counts{Update: 1})
			w.wait(10 * 365 * 24 * time.Hour)
			w.must(w.Prune(w.ctx))
			w.must(w.callWithKey("1", named("Other")))
		}, espotest.PracticeOnly())
	}
}

func TestACallThatWasNotedButNeverAcceptedIsTakenWhenItComesAgain(t *testing.T) {
	scenario(t, func(w *world) {
		w.listenAs(rule.Webhook)
		const body = `{"code": "A", "name": "Alfa"}`
		w.must(w.callWithKey("1", body))
		db, err := sql.Open("sqlite", filepath.Join(w.Dir(), "nesso.db"))
		w.must(err)
		defer db.Close()
		var temporary string
		w.must(db.QueryRowContext(w.ctx, `SELECT temporary FROM calls`).Scan(&temporary))
		stored, err := filepath.Glob(filepath.Join(w.Dir(), "received", "erp", "*.json"))
		w.must(err)
		w.must(os.Rename(stored[0], filepath.Join(filepath.Dir(stored[0]), temporary)))

		w.must(w.callWithKey("1", body))
		w.run(report.Counts{Create: 1})
	}, espotest.PracticeOnly())
}
