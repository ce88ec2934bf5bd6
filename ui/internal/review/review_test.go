package review_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fyne.io/fyne/v2/widget"

	"nesso/engine/rule"
	"nesso/ui/internal/review"
	"nesso/ui/internal/screen"
	"nesso/ui/internal/uitest"
)

func build(env *screen.Env) screen.Screen { return review.Screen(env, "") }

func wantField(t *testing.T, b *uitest.Bench, name, field, want string) {
	t.Helper()
	if got := b.Account(name).Values[field]; got != want {
		t.Errorf("%s has %s %q, want %q", name, field, got, want)
	}
}

func threeConflicts(t *testing.T) *uitest.Bench {
	b := uitest.New(t)
	b.AddAccounts()
	b.Night("C1;Alba;;;old 1", "C2;Bora;;;old 2", "C3;Carso;;;old 3")
	b.Night("C1;Alba;;;new 1", "C2;Bora;;;new 2", "C3;Carso;;;new 3")
	b.Show(build)
	return b
}

func TestEmptyListsSayWhatWouldBeThere(t *testing.T) {
	b := uitest.New(t)
	b.Show(build)
	b.Sees("Nothing to review")
	b.AddAccounts()
	b.Screen.Refresh()
	b.Sees("No conflicts")
	b.DoesNotSee("Retry queue", "Keep Espo")
}

func TestConflictsAreSettledOneByOne(t *testing.T) {
	b := threeConflicts(t)
	b.Tap("Bora")
	b.Sees("C2 · Bora › Description", "In Espo today | old 2 | No edit by a person is known | Keep Espo | In the source | new 2")
	b.Tap("Keep source")
	b.Sees("C1 · Alba › Description")
	b.Tap("Keep Espo")
	b.Sees("Conflicts | 1")
	wantField(t, b, "Alba", "description", "old 1")
	wantField(t, b, "Bora", "description", "new 2")
	wantField(t, b, "Carso", "description", "old 3")
}

func TestASelectionIsSettledAfterAYes(t *testing.T) {
	b := threeConflicts(t)
	const header, second = 0, 2
	uitest.Find[*widget.Check](b.Person)[header].SetChecked(true)
	uitest.Find[*widget.Check](b.Person)[second].SetChecked(false)
	b.Sees("2 selected")
	b.Tap("Keep source")
	wantField(t, b, "Alba", "description", "old 1")
	b.Tap("Keep source")
	wantField(t, b, "Alba", "description", "new 1")
	wantField(t, b, "Bora", "description", "old 2")
	wantField(t, b, "Carso", "description", "new 3")
}

func TestKeepSourceShowsAValueThatChangedInsteadOfOverwritingIt(t *testing.T) {
	b := threeConflicts(t)
	b.Edit("Alba", "description", "typed just now")
	b.Tap("Keep source")
	b.Sees("has changed since it was shown")
	b.Tap("Close")
	b.Sees("In Espo today | typed just now")
	wantField(t, b, "Alba", "description", "typed just now")
}

func oneMissing(t *testing.T) *uitest.Bench {
	b := uitest.New(t)
	b.AddAccounts()
	b.Night("C1;Alba;;;", "C2;Bora;;;", "C3;Carso;;;")
	b.Night("C1;Alba;;;", "C2;Bora;;;")
	b.Show(build)
	return b
}

func TestClosesSayHowManyOfHowManyAndWaitForTheBrake(t *testing.T) {
	b := oneMissing(t)
	b.Sees("1 of 3 open records is no longer in the source", "C3 | Carso")
	b.Must(b.App.Engine.StopWrites(t.Context(), true))
	b.Tap("Close 1 record")
	b.Sees("Writes are stopped")
	b.Tap("Close")
	b.Must(b.App.Engine.StopWrites(t.Context(), false))
	b.Tap("Close 1 record")
	b.Sees("1 record closed", "Nothing waits to be closed")
	wantField(t, b, "Carso", "cStatus", "Closed")
}

func TestANoKeepsRecordsOpen(t *testing.T) {
	b := oneMissing(t)
	b.Tap("Keep open")
	b.Tap("Keep open")
	b.Sees("1 record stays open", "Nothing waits to be closed")
	wantField(t, b, "Carso", "cStatus", "Active")
}

func lookalike(t *testing.T) *uitest.Bench {
	b := uitest.New(t)
	b.AddAccounts(func(in *rule.Integration) { in.MatchBy = rule.Names{"name"} })
	for _, name := range []string{"Alba", "Alba Holding"} {
		b.Must(b.App.Practice().Edit(t.Context(), "Account", "", map[string]string{"name": name}))
	}
	b.Night("C1;Alba;Udine;;", "C2;;Trieste;;")
	b.Show(build)
	return b
}

func TestRejectsOfferOnlyWhatFitsAndExport(t *testing.T) {
	b := lookalike(t)
	b.Tap("C2")
	b.Sees("C2 | customers.csv, line 3", "Name")
	if b.CanTap("Create anyway") || b.CanTap("Link to the existing record…") {
		t.Error("a row with no name can be created or linked")
	}
	file := filepath.Join(t.TempDir(), "rejects.csv")
	b.Tap("Export…")
	b.GivePath(file)
	if content, _ := os.ReadFile(file); !strings.Contains(string(content), "Trieste") {
		t.Errorf("the export holds %q", content)
	}
}

func TestARejectLeadsToItsLookAlikes(t *testing.T) {
	b := lookalike(t)
	b.Tap("Alba")
	b.Tap("Compare and link…")
	b.WentTo("LookAlikes(accounts, , C1)")
}

func TestCreateAnywayTakesEffectOnTheNextRun(t *testing.T) {
	b := lookalike(t)
	b.Tap("Alba")
	b.Tap("Create anyway")
	b.Tap("Create anyway")
	b.Night("C1;Alba;Udine;;")
	if _, total, _ := b.App.Practice().Records(t.Context(), "Account", nil, "Alba", 0, 1); total != 3 {
		t.Errorf("%d records are named like Alba, want a third", total)
	}
}

func TestAnIgnoredCodeLeavesTheListAndCanBeTakenBack(t *testing.T) {
	b := uitest.New(t)
	b.AddAccounts()
	b.Night("C1;Alba;Udine;;")
	b.Must(b.App.Practice().Edit(t.Context(), "Account", b.Account("Alba").ID, map[string]string{"cExternalKey": "", "name": "Gone"}))
	b.Night("C1;Alba;Roma;;")
	b.Show(build)
	b.Tap("Ignore")
	b.Tap("Ignore")
	b.Sees("No rejected rows")
	b.Tap("Take back an ignored code…")
	b.Type("Code", "C1")
	b.Tap("Create anyway")
	b.Night("C1;Alba;Roma;;")
	wantField(t, b, "Alba", "billingAddressCity", "Roma")
}

func TestTheRetryQueueShowsWhenItIsOn(t *testing.T) {
	b := uitest.New(t)
	b.AddAccounts()
	b.Must(b.App.Engine.Set(t.Context(), "retry_queue", "1"))
	b.Night("C2;;Trieste;;")
	b.Show(build)
	b.Tap("Retry queue")
	b.Sees("C2 | Waiting")
}
