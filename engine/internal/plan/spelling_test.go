package plan

import (
	"cmp"
	"strings"
	"testing"

	"nesso/engine/internal/source"
)

func TestARowFindsTheKeyThatIsStoredForIt(t *testing.T) {
	type cells = []source.Cell
	for _, c := range []struct {
		stored string
		cells  cells
		want   string
	}{
		{"", cells{{Text: "'0\u200b1"}}, "01"},
		{"12", cells{{Text: "C0012", Earlier: "12"}}, "12"},
		{"12,C0012", cells{{Text: "C0012", Earlier: "12"}}, "C0012"},
		{"13", cells{{Text: "C0012", Earlier: "12"}}, "C0012"},
		{"NULL", cells{{Earlier: "NULL"}}, "NULL"},
		{"A|NULL", cells{{Text: "A"}, {Earlier: "NULL"}}, "A|NULL"},
		{"A1,A\u200b1", cells{{Text: "A\u200b1"}}, "A\u200b1"},
		{"A1,A\u200b1", cells{{Text: "A1"}}, "A1"},
		{"'01", cells{{Text: "0\u200b1"}}, "'01"},
		{`a \| b|'01`, cells{{Text: "a | b"}, {Text: "01"}}, `a \| b|'01`},
		{"c1", cells{{Text: "C1"}}, "C1"},
	} {
		identity := Identity(c.cells)
		stored := StoredKeysOf(len(c.cells), strings.Split(cmp.Or(c.stored, "other"), ","))
		if got := stored.Find(identity, EarlierIdentity(c.cells, identity)); got != c.want {
			t.Errorf("%+v finds %q among %q, want %q", c.cells, got, c.stored, c.want)
		}
	}
}

func TestWhichCodesAreTheSameNumber(t *testing.T) {
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{"00184", "184", true}, {"1001", "1001.0", true}, {"1001", "1.001,00", true}, {"01.10", "1,1", true}, {"000", "0", true},
		{"A|007", "A|7", true}, {"100", "1", false}, {"1.5", "15", false}, {"C01", "C1", false}, {"1.2.3", "123", false}, {"1|02", "10|2", false},
	} {
		if same := AsNumber(c.a, 2) == AsNumber(c.b, 2); same != c.same {
			t.Errorf("%s and %s: same is %t", c.a, c.b, same)
		}
	}
}
