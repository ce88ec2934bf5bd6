package review_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"nesso/engine/report"
	"nesso/engine/rule"
	"nesso/ui/internal/review"
	"nesso/ui/internal/screen"
	"nesso/ui/internal/uitest"
)

var badCells = []string{"C1;;Udine;;chiedere", "C2;Bora;#N/D;;", "C3;Carso;;;in sede"}

func withBadCells(t *testing.T) *uitest.Bench {
	b := uitest.New(t)
	b.AddAccounts(func(in *rule.Integration) { in.Mapping[3] = rule.MappingRow{Column: "note", Field: "phoneNumber"} })
	b.Night(badCells...)
	b.Show(build)
	return b
}

func TestARejectIsCorrectedInPlaceAndGoesThroughAtOnce(t *testing.T) {
	b := withBadCells(t)
	b.Sees("Rejected | 3", "is required")
	b.DoesNotSee("Load without it")
	b.Type("name", "a<b")
	b.Tap("Correct")
	b.Sees("The correction was not kept")
	b.Type("name", "Alba")
	b.Screen.Refresh()
	b.Tap("Correct")
	b.Sees("1 row went through to Espo. 1 cell is still left out.")
	wantField(t, b, "Alba", "billingAddressCity", "Udine")

	b.Tap("1 correction…")
	b.Sees("C1 | name | (empty) | Alba")
	b.Tap("Remove")
	b.DoesNotSee("1 correction…")
}

func TestTheSameTextInPlaceOfAPhoneIsNotCorrectedForAll(t *testing.T) {
	b := uitest.New(t)
	b.AddAccounts(func(in *rule.Integration) { in.Mapping[3] = rule.MappingRow{Column: "note", Field: "phoneNumber"} })
	b.Night("C1;Alba;;;chiedere", "C2;Bora;;;chiedere")
	b.Show(build)
	b.Sees("2 cells left out")
	b.DoesNotSee("Correct all")
	b.Tap("Stop listing all 2")
	b.Tap("Stop listing all 2")
	b.Sees("No rejected rows")
}

func unknownTypes(t *testing.T) *uitest.Bench {
	b := uitest.New(t)
	b.AddAccounts(func(in *rule.Integration) { in.Mapping[3] = rule.MappingRow{Column: "note", Field: "type"} })
	b.Night("C1;Alba;Udine;;Grossista", "C2;Bora;Roma;;Grossista", "C3;Carso;Pisa;;Boh")
	b.Show(build)
	return b
}

func TestRowsOfAKindAreOneLineAndOneCorrection(t *testing.T) {
	b := unknownTypes(t)
	b.Sees("3 rows rejected", "Alba, Bora, Carso", "C2 | Bora | Grossista")
	b.Type("note", "Reseller")
	b.Tap("Correct all 2")
	b.Sees("2 rows went through", "1 row rejected")
	wantField(t, b, "Bora", "billingAddressCity", "Roma")
}

func TestEnterTranslatesAValueForAllItsRows(t *testing.T) {
	b := unknownTypes(t)
	if faults := b.Faults(); len(faults) > 0 {
		t.Error(faults)
	}
	b.Press(fyne.KeyReturn)
	b.Sees("Which of Espo's values does “Grossista” stand for?")
	b.Choose("", "Reseller")
	b.Tap("Use this")
	b.Sees("2 rows went through to Espo. 1 row is still rejected")
	wantField(t, b, "Alba", "billingAddressCity", "Udine")
}

func TestUnderABrakeRowsWaitUntilTheyAreLoaded(t *testing.T) {
	b := unknownTypes(t)
	b.Must(b.App.Engine.StopWrites(t.Context(), true))
	b.Tap("Load all 3 without it")
	b.Tap("Load all 3 without it")
	b.Sees("the rows have not gone through. Writes are stopped", "3 rows wait")
	b.Must(b.App.Engine.StopWrites(t.Context(), false))
	b.Tap("Load now")
	b.Sees("3 rows went through", "No rejected rows")
	wantField(t, b, "Carso", "billingAddressCity", "Pisa")
}

func TestARejectedFileIsMendedAndPreviewed(t *testing.T) {
	b := uitest.New(t)
	b.AddAccounts()
	b.Night("C1;Caff\xe8;Udine;;")
	b.Show(func(env *screen.Env) screen.Screen { return review.ListScreen(env, "accounts", report.RejectList, "") })
	b.Tap("Read as Windows (ANSI)")
	b.WentTo("Preview(accounts, )")
	b.Night("C1;Caff\xe8;Udine;;")
	wantField(t, b, "Caffè", "billingAddressCity", "Udine")
}

func TestLooseningACheckIsInAMenuAndAsksFirst(t *testing.T) {
	b := unknownTypes(t)
	b.DoesNotSee("Always load without it")
	b.Tap("More")
	b.Tap("Always load without it")
	b.Sees("From now on a row with a bad cell for Type")
	b.Tap("Always load without it")
	b.Sees("3 rows went through to Espo. 3 cells are still left out.")
	wantField(t, b, "Carso", "billingAddressCity", "Pisa")
}

func TestComingFromACustomerChoosesThatCustomersRejectOrConflict(t *testing.T) {
	b := uitest.New(t)
	b.AddAccounts()
	b.Night("C1;Alba;Udine;;a", "C2;Bora;Udine;;b")
	b.Edit("Alba", "description", "Call Monday")
	b.Edit("Bora", "description", "Closed in August")
	b.Night("C1;Alba;Udine;;aa", "C2;Bora;Udine;;bb", "C3;;Udine;;", "C4;;Udine;;", "C5;;Udine;;", "C6;A<B;Udine;;", "C7;C<D;Udine;;")
	b.Show(func(env *screen.Env) screen.Screen {
		return review.ListScreen(env, "accounts", report.ConflictList, "C2")
	})
	b.Sees("C2 · Bora › Description")
	b.Show(func(env *screen.Env) screen.Screen {
		return review.ListScreen(env, "accounts", report.RejectList, "C7")
	})
	b.Type("name", "Cima")
	b.Tap("Correct")
	if key := b.Account("Cima").Values["cExternalKey"]; key != "accounts:C7" {
		t.Errorf("the correction went to %s", key)
	}
}

func TestRejectsAreCorrectedOneAfterAnotherByTypingAndEnter(t *testing.T) {
	b := uitest.New(t)
	b.AddAccounts()
	b.Night("C1;Alba;Udine;;", "C2;;Udine;;", "C3;;Udine;;")
	b.Show(func(env *screen.Env) screen.Screen { return review.ListScreen(env, "accounts", report.RejectList, "") })
	b.Tap("2 rows rejected")
	for _, name := range []string{"Bora", "Carso"} {
		b.Write(name)
		b.Press(fyne.KeyReturn)
		b.Account(name)
	}
}

func TestExportedRejectsNameTheirFieldsAsTheWindowDoes(t *testing.T) {
	b := uitest.New(t)
	b.AddAccounts()
	b.Night("C1;Alba;Udine;1,23457E+10;")
	b.Env.Lang = report.Italian
	b.Show(func(env *screen.Env) screen.Screen { return review.ListScreen(env, "accounts", report.RejectList, "") })
	path := filepath.Join(t.TempDir(), "scarti.csv")
	b.Tap("Esporta…")
	b.GivePath(path)
	if saved, err := os.ReadFile(path); err != nil || !strings.Contains(string(saved), "Partita IVA: ") {
		t.Errorf("the export is %q, with the error %v", saved, err)
	}
}
