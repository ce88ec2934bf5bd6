package source

import (
	"testing"

	"pgregory.net/rapid"
)

func TestColumnNamesMatchAsPeopleSeeThem(t *testing.T) {
	for a, b := range map[string]string{
		" Ragione  Sociale ": "ragione sociale",
		"Ragione\r\nSociale": "ragione\u00a0sociale",
		"CITTÀ":              "citta\u0300",
		"\uFEFFcodice\u200b": "Codice",
	} {
		if !SameColumn(a, b) {
			t.Errorf("%q and %q differ", a, b)
		}
	}
	for a, b := range map[string]string{"citta": "città", "cod ice": "codice", "note": "note 2"} {
		if SameColumn(a, b) {
			t.Errorf("%q and %q are the same", a, b)
		}
	}
}

func TestOnlyFormulasAreGuarded(t *testing.T) {
	for text, want := range map[string]string{
		"=1+1": "'=1+1", "+39040": "'+39040", "-5": "'-5", "@SUM(A1)": "'@SUM(A1)", "\tx": "'\tx", "  =1": "'  =1",
		"'=1": "''=1", "'s-Hertogenbosch": "'s-Hertogenbosch", "a=b": "a=b", "": "",
	} {
		if got := GuardCell(text); got != want {
			t.Errorf("GuardCell(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestAGuardedCellReadsBackAsItWas(t *testing.T) {
	for seed := range 2000 {
		text := rapid.StringOfN(rapid.RuneFrom([]rune("'=+-@ \ta1")), 0, 5, -1).Example(seed)
		if got := UnguardCell(GuardCell(text)); got != text {
			t.Fatalf("%q came back as %q", text, got)
		}
	}
}
