package editor

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"nesso/engine/report"
	"nesso/engine/rule"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/uitest"
)

// tapChoice presses one of the drop-downs on a column's line.
func (d desk) tapChoice(column string, n int) {
	d.t.Helper()
	for _, l := range uitest.Find[*line](d.Person) {
		if l.column.String() == column {
			uitest.All[*kit.Tile](l)[n].OnTapped()
			return
		}
	}
	d.t.Fatalf("no line for %q. The screen reads:\n%s", column, d.Reads())
}

const (
	fieldChoice = iota
	transformChoice
	ownerChoice
)

func TestARowShowsWhatEspoWouldGet(t *testing.T) {
	d := newDesk(t)
	d.open("", d.customers())
	d.Tap("Mapping")
	d.tapChoice("Città", transformChoice)
	d.TapNth("ALL CAPITALS", -1)
	d.Sees("TRIESTE")
	d.tapChoice("Xq", fieldChoice)
	d.Type("Type to find a field", "descr")
	d.DoesNotSee("billingAddressCity")
	d.Tap("description")
	d.tapChoice("Xq", ownerChoice)
	d.TapNth(d.Env.T("form.owner.espo_about"), -1)
	d.finish()
	equal(t, mapped(d.saved().Mapping)[1:], []rule.MappingRow{
		{Column: "Città", Field: "billingAddressCity", Transform: "upper"}, {Column: "Xq", Field: "description", Owner: rule.OwnerEspo},
	})
}

func TestChoosingTheCodeFirstStillGetsAProposal(t *testing.T) {
	d := newDesk(t)
	d.open("", d.customers())
	d.Tap("Next")
	d.Choose("Column with the code", "Xq")
	d.Choose("Each row becomes", "Contact")
	d.finish()
	in := d.saved()
	equal(t, []any{in.Entity, in.Identity}, []any{"Contact", rule.Names{"Xq"}})
	equal(t, in.Mapping[len(in.Mapping)-1], rule.MappingRow{Column: "Città", Field: "addressCity"})
}

func TestAProblemStandsOnItsOwnRow(t *testing.T) {
	d := newDesk(t)
	d.editAccounts("Mapping")
	d.Tap("city")
	d.Type("Transform", "shout")
	d.Sees("shout")
	d.Choose("Duplicates", "Allowed")
	d.Tap("Apply")
	for _, l := range uitest.Find[*line](d.Person) {
		equal(t, l.result.String() == "Does not fit", l.column.String() == "city")
	}
	d.Tap("Save")
	equal(t, d.saved().Mapping[1], rule.MappingRow{Column: "city", Field: "billingAddressCity"})
}

func TestLeavingOutAFieldThatEspoRequiresIsWarnedOf(t *testing.T) {
	d := newDesk(t)
	d.editAccounts("Mapping", func(in *rule.Integration) { in.MatchBy = rule.Names{"name"} })
	d.tapChoice("name", fieldChoice)
	d.Tap("Leave the column out")
	d.Sees(d.Env.Say(report.Say("row.required_unmapped").With("field", "Name")))
	d.Tap("Save")
	equal(t, len(d.saved().MatchBy), 0)
}

func TestAFixedValueIsKeptAsTyped(t *testing.T) {
	const value = `a "b" \n, (c)`
	d := newDesk(t)
	d.editAccounts("Mapping")
	d.Tap("More")
	d.TapNth("Add a fixed value…", -1)
	d.Type("Type to find a field", "sic")
	d.Tap("sicCode")
	d.Type("", value)
	d.Tap("Add")
	d.Tap("Save")
	steps, err := d.saved().Mapping[0].Transform.Steps()
	d.Must(err)
	equal(t, steps, []rule.Step{{Name: "constant", Text: value}})
}

func TestALinkCanBeFoundByAnotherIntegrationsCode(t *testing.T) {
	d := newDesk(t)
	d.AddAccounts()
	d.open("", uitest.WriteLines(t, t.TempDir(), "contatti.csv", "Codice;Nome;Cognome;Azienda", "P1;Ada;Neri;C001"))
	d.Tap("Mapping")
	d.Tap("Azienda")
	d.Choose("Find the linked record", "By its code in “Customers”")
	d.Tap("Apply")
	d.Sees("found by code")
	d.finish()
	equal(t, d.saved().Waits(), []string{"accounts"})
}

func TestAWideFileDrawsOnlyWhatFitsAndCanBeSearched(t *testing.T) {
	header := []string{"Codice", "Ragione sociale"}
	for i := range 148 {
		header = append(header, fmt.Sprintf("zz%03d", i))
	}
	d := newDesk(t)
	d.open("", d.customers(strings.Join(header, ";"), "C001;Alba"+strings.Repeat(";x", 148)))
	d.Tap("Mapping")
	d.Sees("1 of 150")
	equal(t, len(uitest.Find[*line](d.Person)) < 15, true)
	d.Type("Column", "ZZ147")
	d.Sees("zz147 | x | Left out")
	d.DoesNotSee("Alba")
}

func TestTheSheetGoesOutAndComesBack(t *testing.T) {
	d, sheet := newDesk(t), filepath.Join(t.TempDir(), "sheet.csv")
	d.editAccounts("Mapping")
	d.Tap("More")
	d.TapNth("Save the mapping as a sheet…", -1)
	d.GivePath(sheet)
	text, err := os.ReadFile(sheet)
	d.Must(err)
	d.Must(os.WriteFile(sheet, []byte(strings.Replace(string(text), "billingAddressCity", "shippingAddressCity", 1)), 0o600))
	d.Tap("More")
	d.TapNth("Load a mapping sheet…", -1)
	d.GivePath(sheet)
	equal(t, d.saved().Mapping[1].Field, "billingAddressCity")
	d.Tap("Save")
	equal(t, d.saved().Mapping[1].Field, "shippingAddressCity")
}

func TestProposeAndRecipesOnlyFillTheForm(t *testing.T) {
	d := newDesk(t)
	d.editAccounts("Mapping", func(in *rule.Integration) { in.Mapping = in.Mapping[:1] })
	d.Sees("1 of 5")
	d.Tap("Propose")
	d.Sees("4 of 5", "3 more columns")
	d.Tap("Recipe…")
	d.Tap("Accounts")
	d.Sees("What the recipe left empty")
	equal(t, len(d.saved().Mapping), 1)
}

func TestTheModelIsAskedOnlyAfterItsRequestIsShown(t *testing.T) {
	calls := 0
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		calls++
		_, _ = io.WriteString(w, `{"choices":[{"message":{"content":"{\"Xq\":\"description\"}"}}]}`)
	}))
	defer model.Close()
	d := newDesk(t)
	d.open("", d.customers())
	d.Tap("Mapping")
	d.Tap("Fill empty columns…")
	d.Sees("Settings › Language model")
	d.Tap("Cancel")

	d.Must(d.App.Engine.Set(t.Context(), "model_url", model.URL))
	d.Tap("Fill empty columns…")
	d.Sees(model.URL, "buon cliente")
	equal(t, calls, 0)
	d.Tap("Send")
	d.Sees("Xq | buon cliente | Description")
	equal(t, calls, 1)
}

func TestADryRunShowsEachRowAndSavesNothing(t *testing.T) {
	d := newDesk(t)
	d.open("", d.customers("Codice;Ragione sociale", "C001;Nord Est", "C002;"))
	d.Tap("Mapping")
	d.Tap("Dry run")
	d.Sees("C001 · Nord Est | New", "1 rejected")
	equal(t, len(d.config().Integrations)+len(d.config().Connections), 0)
}

func TestAWebhookIsMappedAndTriedFromAPastedExample(t *testing.T) {
	const placeholder = `{"code": "C001", "name": "Nord Est"}`
	d := newDesk(t)
	d.Must(d.App.Engine.Save(t.Context(), rule.Config{Connections: []rule.Connection{{ID: "shop", Kind: rule.Webhook}}}, false))
	d.open("", "")
	d.Choose("Connection", "shop")
	d.Tap("Paste an example…")
	d.Type(placeholder, `{"customer code": "W1", "company name": "Alba"}`)
	d.Tap("Use this example")
	d.Tap("Mapping")
	d.Tap("Dry run")
	d.Type(placeholder, `{"customer code": "W2", "company name": "Brenta"}`)
	d.Tap("Use this example")
	d.Sees("W2 · Brenta | New")
}

func TestASecondColumnOfPhonesGetsAType(t *testing.T) {
	d := newDesk(t)
	d.open("", d.customers())
	d.Tap("Mapping")
	for _, column := range []string{"Città", "Xq"} {
		d.tapChoice(column, fieldChoice)
		d.Type("Type to find a field", "phoneNumber")
		d.Tap("Phone")
	}
	d.Sees("Mobile")
	d.Choose("Type", "Fax")
	d.Tap("Apply")
	d.Sees("Phone (Fax)")
	d.finish()
	equal(t, mapped(d.saved().Mapping)[1:], []rule.MappingRow{{Column: "Città", Field: "phoneNumber"}, {Column: "Xq", Field: "phoneNumber", Type: "Fax"}})
}
