package setup

import (
	"bytes"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"nesso/app"
	"nesso/engine/report"
	"nesso/engine/rule"
	"nesso/ui/internal/uitest"
)

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func stateOf(t *testing.T, b *uitest.Bench) app.State {
	t.Helper()
	s, err := readState(t.Context(), b.Env)
	b.Must(err)
	return s
}

func TestAnEmptyListLeadsToAFile(t *testing.T) {
	b := uitest.New(t)
	file := b.Arrive("C001;Alba;;;")
	b.Show(Integrations)
	b.Tap("Choose a file…")
	b.GivePath(file)
	b.WentTo("NewIntegration(" + file + ")")
}

func TestTheListPullsTheBrakesAndRemovesAfterAsking(t *testing.T) {
	b := uitest.New(t)
	b.AddAccounts(func(in *rule.Integration) { in.ReadHours = "48" })
	b.Show(Integrations)
	b.Tap("Pause")
	b.Tap("More")
	b.TapNth("Turn read mode on", -1)
	b.Sees("Paused | Read mode | hours noted: 48")
	standing := stateOf(t, b).Of("accounts")
	equal(t, []bool{standing.Paused, standing.ReadMode}, []bool{true, true})
	b.Tap("Edit")
	b.WentTo("EditIntegration(accounts)")

	b.Tap("More")
	b.TapNth("Remove…", -1)
	equal(t, len(stateOf(t, b).Integrations), 1)
	b.Tap("Remove")
	b.Sees("No integrations yet")
}

func TestAPlanStepIsSeenThenConfirmedThenTurnedOn(t *testing.T) {
	b := uitest.New(t)
	b.AddAccounts()
	b.AddAccounts(func(in *rule.Integration) { in.ID, in.Name = "partners", "Partners" })
	b.Show(Plan)
	b.Tap("Add to the plan")
	b.Tap("Add to the plan")
	b.Tap("See the preview")
	b.WentTo("Preview(accounts, )")
	equal(t, b.CanTap("Confirm"), false)

	b.Arrive("C001;Alba;;;")
	result, err := b.App.Engine.Preview(t.Context(), "accounts", b.Env.RunOptions(nil))
	b.Must(err)
	b.Must(result.Close())
	b.Show(Plan)
	b.Tap("Confirm")
	b.Sees("Preview seen | Confirmed | Off")
	b.Tap("Turn on")
	s := stateOf(t, b)
	equal(t, []bool{s.Of("accounts").Paused, s.Of("partners").Paused}, []bool{false, true})

	b.Tap("More")
	b.TapNth("Move down", -1)
	equal(t, stateOf(t, b).Plan, rule.Names{"partners", "accounts"})
	for range 2 {
		b.Tap("More")
		b.TapNth("Take out of the plan", -1)
	}
	equal(t, len(stateOf(t, b).Plan), 0)
}

func TestTheHandoverPageIsShownAndSaved(t *testing.T) {
	b := uitest.New(t)
	b.AddAccounts()
	b.Show(Handover)
	b.Sees("Customers", b.Folder)
	for button, mark := range map[string]string{"Save as HTML": "Customers", "Save as PDF": "%PDF"} {
		path := filepath.Join(t.TempDir(), "page")
		b.Tap(button)
		b.GivePath(path)
		saved, err := os.ReadFile(path)
		b.Must(err)
		equal(t, bytes.Contains(saved, []byte(mark)), true)
	}
}

func TestTheListDoesNotSayActiveOverARejectedFile(t *testing.T) {
	b := uitest.New(t)
	b.AddAccounts()
	b.Show(Integrations)
	b.Sees("Active")
	b.Night("C1;Caff\xe8;Udine;;")
	b.Show(Integrations)
	b.Sees("File rejected")
	b.DoesNotSee("Active")
}

func TestContactsTypedInTheWindowShowOnTheHandoverPage(t *testing.T) {
	b := uitest.New(t)
	b.Show(Handover)
	b.Sees("Nobody has been named")
	b.Tap("Contacts and notes…")
	b.Write("Warehouse: ext. 12")
	b.Tap("Save")
	b.Sees("Warehouse: ext. 12")
	b.DoesNotSee("Nobody has been named")
}

func export(t *testing.T, b *uitest.Bench, form string) (path, text string) {
	path = filepath.Join(t.TempDir(), "nesso.yaml")
	b.Tap("Configuration")
	b.TapNth("Export…", -1)
	b.Tap(form)
	b.GivePath(path)
	saved, err := os.ReadFile(path)
	b.Must(err)
	return path, string(saved)
}

func TestAnExportIsImportedOnlyOnceAccepted(t *testing.T) {
	b := uitest.New(t)
	b.AddAccounts()
	b.Show(Handover)
	path, whole := export(t, b, "As it is")
	_, bare := export(t, b, "From the trial to real use")
	equal(t, []bool{strings.Contains(whole, b.Folder), strings.Contains(bare, b.Folder)}, []bool{true, false})

	b.Must(b.App.Engine.RemoveIntegration(t.Context(), "accounts"))
	importFile := func(path string) {
		b.Tap("Configuration")
		b.TapNth("Import…", -1)
		b.GivePath(path)
	}
	importFile(uitest.WriteLines(t, t.TempDir(), "bad.yaml", "version: 1", "conections: []"))
	b.Sees("Line 2")
	b.Tap("Close")
	importFile(path)
	b.Sees("Customers", "Nothing has been saved yet")
	equal(t, len(stateOf(t, b).Integrations), 0)
	b.Tap("Import it")
	equal(t, len(stateOf(t, b).Integrations), 1)
}

func settingsOf(t *testing.T, b *uitest.Bench) report.Settings {
	settings, err := b.App.Engine.Settings(t.Context())
	b.Must(err)
	return settings
}

func TestChoicesInSettingsApplyAtOnce(t *testing.T) {
	b := uitest.New(t)
	b.Show(Settings)
	b.Choose("Language", "Italiano")
	b.WentTo("Rebuild")
	b.Choose("Theme", "Dark")
	b.Tap("Turn on")
	b.Sees("Retry queue | On")
	b.Tap("Repeat a failed run soon")
	now := settingsOf(t, b)
	equal(t, []any{now.Language, now.Theme, now.RetryQueue, now.RetryFailed}, []any{report.Italian, "dark", true, true})
}

func TestATypedSettingIsCheckedBesideItsField(t *testing.T) {
	b := uitest.New(t)
	b.Show(Settings)
	b.Type("Requests to Espo at once", "99")
	b.Tap("Save")
	b.Sees("from 1 to 16")
	equal(t, b.Screen.Unsaved(), true)
	b.Type("Requests to Espo at once", "2")
	b.Tap("Save")
	equal(t, []any{settingsOf(t, b).Parallel, b.Screen.Unsaved()}, []any{2, false})
}

func TestTheAlertAddressIsTestedAndNeverShown(t *testing.T) {
	calls := 0
	chat := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { calls++ }))
	defer chat.Close()
	b := uitest.New(t)
	b.Show(Settings)
	b.Type("Chat address", chat.URL)
	b.Tap("Save")
	b.Tap("Send a test alert")
	b.Sees("set, in clear text", "Sent.")
	b.DoesNotSee(chat.URL)
	equal(t, []any{calls, b.Screen.Unsaved()}, []any{1, false})
	b.Tap("Remove it")
	equal(t, settingsOf(t, b).AlertURL, "")
}

func TestTheTestAlertSavesTheMailSettingsThatWereTyped(t *testing.T) {
	gone := httptest.NewServer(nil)
	gone.Close()
	b := uitest.New(t)
	b.Show(Settings)
	b.Type("Mail server", gone.Listener.Addr().String())
	b.Type("Mail user", "nesso@example.com")
	b.Type("Mail password", "hunter2")
	b.Tap("Send a test alert")
	b.Sees("Give one in “Recipients”")
	b.Type("Recipients", "anna@example.com")
	b.Type("Morning mail at", "7.30")
	b.Tap("Send a test alert")
	b.Sees("cannot be reached", "set, in clear text")
	b.DoesNotSee("hunter2")
	saved := settingsOf(t, b)
	equal(t, []any{saved.MorningMail, saved.AlertDesktop, b.Screen.Unsaved()}, []any{"07:30", true, false})
}

func TestSecretsAreNotSealedWithoutAKey(t *testing.T) {
	b := uitest.New(t)
	b.Show(Settings)
	b.Tap("Move the secrets…")
	b.Tap("Sealed in the data file")
	b.Sees("NESSO_SECRET_KEY is not set")
}

func TestABackupIsADataFileAndReplacesOneWhenTold(t *testing.T) {
	b, folder := uitest.New(t), t.TempDir()
	fresh, old := filepath.Join(folder, "copy.db"), uitest.WriteLines(t, folder, "old.db", "old")
	b.Must(b.App.Engine.Set(t.Context(), "model_key", "hunter2"))
	b.Show(Settings)
	b.Tap("Save a copy…")
	b.GivePath(fresh)
	b.Tap("Include the secrets that are in clear text")
	b.Tap("Save a copy…")
	b.GivePath(old)
	b.Tap("Replace")
	for _, path := range []string{fresh, old} {
		saved, err := os.ReadFile(path)
		b.Must(err)
		equal(t, bytes.HasPrefix(saved, []byte("SQLite")), true)
		equal(t, bytes.Contains(saved, []byte("hunter2")), path == old)
	}
	left, _ := os.ReadDir(folder)
	equal(t, len(left), 2)
}
