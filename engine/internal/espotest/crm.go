// Package espotest gives tests a CRM to work on: the practice one, or a real Espo when
// NESSO_TEST_ESPO_URL, NESSO_TEST_ESPO_ADMIN and NESSO_TEST_ESPO_PASSWORD are set.
//
// A real Espo is shared by tests and by runs, and is never emptied. A test that may meet one takes its
// names, ids and VAT numbers from Unique and VAT, and counts only its own records.
package espotest

import (
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"nesso/engine/internal/espo"
	"nesso/engine/internal/prepare"
	"nesso/engine/practice"
	"nesso/engine/report"
)

// CRM is one test's view of a CRM. Its helpers act as the administrator, and end the test on an error.
type CRM struct {
	URL, Admin, Password string
	Real                 bool
	// Client is the administrator's.
	Client *espo.Client

	t testing.TB
	// practice is nil for a real Espo.
	practice *practice.CRM
	// ahead is how far Wait has moved the practice CRM's clock.
	ahead atomic.Int64

	mu     sync.Mutex
	unique map[string]bool
	// created has the ids of the test's own records, by entity.
	created map[string][]string
}

type options struct {
	version  int
	now      func() time.Time
	practice bool
}

// Option changes what Start gives.
type Option func(*options)

// Version picks the version, 9 (the default) or 10, that the practice CRM plays. A real Espo is what it is.
func Version(major int) Option { return func(o *options) { o.version = major } }

// PracticeOnly gives an empty practice CRM even when there is a real Espo.
func PracticeOnly() Option { return func(o *options) { o.practice = true } }

// Now gives the CRM a clock, and so implies PracticeOnly.
func Now(now func() time.Time) Option { return func(o *options) { o.now, o.practice = now, true } }

// Start gives a CRM that lasts until the test ends.
func Start(t testing.TB, opts ...Option) *CRM {
	t.Helper()
	o := options{version: 9, now: time.Now}
	for _, opt := range opts {
		opt(&o)
	}
	c := &CRM{t: t, unique: map[string]bool{}, created: map[string][]string{}}
	if c.Real = realURL() != "" && !o.practice; c.Real {
		c.URL, c.Admin, c.Password = realURL(), os.Getenv("NESSO_TEST_ESPO_ADMIN"), os.Getenv("NESSO_TEST_ESPO_PASSWORD")
		if c.Admin == "" || c.Password == "" {
			t.Fatal("NESSO_TEST_ESPO_URL needs NESSO_TEST_ESPO_ADMIN and NESSO_TEST_ESPO_PASSWORD too")
		}
		t.Cleanup(c.removeCreated)
	} else {
		c.URL, c.Admin, c.Password = c.servePractice(o), practice.Admin, practice.Password
	}
	c.Client = c.Connect(espo.Config{User: c.Admin, Password: c.Password})
	return c
}

// EachVersion runs test on the real Espo if there is one, and otherwise on practice versions 9 and 10.
func EachVersion(t *testing.T, test func(*testing.T, *CRM), opts ...Option) {
	t.Helper()
	var o options
	for _, opt := range opts {
		opt(&o)
	}
	if realURL() != "" && !o.practice {
		t.Run("real", func(t *testing.T) { test(t, Start(t, opts...)) })
		return
	}
	for _, major := range []int{9, 10} {
		t.Run(fmt.Sprint("practice", major), func(t *testing.T) { test(t, Start(t, append(opts, Version(major))...)) })
	}
}

func realURL() string { return os.Getenv("NESSO_TEST_ESPO_URL") }

func (c *CRM) servePractice(o options) string {
	now := func() time.Time { return o.now().Add(time.Duration(c.ahead.Load())) }
	handler, err := practice.New(practice.Options{Version: strconv.Itoa(o.version), Now: now})
	c.must(err)
	c.practice = handler
	server := httptest.NewServer(handler)
	c.t.Cleanup(server.Close)
	return server.URL
}

// Wait lets time pass for the CRM. Only on a real Espo does it sleep.
func (c *CRM) Wait(d time.Duration) {
	if c.Real {
		time.Sleep(d)
		return
	}
	c.ahead.Add(int64(d))
}

// Prepare prepares the entities, by default Account and Contact, in English.
func (c *CRM) Prepare(entities ...string) prepare.Credentials {
	c.t.Helper()
	return c.PrepareFor(prepare.Request{Entities: entities, Language: report.English})
}

// PrepareFor is Prepare with every choice. On a real Espo the role keeps what any test has been granted,
// so a test that must not take the bulk lane says so in its integration.
func (c *CRM) PrepareFor(request prepare.Request) prepare.Credentials {
	c.t.Helper()
	defer c.lock()()
	work, err := prepare.Plan(c.t.Context(), c.Client, request)
	c.must(err)
	credentials, err := work.Apply(c.t.Context(), nil)
	c.must(err)
	return credentials
}

// Connect gives a client of this CRM that does not wait between attempts.
func (c *CRM) Connect(config espo.Config) *espo.Client {
	c.t.Helper()
	config.URL = c.URL
	if config.Sleep == nil {
		config.Sleep = NoSleep
	}
	client, err := espo.New(config)
	c.must(err)
	return client
}

// API gives the API user's client. transport may be nil.
func (c *CRM) API(credentials prepare.Credentials, transport http.RoundTripper) *espo.Client {
	c.t.Helper()
	return c.Connect(espo.Config{APIKey: credentials.APIKey, Secret: credentials.Secret, Transport: transport})
}

// NoSleep stands in for a wait.
func NoSleep(ctx context.Context, _ time.Duration) error { return ctx.Err() }

// lock keeps the test programs of several packages from changing one real Espo's set-up together.
func (c *CRM) lock() (unlock func()) {
	if !c.Real {
		return func() {}
	}
	file := flock.New(filepath.Join(os.TempDir(), fmt.Sprintf("nesso-test-%.8x.lock", sha256.Sum256([]byte(c.URL)))))
	c.must(file.Lock())
	return func() { c.must(file.Unlock()) }
}

func (c *CRM) must(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatalf("test CRM: %v", err)
	}
}
