package review_test

import (
	"testing"

	"nesso/ui/internal/uitest"
)

func TestBothTextsAreKeptAndTheChoiceIsTakenBack(t *testing.T) {
	b := uitest.New(t)
	b.AddAccounts()
	b.Night("C1;Alba;;;first")
	b.Edit("Alba", "description", "Call Monday")
	b.Night("C1;Alba;;;Pays late")
	b.Show(build)
	b.Sees("Record edited by ", ", today 02:0")
	if faults := b.Faults(); len(faults) > 0 {
		t.Error(faults)
	}
	b.Tap("Keep both")
	b.Sees("Call Monday\nPays late")
	b.Tap("Keep both")
	wantField(t, b, "Alba", "description", "Call Monday\nPays late")
	b.Tap("Take back")
	b.Sees("Conflicts | 1")
	wantField(t, b, "Alba", "description", "Call Monday")
}

func TestAnEarlierChoiceIsTakenBackFromTheList(t *testing.T) {
	b := threeConflicts(t)
	b.Tap("Keep source")
	b.Tap("Keep Espo")
	b.Show(build)
	b.Tap("Settled…")
	b.Sees("C2 · Bora | Description | Kept Espo")
	b.Tap("C1 · Alba")
	b.Tap("Take back")
	b.Sees("Conflicts | 2")
	wantField(t, b, "Alba", "description", "old 1")
}
