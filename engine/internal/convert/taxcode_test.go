package convert

import (
	"slices"
	"testing"
)

func TestSpoiledCodes(t *testing.T) {
	for text, want := range map[string]bool{
		"1,23457E+10": true, "1.23457e+10": true, "1E+11": true, "1.2345678E10": true,
		"12E345": false, "1E5": false, "01234567897": false, "E+10": false, "": false,
	} {
		if Spoiled(text) != want {
			t.Errorf("Spoiled(%q) is %t", text, !want)
		}
	}
}

func TestLikenessHidesOnlySpelling(t *testing.T) {
	for _, c := range []struct {
		a, b  string
		alike bool
	}{
		{"01234567897", "it 012.345.678-97", true}, {"RSSMRA85T10A562S", "IT rss mra 85t10 a562s", true},
		{"DE 123.456.789", "de123456789", true}, {"Bar  Centrale", "bar centrale ", true},
		{"ITALIA", "ALIA", false}, {"a.b@x.it", "ab@x.it", false}, {"1.5", "15", false}, {"01234567897", "1234567897", false},
	} {
		if (Likeness(c.a) == Likeness(c.b)) != c.alike {
			t.Errorf("%+v: %q and %q", c, Likeness(c.a), Likeness(c.b))
		}
	}
}

func TestSpellingsCoverPrefixAndCase(t *testing.T) {
	want := []string{"IT 012 34567897", "it 012 34567897", "01234567897", "IT01234567897", "it01234567897", "IT 01234567897", "it 01234567897"}
	if got := Spellings(" IT 012 34567897"); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	if got := Spellings(" "); got != nil {
		t.Errorf("a blank has the spellings %q", got)
	}
}

func TestCheckDigits(t *testing.T) {
	for text, want := range map[string]bool{
		"01234567897": false, "IT 01234567897": false, "rssmra85t10a562s": false, "ITRSSMRA85T10A562S": false, "DE123456789": false,
		"01234567890": true, "1234567897": true, "RSSMRA85T10A562T": true, "RSSMRA85T10A56": true,
	} {
		if doubtfulCode(text, &locale{region: "IT"}) != want {
			t.Errorf("%q: doubtful is %t", text, !want)
		}
	}
	if doubtfulCode("123456789", &locale{region: "DE"}) {
		t.Error("a German source's number is checked as an Italian one")
	}
}
