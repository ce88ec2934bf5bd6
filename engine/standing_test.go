package engine_test

import (
	"os"
	"regexp"
	"testing"
	"time"

	"nesso/engine"
	"nesso/engine/report"
)

var moments = regexp.MustCompile(`[Oo]n \S+ at \d\d:\d\d`)

// stands insists on the whole standing, with WHEN for each time.
func (w *world) stands(text string, conditions ...report.Condition) report.Standing {
	w.t.Helper()
	overview, err := w.Today(w.ctx)
	w.must(err)
	standing := overview.Integrations[0].Standing()
	var got []report.Condition
	for _, mark := range standing.Marks {
		got = append(got, mark.Condition)
	}
	equal(w, moments.ReplaceAllString(standing.Text(report.Wording{Language: report.English}, time.Time{}), "WHEN"), text)
	equal(w, got, conditions)
	return standing
}

func TestTheStandingIsGreenOnlyWhenNothingWaits(t *testing.T) {
	scenario(t, func(w *world) {
		w.stands("It has never run.", report.IsNeverRun)
		w.drop("C1;Alba;Udine;;", "C2;Bora;Udine;;")
		w.stands("It has never run. Waiting in the folder: clienti.csv.", report.IsNeverRun, report.IsArrived)
		w.run(report.Counts{Create: 2})
		equal(w, w.stands("WHEN Nesso loaded clienti.csv: 2 new records.", report.IsWell).Grade(), report.Well)

		night := w.night(report.Counts{Update: 1, Reject: 1}, "C1;Alba;Grado;;", "C2;;Udine;;")
		const told = "WHEN Nesso loaded clienti.csv: 1 record updated, 1 row to correct."
		parts := w.stands(told, report.IsToReview).Sentences[0].Parts
		equal(w, []any{parts[0].List, parts[0].Entry, parts[1].List}, []any{report.EntryList, night.RunID, report.RejectList})
		w.tryRun()
		w.stands(told, report.IsToReview)

		w.wait(24 * time.Hour)
		w.night(report.Counts{Unchanged: 2}, "C1;Alba;Grado;;", "C2;Bora;Udine;;")
		w.stands("WHEN Nesso loaded clienti.csv: nothing changed.", report.IsWell)
		w.must(w.SetPaused(w.ctx, w.in.ID, true))
		w.stands("WHEN Nesso loaded clienti.csv: nothing changed. Automatic runs are paused.", report.IsPaused)
	})
}

func TestTheStandingTellsOfAnUndoneRunAndOfARejectedFile(t *testing.T) {
	scenario(t, func(w *world) {
		w.night(report.Counts{Create: 1}, "C1;Alba;Udine;;")
		w.wait(24 * time.Hour)
		w.night(report.Counts{Update: 1}, "C1;Alba;Grado;;")
		w.undo(report.Undo{Restored: 1})
		w.tryRun()
		w.stands("WHEN Nesso loaded clienti.csv, but that has since been undone: see journal entry 3.", report.IsUndone)

		w.wait(24 * time.Hour)
		bad := w.put("clienti.csv", "code;name", "C1;Alba")
		w.tryRun()
		standing := w.stands("WHEN Nesso rejected clienti.csv, and wrote nothing of it. Waiting for you: 1 fault in a file.", report.IsRejected)
		equal(w, standing.Grade(), report.Wrong)
		w.contains(standing.Why[0].Error(), "city")

		w.must(os.Remove(bad))
		w.tryRun()
		w.stands("WHEN Nesso rejected clienti.csv, and nothing has been loaded since.", report.IsUnwritten)
		w.night(report.Counts{Reject: 1}, "C1;;Udine;;")
		w.stands("WHEN Nesso read clienti.csv and rejected every row. Waiting for you: 1 row to correct.", report.IsAllRejected)
	})
}

func TestTheStandingNeverBlamesAnEarlierFile(t *testing.T) {
	scenario(t, func(w *world) {
		w.night(report.Counts{Create: 2}, "C1;Alba;Udine;;", "C2;Bora;Udine;;")
		w.put("b.csv", header, "C1;Alba;Udine;;", "C2;;Udine;;")
		w.tryRun()
		w.stands("WHEN Nesso loaded clienti.csv: 2 new records. Then, WHEN, it read b.csv and changed nothing. Waiting for you: 1 row to correct.", report.IsToReview)
		w.put("c.csv", header, "C1;;Udine;;", "C2;;Udine;;")
		w.tryRun()
		w.stands("WHEN Nesso read c.csv and rejected every row. Waiting for you: 2 rows to correct.", report.IsAllRejected)

		w.night(report.Counts{Update: 1, Unchanged: 1}, "C1;Alba;Grado;;", "C2;Bora;Udine;;")
		w.undo(report.Undo{Restored: 1})
		w.put("d.csv", "code;name", "C1;Alba")
		w.tryRun()
		w.stands("WHEN Nesso rejected d.csv, and wrote nothing of it. Waiting for you: 1 fault in a file.", report.IsRejected)
	})
}

func TestTheStandingCountsADoubtfulVATNumber(t *testing.T) {
	scenario(t, func(w *world) {
		vat := []byte(w.crm.VAT())
		vat[10] = '0' + (vat[10]-'0'+1)%10
		w.night(report.Counts{Create: 1}, "C1;Alba;Udine;"+string(vat)+";")
		w.stands("WHEN Nesso loaded clienti.csv: 1 new record, 1 doubtful VAT number or fiscal code.", report.IsToReview)
	})
}

func TestTheStandingIsNotGreenAfterABrakeOrWithoutItsFolder(t *testing.T) {
	scenario(t, func(w *world) {
		w.night(report.Counts{Create: 1}, "C1;Alba;Udine;;")
		w.wait(24 * time.Hour)
		w.must(w.SetReadMode(w.ctx, w.in.ID, true))
		w.drop("C1;Alba;Grado;;")
		w.tryRun()
		const counted = "WHEN Nesso read clienti.csv but wrote nothing: 1 record would change."
		w.stands(counted+" In read mode, runs only count.", report.IsReadMode)
		w.must(w.SetReadMode(w.ctx, w.in.ID, false))
		w.stands(counted+" Waiting in the folder: clienti.csv.", report.IsUnwritten, report.IsArrived)
		w.keep(w.Run(w.ctx, w.in.ID, engine.RunOptions{}))
		w.must(os.RemoveAll(w.conn.Path))
		w.contains(w.stands("WHEN Nesso loaded clienti.csv: 1 record updated.", report.IsUnreachable).Why[0].Error(), w.conn.Path)
	})
}
