package engine_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"nesso/engine"
	"nesso/engine/internal/espotest"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// wayBack is an outbound integration that sends the world's ERP the Accounts which are born in the CRM.
type wayBack struct {
	*world
	// mark tells this test's records from the others of a real Espo.
	mark string
}

func (w *world) wayBack() wayBack {
	out := wayBack{w.another("Account", rule.MappingRow{Column: "espo_id", Field: "id"}, rule.MappingRow{Column: "name", Field: "name", Transform: "upper"}), w.crm.Unique("m")}
	out.in.Direction, out.in.Identity, out.in.NewFor, out.in.NoBulk = rule.Outbound, nil, w.in.ID, false
	out.in.Only = &rule.Only{Column: "sicCode", Equals: out.mark}
	out.save()
	return out
}

// born has a person type a record, and gives its id.
func (out wayBack) born(name string) string {
	return out.crm.Create("Account", espotest.Values{"name": name, "sicCode": out.mark})
}

func (out wayBack) age() { out.crm.Wait(6 * time.Second) }

// sends previews and then runs. What is skipped depends on what else the CRM holds.
func (out wayBack) sends(status report.Status, n int) *engine.Result {
	out.t.Helper()
	foreseen := out.preview()
	out.ended(foreseen, status, report.Counts{Send: n, Skip: foreseen.Counts.Skip})
	return out.ended(out.tryRun(), status, foreseen.Counts)
}

func (out wayBack) accept(status report.Status, n int) {
	out.t.Helper()
	result := out.keep(out.Run(out.ctx, out.in.ID, engine.RunOptions{Accept: true}))
	out.ended(result, status, report.Counts{Send: n, Skip: result.Counts.Skip})
}

// erpTakes empties the folder, and insists on the rows that were in it.
func (out wayBack) erpTakes(want ...string) {
	out.t.Helper()
	var rows []string
	for _, name := range out.files() {
		path := filepath.Join(out.conn.Path, name)
		content, err := os.ReadFile(path)
		out.must(err)
		out.must(os.Remove(path))
		rows = append(rows, strings.Split(strings.TrimSpace(string(content)), "\r\n")[1:]...)
	}
	equal(out.world, slices.Sorted(slices.Values(rows)), slices.Sorted(slices.Values(want)))
}

func TestRecordsBornInTheCRMLeaveOnceEachAfterAFirstYes(t *testing.T) {
	scenario(t, func(w *world) {
		w.night(report.Counts{Create: 1}, "A;Alfa;;;")
		out := w.wayBack()
		w.edit("A", "sicCode", out.mark)
		old := out.born("Vecchia")
		out.age()
		out.accept(report.Suspect, 1) // nobody has seen it yet
		equal(w, out.state().Suspicions[0].Kind, report.Flood)
		unseen := out.born("Non vista")
		out.age()
		out.accept(report.Suspect, 2)
		out.erpTakes()
		w.must(w.StopWrites(w.ctx, true))
		out.accept(report.Held, 2)
		w.must(w.StopWrites(w.ctx, false))
		out.erpTakes()

		out.accept(report.OK, 2)
		equal(w, len(out.state().Suspicions), 0)
		w.contains(strings.Join(out.journal()[0].Lines, "\n"), "2 records went to the file "+out.files()[0])
		out.erpTakes(old+";VECCHIA", unseen+";NON VISTA")

		w.crm.Edit("Account", old, espotest.Values{"name": "Vecchia Srl"})
		w.crm.Own("Account", w.record("A").ID())
		w.edit("A", externalKey, nil) // the ERP knows it all the same
		young := out.born("Nuova")
		out.age()
		out.sends(report.OK, 1)
		out.sends(report.OK, 0)
		out.erpTakes(young + ";NUOVA")
	})
}

func TestSettingTheFirstRunAsideLeavesTheOldRecordsOutUntilACheck(t *testing.T) {
	scenario(t, func(w *world) {
		out := w.wayBack()
		old := out.born("Vecchia")
		out.age()
		out.sends(report.Suspect, 1)
		_, err := w.SetAside(w.ctx, out.in.ID, engine.RunOptions{})
		w.must(err)
		young := out.born("Nuova")
		out.age()
		out.sends(report.OK, 1)
		out.erpTakes(young + ";NUOVA")

		equal(w, out.check().Status, report.Suspect)
		out.erpTakes()
		out.accept(report.OK, 2)
		out.erpTakes(old+";VECCHIA", young+";NUOVA")
		out.sends(report.OK, 0)
	})
}

func TestARecordThatTheFilterHeldBackLeavesOnceItPasses(t *testing.T) {
	scenario(t, func(w *world) {
		out := w.wayBack()
		out.in.Only = &rule.Only{Expression: rule.Expression(`text("sicCode") == "` + out.mark + `" && text("type") == "Customer"`)}
		out.save()
		first, prospect := out.born("Prima"), out.born("Forse")
		w.crm.Edit("Account", first, espotest.Values{"type": "Customer"})
		out.age()
		out.sends(report.Suspect, 1)
		out.accept(report.OK, 1)
		out.erpTakes(first + ";PRIMA")
		w.crm.Edit("Account", prospect, espotest.Values{"type": "Customer"})
		out.age()
		out.sends(report.OK, 1)
		out.erpTakes(prospect + ";FORSE")
	})
}

func TestWithoutNewForARecordWithNoKeyStopsAFile(t *testing.T) {
	scenario(t, func(w *world) {
		w.night(report.Counts{Create: 1}, "A;Alfa;;;")
		out := w.wayBack()
		out.in.NewFor, out.in.Only = "", nil
		out.save()
		out.age()
		out.born("Senza codice")
		out.age()
		w.contains(out.sends(report.Failed, 1).Failure.Error(), "Senza codice", "new_for")
		out.erpTakes(w.record("A").ID() + ";ALFA")
	}, espotest.PracticeOnly())
}

func TestAFileThatWasSentIsNobodysInput(t *testing.T) {
	scenario(t, func(w *world) {
		out := w.wayBack()
		out.conn.Path = w.conn.Path
		out.save()
		out.born("Nuova")
		out.age()
		out.sends(report.Suspect, 1)
		out.accept(report.OK, 1)
		sent := w.files()
		w.run(report.Counts{})
		equal(w, w.state().Untaken, nil)
		equal(w, len(sent), 1)
		equal(w, w.files(), sent)
	}, espotest.PracticeOnly())
}

func TestPracticeWritesNoFileAndNoRow(t *testing.T) {
	practising(t, func(w *world) {
		w.in.WriteBack, w.in.WriteFields = false, nil
		w.erpDatabase()
		toFile, toTable := w.wayBack(), w.wayBack()
		toTable.conn.Kind, toTable.conn.Path, toTable.conn.SettleSeconds = rule.Database, "", nil
		toTable.conn.Driver, toTable.conn.Address, toTable.conn.Table = "sqlite", w.conn.Address, "customers"
		toTable.save()
		for dir, out := range map[string]wayBack{toFile.conn.Path: toFile, filepath.Dir(w.conn.Address): toTable} {
			out.born("Nuova " + out.mark)
			out.age()
			w.untouched(dir, func() {
				_, err := w.TryTarget(w.ctx, out.conn, "")
				w.must(err)
				out.sends(report.Suspect, 1)
				out.accept(report.OK, 1)
				w.contains(strings.Join(out.journal()[0].Lines, "\n"), "nothing left this computer")
			})
		}
	})
}
