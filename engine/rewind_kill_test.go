//go:build unix

package engine_test

import (
	"testing"

	"nesso/engine/internal/espotest"
	"nesso/engine/report"
)

func TestARewindThatIsKilledAgainAndAgainIsFinishedByTheNext(t *testing.T) {
	w := newWorld(t, espotest.Start(t))
	w.must(w.Set(w.ctx, "parallel", "1"))
	_, second, _ := w.threeNights()
	w.night(report.Counts{Unchanged: 3, Create: 1}, "A;Wrong;Three;;", "B;Beta;Three;;", "C;Gamma;Three;;", "D;Delta;;;")
	created := w.record("D").ID()
	w.crm.Own("Account", created)

	// Each kill comes later than the one before, until a rewind reaches its end.
	m := mishap{Dir: w.Dir(), Integration: w.in.ID, Deed: rewinding, Kind: kill, Tick: 6}
	for m.suffer(t) {
		m.Tick += 2
		equal(w, w.journal()[0].Status != report.Running, true)
	}
	killed := w.journal()[1]
	equal(w, killed.Status, report.Failed)
	w.contains(killed.Lines[len(killed.Lines)-1], "Rewind again")
	w.cities("One", "One", "One")
	w.holds("A", "name", "Alfa")
	equal(w, w.crm.Get("Account", created).Text(externalKey), "")
	equal(w, w.takenBack(second).Undone, true)
	w.contains(w.lastSaid(), "To list the withdrawn records")
	w.night(report.Counts{Unchanged: 3}, "A;Alfa;One;;", "B;Beta;One;;", "C;Gamma;One;;")
}

func TestARewindInBulkThatIsKilledAgainAndAgainIsFinishedByTheNext(t *testing.T) {
	w := newWorld(t, espotest.Start(t, espotest.PracticeOnly()))
	w.allowBulk()
	w.ShrinkLane()
	w.night(report.Counts{Create: 8}, numberedRows(8, "Udine")...)
	second := w.night(report.Counts{Update: 8, Create: 8}, numberedRows(16, "Roma")...).RunID

	m := mishap{Dir: w.Dir(), Integration: w.in.ID, Deed: rewinding, Kind: kill, Tick: 6}
	for m.suffer(t) {
		m.Tick += 4
	}
	equal(w, []any{w.tally(city), w.takenBack(second).Undone}, []any{map[string]int{"Udine": 8}, true})
	imports, err := w.crm.Client.Imports(w.ctx)
	w.must(err)
	equal(w, imports, nil)
	w.night(report.Counts{Unchanged: 8}, numberedRows(8, "Udine")...)
}
