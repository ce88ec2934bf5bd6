package editor

import (
	"path"
	"path/filepath"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"
	"github.com/google/go-cmp/cmp"
	"github.com/xuri/excelize/v2"

	"nesso/engine"
	"nesso/engine/report"
	"nesso/engine/rule"
	"nesso/ui/internal/screen"
	"nesso/ui/internal/uitest"
)

// desk is a bench with the editor on it.
type desk struct {
	*uitest.Bench
	t *testing.T
}

func newDesk(t *testing.T) desk { return desk{uitest.New(t), t} }

func (d desk) open(id, file string) {
	d.Show(func(env *screen.Env) screen.Screen { return New(env, id, file) })
}

func (d desk) customers(lines ...string) string {
	if lines == nil {
		lines = []string{"Codice;Ragione sociale;Città;Xq", "C001;Nord Est;trieste;buon cliente", "C002;Alba;udine;"}
	}
	return uitest.WriteLines(d.t, d.Folder, "clienti_20260403.csv", lines...)
}

// editAccounts opens the bench's own integration on a step.
func (d desk) editAccounts(step string, changes ...func(*rule.Integration)) {
	d.AddAccounts(changes...)
	d.Arrive("C001;Nord Est;Trieste;;Pays late")
	d.open("accounts", "")
	d.Tap(step)
}

func (d desk) config() rule.Config {
	config, err := d.App.Engine.Config(d.t.Context())
	d.Must(err)
	return config
}

func (d desk) saved() rule.Integration {
	d.t.Helper()
	all := d.config().Integrations
	if len(all) == 0 {
		d.t.Fatalf("nothing is saved. The screen reads:\n%s", d.Reads())
	}
	return all[len(all)-1]
}

func (d desk) state() report.IntegrationState {
	overview, err := d.App.Engine.Overview(d.t.Context())
	d.Must(err)
	return overview.Integrations[0]
}

func (d desk) finish() {
	d.t.Helper()
	d.Tap("When and rules")
	d.Tap("Save and preview")
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestAFileIsPreviewedInFourClicks(t *testing.T) {
	d := newDesk(t)
	file := d.customers()
	d.open("", file)
	practiceFiles := filepath.Join(d.App.Home(), "practice", "files")
	d.Sees("elaborati", practiceFiles, "Nord Est", "Italy")
	d.Tap("Next")
	d.Sees("Account", "Codice | C001 · C002")
	d.Tap("Next")
	d.Tap("Next")
	d.Tap("Save and preview")

	d.WentTo("Preview(clienti, " + file + ")")
	equal(t, d.Clicks, 4)
	equal(t, d.Screen.Unsaved(), false)
	equal(t, d.config().Connections, []rule.Connection{{ID: "clienti", Name: "Clienti", Kind: rule.Folder, Path: practiceFiles, Pattern: "clienti_[0-9]*.csv"}})
	in := d.saved()
	equal(t, []any{in.Draft, in.Entity, in.Identity, in.Locale, in.Cadence}, []any{false, "Account", rule.Names{"Codice"}, "it-IT", rule.Cadence("")})
	equal(t, mapped(in.Mapping), []rule.MappingRow{{Column: "Ragione sociale", Field: "name", Required: true}, {Column: "Città", Field: "billingAddressCity"}})
}

func TestTheLocaleFollowsTheHeadersUntilAPersonChoosesOne(t *testing.T) {
	d := newDesk(t)
	d.open("", d.customers("Customer code;Company Name;Phone", "C001;Acme;020 7946 0000"))
	d.Sees("United Kingdom")
	d.Screen.Drop(d.customers())
	d.Sees("Italy")
	d.Choose("Numbers, dates, phones", "Germany: 1.234,50 · 31.12.2025 · +49")
	d.Screen.Drop(d.customers())
	d.finish()
	equal(t, d.saved().Locale, "de-DE")
}

func TestPracticeLeavesTheChosenFileForTheRealWork(t *testing.T) {
	d := newDesk(t)
	d.Folder = t.TempDir()
	file := d.customers()
	d.open("", file)
	d.Sees("stays where it is")
	d.finish()
	result, err := d.App.Engine.Run(t.Context(), d.saved().ID, engine.RunOptions{File: file})
	d.Must(err)
	defer result.Close()
	equal(t, result.Counts, report.Counts{Create: 2})
	left, err := filepath.Glob(filepath.Join(d.Folder, "*"))
	d.Must(err)
	equal(t, left, []string{file})
}

func TestThePatternTakesAFilesSuccessorsAndNotItsNeighbours(t *testing.T) {
	for _, c := range []struct{ file, next, neighbour, name string }{
		{"clienti.csv", "clienti.csv", "clienti_sedi.csv", "Clienti"},
		{"clienti_2026-04-03.csv", "clienti_2026-04-04.csv", "clienti_sedi_2026-04-03.csv", "Clienti"},
		{"20260403 listino b2b.xlsx", "20260404 listino b2b.xlsx", "20260404 listino b3b.xlsx", "Listino b2b"},
		{"export[1].csv", "export[1].csv", "export1.csv", "Export[1]"},
	} {
		pattern := patternFor(c.file)
		takes := func(name string) bool { matched, _ := path.Match(pattern, name); return matched }
		equal(t, []any{takes(c.file), takes(c.next), takes(c.neighbour), nameFor(c.file)}, []any{true, true, false, c.name})
	}
}

func TestAnUnreadableFileIsMendedBesideItsSample(t *testing.T) {
	d := newDesk(t)
	d.open("", d.customers("Codice;Ragione sociale;Citt\x85", "C001;Caff\x8a Centrale;Forl\x8d"))
	d.Tap("Next")
	d.Sees("cannot be read in this encoding", "cannot be read yet")
	d.Choose("", "DOS (850)")
	d.Sees("Caffè Centrale")
	d.finish()
	equal(t, d.config().Connections[0].Encoding, "cp850")
	equal(t, mapped(d.saved().Mapping)[1], rule.MappingRow{Column: "Città", Field: "billingAddressCity"})
}

func TestAnotherSheetIsProposedAfresh(t *testing.T) {
	d, book := newDesk(t), excelize.NewFile()
	d.Must(book.SetSheetRow("Sheet1", "A1", &[]string{"Codice", "Ragione sociale"}))
	d.Must(book.SetSheetRow("Sheet1", "A2", &[]string{"C001", "Alba"}))
	_, err := book.NewSheet("Persone")
	d.Must(err)
	d.Must(book.SetSheetRow("Persone", "A1", &[]string{"Codice", "Nome", "Cognome"}))
	d.Must(book.SetSheetRow("Persone", "A2", &[]string{"P1", "Ada", "Neri"}))
	file := filepath.Join(d.Folder, "export.xlsx")
	d.Must(book.SaveAs(file))

	d.open("", file)
	d.Sees("Alba")
	d.Choose("", "Persone")
	d.Sees("Neri")
	d.finish()
	equal(t, []string{d.saved().Entity, d.config().Connections[0].Sheet}, []string{"Contact", "Persone"})
}

func TestTheFilesCanComeFromAnotherFolder(t *testing.T) {
	d, other := newDesk(t), t.TempDir()
	file := d.customers()
	d.open("", file)
	d.Tap("Another folder…")
	d.Type("Folder", "")
	d.Tap("Apply")
	d.Sees("Give the folder where the files arrive.")
	d.Type("Folder", other)
	d.Tap("Apply")
	d.finish()
	equal(t, d.config().Connections[0].Path, other)
	d.WentTo("Preview(clienti, " + file + ")")
}

func TestAFileThatAnotherIntegrationTakesIsPreviewedThere(t *testing.T) {
	d := newDesk(t)
	file := d.customers()
	d.open("", file)
	d.finish()
	d.Went = nil
	d.open("", file)
	d.Sees("already takes these files")
	d.Tap("Preview")
	d.WentTo("Preview(clienti, " + file + ")")
}

func TestNextStopsAtAProblemAndADraftDoesNot(t *testing.T) {
	d := newDesk(t)
	d.open("", "")
	equal(t, d.Screen.Unsaved(), false)
	d.Tap("Next")
	d.Sees("Choose the connection to use.")
	d.Tap("Record and code")
	d.Type("Name", "Price list")
	equal(t, d.Screen.Unsaved(), true)
	d.finish()
	d.Sees("Choose the connection to use.")
	d.Tap("Save as a draft")
	equal(t, []any{d.saved().ID, d.saved().Draft}, []any{"price-list", true})
}

func TestANewDraftNeverReplacesAnotherIntegration(t *testing.T) {
	d := newDesk(t)
	d.AddAccounts()
	d.open("", "")
	d.Tap("Record and code")
	d.Tap("Prefix of the keys")
	d.Type("Prefix", "accounts")
	d.Tap("Save as a draft")
	d.Sees("Two integrations have the id accounts")
	equal(t, d.saved().Name, "Customers")
}

func TestLookingThroughEveryStepChangesNothing(t *testing.T) {
	d := newDesk(t)
	d.editAccounts("Source", func(in *rule.Integration) {
		in.Cadence, in.Locale, in.TimeZone, in.NoBulk = "0 6,13 * * 1-6", "de-CH", "UTC", true
		in.Expect, in.Only = &rule.Expect{By: "07:30"}, &rule.Only{Column: "CITY", Equals: "Trieste"}
		in.Visibility, in.MatchBy = &rule.Visibility{Team: "Sales", Owner: rule.OwnerSource}, rule.Names{"name"}
		in.WriteBack, in.WriteFields = true, rule.Names{"note"}
	})
	before := d.saved()
	for range 3 {
		d.Tap("Next")
	}
	equal(t, d.Screen.Unsaved(), false)
	d.Tap("Save")
	d.WentTo("Integrations")
	equal(t, d.saved(), before)
}

func TestAnotherIdentityNeedsAConfirmationOnceThereAreKeys(t *testing.T) {
	d := newDesk(t)
	d.AddAccounts()
	d.Night("C001;Nord Est;Trieste;;")
	d.open("accounts", "")
	d.Tap("Record and code")
	d.Choose("Column with the code", "name")
	d.Tap("Save")
	d.Sees("may create them again")
	d.Tap("Cancel")
	equal(t, d.saved().Identity, rule.Names{"code"})
	d.Tap("Save")
	d.Tap("Change it and save")
	equal(t, d.saved().Identity, rule.Names{"name"})
}

func TestAnAutomaticIntegrationStartsPausedAndKeepsItsRules(t *testing.T) {
	d := newDesk(t)
	d.open("", d.customers())
	d.Tap("When and rules")
	d.Choose("It runs", "Monday to Friday at…")
	d.Type("02:00", "25")
	d.Tap("Save and preview")
	d.Sees("hours and minutes")
	d.Type("02:00", "6.30")
	d.Tap("Close the records whose rows disappear")
	d.Type("10", "25")
	d.Tap("Warn me when the data is late")
	d.Tap("Fri")
	d.Tap("Read mode")
	d.Type("Hours to note", "48")
	d.Tap("Team and assignee")
	d.Choose("Column with the assignee", "Xq")
	d.Tap("Save and preview")

	in := d.saved()
	equal(t, in.Cadence, "30 6 * * 1-5")
	equal(t, in.Close, &rule.Close{Field: "cStatus", Closed: "Closed", Open: "Active", AskOver: new(25)})
	equal(t, in.Expect, &rule.Expect{By: "07:00", Days: rule.Names{"mon", "tue", "wed", "thu"}})
	equal(t, in.Visibility, &rule.Visibility{UserColumn: "Xq"})
	equal(t, []any{in.ReadHours, d.state().ReadMode, d.state().Paused}, []any{"48", true, true})
}

func TestAnOutboundIntegrationIsMadeWithItsConnection(t *testing.T) {
	d := newDesk(t)
	d.open("", "")
	d.Choose("Records travel", "Out of Espo, to another system")
	d.Tap("New…")
	d.Tap("Web address")
	d.Type("Name", "Shop")
	d.Type("Address", "https://shop.example.com/customers")
	d.Tap("Save the connection")
	d.Tap("Next")
	d.Choose("Records that leave", "Account")
	d.Tap("Next")
	d.Tap("Add a field…")
	d.Type("Type to find a field", "name")
	uitest.Find[*widget.Entry](d.Person)[0].TypedKey(&fyne.KeyEvent{Name: fyne.KeyReturn})
	d.Type("Name", "key")
	d.Tap("Next")
	d.Sees("already carries the record's key")
	d.Type("Name", "company")
	d.Tap("Next")
	d.Tap("Less usual rules")
	d.Tap("Portal filter")
	d.Type("Team", "Resellers")
	d.Tap("Save and preview")

	in := d.saved()
	equal(t, []any{in.Direction, in.Connection, in.Mapping}, []any{rule.Outbound, "shop", []rule.MappingRow{{Column: "company", Field: "name"}}})
	equal(t, in.Portal, &rule.Portal{Enabled: true, Entity: "Account", Team: "Resellers"})
}

func TestWithNoEspoTheEditorSaysSoAndKeepsADraft(t *testing.T) {
	d := desk{uitest.NewUnconnected(t), t}
	d.open("", d.customers())
	d.Tap("Next")
	d.Sees("No EspoCRM is connected yet")
	d.Tap("Save as a draft")
	equal(t, d.saved().Draft, true)
}

func TestACompleteProposalIsPreviewedFromTheFirstStep(t *testing.T) {
	d := newDesk(t)
	d.open("", "")
	d.DoesNotSee("Save and preview")
	file := d.customers()
	d.open("", file)
	d.Tap("Save and preview")
	d.WentTo("Preview(clienti, " + file + ")")
}

func TestAWorkbookThatLacksTheSavedSheetOffersItsOwn(t *testing.T) {
	d, book := newDesk(t), excelize.NewFile()
	d.Must(book.SetSheetRow("Sheet1", "A1", &[]string{"code", "name"}))
	d.Must(book.SetSheetRow("Sheet1", "A2", &[]string{"C001", "Nord Est"}))
	file := filepath.Join(d.Folder, "clienti.xlsx")
	d.Must(book.SaveAs(file))
	d.AddAccounts()
	conn := d.config().Connections[0]
	conn.Sheet = "Renamed"
	d.Must(d.App.Engine.Save(t.Context(), rule.Config{Connections: []rule.Connection{conn}}, false))
	d.open("accounts", "")
	d.Sees("has no sheet")
	d.Choose("", "Sheet1")
	d.Sees("Nord Est")
}
