package engine_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"nesso/engine"
	"nesso/engine/internal/espotest"
	"nesso/engine/report"
	"nesso/engine/rule"
)

func numbered(n int) (rows []string) {
	for i := range n {
		rows = append(rows, fmt.Sprintf("C%03d;Customer %d;;;", i, i))
	}
	return rows
}

func TestOnlyTheFirstCloseAsksAndAReturningRowReopens(t *testing.T) {
	scenario(t, func(w *world) {
		rows := numbered(4)
		w.night(report.Counts{Create: 4}, rows...)
		w.night(report.Counts{Unchanged: 3, ClosePending: 1}, rows[:3]...)
		w.confirmCloses(1)
		w.night(report.Counts{Unchanged: 2, Close: 1}, rows[:2]...)
		w.holds("C002", "cStatus", "Closed")
		w.traffic.Reset()
		w.night(report.Counts{Unchanged: 2}, rows[:2]...)
		equal(w, w.recordCalls(), 0)
		w.night(report.Counts{Unchanged: 2, Reopen: 2}, rows...)
		w.holds("C002", "cStatus", "Active")
	})
}

func TestAYesCoversOnlyWhatWasShownAndIsStillAbsent(t *testing.T) {
	scenario(t, func(w *world) {
		rows := numbered(5)
		w.night(report.Counts{Create: 5}, rows...)
		w.night(report.Counts{Unchanged: 2, ClosePending: 3}, rows[:2]...)
		_, err := w.ConfirmCloses(w.ctx, w.in.ID, engine.RunOptions{})
		w.fails(err, report.Say("closing.list_first"))
		shown, err := w.Closes(w.ctx, w.in.ID)
		w.must(err)
		equal(w, []int{len(shown.Rows), shown.Open}, []int{3, 5})

		w.night(report.Counts{Unchanged: 2, ClosePending: 3}, rows[0], rows[2])
		w.drop(rows[0], rows[2], rows[3])
		closed, err := w.ConfirmCloses(w.ctx, w.in.ID, engine.RunOptions{})
		w.must(err)
		equal(w, closed, 1)
		for code, status := range map[string]string{"C001": "Active", "C002": "Active", "C003": "Active", "C004": "Closed"} {
			w.holds(code, "cStatus", status)
		}
	})
}

func TestANoKeepsRecordsOpenUntilTheyHaveComeBack(t *testing.T) {
	scenario(t, func(w *world) {
		rows := numbered(2)
		w.night(report.Counts{Create: 2}, rows...)
		w.night(report.Counts{Unchanged: 1, ClosePending: 1}, rows[0])
		_, err := w.Closes(w.ctx, w.in.ID)
		w.must(err)
		declined, err := w.DeclineCloses(w.ctx, w.in.ID)
		w.must(err)
		equal(w, declined, 1)
		w.night(report.Counts{Unchanged: 1}, rows[0])
		w.night(report.Counts{Unchanged: 2}, rows...)
		w.night(report.Counts{Unchanged: 1, ClosePending: 1}, rows[0])
	})
}

func TestTheGuardAsksForManyClosesAndForAnEmptySource(t *testing.T) {
	scenario(t, func(w *world) {
		rows := numbered(41)
		w.night(report.Counts{Create: 41}, rows...)
		w.night(report.Counts{Unchanged: 40, ClosePending: 1}, rows[1:]...)
		w.confirmCloses(1)
		w.night(report.Counts{Unchanged: 29, ClosePending: 11}, rows[12:]...)
		w.night(report.Counts{Unchanged: 30, Close: 10}, rows[11:]...)
		equal(w, w.state().Closes, 0)

		w.in.Close.NoGuard = true
		w.save()
		w.night(report.Counts{Unchanged: 1, Close: 29}, rows[11])
		w.night(report.Counts{ClosePending: 1})
	}, espotest.PracticeOnly())
}

func TestNothingClosesWithoutAWholeList(t *testing.T) {
	scenario(t, func(w *world) {
		w.night(report.Counts{Create: 2}, "A;Alfa;;;", "B;Beta;;;")
		w.run(report.Counts{})
		w.night(report.Counts{Unchanged: 1, Reject: 1}, "A;Alfa;;;", "B;;;;")
		w.in.ChangesOnly = true
		w.save()
		w.night(report.Counts{Unchanged: 1}, "A;Alfa;;;")
	})
}

func TestWithNoStatusFieldTheJournalSaysWhyNothingCloses(t *testing.T) {
	scenario(t, func(w *world) {
		w.in.Close.Field = "cNoSuchField"
		w.save()
		w.night(report.Counts{Create: 2}, "A;Alfa;;;", "B;Beta;;;")
		w.night(report.Counts{Unchanged: 1}, "A;Alfa;;;")
		w.contains(w.journal()[0].Lines[1], "stays open", "cNoSuchField")
	})
}

func TestARecordThatAPersonClosedStaysClosed(t *testing.T) {
	scenario(t, func(w *world) {
		w.night(report.Counts{Create: 1}, "A;Alfa;;;")
		w.edit("A", "cStatus", "Closed")
		w.night(report.Counts{Update: 1}, "A;Alfa;Udine;;")
		w.holds("A", "cStatus", "Closed")
	})
}

func TestAFileThatIsMendedDoesNotCloseTheRowsOfThoseItCameWith(t *testing.T) {
	scenario(t, func(w *world) {
		w.night(report.Counts{Create: 3}, "N;Nord;;;", "S;Sud;;;", "X;Gone;;;")
		w.night(report.Counts{Unchanged: 2, ClosePending: 1}, "N;Nord;;;", "S;Sud;;;")
		w.confirmCloses(1)
		w.put("nord.csv", header, "N;Nord;;;")
		w.put("sud.csv", header, "S;Sud;;;", ";Totale;;;")
		equal(w, w.tryRun().Status, report.FileRejected)

		w.put("sud.csv", header, "S;Sud;;;")
		equal(w, w.tryRun().Counts.Close, 0)
	})
}

func TestARowThatComesBackInARejectedFileIsNotClosedByAYes(t *testing.T) {
	scenario(t, func(w *world) {
		w.night(report.Counts{Create: 2}, "A;Alfa;;;", "B;Beta;;;")
		w.night(report.Counts{Unchanged: 1, ClosePending: 1}, "A;Alfa;;;")
		w.put("clienti.csv", strings.TrimSuffix(header, ";note"), "A;Alfa;;", "B;Beta;;")
		_, err := w.Closes(w.ctx, w.in.ID)
		w.must(err)

		closed, _ := w.ConfirmCloses(w.ctx, w.in.ID, engine.RunOptions{})
		equal(w, closed, 0)
	})
}

func TestTheGuardsNumbersCanBeSet(t *testing.T) {
	scenario(t, func(w *world) {
		w.in.Close.AskOver, w.in.Close.AskOverPercent = new(1), new(30)
		w.save()
		rows := numbered(8)
		w.night(report.Counts{Create: 8}, rows...)
		w.night(report.Counts{Unchanged: 7, ClosePending: 1}, rows[:7]...)
		w.confirmCloses(1)
		w.night(report.Counts{Unchanged: 5, Close: 2}, rows[:5]...)
		w.night(report.Counts{Unchanged: 3, ClosePending: 2}, rows[:3]...)
	})
}

func TestAFileThatWasStillGrowingDoesNotCloseTheRowsOfThoseItCameWith(t *testing.T) {
	scenario(t, func(w *world) {
		w.night(report.Counts{Create: 3}, "N;Nord;;;", "S;Sud;;;", "X;Gone;;;")
		w.night(report.Counts{Unchanged: 2, ClosePending: 1}, "N;Nord;;;", "S;Sud;;;")
		w.confirmCloses(1)
		w.conn.SettleSeconds = new(5)
		w.save()
		w.put("nord.csv", header, "N;Nord;;;")
		grow := func(time.Duration) { w.put("sud.csv", header, "S;Sud;;;") }
		grow(0)
		w.onPause(grow)
		w.contains(notes(w.ended(w.tryRun(), report.OK, report.Counts{Unchanged: 1})), "sud.csv is still being written")

		w.onPause(func(time.Duration) {})
		w.run(report.Counts{Unchanged: 1, ClosePending: 1})
	})
}

func TestAReadThatFailsHalfWayClosesNothing(t *testing.T) {
	scenario(t, func(w *world) {
		w.erpDatabase()
		w.run(report.Counts{Create: 2})
		w.conn.Query = `SELECT code, name, city, vat, iif(code = 'B', json(name), note) AS note FROM customers`
		w.save()
		w.ended(w.tryRun(), report.Failed, report.Counts{})
		equal(w, w.state().Closes, 0)
	})
}

func TestARowThatWasWrittenBackReopensWhenItReturns(t *testing.T) {
	scenario(t, func(w *world) {
		w.in.WriteBack, w.in.WriteFields = true, rule.Names{"note"}
		w.save()
		w.night(report.Counts{Create: 2}, "A;Alfa;;;", "B;Beta;;;")
		w.edit("B", "description", "Typed")
		w.night(report.Counts{Unchanged: 2, WriteBack: 1}, "A;Alfa;;;", "B;Beta;;;")
		w.night(report.Counts{Unchanged: 1, ClosePending: 1}, "A;Alfa;;;")
		w.confirmCloses(1)

		w.night(report.Counts{Unchanged: 1, Reopen: 1, WriteBack: 1}, "A;Alfa;;;", "B;Beta;;;")
		w.holds("B", "cStatus", "Active")
	})
}

func TestARecordThatCannotBeToldOrIsGoneIsNotClosed(t *testing.T) {
	scenario(t, func(w *world) {
		w.night(report.Counts{Create: 4}, "A;Alfa;;;", "B;Beta;;;", "C;Gamma;;;", "D;Delta;;;")
		w.crm.Create("Account", espotest.Values{"name": w.crm.Unique("Copy "), "cExternalKey": w.in.KeyPrefix() + "B"})
		w.crm.Delete("Account", w.record("C").ID())
		w.edit("D", "cStatus", "Closed")
		w.traffic.Reset()
		w.contains(notes(w.night(report.Counts{Unchanged: 1}, "A;Alfa;;;")), "B was not closed", "several records")
		equal(w, w.traffic.Writes(), 0)
	})
}

func TestARowThatReturnsWhileNothingCanBeReopenedIsReopenedLater(t *testing.T) {
	scenario(t, func(w *world) {
		rows := numbered(2)
		w.night(report.Counts{Create: 2}, rows...)
		w.night(report.Counts{Unchanged: 1, ClosePending: 1}, rows[0])
		w.confirmCloses(1)
		w.in.Close.Open = "No such option"
		w.save()
		w.night(report.Counts{Unchanged: 2}, rows...)
		w.in.Close.Open = "Active"
		w.save()
		w.night(report.Counts{Unchanged: 1, Reopen: 1}, rows...)
	})
}

func TestAStatusWithAColumnOfItsOwnDecidesWhetherARecordReopens(t *testing.T) {
	scenario(t, func(w *world) {
		w.in.Mapping[1].Field = "cStatus"
		w.save()
		w.night(report.Counts{Create: 3}, "A;Alfa;Active;;", "B;Beta;Active;;", "C;Gamma;Active;;")
		w.night(report.Counts{Unchanged: 1, ClosePending: 2}, "A;Alfa;Active;;")
		w.confirmCloses(2)
		w.night(report.Counts{Unchanged: 2, Reopen: 1}, "A;Alfa;Active;;", "B;Beta;Active;;", "C;Gamma;Closed;;")
		w.undo(report.Undo{Reopened: 1})
		w.holds("B", "cStatus", "Active")
		w.holds("C", "cStatus", "Closed")
	})
}

func TestACloseThatEspoRefusesIsToldAndStillWaits(t *testing.T) {
	scenario(t, func(w *world) {
		w.night(report.Counts{Create: 2}, "A;Alfa;;;", "B;Beta;;;")
		w.night(report.Counts{Unchanged: 1, ClosePending: 1}, "A;Alfa;;;")
		_, err := w.Closes(w.ctx, w.in.ID)
		w.must(err)
		w.traffic.FailOnce(espotest.Request.Writes, 0, espotest.Answer(http.StatusBadRequest, `{"message":"Has open orders"}`))
		_, err = w.ConfirmCloses(w.ctx, w.in.ID, engine.RunOptions{})
		w.fails(err, report.Say("closing.some_refused"))
		w.contains(strings.Join(w.journal()[0].Lines, " "), "B was not closed", "Has open orders")
		w.confirmCloses(1)
	})
}
