package suspect_test

import (
	"fmt"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"nesso/engine/report"
	"nesso/engine/rule"
	"nesso/ui/internal/home"
	"nesso/ui/internal/journal"
	"nesso/ui/internal/keyboard"
	"nesso/ui/internal/preview"
	"nesso/ui/internal/screen"
	"nesso/ui/internal/suspect"
	"nesso/ui/internal/uitest"
)

func dozen(row string) (rows []string) {
	for i := range 12 {
		rows = append(rows, strings.ReplaceAll(row, "#", fmt.Sprint(i+1)))
	}
	return rows
}

func loaded(t *testing.T) *uitest.Bench {
	b := uitest.New(t)
	b.AddAccounts()
	b.Night(dozen("C#;Bar # Srl;Udine;;")...)
	return b
}

func showHome(env *screen.Env) screen.Screen { return home.Screen(env, false) }

func showPreview(b *uitest.Bench, request preview.Request) {
	request.ID = "accounts"
	b.Show(func(env *screen.Env) screen.Screen { return preview.Screen(env, request) })
}

func state(t *testing.T, b *uitest.Bench) report.IntegrationState {
	overview, err := b.App.Engine.Overview(t.Context())
	b.Must(err)
	return overview.Integrations[0]
}

func cityIs(t *testing.T, b *uitest.Bench, want string) {
	t.Helper()
	if got := b.Account("Bar 12 Srl").Values["billingAddressCity"]; got != want {
		t.Errorf("the city is %q, want %q", got, want)
	}
}

func TestHomeAsksAboutASuspectRun(t *testing.T) {
	b := loaded(t)
	b.Night(dozen("C#;Bar # Srl;;;")...)
	b.Show(showHome)
	b.Sees("The column city is empty in all 12 rows", "C3 (Bar 3 Srl): “Udine” would be cleared.")
	b.Tap("See the changes")
	b.WentTo("Preview(accounts, )")
	b.Tap("Set aside…")
	b.Sees("moves to sospetti")
	b.Tap("Set it aside")
	b.DoesNotSee("is empty in all", "All is well")
	cityIs(t, b, "Udine")
	showPreview(b, preview.Request{Run: true}) // a run that finds no file mends nothing
	b.Show(showHome)
	b.Sees("Last input not written")
	b.Show(journal.Screen)
	b.Sees("Suspect | Not written: 12 changed")

	b.Night(dozen("C#;Bar # Srl;Grado;;")...)
	b.Show(showHome)
	b.Tap("Accept…")
	b.Tap("Run now")
	shown := state(t, b).Shown
	b.WentTo("Accept(accounts, " + shown + ", false)")
	showPreview(b, preview.Request{Run: true, Yes: preview.Yes{Shown: shown}})
	cityIs(t, b, "Grado")
	b.Show(showHome)
	b.Sees("All is well")
}

func TestHomeShowsTheChangesOfTheVeryInputThatWasSuspect(t *testing.T) {
	b := loaded(t)
	file := uitest.WriteLines(t, t.TempDir(), "mine.csv", append([]string{uitest.Header}, dozen("C#;Bar # Srl;;;")...)...)
	showPreview(b, preview.Request{Run: true, File: file})
	b.Show(showHome)
	b.Tap("See the changes")
	b.WentTo("Preview(accounts, " + file + ")")
	b.Tap("Set aside…")
	b.Tap("Set it aside")

	for _, name := range dozen("Bar # Srl") {
		b.Edit(name, "billingAddressCity", "Grado")
	}
	showPreview(b, preview.Request{Run: true, Check: true})
	b.Show(showHome)
	b.Tap("See the changes")
	b.WentTo("Check(accounts, )")
}

func TestRunNowIsTheYesOnlyAfterAPreviewThatShowedTheSuspicion(t *testing.T) {
	b := loaded(t)
	b.Arrive(dozen("C#;Bar # Srl;Grado;;")...)
	showPreview(b, preview.Request{Run: true})
	b.Sees("has another value for 12 of 12", "Nothing of this input was written", "Accept…")
	showPreview(b, preview.Request{})
	b.Arrive(dozen("C#;Bar # Srl;Roma;;")...)
	b.Tap("Run now")
	cityIs(t, b, "Udine")

	showPreview(b, preview.Request{})
	b.Sees("Run now accepts this input")
	b.Tap("Expect this again")
	b.Tap("Run now")
	cityIs(t, b, "Roma")
	b.Night(dozen("C#;Bar # Srl;Bari;;")...)
	cityIs(t, b, "Bari")
}

func TestRespeltCodesAreMatchedFromHome(t *testing.T) {
	b := loaded(t)
	b.Night(dozen("00#;Bar # Srl;Udine;;")...)
	b.Show(showHome)
	b.Tap("Match the codes…")
	b.Sees("12 records would get their new codes", "C1 | 001 | Bar 1 Srl")
	b.Tap("Move the keys")
	b.WentTo("Preview(accounts, )")
	showPreview(b, preview.Request{})
	b.Sees("0 | New | 0 | Changed | 12 | Unchanged")
}

func TestWhatWasLearnedIsShownAndCanBeForgotten(t *testing.T) {
	b := uitest.New(t)
	b.AddAccounts(func(in *rule.Integration) {
		in.Entity, in.Close = "Contact", nil
		in.Mapping = []rule.MappingRow{{Column: "name", Field: "lastName"}, {Column: "city", Field: "doNotCall"}}
	})
	for night, flag := range []string{"sì", "no", "sì", "no"} {
		b.Arrive(dozen("C#;Rossi #;" + flag + ";;")...)
		showPreview(b, preview.Request{})
		b.Tap("Run now")
		if night == 0 {
			b.Tap("Not now")
		}
	}
	suspect.ShowLearned(b.Env, "accounts")
	b.Sees("often changes in most records")
	b.Tap("Ask me again")
	b.Tap("Close")
	suspect.ShowLearned(b.Env, "accounts")
	b.Sees("has not learned any field")
}

func TestAFileThatHasTurnedToUTF8HasOneBrightRemedyWithinTheWindow(t *testing.T) {
	b := uitest.New(t)
	b.AddAccounts()
	b.Must(b.App.Engine.Mend(t.Context(), report.Remedy{Kind: report.ReadAs, Integration: "accounts", Args: []string{"windows-1252"}}))
	b.Night(dozen("C#;Caff\xe8 # Srl;Forl\xec;;")...)
	b.Night(dozen("C#;Caffè # Srl;Forlì;;")...)
	b.Env.Lang = report.Italian
	b.Show(showHome)
	if faults, remedies := b.Faults(), strings.Count(b.Reads(), "Leggi come UTF-8"); len(faults) > 0 || remedies != 1 {
		t.Errorf("the remedy is there %d times, and the faults are %q", remedies, faults)
	}
	b.PressWith(keyboard.Command, fyne.KeyReturn)
	b.WentTo("Preview(accounts, )")
	showPreview(b, preview.Request{})
	b.Sees("12 | Invariati")
}
