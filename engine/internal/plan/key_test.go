package plan

import (
	"testing"

	"nesso/engine/internal/source"
)

func TestAnIdentityKeepsItsStoredSpelling(t *testing.T) {
	for line, want := range map[string]string{
		" 007 ": "007", "aB": "aB", `a|b\c`: `a|b\c`, " ": "",
		" a ; b": "a|b", "a;": "a|", ";a": "|a", " ; ": "",
		"a|b;c": `a\|b|c`, "a;b|c": `a|b\|c`, `a\;b`: `a\\|b`,
	} {
		same(t, line, Identity(cellsOf(line)), want)
	}
}

func TestAHashChangesWithWhatCouldChangeTheValues(t *testing.T) {
	first := NewHasher("mapping").Cells(cellsOf("ab;c"))
	for name, c := range map[string]struct {
		fingerprint string
		cells       []source.Cell
		same        bool
	}{
		"the same row":        {"mapping", cellsOf("ab;c"), true},
		"padding":             {"mapping", cellsOf(" ab ;c "), true},
		"letter case":         {"mapping", cellsOf("AB;c"), false},
		"a moved boundary":    {"mapping", cellsOf("a;bc"), false},
		"another exact value": {"mapping", []source.Cell{{Text: "ab"}, {Text: "c", Exact: "1"}}, false},
		"another kind":        {"mapping", []source.Cell{{Text: "ab"}, {Text: "c", Kind: source.Absent}}, false},
		"another mapping":     {"other", cellsOf("ab;c"), false},
	} {
		hasher := NewHasher(c.fingerprint)
		hasher.Cells(cellsOf("an;earlier;row"))
		same(t, name, hasher.Cells(c.cells) == first, c.same)
	}
}

func TestFlagsKeepTheirStoredValues(t *testing.T) {
	same(t, "flags", []Flags{Closed, Absent, Declined, AskToClose, Ignored, CreateAnyway, FailedBefore}, []Flags{1, 2, 4, 8, 16, 32, 64})
}
