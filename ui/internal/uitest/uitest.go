// Package uitest drives screens in Fyne's test driver, over a real App and the practice CRM.
// All work is done on the test's goroutine, so nothing is waited for. Its tests must not be parallel.
package uitest

import (
	"context"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"nesso/app"
	"nesso/app/sandbox"
	"nesso/engine/practice"
	"nesso/engine/report"
	"nesso/engine/rule"
	"nesso/ui/internal/keyboard"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
	"nesso/ui/internal/screen"
)

// Bench is a window of 1024×700, less the sidebar, that shows one screen at a time, in English.
type Bench struct {
	*Person
	App   *app.App
	Clock *Clock
	// Env is the current screen's. Set its Lang before Show for Italian.
	Env    *screen.Env
	Screen screen.Screen
	// Went lists the moves that screens have asked for, such as "Preview(accounts, )". None is carried out.
	Went []string
	// Folder is where the integration of AddAccounts looks for files.
	Folder string

	tb    testing.TB
	leave func()
}

// New opens practice data, whose CRM is prepared and connected.
func New(t testing.TB) *Bench { return open(t, true) }

// NewUnconnected opens real data with no Espo yet. See ServeCRM.
func NewUnconnected(t testing.TB) *Bench { return open(t, false) }

func open(t testing.TB, practising bool) *Bench {
	t.Helper()
	Isolate(t)
	clock := &Clock{}
	a, err := app.Open(t.Context(), app.Options{Home: t.TempDir(), Practice: practising, Now: clock.Now, Sleep: NoSleep})
	if err != nil {
		t.Fatal(err)
	}
	window := NewWindow(t)
	window.Resize(fyne.NewSize(820, 640))
	b := &Bench{Person: Use(t, window), App: a, Clock: clock, Folder: t.TempDir(), tb: t, leave: func() {}}
	if practising {
		b.Folder = a.Practice().Files()
	}
	b.Env = &screen.Env{App: a, Window: window, Lang: report.English, Go: recorder{b}, Runner: screen.NewRunner(nil)}
	b.Keys = keyboard.New(window.Canvas())
	b.Keys.Screen, b.Keys.Escape = window.Content, func() { b.Env.Escape(window.Content()) }
	t.Cleanup(func() {
		b.leave()
		if err := a.Close(); err != nil {
			t.Error(err)
		}
	})
	return b
}

// Isolate keeps a test from the machine's own secret key, Docker and files.
func Isolate(t testing.TB) {
	t.Setenv("NESSO_SECRET_KEY", "")
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	t.Setenv("DOCKER_HOST", "unix://"+filepath.Join(home, "no-docker"))
}

// NewWindow starts a test application in Nesso's light theme, and gives its window.
func NewWindow(t testing.TB) fyne.Window {
	application := test.NewTempApp(t)
	application.Settings().SetTheme(look.Theme("light"))
	window := application.NewWindow("Nesso")
	window.SetPadded(false)
	return window
}

// NoSleep is a clock's Sleep that returns at once.
func NoSleep(ctx context.Context, _ time.Duration) error { return ctx.Err() }

// ServeCRM serves an empty, unprepared practice CRM, to stand for a company's own Espo. Its login is admin, admin.
func ServeCRM(t testing.TB) *httptest.Server {
	t.Helper()
	crm, err := practice.New(practice.Options{})
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(crm)
	t.Cleanup(server.Close)
	return server
}

// Show leaves the current screen and shows another, with its jobs and toasts.
func (b *Bench) Show(build func(*screen.Env) screen.Screen) {
	b.leave()
	env, end := b.Env.ForScreen()
	b.Env, b.Screen = env, screen.Screen{}
	built := build(env)
	b.Screen = built
	b.leave = func() {
		end()
		if built.Close != nil {
			built.Close()
		}
	}
	size := env.Window.Canvas().Size()
	env.Window.SetContent(kit.Ringed(kit.Slot(kit.Frame(0, built.Content, built.Content, env.Footer), env.Toasts)))
	env.Window.Resize(size)
	if built.Focus != nil {
		env.Window.Canvas().Focus(built.Focus)
	}
}

// WentTo fails unless the last move that was asked for is this one.
func (b *Bench) WentTo(move string) {
	b.tb.Helper()
	if len(b.Went) == 0 || b.Went[len(b.Went)-1] != move {
		b.tb.Fatalf("the moves were %q, want the last to be %q", b.Went, move)
	}
}

// Must fails on an error.
func (b *Bench) Must(err error) {
	b.tb.Helper()
	if err != nil {
		b.tb.Fatal(err)
	}
}

// Header is the first line of the files that the integration of AddAccounts reads.
const Header = "code;name;city;vat;note"

// AddAccounts saves the integration "accounts", named Customers, on the folder connection "erp". The name is
// required, Espo owns the note, and rows that disappear are closed. Each change is applied before it is saved.
func (b *Bench) AddAccounts(changes ...func(*rule.Integration)) {
	b.tb.Helper()
	in := rule.Integration{
		ID: "accounts", Name: "Customers", Connection: "erp", Entity: "Account", Identity: rule.Names{"code"},
		Mapping: []rule.MappingRow{
			{Column: "name", Field: "name", Required: true},
			{Column: "city", Field: "billingAddressCity"},
			{Column: "vat", Field: "cVatNumber"},
			{Column: "note", Field: "description", Owner: rule.OwnerEspo},
		},
		Close: &rule.Close{Field: "cStatus", Closed: "Closed", Open: "Active"},
	}
	for _, change := range changes {
		change(&in)
	}
	b.Must(b.App.Engine.Save(b.tb.Context(), rule.Config{
		Version:      rule.Version,
		Connections:  []rule.Connection{{ID: "erp", Kind: rule.Folder, Path: b.Folder, SettleSeconds: new(0)}},
		Integrations: []rule.Integration{in},
	}, false))
}

// WriteLines writes a text file and gives its path.
func WriteLines(t testing.TB, folder, name string, lines ...string) string {
	t.Helper()
	path := filepath.Join(folder, name)
	if err := os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// Arrive puts a file with Header and some rows in the folder.
func (b *Bench) Arrive(rows ...string) string {
	b.tb.Helper()
	return WriteLines(b.tb, b.Folder, "customers.csv", append([]string{Header}, rows...)...)
}

// Night has a file arrive and runs it, away from the window.
func (b *Bench) Night(rows ...string) {
	b.tb.Helper()
	b.night(b.tb.Context(), nil, rows)
}

// StoppedNight is a Night that is cancelled as it starts to write.
func (b *Bench) StoppedNight(rows ...string) {
	b.tb.Helper()
	ctx, cancel := context.WithCancel(b.tb.Context())
	defer cancel()
	b.night(ctx, func(p report.Progress) {
		if p.Step.Code == "step.writing" {
			cancel()
		}
	}, rows)
}

func (b *Bench) night(ctx context.Context, progress func(report.Progress), rows []string) {
	b.tb.Helper()
	b.Clock.Add(time.Minute)
	b.Arrive(rows...)
	result, err := b.App.Engine.Run(ctx, "accounts", b.Env.RunOptions(progress))
	b.Must(err)
	b.Must(result.Close())
}

// Account reads the practice CRM's account of a name.
func (b *Bench) Account(name string) sandbox.Record {
	b.tb.Helper()
	fields := []string{"name", "billingAddressCity", "description", "cStatus", "cExternalKey"}
	records, _, err := b.App.Practice().Records(b.tb.Context(), "Account", fields, name, 0, 2)
	b.Must(err)
	if len(records) != 1 {
		b.tb.Fatalf("%d accounts are named %q, want one", len(records), name)
	}
	return records[0]
}

// Edit changes one field of an account, as a person in the CRM would.
func (b *Bench) Edit(name, field, value string) {
	b.tb.Helper()
	b.Must(b.App.Practice().Edit(b.tb.Context(), "Account", b.Account(name).ID, map[string]string{field: value}))
}

// recorder is a Navigator that only takes notes.
type recorder struct{ b *Bench }

func (r recorder) note(move string) { r.b.Went = append(r.b.Went, move) }

func (r recorder) Home()                             { r.note("Home") }
func (r recorder) Integrations()                     { r.note("Integrations") }
func (r recorder) EditIntegration(id string)         { r.note("EditIntegration(" + id + ")") }
func (r recorder) EditFor(id, file string)           { r.note("EditFor(" + id + ", " + file + ")") }
func (r recorder) NewIntegration(file string)        { r.note("NewIntegration(" + file + ")") }
func (r recorder) Preview(id, file string)           { r.note("Preview(" + id + ", " + file + ")") }
func (r recorder) Check(id, file string)             { r.note("Check(" + id + ", " + file + ")") }
func (r recorder) Run(id string)                     { r.note("Run(" + id + ")") }
func (r recorder) ReviewOf(id string)                { r.note("ReviewOf(" + id + ")") }
func (r recorder) Find(text string)                  { r.note("Find(" + text + ")") }
func (r recorder) Customer(id, key string)           { r.note("Customer(" + id + ", " + key + ")") }
func (r recorder) Entry(entry int64)                 { r.note(fmt.Sprintf("Entry(%d)", entry)) }
func (r recorder) EditConnection(id string)          { r.note("EditConnection(" + id + ")") }
func (r recorder) PrepareEspo(entity string, _ bool) { r.note("PrepareEspo(" + entity + ")") }
func (r recorder) ResetPractice()                    { r.note("ResetPractice") }
func (r recorder) Journal()                          { r.note("Journal") }
func (r recorder) Plan()                             { r.note("Plan") }
func (r recorder) Settings()                         { r.note("Settings") }
func (r recorder) Trial()                            { r.note("Trial") }
func (r recorder) Demo()                             { r.note("Demo") }
func (r recorder) PlayDemo(practise bool)            { r.note(fmt.Sprintf("PlayDemo(%t)", practise)) }
func (r recorder) FirstFile()                        { r.note("FirstFile") }
func (r recorder) ConnectEspo()                      { r.note("ConnectEspo") }
func (r recorder) Records()                          { r.note("Records") }
func (r recorder) UsePractice(on bool)               { r.note(fmt.Sprintf("UsePractice(%t)", on)) }
func (r recorder) Rebuild()                          { r.note("Rebuild") }

func (r recorder) ReviewList(id string, list report.List, key string) {
	r.note("ReviewList(" + strings.TrimSuffix(id+", "+string(list)+", "+key, ", ") + ")")
}

func (r recorder) Accept(id, shown string, expectAgain bool) {
	r.note(fmt.Sprintf("Accept(%s, %s, %t)", id, shown, expectAgain))
}

func (r recorder) Refresh() {
	if r.b.Screen.Refresh != nil {
		r.b.Screen.Refresh()
	}
}

func (r recorder) LookAlikes(id, file, key string, _ func()) {
	r.note("LookAlikes(" + id + ", " + file + ", " + key + ")")
}
