package review_test

import (
	"testing"

	"nesso/ui/internal/uitest"
)

func TestDriftIsListedAndGoneRecordsAreCreatedAgainTogether(t *testing.T) {
	b := uitest.New(t)
	b.AddAccounts()
	rows := []string{"C1;Alba;Udine;;", "C2;Bora;;;"}
	b.Night(rows...)
	b.Edit("Alba", "billingAddressCity", "Grado")
	b.Edit("Bora", "cExternalKey", "")
	b.Night(rows...)
	b.Show(build)
	b.Sees("gone from Espo")
	b.Tap("Create all again")
	b.Tap("Create all again")
	b.WentTo("Run(accounts)")

	b.Tap("Edited in Espo")
	b.Sees("C1 | Alba", "Grado | Udine")
	b.Tap("Check against Espo")
	b.WentTo("Check(accounts, )")
}
