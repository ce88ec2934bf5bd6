package mend

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"nesso/engine/report"
	"nesso/engine/rule"
)

func TestARenamedColumnIsFollowedWhereverItIsRead(t *testing.T) {
	reading := func(column string) rule.Integration {
		return rule.Integration{
			Identity: rule.Names{column}, Only: &rule.Only{Column: column}, Visibility: &rule.Visibility{TeamColumn: column},
			Mapping: []rule.MappingRow{
				{Column: column, Field: "name"},
				{Column: "note", Field: "description", Transform: `map("Zona"="x")`},
				{Field: "sicCode", Value: rule.Expression(`text("` + column + `") == "Zona" ? "a" : "b"`)},
			},
		}
	}
	before := reading("Zona")
	got, _, err := Apply(report.Remedy{Kind: report.UseColumn, Args: []string{"zona", "Area di vendita"}}, before, rule.Connection{})
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(reading("Area di vendita"), got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if diff := cmp.Diff(reading("Zona"), before); diff != "" {
		t.Errorf("the original has changed:\n%s", diff)
	}
}

func TestAPairJoinsAMapUnlessThatMapGaveTheValue(t *testing.T) {
	for chain, want := range map[rule.Transform]rule.Transform{
		``:                 `map("G"="Reseller")`,
		`trim`:             `trim | map("G"="Reseller")`,
		`map(C=Customer)`:  `map(C=Customer, "G"="Reseller")`,
		`map(Grossista=G)`: `map(Grossista=G) | map("G"="Reseller")`,
		`map(g=Reseller)`:  `map(g=Reseller)`,
	} {
		if got := withPair(chain, "G", "Reseller"); got != want {
			t.Errorf("%s becomes %s, want %s", chain, got, want)
		}
	}
}
