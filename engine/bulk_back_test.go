package engine_test

import (
	"fmt"
	"testing"

	"nesso/engine"
	"nesso/engine/internal/espotest"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// laneScenario is a bulkScenario on an entity of its own. Other tests give a real Espo's Account an optional
// currency field, which sends its updates one by one.
func laneScenario(t *testing.T, test func(*world)) {
	t.Helper()
	scenario(t, func(w *world) {
		entity := w.crm.AddEntity("ProductBack")
		w.crm.AddField(entity, "town", espotest.Values{"type": "varchar"})
		w.crm.AddField(entity, "serial", espotest.Values{"type": "varchar"})
		w = w.another(entity, mapped("name", "town", "serial", "description")...)
		w.in.Mapping[1].Column, w.in.Mapping[2].Column, w.in.Mapping[3].Column = "city", "vat", "note"
		w.in.Mapping[2].Unique, w.in.Mapping[3].Owner = new(true), rule.OwnerEspo
		w.in.Close = &rule.Close{Field: "status", Closed: "Closed", Open: "Active"}
		w.allowBulk(entity)
		w.ShrinkLane()
		test(w)
	})
}

// tally counts the integration's records by their value of one attribute.
func (w *world) tally(attribute string) map[string]int {
	counts := map[string]int{}
	for _, rec := range w.keyed(attribute) {
		counts[rec.Text(attribute)]++
	}
	return counts
}

// beforeTheImport does something between Nesso's read and its only import.
func (w *world) beforeTheImport(do func()) {
	w.traffic.Reset()
	w.traffic.FailOnce(isImport, 0, espotest.Before(do))
}

func TestUndoAndRewindTakeTheBulkLane(t *testing.T) {
	laneScenario(t, func(w *world) {
		w.night(report.Counts{Create: 20}, numberedRows(20, "")...)
		second := w.night(report.Counts{Update: 20}, numberedRows(20, "Udine")...).RunID
		w.night(report.Counts{Update: 20}, numberedRows(20, "Roma")...)
		w.traffic.Reset()
		w.contains(notes(w.keep(w.PreviewUndo(w.ctx, w.in.ID, engine.RunOptions{}))), "20 records will go through Espo's Import")
		w.undo(report.Undo{Restored: 20})
		w.contains(w.lastSaid(), "20 records were sent through Espo's Import")
		equal(w, []any{w.singleWrites(), w.tally("town")}, []any{0, map[string]int{"Udine": 20}})

		rewind := w.rewind(engine.Rewinding{Entry: second}, report.Undo{Restored: 20})
		equal(w, []any{w.singleWrites(), w.tally("town"), w.takenBack(second).Undone}, []any{0, map[string]int{"": 20}, true})
		w.rewind(engine.Rewinding{Entry: rewind}, report.Undo{Restored: 20})
		equal(w, []any{w.singleWrites(), w.tally("town")}, []any{0, map[string]int{"Udine": 20}})
	})
}

func TestAnUndoInBulkSparesASaveThatComesAfterItsRead(t *testing.T) {
	laneScenario(t, func(w *world) {
		w.night(report.Counts{Create: 6}, numberedRows(6, "Udine")...)
		w.night(report.Counts{Update: 6}, numberedRows(6, "Roma")...)
		w.beforeTheImport(func() {
			w.edit("C1", "town", "Pisa")
			w.edit("C2", "description", "typed")
		})
		done, err := w.Undo(w.ctx, w.in.ID, engine.RunOptions{})
		w.must(err)
		equal(w, counted(done), report.Undo{Restored: 5, Kept: 1})
		equal(w, []any{w.singleWrites(), w.tally("town")}, []any{1, map[string]int{"Udine": 5, "Pisa": 1}})
		w.holds("C2", "description", "typed")
	})
}

func TestAnUndoPutsBackOneByOneTheFieldsThatEspoOwns(t *testing.T) {
	laneScenario(t, func(w *world) {
		w.night(report.Counts{Create: 6}, numberedRows(6, "Udine")...)
		rows := numberedRows(6, "Roma")
		rows[0] += "a note"
		w.night(report.Counts{Update: 6}, rows...)
		w.traffic.Reset()
		w.undo(report.Undo{Restored: 7})
		equal(w, []any{w.singleWrites(), w.tally("description")}, []any{1, map[string]int{"": 6}})
	})
}

func TestUniqueValuesGoBackAcrossImportsThatOverlap(t *testing.T) {
	laneScenario(t, func(w *world) {
		series := w.crm.Unique("s")
		serials := func(from int) (rows []string) {
			for i := range 14 {
				rows = append(rows, fmt.Sprintf("C%d;Ditta %d;;%sx%d;", i, i, series, from+i))
			}
			return rows
		}
		w.night(report.Counts{Create: 14}, serials(0)...)
		second := w.night(report.Counts{Update: 14}, serials(100)...).RunID
		// Each gets the first number of a record in another batch.
		w.night(report.Counts{Update: 14}, serials(7)...)
		w.rewind(engine.Rewinding{Entry: second}, report.Undo{Restored: 14})
		for i := range 14 {
			w.holds(fmt.Sprint("C", i), "serial", fmt.Sprint(series, "x", i))
		}
	})
}

func TestAWithdrawalInBulkSparesARecordThatIsSavedAfterItsRead(t *testing.T) {
	laneScenario(t, func(w *world) {
		first := w.night(report.Counts{Create: 6}, numberedRows(6, "Udine")...).RunID
		for _, rec := range w.keyed() {
			w.crm.Own(w.in.Entity, rec.ID())
		}
		// The very status that the withdrawal would give must not pass for a part of it.
		w.beforeTheImport(func() { w.edit("C1", "status", "Closed") })
		done, err := w.tryRewind(engine.Rewinding{Entry: first, Withdraw: true})
		w.must(err)
		equal(w, counted(done), report.Undo{Withdrawn: 5, Created: 1})
		equal(w, []any{w.singleWrites(), w.tally("status")}, []any{0, map[string]int{"Closed": 1}})

		_, err = w.tryRewind(engine.Rewinding{Entry: done.Entry})
		w.must(err)
		equal(w, []any{w.singleWrites(), w.tally("status")}, []any{0, map[string]int{"Active": 5, "Closed": 1}})
		w.night(report.Counts{Unchanged: 6}, numberedRows(6, "Udine")...)
	})
}

func TestConfirmedClosesTakeTheBulkLane(t *testing.T) {
	laneScenario(t, func(w *world) {
		w.night(report.Counts{Create: 15}, numberedRows(15, "Udine")...)
		w.night(report.Counts{Unchanged: 1, ClosePending: 14}, numberedRows(1, "Udine")...)
		w.traffic.Reset()
		w.confirmCloses(14)
		equal(w, []any{w.singleWrites(), w.tally("status")}, []any{0, map[string]int{"Active": 1, "Closed": 14}})
		w.undo(report.Undo{Restored: 14})
		equal(w, []any{w.singleWrites(), w.tally("status")}, []any{0, map[string]int{"Active": 15}})
	})
}

// typedRecords are those that people made for numberedRows.
func (w *world) typedRecords(n int) (pairs []report.Pair) {
	for i := range n {
		id := w.crm.Create(w.in.Entity, espotest.Values{"name": fmt.Sprint("Ditta ", i), "town": "Udine"})
		pairs = append(pairs, report.Pair{Key: fmt.Sprint("C", i), RecordID: id})
	}
	return pairs
}

func TestLinksInBulkGoOnlyByTheKeysThatEspoShows(t *testing.T) {
	laneScenario(t, func(w *world) {
		pairs := w.typedRecords(6)
		w.beforeTheImport(func() {
			w.crm.Edit(w.in.Entity, pairs[1].RecordID, espotest.Values{"description": "typed"})
			w.crm.Edit(w.in.Entity, pairs[2].RecordID, espotest.Values{w.keyField(): "other:7"})
		})
		linked, err := w.Answer(w.ctx, w.in.ID, report.Answers{Same: pairs}, engine.RunOptions{})
		w.fails(err, report.Say("link.refused"))
		equal(w, []int{linked, len(w.keyed()), w.singleWrites()}, []int{5, 5, 1})
		w.holds("C1", "description", "typed")
		equal(w, w.crm.Get(w.in.Entity, pairs[2].RecordID).Text(w.keyField()), "other:7")
	})
}

func TestLinksWhoseImportLostItsAnswerAreRecovered(t *testing.T) {
	laneScenario(t, func(w *world) {
		pairs := w.typedRecords(6)
		allGone := w.watchUploads(once(isImport, espotest.CutAfter))
		_, err := w.Answer(w.ctx, w.in.ID, report.Answers{Same: pairs}, engine.RunOptions{})
		equal(w, err != nil, true)
		w.night(report.Counts{Unchanged: 6}, numberedRows(6, "Udine")...)
		equal(w, w.record("C5").ID(), pairs[5].RecordID)
		allGone()
	})
}

func TestRecodingTakesTheBulkLane(t *testing.T) {
	laneScenario(t, func(w *world) {
		w.in.Guard = nil
		w.save()
		w.night(report.Counts{Create: 12}, dozen(soundRow)...)
		id := w.record("C2").ID()
		w.drop(dozen("000#;Caffè #;Town #;;")...)
		w.held(report.Recoded)
		recodes, err := w.PreviewRecode(w.ctx, w.in.ID, engine.RunOptions{})
		w.must(err)
		w.traffic.Reset()
		moved, err := w.Recode(w.ctx, w.in.ID, recodes.Pairs, engine.RunOptions{})
		w.must(err)
		equal(w, []any{moved, w.singleWrites(), w.record("0002").ID()}, []any{12, 0, id})
		w.run(report.Counts{Unchanged: 12})
	})
}

func TestACodeIsLinkedAgainOnlyOnceItsRecordHasLeftIt(t *testing.T) {
	laneScenario(t, func(w *world) {
		w.night(report.Counts{Create: 7}, numberedRows(7, "Udine")...)
		w.night(report.Counts{Unchanged: 1, ClosePending: 6}, numberedRows(7, "Udine")[6])
		var pairs []report.Pair
		for i := range 6 {
			pairs = append(pairs, report.Pair{Key: fmt.Sprint("N", i), RecordID: w.record(fmt.Sprint("C", i)).ID()})
		}
		heir := w.typedRecords(1)[0]
		w.answer(report.Answers{Same: append(pairs, heir)})
		equal(w, []string{w.record("N0").ID(), w.record("C0").ID()}, []string{pairs[0].RecordID, heir.RecordID})
		equal(w, w.customer("C0").RecordID, heir.RecordID)
	})
}
