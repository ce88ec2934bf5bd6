package review_test

import (
	"testing"

	"nesso/ui/internal/uitest"
)

func TestACodeWhoseRecordIsGoneIsMadeAnAliasAndTakenBack(t *testing.T) {
	b := uitest.New(t)
	b.AddAccounts()
	rows := []string{"C1;Alba;Udine;;", "C2;Bora;;;"}
	b.Night(rows...)
	b.Edit("Bora", "cExternalKey", "")
	b.Night(rows...)
	b.Show(build)
	b.Tap("Same as another code…")
	b.Tap("Alba")
	b.Tap("Make it an alias")
	b.Sees("C2 is now an alias of C1")
	b.Tap("Close")

	b.Show(build)
	b.Tap("Rejected")
	b.DoesNotSee("gone from Espo")
	b.Tap("Aliases…")
	b.Sees("C2 | C1")
	b.Tap("Remove")
	b.Sees("C2 is no longer an alias of C1")
}
