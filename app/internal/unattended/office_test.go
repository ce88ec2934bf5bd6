package unattended

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
	_ "time/tzdata"

	"github.com/google/go-cmp/cmp"

	"nesso/app/internal/alert"
	"nesso/app/internal/person"
	"nesso/engine"
	"nesso/engine/practice"
	"nesso/engine/report"
	"nesso/engine/rule"
)

const (
	espoURL  = "http://espo.invalid"
	alertURL = "https://chat.invalid/hooks/s3cr3t-address"
	token    = "s3cr3t-token"
	evening  = "2026-06-01 20:00" // a Monday
)

type transport func(*http.Request) (*http.Response, error)

func (f transport) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

// office is a real engine and the practice CRM, with a clock in Rome and a fake network.
type office struct {
	*engine.Engine
	t      *testing.T
	ctx    context.Context
	person *person.Client
	zone   *time.Location
	offset atomic.Int64
	// folders holds one folder for each connection.
	folders string
	port    *port
	stop    func()
	// realTime is true outside a synctest bubble, where file events can be used.
	realTime bool

	espoDown, chatDown, portTaken atomic.Bool
	// beforeRead and beforeWrite are called as such a request reaches Espo.
	beforeRead, beforeWrite atomic.Pointer[func(*http.Request)]

	mutex               sync.Mutex
	log                 bytes.Buffer
	posts, mails, shown []string
}

// inOffice runs a test on synctest's clock, starting at a local time.
func inOffice(t *testing.T, start string, test func(*testing.T, *office)) {
	t.Helper()
	t.Parallel()
	synctest.Test(t, func(t *testing.T) { test(t, newOffice(t, start)) })
}

func newOffice(t *testing.T, start string) *office {
	o := &office{t: t, ctx: t.Context(), folders: t.TempDir(), stop: func() {}}
	var err error
	o.zone, err = time.LoadLocation("Europe/Rome")
	o.must(err)
	at, err := time.ParseInLocation("2006-01-02 15:04", start, o.zone)
	o.must(err)
	o.offset.Store(int64(time.Until(at)))
	crm, err := practice.New(practice.Options{Now: o.now})
	o.must(err)
	direct := transport(func(r *http.Request) (*http.Response, error) {
		recorder := httptest.NewRecorder()
		crm.ServeHTTP(recorder, r)
		return recorder.Result(), nil
	})
	o.person = person.New(espoURL, practice.Admin, practice.Password, direct)
	o.Engine, err = engine.Open(o.ctx, t.TempDir(), engine.Options{Now: o.now, EspoTransport: o.unreliable(direct)})
	o.must(err)
	t.Cleanup(func() {
		o.stop()
		o.must(o.Close())
	})
	preparation, err := o.Prepare(o.ctx, engine.PrepareOptions{URL: espoURL, Admin: practice.Admin, Password: practice.Password})
	o.must(err)
	_, err = preparation.Apply(o.ctx, nil)
	o.must(err)
	return o
}

func (o *office) unreliable(espo transport) transport {
	return func(r *http.Request) (*http.Response, error) {
		if hook := o.beforeWrite.Load(); hook != nil && r.Method != http.MethodGet {
			(*hook)(r)
		}
		if hook := o.beforeRead.Load(); hook != nil && r.Method == http.MethodGet {
			(*hook)(r)
		}
		if o.espoDown.Load() {
			return nil, &net.OpError{Op: "dial", Err: errors.New("connection refused")}
		}
		if err := r.Context().Err(); err != nil {
			return nil, err
		}
		return espo(r)
	}
}

func (o *office) must(err error) {
	o.t.Helper()
	if err != nil {
		o.t.Fatal(err)
	}
}

func (o *office) now() time.Time {
	return time.Now().Round(0).Add(time.Duration(o.offset.Load())).In(o.zone)
}

// pass lets time go by, and Nesso finish what it is doing by then.
func (o *office) pass(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

// lidClosed moves the wall clock while no timer runs.
func (o *office) lidClosed(d time.Duration) { o.offset.Add(int64(d)) }

func (o *office) Write(line []byte) (int, error) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	return o.log.Write(line)
}

func (o *office) options() Options {
	return Options{
		Engine: o.Engine, Now: o.now, Language: func(context.Context) report.Language { return report.English },
		Log: slog.New(slog.NewTextHandler(o, &slog.HandlerOptions{Level: slog.LevelDebug})),
		Notify: func(_, text string) {
			o.mutex.Lock()
			defer o.mutex.Unlock()
			o.shown = append(o.shown, text)
		},
		noEvents: !o.realTime, listen: o.openPort, alerts: alert.Network{Posts: transport(o.chat), Mail: o.mail},
	}
}

func (o *office) serve() { o.serveWith(o.options()) }

func (o *office) serveWith(options Options) {
	o.stop()
	ctx, cancel := context.WithCancel(o.ctx)
	ended := make(chan error)
	go func() { ended <- Serve(ctx, options) }()
	o.stop = sync.OnceFunc(func() {
		cancel()
		if err := <-ended; err != nil {
			o.t.Errorf("Serve ended with %v", err)
		}
	})
	if !o.realTime {
		synctest.Wait()
	}
}

func (o *office) chat(r *http.Request) (*http.Response, error) {
	if o.chatDown.Load() {
		return nil, errors.New("no route to " + r.URL.String())
	}
	var body struct{ Text string }
	err := json.NewDecoder(r.Body).Decode(&body)
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.posts = append(o.posts, body.Text)
	return httptest.NewRecorder().Result(), err
}

func (o *office) mail(subject, text string) error {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.mails = append(o.mails, subject+"\n"+text)
	return nil
}

// newMails gives those sent since it was last called.
func (o *office) newMails() (mails []string) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	mails, o.mails = o.mails, nil
	return mails
}

func (o *office) setUpMail() {
	o.set("mail_server", "mail.invalid")
	o.set("mail_from", "nesso@example.com")
	o.set("mail_to", "anna@example.com")
}

func (o *office) set(name, value string) {
	o.t.Helper()
	o.must(o.Set(o.ctx, name, value))
}

// add saves an integration of accounts, and a connection with the same id.
func (o *office) add(id string, kind rule.Kind, cadence rule.Cadence, changes ...func(*rule.Integration)) {
	o.t.Helper()
	conn := rule.Connection{ID: id, Kind: kind}
	if kind == rule.Folder {
		conn.Path = filepath.Join(o.folders, id)
		o.must(os.Mkdir(conn.Path, 0o700))
	}
	if o.realTime {
		conn.SettleSeconds = new(0)
	}
	in := rule.Integration{
		ID: id, Connection: id, Entity: "Account", Identity: rule.Names{"code"}, Cadence: cadence,
		Mapping: []rule.MappingRow{{Column: "name", Field: "name"}},
	}
	for _, change := range changes {
		change(&in)
	}
	o.must(o.Save(o.ctx, rule.Config{Version: rule.Version, Connections: []rule.Connection{conn}, Integrations: []rule.Integration{in}}, false))
	if kind != rule.Folder {
		o.must(o.SetSecret(o.ctx, id, token))
	}
}

func after(id string) func(*rule.Integration) {
	return func(in *rule.Integration) { in.After = rule.Names{id} }
}

func (o *office) file(id string) string { return filepath.Join(o.folders, id, "clienti.csv") }

func (o *office) drop(id, content string) {
	o.t.Helper()
	o.must(os.WriteFile(o.file(id), []byte(content), 0o600))
	o.must(os.Chtimes(o.file(id), o.now(), o.now()))
}

// journal is oldest first.
func (o *office) journal(id string) []report.Run {
	o.t.Helper()
	runs, err := o.Journal(o.ctx, engine.JournalFilter{Integration: id})
	o.must(err)
	slices.Reverse(runs)
	return runs
}

// wantRuns compares the journal with lines such as "20:00:35 ok".
func (o *office) wantRuns(id string, want ...string) {
	o.t.Helper()
	var got []string
	for _, run := range o.journal(id) {
		got = append(got, run.Started.In(o.zone).Format(time.TimeOnly)+" "+string(run.Status))
	}
	o.same("runs of "+id, want, got)
}

func (o *office) wantStatuses(id string, want ...report.Status) {
	o.t.Helper()
	var got []report.Status
	for _, run := range o.journal(id) {
		got = append(got, run.Status)
	}
	o.same("runs of "+id, want, got)
}

func (o *office) accounts() (names []string) {
	o.t.Helper()
	records, _, err := o.person.List(o.ctx, "Account", []string{"name"}, "", 0, 1000)
	o.must(err)
	for _, record := range records {
		names = append(names, record.Values["name"])
	}
	return names
}

func (o *office) wantAccounts(want ...string) {
	o.t.Helper()
	o.same("accounts", want, o.accounts())
}

// wantAlerts compares what was posted, without its title, with how each alert begins.
func (o *office) wantAlerts(want ...string) {
	o.t.Helper()
	var got []string
	o.mutex.Lock()
	defer o.mutex.Unlock()
	for i, post := range o.posts {
		_, text, _ := strings.Cut(post, "\n")
		if i < len(want) && strings.HasPrefix(text, want[i]) {
			text = want[i]
		}
		got = append(got, text)
	}
	o.same("alerts", want, got)
}

func (o *office) same(what string, want, got any) {
	o.t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		o.t.Errorf("%s at %s (-want +got):\n%s", what, o.now().Format(time.DateTime), diff)
	}
}

// port is a listener whose connections are pipes, which synctest's clock can wait on.
type port struct {
	calls  chan net.Conn
	closed chan struct{}
}

func (o *office) openPort(context.Context, string, string) (net.Listener, error) {
	if o.portTaken.Load() {
		return nil, errors.New("address already in use")
	}
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.port = &port{make(chan net.Conn), make(chan struct{})}
	return o.port, nil
}

func (p *port) Accept() (net.Conn, error) {
	select {
	case conn := <-p.calls:
		return conn, nil
	case <-p.closed:
		return nil, net.ErrClosed
	}
}

func (p *port) Close() error   { close(p.closed); return nil }
func (p *port) Addr() net.Addr { return &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: 8642} }

// call gives the answer's status and the name of its error, as in "401 unauthorized".
func (o *office) call(method, path string, body io.Reader, headers ...string) string {
	request, _ := http.NewRequest(method, "http://nesso.invalid"+path, body)
	request.Header.Set("Authorization", "Bearer "+token)
	for pair := range slices.Chunk(headers, 2) {
		request.Header.Set(pair[0], pair[1])
	}
	network := http.Transport{DisableKeepAlives: true, DialContext: func(context.Context, string, string) (net.Conn, error) {
		ours, theirs := net.Pipe()
		o.port.calls <- theirs
		return ours, nil
	}}
	response, err := network.RoundTrip(request)
	if err != nil {
		return err.Error()
	}
	defer response.Body.Close()
	var answer struct{ Error string }
	if err := json.NewDecoder(response.Body).Decode(&answer); err != nil {
		return err.Error()
	}
	return strings.TrimSpace(response.Status[:3] + " " + answer.Error)
}

func (o *office) post(path, body string, headers ...string) string {
	return o.call(http.MethodPost, path, strings.NewReader(body), headers...)
}
