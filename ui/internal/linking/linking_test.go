package linking_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"nesso/engine/rule"
	"nesso/ui/internal/linking"
	"nesso/ui/internal/screen"
	"nesso/ui/internal/uitest"
)

const vat = "01234567897"

var rows = []string{"C1;ZOLDAN SRL;Udine;" + vat + ";", "C2;PERIN SNC;;;", "C3;FURLAN;Roma;;", "C4;Nuovissima;Bari;;"}

// typedCRM has records that people typed, and a waiting file with a sure pair, a doubtful one, a row with two
// records and a new company.
func typedCRM(t *testing.T) *uitest.Bench {
	b := uitest.New(t)
	b.AddAccounts()
	for _, record := range [][3]string{{"Zoldan S.r.l.", "Udine centro", vat}, {"Perin s.n.c.", "Pordenone"}, {"Furlan spa", "Roma"}, {"Ditta Furlan", ""}} {
		b.Must(b.App.Practice().Edit(t.Context(), "Account", "", map[string]string{"name": record[0], "billingAddressCity": record[1], "cVatNumber": record[2]}))
	}
	b.Arrive(rows...)
	return b
}

func show(b *uitest.Bench, key string) {
	b.Show(func(env *screen.Env) screen.Screen {
		return linking.Screen(env, linking.Request{ID: "accounts", Key: key, Back: env.Go.Home})
	})
}

func wantKeys(t *testing.T, b *uitest.Bench, keys map[string]string) {
	t.Helper()
	for name, want := range keys {
		if got := strings.TrimPrefix(b.Account(name).Values["cExternalKey"], "accounts:"); got != want {
			t.Errorf("%s has the code %q, want %q", name, got, want)
		}
	}
}

func TestRowsAreAnsweredOnTheKeyboardAndWrittenOnlyWhenSaved(t *testing.T) {
	b := typedCRM(t)
	show(b, "")
	b.Sees("1 of 3", "same name, same VAT number", "ZOLDAN SRL | Zoldan S.r.l. | replaced", vat+" | "+vat+" | equal")
	b.Write(" ")
	b.Sees("C2 · PERIN SNC", "Pordenone | cleared")
	b.Write("d")
	b.Sees("1 | Furlan spa | same name, same town | 2 | Ditta Furlan | same name")
	b.Write("2S")
	b.Sees("C2 · PERIN SNC | Different", "C3 · FURLAN | Ditta Furlan")
	if wantKeys(t, b, map[string]string{"Ditta Furlan": ""}); !b.Screen.Unsaved() {
		t.Error("the answers can be left without a question")
	}
	b.Tap("Save the answers")
	b.Sees("1 record linked.", "1 row will get a record of its own", "Go on with the row that is left")
	if wantKeys(t, b, map[string]string{"Ditta Furlan": "C3", "Furlan spa": "", "Zoldan": ""}); b.Screen.Unsaved() {
		t.Error("saved answers still count as unsaved")
	}
	b.Night(rows...)
	wantKeys(t, b, map[string]string{"PERIN SNC": "C2", "Perin s.n.c.": ""})
}

func TestATypedEmailAddressIsSaidToStayBesideTheSources(t *testing.T) {
	b := uitest.New(t)
	b.AddAccounts(func(in *rule.Integration) { in.Mapping[3] = rule.MappingRow{Column: "note", Field: "emailAddress"} })
	b.Must(b.App.Practice().Edit(t.Context(), "Account", "", map[string]string{"name": "Perin s.n.c.", "emailAddress": "anna@perin.example"}))
	b.Arrive("C2;PERIN SNC;;;info@perin.example")
	show(b, "")
	b.Sees("info@perin.example | anna@perin.example | both stay")
}

func TestASlipIsTakenBack(t *testing.T) {
	b := typedCRM(t)
	show(b, "C2")
	b.Write("s")
	b.Press(fyne.KeyLeft)
	b.Sees("2 of 3", "You said: same")
	b.Tap("Take back")
	if b.Screen.Unsaved() || b.CanTap("Save…") {
		t.Error("the answer is still there")
	}
}

func TestAKeyThatIsHeldDownAnswersOneRow(t *testing.T) {
	b := typedCRM(t)
	show(b, "")
	keys := b.Env.Window.Canvas().Focused().(desktop.Keyable)
	keys.KeyDown(&fyne.KeyEvent{Name: fyne.KeyS})
	b.Write("sss")
	b.Sees("2 of 3")
	keys.KeyUp(&fyne.KeyEvent{Name: fyne.KeyS})
	b.Write("s")
	b.Sees("3 of 3")
}

func TestOneRecordIsNotGivenToTwoRows(t *testing.T) {
	b := typedCRM(t)
	b.Arrive("C2;PERIN SNC;;;", "C5;Perin;;;")
	show(b, "")
	b.Write("ss")
	b.Sees("2 of 2", "already given this record to C2", "Save 1 answer…")
}

func TestARowWhoseVATNumberIsTakenCannotBeDifferent(t *testing.T) {
	b := typedCRM(t)
	show(b, "")
	b.DoesNotSee("cannot have a record")
	b.Write("d")
	b.Sees("1 of 3", "cannot have a record of its own while another has the same VAT number")
	if b.Screen.Unsaved() {
		t.Error("the row can be given a record of its own")
	}
}

func TestSurePairsAreLinkedTogetherAndAFieldIsHandedToEspo(t *testing.T) {
	b := typedCRM(t)
	show(b, "C2")
	b.Write("s")
	b.Tap("Link the sure pair…")
	b.Sees("C1 · ZOLDAN SRL | Zoldan S.r.l.")
	b.DoesNotSee("PERIN")
	b.Tap("Link the sure pair")
	wantKeys(t, b, map[string]string{"Zoldan": "C1", "Perin": "", "Furlan spa": ""})
	b.Sees("1 value replaced", "“Udine centro” becomes “Udine”")
	b.TapNth("Show the values", 1)
	b.Sees("C1 · ZOLDAN SRL | Udine centro | Udine")
	b.Tap("Close")
	b.TapNth("Hand to Espo", 1)
	b.Tap("Keep Espo's values")
	b.Sees("Espo owns it")
	b.Tap("Go on with the 2 rows left")
	b.Sees("C3 · FURLAN", "Save 1 answer…")
	b.Night(rows...)
	if got := b.Account("Zoldan").Values; got["billingAddressCity"] != "Udine centro" || got["name"] != "ZOLDAN SRL" {
		t.Errorf("after the night the record is %v, want the source's name and the typed town", got)
	}
}

func TestALinkThatIsRefusedIsToldBesideThoseThatWentAhead(t *testing.T) {
	b := typedCRM(t)
	show(b, "")
	b.Write("ss ")
	b.Edit("Perin", "cExternalKey", "shop:9")
	b.Tap("Save the answers")
	b.Sees("1 record linked.", "C2 was not linked")
	b.DoesNotSee("Pordenone")
}

func TestRejectsAreAnsweredInASheet(t *testing.T) {
	b := typedCRM(t)
	b.Night(rows...)
	show(b, "")
	path := filepath.Join(t.TempDir(), "answers.csv")
	menu := func(item string) {
		b.Tap("Spreadsheet")
		b.Tap(item)
		b.GivePath(path)
	}
	menu("Export the look-alikes…")
	b.Sees("3 rows are in")
	b.Tap("Close")
	sheet, err := os.ReadFile(path)
	b.Must(err)
	lines := strings.Split(string(sheet), "\n")
	lines[2] = "yes" + lines[2]
	uitest.WriteLines(t, filepath.Dir(path), "answers.csv", lines...)

	menu("Export the look-alikes…")
	b.Tap("Replace")
	b.Sees("answers that have not been imported")
	b.Tap("Close")

	menu("Import the answers…")
	b.Tap("Import the answers")
	b.Sees("1 record linked.", "“Pordenone” is cleared", "Go on with the 2 rows left")
	wantKeys(t, b, map[string]string{"Perin": "C2", "Zoldan": ""})
}

func TestARowIsLinkedToARecordFoundByName(t *testing.T) {
	b := typedCRM(t)
	b.Must(b.App.Practice().Edit(t.Context(), "Account", "", map[string]string{"name": "Vecchia Holding", "billingAddressCity": "Trento"}))
	show(b, "C2")
	b.Tap("More")
	b.Tap("Link to another record…")
	b.Write("Vecchia")
	b.DoesNotSee("Ditta Furlan")
	if b.CanTap("Link") {
		t.Error("a record can be linked before one is chosen")
	}
	b.Tap("Vecchia Holding")
	b.Tap("Link")
	b.Sees("“Trento” is cleared", "Hand to Espo")
	b.Tap("Close")
	b.Sees("1 of 2")
	wantKeys(t, b, map[string]string{"Vecchia Holding": "C2"})
}

func TestWithNothingToLinkTheScreenLeadsBack(t *testing.T) {
	b := typedCRM(t)
	b.Arrive(rows[3])
	show(b, "")
	b.Sees("No look-alikes")
	b.Tap("Done")
	b.WentTo("Home")
}
