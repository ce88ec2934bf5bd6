package records_test

import (
	"testing"

	"nesso/ui/internal/records"
	"nesso/ui/internal/uitest"
)

func TestAnEditIsAPersonsAndTouchesOnlyWhatWasTyped(t *testing.T) {
	b := uitest.New(t)
	b.AddAccounts()
	b.Night("C1;Alba;Udine;;", "C2;Bora;Trieste;;")
	b.Show(records.Screen)
	b.Type("Search by name", "alb")
	b.Sees("Alba | Udine | Active | updated from the ERP")
	b.DoesNotSee("Bora")
	b.Tap("Alba")
	b.Edit("Alba", "billingAddressCity", "Roma")
	b.Type("Description", "Call Monday")
	b.Tap("Save")
	b.Sees("Alba | Roma | Call Monday | Active | last edited by")
}

func TestANewRecordNeedsItsName(t *testing.T) {
	b := uitest.New(t)
	b.Show(records.Screen)
	b.Sees("No records here")
	b.Tap("Add a record")
	b.Tap("Save")
	b.Sees("The record was not saved")
	b.Type("Name", "Typed Srl")
	b.Tap("Save")
	b.Sees("The record was saved", "Typed Srl")
}
