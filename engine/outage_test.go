package engine_test

import (
	"net/http"
	"testing"

	"nesso/engine/internal/espotest"
	"nesso/engine/report"
)

var serverError = espotest.Answer(http.StatusInternalServerError, "")

func (w *world) failAll(match func(espotest.Request) bool, fault espotest.Fault) {
	w.traffic.Inject(func(r espotest.Request) espotest.Fault {
		if match(r) {
			return fault
		}
		return nil
	})
}

func TestAnOutageOf500sRejectsNothingHoweverLongItLasts(t *testing.T) {
	isCreate := func(r espotest.Request) bool { return r.Method == http.MethodPost }
	for name, c := range map[string]struct {
		fails func(espotest.Request) bool
		rows  []string
		want  report.Counts
	}{
		"one row":      {espotest.Request.Writes, []string{"A;Alfa;Roma;;"}, report.Counts{Update: 1}},
		"several rows": {espotest.Request.Writes, []string{"A;Alfa;Roma;;", "B;Beta;;;", "C;Gamma;;;"}, report.Counts{Update: 1, Unchanged: 1, Create: 1}},
		"only creates": {isCreate, []string{"C;Gamma;;;", "D;Delta;;;"}, report.Counts{Create: 2}},
	} {
		t.Run(name, func(t *testing.T) {
			scenario(t, func(w *world) {
				w.in.ChangesOnly = true
				w.save()
				w.night(report.Counts{Create: 2}, "A;Alfa;;;", "B;Beta;;;")
				w.drop(c.rows...)
				w.failAll(c.fails, serverError)
				for range 3 {
					equal(w, w.tryRun().Status, report.Failed)
					equal(w, []int{len(w.rejects()), len(w.files())}, []int{0, 1})
				}
				w.traffic.Reset()
				w.run(c.want)
			})
		})
	}
}

func TestTwoPassing500sOnOneRowRejectNothing(t *testing.T) {
	for name, fault := range map[string]espotest.Fault{"before saving": serverError, "after saving": espotest.After(serverError)} {
		t.Run(name, func(t *testing.T) {
			scenario(t, func(w *world) {
				w.night(report.Counts{Create: 1}, "A;Alfa;;;")
				w.drop("A;Alfa;;;", "B;Beta;;;")
				w.traffic.FailOnce(espotest.Request.Writes, 0, serverError)
				w.ended(w.tryRun(), report.Failed, report.Counts{Unchanged: 1})
				w.traffic.FailOnce(espotest.Request.Writes, 0, fault)
				w.ended(w.tryRun(), report.OK, report.Counts{Unchanged: 1, Create: 1})
				equal(w, len(w.records("B")), 1)
			})
		})
	}
}

func TestRowsOnWhichEspoAlwaysFailsBecomeRejects(t *testing.T) {
	scenario(t, func(w *world) {
		w = ruled(w, "", `if (city == 'bad') { noSuch\thing(); }`)
		w.night(report.Counts{Create: 1}, "A;Alfa;;;")
		rows := []string{"A;Alfa;bad;;", "B;Beta;bad;;", "C;Gamma;;;"}
		w.drop(rows...)
		w.ended(w.tryRun(), report.Failed, report.Counts{Create: 1})
		for range 2 {
			w.contains(w.reasons(w.ended(w.tryRun(), report.OK, report.Counts{Unchanged: 1, Reject: 2})), "A: ", "B: ", "HTTP 500")
			equal(w, w.files(), nil)
			w.drop(rows...)
		}
	})
}
