package editor

import (
	"slices"
	"testing"

	"fyne.io/fyne/v2/widget"

	"nesso/engine/rule"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/uitest"
)

func (d desk) editFourAccounts(step string, changes ...func(*rule.Integration)) {
	d.AddAccounts(changes...)
	d.Arrive("C1;Alfa;Udine;;10,5", "C2;Beta;TRIESTE;;0", "C3;Gamma;Milano;;7", "C4;Delta;Udine;;molto")
	d.open("accounts", "")
	d.Tap(step)
}

// chooseLast picks an option in the last drop-down that offers it.
func (d desk) chooseLast(option string) {
	var last *kit.Select
	for _, menu := range uitest.Find[*kit.Select](d.Person) {
		if slices.Contains(menu.Options, option) {
			last = menu
		}
	}
	last.SetSelected(option)
}

func TestAFilterIsBuiltFromDropDownsAndCountsItsRows(t *testing.T) {
	d := newDesk(t)
	d.editFourAccounts("When and rules", func(in *rule.Integration) { in.Only = &rule.Only{Column: "city", Equals: "udine"} })
	d.Sees("It keeps 2 rows of 4.")
	d.chooseLast("is one of")
	d.Type("UD, TS, GO", "Udine, Trieste")
	d.Sees("It keeps 3 rows of 4.")
	d.Tap("Add a condition")
	d.chooseLast("note")
	d.chooseLast("is more than")
	d.Type("1500", "1.000")
	d.Sees("no thousands separator")
	d.Tap("Save")
	equal(t, d.saved().Only.Expression, "")
	d.Type("1500", "0,5")
	d.Sees("It keeps 1 row of 4. 1 row cannot be judged", "“molto” is not a number")
	d.Tap("Save")
	const built = `text("city") in ["Udine", "Trieste"] && number("note") > 0.5`
	equal(t, *d.saved().Only, rule.Only{Expression: built})

	d.open("accounts", "")
	d.Tap("When and rules")
	d.Sees("city | is one of", "Udine, Trieste", "note | is more than")
	equal(t, d.Screen.Unsaved(), false)
	d.Tap("Write it as an expression")
	d.Sees(built)
	d.Type("Expression", `text("city") = "Udine"`)
	d.Sees("At character 14")
	d.Type("Expression", `text("town") == "Udine"`)
	d.Sees(`The column "town" is missing`)
	d.Type("Expression", `len(text("name")) == 4`)
	d.Sees("It keeps 2 rows of 4.")
	equal(t, d.CanTap("Write it as an expression"), false)
}

func TestEveryConditionIsSoundAndReadsBack(t *testing.T) {
	values := map[operand]string{aText: `a "b" \ VALUE`, aList: "UD, è", aNumber: "-1.5", aDate: "2026-12-31"}
	for i, test := range tests {
		line := condition{column: `città "COLUMN"`, value: values[test.operand], test: i}
		only := conditions{lines: []condition{line, line}, any: i%2 == 0}.only()
		if back, ok := conditionsOf(only); !ok || back.lines[1] != line || back.only() != only || only.Mistake() != nil {
			t.Errorf("%s comes back as %+v: %v", only.Expression, back, only.Mistake())
		}
		unfinished := conditions{lines: []condition{{column: "a", test: i}, line}}.only()
		if needsValue := test.operand > aText; needsValue == (unfinished.Mistake() == nil) {
			t.Errorf("%s: %v", unfinished.Expression, unfinished.Mistake())
		}
	}
}

func TestAComputedValueShowsItsResultsAsItIsTyped(t *testing.T) {
	d := newDesk(t)
	d.editFourAccounts("Mapping", func(in *rule.Integration) { in.Only = &rule.Only{Expression: `text("city") != "Milano"`} })
	d.Tap("More")
	d.Tap("Add a computed value…")
	search := uitest.Find[*widget.Entry](d.Person)[0]
	search.SetText("description")
	search.OnSubmitted("")
	d.Sees(`text("note")`, "C1: 10,5")
	d.Type("Expression", `number("note") > 0 ? Debtor : ""`)
	d.Sees("At character 22", "A name cannot stand alone")
	d.Type("Expression", `number("note") > 0 ? "Debtor" : ""`)
	d.Sees("C1: Debtor\nC2: (empty)\nC4: Description cannot be computed. In “note”, “molto” is not a number")
	d.Tap("Apply")
	d.Sees("Computed")
	d.Tap("Save")
	equal(t, d.saved().Mapping[3], rule.MappingRow{Field: "description", Value: `number("note") > 0 ? "Debtor" : ""`, Owner: rule.OwnerEspo})
}
