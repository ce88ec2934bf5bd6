package source

import "testing"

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
