package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"nesso/engine/report"
)

const everyKind = `
version: 1
connections:
  - {id: db, kind: database, driver: postgres, address: "%[1]s/erp", user: reader, query: SELECT 1, timeout_seconds: 1}
  - {id: sftp, kind: sftp, address: "%[1]s", user: reader, path: /out}
  - {id: hook, kind: webhook}
  - {id: inbox, kind: inbox}
  - {id: shop, kind: http, url: "%[2]s?code=` + planted + `"}
integrations:
  - {id: db, connection: db, entity: Account, identity: code, mapping: [{column: name, field: name}]}
  - {id: sftp, connection: sftp, entity: Account, identity: code, mapping: [{column: name, field: name}]}
  - {id: hook, connection: hook, entity: Account, identity: code, cadence: on-arrival, mapping: [{column: name, field: name}]}
  - {id: inbox, connection: inbox, entity: Account, identity: code, mapping: [{column: name, field: name}]}
  - {id: shop, connection: shop, direction: outbound, entity: Account, key_of: hook, mapping: [{column: name, field: name}]}
`

const planted = "PLANTED-0123456789"

// plant puts a known secret in every place that holds one, and gives everything that must never be shown. The
// servers behind the connections refuse, and the web one quotes the request back.
func plant(o *office) (secrets []string, shown *strings.Builder) {
	shown = &strings.Builder{}
	do := func(input string, args ...string) {
		o.Helper()
		r := o.typing(input, args...).exits(exitDone)
		shown.WriteString(r.stdout + r.stderr)
	}
	echo := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.Error(w, fmt.Sprint(r.URL, r.Header), http.StatusForbidden)
	}))
	o.Cleanup(echo.Close)
	gone := httptest.NewServer(nil)
	gone.Close()

	var apiKey atomic.Value
	o.meddle.Store(new(func(_ http.ResponseWriter, r *http.Request) bool {
		if key := r.Header.Get("X-Api-Key"); key != "" {
			apiKey.Store(key)
		}
		return false
	}))
	do(o.password, "espo", "prepare", "--url", o.url, "--admin", o.admin, "--yes")
	do(apiKey.Load().(string), "espo", "connect", "--url", o.url, "--json")
	do(fmt.Sprintf(everyKind, gone.Listener.Addr(), echo.URL), "config", "import", "-", "--yes")
	for _, id := range []string{"db", "sftp", "hook", "inbox"} {
		do(planted+id+"\n", "connection", "secret", id)
	}
	do("Authorization: Bearer "+planted+"\nX-Key: "+planted+"\n", "connection", "secret", "shop", "--json")
	do(echo.URL+"/"+planted, "set", "alert_url")
	do(planted, "set", "mail_password")
	do(planted, "set", "model_key", "--json")
	do("", "set", "listen", gone.Listener.Addr().String())
	return []string{planted, apiKey.Load().(string), "enc1:", "keyring:"}, shown
}

// showEverything runs whatever prints, exports or logs, failing or not.
func showEverything(o *office, shown *strings.Builder, formats ...string) {
	lines := []string{
		"alert test", "connection trust sftp --yes", "set alert_url https://example.com/" + planted, "connection secret db " + planted,
		"espo connect --key=" + planted, "config check", "config export", "config export --no-addresses", "connection list", "settings",
		"handover --out page.html", "handover --out page.pdf", "config export --out config.yaml",
	}
	for _, id := range []string{"db", "sftp", "hook", "inbox", "shop"} {
		for _, command := range []string{"connection test", "preview", "run", "rejects", "mapping export"} {
			lines = append(lines, command+" "+id)
		}
	}
	shown.WriteString(serveOneCall(o))
	// A record is sent out only once it is a few seconds old.
	o.ahead.Store(60)
	for _, line := range append(lines, "journal --idle --limit 0", "status") {
		for _, format := range formats {
			r := o.nesso(append(strings.Fields(line), format)...)
			shown.WriteString(r.stdout + r.stderr)
			if format == "--json" {
				decode[json.RawMessage](r)
			}
		}
	}
	shown.WriteString(o.read("page.html") + o.read("config.yaml"))
}

// serveOneCall serves until a webhook call has reached Espo, and gives the log.
func serveOneCall(o *office) string {
	var hook struct {
		Connections []struct {
			ID      string
			Address string `json:"call_address"`
		}
	}
	o.must(json.Unmarshal([]byte(o.nesso("connection", "list", "--json").stdout), &hook))
	var address string
	for _, c := range hook.Connections {
		if c.ID == "hook" {
			address = c.Address
		}
	}
	written := make(chan struct{})
	o.atFirstWrite(func() { close(written) })
	output, stop := o.background("serve", "--json")
	var log strings.Builder
	for !strings.Contains(log.String(), "listening") {
		line, err := output.ReadString('\n')
		if log.WriteString(line); err != nil {
			o.Fatalf("serve ended: %s", &log)
		}
	}
	var reading sync.WaitGroup
	reading.Go(func() { _, _ = io.Copy(&log, output) })
	o.nesso("serve").exits(exitRunning)
	for token, want := range map[string]int{planted + "wrong": http.StatusUnauthorized, planted + "hook": http.StatusAccepted} {
		request, err := http.NewRequest(http.MethodPost, address, strings.NewReader(`{"code": "`+o.id+`", "name": "Alba"}`))
		o.must(err)
		request.Header.Set("Authorization", "Bearer "+token)
		request.Header.Set("Content-Type", "application/json")
		response, err := http.DefaultClient.Do(request)
		o.must(err)
		response.Body.Close()
		o.equal(want, response.StatusCode)
	}
	<-written
	o.equal(exitDone, stop())
	reading.Wait()
	return log.String()
}

func (o *office) dataFolderHolds(secret string) (holds bool) {
	o.must(filepath.WalkDir("home", func(path string, entry fs.DirEntry, err error) error {
		holds = holds || err == nil && !entry.IsDir() && strings.Contains(o.read(path), secret)
		return err
	}))
	return holds
}

func TestNoSecretIsEverShown(t *testing.T) {
	for _, place := range []report.SecretPlace{report.ClearText, report.Sealed, report.Keyring} {
		t.Run(string(place), func(t *testing.T) {
			if place == report.Keyring && os.Getenv("NESSO_TEST_KEYRING") != "1" {
				t.Skip("set NESSO_TEST_KEYRING=1 where a keyring may be written to")
			}
			o := officeWithEspo(t)
			secrets, shown := plant(o)
			o.nesso("status").says("10 secrets are in clear text")
			o.equal(true, o.dataFolderHolds(planted))
			if place == report.Sealed {
				t.Setenv("NESSO_SECRET_KEY", planted+"seal")
			}
			o.nesso("secrets", "move", string(place)).exits(exitDone)
			formats := []string{"--json"}
			if place == report.ClearText {
				formats = append(formats, "--json=false")
			}
			showEverything(o, shown, formats...)
			if os.Getenv("NESSO_TEST_ESPO_URL") == "" {
				o.nesso("journal", "shop").says("403")
			}
			for _, secret := range secrets {
				if at := strings.Index(shown.String(), secret); at >= 0 {
					t.Errorf("%q is shown after: %s", secret, shown.String()[max(0, at-300):at])
				}
			}
			if place == report.ClearText {
				o.nesso("backup", "whole.db", "--with-secrets").exits(exitDone).says("holds secrets in clear text")
				o.must(os.Mkdir("restored", 0o700))
				o.nesso("backup", "restored/nesso.db").exits(exitDone).says("10 secrets in clear text were left out")
				o.equal([]bool{true, false}, []bool{strings.Contains(o.read("whole.db"), planted), strings.Contains(o.read("restored/nesso.db"), planted)})
				o.nesso("status", "--home", "restored").exits(exitFailed).says("Espo's key was left out", "“mail_password”", "nesso espo connect --url")
				return
			}
			o.nesso("backup", "home/backup.db").exits(exitDone)
			o.equal([]bool{false, false}, []bool{o.dataFolderHolds(planted), o.dataFolderHolds(secrets[1])})
			o.nesso("secrets", "move", "clear").exits(exitDone).says("10 secrets moved")
		})
	}
}

func TestASecretLosesOnlyItsFinalLineBreakAndIsNeverEmptiedByMistake(t *testing.T) {
	o := emptyOffice(t)
	o.typing("version: 1\nconnections: [{id: sftp, kind: sftp, address: 'erp.example.com:22', user: u, path: /}]", "config", "import", "-", "--yes").
		exits(exitDone).says("nesso connection secret sftp")
	o.typing(" -----BEGIN\nkey \n-----END\n\r\n", "connection", "secret", "sftp").exits(exitDone).says("in clear text")
	const stored = `" -----BEGIN\nkey \n-----END\n"`
	o.equal(true, o.dataFolderHolds(stored))
	o.nesso("connection", "secret", "sftp").exits(exitUsage)
	o.equal(true, o.dataFolderHolds(stored))
	o.nesso("connection", "secret", "sftp", "--remove").exits(exitDone)
	o.equal(false, o.dataFolderHolds(stored))
}
