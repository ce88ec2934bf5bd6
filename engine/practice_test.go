package engine_test

import (
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
	"time"

	"nesso/engine"
	"nesso/engine/internal/espotest"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// practising runs a test on practice data, with write-back on.
func practising(t *testing.T, test func(*world)) {
	t.Helper()
	scenario(t, func(w *world) {
		e, err := engine.Open(w.ctx, w.Dir(), engine.Options{Practice: true, Now: w.now, Sleep: espotest.NoSleep, EspoTransport: w.traffic})
		w.must(err)
		w.t.Cleanup(func() { _ = e.Close() })
		w.Engine, w.in.WriteBack, w.in.WriteFields = e, true, rule.Names{"city"}
		w.save()
		test(w)
	}, espotest.PracticeOnly())
}

// untouched insists that some work leaves a folder exactly as it was.
func (w *world) untouched(dir string, work func()) {
	w.t.Helper()
	look := func() map[string]string {
		found := map[string]string{}
		w.must(filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
			content, _ := os.ReadFile(path) // a folder has none
			found[path] = string(content)
			return err
		}))
		return found
	}
	before := look()
	work()
	equal(w, look(), before)
}

func TestPracticeOnlyReadsARealFolder(t *testing.T) {
	practising(t, func(w *world) {
		w.drop("A;Alfa;Udine;;", "B;Beta;;;")
		w.untouched(w.conn.Path, func() {
			w.contains(notes(w.run(report.Counts{Create: 2})), "clienti.csv stays where it is")
			w.edit("A", "billingAddressCity", "Practice")
			w.contains(notes(w.run(report.Counts{Unchanged: 2, WriteBack: 1})), "only counted")
		})
		w.put("second.csv", header, "A;Alfa;Grado;;")
		outside := filepath.Join(w.t.TempDir(), "desktop.csv")
		w.must(os.WriteFile(outside, []byte(header+"\nA;Alfa;Roma;;\n"), 0o600))
		w.untouched(w.conn.Path, func() {
			w.run(report.Counts{Update: 1, ClosePending: 1})
			w.ended(w.runFile(outside), report.OK, report.Counts{Update: 1, ClosePending: 1})
			w.run(report.Counts{})
		})
	})
}

func TestPracticeMovesTheFilesOfItsOwnFolderButNotThroughALink(t *testing.T) {
	practising(t, func(w *world) {
		elsewhere := w.conn.Path
		w.conn.Path = filepath.Join(w.Dir(), "files")
		w.must(os.Mkdir(w.conn.Path, 0o700))
		w.save()
		w.night(report.Counts{Create: 1}, "A;Alfa;;;")
		equal(w, w.files("elaborati"), []string{"clienti.csv"})

		w.conn.Path = filepath.Join(w.Dir(), "link")
		if os.Symlink(elsewhere, w.conn.Path) != nil {
			w.t.Skip("this user cannot make links")
		}
		w.save()
		w.drop("A;Alfa Srl;;;")
		w.untouched(elsewhere, func() { w.run(report.Counts{Update: 1}) })
	})
}

func TestPracticeWritesNothingBackToADatabase(t *testing.T) {
	practising(t, func(w *world) {
		w.erpDatabase()
		w.untouched(filepath.Dir(w.conn.Address), func() {
			w.run(report.Counts{Create: 2})
			w.edit("A", "billingAddressCity", "Practice")
			w.contains(notes(w.run(report.Counts{Unchanged: 2, WriteBack: 1})), "only counted")
		})
	})
}

func TestPracticeCallsNoReceiver(t *testing.T) {
	practising(t, func(w *world) {
		shop := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { w.t.Error("the receiver was called") }))
		defer shop.Close()
		w.night(report.Counts{Create: 1}, "A;Alfa;;;")
		out := w.another("Account", rule.MappingRow{Column: "company", Field: "name"})
		out.conn = rule.Connection{ID: out.conn.ID, Kind: rule.HTTP, URL: shop.URL}
		out.in.Direction, out.in.Identity, out.in.KeyOf, out.in.NoBulk = rule.Outbound, nil, w.in.ID, false
		out.save()
		w.crm.Wait(7 * time.Second)
		w.contains(notes(out.run(report.Counts{Send: 1})), "nothing left this computer")
		out.run(report.Counts{})
	})
}
