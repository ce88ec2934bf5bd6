package rule

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestAValueMapIsFoundAmongOtherSteps(t *testing.T) {
	for transform, want := range map[Transform]ValueMap{
		"":                        {},
		`replace("map(", "|")`:    {Before: `replace("map(", "|")`},
		` MAP(C=Customer, *="") `: {Pairs: []Pair{{"C", "Customer"}}, Otherwise: new("")},
		`trim|map(a=b) | cut(2) |map('Sì|No'="x") | upper | pad(3)`: {
			Before: `trim|map(a=b) | cut(2)`, Pairs: []Pair{{"Sì|No", "x"}}, After: "upper | pad(3)",
		},
	} {
		got, err := transform.ValueMap()
		if diff := cmp.Diff(want, got); diff != "" || err != nil {
			t.Errorf("%s: %v\n%s", transform, err, diff)
		}
	}
	if _, err := Transform(`map("a"`).ValueMap(); err == nil {
		t.Error("a broken map was taken apart")
	}
}

func TestAnyValueSurvivesAValueMap(t *testing.T) {
	m := ValueMap{Before: "trim", After: "upper", Otherwise: new(`"*"`)}
	for _, value := range []string{"", "*", "a, b", `12" (vecchio)`, `C:\new\table\`, "x=y|z", "l'uno", "“curly”", "two\nlines", "a)"} {
		m.Pairs = append(m.Pairs, Pair{value, value + value})
	}
	got, err := m.Transform().ValueMap()
	if diff := cmp.Diff(m, got); diff != "" || err != nil {
		t.Errorf("%s: %v\n%s", m.Transform(), err, diff)
	}
	if empty := (ValueMap{Before: "trim", After: "upper"}).Transform(); empty != "trim | upper" {
		t.Errorf("a map with no lines is written as %s", empty)
	}
}
