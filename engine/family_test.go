package engine_test

import (
	"fmt"
	"net/http"
	"testing"

	"nesso/engine"
	"nesso/engine/internal/espotest"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// group maps a parent company, found by code unless byName.
func group(w *world, byName bool) table {
	parent := rule.MappingRow{Column: "parent", Field: w.crm.AddLink("Account", "parent", "manyToOne", "Account")}
	if !byName {
		parent.KeyOf = w.in.ID
	}
	w.in.Mapping, w.in.Close = []rule.MappingRow{w.in.Mapping[0], parent}, nil
	return w.table("code;name;parent")
}

func (t table) parents(want map[string]string) {
	t.t.Helper()
	for code, parent := range want {
		if parent != "" {
			parent = t.record(parent).ID()
		}
		t.holds(code, "cParentId", parent)
	}
}

func TestAParentOnAnyLineIsLinkedTheSameNight(t *testing.T) {
	scenario(t, func(w *world) {
		g := group(w, false)
		first := []string{"C;Gamma;B", "B;Beta;A", "A;Alfa;A", "D;Delta;"}
		g.night(report.Counts{Create: 4}, first...)
		g.parents(map[string]string{"A": "", "B": "A", "C": "B", "D": ""})
		g.night(report.Counts{Unchanged: 4}, first...)

		result := g.night(report.Counts{Create: 1, Update: 2, Unchanged: 2}, "C;Gamma;C", "B;Beta;A", "A;Alfa;H", "D;Delta;", "H;Holding;D")
		equal(w, g.rows(result, report.Update)[1].Changes, []report.Change{{Action: report.Update, Field: "cParent", New: "Holding"}})
		g.parents(map[string]string{"A": "H", "C": "", "H": "D"})
		g.undo(report.Undo{Restored: 2, Created: 1})
		g.parents(map[string]string{"A": "", "C": "B"})
	})
}

func TestACycleIsARejectThatNamesItsRows(t *testing.T) {
	scenario(t, func(w *world) {
		g := group(w, false)
		result := g.night(report.Counts{Create: 2, Reject: 6}, "A;Alfa;", "B;Beta;A", "X;Ics;Y", "Y;Ipsilon;X", "Z;Zeta;X", "N;;", "M;Emme;N", "U;Uno;nobody")
		g.contains(g.reasons(result), "X: cParent: these rows name each other in a circle: X → Y → X (lines: 4, 5)", "Y: cParent: these rows",
			"Z: cParent: the row of “X”, on line 4", "M: cParent: the row of “N”, on line 7", "none of the rows")

		// B has not changed, so its link is known only from Espo.
		result = g.night(report.Counts{Unchanged: 1, Reject: 2}, "A;Alfa;C", "B;Beta;A", "C;Gamma;B")
		g.contains(g.reasons(result), "A → C → B → A (lines: 2, 4, 3)")
		g.contains(g.reasons(g.night(report.Counts{Reject: 2}, "A;Alfa;B", "B;;")), "A → B → A")
		g.night(report.Counts{Update: 2}, "A;Alfa;B", "B;Beta;")
		g.parents(map[string]string{"A": "B", "B": ""})
	})
}

func TestARejectedRowKeepsItsParentSoNoOtherClosesACycleThroughIt(t *testing.T) {
	scenario(t, func(w *world) {
		g := group(w, false)
		w.in.Mapping = append(w.in.Mapping, rule.MappingRow{Column: "vat", Field: "cVatNumber", Unique: new(true)}, rule.MappingRow{Column: "team", Field: "teams"})
		g = w.table(g.header + ";vat;team")
		const vat = "00743110157"
		g.night(report.Counts{Create: 4}, "A;Alfa;;;", "B;Beta;A;;", "C;Gamma;B;;", "D;Delta;;"+vat+";")
		asBefore := func(result *engine.Result) {
			t.Helper()
			g.contains(g.reasons(result), "A → C → B → A, because the row on line 3")
			g.parents(map[string]string{"A": "", "B": "A", "C": "B"})
		}
		rows := func(b string) []string { return []string{"A;Alfa;C;;", b, "C;Gamma;B;;", "D;Delta;;" + vat + ";"} }
		stopped := report.Counts{Unchanged: 2, Reject: 2}
		asBefore(g.night(stopped, rows("B;Beta;;"+vat+";")...))
		asBefore(g.night(stopped, rows("B;Beta;;;Nowhere")...))

		g.put("a.csv", append([]string{g.header}, rows("B;Beta;;;")...)...)
		g.traffic.FailOnce(espotest.Request.Writes, 0, espotest.Answer(http.StatusBadRequest, `{"message":"No."}`))
		asBefore(g.ended(g.tryRun(), report.OK, stopped))
		g.night(report.Counts{Update: 2, Unchanged: 2}, rows("B;Beta;;;")...)
		g.parents(map[string]string{"A": "C", "B": "", "C": "B"})
	})
}

func TestFillingAParentThatEspoOwnsClosesNoCycle(t *testing.T) {
	g := group(newWorld(t, espotest.Start(t)), false)
	g.in.Mapping[1].Owner = rule.OwnerEspo
	g.save()
	g.night(report.Counts{Create: 2}, "A;Alfa;", "B;Beta;A")
	g.contains(g.reasons(g.night(report.Counts{Unchanged: 1, Reject: 1}, "A;Alfa;B", "B;Beta;A")), "A → B → A")
}

// Neither A's link nor C's closes the cycle by itself, and they are written together.
func TestTwoRowsCloseNoCycleThroughTwoRejectedOnes(t *testing.T) {
	w := newWorld(t, espotest.Start(t))
	g := group(w, false)
	w.in.Mapping = append(w.in.Mapping, rule.MappingRow{Column: "team", Field: "teams"})
	g = w.table(g.header + ";team")
	g.night(report.Counts{Create: 4}, "A;Alfa;;", "B;Beta;C;", "C;Gamma;;", "D;Delta;A;")
	g.night(report.Counts{Reject: 4}, "A;Alfa;B;", "B;Beta;;Nowhere", "C;Gamma;D;", "D;Delta;;Nowhere")
	g.night(report.Counts{Update: 3, Reject: 1}, "A;Alfa;B;", "B;Beta;;", "C;Gamma;D;", "D;Delta;;Nowhere")
	g.parents(map[string]string{"A": "B", "B": "", "C": "D", "D": "A"})
}

func TestAParentIsFoundByNameAmongTheRows(t *testing.T) {
	scenario(t, func(w *world) {
		g := group(w, true)
		top, twin := w.crm.Unique("Top "), w.crm.Unique("Twin ")
		result := g.night(report.Counts{Create: 4, Reject: 2}, "B;Beta;"+top, "A;"+top+";"+top, "T1;"+twin+";", "T2;"+twin+";", "C;Gamma;"+twin, "D;Delta;T1")
		g.contains(g.reasons(result), "on lines 4 and 5", "this column holds codes")
		g.parents(map[string]string{"A": "", "B": "A"})
		g.night(report.Counts{Update: 1, Unchanged: 1}, "B;Beta;"+top+" Spa", "A;"+top+" Spa;"+top+" Spa")
		g.parents(map[string]string{"A": "", "B": "A"})
	})
}

func TestTheBulkLaneWritesParentsBeforeTheirChildren(t *testing.T) {
	bulkScenario(t, func(w *world) {
		g, want := group(w, false), map[string]string{}
		var rows []string
		for i := 20; i > 0; i-- {
			code, parent := fmt.Sprint("C", i), fmt.Sprint("C", max(1, i/3))
			if rows = append(rows, code+";Ditta "+code+";"+parent); i > 1 {
				want[code] = parent
			}
		}
		equal(w, g.night(report.Counts{Create: 20}, rows...).Bulk, true)
		g.parents(want)
	})
}

func TestAChildWaitsWhenEspoRefusesItsParent(t *testing.T) {
	scenario(t, func(w *world) {
		g := group(w, false)
		g.put("a.csv", g.header, "B;Beta;A", "A;Alfa;")
		g.traffic.FailOnce(espotest.Request.Writes, 0, espotest.Answer(http.StatusBadRequest, `{"message":"No."}`))
		g.contains(g.reasons(g.ended(g.tryRun(), report.OK, report.Counts{Reject: 2})), "the row of “A”, on line 3")
		g.night(report.Counts{Create: 2}, "B;Beta;A", "A;Alfa;")
	})
}

// circle maps a link to many of the same entity.
func circle(w *world, owner rule.Owner) table {
	related := rule.MappingRow{Column: "related", Field: w.crm.AddLink("Account", "related", "manyToMany", "Account"), KeyOf: w.in.ID, Owner: owner}
	w.in.Mapping = []rule.MappingRow{w.in.Mapping[0], related, {Column: "mail", Field: "emailAddress"}}
	return w.table("code;name;related;mail")
}

func TestNewRowsThatNameEachOtherAreLinkedTheSameNight(t *testing.T) {
	test := func(owner rule.Owner) func(*world) {
		return func(w *world) {
			g, rows := circle(w, owner), []string{"A;Alfa;A, B, C;", "B;Beta;A, C;boh", "C;Gamma;;"}
			result := g.night(report.Counts{Create: 3, CellReject: 1}, rows...)
			g.linksTo("A", "cRelatedIds", g.record("B").ID(), g.record("C").ID())
			g.linksTo("B", "cRelatedIds", g.record("A").ID(), g.record("C").ID())
			g.contains(fmt.Sprint(g.rows(result, report.Create)[1].Changes), "Alfa", "Gamma")
			g.night(report.Counts{Unchanged: 3, CellReject: 1}, rows...)
		}
	}
	t.Run("source", func(t *testing.T) { bulkScenario(t, test(rule.OwnerSource)) })
	t.Run("espo", func(t *testing.T) { scenario(t, test(rule.OwnerEspo)) })
}

func TestALinkThatWaitedInVainIsAReject(t *testing.T) {
	scenario(t, func(w *world) {
		g := circle(w, rule.OwnerSource)
		result := g.night(report.Counts{Create: 1, Reject: 2}, "A;Alfa;B, nobody;", "B;Beta;A;")
		g.contains(g.reasons(result), "the row of “A”, on line 2")
		g.night(report.Counts{Create: 1, Update: 1}, "A;Alfa;B;", "B;Beta;A;")
		g.linksTo("B", "cRelatedIds", g.record("A").ID())
	})
}
