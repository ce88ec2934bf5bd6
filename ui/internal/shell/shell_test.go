package shell_test

import (
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"nesso/app"
	"nesso/engine/report"
	"nesso/engine/rule"
	"nesso/ui/internal/shell"
	"nesso/ui/internal/uitest"
)

// open starts the whole window on an empty data folder.
func open(t *testing.T) (*shell.Shell, *uitest.Person) {
	t.Helper()
	uitest.Isolate(t)
	options := app.Options{Home: t.TempDir(), Sleep: uitest.NoSleep}
	data, err := app.Open(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	window := uitest.NewWindow(t)
	s := shell.New(window, data, shell.Options{Data: options, Language: report.English})
	window.Resize(fyne.NewSize(1024, 700))
	t.Cleanup(func() {
		if err := s.Close(); err != nil {
			t.Error(err)
		}
	})
	p := uitest.Use(t, window)
	p.Keys = s.Keyboard()
	return s, p
}

// connect leaves the question for the first file unanswered.
func connect(t *testing.T, p *uitest.Person) *httptest.Server {
	t.Helper()
	crm := connectUntilAsked(t, p)
	p.Tap("Cancel")
	return crm
}

func connectUntilAsked(t *testing.T, p *uitest.Person) *httptest.Server {
	t.Helper()
	crm := uitest.ServeCRM(t)
	p.Tap("Connect")
	p.Type("Espo's address", crm.URL)
	p.Type("Password", "admin")
	p.Tap("Continue")
	p.Tap("Add and connect")
	return crm
}

// exported writes a file that is old enough to count as steady.
func exported(t *testing.T, folder string, age time.Duration, rows ...string) string {
	t.Helper()
	path := uitest.WriteLines(t, folder, "customers.csv", append([]string{"Code;Company name;City;Notes"}, rows...)...)
	if err := os.Chtimes(path, time.Time{}, time.Now().Add(-age)); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestFromFirstStartToTheHandoverPage(t *testing.T) {
	const mostClicks = 6
	s, p := open(t)
	folder, _ := os.UserHomeDir()
	exported(t, folder, 2*time.Hour, "C1;Alba;Udine;Call Monday", "C2;Bora;Trieste;", "C3;Carso;Forl\xec;")
	connectUntilAsked(t, p)
	p.Tap("customers.csv")
	p.Sees("read as Windows (ANSI). Check that these words are right: Forlì.", "with the code in Code, and uses 4 of the 4 columns")
	p.Tap("Save and preview")
	p.Sees("› Preview", "3 | New", "Forlì")
	if p.Clicks > mostClicks {
		t.Errorf("the first preview took %d clicks", p.Clicks)
	}
	p.Tap("Edit the integration")
	p.Tap("4")
	p.Tap("Close the records whose rows disappear")
	p.Tap("Save and preview")
	p.Tap("Run now")
	p.Tap("Not now")
	p.Sees("The run has finished.")

	p.Tap("Back to Home")
	s.Drop(exported(t, folder, time.Hour, "C1;Alba;;Pays late", "C2;Bora;Trieste;"))
	p.Sees("Udine | (will be cleared)")
	p.Tap("Run now")
	p.Sees("To review | 2")

	p.Tap("Review them")
	p.Tap("Keep source")
	p.Tap("To close")
	p.Tap("Close 1 record")
	p.Sees("1 record closed", "To review | Journal")

	p.Tap("Journal")
	p.Tap("Undo the last run…")
	p.Tap("Put the values back")
	p.Sees("2 fields put back")
	p.Tap("Leave it on")

	page := filepath.Join(t.TempDir(), "handover.html")
	p.Tap("Handover")
	p.Tap("Save as HTML")
	p.GivePath(page)
	if content, err := os.ReadFile(page); err != nil || !strings.Contains(string(content), "Company name") {
		t.Errorf("the handover page does not name the mapped columns: %v", err)
	}
}

func TestTheDemoPlaysWithOneClickFromTheFirstStart(t *testing.T) {
	_, p := open(t)
	p.Tap("See the demo")
	p.Sees("Practice mode.", "Night two, before and after", "Paga in ritardo | Richiamare lunedì", "Now try your own file")
}

func TestTheTopBarSaysWhetherEspoAnswersAndHoldsTheWriteSwitch(t *testing.T) {
	s, p := open(t)
	p.Sees("No Espo connected yet")
	crm := connect(t, p)
	p.Sees(strings.TrimPrefix(crm.URL, "http://")+" | Answers", "Writes allowed")
	p.Tap("Stop writes")
	if overview, _ := s.Env().App.Engine.Overview(t.Context()); !overview.WritesStopped {
		t.Error("writes were not stopped")
	}
	p.Sees("Writes stopped")
	p.Tap("Allow writes")
	p.Sees("Writes allowed")

	crm.Close()
	s.Rebuild()
	p.Sees("Not connected", "Try again", "Choose your file…")
}

func TestPracticeHasItsBannerAndKeepsApartFromRealWork(t *testing.T) {
	s, p := open(t)
	p.Tap("Start practising")
	p.Sees("Practice mode.", "Practice records", "See the demo")
	p.Tap("Stop writes")
	p.Tap("Leave practice")
	p.Sees("Welcome to Nesso", "Writes allowed")
	p.DoesNotSee("Practice mode.", "Practice records")

	s.UsePractice(true)
	p.Sees("Writes stopped")
	p.Tap("Start again…")
	p.Tap("Erase and start again")
	p.Sees("Practice mode.", "Writes allowed")
}

func TestALanguageThatIsChosenHoldsAtOnceAndInPractice(t *testing.T) {
	_, p := open(t)
	p.Tap("Continua in italiano")
	p.Sees("Benvenuto in Nesso", "Da rivedere")
	p.Tap("Inizia a esercitarti")
	p.Sees("Esercitazione.")
}

func TestLeavingUnsavedWorkAsksFirst(t *testing.T) {
	s, p := open(t)
	s.UsePractice(true)
	s.Drop(exported(t, t.TempDir(), time.Hour, "C1;Alba;Udine;"))
	p.Tap("Journal")
	p.Press(fyne.KeyEscape)
	p.Sees("Save as a draft")
	if len(s.Losing()) == 0 {
		t.Error("quitting would not mention the unsaved integration")
	}
	p.Tap("Journal")
	p.Tap("Leave without saving")
	p.Sees("No runs yet")
}

func TestAFileDroppedBeforeConnectingSaysWhatComesFirst(t *testing.T) {
	s, p := open(t)
	s.Drop("customers.csv")
	p.Sees("Choose one of the three ways to start")
}

func TestAFileFromElsewhereStaysInHandWhileItsIntegrationIsEdited(t *testing.T) {
	s, p := open(t)
	s.UsePractice(true)
	s.Drop(exported(t, t.TempDir(), time.Hour, "C1;Alba;Udine;"))
	p.Tap("Save and preview")
	s.Drop(exported(t, t.TempDir(), time.Minute, "C2;Bora;Trieste;"))
	p.Tap("Edit the integration")
	p.Sees("Bora")
	p.Tap("Save and preview")
	p.Sees("C2 | Bora | New")
}

func TestPracticeIsStillWithinReachOnceAnEspoIsConnected(t *testing.T) {
	_, p := open(t)
	connect(t, p)
	p.Tap("Settings")
	p.Tap("Practise without Espo")
	p.Sees("Practice mode.")
}

func TestEnterInTheAddressGoesOnToThePassword(t *testing.T) {
	s, p := open(t)
	p.Tap("Connect")
	canvas := s.Env().Window.Canvas()
	canvas.Focused().TypedKey(&fyne.KeyEvent{Name: fyne.KeyReturn})
	if entry, ok := canvas.Focused().(*widget.Entry); !ok || !entry.Password {
		t.Error("the password does not have the keyboard")
	}
	p.DoesNotSee("Fill this in.")
}

func TestARemedyIsAButtonAfterARunOnHomeAndInTheJournal(t *testing.T) {
	s, p := open(t)
	connect(t, p)
	folder := t.TempDir()
	exported(t, folder, time.Hour, "C1;Alba;Udine;")
	err := s.Env().App.Engine.Save(t.Context(), rule.Config{
		Version:     rule.Version,
		Connections: []rule.Connection{{ID: "erp", Name: "The ERP's folder", Kind: rule.Folder, Path: folder}},
		Integrations: []rule.Integration{{
			ID: "leads", Name: "Fair leads", Connection: "erp", Entity: "Lead", Identity: rule.Names{"Code"},
			Mapping: []rule.MappingRow{{Column: "Company name", Field: "lastName"}},
		}},
	}, false)
	if err != nil {
		t.Fatal(err)
	}
	for _, show := range []func(){func() { s.Run("leads") }, s.Home, func() { s.Journal(); p.Tap("Fair leads") }} {
		show()
		p.Sees("Lead")
		p.DoesNotSee("nesso espo")
		p.Tap("Prepare Espo…")
	}
	p.Type("Password", "admin")
	p.Tap("Continue")
	p.Tap("Add and connect")
	p.Tap("Run now")
	p.Tap("Not now")
	p.Sees("1 | New")

	s.Env().ShowError(report.Say("source.sftp_no_secret").Offer(report.SetSecret, "erp"))
	p.Tap("Set the secret…")
	p.Sees("The ERP's folder", "Save")
}
