package engine_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"nesso/engine"
	"nesso/engine/internal/espotest"
	"nesso/engine/report"
	"nesso/engine/rule"
)

func (w *world) nothingToUndo() {
	w.t.Helper()
	_, err := w.Undo(w.ctx, w.in.ID, engine.RunOptions{})
	w.fails(err, engine.ErrNothingToUndo)
}

func TestUndoKeepsWhatChangedSinceAndNeverStepsFurtherBack(t *testing.T) {
	scenario(t, func(w *world) {
		w.nothingToUndo()
		w.night(report.Counts{Create: 2}, "A;Alfa;One;;", "B;Beta;One;;")
		w.night(report.Counts{Update: 2}, "A;Alfa;Two;;", "B;Beta;Two;;")
		last := []string{"A;Alfa;Three;;", "B;Renamed;Three;;"}
		w.night(report.Counts{Update: 2}, last...)
		w.night(report.Counts{Unchanged: 2}, last...)
		w.edit("B", "billingAddressCity", "Typed")

		w.undo(report.Undo{Restored: 2, Kept: 1})
		w.holds("A", "billingAddressCity", "Two")
		w.holds("B", "billingAddressCity", "Typed")
		w.holds("B", "name", "Beta")
		w.nothingToUndo()
		w.night(report.Counts{Update: 2}, last...)
	})
}

func TestUndoLeavesAReopenedRecordOpenAndMakesAnUndoneCloseAsk(t *testing.T) {
	scenario(t, func(w *world) {
		w.night(report.Counts{Create: 3}, "A;Alfa;;;", "B;Beta;One;;", "C;Gamma;;;")
		w.night(report.Counts{Unchanged: 2, ClosePending: 1}, "A;Alfa;;;", "C;Gamma;;;")
		w.confirmCloses(1)
		w.night(report.Counts{Unchanged: 1, Reopen: 1, Close: 1}, "A;Alfa;;;", "B;Beta;Two;;")

		w.undo(report.Undo{Restored: 2, Reopened: 1})
		w.holds("B", "cStatus", "Active")
		w.holds("B", "billingAddressCity", "One")
		w.holds("C", "cStatus", "Active")
		w.night(report.Counts{Unchanged: 1, Close: 1, ClosePending: 1}, "B;Beta;One;;")
	})
}

func TestUndoTakesARunWithTheInterruptedOneThatItCompleted(t *testing.T) {
	scenario(t, func(w *world) {
		w.must(w.Set(w.ctx, "parallel", "1"))
		w.night(report.Counts{Create: 3}, "A;Alfa;One;;", "B;Beta;One;;", "C;Gamma;One;;")
		w.drop("A;Alfa;Two;;", "B;Beta;Two;;", "C;Gamma;Two;;")
		w.traffic.FailOnce(espotest.Request.Writes, 1, espotest.CutAfter)
		w.ended(w.tryRun(), report.Failed, report.Counts{Update: 1})
		w.night(report.Counts{Update: 2, Unchanged: 1}, "A;Alfa;Three;;", "B;Beta;Two;;", "C;Gamma;Two;;")

		w.traffic.FailOnce(espotest.Request.Writes, 1, espotest.CutAfter)
		done, err := w.Undo(w.ctx, w.in.ID, engine.RunOptions{})
		w.fails(err, report.Say("espo.cut"))
		equal(w, counted(done), report.Undo{Restored: 1})
		done, err = w.Undo(w.ctx, w.in.ID, engine.RunOptions{})
		w.must(err)
		equal(w, counted(done), report.Undo{Restored: 1})
		for _, code := range []string{"A", "B", "C"} {
			w.holds(code, "billingAddressCity", "One")
		}
		w.nothingToUndo()
	})
}

func TestOldHistoryIsPrunedButTheLastUndoableRunStays(t *testing.T) {
	scenario(t, func(w *world) {
		w.night(report.Counts{Create: 1}, "A;Alfa;One;;")
		w.night(report.Counts{Update: 1}, "A;Alfa;Two;;")
		w.night(report.Counts{Unchanged: 1}, "A;Alfa;Two;;")
		w.must(w.Set(w.ctx, "keep_days", "7"))
		w.must(w.Prune(w.ctx))
		equal(w, len(w.journal()), 3)
		w.wait(8 * 24 * time.Hour)
		w.must(w.Prune(w.ctx))
		equal(w, len(w.journal()), 1)
		equal(w, w.journal()[0].Undoable, true)
		w.undo(report.Undo{Restored: 1})
	})
}

func TestForgetRemovesAKeysValuesFromTheDataFolderAndLeavesEspo(t *testing.T) {
	scenario(t, func(w *world) {
		w.night(report.Counts{Create: 2}, "A;Private name;Private city;;Private note", "B;Beta;;;")
		w.night(report.Counts{Update: 1, Unchanged: 1, Conflict: 1}, "A;Private name;Private town;;Private remark", "B;Beta;;;")
		w.must(w.night(report.Counts{Reject: 1, Unchanged: 1}, "A;Private <name;;;", "B;Beta;;;").Close())
		w.traffic.Reset()
		w.must(w.Forget(w.ctx, w.in.ID, "A"))
		equal(w, len(w.traffic.Requests(nil)), 0)

		files, err := filepath.Glob(filepath.Join(w.Dir(), "nesso.db*"))
		w.must(err)
		for _, file := range files {
			if data, _ := os.ReadFile(file); bytes.Contains(data, []byte("Private")) {
				w.t.Errorf("%s still holds the key's values", file)
			}
		}
		history, err := w.History(w.ctx, w.in.ID, "B")
		w.must(err)
		equal(w, len(history), 1)
		w.holds("A", "billingAddressCity", "Private town")
	})
}

// employed gives contacts of the accounts A and B, of which contact 1 works for A.
func employed(w *world) *world {
	w.night(report.Counts{Create: 2}, "A;Alfa;;;", "B;Beta;;;")
	contacts := w.another("Contact",
		rule.MappingRow{Column: "last", Field: "lastName"}, rule.MappingRow{Column: "company", Field: "account", KeyOf: w.in.ID})
	contacts.save()
	contacts.put("c.csv", "code;last;company", "1;Uno;A")
	contacts.run(report.Counts{Create: 1})
	return contacts
}

func TestUndoLeavesACompanyThatAPersonGaveAContact(t *testing.T) {
	scenario(t, func(w *world) {
		contacts := employed(w)
		both := slices.Sorted(slices.Values([]string{w.record("A").ID(), w.record("B").ID()}))
		contacts.edit("1", "accountsIds", both)
		contacts.put("c.csv", "code;last;company", "1;Uno;B")
		contacts.run(report.Counts{Update: 1})

		contacts.undo(report.Undo{Restored: 1})
		equal(w, slices.Sorted(slices.Values(contacts.record("1").Texts("accountsIds"))), both)
	})
}

func TestUndoBringsAContactsTitleBackWithItsCompany(t *testing.T) {
	scenario(t, func(w *world) {
		contacts := employed(w)
		contacts.edit("1", "title", "Buyer")
		contacts.holds("1", "title", "Buyer")
		contacts.put("c.csv", "code;last;company", "1;Uno;")
		contacts.run(report.Counts{Update: 1})

		contacts.undo(report.Undo{Restored: 1})
		contacts.holds("1", "title", "Buyer")
	})
}

func TestUndoBringsAnAddressBackWithItsOptOut(t *testing.T) {
	scenario(t, func(w *world) {
		w.in.Mapping[1].Field = "emailAddress"
		w.save()
		address := w.crm.Unique("a") + "@erp.example"
		optedOut := func() bool {
			var entries []struct{ OptOut bool }
			w.must(json.Unmarshal(w.record("A")["emailAddressData"], &entries))
			return len(entries) == 1 && entries[0].OptOut
		}
		w.night(report.Counts{Create: 1}, "A;Alfa;"+address+";;")
		w.edit("A", "emailAddressData", []espotest.Values{{"emailAddress": address, "primary": true, "optOut": true}})
		equal(w, optedOut(), true)
		w.night(report.Counts{Update: 1}, "A;Alfa;;;")

		w.undo(report.Undo{Restored: 1})
		equal(w, optedOut(), true)
	})
}

func TestUndoLeavesAnAddressTypedSinceAsThePrimaryOne(t *testing.T) {
	scenario(t, func(w *world) {
		w.in.Mapping[1].Field = "emailAddress"
		w.save()
		w.night(report.Counts{Create: 1}, "A;Alfa;old@erp.example;;")
		w.night(report.Counts{Update: 1}, "A;Alfa;;;")
		w.edit("A", "emailAddress", "typed@person.example")

		_, err := w.Undo(w.ctx, w.in.ID, engine.RunOptions{})
		w.must(err)
		w.holds("A", "emailAddress", "typed@person.example")
	})
}

func TestUndoStopsTheRetriesThatItsRunLeftWaiting(t *testing.T) {
	scenario(t, func(w *world) {
		w.must(w.Set(w.ctx, "retry_queue", "1"))
		vat, free := w.blockedVAT()
		w.night(report.Counts{Create: 2}, "A;Alfa;Right;;", "B;Beta;Right;;")
		w.night(report.Counts{Update: 1, Reject: 1}, "A;Alfa;Wrong;;", "B;Beta;Wrong;"+vat+";")
		w.undo(report.Undo{Restored: 1})

		free()
		w.wait(time.Hour)
		w.retry()
		w.holds("B", "billingAddressCity", "Right")
	})
}

func TestUndoPutsBackTheOtherFieldsWhenEspoRefusesOne(t *testing.T) {
	scenario(t, func(w *world) {
		contacts := employed(w)
		contacts.put("c.csv", "code;last;company", "1;Wrong;B")
		contacts.run(report.Counts{Update: 1})
		w.crm.Delete("Account", w.record("A").ID())

		done, err := w.Undo(w.ctx, contacts.in.ID, engine.RunOptions{})
		w.fails(err, report.Say("undo.incomplete"))
		equal(w, counted(done), report.Undo{Restored: 1, Refused: 1})
		w.fails(done.Notes[0].Cause, report.Say("espo.refused_link"))
		contacts.holds("1", "lastName", "Uno")
	})
}

func TestUndoLeavesTheBadge(t *testing.T) {
	scenario(t, func(w *world) {
		w.night(report.Counts{Create: 1}, "A;Alfa;One;;")
		w.wait(time.Hour)
		w.night(report.Counts{Update: 1}, "A;Alfa;Two;;")
		badge := w.record("A").Text("cNessoOrigin")
		w.wait(time.Hour)
		w.undo(report.Undo{Restored: 1})
		w.holds("A", "cNessoOrigin", badge)
	})
}

func TestUndoKeepsAFieldWhoseVATNumberAnotherRecordHasTaken(t *testing.T) {
	scenario(t, func(w *world) {
		taken, free := w.crm.VAT(), w.crm.VAT()
		w.night(report.Counts{Create: 2}, "A;Alfa;;"+taken+";", "B;Beta;;"+free+";")
		w.night(report.Counts{Update: 2}, "A;Alfa;;;", "B;Beta;;;")
		other := w.crm.Unique("Typed ")
		w.crm.Create("Account", espotest.Values{"name": other, "cVatNumber": "IT" + taken})

		w.undo(report.Undo{Restored: 1, Kept: 1, Duplicates: 1})
		w.holds("A", "cVatNumber", "")
		w.holds("B", "cVatNumber", free)
		w.contains(w.lastSaid(), "A does not get back", taken, other)
		w.nothingToUndo()
	})
}

func TestUndoSeesNoDuplicateInAVATNumberThatItTakesFromTheOtherRecord(t *testing.T) {
	scenario(t, func(w *world) {
		w.must(w.Set(w.ctx, "retry_queue", "1"))
		vat := w.crm.VAT()
		w.night(report.Counts{Create: 2}, "A;Alfa;;"+vat+";", "B;Beta;;;")
		w.night(report.Counts{Update: 1, Reject: 1}, "A;Alfa;;;", "B;Beta;;"+vat+";")
		w.wait(time.Minute)
		w.retry()
		w.holds("B", "cVatNumber", vat)
		w.undo(report.Undo{Restored: 2})
	})
}

func TestUndoFollowsARecordToItsNewKeyAndLeavesTheLink(t *testing.T) {
	scenario(t, func(w *world) {
		w.in.Close = nil
		w.save()
		vat := w.crm.VAT()
		w.night(report.Counts{Create: 1}, "OLD;Alfa;One;"+vat+";")
		w.night(report.Counts{Update: 1}, "OLD;Alfa;Two;"+vat+";")
		renamed := "NEW;Alfa;Two;" + vat + ";"
		w.night(report.Counts{Reject: 1}, renamed)
		_, err := w.Link(w.ctx, w.in.ID, []report.Pair{{Key: "NEW", RecordID: w.record("OLD").ID()}}, engine.RunOptions{})
		w.must(err)
		w.night(report.Counts{Unchanged: 1}, renamed)

		w.undo(report.Undo{Restored: 1})
		w.holds("NEW", "billingAddressCity", "One")
		w.night(report.Counts{Update: 1}, renamed)
	})
}

func TestUndoCountsTheFieldsOfARecordThatIsGoneAsKept(t *testing.T) {
	scenario(t, func(w *world) {
		w.night(report.Counts{Create: 2}, "A;Alfa;One;;", "B;Beta;One;;")
		w.night(report.Counts{Update: 2}, "A;Alfa;Two;;", "B;Beta;Two;;")
		w.crm.Delete("Account", w.record("A").ID())
		w.undo(report.Undo{Restored: 1, Kept: 1})
		equal(w, len(w.records("A")), 0)
		w.contains(w.lastSaid(), "A has nothing to put back")
	})
}
