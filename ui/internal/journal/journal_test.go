package journal_test

import (
	"testing"

	"nesso/engine/rule"
	"nesso/ui/internal/journal"
	"nesso/ui/internal/uitest"
)

func twoNights(t *testing.T) *uitest.Bench {
	b := uitest.New(t)
	b.AddAccounts()
	b.Night("C1;Alba;Udine;;", "C2;Bora;Trieste;;")
	b.Night("C1;Alba;Roma;;", "C2;Bora;Milano;;", "C3;Carso;;;")
	b.Show(journal.Screen)
	return b
}

func TestAnEmptyJournalSaysWhatToDoAndHasNothingToUndo(t *testing.T) {
	b := uitest.New(t)
	b.Show(journal.Screen)
	b.Sees("No runs yet")
	if b.CanTap("Undo the last run…") {
		t.Error("Undo is offered with no run")
	}
}

func TestARunShowsItsSentencesAndChanges(t *testing.T) {
	b := twoNights(t)
	b.Sees("today 02:02 | Customers | Done | 1 new, 2 changed")
	b.Tap("1 new, 2 changed")
	b.Sees("is now in elaborati", "C1 | Alba | Change | City | Udine | Roma", "Undo this run…")
	b.Tap("Back")
	b.Tap("2 new")
	b.DoesNotSee("Undo this run…")
}

func TestUndoSaysWhatItWillDoAndThenOffersToPause(t *testing.T) {
	b := twoNights(t)
	b.Edit("Bora", "billingAddressCity", "Napoli")
	b.Tap("Undo the last run…")
	b.Sees("1 field will get its earlier value back", "1 field has changed since", "1 record that the run created stays", "Roma | Udine")
	b.Tap("Not now")
	if city := b.Account("Alba").Values["billingAddressCity"]; city != "Roma" {
		t.Fatalf("after a no, the city is %q", city)
	}
	b.Tap("Undo the last run…")
	b.Tap("Put the values back")
	b.Sees("1 field put back", "1 field kept")
	b.Tap("Pause the integration")
	overview, err := b.App.Engine.Overview(t.Context())
	b.Must(err)
	alba, bora := b.Account("Alba").Values["billingAddressCity"], b.Account("Bora").Values["billingAddressCity"]
	if alba != "Udine" || bora != "Napoli" || !overview.Integrations[0].Paused {
		t.Errorf("the cities are %q and %q, and paused is %t", alba, bora, overview.Integrations[0].Paused)
	}
	if b.CanTap("Undo the last run…") {
		t.Error("a second undo is offered")
	}
}

func TestOneCodesHistoryCanBeForgotten(t *testing.T) {
	b := twoNights(t)
	b.Tap("A code's history")
	b.Type("Code, as in the source", "C1")
	b.Sees("Udine | Roma", "(empty) | Udine")
	b.DoesNotSee("Trieste")
	b.Tap("Forget…")
	b.Tap("Forget")
	b.Sees("C1 has been forgotten")
	b.DoesNotSee("Udine")
	if city := b.Account("Alba").Values["billingAddressCity"]; city != "Roma" {
		t.Errorf("Forget left the city %q", city)
	}
}

func TestARunThatWasStoppedIsNotAnError(t *testing.T) {
	b := uitest.New(t)
	b.AddAccounts()
	b.StoppedNight("C1;Alba;Udine;;")
	b.Show(journal.Screen)
	b.Sees("Customers | Cancelled |")
	b.DoesNotSee("Error")
}

func TestARunsSentencesNameFieldsByLabelAndRecordsByName(t *testing.T) {
	b := uitest.New(t)
	b.AddAccounts()
	b.Night("C1;Alba;;01234560322;")
	b.Night("C1;Alba;;01234560322;", "C2;Bora;;;")
	b.Edit("Bora", "cVatNumber", "02345670305")
	b.Night("C1;Alba;;01234560322;", "C2;Bora;;;", "C3;Carso;;02345670305;")
	b.Show(journal.Screen)
	b.Tap("1 rejected, 1 field edited in Espo")
	b.Sees("VAT number 02345670305 is on Bora.")
}

func TestUndoWarnsBeforehandOfAValueThatAnotherRecordHasTaken(t *testing.T) {
	b := uitest.New(t)
	b.AddAccounts()
	b.Night("C1;Alba;;01234560322;", "C2;Bora;;;")
	b.Night("C1;Alba;;02345670305;", "C2;Bora;;;")
	b.Edit("Bora", "cVatNumber", "01234560322")
	b.Show(journal.Screen)
	b.Tap("Undo the last run…")
	b.Sees("must be unique", "C1 does not get back VAT number 01234560322, which is now on Bora")
}

func TestRewindSaysWhatItWillDoAndTheJournalThenShowsIt(t *testing.T) {
	b := twoNights(t)
	b.Night("C1;Alba;Bari;;", "C2;Bora;Bari;;", "C3;Carso;;;")
	b.Show(journal.Screen)
	b.Tap("1 new, 2 changed")
	b.Sees("Entry 2")
	b.Tap("Rewind to before this…")
	b.Type("Only these codes, one on each line", "C1\n C3 \n")
	b.Tap("Withdraw the records created since then")
	b.Tap("Show what it will do")
	b.Sees("rewind to before entry 2?", "1 field will get its earlier value back", "1 record will be withdrawn", "Bari | Udine", "External key")
	b.Tap("Rewind")
	b.Sees("1 record withdrawn", "[nesso-withdrawn ")
	b.Tap("Leave it on")
	b.Sees("Partly rewound")
	if alba, bora := b.Account("Alba").Values["billingAddressCity"], b.Account("Bora").Values["billingAddressCity"]; alba != "Udine" || bora != "Bari" {
		t.Errorf("the cities are %q and %q", alba, bora)
	}
}

func TestRewindCanEmptyAFieldThatTheFirstLoadFilled(t *testing.T) {
	b := twoNights(t)
	b.Tap("2 new")
	b.Tap("Rewind to before this…")
	b.Tap("City")
	b.Tap("Show what it will do")
	b.Tap("Rewind")
	if city := b.Account("Alba").Values["billingAddressCity"]; city != "" {
		t.Errorf("the city is %q", city)
	}
}

func TestARunWithRejectsIsNotGreenAndLeavesTheirRemediesToTheList(t *testing.T) {
	b := uitest.New(t)
	b.AddAccounts(func(in *rule.Integration) { in.Mapping[3] = rule.MappingRow{Column: "note", Field: "type"} })
	b.Night("C1;Alba;Udine;;", "C2;Bora;Udine;;GROSS")
	b.Show(journal.Screen)
	b.DoesNotSee("Done")
	b.Tap("With rejects")
	b.Sees("line 3, C2")
	b.DoesNotSee("Translate")
	b.Tap("To review")
	b.WentTo("ReviewList(accounts, rejects)")
}
