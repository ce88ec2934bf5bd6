package editor

import (
	"fmt"
	"testing"

	"nesso/engine/rule"
	"nesso/ui/internal/uitest"
)

// openTypes opens the mapping of a file whose column of types has some cells after 60 that are fine.
func (d desk) openTypes(transform rule.Transform, cells ...string) {
	d.AddAccounts(func(in *rule.Integration) {
		in.Mapping = []rule.MappingRow{{Column: "name", Field: "name"}, {Column: "note", Field: "type", Transform: transform}}
	})
	var rows []string
	for i := range 60 {
		rows = append(rows, fmt.Sprintf("A%d;Alba %d;;;Partner", i, i))
	}
	for i, cell := range cells {
		rows = append(rows, fmt.Sprintf("B%d;Bora %d;;;%s", i, i, cell))
	}
	d.Arrive(rows...)
	d.open("accounts", "")
	d.Tap("Mapping")
}

func (d desk) openTable(column string) {
	d.tapChoice(column, transformChoice)
	d.TapNth("Table of values…", -1)
}

func (d desk) ticked() (columns []string) {
	for _, l := range uitest.Find[*line](d.Person) {
		if l.how.String() == "every row fits" && l.mark.Resource != nil {
			columns = append(columns, l.column.String())
		}
	}
	return columns
}

func TestTheTickIsEarnedOnTheWholeFileWithATableOfValues(t *testing.T) {
	d := newDesk(t)
	d.openTypes("", "CLIENTI", "clienti", `"a, ""b"" (c)"`, "")
	d.Sees("3 rows fail | line 62: CLIENTI", "3 rows out of 64 have a value that does not fit")
	equal(t, d.ticked(), []string{"name"})
	d.Tap("Only the columns that fail")
	d.DoesNotSee("Alba")
	d.Tap("Only the columns that fail")

	d.Tap("note")
	d.Sees("3 rows out of 64 do not fit. The first is at line 62.")
	d.Tap("Table of values…")
	d.Sees("Partner | 60 | Partner | fits as it is", "CLIENTI | 2 | Customer | proposed", "(empty cell) | 1", "1 value (1 row) does not fit")
	equal(t, d.Faults(), nil)
	d.Tap(`a, "b" (c)`)
	equal(t, d.Faults(), nil)
	d.Type("Type to find an option", "rese")
	d.Tap("Reseller")
	d.DoesNotSee("does not fit")
	d.Tap("Apply")
	d.Sees("All 64 rows fit.")
	d.Tap("Apply")
	equal(t, d.ticked(), []string{"name", "note"})
	d.Tap("Save")
	equal(t, d.saved().Mapping[1].Transform, `map("CLIENTI"="Customer", "a, \"b\" (c)"="Reseller")`)
}

func TestATableOfValuesKeepsWhatTheFileLacksAndTheOtherSteps(t *testing.T) {
	const written = `cut(7) |map(Old=Investor, X=Customer)`
	d := newDesk(t)
	d.openTypes(written, "X", "Unknown word")
	d.openTable("note")
	d.Sees("Old | 0 | Investor | not in this file", "Unknown | 1 | Choose")
	d.Tap("Apply")
	equal(t, d.Screen.Unsaved(), false)

	d.openTable("note")
	d.Tap("Leave as it is")
	d.Tap("Make empty")
	d.Sees("Partner | 60 | Partner", "Unknown | 1 | (empty) | empties the field")
	d.Tap("Apply")
	d.Sees("Empties 1 cell | line 63: Unknown word")
	equal(t, d.ticked(), []string{"name"})
	d.Tap("Save")
	equal(t, d.saved().Mapping[1].Transform, `cut(7) | map("Old"="Investor", "X"="Customer", "Partner"="Partner", *="")`)
}

func TestManyValuesAreSearchedAndChosenTogether(t *testing.T) {
	d := newDesk(t)
	var cells []string
	for i := range 300 {
		cells = append(cells, fmt.Sprintf("%c%03d", "QZ"[i%2], i))
	}
	d.openTypes("", cells...)
	d.openTable("note")
	d.Sees("300 values (300 rows) do not fit")
	d.Type("Search the values", "z")
	d.Tap("Choose for all those shown…")
	d.Tap("Investor")
	d.Type("Search the values", "")
	d.Tap("Only those still to choose")
	d.Sees("150 values (150 rows) do not fit", "Q000")
	d.DoesNotSee("Z001", "Partner")
	d.Tap("Apply")
	d.Sees("150 rows fail")
}

func TestTheAssigneeIsPickedLikeAnyFieldAndTakesItsValuesAsTyped(t *testing.T) {
	d := newDesk(t)
	d.editAccounts("Mapping", func(in *rule.Integration) {
		in.Mapping, in.Visibility = in.Mapping[:1], &rule.Visibility{Team: "Nord", UserColumn: "vat"}
	})
	for _, pick := range [][2]string{{"city", "Teams"}, {"note", "Assigned User"}} {
		d.tapChoice(pick[0], fieldChoice)
		d.Type("Type to find a field", pick[1][:4])
		d.Tap(pick[1])
	}
	equal(t, d.ticked(), []string{"name"}) // only a preview can find them
	d.openTable("note")
	d.Tap("Pays late")
	d.Type("The value for Espo", "admin")
	d.Tap("Use this")
	d.Tap("Apply")
	d.Tap("Save")
	equal(t, d.saved().Visibility, nil)
	equal(t, d.saved().Mapping[1:], []rule.MappingRow{
		{Column: "city", Field: "teams", Transform: `default("Nord")`}, {Column: "note", Field: "assignedUser", Transform: `map("Pays late"="admin")`},
	})
}
