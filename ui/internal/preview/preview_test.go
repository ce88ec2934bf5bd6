package preview_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"nesso/ui/internal/preview"
	"nesso/ui/internal/screen"
	"nesso/ui/internal/uitest"
)

func show(b *uitest.Bench, request preview.Request) {
	request.ID = "accounts"
	b.Show(func(env *screen.Env) screen.Screen { return preview.Screen(env, request) })
}

// secondNight has a file waiting with one of each thing that can happen to a row.
func secondNight(t *testing.T) *uitest.Bench {
	b := uitest.New(t)
	b.AddAccounts()
	b.Night("C1;Alba;Udine;;", "C2;Bora;Trieste;;", "C3;Carso;Gorizia;;")
	b.Edit("Alba", "description", "Call Monday")
	b.Arrive("C1;Alba;;;Pays late", "C2;Bora;Trieste;;", "C4;Delta;Rovigo;;", "C5;;Padova;;")
	return b
}

func TestThePreviewCountsAndListsTheRunAndWritesNothing(t *testing.T) {
	b := secondNight(t)
	show(b, preview.Request{})
	b.Sees("Customers › Preview", "customers.csv · 4 rows · one record at a time",
		"1 | New | 1 | Changed | 1 | Unchanged | 1 | Rejected | 1 | Conflicts | 1 | To close",
		"C1 | Alba | Change | City | Udine | (will be cleared)",
		"Conflict | Description | Call Monday | Pays late", "1 close waits for a yes")
	if city := b.Account("Alba").Values["billingAddressCity"]; city != "Udine" {
		t.Errorf("after a preview the city is %q", city)
	}
}

func TestTilesAndSearchNarrowTheTable(t *testing.T) {
	b := secondNight(t)
	show(b, preview.Request{})
	b.Tap("New")
	b.Sees("C4 | Delta")
	b.DoesNotSee("Alba")
	b.Tap("New")
	b.Sees("Alba")
	b.Type("Search by code or name", "cars")
	b.Sees("C3 | Carso")
	b.DoesNotSee("Alba", "Delta")
	b.Type("Search by code or name", "zzz")
	b.Sees("No row matches")
}

func TestARowOpensInFullAndLeadsToItsRecord(t *testing.T) {
	b := secondNight(t)
	show(b, preview.Request{})
	b.Tap("C1")
	b.Sees("C1 · Alba", "Line 2 of the source", "Pays late | Espo owns this field")
	b.Tap("Open the record")
	b.Sees("Description | Call Monday", "Espo owns this field")
}

func TestRunNowWritesWhatWasShownAndLeadsToTheReview(t *testing.T) {
	b := secondNight(t)
	show(b, preview.Request{})
	b.Tap("Run now")
	b.Sees("Customers › Result", "A few things need your decision", "Udine | (cleared)")
	if city := b.Account("Delta").Values["billingAddressCity"]; city != "Rovigo" {
		t.Errorf("the new record's city is %q", city)
	}
	b.Tap("Review them")
	b.WentTo("ReviewOf(accounts)")
}

func TestRunNowRefusesAFileThatChangedSinceThePreview(t *testing.T) {
	b := secondNight(t)
	show(b, preview.Request{})
	b.Arrive("C1;Alba;Milano;;")
	b.Tap("Run now")
	b.Sees("This preview is out of date")
	if city := b.Account("Alba").Values["billingAddressCity"]; city != "Udine" {
		t.Errorf("the city is %q", city)
	}
	b.Tap("Preview again")
	b.Sees("Udine | Milano")
}

func TestUnderReadModeARunOnlyCountsAndSaysSo(t *testing.T) {
	b := secondNight(t)
	show(b, preview.Request{})
	b.Tap("Read mode (runs only count)")
	b.Sees("A run would only count")
	b.Tap("Run now")
	b.Sees("A brake held this run", "(will be cleared)")
	if city := b.Account("Alba").Values["billingAddressCity"]; city != "Udine" {
		t.Errorf("the city is %q", city)
	}
}

func TestAFileFromElsewhereIsPreviewedWhereItIs(t *testing.T) {
	b := uitest.New(t)
	b.AddAccounts()
	file := uitest.WriteLines(t, t.TempDir(), "mine.csv", uitest.Header, "C1;Alba;Udine;;")
	show(b, preview.Request{})
	b.Sees("No file is waiting")
	b.Tap("Choose your file…")
	b.GivePath(file)
	b.WentTo("Preview(accounts, " + file + ")")
	show(b, preview.Request{File: file})
	b.Sees("mine.csv · 1 row", "C1 | Alba | New")
	if entries, _ := os.ReadDir(b.Folder); len(entries) > 0 {
		t.Errorf("a preview put %v in the folder", entries)
	}
	b.Tap("Run now")
	b.Account("Alba")
}

func TestARejectedFileAndAMissingFolderSayWhy(t *testing.T) {
	b := uitest.New(t)
	b.AddAccounts()
	uitest.WriteLines(t, b.Folder, "other.csv", "code;name;vat;note", "C1;Alba;;")
	show(b, preview.Request{})
	b.Sees("other.csv would be rejected", "city")
	b.Must(os.RemoveAll(b.Folder))
	show(b, preview.Request{})
	b.Sees("That did not work", b.Folder)
	b.Tap("Edit the integration")
	b.WentTo("EditFor(accounts, )")
}

func TestCheckFindsAnEditMadeInEspo(t *testing.T) {
	b := uitest.New(t)
	b.AddAccounts()
	b.Night("C1;Alba;Udine;;")
	b.Edit("Alba", "billingAddressCity", "Roma")
	show(b, preview.Request{Check: true})
	b.Sees("Customers › Check against Espo", "Roma | Udine")
	b.Tap("Run now")
	if city := b.Account("Alba").Values["billingAddressCity"]; city != "Udine" {
		t.Errorf("the city is %q", city)
	}
}

func TestALongPreviewPagesAndExportsWhatIsShown(t *testing.T) {
	b := uitest.New(t)
	b.AddAccounts()
	var rows []string
	for i := range 450 {
		rows = append(rows, fmt.Sprintf("C%03d;Firm %03d;Udine;;", i, i))
	}
	b.Arrive(rows...)
	show(b, preview.Request{})
	b.Tap("Next")
	b.Tap("Next")
	b.Sees("C400 | Firm 400", "401–450 of 450")
	b.Type("Search by code or name", "Firm 007")
	file := filepath.Join(t.TempDir(), "out.csv")
	b.Tap("Export…")
	b.GivePath(file)
	content, err := os.ReadFile(file)
	if b.Must(err); !strings.Contains(string(content), "C007") || strings.Contains(string(content), "C008") {
		t.Errorf("the export holds:\n%s", content)
	}
}

func TestThePreviewLeadsToTheLookAlikes(t *testing.T) {
	b := uitest.New(t)
	b.AddAccounts()
	b.Must(b.App.Practice().Edit(t.Context(), "Account", "", map[string]string{"name": "Alba srl"}))
	b.Arrive("C1;ALBA;Udine;;")
	show(b, preview.Request{})
	b.Sees("Review the look-alikes…")
	b.PressWith(fyne.KeyModifierShortcutDefault, fyne.KeyReturn)
	b.WentTo("LookAlikes(accounts, , )")
	b.Tap("C1")
	b.Tap("Compare and link…")
	b.WentTo("LookAlikes(accounts, , C1)")
}

func TestALongPreviewSaysHowLongTheRunWillTake(t *testing.T) {
	b := secondNight(t)
	var rows []string
	for n := range 2500 {
		rows = append(rows, fmt.Sprintf("N%d;Customer %d;;;", n, n))
	}
	b.Arrive(rows...)
	show(b, preview.Request{})
	b.Sees("one record at a time · about", "in bulk)")
}
