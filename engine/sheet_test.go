package engine_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"

	"nesso/engine"
	"nesso/engine/internal/espotest"
	"nesso/engine/report"
)

// sheet exports the look-alikes in Italian, and gives the header and the lines.
func (w *world) sheet() (header string, lines []string) {
	w.t.Helper()
	var out bytes.Buffer
	_, err := w.ExportLookAlikes(w.ctx, w.in.ID, engine.RunOptions{Language: report.Italian}, nil, &out)
	w.must(err)
	lines = strings.Split(strings.TrimSpace(out.String()), "\r\n")
	return lines[0], lines[1:]
}

func (w *world) importSheet(lines ...string) (report.Imported, error) {
	return w.ImportLookAlikes(w.ctx, w.in.ID, []byte(strings.Join(lines, "\r\n")+"\r\n"), engine.RunOptions{})
}

// threeLookAlikes has rows 007, B and C wait. Two records look like B.
func (w *world) threeLookAlikes() (first string) {
	a, b, c := w.crm.Unique("A"), w.crm.Unique("B"), w.crm.Unique("C")
	first = w.typed(a+" srl", "Udine", "")
	w.typed(b, "", "")
	w.typed(b+" snc", "", "")
	w.typed(c, "", "")
	w.drop("007;"+a+";;;", "B;"+b+";;;", "C;"+c+";;;")
	return first
}

func TestASheetsAnswersAreFollowedOnceInAnyOrder(t *testing.T) {
	scenario(t, func(w *world) {
		id := w.threeLookAlikes()
		header, lines := w.sheet()
		equal(w, len(lines), 4)
		// A spreadsheet drops the code's zeros, a Mac may split an accent from its letter, and people sort the lines.
		ticked := []string{header, lines[3], "NO" + lines[2], " Si\u0300 " + strings.Replace(lines[0], "'007", "7", 1), "n" + lines[1]}
		sheet := []byte(strings.Join(ticked, "\n") + "\n")
		w.fails(w.CheckSheetIsDone(w.ctx, w.in.ID, sheet, engine.RunOptions{}), report.Say("link.sheet.not_imported"))

		imported, err := w.importSheet(ticked...)
		w.must(err)
		equal(w, []int{imported.Linked, imported.Different, imported.Waiting, len(imported.Overwrites)}, []int{1, 1, 1, 2})
		imported, err = w.importSheet(ticked...)
		w.must(err)
		equal(w, imported, report.Imported{Ticks: 3, Waiting: 1})
		w.must(w.CheckSheetIsDone(w.ctx, w.in.ID, sheet, engine.RunOptions{}))
		w.run(report.Counts{Update: 1, Create: 1, Reject: 1})
		w.holds("007", "id", id)
	})
}

func TestASheetIsReadAsExcelSavesAPlainCSV(t *testing.T) {
	scenario(t, func(w *world) {
		w.threeLookAlikes()
		header, lines := w.sheet()
		_, err := w.importSheet(strings.Replace(header, "nesso_pair", "pair", 1), "x"+lines[0])
		w.fails(err, report.Say("link.sheet.no_columns"))
		saved, err := charmap.Windows1252.NewEncoder().String(strings.TrimPrefix(header, "\ufeff") + "\r\nSì" + lines[0])
		w.must(err)
		imported, err := w.importSheet(saved)
		w.must(err)
		equal(w, imported.Linked, 1)
	})
}

func TestASheetWhoseImportWasCutShortIsImportedAgain(t *testing.T) {
	scenario(t, func(w *world) {
		id := w.threeLookAlikes()
		header, lines := w.sheet()
		cut := false
		w.traffic.Inject(func(r espotest.Request) espotest.Fault {
			if cut {
				return espotest.CutBefore
			}
			if cut = r.Writes(); cut {
				return espotest.CutAfter
			}
			return nil
		})
		if _, err := w.importSheet(header, "x"+lines[0]); err == nil {
			w.t.Fatal("the import was not cut short")
		}
		w.traffic.Inject(nil)
		imported, err := w.importSheet(header, "x"+lines[0], "x"+lines[3])
		w.must(err)
		equal(w, []int{imported.Linked, len(imported.Left)}, []int{1, 0})
		w.run(report.Counts{Update: 1, Unchanged: 1, Reject: 1})
		w.holds("007", "id", id)
	})
}

func TestASheetWithASlipLinksNothing(t *testing.T) {
	scenario(t, func(w *world) {
		id := w.threeLookAlikes()
		header, lines := w.sheet()
		for want, slips := range map[string][]string{
			"“maybe” is no answer":   {"maybe" + lines[3]},
			"give B two records":     {"x" + lines[1], "x" + lines[2]},
			"both yes and no":        {"no" + lines[0]},
			"about another record":   {"x" + strings.Replace(lines[3], "/view/", "/view/"+id, 1)},
			"exported for the integ": {"x" + strings.Replace(lines[3], w.in.ID+":", "other:", 1)},
		} {
			_, err := w.importSheet(slices.Concat([]string{header, "x" + lines[0]}, slips)...)
			if err == nil || !strings.Contains(err.Error(), want) {
				w.t.Errorf("error = %v, want %q", err, want)
			}
		}
		equal(w, w.traffic.Writes(), 0)
	})
}

func TestASheetsOutdatedOrPartialAnswersAreLeft(t *testing.T) {
	scenario(t, func(w *world) {
		id := w.threeLookAlikes()
		header, lines := w.sheet()
		w.crm.Delete("Account", id)
		imported, err := w.importSheet(header, "x"+lines[0], "no"+lines[1], lines[2], "x"+lines[3])
		w.must(err)
		equal(w, []int{imported.Linked, imported.Different, len(imported.Left)}, []int{1, 0, 2})
		w.contains(imported.Left[0].Error(), "Line 2", "no longer waits")
		w.contains(imported.Left[1].Error(), "Line 3", "has no answer")
	})
}
