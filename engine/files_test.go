package engine_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"nesso/engine"
	"nesso/engine/internal/espotest"
	"nesso/engine/report"
	"nesso/engine/rule"
)

func TestALaterFileWinsAndAbsenceIsJudgedAgainstAll(t *testing.T) {
	scenario(t, func(w *world) {
		w.night(report.Counts{Create: 4}, "A;Alfa;One;;", "B;Beta;One;;", "C;Gamma;;;", "D;Delta;;;")
		w.put("z.csv", header, "A;Alfa;Two;;", "B;Beta;Two;;", "C;Gamma;;;")
		w.put("a.csv", header, "A;Alfa;Three;;", "B;Beta;One;;")
		w.run(report.Counts{Update: 1, Unchanged: 2, ClosePending: 1})
		w.holds("A", "billingAddressCity", "Three")
		w.holds("B", "billingAddressCity", "One")
		equal(w, w.files(), nil)
	})
}

func TestARejectedFileDoesNotHideTheGoodOneBeforeIt(t *testing.T) {
	scenario(t, func(w *world) {
		w.put("good.csv", header, "A;Alfa;Good;;")
		w.put("bad.csv", header, "A;Alfa;Bad;;", "B;Beta;;;", ";Totale;;;")
		w.ended(w.tryRun(), report.FileRejected, report.Counts{Create: 1, Reject: 1})
		w.holds("A", "billingAddressCity", "Good")
		equal(w, w.files(), []string{"bad.csv"})
	})
}

func TestAFileDatedInTheFutureDoesNotSupersedeTheNext(t *testing.T) {
	scenario(t, func(w *world) {
		w.must(os.Chtimes(w.drop("A;Alfa;;;"), time.Time{}, w.now().AddDate(1, 0, 0)))
		w.run(report.Counts{Create: 1})
		w.night(report.Counts{Update: 1}, "A;Alfa;Udine;;")
	})
}

func TestAFileThatChangesDuringTheRunStaysAndClosesNothing(t *testing.T) {
	scenario(t, func(w *world) {
		w.night(report.Counts{Create: 2}, "A;Alfa;;;", "B;Beta;;;")
		w.drop("A;Alfa;Udine;;")
		w.traffic.FailOnce(espotest.Request.Writes, 0, espotest.Before(func() { w.drop("A;Alfa;Udine;;", "B;Beta;Grado;;") }))
		w.ended(w.tryRun(), report.OK, report.Counts{Update: 1})
		w.run(report.Counts{Unchanged: 1, Update: 1})
	})
}

func TestAFileFromElsewhereEntersTheFolderOnlyWhenItIsRun(t *testing.T) {
	scenario(t, func(w *world) {
		options := engine.RunOptions{File: filepath.Join(w.t.TempDir(), "desktop.csv")}
		w.must(os.WriteFile(options.File, []byte(header+"\nA;Alfa;;;\n"), 0o600))
		options.Fingerprint = w.ended(w.keep(w.Preview(w.ctx, w.in.ID, options)), report.OK, report.Counts{Create: 1}).Fingerprint
		equal(w, append(w.files(), w.files("elaborati")...), nil)
		w.ended(w.keep(w.Run(w.ctx, w.in.ID, options)), report.OK, report.Counts{Create: 1})
		equal(w, append(w.files(), w.files("elaborati")...), []string{"desktop.csv"})
		_, err := os.Stat(options.File)
		w.must(err)
		w.ended(w.check(), report.OK, report.Counts{Unchanged: 1})
	})
}

func TestAMissingFolderIsAnErrorAndNotAnEmptyList(t *testing.T) {
	scenario(t, func(w *world) {
		w.night(report.Counts{Create: 1}, "A;Alfa;;;")
		w.must(os.RemoveAll(w.conn.Path))
		w.contains(w.ended(w.tryRun(), report.Failed, report.Counts{}).Failure.Error(), w.conn.Path)
		equal(w, w.state().LastStatus, report.Failed)
	})
}

func TestWriteBackCarriesEsposValueToTheFileOnlyWhenItIsOn(t *testing.T) {
	scenario(t, func(w *world) {
		const original = header + "\nA;Alfa;Udine;;\nB;Beta;Grado;;\n"
		run := func(want report.Counts) string {
			w.t.Helper()
			w.must(os.RemoveAll(filepath.Join(w.conn.Path, "elaborati")))
			w.run(want)
			data, err := os.ReadFile(filepath.Join(w.conn.Path, "elaborati", "clienti.csv"))
			w.must(err)
			return string(data)
		}
		w.in.WriteFields = rule.Names{"billingAddressCity"}
		w.save()
		w.night(report.Counts{Create: 2}, "A;Alfa;Udine;;", "B;Beta;Grado;;")
		w.edit("A", "billingAddressCity", "Forlì; centro")
		w.edit("B", "name", "Not named")
		w.drop("A;Alfa;Udine;;", "B;Beta;Grado;;")
		equal(w, run(report.Counts{Unchanged: 2, Drift: 2}), original)

		w.in.WriteBack = true
		w.save()
		w.drop("A;Alfa;Udine;;", "B;Beta;Grado;;")
		written := run(report.Counts{Unchanged: 2, Drift: 1, WriteBack: 1})
		equal(w, written, header+"\nA;Alfa;\"Forlì; centro\";;\nB;Beta;Grado;;\n")

		w.edit("A", "billingAddressCity", "Again")
		w.put("clienti.csv", written)
		w.contains(run(report.Counts{Unchanged: 2, Drift: 1, WriteBack: 1}), `A;Alfa;"Again";;`)
	})
}

func TestACheckNeverReadsAnotherIntegrationsFile(t *testing.T) {
	scenario(t, func(w *world) {
		w.conn.Pattern = "clienti.csv"
		w.save()
		abroad := w.another("Account", w.in.Mapping...)
		abroad.conn.Path, abroad.conn.Pattern = w.conn.Path, "clienti_estero.csv"
		abroad.save()
		w.night(report.Counts{Create: 1}, "1;Alfa;Udine;;")
		abroad.put("clienti_estero.csv", header, "1;Nordwind;Graz;;", "2;Seeblick;Linz;;")
		abroad.run(report.Counts{Create: 2})

		w.ended(w.check(), report.OK, report.Counts{Unchanged: 1})
		w.holds("1", "name", "Alfa")
	})
}

func TestACheckNeverGoesBackToAFileDatedInTheFuture(t *testing.T) {
	scenario(t, func(w *world) {
		w.must(os.Chtimes(w.drop("A;Alfa;Old;;"), time.Time{}, w.now().AddDate(1, 0, 0)))
		w.run(report.Counts{Create: 1})
		w.night(report.Counts{Update: 1}, "A;Alfa;New;;")

		w.ended(w.check(), report.OK, report.Counts{Unchanged: 1})
		w.holds("A", "billingAddressCity", "New")
	})
}

func TestACheckCoversTheWholeListAfterRejectsWereCorrected(t *testing.T) {
	scenario(t, func(w *world) {
		w.night(report.Counts{Create: 1, Reject: 1}, "A;Alfa;Udine;;", "B;;;;")
		w.put("scarti.csv", header+";nesso_file;nesso_line;nesso_field;nesso_reason", "B;Beta;;;;clienti.csv;3;name;")
		w.run(report.Counts{Create: 1})
		w.edit("A", "billingAddressCity", "Typed")

		w.check()
		w.holds("A", "billingAddressCity", "Udine")
	})
}

func TestAnEditThatWasWrittenBackSurvivesTheSameFileAgain(t *testing.T) {
	scenario(t, func(w *world) {
		w.in.WriteBack, w.in.WriteFields = true, rule.Names{"city"}
		w.save()
		w.night(report.Counts{Create: 1}, "A;Alfa;Udine;;")
		w.edit("A", "billingAddressCity", "Typed")
		w.night(report.Counts{Unchanged: 1, WriteBack: 1}, "A;Alfa;Udine;;")

		w.drop("A;Alfa;Udine;;")
		w.tryRun()
		w.holds("A", "billingAddressCity", "Typed")
	})
}

func TestAFileCutInsideItsLastCellShortensAndClosesNothing(t *testing.T) {
	scenario(t, func(w *world) {
		cutAt := func(end string) {
			path := w.put("a.csv", "code;name;vat;note;city", "A;Alfa;;;Udine", "B;Beta;;;"+end)
			info, err := os.Stat(path)
			w.must(err)
			w.must(os.Truncate(path, info.Size()-1))
			w.must(os.Chtimes(path, time.Time{}, w.now()))
		}
		w.night(report.Counts{Create: 3}, "A;Alfa;Udine;;", "B;Beta;Trieste;;", "C;Gamma;Roma;;")
		for _, end := range []string{"Tri", ""} {
			cutAt(end)
			w.contains(w.reasons(w.run(report.Counts{Unchanged: 1, Reject: 1})), "seems cut")
		}
		cutAt("Grado")
		w.run(report.Counts{Unchanged: 1, Update: 1, ClosePending: 1})
	})
}

func TestAValueThatWouldRunAsAFormulaIsLeftOutOfWriteBack(t *testing.T) {
	scenario(t, func(w *world) {
		w.in.WriteBack, w.in.WriteFields = true, rule.Names{"note"}
		w.save()
		w.night(report.Counts{Create: 2}, "A;Alfa;;;", "B;Beta;;;")
		w.edit("A", "description", "- call on Monday")
		w.edit("B", "description", "call on Tuesday")
		equal(w, w.night(report.Counts{Unchanged: 2, WriteBack: 1}, "A;Alfa;;;", "B;Beta;;;").Warnings, 1)
	})
}

func TestWriteBackLeavesOutAValueThatItsColumnWouldNotGiveAgain(t *testing.T) {
	scenario(t, func(w *world) {
		w.in.WriteBack, w.in.WriteFields, w.in.Mapping[1].Transform = true, rule.Names{"city"}, "upper"
		w.save()
		w.night(report.Counts{Create: 1}, "A;Alfa;Udine;;")
		w.edit("A", "billingAddressCity", "Typed")
		equal(w, w.night(report.Counts{Unchanged: 1}, "A;Alfa;Udine;;").Warnings, 1)
	})
}

func TestAFileThatWaitsIsReadOnceWhenItIsAlsoNamed(t *testing.T) {
	scenario(t, func(w *world) {
		w.ended(w.keep(w.Run(w.ctx, w.in.ID, engine.RunOptions{File: w.drop("A;Alfa;;;")})), report.OK, report.Counts{Create: 1})
		equal(w, append(w.files(), w.files("elaborati")...), []string{"clienti.csv"})
	})
}
