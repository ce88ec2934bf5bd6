package engine_test

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"nesso/engine"
	"nesso/engine/internal/espotest"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// shop is an outbound integration on the world's keys, and its receiver.
type shop struct {
	*world
	url string
	// status and page are the answer, and calls has the address and the Authorization of each request.
	status int
	page   string
	calls  []string
}

func (w *world) openShop(path string) *shop {
	s := &shop{world: w.another("Account", rule.MappingRow{Column: "company", Field: "name"}), status: http.StatusOK}
	server := httptest.NewServer(http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
		s.calls = append(s.calls, strings.TrimSpace(r.RequestURI+" "+r.Header.Get("Authorization")))
		rw.Header().Set("Content-Type", "text/html")
		rw.WriteHeader(s.status)
		_, _ = io.WriteString(rw, s.page)
	}))
	w.t.Cleanup(server.Close)
	s.url, s.conn = server.URL, rule.Connection{ID: s.conn.ID, Kind: rule.HTTP, URL: server.URL + path}
	s.in.Direction, s.in.Identity, s.in.KeyOf, s.in.NoBulk = rule.Outbound, nil, w.in.ID, false
	s.save()
	w.crm.Wait(7 * time.Second)
	return s
}

// resends checks, and insists that the one record went to an address.
func (s *shop) resends(call string) {
	s.t.Helper()
	s.calls = nil
	s.ended(s.check(), report.OK, report.Counts{Send: 1})
	equal(s.world, s.calls, []string{call})
}

// shown is the connection as an export has it, which must hold no secret.
func (s *shop) shown() rule.Connection {
	s.t.Helper()
	config, err := s.Config(s.ctx)
	s.must(err)
	all, err := json.Marshal([]any{config, s.overview(), s.journal()})
	s.must(err)
	equal(s.world, bytes.Contains(all, []byte("hunter")), false)
	return config.Connection(s.conn.ID)
}

func (w *world) remediesForSecrets() []report.Remedy {
	return report.Remedies(w.overview().SecretsToType...)
}

func TestTheQueryOfAnOutboundAddressIsASecret(t *testing.T) {
	scenario(t, func(w *world) {
		w.night(report.Counts{Create: 1}, "A;Alfa;;;")
		s := w.openShop("/in?code=hunter2")
		w.must(w.SetSecret(w.ctx, s.conn.ID, token))
		s.resends("/in?code=hunter2 Bearer " + token)
		s.conn = s.shown()
		equal(w, s.conn.URL, s.url+"/in?…")
		s.save()
		s.resends("/in?code=hunter2 Bearer " + token)

		w.open(w.Dir(), "a long passphrase")
		s.Engine = w.Engine
		moved, err := w.MoveSecrets(w.ctx, report.Sealed)
		w.must(err)
		equal(w, []any{moved, w.dataFolderHolds("hunter2"), w.dataFolderHolds(token)}, []any{3, false, false})
		s.resends("/in?code=hunter2 Bearer " + token)

		// The export, imported elsewhere, sends nothing until the address is typed again.
		w.startAfresh()
		s.Engine, s.calls = w.Engine, nil
		s.save()
		w.fails(*s.tryRun().Failure, report.Say("config.no_url"))
		equal(w, []any{len(s.calls), w.remediesForSecrets()}, []any{0, []report.Remedy{{Kind: report.SetSecret, Args: []string{s.conn.ID}}}})
		w.must(w.SetSecret(w.ctx, s.conn.ID, s.url+"/in?code=hunter3\r\nAuthorization: Basic eA=="))
		s.resends("/in?code=hunter3 Basic eA==")
		equal(w, []any{s.shown(), len(w.remediesForSecrets())}, []any{s.conn, 0})
	}, espotest.PracticeOnly())
}

func TestAWholeOutboundAddressCanBeASecret(t *testing.T) {
	scenario(t, func(w *world) {
		w.night(report.Counts{Create: 1}, "A;Alfa;;;")
		s := w.openShop("/hooks/hunter2")
		w.must(w.SetSecret(w.ctx, s.conn.ID, token))
		w.must(w.SetSecret(w.ctx, s.conn.ID, s.conn.URL))
		s.resends("/hooks/hunter2 Bearer " + token)
		s.status = http.StatusNotFound
		failure := s.check().Failure.Error()
		equal(w, []any{s.shown().URL, strings.Contains(failure, "127.0.0.1")}, []any{rule.Hidden, false})

		// An address is also made secret by a configuration that only hides it.
		other := w.openShop("/hunter4")
		other.conn.URL = rule.Hidden
		other.save()
		other.resends("/hunter4")
		other.calls = nil
		w.must(w.SetSecret(w.ctx, s.conn.ID, other.url+"/hunter3"))
		s.check()
		equal(w, []any{other.calls, w.dataFolderHolds("hunter2")}, []any{[]string{"/hunter3"}, false})
	}, espotest.PracticeOnly())
}

func TestAnUpgradeHidesAStoredQueryAndForgetReachesOldOutboundSentences(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(filepath.Join(releases, "1"))); err != nil {
		t.Fatal(err)
	}
	old, err := sql.Open("sqlite", filepath.Join(dir, "nesso.db"))
	if err == nil {
		_, err = old.ExecContext(t.Context(), `
			INSERT INTO connections VALUES ('out', '{"id":"out","kind":"http","url":"https://shop.invalid/in?a=1\u0026code=hunter2"}');
			INSERT INTO sentences (run, identity, text) VALUES
				(1, '', 'Sending stopped at “Private “A”, Srl”, and the next run starts from there. shop.invalid denied access.'),
				(1, '', 'L''invio si è fermato a «Private» e la prossima esecuzione riparte da lì.')`)
	}
	if err != nil || old.Close() != nil {
		t.Fatal(err)
	}
	w, stop := openRelease(t, dir)
	defer stop()
	config, err := w.Config(w.ctx)
	w.must(err)
	equal(w, config.Connection("out").URL, "https://shop.invalid/in?…")
	equal(w, []any{w.overview().SecretURLs["out"], w.dataFolderHolds("code=hunter2")}, []any{report.ClearText, true})

	w.must(w.Forget(w.ctx, w.in.ID, "A"))
	equal(w, []bool{w.dataFolderHolds("Private"), w.dataFolderHolds("Srl”")}, []bool{false, false})
	w.contains(strings.Join(w.journal()[1].Lines, "\n"), "Sending stopped at “…”, and the next run starts from there. shop.invalid denied")
}

func TestALoginPageIsNoDeliveryAndACheckSendsEverythingAgain(t *testing.T) {
	scenario(t, func(w *world) {
		w.night(report.Counts{Create: 2}, "A;Alfa;;;", "B;Beta;;;")
		s := w.openShop("")
		s.page = "\ufeff\n<!DOCTYPE html><html><body><form><input type=password>"
		w.fails(*w.ended(s.tryRun(), report.Failed, report.Counts{}).Failure.Cause, report.Say("outbound.web_page"))
		s.page = "OK" // PHP calls this HTML too
		s.run(report.Counts{Send: 2})
		s.run(report.Counts{})

		w.ended(w.keep(w.Preview(w.ctx, s.in.ID, engine.RunOptions{Check: true})), report.OK, report.Counts{Send: 2})
		s.run(report.Counts{})
		s.page, s.conn.AcceptPage, s.calls = "<html>Thank you</html>", true, nil
		s.save()
		w.ended(s.check(), report.OK, report.Counts{Send: 2})
		s.run(report.Counts{})
		equal(w, len(s.calls), 2)

		// A check that fails is completed by the next run.
		s.status = http.StatusBadGateway
		w.ended(s.check(), report.Failed, report.Counts{})
		s.status = http.StatusOK
		s.run(report.Counts{Send: 2})
	})
}

func TestForgetLeavesNoNameAnywhereInTheDataFolder(t *testing.T) {
	scenario(t, func(w *world) {
		name, vat := w.crm.Unique("Private "), w.crm.Unique("V")
		w.night(report.Counts{Create: 1}, "A;"+name+";;"+vat+";")
		w.night(report.Counts{Unchanged: 1, Reject: 1}, "A;"+name+";;"+vat+";", "B;Beta;;"+vat+";")
		sites := w.another("Account", rule.MappingRow{Column: "site", Field: "shippingAddressCity"})
		sites.in.KeyOf = w.in.ID
		sites.save()
		sites.put("sites.csv", "code;site", "A;Private town")
		sites.run(report.Counts{Update: 1})
		contacts := w.another("Contact", rule.MappingRow{Column: "name", Field: "lastName"}, rule.MappingRow{Column: "firm", Field: "account"})
		contacts.save()
		contacts.put("contacts.csv", "code;name;firm", "P;"+w.crm.Unique("Rossi")+";"+name)
		contacts.run(report.Counts{Create: 1})
		s := w.openShop("")
		s.status = http.StatusForbidden

		for _, by := range [][2]string{{w.in.ID, "A"}, {s.in.ID, "A"}, {s.in.ID, w.in.KeyPrefix() + "A"}} {
			s.tryRun()
			w.contains(s.journal()[0].Lines[0], name)
			w.closeResults()
			leftByAKill := filepath.Join(w.Dir(), "scratch", "1")
			w.must(os.MkdirAll(leftByAKill, 0o700))
			for _, file := range []string{"in-use", "rows"} {
				w.must(os.WriteFile(filepath.Join(leftByAKill, file), []byte(name), 0o600))
			}
			w.must(w.Forget(w.ctx, by[0], by[1]))
			equal(w, w.dataFolderHolds("Private"), false)
		}
		history, err := w.History(w.ctx, contacts.in.ID, "P")
		w.must(err)
		equal(w, []any{len(history), w.rejects()[0].Key}, []any{1, "B"})
	})
}

// closeResults removes the rows of the results that the test keeps open.
func (w *world) closeResults() { w.must(os.RemoveAll(filepath.Join(w.Dir(), "scratch"))) }

func TestABackupLeavesClearSecretsOutAndItsRestoreAsksForThem(t *testing.T) {
	scenario(t, func(w *world) {
		apiKey := w.crm.Prepare().APIKey
		w.night(report.Counts{Create: 1}, "A;Alfa;;;")
		s := w.openShop("/in?code=hunter2")
		w.must(w.SetSecret(w.ctx, s.conn.ID, "hunter3"+strings.Repeat("x", 9000)+"hunter3"))
		w.must(w.Set(w.ctx, "mail_password", "hunter4"))
		w.must(w.Save(w.ctx, rule.Config{Connections: []rule.Connection{{ID: "hook", Kind: rule.Webhook}}}, false))
		w.must(w.SetSecret(w.ctx, "hook", "hunter5"))
		w.open(w.Dir(), "a long passphrase")
		w.must(w.Set(w.ctx, "alert_url", "https://chat.invalid/sealed"))

		restored := w.t.TempDir()
		w.must(w.Backup(w.ctx, filepath.Join(restored, "nesso.db"), false))
		w.open(restored, "a long passphrase")
		s.Engine = w.Engine
		equal(w, []bool{w.dataFolderHolds("hunter"), w.dataFolderHolds(apiKey)}, []bool{false, false})
		address, err := w.AlertAddress(w.ctx)
		w.must(err)
		equal(w, address, "https://chat.invalid/sealed")
		equal(w, w.remediesForSecrets(), []report.Remedy{
			{Kind: report.ConnectEspo, Args: []string{w.crm.URL}}, {Kind: report.SetSecret, Args: []string{s.conn.ID}},
			{Kind: report.SetSecret, Args: []string{"hook"}}, {Kind: report.SetSetting, Args: []string{"mail_password"}},
		})
		w.contains(w.Ping(w.ctx).Error(), "backup")
		for _, guess := range []string{"", "clear:left-out", "left-out"} {
			if _, err := w.Receive(w.ctx, engine.Call{Connection: "hook", Token: guess}); err == nil {
				w.t.Errorf("the webhook took the token %q", guess)
			}
		}

		_, err = w.Connect(w.ctx, w.crm.URL, apiKey, "")
		w.must(err)
		w.night(report.Counts{Unchanged: 1}, "A;Alfa;;;")
		w.must(w.SetSecret(w.ctx, s.conn.ID, s.conn.URL))
		equal(w, []any{s.tryRun().Status, len(s.calls)}, []any{report.Failed, 0})
		w.must(w.SetSecret(w.ctx, s.conn.ID, token))
		s.resends("/in?code=hunter2 Bearer " + token)
		w.must(w.SetSecret(w.ctx, "hook", token))
		w.must(w.Set(w.ctx, "mail_password", ""))
		equal(w, len(w.overview().SecretsToType), 0)
	}, espotest.PracticeOnly())
}
