package engine_test

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"nesso/engine"
	"nesso/engine/internal/espotest"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// dozen is the fewest rows that are well over the guard's limit. # stands for a row's number.
func dozen(row string) (rows []string) {
	for i := range 12 {
		rows = append(rows, strings.ReplaceAll(row, "#", fmt.Sprint(i+1)))
	}
	return rows
}

const (
	soundRow   = "C#;Caffè #;Town #;;"
	blankedRow = "C#;Caffè #;;;"
)

// guarded runs a test after a first load of a dozen rows. Nothing in judging differs between Espo's versions.
func guarded(t *testing.T, test func(*world)) {
	t.Helper()
	w := newWorld(t, espotest.Start(t))
	w.night(report.Counts{Create: 12}, dozen(soundRow)...)
	test(w)
}

// held insists that a preview and a run are both suspect for the same reasons, and that nothing is written.
func (w *world) held(kinds ...report.SuspicionKind) *engine.Result {
	w.t.Helper()
	w.traffic.Reset()
	foreseen := w.preview()
	result := w.ended(w.tryRun(), report.Suspect, foreseen.Counts)
	equal(w, foreseen.Status, report.Suspect)
	equal(w, foreseen.Suspicions, result.Suspicions)
	equal(w, w.state().Suspicions, result.Suspicions)
	equal(w, kindsOf(result), kinds)
	equal(w, w.traffic.Writes(), 0)
	return result
}

func kindsOf(result *engine.Result) (kinds []report.SuspicionKind) {
	for _, s := range result.Suspicions {
		kinds = append(kinds, s.Kind)
	}
	return kinds
}

func (w *world) accept() *engine.Result {
	w.t.Helper()
	return w.keep(w.Run(w.ctx, w.in.ID, engine.RunOptions{Accept: true}))
}

func (w *world) setAside() {
	w.t.Helper()
	_, err := w.SetAside(w.ctx, w.in.ID, engine.RunOptions{})
	w.must(err)
	equal(w, w.state().Suspicions, nil)
}

func TestEachKindOfBadNightIsHeldAndNamed(t *testing.T) {
	guarded(t, func(w *world) {
		for _, bad := range []struct {
			kind          report.SuspicionKind
			rows          []string
			says, example string
		}{
			{report.Cleared, dozen(blankedRow), "The column city is empty in all 12 rows. Last time it was filled in 12.", "“Town 1” would be cleared"},
			{report.Rewritten, dozen("C#;Caffè #;Roma;;"), "city has another value for 12 of 12", "“Town 1” would become “Roma”"},
			{report.Swapped, dozen("C#;Town #;Caffè #;;"), "name and city have changed places in 12 of 12", "“Caffè 1” would become “Town 1”"},
			{report.Garbled, append(dozen(soundRow)[1:], "C1;CaffÃ¨ 1;Town 1;;"), "garbled letters in 1 row of 12", "CaffÃ¨"},
			{report.Recoded, dozen("000#;Caffè #;Town #;;"), "respelt: 12 of the last list's 12", "C1 (Caffè 1) is now 0001"},
			{report.Flood, slices.Concat(dozen(soundRow), dozen("S#;Supplier #;;;")), "12 codes are new, where Nesso knew 12", "S1"},
			{report.MassRejected, dozen("C#;;Town #;;"), "mostly for the column name", "empty"},
		} {
			w.drop(bad.rows...)
			s := w.held(bad.kind).Suspicions[0]
			w.contains(s.Message.Error(), bad.says)
			w.contains(w.lastSaid(), bad.says, bad.example)
			equal(w, len(s.Examples), min(3, s.Count))
			equal(w, w.files(), []string{"clienti.csv"})
			equal(w, w.rejects(), nil)
			w.setAside()
		}
		equal(w, len(w.files("sospetti")), 7)
		w.night(report.Counts{Unchanged: 12}, dozen(soundRow)...)
		_, err := w.SetAside(w.ctx, w.in.ID, engine.RunOptions{})
		w.fails(err, engine.ErrNoSuspect)
	})
}

func TestTheGuardsLimitsCanBeSetAndItCanBeTurnedOff(t *testing.T) {
	guarded(t, func(w *world) {
		w.night(report.Counts{Update: 10, Unchanged: 2}, slices.Concat(dozen("C#;Caffè #;Roma;;")[:10], dozen(soundRow)[10:])...)
		w.in.Guard = &rule.Guard{AskOver: new(1), AskOverPercent: new(10)}
		w.save()
		w.drop(dozen("C#;Caffè #;Roma;;")...)
		w.held(report.Rewritten)
		w.in.Guard = &rule.Guard{NoGuard: true}
		w.save()
		w.run(report.Counts{Update: 2, Unchanged: 10})
		equal(w, w.state().Suspicions, nil)
		w.night(report.Counts{Update: 12}, dozen(blankedRow)...)
	})
}

func TestAYesCoversOnlyTheInputThatWasShownAndCanBeUndone(t *testing.T) {
	guarded(t, func(w *world) {
		w.drop(dozen(blankedRow)...)
		equal(w, w.accept().Status, report.Suspect)
		shown := w.state().Shown
		w.drop(dozen("C#;Other #;;;")...)
		w.contains(notes(w.ended(w.accept(), report.Suspect, report.Counts{Update: 12})), "A yes covers only")
		_, err := w.Run(w.ctx, w.in.ID, engine.RunOptions{Accept: true, Shown: shown})
		w.fails(err, engine.ErrChanged)

		w.must(w.StopWrites(w.ctx, true))
		equal(w, w.accept().Status, report.Held)
		w.must(w.StopWrites(w.ctx, false))
		w.held(report.Rewritten, report.Cleared)

		w.ended(w.accept(), report.OK, report.Counts{Update: 12})
		w.holds("C1", "billingAddressCity", "")
		equal(w, w.state().Suspicions, nil)
		w.undo(report.Undo{Restored: 24})
		w.drop(dozen(blankedRow)[1:]...)
		equal(w, strings.Contains(notes(w.held(report.Cleared)), "close"), false)
		equal(w, w.state().LastTakenBack.Any(), true)
	})
}

func TestAnAcceptedRunThatIsCutOffStaysAcceptedUntilItIsUndone(t *testing.T) {
	guarded(t, func(w *world) {
		w.must(w.Set(w.ctx, "parallel", "1"))
		w.drop(dozen(blankedRow)...)
		cutOff := func() {
			w.held(report.Cleared)
			w.traffic.FailOnce(espotest.Request.Writes, 0, espotest.Before(func() { w.must(w.StopWrites(w.ctx, true)) }))
			equal(w, w.accept().Status, report.Held)
			w.must(w.StopWrites(w.ctx, false))
		}
		cutOff()
		w.undo(report.Undo{Restored: 1})
		cutOff()
		w.run(report.Counts{Update: 11, Unchanged: 1})
	})
}

func TestOnlyASoundAndWholeListReplacesASuspectOne(t *testing.T) {
	guarded(t, func(w *world) {
		w.drop(dozen(blankedRow)...)
		w.held(report.Cleared)
		short := w.put("short.csv", header, "C1;Caffè 1;Udine;;")
		w.contains(notes(w.held(report.Cleared)), "1 later file or call waits")
		w.must(os.Remove(short))

		w.put("later.csv", append([]string{header, "C1;Caffè 1;Udine;;"}, dozen(soundRow)[1:]...)...)
		w.contains(notes(w.run(report.Counts{Update: 1, Unchanged: 11})), "has taken the place")
		equal(w, [][]string{w.files(), w.files("sospetti")}, [][]string{nil, {"clienti.csv"}})
		equal(w, w.state().Suspicions, nil)
	})
}

func TestTheSchedulerJournalsASuspectFileOnceAndSeesItGo(t *testing.T) {
	guarded(t, func(w *world) {
		path := w.drop(dozen(blankedRow)...)
		for range 3 {
			equal(w, w.keep(w.Run(w.ctx, w.in.ID, engine.RunOptions{Automatic: true})).Status, report.Suspect)
		}
		equal(w, len(w.journal()), 2)
		w.must(os.Remove(path))
		w.contains(notes(w.keep(w.Run(w.ctx, w.in.ID, engine.RunOptions{Automatic: true}))), "no longer there")
		equal(w, w.state().Suspicions, nil)
	})
}

func TestAYesToAFileFromElsewhereNeedsNoName(t *testing.T) {
	guarded(t, func(w *world) {
		path := filepath.Join(t.TempDir(), "stick.csv")
		w.must(os.Rename(w.drop(dozen(blankedRow)...), path))
		equal(w, w.runFile(path).Status, report.Suspect)
		equal(w, w.tryRun().Status, report.Suspect)
		w.ended(w.accept(), report.OK, report.Counts{Update: 12})
	})
}

func TestPracticeSetsNoRealFileAside(t *testing.T) {
	practising(t, func(w *world) {
		w.in.WriteBack, w.in.WriteFields = false, nil
		w.save()
		w.night(report.Counts{Create: 12}, dozen(soundRow)...)
		w.put("bad.csv", append([]string{header}, dozen(blankedRow)...)...)
		w.untouched(w.conn.Path, func() {
			w.held(report.Cleared)
			w.setAside()
		})
		w.put("later.csv", append([]string{header, "N;New;;;"}, dozen(soundRow)...)...)
		w.run(report.Counts{Create: 1, Unchanged: 12})
	})
}

func TestRecodeMovesTheKeysAndMakesNoTwin(t *testing.T) {
	guarded(t, func(w *world) {
		id := w.record("C2").ID()
		w.drop(append(dozen("000#;Caffè #;Town #;;")[1:], "0001;Caffè 1;Moved;;", "0099;New;;;")...)
		w.held(report.Recoded)
		recodes, err := w.PreviewRecode(w.ctx, w.in.ID, engine.RunOptions{})
		w.must(err)
		equal(w, []int{len(recodes.Pairs), recodes.Unpaired}, []int{12, 1})
		equal(w, recodes.Pairs[0], report.Recode{Old: "C2", New: "0002", Name: "Caffè 2", RecordID: id})

		w.must(w.Set(w.ctx, "parallel", "1"))
		w.traffic.FailOnce(espotest.Request.Writes, 5, espotest.Before(func() { w.must(w.StopWrites(w.ctx, true)) }))
		moved, err := w.Recode(w.ctx, w.in.ID, recodes.Pairs, engine.RunOptions{})
		equal(w, []any{moved, err != nil}, []any{6, true})
		w.must(w.StopWrites(w.ctx, false))
		w.held(report.Recoded)

		recodes, err = w.PreviewRecode(w.ctx, w.in.ID, engine.RunOptions{})
		w.must(err)
		_, err = w.Recode(w.ctx, w.in.ID, recodes.Pairs, engine.RunOptions{})
		w.must(err)
		w.run(report.Counts{Create: 1, Update: 1, Unchanged: 11})
		equal(w, w.record("0002").ID(), id)
		equal(w, len(w.keyed()), 13)
	})
}

func TestAYesToASelectRunsTheRowsThatWereShown(t *testing.T) {
	for _, cursor := range []string{"", "stamp"} {
		w := newWorld(t, espotest.Start(t))
		exec := w.erpDatabase()
		keptResults := func() int {
			files, _ := filepath.Glob(filepath.Join(w.Dir(), "suspect", "*", "*"))
			return len(files)
		}
		w.conn.Cursor = cursor
		w.save()
		exec(`DELETE FROM customers; INSERT INTO customers VALUES ` + strings.Join(dozen(`('C#', 'Bar #', 'Town #', NULL, NULL, #)`), ","))
		w.run(report.Counts{Create: 12})
		exec(`UPDATE customers SET city = 'Shown', stamp = stamp + 100`)
		w.held(report.Rewritten)
		equal(w, keptResults(), 1)
		w.setAside()
		equal(w, keptResults(), 0)
		w.held(report.Rewritten)

		exec(`UPDATE customers SET city = 'Unseen', stamp = stamp + 100`)
		w.ended(w.accept(), report.OK, report.Counts{Update: 12})
		w.holds("C1", "billingAddressCity", "Shown")
		w.held(report.Rewritten)
		exec(`UPDATE customers SET city = 'Shown', stamp = stamp + 100`)
		w.run(report.Counts{Unchanged: 12})
		equal(w, w.state().Suspicions, nil)
		equal(w, keptResults(), 0)
	}
}

func TestCallsWaitInOrderBehindASuspectOne(t *testing.T) {
	w := newWorld(t, espotest.Start(t))
	call := w.listenAs(rule.Webhook)
	all := func(city string) string {
		return "[" + strings.Join(dozen(`{"code": "C#", "name": "Bar #", "city": "`+city+`"}`), ",") + "]"
	}
	w.must(call("", all("Udine")))
	w.run(report.Counts{Create: 12})

	w.must(call("", all("")))
	w.held(report.Cleared)
	w.must(call("", `{"code": "C1", "city": "Grado"}`))
	w.held(report.Cleared)
	w.setAside()
	w.run(report.Counts{Update: 1})
	w.holds("C2", "billingAddressCity", "Udine")

	w.must(call("", all("Roma")))
	w.must(call("", `{"code": "C1", "city": "Bari"}`))
	w.held(report.Rewritten)
	w.ended(w.accept(), report.OK, report.Counts{Update: 13})
	w.holds("C1", "billingAddressCity", "Bari")
	w.holds("C2", "billingAddressCity", "Roma")
}

func TestForgetReachesASuspicionsExamples(t *testing.T) {
	guarded(t, func(w *world) {
		w.drop(dozen(blankedRow)...)
		w.held(report.Cleared)
		w.must(w.Forget(w.ctx, w.in.ID, "C2"))
		equal(w, w.dataFolderHolds("Town 2"), false)
		equal(w, len(w.state().Suspicions), 1)
	})
}

func TestClosesWaitWhenAListHasLostItsTail(t *testing.T) {
	guarded(t, func(w *world) {
		rows := dozen(soundRow)
		w.night(report.Counts{Unchanged: 11, ClosePending: 1}, rows[1:]...)
		w.confirmCloses(1)
		for range 2 {
			w.contains(notes(w.night(report.Counts{Unchanged: 6, ClosePending: 5}, rows[1:7]...)), "cut")
		}
		w.night(report.Counts{Unchanged: 11}, rows[1:]...)
		w.night(report.Counts{Unchanged: 6, Close: 5}, rows[6:]...)
	})
}

// withBalances maps a number, and gives the way to drop a list in which each row has about that much.
func withBalances(t *testing.T) (w *world, drop func(balance string)) {
	w = newWorld(t, espotest.Start(t))
	w.in.Mapping = mapped("name", w.crm.AddField("Account", "tBalance", espotest.Values{"type": "float"}))
	w.save()
	return w, func(balance string) {
		w.put("saldi.csv", append([]string{"code;name;cTBalance"}, dozen("C#;Bar #;"+balance)...)...)
	}
}

func (w *world) learned() []string {
	w.t.Helper()
	fields, err := w.Learned(w.ctx, w.in.ID)
	w.must(err)
	return fields
}

func TestANumberIsLearnedFromTwoRewritesThatWereNotTakenBack(t *testing.T) {
	w, drop := withBalances(t)
	acceptAt := func(balance string) {
		drop(balance)
		w.held(report.Rewritten)
		w.ended(w.accept(), report.OK, report.Counts{Update: 12})
	}
	drop("100")
	w.run(report.Counts{Create: 12})
	acceptAt("110")
	w.undo(report.Undo{Restored: 12})
	acceptAt("120")
	equal(w, w.learned(), nil)
	acceptAt("130")
	equal(w, w.learned(), []string{"cTBalance"})
	drop("140")
	w.contains(notes(w.run(report.Counts{Update: 12})), "learned to expect")

	for balance, says := range map[string]string{"0": "goes to zero", "14000": "tenfold", "14": "tenfold"} {
		drop(balance)
		w.contains(w.held(report.Rewritten).Suspicions[0].Message.Error(), says)
	}
	w.must(w.ForgetLearned(w.ctx, w.in.ID, "cTBalance"))
	acceptAt("150")
}

func TestTextIsVolatileOnlyWhenAPersonExpectsIt(t *testing.T) {
	guarded(t, func(w *world) {
		for night := range 3 {
			w.drop(dozen(fmt.Sprintf("C#;Caffè #;Depot %d;;", night))...)
			w.held(report.Rewritten)
			equal(w, w.keep(w.Run(w.ctx, w.in.ID, engine.RunOptions{Accept: true, ExpectAgain: night == 2})).Status, report.OK)
		}
		w.night(report.Counts{Update: 12}, dozen(soundRow)...)
		w.drop(dozen(blankedRow)...)
		w.held(report.Cleared)
	})
}

func TestAnUpgradeLearnsFromTheHistoryThatIsThere(t *testing.T) {
	w, drop := withBalances(t)
	w.in.Guard = &rule.Guard{NoGuard: true} // as the first release was
	w.save()
	for _, balance := range []string{"100", "110", "120"} {
		drop(balance)
		equal(w, w.tryRun().Status, report.OK)
	}
	equal(w, w.learned(), nil)
	files, _ := filepath.Glob("internal/store/migrations/*_suspects.sql")
	migration, err := os.ReadFile(files[0])
	w.must(err)
	db, err := sql.Open("sqlite", filepath.Join(w.Dir(), "nesso.db"))
	w.must(err)
	defer db.Close()
	_, err = db.ExecContext(w.ctx, "DROP TABLE suspects; DROP TABLE rewrites;"+string(migration))
	w.must(err)

	w.in.Guard = nil
	w.save()
	equal(w, w.learned(), []string{"cTBalance"})
	drop("130")
	w.run(report.Counts{Update: 12})
}

func TestCodesWhoseRecordsWereWithdrawnAreNewAgain(t *testing.T) {
	guarded(t, func(w *world) {
		w.in.LookAlikes = new(false) // or a yes would make no twins to withdraw
		w.save()
		respelt := dozen("000#;Caffè #;Town #;;")
		w.drop(respelt...)
		w.held(report.Recoded)
		w.rewind(engine.Rewinding{Entry: w.accept().RunID, Withdraw: true}, report.Undo{Withdrawn: 12})
		w.drop(respelt...)
		w.held(report.Recoded)
	})
}

func TestAYesThatWasTakenIsNotCalledStaleWhenTheNextFileIsSuspectToo(t *testing.T) {
	guarded(t, func(w *world) {
		w.drop(dozen(blankedRow)...)
		w.held(report.Cleared)
		w.put("clienti2.csv", append([]string{"code;name;city;vat;note"}, dozen("C#;Other #;;;")...)...)
		result := w.accept()
		equal(w, kindsOf(result), []report.SuspicionKind{report.Rewritten})
		w.holds("C1", "billingAddressCity", "")
		equal(w, strings.Contains(notes(result), "A yes covers only"), false)
	})
}

func TestRecodePairsARowThatWasCorrectedAndKeepsItsCorrection(t *testing.T) {
	guarded(t, func(w *world) {
		w.night(report.Counts{Reject: 1, Unchanged: 12}, append(dozen(soundRow), "C13;;Town 13;;")...)
		w.correct("C13", "name", "Corrected")
		w.run(report.Counts{Create: 1})
		w.drop(append(dozen("000#;Caffè #;Town #;;"), "0013;;Town 13;;")...)
		w.held(report.Recoded)
		recodes, err := w.PreviewRecode(w.ctx, w.in.ID, engine.RunOptions{})
		w.must(err)
		_, err = w.Recode(w.ctx, w.in.ID, recodes.Pairs, engine.RunOptions{})
		w.must(err)
		w.run(report.Counts{Unchanged: 13})
		w.holds("0013", "name", "Corrected")
	})
}

func TestRespeltCodesAreFoundWhereAFormulaChangesTheNames(t *testing.T) {
	w := ruled(newWorld(t, espotest.Start(t)), `name = string\upperCase(name);`, "")
	w.in.Guard = nil
	w.save()
	w.night(report.Counts{Create: 12}, dozen(soundRow)...)
	w.holds("C1", "name", "CAFFÈ 1")
	w.drop(dozen("000#;Caffè #;Town #;;")...)
	equal(w, w.held(report.Recoded).Suspicions[0].Count, 12)
}
