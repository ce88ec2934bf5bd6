package engine_test

import (
	"errors"
	"flag"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"nesso/engine"
	"nesso/engine/internal/espotest"
	"nesso/engine/practice"
	"nesso/engine/report"
	"nesso/engine/rule"
)

var keepRelease = flag.String("keep-release", "", "write this release's data folder under testdata/releases, with this name")

const (
	releases       = "testdata/releases"
	releaseSealKey = "the key of the kept releases"
	releaseCRM     = "crm.json"
)

var lastNight = []string{"A;Alfa;;;Pays late", "B;;;;", "N;New;Forlì;;"}

// inProcess reaches a CRM at whatever address a kept data folder has for it.
type inProcess struct{ http.Handler }

func (p inProcess) RoundTrip(r *http.Request) (*http.Response, error) {
	answer := httptest.NewRecorder()
	p.ServeHTTP(answer, r)
	return answer.Result(), nil
}

// openRelease opens a data folder together with the practice CRM that is saved in it.
func openRelease(t *testing.T, dir string) (w *world, stop func()) {
	w = &world{t: t, ctx: t.Context(), ahead: new(atomic.Int64)}
	crm, err := practice.New(practice.Options{File: filepath.Join(dir, releaseCRM)})
	w.must(err)
	w.Engine, err = engine.Open(w.ctx, dir, engine.Options{SecretKey: releaseSealKey, Now: w.now, Sleep: espotest.NoSleep, EspoTransport: inProcess{crm}})
	w.must(err)
	w.conn = rule.Connection{ID: "erp", Kind: rule.Folder, Path: t.TempDir(), SettleSeconds: new(0)}
	w.in = usualIntegration("accounts")
	return w, func() { w.must(errors.Join(w.Close(), crm.Close())) }
}

func keepThisRelease(t *testing.T, name string) {
	dir := t.TempDir()
	w, stop := openRelease(t, dir)
	preparation, err := w.Prepare(w.ctx, engine.PrepareOptions{URL: "http://crm.example", Admin: practice.Admin, Password: practice.Password})
	w.must(err)
	_, err = preparation.Apply(w.ctx, nil)
	w.must(err)
	w.save()
	w.must(w.Save(w.ctx, rule.Config{Connections: []rule.Connection{{ID: "shop", Kind: rule.Webhook}}}, false))
	w.must(w.SetSecret(w.ctx, "shop", token))
	w.must(w.Set(w.ctx, "retry_queue", "1"))
	w.night(report.Counts{Create: 3}, "A;Alfa;Udine;;Call Monday", "B;Beta;;;", "C;Gamma;;;")
	w.night(report.Counts{Create: 1, Update: 1, Reject: 1, Conflict: 1, ClosePending: 1}, lastNight...)
	w.must(w.SetPaused(w.ctx, w.in.ID, true))
	w.conn.Path = "/srv/erp/out"
	w.save()

	kept := filepath.Join(releases, name)
	w.must(os.MkdirAll(kept, 0o750))
	w.must(w.Backup(w.ctx, filepath.Join(kept, "nesso.db"), true))
	stop()
	crm, err := os.ReadFile(filepath.Join(dir, releaseCRM))
	w.must(err)
	w.must(os.WriteFile(filepath.Join(kept, releaseCRM), crm, 0o600))
}

func TestADataFolderOfEveryReleaseOpensWhole(t *testing.T) {
	if *keepRelease != "" {
		keepThisRelease(t, *keepRelease)
	}
	kept, err := os.ReadDir(releases)
	if err != nil || len(kept) == 0 {
		t.Fatalf("no release is kept: %v", err)
	}
	for _, release := range kept {
		t.Run(release.Name(), func(t *testing.T) {
			dir := t.TempDir()
			if err := os.CopyFS(dir, os.DirFS(filepath.Join(releases, release.Name()))); err != nil {
				t.Fatal(err)
			}
			w, stop := openRelease(t, dir)
			defer stop()
			w.wait(time.Minute)
			findsEverything(w)
			goesOn(w)
		})
	}
}

func findsEverything(w *world) {
	config, err := w.Config(w.ctx)
	w.must(err)
	equal(w, config.Integrations, []rule.Integration{w.in})
	equal(w, config.Connections[0].Path, "/srv/erp/out")
	equal(w, w.overview().Switches, report.Switches{Seal: true, NewSecrets: report.Sealed, RetryQueue: true})
	_, err = w.Receive(w.ctx, engine.Call{Connection: "shop", Token: token})
	w.fails(err, engine.ErrNotAccepting)

	state := w.state()
	equal(w, []any{state.Paused, state.LastStatus, state.Closes}, []any{true, report.OK, 1})
	equal(w, w.journal()[1].Lines, []string{"3 new.", "clienti.csv is now in elaborati."})
	equal(w, []string{w.conflicts()[0].Espo, w.conflicts()[0].Source}, []string{"Call Monday", "Pays late"})
	equal(w, w.rejects()[0].Cells, []string{"B", "", "", "", ""})
	w.contains(w.rejects()[0].Message.Error(), "name", "empty")
	equal(w, w.retries()[0].State, report.RetryWaiting)
	history, err := w.History(w.ctx, w.in.ID, "A")
	w.must(err)
	equal(w, history[0].Changes, []report.Change{{Action: report.Update, Field: "billingAddressCity", Old: "Udine"}})
}

func goesOn(w *world) {
	w.save()
	w.night(report.Counts{Unchanged: 2, Reject: 1, ClosePending: 1}, lastNight...)
	w.confirmCloses(1)
	w.undo(report.Undo{Restored: 2, Created: 1})
	settled, err := w.KeepSource(w.ctx, []int64{w.conflicts()[0].ID}, engine.RunOptions{})
	w.must(err)
	equal(w, settled, 1)
}
