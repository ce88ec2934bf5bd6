package rule

import (
	"errors"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"nesso/engine/report"
)

func TestTransformsAreReadAsPeopleTypeThem(t *testing.T) {
	for text, want := range map[Transform][]Step{
		" ":                            nil,
		"Trim|upper() | pad ( 5 )":     {{Name: "trim"}, {Name: "upper"}, {Name: "pad", Width: 5}},
		"default(Côte d'Ivoire)":       {{Name: "default", Text: "Côte d'Ivoire"}},
		`constant("a | \"b\", (c)")`:   {{Name: "constant", Text: `a | "b", (c)`}},
		`join("\n", n. civico, “a,b”)`: {{Name: "join", Text: "\n", Columns: []string{"n. civico", "a,b"}}},
		`map(S=Customer, ""='-', "*"=x, *=)`: {
			{Name: "map", Values: map[string]string{"s": "Customer", "": "-", "*": "x"}, Otherwise: new("")},
		},
		"date(GG/MM/AAAA hh:mm)":    {{Name: "date", Text: "%d/%m/%Y %H:%M"}},
		"date(yyyy-MM-ddTHH:mm:ss)": {{Name: "date", Text: "%Y-%m-%dt%H:%M:%S"}},
	} {
		got, err := text.Steps()
		if diff := cmp.Diff(want, got); diff != "" || err != nil {
			t.Errorf("%s: %v\n%s", text, err, diff)
		}
	}
}

func TestABadTransformSaysWhatIsWrong(t *testing.T) {
	for text, want := range map[Transform]string{
		"shout": "transform.unknown", "trim upper": "transform.no_bar", "trim |": "transform.empty_step", "| trim": "transform.empty_step",
		"pad": "transform.form", "pad(5": "transform.form", "trim(1)": "transform.form", "join( , a)": "transform.form",
		"default(a, b)": "transform.form", "map(a)": "transform.form", "pad(x)": "transform.pad_width", "pad(999)": "transform.pad_width",
		`default("a)`: "transform.open_quote", "map(s=a, S=b)": "transform.map_twice", "map(*=a, *=b)": "transform.map_twice",
		"date(dd/mm)": "transform.date_format", "date(dd/dd/yyyy)": "transform.date_format", "date(%d)": "transform.date_format",
		"date(dd/mm/yyyy ss)": "transform.date_format",
	} {
		if _, err := text.Steps(); !errors.Is(err, report.Say(want)) {
			t.Errorf("%s gives %v, want %s", text, err, want)
		}
	}
}

func TestEveryTransformExampleCanBeRead(t *testing.T) {
	for _, kind := range Transforms {
		if steps, err := Transform(kind.Example).Steps(); err != nil || steps[0].Name != kind.Name {
			t.Errorf("%s gives %v, %v", kind.Example, steps, err)
		}
	}
}

func TestARowReadsItsOwnColumnAndThoseItJoins(t *testing.T) {
	if got := (MappingRow{Column: "via", Transform: `join(" ", civico)`}).Columns(); !slices.Equal(got, []string{"via", "civico"}) {
		t.Errorf("got %q", got)
	}
	if got := (MappingRow{Transform: "constant(x)"}).Columns(); got != nil {
		t.Errorf("a constant reads %q", got)
	}
}
