package engine_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"nesso/engine"
	"nesso/engine/internal/crm"
	"nesso/engine/internal/espotest"
	"nesso/engine/report"
	"nesso/engine/rule"
)

const header = "code;name;city;vat;note"

// lenient is the guard for tests that change most of their rows on purpose.
var lenient = &rule.Guard{AskOver: new(1_000_000)}

// world is an engine with one integration, its folder and a CRM.
type world struct {
	*engine.Engine
	t       *testing.T
	ctx     context.Context
	crm     *espotest.CRM
	traffic *espotest.Transport
	// ahead is how far the engine's clock has been moved.
	ahead *atomic.Int64
	conn  rule.Connection
	in    rule.Integration
}

// scenario runs a test on the real Espo if there is one, and otherwise on both practice versions.
func scenario(t *testing.T, test func(*world), options ...espotest.Option) {
	t.Helper()
	espotest.EachVersion(t, func(t *testing.T, crm *espotest.CRM) { test(newWorld(t, crm)) }, options...)
}

func newWorld(t *testing.T, crm *espotest.CRM) *world {
	t.Helper()
	w := &world{t: t, ctx: t.Context(), crm: crm, traffic: &espotest.Transport{}, ahead: &atomic.Int64{}}
	w.conn = rule.Connection{ID: "erp", Kind: rule.Folder, Path: t.TempDir(), SettleSeconds: new(0)}
	w.in = usualIntegration(crm.Unique("t"))
	crm.OwnKeys("Account", w.in.ID)
	w.startAfresh()
	return w
}

func usualIntegration(id string) rule.Integration {
	return rule.Integration{
		ID: id, Connection: "erp", Entity: "Account", Identity: rule.Names{"code"}, NoBulk: true,
		Mapping: []rule.MappingRow{
			{Column: "name", Field: "name", Required: true},
			{Column: "city", Field: "billingAddressCity"},
			{Column: "vat", Field: "cVatNumber"},
			{Column: "note", Field: "description", Owner: rule.OwnerEspo},
		},
		Close: &rule.Close{Field: "cStatus", Closed: "Closed", Open: "Active"},
	}
}

// startAfresh gives the world an empty data folder.
func (w *world) startAfresh() {
	w.t.Helper()
	w.open(w.t.TempDir(), "")
	_, err := w.Connect(w.ctx, w.crm.URL, w.crm.Prepare().APIKey, "")
	w.must(err)
	w.save()
}

func (w *world) open(dir, secretKey string) {
	w.t.Helper()
	e, err := engine.Open(w.ctx, dir, engine.Options{SecretKey: secretKey, Now: w.now, Sleep: espotest.NoSleep, EspoTransport: w.traffic})
	w.must(err)
	w.t.Cleanup(func() { _ = e.Close() })
	w.Engine = e
}

// another gives a second integration in the same data folder, with a folder of its own.
func (w *world) another(entity string, mapping ...rule.MappingRow) *world {
	other := *w
	id := w.crm.Unique("t")
	other.conn = rule.Connection{ID: id, Kind: rule.Folder, Path: w.t.TempDir(), SettleSeconds: new(0)}
	other.in = rule.Integration{ID: id, Connection: id, Entity: entity, Identity: rule.Names{"code"}, Mapping: mapping, NoBulk: true}
	w.crm.OwnKeys(entity, id)
	return &other
}

func (w *world) now() time.Time { return time.Now().Add(time.Duration(w.ahead.Load())) }

func (w *world) wait(d time.Duration) { w.ahead.Add(int64(d)) }

func (w *world) save() {
	w.t.Helper()
	w.must(w.Save(w.ctx, rule.Config{Connections: []rule.Connection{w.conn}, Integrations: []rule.Integration{w.in}}, false))
}

func (w *world) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w *world) fails(err, want error) {
	w.t.Helper()
	if !errors.Is(err, want) {
		w.t.Fatalf("error = %v, want %v", err, want)
	}
}

func equal[T any](w *world, got, want T) {
	w.t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		w.t.Fatalf("(-want +got):\n%s", diff)
	}
}

func (w *world) contains(text string, parts ...string) {
	w.t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			w.t.Fatalf("%q lacks %q", text, part)
		}
	}
}

// put writes a file into the folder, newer than every one before it.
func (w *world) put(name string, lines ...string) string {
	w.t.Helper()
	w.wait(time.Second)
	path := filepath.Join(w.conn.Path, name)
	w.must(os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o600))
	w.must(os.Chtimes(path, w.now(), w.now()))
	return path
}

// drop puts the night's file, with the usual header.
func (w *world) drop(rows ...string) string {
	w.t.Helper()
	return w.put("clienti.csv", append([]string{header}, rows...)...)
}

func (w *world) keep(result *engine.Result, err error) *engine.Result {
	w.t.Helper()
	w.must(err)
	w.t.Cleanup(func() { _ = result.Close() })
	return result
}

func (w *world) preview() *engine.Result {
	w.t.Helper()
	return w.keep(w.Preview(w.ctx, w.in.ID, engine.RunOptions{}))
}

// tryRun runs and gives whatever came of it.
func (w *world) tryRun() *engine.Result {
	w.t.Helper()
	return w.keep(w.Run(w.ctx, w.in.ID, engine.RunOptions{}))
}

// run previews and then runs, and insists that both end well with the given counts.
func (w *world) run(want report.Counts) *engine.Result {
	w.t.Helper()
	w.ended(w.preview(), report.OK, want)
	return w.ended(w.tryRun(), report.OK, want)
}

func (w *world) ended(result *engine.Result, status report.Status, want report.Counts) *engine.Result {
	w.t.Helper()
	if result.Status != status || result.Counts != want {
		w.t.Fatalf("%s %+v, want %s %+v\nfailure: %v\nnotes: %s\nrejects: %s", result.Status, result.Counts, status, want,
			result.Failure, notes(result), w.reasons(result))
	}
	return result
}

// night drops a file and runs it.
func (w *world) night(want report.Counts, rows ...string) *engine.Result {
	w.t.Helper()
	w.drop(rows...)
	return w.run(want)
}

func (w *world) check() *engine.Result {
	w.t.Helper()
	return w.keep(w.Run(w.ctx, w.in.ID, engine.RunOptions{Check: true}))
}

func (w *world) undo(want report.Undo) {
	w.t.Helper()
	foreseen := w.keep(w.PreviewUndo(w.ctx, w.in.ID, engine.RunOptions{}))
	equal(w, counted(foreseen.Undo), want)
	done, err := w.Undo(w.ctx, w.in.ID, engine.RunOptions{})
	w.must(err)
	equal(w, counted(done), want)
}

func counted(undo report.Undo) report.Undo {
	undo.Entry, undo.Notes = 0, nil
	return undo
}

func (w *world) confirmCloses(want int) {
	w.t.Helper()
	_, err := w.Closes(w.ctx, w.in.ID)
	w.must(err)
	closed, err := w.ConfirmCloses(w.ctx, w.in.ID, engine.RunOptions{})
	w.must(err)
	equal(w, closed, want)
}

func (w *world) rows(result *engine.Result, action report.Action) []report.Row {
	w.t.Helper()
	rows, _, err := result.Page(report.Filter{Action: action}, 0, 10000)
	w.must(err)
	return rows
}

func (w *world) reasons(result *engine.Result) string {
	var lines []string
	for _, row := range w.rows(result, report.Rejected) {
		lines = append(lines, row.Key+": "+row.Reject.Message.Error())
	}
	return strings.Join(lines, "\n")
}

func notes(result *engine.Result) string {
	var lines []string
	for _, note := range result.Notes {
		lines = append(lines, note.Error())
	}
	return strings.Join(lines, "\n")
}

func (w *world) keyField() string {
	if w.in.KeyField != "" {
		return w.in.KeyField
	}
	if strings.HasPrefix(w.in.Entity, "CProduct") {
		return "externalKey"
	}
	return "cExternalKey"
}

func (w *world) records(code string) []crm.Record {
	w.t.Helper()
	return w.crm.Find(w.in.Entity, w.keyField(), w.in.KeyPrefix()+code)
}

func (w *world) record(code string) crm.Record {
	w.t.Helper()
	return w.crm.FindOne(w.in.Entity, w.keyField(), w.in.KeyPrefix()+code)
}

func (w *world) holds(code, attribute, want string) {
	w.t.Helper()
	if got := w.record(code).Text(attribute); got != want {
		w.t.Fatalf("%s.%s = %q, want %q", code, attribute, got, want)
	}
}

// edit saves one field of a record as a person would.
func (w *world) edit(code, attribute string, value any) {
	w.t.Helper()
	w.crm.Edit(w.in.Entity, w.record(code).ID(), espotest.Values{attribute: value})
}

func (w *world) conflicts() []report.Conflict {
	w.t.Helper()
	conflicts, err := w.Conflicts(w.ctx, w.in.ID)
	w.must(err)
	return conflicts
}

func (w *world) rejects() []report.Reject {
	w.t.Helper()
	rejects, err := w.Rejects(w.ctx, w.in.ID)
	w.must(err)
	return rejects
}

func (w *world) state() report.IntegrationState {
	w.t.Helper()
	overview, err := w.Overview(w.ctx)
	w.must(err)
	for _, state := range overview.Integrations {
		if state.ID == w.in.ID {
			return state
		}
	}
	w.t.Fatal("the integration is not in the overview")
	return report.IntegrationState{}
}

func (w *world) journal() []report.Run {
	w.t.Helper()
	runs, err := w.Journal(w.ctx, engine.JournalFilter{Integration: w.in.ID})
	w.must(err)
	return runs
}

// files lists a folder's files, by default the waiting ones.
func (w *world) files(below ...string) (names []string) {
	entries, _ := os.ReadDir(filepath.Join(w.conn.Path, filepath.Join(below...)))
	for _, entry := range entries {
		if !entry.IsDir() {
			names = append(names, entry.Name())
		}
	}
	return names
}

// isLook is true for the few calls with which each run asks Espo what others have done.
func isLook(r espotest.Request) bool {
	params := r.Query.Get("searchParams")
	return strings.Contains(params, `"createdAt","createdById","modifiedAt"`) ||
		(strings.Contains(params, `"startsWith"`) && strings.Contains(params, `"maxSize":0`))
}

// recordCalls counts the other requests about the integration's entity since the traffic was last reset.
func (w *world) recordCalls() int {
	return len(w.traffic.Requests(func(r espotest.Request) bool { return r.About(w.in.Entity) && !isLook(r) }))
}
