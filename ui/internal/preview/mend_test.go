package preview_test

import (
	"strings"
	"testing"

	"fyne.io/fyne/v2"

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
