package customer_test

import (
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"nesso/ui/internal/customer"
	"nesso/ui/internal/screen"
	"nesso/ui/internal/uitest"
)

const field = "Name, code or VAT number"

func twoNights(t *testing.T) *uitest.Bench {
	b := uitest.New(t)
	b.AddAccounts()
	b.Night("C1;Alba Impianti;Udine;;", "C2;Alba Legno;Udine;;")
	b.Night("C1;Alba Impianti;Grado;;", "C2;Alba Legno;Udine;;", "C4;Sfasata;Udine;;;in più", "C3;;Udine;;")
	return b
}

func TestTypingListsTheMatchesAndEnterOpensTheOnlyOne(t *testing.T) {
	b := twoNights(t)
	b.Show(func(env *screen.Env) screen.Screen { return customer.SearchScreen(env, "") })
	b.Sees("Who are you looking for?")
	b.Type(field, "zeta")
	b.Sees("Nothing found for “zeta”")
	b.Type(field, "alba")
	b.Sees("Alba Impianti | C1 · Customers | Alba Legno | C2 · Customers")
	b.Type(field, "alba imp")
	uitest.Find[*widget.Entry](b.Person)[0].TypedKey(&fyne.KeyEvent{Name: fyne.KeyReturn})
	b.Sees("Code C1 · Customers", "Grado | Before: Udine | From customers.csv, line 2")
	b.Tap("History")
	b.Sees("A code's history", "Udine | Grado")
	b.Tap("Back")
	b.Sees("Code C1 · Customers")
	b.Tap("Back")
	b.Sees("alba imp", "Alba Impianti | C1 · Customers")
}

func TestARejectedRowWithNoRecordSaysWhyAndLeadsToItsList(t *testing.T) {
	b := twoNights(t)
	b.Show(func(env *screen.Env) screen.Screen { return customer.SearchScreen(env, "c3") })
	b.Sees("The row at line 5 of customers.csv is rejected", "Espo has no record of it")
	b.Tap("Review them")
	b.WentTo("ReviewList(accounts, rejects, C3)")
	b.Tap("Back")
	b.Type(field, "sfasata")
	b.Sees("Sfasata | C4 · Customers | The row at line 4 of customers.csv is rejected")
}

func TestOneValueIsPutBackAfterAYesUnlessABrakeIsOn(t *testing.T) {
	b := twoNights(t)
	b.Must(b.App.Engine.SetReadMode(t.Context(), "accounts", true))
	b.Show(func(env *screen.Env) screen.Screen { return customer.Screen(env, "accounts", "C1") })
	b.Tap("Put back…")
	b.Sees("Now | Grado | Goes back to | Udine", "Correct it in the ERP too")
	b.Tap("Put it back")
	b.Sees("read mode")
	b.Tap("Close")
	b.Must(b.App.Engine.SetReadMode(t.Context(), "accounts", false))
	b.Sees("Grado | Before: Udine")

	b.Tap("Put back…")
	b.Tap("Put it back")
	b.Sees("Udine | Before: Grado | Put back")
	b.Edit("Alba Impianti", "billingAddressCity", "Muggia")
	b.Screen.Refresh()
	b.Sees("Muggia | Nesso had written: Udine | Changed in Espo")
	b.DoesNotSee("Put back…")
}

func TestItAllWorksFromTheKeyboard(t *testing.T) {
	b := twoNights(t)
	faultless := func() {
		t.Helper()
		if faults := b.Faults(); len(faults) > 0 {
			t.Fatal(faults)
		}
	}
	b.Show(func(env *screen.Env) screen.Screen { return customer.SearchScreen(env, "alba") })
	faultless()
	b.TabTo("Alba Impianti")
	b.Press(fyne.KeyReturn)
	faultless()
	b.TabTo("Put back…")
	b.Press(fyne.KeyReturn)
	faultless()
	b.TabTo("Put it back")
	b.Press(fyne.KeyReturn)
	b.Sees("Udine | Before: Grado")
}
