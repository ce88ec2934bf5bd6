package practice

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"nesso/engine/practice/internal/table"
	"nesso/engine/report"
)

type client struct {
	testing.TB
	crm      *CRM
	password string
}

func open(tb testing.TB, o Options) client {
	tb.Helper()
	crm, err := New(o)
	if err != nil {
		tb.Fatal(err)
	}
	return client{tb, crm, Password}
}

func (c client) send(method, path, body string) *httptest.ResponseRecorder {
	request := httptest.NewRequest(method, apiPrefix+path, strings.NewReader(body))
	request.SetBasicAuth(Admin, c.password)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("X-No-Total", "true")
	response := httptest.NewRecorder()
	c.crm.ServeHTTP(response, request)
	return response
}

func (c client) must(method, path, body string) table.Record {
	c.Helper()
	response := c.send(method, path, body)
	var answer any
	if err := json.Unmarshal(response.Body.Bytes(), &answer); err != nil || response.Code != http.StatusOK {
		c.Fatalf("%s %s: %d %s", method, path, response.Code, response.Header().Get("X-Status-Reason"))
	}
	object, _ := answer.(map[string]any)
	return object
}

func (c client) close() {
	c.Helper()
	if err := c.crm.Close(); err != nil {
		c.Fatal(err)
	}
}

func TestEverythingSurvivesARestart(t *testing.T) {
	options := Options{File: filepath.Join(t.TempDir(), "crm.json")}
	first := open(t, options)
	first.must("POST", "EntityManager/action/createEntity", `{"name":"Product","type":"Base"}`)
	first.must("POST", "Admin/fieldManager/Account", `{"name":"code","type":"varchar","label":"Code","maxLength":3}`)
	first.must("POST", "EntityManager/action/formula", `{"scope":"Account","data":{"beforeSaveCustomScript":"sicCode = 'x';"}}`)
	first.must("PUT", "Account/layout/detail", `[]`)
	first.must("PUT", "Settings", `{"recordListMaxSizeLimit":500}`)
	id := first.must("POST", "Account", `{"name":"Nord","cCode":"C1","emailAddress":"Info@Example.com"}`).ID()
	first.close()

	second := open(t, options)
	defer second.close()
	for _, path := range []string{"App/user", "Metadata/action/get", "I18n", "Account/layout/detail", "Account/" + id} {
		if diff := cmp.Diff(first.send("GET", path, "").Body.String(), second.send("GET", path, "").Body.String()); diff != "" {
			t.Errorf("%s after the restart:\n%s", path, diff)
		}
	}
	if got := second.send("POST", "Account", `{"name":"Sud","cCode":"long"}`).Code; got != http.StatusBadRequest {
		t.Errorf("a value over the field's length got %d", got)
	}
}

func TestWritesReachTheFileWithoutClose(t *testing.T) {
	options := Options{File: filepath.Join(t.TempDir(), "crm.json")}
	synctest.Test(t, func(t *testing.T) {
		running := open(t, options)
		defer running.close()
		id := running.must("POST", "Account", `{"name":"Nord"}`).ID()
		<-time.After(2 * minSaveDelay)
		if got := open(t, options).must("GET", "Account/"+id, "").Text("name"); got != "Nord" {
			t.Errorf("saved name %q", got)
		}
	})
}

func TestAnotherProgramsFileIsRefused(t *testing.T) {
	for _, text := range []string{`{"records":`, `{}`, `{"entities":{}}`, `{"entities":{"Account":null}}`} {
		file := filepath.Join(t.TempDir(), "crm.json")
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := New(Options{File: file}); !errors.Is(err, report.Say("practice.cannot_load")) {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func TestCloseReportsAFailedSave(t *testing.T) {
	c := open(t, Options{File: filepath.Join(t.TempDir(), "missing", "crm.json")})
	c.must("POST", "Account", `{"name":"Nord"}`)
	if err := c.crm.Close(); !errors.Is(err, report.Say("practice.cannot_save")) {
		t.Errorf("got %v", err)
	}
}

func TestVersionsDiffer(t *testing.T) {
	type behaviour struct {
		PromotedEmail, UnsetList  any
		KeepsAccount              bool
		CompositeSelect, BadSaves int
	}
	for version, want := range map[string]behaviour{
		"9":  {nil, nil, false, http.StatusInternalServerError, http.StatusOK},
		"10": {"two@example.com", []any{}, true, http.StatusOK, http.StatusInternalServerError},
	} {
		c := open(t, Options{Version: version})
		c.must("POST", "Admin/fieldManager/Account", `{"name":"tags","type":"multiEnum"}`)
		account := c.must("POST", "Account",
			`{"name":"Nord","emailAddressData":[{"emailAddress":"one@example.com"},{"emailAddress":"two@example.com"}]}`).ID()
		contact := c.must("POST", "Contact", `{"lastName":"Neri","accountId":"`+account+`"}`).ID()
		c.must("PUT", "Account/"+account, `{"emailAddress":null}`)
		c.must("PUT", "Contact/"+contact, `{"accountId":null}`)
		c.must("POST", "EntityManager/action/formula", `{"scope":"Account","data":{"beforeSaveCustomScript":"name = ("}}`)
		stored := c.must("GET", "Account/"+account, "")
		got := behaviour{
			stored["emailAddress"], stored["cTags"], c.must("GET", "Contact/"+contact, "").Text("accountId") == account,
			c.send("GET", "Account?select=billingAddress", "").Code, c.send("PUT", "Account/"+account, `{}`).Code,
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("version %s:\n%s", version, diff)
		}
	}
}

func TestLockOutEndsByTheClock(t *testing.T) {
	now := time.Date(2025, 3, 4, 10, 0, 0, 0, time.UTC)
	right := open(t, Options{Now: func() time.Time { return now }})
	wrong := client{t, right.crm, "mistyped"}
	for range maxFailedLogins + 1 {
		right.must("GET", "Settings", "")
		wrong.send("GET", "Settings", "")
	}
	now = now.Add(lockOutPeriod - time.Second)
	locked := right.send("GET", "Settings", "")
	if locked.Code != http.StatusForbidden || locked.Header().Get("Date") != "Tue, 04 Mar 2025 10:00:59 GMT" {
		t.Errorf("got %d at %s", locked.Code, locked.Header().Get("Date"))
	}
	now = now.Add(time.Second)
	right.must("GET", "Settings", "")
}

func TestItSaysThatItIsNotEspo(t *testing.T) {
	c, home := open(t, Options{}), httptest.NewRecorder()
	c.crm.ServeHTTP(home, httptest.NewRequest(http.MethodGet, "/", nil))
	for _, words := range []string{"It is not EspoCRM", "Non è EspoCRM"} {
		if !strings.Contains(home.Body.String(), words) {
			t.Errorf("the home page lacks %q", words)
		}
	}
	if c.send("GET", "Nothing", "").Header().Get("X-Nesso-Practice") != "1" || !c.must("GET", "Settings", "").Is("nessoPractice") {
		t.Error("the API does not mark itself")
	}
}

func TestFreshInstancesHaveDifferentIDs(t *testing.T) {
	stopped := Options{Now: func() time.Time { return time.Unix(1_700_000_000, 0) }}
	const user = `{"userName":"nesso","type":"api","authMethod":"ApiKey"}`
	if id := open(t, stopped).must("POST", "User", user).ID(); id == open(t, stopped).must("POST", "User", user).ID() {
		t.Errorf("both API users are %s", id)
	}
}

func BenchmarkLargeCRM(b *testing.B) {
	const size = 100_000
	c := open(b, Options{File: filepath.Join(b.TempDir(), "crm.json")})
	defer c.close()
	c.must("POST", "Admin/fieldManager/Account", `{"name":"externalKey","type":"varchar"}`)
	var ids, keys []string
	create := func() {
		n := len(ids)
		keys = append(keys, fmt.Sprintf("a:%06d", n))
		body := fmt.Sprintf(`{"name":"Firm %d","cExternalKey":%q,"emailAddress":"f%d@example.com"}`, n, keys[n], n)
		ids = append(ids, c.must("POST", "Account", body).ID())
	}
	for range size {
		create()
	}
	list := func(where string) func() {
		params := `{"select":["name","cExternalKey"],"orderBy":"id","where":[` + where + `]}`
		return func() { c.send("GET", "Account?searchParams="+url.QueryEscape(params), "") }
	}
	for name, request := range map[string]func(){
		"create":   create,
		"update":   func() { c.must("PUT", "Account/"+ids[size/2], `{"billingAddressCity":"Udine"}`) },
		"200 keys": list(`{"type":"in","attribute":"cExternalKey","value":["` + strings.Join(keys[size-200:], `","`) + `"]}`),
		"page":     list(`{"type":"greaterThan","attribute":"id","value":"` + ids[size-500] + `"}`),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				request()
			}
		})
	}
}
