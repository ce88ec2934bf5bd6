package review_test

import (
	"testing"

	"nesso/engine/report"
	"nesso/ui/internal/home"
	"nesso/ui/internal/review"
	"nesso/ui/internal/screen"
	"nesso/ui/internal/uitest"
)

func TestDriftIsListedAndGoneRecordsAreCreatedAgainTogether(t *testing.T) {
	b := uitest.New(t)
	b.AddAccounts()
	rows := []string{"C1;Alba;Udine;;", "C2;Bora;;;"}
	b.Night(rows...)
	b.Edit("Alba", "billingAddressCity", "Grado")
	b.Edit("Bora", "cExternalKey", "other:C2")
	b.Night(rows...)
	b.Show(build)
	b.Sees("gone from Espo")
	b.Tap("Create all again")
	b.Tap("Create all again")
	b.WentTo("Run(accounts)")

	b.Show(func(env *screen.Env) screen.Screen { return home.Screen(env, false) })
	b.Tap(report.Say("drift.count").Count(1).Error() + ".")
	b.WentTo("ReviewList(accounts, drift)")
	b.Show(func(env *screen.Env) screen.Screen { return review.ListScreen(env, "accounts", "drift", "") })
	b.Sees("C1 | Alba", "Grado | Udine")
	b.Tap("Check against Espo")
	b.WentTo("Check(accounts, )")
}
