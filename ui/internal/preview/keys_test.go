package preview_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"nesso/ui/internal/preview"
	"nesso/ui/internal/uitest"
)

func TestEnterRunsAGoodFileButNotFromTheSearchBox(t *testing.T) {
	b := secondNight(t)
	show(b, preview.Request{})
	b.Press(fyne.KeyTab)
	b.Write("alba")
	b.Press(fyne.KeyReturn)
	if city := b.Account("Alba").Values["billingAddressCity"]; city != "Udine" {
		t.Fatalf("a search has run the file: the city is %q", city)
	}
	show(b, preview.Request{})
	b.Press(fyne.KeyReturn)
	b.Account("Delta")
}

func TestEnterLeadsToTheMappingWhenEveryRowIsRejected(t *testing.T) {
	b := uitest.New(t)
	b.AddAccounts()
	file := b.Arrive("C1;;Udine;;", "C2;;Trieste;;")
	show(b, preview.Request{})
	b.Press(fyne.KeyReturn)
	b.WentTo("EditFor(accounts, )")
	if _, err := os.Stat(file); err != nil {
		t.Errorf("the file has been run: %v", err)
	}
}

func TestEnterIsNoYesToASuspectFile(t *testing.T) {
	b := uitest.New(t)
	b.AddAccounts()
	var full, emptied []string
	for i := range 60 {
		full = append(full, fmt.Sprintf("C%d;Firm %02d;Udine;;", i, i))
		emptied = append(emptied, fmt.Sprintf("C%d;Firm %02d;;;", i, i))
	}
	b.Night(full...)
	b.Arrive(emptied...)
	show(b, preview.Request{})
	b.Sees(b.Env.T("suspect.ui.run_is_yes"))
	b.Press(fyne.KeyReturn)
	if city := b.Account("Firm 07").Values["billingAddressCity"]; city != "Udine" {
		t.Errorf("the city is %q", city)
	}
}

func TestTheArrowsMoveInATableAndEnterOpensTheRow(t *testing.T) {
	b := secondNight(t)
	show(b, preview.Request{})
	b.TabTo("Alba")
	b.Press(fyne.KeyEnd, fyne.KeyHome, fyne.KeyDown, fyne.KeyDown)
	if !strings.Contains(b.Focus(), "C5") {
		t.Fatalf("the third line is %q", b.Focus())
	}
	b.Press(fyne.KeyReturn)
	b.Sees("C5 | Rejected | Line 5")
	b.Press(fyne.KeyEscape)
	if !strings.Contains(b.Focus(), "C5") {
		t.Errorf("after the dialog the focus is on %q", b.Focus())
	}
}
