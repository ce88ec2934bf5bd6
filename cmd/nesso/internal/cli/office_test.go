package cli

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	mathrand "math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"nesso/engine/practice"
	"nesso/engine/report"
)

// office is a working folder with a data folder in it, and perhaps an Espo: the practice CRM, or a real one when
// NESSO_TEST_ESPO_URL is set.
type office struct {
	*testing.T
	// id is an integration's id that no earlier test has used on the same Espo.
	id                   string
	url, admin, password string
	espo                 http.Handler
	sleep                func(context.Context, time.Duration) error
	// ahead moves the practice CRM's clock, in seconds.
	ahead atomic.Int64
	// meddle, when set, sees each of Nesso's requests first, and says whether it has answered it.
	meddle atomic.Pointer[func(http.ResponseWriter, *http.Request) bool]
}

func emptyOffice(t *testing.T) *office {
	t.Chdir(t.TempDir())
	for _, variable := range variables {
		t.Setenv(variable.name, "")
	}
	t.Setenv("NESSO_HOME", "home")
	return &office{T: t, id: "t" + strings.ToLower(rand.Text()[:10])}
}

func officeWithEspo(t *testing.T) *office {
	o := emptyOffice(t)
	o.admin, o.password = os.Getenv("NESSO_TEST_ESPO_ADMIN"), os.Getenv("NESSO_TEST_ESPO_PASSWORD")
	if address := os.Getenv("NESSO_TEST_ESPO_URL"); address != "" {
		target, err := url.Parse(address)
		o.must(err)
		o.espo = &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(target) }}
	} else {
		crm, err := practice.New(practice.Options{Now: func() time.Time { return time.Now().Add(time.Duration(o.ahead.Load()) * time.Second) }})
		o.must(err)
		o.espo, o.admin, o.password = crm, practice.Admin, practice.Password
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if meddle := o.meddle.Load(); meddle == nil || !(*meddle)(w, r) {
			o.espo.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	o.url = server.URL
	return o
}

const (
	header        = "code;name;city;vat;note\n"
	configuration = `
version: 1
connections:
  - {id: erp, kind: folder, path: in, settle_seconds: 0}
integrations:
  - id: %s
    connection: erp
    entity: Account
    identity: code
    mapping:
      - {column: name, field: name, required: true}
      - {column: city, field: billingAddressCity}
      - {column: vat, field: cVatNumber}
      - {column: note, field: description, owner: espo}
    close: {field: cStatus, closed: Closed, open: Active}
`
)

// readyOffice has Espo prepared and the integration of the reference night saved.
func readyOffice(t *testing.T) *office {
	o := officeWithEspo(t)
	o.typing(o.password+"\nyes\n", "espo", "prepare", "--url", o.url, "--admin", o.admin).exits(exitDone)
	o.must(os.Mkdir("in", 0o700))
	o.write("nesso.yaml", fmt.Sprintf(configuration, o.id))
	o.nesso("config", "import", "nesso.yaml", "--yes").exits(exitDone)
	return o
}

func (o *office) must(err error) {
	o.Helper()
	if err != nil {
		o.Fatal(err)
	}
}

func (o *office) equal(want, got any) {
	o.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		o.Fatalf("(-want +got)\n%s", diff)
	}
}

func (o *office) write(path, content string) {
	o.Helper()
	o.must(os.WriteFile(path, []byte(content), 0o600))
}

func (o *office) read(path string) string {
	o.Helper()
	content, err := os.ReadFile(path)
	o.must(err)
	return string(content)
}

const nightFile = "in/customers.csv"

func (o *office) drop(rows ...string) { o.write(nightFile, header+strings.Join(rows, "\n")+"\n") }

func (o *office) fileWaits() bool {
	_, err := os.Stat(filepath.FromSlash(nightFile))
	return err == nil
}

// reply is what a command printed, and how it ended.
type reply struct {
	*office
	line           string
	status         exitStatus
	stdout, stderr string
}

func (o *office) nesso(args ...string) reply { return o.typing("", args...) }

func (o *office) typing(input string, args ...string) reply {
	return o.until(o.Context(), input, args...)
}

// until runs a command, in English unless its own arguments say otherwise.
func (o *office) until(ctx context.Context, input string, args ...string) reply {
	var stdout, stderr strings.Builder
	status := Run(ctx, append([]string{"--lang=en"}, args...), Surroundings{strings.NewReader(input), &stdout, &stderr, o.sleep})
	return reply{o, strings.Join(args, " "), exitStatus(status), stdout.String(), stderr.String()}
}

func (r reply) exits(want exitStatus) reply {
	r.Helper()
	if r.status != want {
		r.Fatalf("nesso %s: %v, want %d\n%s%s", r.line, r.status, want, r.stdout, r.stderr)
	}
	return r
}

func (r reply) says(wanted ...string) reply {
	r.Helper()
	for _, want := range wanted {
		if !strings.Contains(r.stdout+r.stderr, want) {
			r.Errorf("nesso %s does not say %q:\n%s%s", r.line, want, r.stdout, r.stderr)
		}
	}
	return r
}

// decode reads standard output, which must be one JSON value and nothing else.
func decode[T any](r reply) (value T) {
	r.Helper()
	if err := json.Unmarshal([]byte(r.stdout), &value); err != nil {
		r.Fatalf("nesso %s: %v\n%s", r.line, err, r.stdout)
	}
	return value
}

// printedRun spells the promised keys itself, so that renaming one in the program fails a test.
type printedRun struct {
	Status, Message string
	Counts          map[string]int
	Rejects         []printedReject
	Changes         []map[string]any
}

type printedReject struct {
	Level, File, Key, Field, Message string
	Line                             int
}

func counts(create, update, unchanged, reject, conflict, closePending int) map[string]int {
	return map[string]int{
		"create": create, "update": update, "unchanged": unchanged, "reject": reject, "conflict": conflict,
		"close": 0, "close_pending": closePending, "reopen": 0,
	}
}

func (o *office) asPerson(method, path string, body, answer any) {
	o.Helper()
	encoded, err := json.Marshal(body)
	o.must(err)
	request := httptest.NewRequest(method, "/api/v1/"+path, bytes.NewReader(encoded))
	request.SetBasicAuth(o.admin, o.password)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("X-Skip-Duplicate-Check", "true")
	response := httptest.NewRecorder()
	if o.espo.ServeHTTP(response, request); response.Code != http.StatusOK {
		o.Fatalf("%s %s: %d %s", method, path, response.Code, response.Body)
	}
	o.must(json.Unmarshal(response.Body.Bytes(), answer))
}

type account struct {
	ID, Name, Description string
	City                  string `json:"billingAddressCity"`
	Key                   string `json:"cExternalKey"`
	Status                string `json:"cStatus"`
	Badge                 string `json:"cNessoOrigin"`
}

func (o *office) accountsWith(field, value string) []account {
	o.Helper()
	query := url.Values{
		"where[0][type]": {"equals"}, "where[0][attribute]": {field}, "where[0][value]": {value},
		"select": {"name,description,billingAddressCity,cExternalKey,cStatus,cNessoOrigin"},
	}
	var found struct{ List []account }
	o.asPerson(http.MethodGet, "Account?"+query.Encode(), nil, &found)
	return found.List
}

func (o *office) accountsOf(code string) []account {
	return o.accountsWith("cExternalKey", o.id+":"+code)
}

func (o *office) account(code string) account {
	o.Helper()
	found := o.accountsOf(code)
	if len(found) != 1 {
		o.Fatalf("%d accounts have the code %s", len(found), code)
	}
	return found[0]
}

func (o *office) edit(code, field, value string) {
	o.Helper()
	o.asPerson(http.MethodPut, "Account/"+o.account(code).ID, map[string]string{field: value}, new(account))
}

// typeIn creates an account by hand, with a VAT number that is new to Espo.
func (o *office) typeIn(name string) (id, vat string) {
	o.Helper()
	vat = fmt.Sprintf("%011d", mathrand.Int64N(1e11))
	var created account
	o.asPerson(http.MethodPost, "Account", map[string]string{"name": name, "cVatNumber": vat}, &created)
	return created.ID, vat
}

func (o *office) conflicts() []report.Conflict {
	o.Helper()
	return decode[struct{ Conflicts []report.Conflict }](o.nesso("conflicts", "list", o.id, "--json").exits(exitDone)).Conflicts
}
