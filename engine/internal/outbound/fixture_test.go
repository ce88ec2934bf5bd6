package outbound_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"nesso/engine/internal/crm"
	"nesso/engine/internal/espotest"
	"nesso/engine/internal/outbound"
	"nesso/engine/internal/prepare"
	"nesso/engine/internal/store"
	"nesso/engine/rule"
)

type values = espotest.Values

// oldEnough is a little more than a record waits before it leaves.
const oldEnough = 6 * time.Second

type delivery struct {
	key    string
	body   crm.Record
	raw    string
	header http.Header
	// accepted is false for one that the receiver failed.
	accepted bool
}

// fixture is an outbound integration on Accounts with keys of its own, and its receiver.
type fixture struct {
	t         *testing.T
	crm       *espotest.CRM
	transfer  outbound.Transfer
	transport espotest.Transport
	seen      []outbound.Item

	mu         sync.Mutex
	deliveries []delivery
	// answer gives the status for the nth delivery, from 1. Nil accepts all.
	answer func(nth int, header http.Header) int
}

func newFixture(t *testing.T, crm *espotest.CRM) *fixture {
	f := &fixture{t: t, crm: crm}
	api := crm.API(crm.PrepareFor(prepare.Request{Bulk: true}), &f.transport)
	schema, err := api.Schema(t.Context())
	check(t, err)
	server := httptest.NewServer(f)
	t.Cleanup(server.Close)
	f.transfer = outbound.Transfer{
		Espo: api, Schema: schema, Connection: rule.Connection{Kind: rule.HTTP, URL: server.URL}, Sleep: espotest.NoSleep,
		Integration: rule.Integration{
			ID: "out", Entity: "Account", KeyOf: crm.Unique("in"), Mapping: []rule.MappingRow{{Column: "company", Field: "name"}},
		},
		Memory: f,
		Seen:   func(item outbound.Item) error { f.seen = append(f.seen, item); return nil },
	}
	crm.OwnKeys("Account", f.transfer.Integration.KeyOf)
	return f
}

// practiceFixture is for what does not depend on Espo, or needs one that holds no other record.
func practiceFixture(t *testing.T, names ...string) *fixture {
	f := newFixture(t, espotest.Start(t, espotest.PracticeOnly()))
	for _, name := range names {
		f.add(name, values{})
	}
	f.crm.Wait(oldEnough)
	return f
}

func (f *fixture) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	f.mu.Lock()
	defer f.mu.Unlock()
	raw, _ := io.ReadAll(r.Body)
	got := delivery{raw: string(raw), header: r.Header}
	if err := json.Unmarshal(raw, &got.body); err != nil {
		f.t.Errorf("body %q: %v", raw, err)
	}
	status := http.StatusNoContent
	if f.answer != nil {
		status = f.answer(len(f.deliveries)+1, w.Header())
	}
	got.key, got.accepted = got.body.Text("key"), status/100 == 2
	f.deliveries = append(f.deliveries, got)
	if status == 0 {
		panic(http.ErrAbortHandler)
	}
	w.WriteHeader(status)
}

func (*fixture) Note(*store.Delivery) error { return nil }

func (f *fixture) Arrived(d store.Delivery) error {
	f.transfer.Cursor = d.Cursor
	return nil
}

func (f *fixture) key(code string) string { return f.transfer.Integration.KeyPrefix() + code }

func (f *fixture) add(name string, v values) string {
	v["name"], v["cExternalKey"] = name, f.key(name)
	return f.crm.Create("Account", v)
}

func (f *fixture) run() error { return outbound.Run(f.t.Context(), f.transfer) }

func (f *fixture) all() []delivery {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.deliveries
}

// received gives the companies that the receiver accepted, in order.
func (f *fixture) received() (names []string) {
	for _, got := range f.all() {
		if got.accepted {
			names = append(names, got.body.Text("company"))
		}
	}
	return names
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}
