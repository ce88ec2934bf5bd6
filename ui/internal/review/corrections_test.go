package review_test

import (
	"testing"

	"fyne.io/fyne/v2/widget"

	"nesso/engine/rule"
	"nesso/ui/internal/uitest"
)

var badCells = []string{"C1;;Udine;;chiedere", "C2;Bora;#N/D;;", "C3;Carso;;;in sede"}

func withBadCells(t *testing.T) *uitest.Bench {
	b := uitest.New(t)
	b.AddAccounts(func(in *rule.Integration) { in.Mapping[3] = rule.MappingRow{Column: "note", Field: "phoneNumber"} })
	b.Night(badCells...)
	b.Show(build)
	return b
}

func TestARejectIsCorrectedInPlaceAndTheCorrectionCanBeRemoved(t *testing.T) {
	b := withBadCells(t)
	b.Sees("Rejected | 3", "is required", "chiedere")
	b.Type("name", "a<b")
	b.TapNth("Correct", 0)
	b.Sees("The correction was not kept")
	b.Tap("Close")
	b.Type("name", "Alba")
	b.Screen.Refresh()
	b.TapNth("Correct", 0)
	b.Tap("Do without")
	b.Sees("1 corrected row waits for the next run")
	b.Night(badCells...)
	wantField(t, b, "Alba", "billingAddressCity", "Udine")

	b.Screen.Refresh()
	b.Tap("Corrections…")
	b.Sees("C1 | name | (empty) | Alba", "C1 | note | chiedere | (left out)")
	b.Tap("Remove")
	b.Sees("1 correction is remembered")
}

func TestSeveralRowsDoWithoutTheirBadCellsAtOnce(t *testing.T) {
	b := withBadCells(t)
	const header, first = 0, 1
	uitest.Find[*widget.Check](b.Person)[header].SetChecked(true)
	b.DoesNotSee("Do without these cells")
	uitest.Find[*widget.Check](b.Person)[first].SetChecked(false)
	b.Tap("Do without these cells")
	b.Tap("Do without these cells")
	b.Night(badCells...)
	b.Screen.Refresh()
	b.Sees("Rejected | 1")
}
