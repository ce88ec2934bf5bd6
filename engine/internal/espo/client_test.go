package espo_test

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"nesso/engine/internal/crm"
	"nesso/engine/internal/espo"
	"nesso/engine/report"
)

const (
	testKey   = "k3y0fth3ap1us3r"
	aRecord   = `{"id":"1"}`
	emptyList = `{"total":-2,"list":[]}`
)

// stub is a server that answers as a test says, with a client of it.
type stub struct {
	*espo.Client
	server   *httptest.Server
	requests atomic.Int64
	waits    []time.Duration
}

func newStub(t *testing.T, handle func(w http.ResponseWriter, r *http.Request, nth int)) *stub {
	t.Helper()
	s := &stub{}
	s.server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		handle(w, r, int(s.requests.Add(1)))
	}))
	t.Cleanup(s.server.Close)
	var err error
	s.Client, err = espo.New(espo.Config{URL: s.server.URL, APIKey: testKey, Sleep: func(_ context.Context, d time.Duration) error {
		s.waits = append(s.waits, d)
		return nil
	}})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func reply(w http.ResponseWriter, status int, body string, headers ...string) {
	for i := 0; i < len(headers); i += 2 {
		w.Header().Set(headers[i], headers[i+1])
	}
	w.WriteHeader(status)
	_, _ = w.Write([]byte(body))
}

func TestAPastedAddressHasOneSpelling(t *testing.T) {
	for pasted, want := range map[string]string{
		"crm.example.com":                                    "https://crm.example.com",
		" HTTPS://CRM.example.com:443/ ":                     "https://crm.example.com",
		"crm.example.com:8443/#Account/view/1":               "https://crm.example.com:8443",
		"crm.example.com/#Admin/x=https://other.example.com": "https://crm.example.com",
		"http://crm.example.com:8080/Espo/api/v1/":           "http://crm.example.com:8080/Espo",
		"https://crm.example.com/api/v1/Account?maxSize=1":   "https://crm.example.com",
		"https://example.com/crm/index.php?entryPoint=x#y":   "https://example.com/crm",
		"http://[::1]:80":                                    "http://[::1]",
	} {
		client, err := espo.New(espo.Config{URL: pasted, APIKey: testKey})
		if err != nil || client.URL() != want {
			t.Errorf("%q: got %v, want %s", pasted, err, want)
		}
	}
}

func TestABadAddressIsRefusedWithoutRepeatingIt(t *testing.T) {
	for _, pasted := range []string{
		"", "https://", "ftp://crm.example.com", "my crm", "http:/crm.example.com",
		"https://admin:hunter2@crm.example.com", "admin:hunter2@crm.example.com", "https://admin:hunter2#@crm.example.com",
	} {
		_, err := espo.New(espo.Config{URL: pasted, APIKey: testKey})
		if err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: got %v", pasted, err)
		}
	}
}

func TestAFailedWriteIsToldApartAndSentOnce(t *testing.T) {
	const validation = `{"messageTranslation":{"label":"validationFailure","scope":null,"data":{"field":"name","type":"required"}}}`
	for name, c := range map[string]struct {
		status       int
		reason, body string
		kind         espo.Kind
		code         string
		unsure       bool
	}{
		"validation":       {400, "Field validation failure", validation, espo.Refused, "espo.refused_required", false},
		"script":           {400, "", `{"message":"No ` + testKey + `"}`, espo.Refused, "espo.refused_because", false},
		"script forbids":   {403, "No", `{"message":"No"}`, espo.Refused, "espo.refused_because", false},
		"assignment":       {403, "Assignment failure: not allowed.", "", espo.Refused, "espo.refused_assignment", false},
		"locked":           {409, "x", `{"messageTranslation":{"label":"cannotModifyLockedRecord","data":[]}}`, espo.Refused, "espo.refused_locked", false},
		"duplicate":        {409, "duplicate", "[" + aRecord + "]", espo.Refused, "espo.refused_duplicate", false},
		"too large":        {413, "", "<html>", espo.Refused, "espo.refused_size", false},
		"modified":         {409, "modified", `{"versionNumber":2}`, espo.Modified, "espo.modified", false},
		"gone":             {404, "Record 1 not found.", "", espo.NotFound, "espo.not_found", false},
		"no entity":        {404, "Controller 'X' does not exist.", "", espo.Forbidden, "espo.no_entity", false},
		"a proxy's 404":    {404, "", "<html>", espo.Unavailable, "espo.not_espo", true},
		"no right":         {403, "No edit access.", "", espo.Forbidden, "espo.no_right", false},
		"lock-out":         {403, "", "", espo.Forbidden, "espo.locked_out", false},
		"firewall":         {403, "", "<html>", espo.Forbidden, "espo.blocked", false},
		"wrong key":        {401, "", "", espo.Unauthorized, "espo.wrong_key", false},
		"internal":         {500, "", "", espo.Internal, "espo.internal", true},
		"gateway":          {502, "", "<html>", espo.Unavailable, "espo.down", true},
		"overloaded":       {503, "", "", espo.Unavailable, "espo.down", true},
		"maintenance":      {503, "Application is in maintenance mode.", "", espo.Unavailable, "espo.maintenance", false},
		"login page":       {200, "", "<html>", espo.Unavailable, "espo.not_espo", true},
		"some other JSON":  {200, "", `{"ok":true}`, espo.Unavailable, "espo.not_espo", true},
		"an empty success": {200, "", "", espo.Unavailable, "espo.not_espo", true},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStub(t, func(w http.ResponseWriter, _ *http.Request, _ int) {
				reply(w, c.status, c.body, "X-Status-Reason", c.reason)
			})
			err := s.Update(t.Context(), "Account", "1", nil, 0)
			e, ok := errors.AsType[*espo.Error](err)
			if !ok || e.Kind != c.kind || report.Explain(err).Code != c.code || e.Unsure != c.unsure {
				t.Fatalf("got %#v", err)
			}
			if text := err.Error(); strings.Contains(text, testKey) || strings.Contains(text, "<no value>") || text == c.code {
				t.Errorf("sentence: %s", text)
			}
			if n := s.requests.Load(); n != 1 {
				t.Errorf("sent %d times", n)
			}
		})
	}
}

func TestAReadBacksOffAndHonoursRetryAfterUpToACap(t *testing.T) {
	s := newStub(t, func(w http.ResponseWriter, _ *http.Request, nth int) {
		switch nth {
		case 1:
			panic(http.ErrAbortHandler)
		case 2:
			reply(w, 503, "")
		case 3:
			reply(w, 429, "", "Retry-After", "7")
		case 4:
			reply(w, 429, "", "Retry-After", "86400")
		default:
			reply(w, 200, aRecord)
		}
	})
	if _, err := s.Get(t.Context(), "Account", "1"); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff([]time.Duration{time.Second / 2, time.Second, 7 * time.Second, time.Minute}, s.waits); diff != "" {
		t.Error(diff)
	}
}

func TestAReadGivesUpInTheEnd(t *testing.T) {
	s := newStub(t, func(w http.ResponseWriter, _ *http.Request, _ int) { reply(w, 503, "") })
	if _, err := s.Count(t.Context(), "Account"); espo.KindOf(err) != espo.Unavailable || s.requests.Load() != 5 {
		t.Errorf("got %v after %d requests", err, s.requests.Load())
	}
}

func TestARefusedConnectionFailsAtOnce(t *testing.T) {
	s := newStub(t, nil)
	s.server.Close()
	_, err := s.Session(t.Context())
	if !errors.Is(err, report.Say("espo.unreachable")) || len(s.waits) != 0 {
		t.Errorf("got %v after %v", err, s.waits)
	}
}

func TestAWriteOnAReusedConnectionThatIsCutIsNotReplayed(t *testing.T) {
	s := newStub(t, func(w http.ResponseWriter, _ *http.Request, nth int) {
		if nth == 2 {
			panic(http.ErrAbortHandler)
		}
		reply(w, 200, aRecord)
	})
	if _, err := s.Create(t.Context(), "Account", nil); err != nil {
		t.Fatal(err)
	}
	_, err := s.Create(t.Context(), "Account", nil)
	if e, _ := errors.AsType[*espo.Error](err); e == nil || !e.Unsure || s.requests.Load() != 2 {
		t.Errorf("got %v after %d requests", err, s.requests.Load())
	}
}

func TestTheGateIsAskedAgainAfterAWait(t *testing.T) {
	s := newStub(t, func(w http.ResponseWriter, r *http.Request, _ int) {
		if r.Method == http.MethodGet {
			reply(w, 200, aRecord)
			return
		}
		reply(w, 429, "")
	})
	braked := errors.New("braked")
	ctx := espo.WithGate(t.Context(), func() error {
		if len(s.waits) == 2 {
			return braked
		}
		return nil
	})
	if _, err := s.Create(ctx, "Account", nil); !errors.Is(err, braked) || s.requests.Load() != 2 {
		t.Errorf("got %v after %d requests", err, s.requests.Load())
	}
	if _, err := s.Get(ctx, "Account", "1"); err != nil {
		t.Errorf("the gate held a read: %v", err)
	}
}

func TestAWrongKeyIsTriedOnceHoweverManyAsk(t *testing.T) {
	s := newStub(t, func(w http.ResponseWriter, _ *http.Request, _ int) { reply(w, 401, "") })
	var group sync.WaitGroup
	for range 12 {
		group.Go(func() {
			if _, err := s.Schema(t.Context()); espo.KindOf(err) != espo.Unauthorized {
				t.Errorf("got %v", err)
			}
		})
	}
	if group.Wait(); s.requests.Load() != 1 {
		t.Errorf("%d failed logins", s.requests.Load())
	}
}

func TestTheSchemasFirstRequestGoesAloneSinceEsposCacheMayBeEmpty(t *testing.T) {
	const reads = 20
	s := newStub(t, func(w http.ResponseWriter, _ *http.Request, nth int) {
		if nth == 1 {
			reply(w, 200, aRecord)
		} else {
			reply(w, 403, "")
		}
	})
	if _, err := s.Get(t.Context(), "Account", "1"); err != nil {
		t.Fatal(err)
	}
	for range reads {
		if _, err := s.Schema(t.Context()); err == nil {
			t.Fatal("a refused schema was read")
		}
	}
	if got := s.requests.Load() - 1; got != reads {
		t.Errorf("%d requests for %d reads that failed at their first", got, reads)
	}
}

func TestARedirectIsNamedAndNotFollowed(t *testing.T) {
	s := newStub(t, func(w http.ResponseWriter, _ *http.Request, _ int) {
		reply(w, 302, "", "Location", "/crm/api/v1/App/user?token=hunter2")
	})
	_, err := s.Session(t.Context())
	if got := report.Explain(err).Args["target"]; got != s.URL()+"/crm" || s.requests.Load() != 1 {
		t.Errorf("got %v after %d requests", err, s.requests.Load())
	}
}

func TestOtherJSONIsNeverAnEmptyList(t *testing.T) {
	for _, body := range []string{`{}`, `null`, `[]`, `{"total":0}`, `{"total":1,"list":[7]}`} {
		s := newStub(t, func(w http.ResponseWriter, _ *http.Request, _ int) { reply(w, 200, body) })
		if _, err := s.In(t.Context(), "Account", "name", []string{"a"}, espo.Query{}); espo.KindOf(err) != espo.Unavailable {
			t.Errorf("%s: got %v", body, err)
		}
	}
}

func TestAStricterURLLimitHalvesTheBatch(t *testing.T) {
	var asked atomic.Int64
	s := newStub(t, func(w http.ResponseWriter, r *http.Request, _ int) {
		if len(r.RequestURI) > 1000 {
			reply(w, 414, "<html>")
			return
		}
		asked.Add(int64(strings.Count(r.RequestURI, "code")))
		reply(w, 200, emptyList)
	})
	var values []string
	for i := range 100 {
		values = append(values, "code"+strings.Repeat("x", i))
	}
	if _, err := s.In(t.Context(), "Account", "name", values, espo.Query{}); err != nil || asked.Load() != 100 {
		t.Errorf("asked for %d values: %v", asked.Load(), err)
	}
}

func TestCancellingGivesTheContextsError(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	s := newStub(t, func(_ http.ResponseWriter, r *http.Request, _ int) {
		cancel()
		<-r.Context().Done()
	})
	if _, err := s.Get(ctx, "Account", "1"); !errors.Is(err, context.Canceled) || espo.KindOf(err) != espo.Other {
		t.Errorf("got %v", err)
	}
}

func TestTheClockIsEspos(t *testing.T) {
	want := time.Date(2020, 3, 4, 5, 6, 7, 0, time.UTC)
	s := newStub(t, func(w http.ResponseWriter, _ *http.Request, _ int) {
		reply(w, 200, aRecord, "Date", want.Format(http.TimeFormat))
	})
	if _, err := s.Get(t.Context(), "Account", "1"); err != nil || !s.Clock().Equal(want) {
		t.Errorf("got %v, %v", s.Clock(), err)
	}
}

func TestLabelsComeInBothLanguagesWhenTheUserHasTheOtherOne(t *testing.T) {
	s := newStub(t, func(w http.ResponseWriter, r *http.Request, _ int) {
		reply(w, 200, map[string]string{
			"App/user": `{"user":{"id":"1"},"language":"it_IT","settings":{"language":"en_US"},
				"acl":{"table":{"Account":{"read":"own"}},"fieldTable":[]}}`,
			"Metadata":          `{"scopes":{"Account":{"entity":true}},"entityDefs":{"Account":{"fields":{"name":{"type":"varchar"}},"links":[]}}}`,
			"I18n":              `{"Account":{"fields":{"name":"Nome"},"options":[]}}`,
			"I18n?default=true": `{"Global":{"fields":{"name":"Name"}}}`,
		}[strings.TrimPrefix(r.RequestURI, "/api/v1/")])
	})
	schema, err := s.Schema(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	account := schema.Entities["Account"]
	if diff := cmp.Diff(map[report.Language]string{report.English: "Name", report.Italian: "Nome"}, account.Fields["name"].Labels); diff != "" {
		t.Error(diff)
	}
	if account.CanRead {
		t.Error("reading one's own records counts as reading all")
	}
}

func TestAListThatIgnoresItsQueryIsNotTakenAsWhole(t *testing.T) {
	cache := newStub(t, func(w http.ResponseWriter, _ *http.Request, _ int) {
		reply(w, http.StatusOK, `{"total":-1,"list":[`+aRecord+`]}`)
	})
	err := cache.Each(t.Context(), "Account", espo.Query{}, func([]crm.Record) error { return nil })
	same(t, "the error", report.Explain(err).Code, "espo.not_espo")
}
