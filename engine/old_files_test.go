package engine_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"nesso/engine"
	"nesso/engine/internal/espotest"
	"nesso/engine/report"
)

// backdated puts a file whose time is earlier than now.
func (w *world) backdated(by time.Duration, name string, rows ...string) string {
	w.t.Helper()
	path := w.put(name, append([]string{header}, rows...)...)
	w.must(os.Chtimes(path, time.Time{}, w.now().Add(-by)))
	return path
}

func (w *world) runFile(path string) *engine.Result {
	w.t.Helper()
	return w.keep(w.Run(w.ctx, w.in.ID, engine.RunOptions{File: path}))
}

// runOffered runs the file that a result's notes offer.
func (w *world) runOffered(result *engine.Result) *engine.Result {
	w.t.Helper()
	for _, remedy := range report.Remedies(result.Notes...) {
		if remedy.Kind == report.RunFile {
			return w.runFile(remedy.Args[0])
		}
	}
	w.t.Fatalf("no file is offered: %s", notes(result))
	return nil
}

func TestAnOlderFileWithNewContentNeedsAPersonAndBlocksNothing(t *testing.T) {
	scenario(t, func(w *world) {
		w.night(report.Counts{Create: 2}, "A;Alfa;New;;", "B;Beta;;;")
		w.backdated(time.Hour, "old.csv", "A;Alfa;Old;;")
		w.ended(w.preview(), report.FileRejected, report.Counts{})
		w.contains(notes(w.ended(w.tryRun(), report.FileRejected, report.Counts{})), "old.csv is superseded")
		equal(w, w.state().LastStatus, report.FileRejected)

		w.drop("A;Alfa;New;;")
		w.ended(w.tryRun(), report.FileRejected, report.Counts{Unchanged: 1, ClosePending: 1})
		w.ended(w.runFile("old.csv"), report.OK, report.Counts{Update: 1})
		equal(w, w.files(), nil)
	})
}

func TestARejectExportSupersedesNoList(t *testing.T) {
	scenario(t, func(w *world) {
		w.backdated(2*time.Hour, "first.csv", "A;;Udine;;")
		w.run(report.Counts{Reject: 1})
		w.put("scarti.csv", strings.Replace(w.exportRejects(), "A;;", "A;Alfa;", 1))
		w.run(report.Counts{Create: 1})
		w.backdated(time.Hour, "late.csv", "A;;Roma;;")
		w.run(report.Counts{Update: 1})
		w.holds("A", "name", "Alfa")
	}, espotest.PracticeOnly())
}

func TestAnOldCopyOfAFileThatWasRunIsOnlyMentioned(t *testing.T) {
	scenario(t, func(w *world) {
		w.night(report.Counts{Create: 1}, "A;Alfa;Old;;")
		w.night(report.Counts{Update: 1}, "A;Alfa;New;;")
		w.backdated(time.Hour, "copy.csv", "A;Alfa;Old;;")
		w.contains(notes(w.run(report.Counts{})), "copy.csv is superseded")
		w.night(report.Counts{Update: 1}, "A;Alfa;Old;;")
	}, espotest.PracticeOnly())
}

func TestAnExporterWhoseClockWentBackNeedsAPersonOnlyOnce(t *testing.T) {
	scenario(t, func(w *world) {
		const behind = 30 * 24 * time.Hour
		w.night(report.Counts{Create: 1}, "A;Alfa;Monday;;")
		w.backdated(behind, "tuesday.csv", "A;Alfa;Tuesday;;")
		w.backdated(behind, "wednesday.csv", "A;Alfa;Wednesday;;")
		first := w.ended(w.runOffered(w.tryRun()), report.FileRejected, report.Counts{Update: 1})
		w.holds("A", "billingAddressCity", "Tuesday")
		w.ended(w.tryRun(), report.FileRejected, report.Counts{})
		before := w.state().LastSuccess
		w.ended(w.runOffered(first), report.OK, report.Counts{Update: 1})
		equal(w, w.state().LastSuccess.After(before), true)

		w.backdated(behind, "thursday.csv", "A;Alfa;Thursday;;")
		w.run(report.Counts{Update: 1})
	}, espotest.PracticeOnly())
}

func TestARunWithNessosClockAheadSupersedesNothingThatFollows(t *testing.T) {
	scenario(t, func(w *world) {
		const year = 365 * 24 * time.Hour
		w.night(report.Counts{Create: 1}, "A;Alfa;One;;")
		w.wait(year)
		w.night(report.Counts{Update: 1}, "A;Alfa;Two;;")
		w.wait(-year)
		w.backdated(time.Hour, "old.csv", "A;Alfa;Old;;")
		w.drop("A;Alfa;Three;;")
		w.contains(notes(w.ended(w.tryRun(), report.FileRejected, report.Counts{Update: 1})), "old.csv is superseded")
		w.holds("A", "billingAddressCity", "Three")
	}, espotest.PracticeOnly())
}

// interruptOutsideFile begins to run a file that is not in the folder, and takes the file away.
func (w *world) interruptOutsideFile() {
	w.t.Helper()
	w.must(w.Set(w.ctx, "parallel", "1"))
	w.night(report.Counts{Create: 3}, "A;Alfa;;;", "B;Beta;;;", "C;Gamma;;;")
	path := filepath.Join(w.t.TempDir(), "stick.csv")
	w.must(os.WriteFile(path, []byte(header+"\nA;Alfa;Stick;;\nB;Beta;Stick;;\nC;Gamma;Stick;;\n"), 0o600))
	w.traffic.FailOnce(espotest.Request.Writes, 1, espotest.Before(func() { w.must(w.StopWrites(w.ctx, true)) }))
	equal(w, w.runFile(path).Status, report.Held)
	w.must(w.StopWrites(w.ctx, false))
	w.must(os.Remove(path))
}

func (w *world) copiesKept() int {
	copies, err := filepath.Glob(filepath.Join(w.Dir(), "unfinished", "*", "*"))
	w.must(err)
	return len(copies)
}

func TestAnInterruptedFileFromElsewhereIsCompletedByTheNextRun(t *testing.T) {
	scenario(t, func(w *world) {
		w.interruptOutsideFile()
		waiting, err := w.Waiting(w.ctx, w.in.ID)
		w.must(err)
		equal(w, waiting.Files, 1)
		w.contains(notes(w.run(report.Counts{Update: 1, Unchanged: 2})), "stick.csv was interrupted")
		w.holds("C", "billingAddressCity", "Stick")
		equal(w, w.files("elaborati"), []string{"clienti.csv", "stick.csv"})
		equal(w, w.copiesKept(), 0)
		w.run(report.Counts{})
		w.undo(report.Undo{Restored: 3})
	})
}

func TestALaterFileWinsOverAnInterruptedOne(t *testing.T) {
	scenario(t, func(w *world) {
		w.interruptOutsideFile()
		w.night(report.Counts{Update: 2, Unchanged: 1}, "B;Beta;Later;;")
		w.holds("B", "billingAddressCity", "Later")
		w.holds("C", "billingAddressCity", "Stick")
	}, espotest.PracticeOnly())
}

func TestAnInterruptedFileThatWasUndoneIsNotCompleted(t *testing.T) {
	scenario(t, func(w *world) {
		w.interruptOutsideFile()
		w.undo(report.Undo{Restored: 2})
		w.run(report.Counts{})
		equal(w, w.copiesKept(), 0)
	}, espotest.PracticeOnly())
}

func TestAnInterruptedFileWhoseCopyIsGoneNeedsAPerson(t *testing.T) {
	scenario(t, func(w *world) {
		w.interruptOutsideFile()
		giveUp := func() int {
			said, err := w.GiveUpLostFiles(w.ctx, w.in.ID, engine.RunOptions{})
			w.must(err)
			return len(said)
		}
		equal(w, giveUp(), 0)
		w.must(os.RemoveAll(filepath.Join(w.Dir(), "unfinished")))
		w.contains(notes(w.ended(w.tryRun(), report.FileRejected, report.Counts{})), "stick.csv")
		equal(w, giveUp(), 1)
		w.run(report.Counts{})
		equal(w, w.state().LastStatus, report.OK)
	}, espotest.PracticeOnly())
}

func TestNoFileIsWaitingSaysWhereItLookedAndWhatItLeft(t *testing.T) {
	scenario(t, func(w *world) {
		isNew := func(want ...string) {
			w.t.Helper()
			found, err := w.LookInFolder(w.ctx, w.in.ID)
			w.must(err)
			equal(w, found.Untaken, want)
		}
		w.conn.Pattern = "clienti*.csv"
		w.save()
		other := w.another("Account", w.in.Mapping...)
		other.conn.Path, other.conn.Pattern = w.conn.Path, "fornitori*"
		other.save()
		for _, name := range []string{"log_0101.txt", "~$clienti.xlsx", "Thumbs.db", ".hidden", "clienti.csv.part", "fornitori.csv"} {
			w.put(name, "x")
		}
		w.contains(notes(w.run(report.Counts{})), w.conn.Path, "clienti*.csv", "log_0101.txt is in the folder")
		isNew("log_0101.txt")

		w.night(report.Counts{Create: 1}, "A;Alfa;;;")
		w.put("log_0102.txt", "x")
		isNew()
		w.put("Clienti nuovi.xlsx", "x")
		isNew("Clienti nuovi.xlsx")
		w.contains(notes(w.night(report.Counts{Unchanged: 1}, "A;Alfa;;;")), "Clienti nuovi.xlsx is in the folder")
		equal(w, w.state().Untaken, []string{"Clienti nuovi.xlsx"})
		w.night(report.Counts{Unchanged: 1}, "A;Alfa;;;")
		isNew()
		w.contains(notes(w.preview()), "3 files", "Clienti nuovi.xlsx, log_0102.txt, log_0101.txt.")
	}, espotest.PracticeOnly())
}

func TestFilesOfChangesWaitBehindAnOlderOneThatIsNotSteady(t *testing.T) {
	w := newWorld(t, espotest.Start(t))
	w.in.ChangesOnly, w.conn.SettleSeconds = true, new(5)
	w.save()
	// Windows may leave the date of a file alone for as long as it is open.
	dated, rows := w.now().Add(-time.Hour), []string{header, "A;Alfa;Udine;;", "B;Beta;;;"}
	grow := func(time.Duration) {
		rows = append(rows, "")
		w.must(os.Chtimes(w.put("monday.csv", rows...), dated, dated))
	}
	grow(0)
	w.put("tuesday.csv", header, "A;Alfa;Trieste;;")
	w.onPause(grow)
	w.contains(notes(w.ended(w.tryRun(), report.OK, report.Counts{})), "tuesday.csv waits for monday.csv")

	w.onPause(func(time.Duration) {})
	equal(w, w.tryRun().Status, report.OK)
	w.holds("A", "billingAddressCity", "Trieste")
	w.holds("B", "name", "Beta")
	equal(w, w.files(), nil)
}
