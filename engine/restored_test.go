package engine_test

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"testing"
	"time"

	"nesso/engine"
	"nesso/engine/internal/espotest"
	"nesso/engine/report"
	"nesso/engine/rule"
)

func TestARestoredEspoGetsBackWhatItLostAndKeepsPeoplesEdits(t *testing.T) {
	scenario(t, func(w *world) {
		w.night(report.Counts{Create: 6}, "A;Alfa;Udine;;", "B;Beta;;;", "C;Gamma;;;", "D;Delta;Grado;;", "E;Eta;Udine;;", "R;Rho;;;")
		w.night(report.Counts{Unchanged: 5, ClosePending: 1}, "A;Alfa;Udine;;", "B;Beta;;;", "C;Gamma;;;", "D;Delta;Grado;;", "E;Eta;Udine;;")
		w.confirmCloses(1)
		w.edit("D", cityField, "Typed before")
		restore := w.crm.Dump()
		rows := []string{"A;Alfa;Trieste;;Filled", "C;Gamma;;;", "D;Delta;Grado;;", "E;Eta;Muggia;;", "N;New;;;", "R;Rho;;;"}
		w.night(report.Counts{Create: 1, Update: 2, Unchanged: 2, Reopen: 1, Close: 1, Drift: 1}, rows...)
		restore()
		w.edit("C", cityField, "Typed after")
		w.edit("E", "website", "saved-after.example")

		result := w.night(report.Counts{Update: 2, Unchanged: 2, Reject: 1, Reopen: 1, Close: 1, Drift: 2}, rows...)
		w.contains(notes(result), "Espo no longer has Nesso's latest writes", "1 record is gone")
		equal(w, report.Remedies(result.Notes...), []report.Remedy{{Kind: report.CreateAgain, Args: []string{w.in.ID}}})
		w.holds("A", cityField, "Trieste")
		w.holds("A", "description", "Filled")
		w.holds("E", cityField, "Muggia")
		w.holds("B", "cStatus", "Closed")
		w.holds("R", "cStatus", "Active")
		equal(w, w.drift(), []string{"C billingAddressCity Typed after/", "D billingAddressCity Typed before/Grado"})

		w.createAgain(1)
		w.run(report.Counts{Create: 1})
		equal(w, notes(w.night(report.Counts{Unchanged: 6, Drift: 2}, rows...)), "clienti.csv is now in elaborati.")
	})
}

func TestALargeLossWaitsForAYesAndIsThenCreatedAgain(t *testing.T) {
	w := newWorld(t, espotest.Start(t))
	restore := w.crm.Dump()
	w.night(report.Counts{Create: 12}, dozen(soundRow)...)
	restore()
	w.drop(dozen(soundRow)...)
	equal(w, report.Remedies(w.held(report.MassRejected).Notes...), nil)
	w.contains(notes(w.ended(w.accept(), report.OK, report.Counts{Reject: 12})), "12 records are gone")
	w.createAgain(12)
	w.run(report.Counts{Create: 12})
	w.night(report.Counts{Unchanged: 12}, dozen(soundRow)...)
}

func TestACloseThatEspoLostIsNoticedWhoeverSavedTheRecordLast(t *testing.T) {
	scenario(t, func(w *world) {
		w.night(report.Counts{Create: 2}, "A;Alfa;;;", "B;Beta;;;")
		w.edit("B", "description", "Leaving")
		w.crm.Wait(time.Second)
		w.night(report.Counts{Unchanged: 1, ClosePending: 1}, "A;Alfa;;;")
		restore := w.crm.Dump()
		w.confirmCloses(1)
		restore()
		w.night(report.Counts{Unchanged: 1, Close: 1}, "A;Alfa;;;")
		restore()
		w.ended(w.check(), report.OK, report.Counts{Unchanged: 1, Close: 1})
	})
}

func TestARestoreThatLosesAnotherDataFoldersWritesIsNoticed(t *testing.T) {
	scenario(t, func(w *world) {
		w.night(report.Counts{Create: 1}, "A;Alfa;Udine;;")
		restore, other := w.crm.Dump(), w.secondFolder()
		w.crm.Wait(time.Second)
		other.night(report.Counts{Update: 1}, "A;Alfa;Grado;;")
		w.crm.Wait(time.Second)
		rows := []string{"A;Alfa;Grado;;", "N;New;;;"}
		other.night(report.Counts{Create: 1, Unchanged: 1}, rows...)
		w.takeOver(true)
		w.night(report.Counts{Unchanged: 2}, rows...)
		restore()
		w.night(report.Counts{Unchanged: 1, Reject: 1, Drift: 1}, rows...)
		equal(w, w.drift(), []string{"A billingAddressCity Udine/Grado"})
	})
}

func TestARestoreThatLosesWritesFromBeforeTheDataFolderIsNoticed(t *testing.T) {
	scenario(t, func(w *world) {
		w.night(report.Counts{Create: 1}, "A;Alfa;Udine;;")
		restore, next := w.crm.Dump(), w.secondFolder()
		w.crm.Wait(time.Second)
		w.night(report.Counts{Update: 1}, "A;Alfa;Grado;;")
		w.crm.Wait(time.Second)
		next.night(report.Counts{Unchanged: 1}, "A;Alfa;Grado;;")
		restore()
		w.contains(notes(next.night(report.Counts{Update: 1}, "A;Alfa;Grado;;")), "Espo no longer has")
		w.holds("A", cityField, "Grado")
	})
}

func TestAnEspoRestoredAfterItFailedHalfWayGetsEveryRow(t *testing.T) {
	bulkScenario(t, func(w *world) {
		w.night(report.Counts{Create: 14}, numberedRows(14, "Udine")...)
		restore := w.crm.Dump()
		w.drop(numberedRows(14, "Grado")...)
		w.traffic.FailOnce(isUpload, 2, espotest.CutBefore)
		failed := w.tryRun()
		equal(w, []any{failed.Status, failed.Counts.Update > 0}, []any{report.Failed, true})
		restore()
		w.ended(w.tryRun(), report.OK, report.Counts{Update: 14})
	})
}

func TestARestoredEspoHasACursorReadFromTheStart(t *testing.T) {
	scenario(t, func(w *world) {
		exec := w.erpDatabase()
		w.conn.Cursor = "stamp"
		w.save()
		w.run(report.Counts{Create: 2})
		restore := w.crm.Dump()
		exec(`UPDATE customers SET city = 'Grado', stamp = 3 WHERE code = 'A'; INSERT INTO customers VALUES ('C', 'Gamma', NULL, NULL, NULL, 4)`)
		equal(w, w.tryRun().Counts.Update, 1)
		for range 3 {
			w.wait(48 * time.Hour)
			w.tryRun()
		}
		restore()
		w.run(report.Counts{Update: 1, Unchanged: 1, Reject: 1})
		w.holds("A", cityField, "Grado")
		w.createAgain(1)
		equal(w, w.tryRun().Counts.Create, 1)
	})
}

func TestARestoredEspoGetsAWebhooksValuesFromTheHistory(t *testing.T) {
	scenario(t, func(w *world) {
		call := w.listenAs(rule.Webhook)
		w.must(call("", `[{"code": "A", "name": "Alfa", "city": "Udine"}, {"code": "B", "name": "Beta"}]`))
		w.run(report.Counts{Create: 2})
		restore := w.crm.Dump()
		w.must(call("", `[{"code": "A", "name": "Alfa", "city": "Grado"}, {"code": "B", "name": "Beta", "city": "Muggia"}]`))
		w.run(report.Counts{Update: 2})
		restore()
		w.must(call("", `{"code": "B", "name": "Beta Srl"}`))
		w.ended(w.tryRun(), report.OK, report.Counts{Update: 3})
		w.holds("A", cityField, "Grado")
		w.holds("B", cityField, "Muggia")
		w.holds("B", "name", "Beta Srl")
	})
}

// backUp copies the data file, and gives the means to go back to the copy: in its place, or in a new folder.
func (w *world) backUp() (restore func(dir string)) {
	backup := filepath.Join(w.t.TempDir(), "backup.db")
	w.must(w.Backup(w.ctx, backup, true))
	return func(dir string) {
		if dir == w.Dir() {
			w.must(w.Close())
		}
		content, err := os.ReadFile(backup)
		w.must(err)
		w.must(os.WriteFile(filepath.Join(dir, "nesso.db"), content, 0o600))
		w.open(dir, "")
	}
}

func TestAnOlderDataFileNeverRollsEspoBack(t *testing.T) {
	for _, inPlace := range []bool{true, false} {
		scenario(t, func(w *world) {
			w.night(report.Counts{Create: 4}, "A;Alfa;Udine;;", "B;Beta;;;", "C;Gamma;;;", "X;Ics;;;")
			w.night(report.Counts{Unchanged: 3, ClosePending: 1}, "A;Alfa;Udine;;", "B;Beta;;;", "C;Gamma;;;")
			w.confirmCloses(1)
			restore, dir := w.backUp(), w.Dir()
			w.night(report.Counts{Create: 1, Update: 1, Unchanged: 1, Close: 1}, "A;Alfa;Grado;;", "C;Gamma;;;", "N;New;;;")
			w.edit("C", cityField, "Typed")
			if !inPlace {
				dir = w.t.TempDir()
			}
			restore(dir)

			w.traffic.Reset()
			w.contains(w.ended(w.check(), report.Failed, report.Counts{}).Failure.Error(), "in elaborati is later")
			for _, name := range w.files("elaborati") {
				if content, _ := os.ReadFile(filepath.Join(w.conn.Path, "elaborati", name)); string(content[len(content)-9:]) == "N;New;;;\n" {
					w.must(os.Remove(filepath.Join(w.conn.Path, "elaborati", name)))
				}
			}
			w.contains(w.ended(w.check(), report.Failed, report.Counts{}).Failure.Error(), "Espo has had a later one")
			equal(w, w.traffic.Writes(), 0)

			// Tonight's list is the one that the old data file remembers, so its hashes all match.
			rows := []string{"A;Alfa;Udine;;", "B;Beta;;;", "C;Gamma;;;"}
			result := w.night(report.Counts{Update: 1, Reopen: 1, Unchanged: 1, Close: 1, Drift: 1}, rows...)
			w.contains(notes(result), "this data file does not know of")
			w.holds("A", cityField, "Udine")
			w.holds("N", "cStatus", "Closed")
			equal(w, notes(w.night(report.Counts{Unchanged: 3, Drift: 1}, rows...)), "clienti.csv is now in elaborati.")
		})
	}
}

func TestTheSameEspoAtANewAddressKeepsItsMemory(t *testing.T) {
	scenario(t, func(w *world) {
		rows := []string{"A;Alfa;;;", "B;Beta;;;"}
		w.night(report.Counts{Create: 2}, rows...)
		w.crm.Delete("Account", w.record("B").ID())
		old, err := url.Parse(w.crm.URL)
		w.must(err)
		proxy := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(old) }, Transport: http.DefaultTransport})
		defer proxy.Close()
		moved, err := w.Connect(w.ctx, proxy.URL, w.crm.Prepare().APIKey, "")
		w.must(err)
		equal(w, moved.Memory, report.MemoryKept)
		w.night(report.Counts{Unchanged: 1, Reject: 1}, rows...)
		equal(w, len(w.journal()), 2)

		other := espotest.Start(w.t, espotest.PracticeOnly())
		fresh, err := w.Connect(w.ctx, other.URL, other.Prepare().APIKey, "")
		w.must(err)
		equal(w, fresh.Memory, report.MemoryClean)
		w.night(report.Counts{Create: 2}, rows...)
	})
}

func TestARecordThatOnlyLostItsKeyIsLinkedBackAndNotCreatedAgain(t *testing.T) {
	scenario(t, func(w *world) {
		w.night(report.Counts{Create: 2}, "A;Alfa;;;", "B;Beta;;;")
		id := w.record("A").ID()
		restore := w.crm.Dump()
		w.night(report.Counts{Create: 1, Unchanged: 1, ClosePending: 1}, "B;Beta;;;", "N;New;;;")
		_, err := w.Link(w.ctx, w.in.ID, []report.Pair{{Key: "Z", RecordID: id}}, engine.RunOptions{})
		w.must(err)
		restore()

		rows := []string{"Z;Alfa;;;", "B;Beta;;;", "N;New;;;"}
		w.night(report.Counts{Unchanged: 1, Reject: 2}, rows...)
		done, err := w.CreateAgain(w.ctx, w.in.ID)
		w.must(err)
		equal(w, done, report.BroughtBack{ToCreate: 1, Linked: 1})
		w.night(report.Counts{Create: 1, Unchanged: 2}, rows...)
		equal(w, w.record("Z").ID(), id)
	})
}
