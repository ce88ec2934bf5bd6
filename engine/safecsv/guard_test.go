package safecsv

import (
	"testing"

	"pgregory.net/rapid"
)

func TestOnlyFormulasAreGuarded(t *testing.T) {
	for text, want := range map[string]string{
		"=1+1": "'=1+1", "+39040": "'+39040", "-5": "'-5", "@SUM(A1)": "'@SUM(A1)", "\tx": "'\tx", "  =1": "'  =1",
		"'=1": "''=1", "'s-Hertogenbosch": "'s-Hertogenbosch", "a=b": "a=b", "": "",
		"a;=1,@b\t-c": "a;'=1,'@b\t'-c", `a,"=1`: `a,'"=1`, "a\r\n＝1": "a\r\n'＝1",
	} {
		if got := Guard(text); got != want {
			t.Errorf("Guard(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestAGuardedCellReadsBackAsItWas(t *testing.T) {
	for seed := range 2000 {
		text := rapid.StringOfN(rapid.RuneFrom([]rune("'=+-@ \t\r\n\";,a1")), 0, 7, -1).Example(seed)
		if got := Unguard(Guard(text)); got != text {
			t.Fatalf("%q came back as %q", text, got)
		}
	}
}
