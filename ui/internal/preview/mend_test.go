package preview_test

import (
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"

	"nesso/engine"
	"nesso/engine/report"
	"nesso/engine/rule"
	"nesso/ui/internal/preview"
	"nesso/ui/internal/uitest"
)

func TestEnterMendsARejectedFileAndPreviewsItAgain(t *testing.T) {
	b := uitest.New(t)
	b.AddAccounts()
	file := uitest.WriteLines(t, t.TempDir(), "mine.csv", "code;name;city;P.IVA;note", "C1;Caff\xe8;Udine;;")
	show(b, preview.Request{File: file})
	b.Tap("Use P.IVA for vat")
	b.Sees("Read as Windows (ANSI)")
	b.Press(fyne.KeyReturn)
	b.Sees("mine.csv", "C1 | Caffè")
	b.Tap("Run now")
	b.Account("Caffè")
}

func TestLongValuesStandOnLinesOfTheirOwnAndShowWhereTheyDiffer(t *testing.T) {
	b := uitest.New(t)
	b.AddAccounts()
	note := strings.Repeat("Paga a sessanta giorni. ", 20)
	b.Night("C1;Alba;San Giorgio di Nogaro;;" + note + "Chiuso il lunedì")
	b.Arrive("C1;Alba;San Giorgio della Richinvelda;;" + note + "Chiuso il sabato")
	show(b, preview.Request{})
	b.Sees("In Espo today | San Giorgio di Nogaro | Incoming | San Giorgio della Richinvelda", "Chiuso il lunedì | Incoming | …", "Chiuso il sabato")
}

func TestAnUnknownOptionIsToldInEsposLabelsAndEnterTranslatesIt(t *testing.T) {
	b := uitest.New(t)
	b.AddAccounts(func(in *rule.Integration) {
		in.Mapping[3], in.Close = rule.MappingRow{Column: "note", Field: "cStatus"}, nil
	})
	b.Arrive("C1;Alba;Udine;;ATT", "C2;Bora;Udine;;ATT")
	b.Env.Lang = report.Italian
	show(b, preview.Request{})
	b.Sees("«ATT» non è tra le opzioni di Espo (Attivo, Chiuso)")
	b.Press(fyne.KeyReturn)
	b.Sees("A quale valore di Espo corrisponde «ATT»?")
	b.Press(fyne.KeySpace)
	b.Sees("Attivo | Chiuso")
}

func TestRunNowAfterAnAutomaticRunLeadsToThatRun(t *testing.T) {
	b := uitest.New(t)
	b.AddAccounts()
	b.Arrive("C1;Alba;Udine;;")
	show(b, preview.Request{})
	b.Clock.Add(time.Minute)
	result, err := b.App.Engine.Run(t.Context(), "accounts", engine.RunOptions{Automatic: true})
	b.Must(err)
	b.Must(result.Close())
	b.Tap("Run now")
	b.Sees("An automatic run came first")
	b.Press(fyne.KeyReturn)
	b.WentTo("Entry(1)")
}

func TestAnAddressPartNamesItsAddressOnlyWhereThereAreTwo(t *testing.T) {
	for field, want := range map[string]string{"billingAddressStreet": "| City | Udine", "shippingAddressStreet": "| City (Billing Address) | Udine"} {
		b := uitest.New(t)
		b.AddAccounts(func(in *rule.Integration) { in.Mapping[3] = rule.MappingRow{Column: "note", Field: field} })
		b.Night("C1;Alba;Udine;;")
		b.Arrive("C1;Alba;Grado;;")
		show(b, preview.Request{})
		b.Sees(want)
	}
}

func TestARunWithADoubtfulVATNumberSaysSoAsHomeWill(t *testing.T) {
	b := uitest.New(t)
	b.AddAccounts(func(in *rule.Integration) { in.Cadence = rule.OnArrival })
	b.Arrive("C1;Alba;Udine;01234567890;")
	show(b, preview.Request{Run: true})
	b.Sees("Look at its warnings")
}

func TestAnotherKindOfFileStartsAnIntegrationAndRenamesNoColumn(t *testing.T) {
	b := uitest.New(t)
	b.AddAccounts()
	file := uitest.WriteLines(t, t.TempDir(), "people.csv", "id;surname;city", "P1;Prova;Udine")
	show(b, preview.Request{File: file})
	b.DoesNotSee("Choose the column", "1 row")
	b.Press(fyne.KeyReturn)
	b.WentTo("NewIntegration(" + file + ")")
}
