package engine_test

import (
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"nesso/engine"
	"nesso/engine/internal/espotest"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// sharer adds an integration that takes the same file, and writes the city to the same records once they are there.
func (w *world) sharer() *world {
	w.in.Mapping = slices.Delete(w.in.Mapping, 1, 2)
	w.save()
	second := w.another("Account", rule.MappingRow{Column: "city", Field: "billingAddressCity"})
	second.conn, second.in.Connection, second.in.KeyOf = w.conn, w.conn.ID, w.in.ID
	second.save()
	return second
}

func (w *world) filesWaiting() int {
	waiting, err := w.Waiting(w.ctx, w.in.ID)
	w.must(err)
	return waiting.Files
}

func TestAFileMovesOnlyWhenEveryIntegrationHasRunIt(t *testing.T) {
	w := newWorld(t, espotest.Start(t))
	second := w.sharer()
	w.drop("C1;Alfa;Udine;;")
	w.contains(notes(second.preview()), "goes first")
	early := second.ended(second.tryRun(), report.Failed, report.Counts{})
	equal(w, early.Failure.Remedy, &report.Remedy{Kind: report.RunFirst, Args: []string{w.in.ID}})

	w.must(w.SetPaused(w.ctx, second.in.ID, true))
	w.contains(notes(w.run(report.Counts{Create: 1})), "left in the folder for "+second.in.ID)
	w.open(w.Dir(), "") // as after a kill between the two
	second.Engine = w.Engine
	w.contains(notes(w.run(report.Counts{})), "left in the folder")
	equal(w, []int{w.filesWaiting(), second.filesWaiting(), len(w.state().LeftFiles)}, []int{0, 1, 1})
	w.ended(w.check(), report.OK, report.Counts{Unchanged: 1})

	w.must(w.SetReadMode(w.ctx, second.in.ID, true))
	second.ended(second.tryRun(), report.ReadMode, report.Counts{Update: 1})
	equal(w, w.files(), []string{"clienti.csv"})
	w.must(w.SetReadMode(w.ctx, second.in.ID, false))
	second.run(report.Counts{Update: 1})
	equal(w, w.files(), nil)
	equal(w, w.state().LeftFiles, nil)

	// The second night's file gets another name in elaborati, where a check of the first has to find it.
	w.night(report.Counts{Unchanged: 1}, "C1;Alfa;Trieste;;")
	w.night(report.Counts{Update: 1}, "C1;Alfa srl;Gorizia;;")
	second.run(report.Counts{Update: 1})
	equal(w, len(w.files("elaborati")), 2)
	w.ended(w.check(), report.OK, report.Counts{Unchanged: 1})
	second.undo(report.Undo{Restored: 1})
	w.holds("C1", "billingAddressCity", "Udine")
	w.holds("C1", "name", "Alfa srl")
}

func TestAFileThatIsPutBackIsNewToAllAndOneLeftForNobodyMoves(t *testing.T) {
	w := newWorld(t, espotest.Start(t))
	second := w.sharer()
	w.night(report.Counts{Create: 1}, "C1;Alfa;Udine;;")
	second.run(report.Counts{Update: 1})
	w.must(os.Rename(filepath.Join(w.conn.Path, "elaborati", "clienti.csv"), filepath.Join(w.conn.Path, "clienti.csv")))
	w.run(report.Counts{Unchanged: 1})
	w.must(w.RemoveIntegration(w.ctx, second.in.ID))
	equal(w, w.filesWaiting(), 1)
	w.contains(notes(w.ended(w.tryRun(), report.OK, report.Counts{})), "now in elaborati")
	equal(w, w.files(), nil)
	w.ended(w.check(), report.OK, report.Counts{Unchanged: 1})
}

func TestOneIntegrationsTroubleTakesTheFileFromNoOther(t *testing.T) {
	w := newWorld(t, espotest.Start(t))
	second := w.sharer()
	w.night(report.Counts{Create: 12}, dozen("C#;Name #;Udine;;")...)
	second.run(report.Counts{Update: 12})

	w.put("clienti.csv", "code;name;vat;note", "C1;Name 1;;")
	w.ended(w.tryRun(), report.OK, report.Counts{Unchanged: 1, ClosePending: 11})
	equal(w, second.tryRun().Status, report.FileRejected)
	equal(w, w.files(), []string{"clienti.csv"})

	w.drop(dozen("C#;Other #;Udine;;")...)
	w.held(report.Rewritten)
	equal(w, second.tryRun().Status, report.Failed)
	_, err := w.SetAside(w.ctx, w.in.ID, engine.RunOptions{})
	w.must(err)
	w.run(report.Counts{})
	second.run(report.Counts{Unchanged: 12})
	equal(w, w.files("sospetti"), []string{"clienti.csv"})
	w.holds("C1", "name", "Name 1")
}

func TestTwoRunsAtOnceTakeTurnsAndAWriteBackMakesTheFileNewToNobody(t *testing.T) {
	w := newWorld(t, espotest.Start(t))
	other := w.another("Contact", rule.MappingRow{Column: "name", Field: "lastName"})
	other.conn.Path = w.conn.Path
	other.save()
	// With another timetable, it may go first.
	w.in.WriteBack, w.in.WriteFields, w.in.Cadence = true, rule.Names{"description"}, "1h"
	w.save()
	w.drop("C1;Alfa;Udine;;")
	var both sync.WaitGroup
	for _, id := range []string{w.in.ID, other.in.ID} {
		both.Go(func() {
			if result, err := w.Run(w.ctx, id, engine.RunOptions{}); err != nil || result.Counts.Create != 1 || result.Close() != nil {
				t.Errorf("%s: %+v, %v", id, result, err)
			}
		})
	}
	both.Wait()
	equal(w, w.files(), nil)

	w.edit("C1", "description", "call first")
	w.drop("C1;Alfa;Udine;;")
	other.run(report.Counts{Unchanged: 1})
	equal(w, w.tryRun().Counts.WriteBack, 1)
	equal(w, w.files(), nil)
	other.ended(other.check(), report.OK, report.Counts{Unchanged: 1})
}

func TestAFolderIsSharedHoweverItIsSpelt(t *testing.T) {
	w := newWorld(t, espotest.Start(t))
	second := w.sharer()
	link := filepath.Join(t.TempDir(), "link")
	if err := os.Symlink(w.conn.Path, link); err != nil {
		t.Skip("this account cannot make links:", err)
	}
	here, err := os.Getwd()
	w.must(err)
	relative, err := filepath.Rel(here, w.conn.Path)
	w.must(err)
	second.conn.ID, second.in.Connection = second.in.ID, second.in.ID
	w.night(report.Counts{Create: 1}, "C1;Alfa;;;")
	for i, spelling := range []string{w.conn.Path + "/", w.conn.Path + "/elaborati/..", link, relative} {
		second.conn.Path = spelling
		second.save()
		w.drop("C1;Alfa;" + []string{"Udine", "Pisa"}[i%2] + ";;")
		w.contains(notes(w.ended(w.tryRun(), report.OK, report.Counts{Unchanged: 1})), "left in the folder for "+second.in.ID)
		second.ended(second.tryRun(), report.OK, report.Counts{Update: 1})
		equal(w, w.files(), nil)
	}
}

func TestIntegrationsThatShareAFileRunInTheOrderOfTheConfiguration(t *testing.T) {
	w := newWorld(t, espotest.Start(t))
	second := w.another("Contact", rule.MappingRow{Column: "name", Field: "lastName"})
	second.conn.Path = w.conn.Path
	second.save()
	waitsFor := func(early, first *world) {
		t.Helper()
		equal(w, early.ended(early.tryRun(), report.Failed, report.Counts{}).Failure.Remedy, &report.Remedy{Kind: report.RunFirst, Args: []string{first.in.ID}})
		waiting, err := w.Waiting(w.ctx, early.in.ID)
		w.must(err)
		equal(w, waiting.Behind, first.in.ID)
	}
	w.drop("C1;Alfa;Udine;;")
	waitsFor(second, w)
	w.run(report.Counts{Create: 1})
	second.run(report.Counts{Create: 1})

	// The first one's trouble holds up the second only until it has had its turn.
	w.put("clienti.csv", "code;name", "C1;Alfa")
	equal(w, w.tryRun().Status, report.FileRejected)
	second.run(report.Counts{Unchanged: 1})
	w.drop("C1;Alfa;Udine;;")
	waitsFor(second, w)
	w.must(w.SetPaused(w.ctx, w.in.ID, true))
	second.run(report.Counts{Unchanged: 1})
	w.must(w.SetPaused(w.ctx, w.in.ID, false))

	w.in.After = rule.Names{second.in.ID}
	w.save()
	w.drop("C1;Alfa;Udine;;")
	waitsFor(w, second)
	second.run(report.Counts{Unchanged: 1})
	w.run(report.Counts{Unchanged: 1})
	equal(w, w.files(), nil)
}
