package engine_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"nesso/engine"
	"nesso/engine/internal/espotest"
	"nesso/engine/report"
)

func isCreate(r espotest.Request) bool { return r.Method == http.MethodPost && r.Path == "Account" }

func TestACreateAnsweredTooManyRequestsAfterItLandedIsNotSentAgain(t *testing.T) {
	scenario(t, func(w *world) {
		w.drop("A;" + w.crm.Unique("Alfa ") + ";;;")
		w.traffic.FailOnce(isCreate, 0, espotest.After(espotest.Answer(http.StatusTooManyRequests, "")))
		w.ended(w.tryRun(), report.OK, report.Counts{Create: 1})
		equal(w, []int{w.traffic.Writes(), len(w.records("A"))}, []int{1, 1})
		w.undo(report.Undo{Created: 1})
	})
}

func TestACreateThatLandsLateMakesNoTwin(t *testing.T) {
	arrivals := map[string]func(w *world, deliver func()){
		"while the next run waits": func(w *world, deliver func()) {
			w.onPause(func(total time.Duration) {
				if total == 15*time.Second {
					deliver()
				}
			})
			w.ended(w.tryRun(), report.OK, report.Counts{Unchanged: 1})
			equal(w, len(w.traffic.Requests(isCreate)), 1)
		},
		"just before the next run's create": func(w *world, deliver func()) {
			w.traffic.FailOnce(isCreate, 0, espotest.Before(deliver))
			w.ended(w.tryRun(), report.OK, report.Counts{Unchanged: 1})
		},
		"after the next run": func(w *world, deliver func()) {
			w.ended(w.tryRun(), report.OK, report.Counts{Create: 1})
			deliver()
		},
	}
	for name, arrive := range arrivals {
		t.Run(name, func(t *testing.T) {
			scenario(t, func(w *world) {
				deliver := w.withhold(isCreate, espotest.CutBefore)
				w.drop("A;" + w.crm.Unique("Alfa ") + ";;;")
				w.ended(w.tryRun(), report.Failed, report.Counts{})
				arrive(w, deliver)
				equal(w, len(w.records("A")), 1)
			})
		})
	}
}

func TestATwinMadeDuringARunIsNamedByThatRun(t *testing.T) {
	scenario(t, func(w *world) {
		w.drop("A;" + w.crm.Unique("Alfa ") + ";;;")
		w.traffic.FailOnce(isCreate, 0, espotest.Before(func() {
			w.crm.Create("Account", espotest.Values{"name": "Unlike it", "cExternalKey": w.in.KeyPrefix() + "A"})
		}))
		w.contains(w.reasons(w.ended(w.tryRun(), report.OK, report.Counts{Create: 1, Reject: 1})), "A: This key is on several records", "Unlike it")
		equal(w, len(w.rejects()[0].Others), 2)
	})
}

// secondFolder gives the same integration in a data folder of its own, which reads the same source.
func (w *world) secondFolder() *world {
	other := *w
	other.traffic = &espotest.Transport{}
	other.startAfresh()
	return &other
}

func (w *world) stopsForRival() {
	w.t.Helper()
	result := w.tryRun()
	equal(w, result.Status, report.Failed)
	w.fails(*result.Failure, engine.ErrRival)
	equal(w, *result.Failure.Remedy, report.Remedy{Kind: report.TakeOver, Args: []string{w.in.ID}})
}

func (w *world) takeOver(want bool) {
	w.t.Helper()
	taken, err := w.TakeOver(w.ctx, w.in.ID)
	w.must(err)
	equal(w, taken, want)
}

func TestRunsStopWhenAnotherDataFolderWritesUntilAPersonTakesOver(t *testing.T) {
	for _, copied := range []bool{false, true} {
		scenario(t, func(w *world) {
			w.night(report.Counts{Create: 2}, "A;Alfa;Udine;;", "B;Beta;;;")
			w.takeOver(false)
			other := w.secondFolder()
			if copied {
				other.Engine = w.Engine
				other.backUp()(w.t.TempDir())
			}
			first := other.night(report.Counts{Update: 1, Unchanged: 1}, "A;Alfa;Grado;;", "B;Beta;;;")
			equal(w, strings.Contains(notes(first), "Another data folder has written"), !copied)

			w.drop("A;Alfa;Udine;;", "B;Beta Srl;;;")
			w.traffic.Reset()
			w.stopsForRival()
			w.edit("A", "description", "A person's save wipes the other folder's signature")
			w.stopsForRival()
			equal(w, []int{w.traffic.Writes(), len(w.files())}, []int{0, 1})
			equal(w, w.state().Standing().Marks[0].Condition, report.IsFailed)
			w.takeOver(true)
			standing := w.state().Standing()
			equal(w, []any{standing.Marks[0].Condition, standing.Grade(), len(standing.Why)}, []any{report.IsTakenOver, report.Waits, 0})
			w.contains(notes(w.run(report.Counts{Update: 1, Unchanged: 1, Drift: 1})), "taken the integration over")

			other.drop("A;Alfa;Grado;;", "B;Beta;;;")
			other.stopsForRival()
			w.must(os.Remove(filepath.Join(w.conn.Path, "clienti.csv")))
			other.stopsForRival()
			other.takeOver(true)
			other.drop("A;Alfa;Grado;;", "B;Beta;;;")
			other.run(report.Counts{Update: 1, Unchanged: 1})
			w.holds("B", "name", "Beta")
		})
	}
}

func TestTwoDataFoldersOnOneFileMakeNoTwins(t *testing.T) {
	scenario(t, func(w *world) {
		other := w.secondFolder()
		w.must(w.Set(w.ctx, "parallel", "1"))
		w.drop("A;"+w.crm.Unique("Alfa ")+";;;", "B;"+w.crm.Unique("Beta ")+";;;")
		// Both have found that Espo lacks the keys before either creates one.
		w.traffic.FailOnce(isCreate, 0, espotest.Before(func() { other.tryRun() }))
		w.stopsForRival()
		equal(w, len(w.keyed()), 2)
	})
}

func TestTwoDataFoldersThatImportTogetherStopAndNameTheirTwins(t *testing.T) {
	bulkScenario(t, func(w *world) {
		other := w.secondFolder()
		w.drop(numberedRows(4, "Udine")...)
		w.traffic.FailOnce(isUpload, 0, espotest.Before(func() { other.tryRun() }))
		w.stopsForRival()
		equal(w, len(w.rejects()), 4)
		w.contains(w.rejects()[0].Message.Error(), "several records")
	})
}
