package table

import (
	"strings"
	"testing"
)

func TestWindowsTextIsRecognisedOnlyBeyondDoubt(t *testing.T) {
	for name, c := range map[string][2]string{
		"Windows":           {"codice;citt\xe0\nC1;Forl\xec\nC2;\"Bar Caff\xe8 Nord\"\nC3;Cant\xf9\n", "città Forlì Caffè"},
		"one late accent":   {strings.Repeat("C1;Udine\n", 9000) + "C2;Forl\xec", "Forlì"},
		"no accents":        {"codice;nome\n", ""},
		"UTF-8":             {"codice;città\n", ""},
		"UTF-8 and Windows": {"C1;Forl\xec\nC2;Cantù\n", ""},
		"UTF-8 with a mark": {"\uFEFFcodice;citt\xe0\n", ""},
		"DOS":               {"codice;citt\x85\nC1;Caff\x8a\nC2;\xd4 qui\n", ""},
		"UTF-16":            {"\xff\xfec\x00\xe0\x00", ""},
	} {
		if words, err := ANSIWords(strings.NewReader(c[0])); err != nil || strings.Join(words, " ") != c[1] {
			t.Errorf("%s gives %q (%v), want %q", name, words, err, c[1])
		}
	}
}
