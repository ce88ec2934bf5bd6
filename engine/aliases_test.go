package engine_test

import (
	"testing"

	"nesso/engine"
	"nesso/engine/internal/espotest"
	"nesso/engine/report"
	"nesso/engine/rule"
)

func (w *world) tryAlias(code, other string) error {
	_, err := w.AddAlias(w.ctx, w.in.ID, code, other, engine.RunOptions{})
	return err
}

// aliases gives each as "alias>code".
func (w *world) aliases() (pairs []string) {
	w.t.Helper()
	all, err := w.Aliases(w.ctx, w.in.ID)
	w.must(err)
	for _, alias := range all {
		pairs = append(pairs, alias.Key+">"+alias.Of)
	}
	return pairs
}

func (w *world) merge(survivor, lost string) {
	w.t.Helper()
	w.crm.Merge(w.record(survivor).ID(), w.record(lost).ID(), nil)
}

func TestAMergedCodeBecomesAnAliasAndItsContactsFindTheSurvivor(t *testing.T) {
	scenario(t, func(w *world) {
		contacts := w.another("Contact", rule.MappingRow{Column: "name", Field: "lastName"}, rule.MappingRow{Column: "city", Field: "account", KeyOf: w.in.ID})
		contacts.save()
		people := []string{"P;" + w.crm.Unique("Rossi") + ";B;;", "Q;" + w.crm.Unique("Bianchi") + ";B;;"}
		w.night(report.Counts{Create: 2}, erpAlfa, erpBeta)
		contacts.night(report.Counts{Create: 1}, people[0])
		w.merge("A", "B")

		w.night(report.Counts{Unchanged: 1, Reject: 1}, erpAlfa, erpBeta)
		equal(w, w.rejects()[0].Choices, []report.Choice{report.ChooseLink, report.ChooseCreate, report.ChooseIgnore, report.ChooseAlias})
		contacts.drop(people...)
		w.contains(contacts.reasons(contacts.tryRun()), "make the code an alias")
		equal(w, report.Remedies(contacts.rejects()[0].Message), []report.Remedy{{Kind: report.AskAlias, Args: []string{w.in.ID, "B"}}})
		refused := report.Explain(w.linkTo("B", w.record("A").ID()))
		equal(w, report.Remedies(refused), []report.Remedy{{Kind: report.MakeAlias, Args: []string{w.in.ID, "B", "A"}}})

		w.traffic.Reset()
		w.must(w.tryAlias("B", "A"))
		w.contains(w.lastSaid(), "B is now an alias of A", "rejected for that code")
		w.finds("b", "A")
		w.isHeld("B", "code B stands for this customer too")
		equal(w, w.rejects(), nil)
		w.contains(notes(w.night(report.Counts{Unchanged: 2}, erpAlfa, "B;Beta;Changed;;")), "1 row is an alias")
		w.ended(w.check(), report.OK, report.Counts{Unchanged: 2})
		w.night(report.Counts{Unchanged: 1}, erpAlfa)
		equal(w, w.traffic.Writes(), 0)
		equal(w, contacts.tryRun().Counts.Create, 1) // with no new file
		equal(w, contacts.rejects(), nil)
		contacts.night(report.Counts{Unchanged: 2}, people...)
		contacts.holds("P", "accountId", w.record("A").ID())
		contacts.holds("Q", "accountId", w.record("A").ID())

		_, err := w.RemoveAlias(w.ctx, w.in.ID, "B", engine.RunOptions{})
		w.must(err)
		w.contains(w.reasons(w.night(report.Counts{Unchanged: 1, Reject: 1}, erpAlfa, erpBeta)), "gone")
	})
}

func TestAnAliasNeedsACodeWithoutARecordAndOneWithIt(t *testing.T) {
	scenario(t, func(w *world) {
		w.night(report.Counts{Create: 3}, erpAlfa, erpBeta, "C;Gamma;;;")
		w.contains(w.tryAlias("B", "A").Error(), "Merge the two records")
		w.contains(w.tryAlias("A", "A").Error(), "itself")
		w.merge("A", "B")
		w.contains(w.tryAlias("B", "Z").Error(), "No record has “Z”")
		w.contains(w.tryAlias("B", w.crm.Create("Account", espotest.Values{"name": w.crm.Unique("Typed ")})).Error(), "Link B to it")
		equal(w, w.aliases(), nil)

		w.must(w.tryAlias("B", w.crm.URL+"/#Account/view/"+w.record("A").ID()))
		w.merge("C", "A")
		w.must(w.tryAlias("A", "C"))
		w.must(w.tryAlias("D", "B"))
		equal(w, w.aliases(), []string{"A>C", "B>C", "D>C"})
		w.night(report.Counts{Unchanged: 4}, erpAlfa, erpBeta, "C;Gamma;;;", "D;Delta;;;")
	})
}

func TestAListedAliasKeepsItsRecordOpenAndCanTakeItOver(t *testing.T) {
	scenario(t, func(w *world) {
		w.night(report.Counts{Create: 2}, erpAlfa, erpBeta)
		w.merge("A", "B")
		w.must(w.tryAlias("B", "A"))
		w.contains(notes(w.night(report.Counts{Unchanged: 1}, erpBeta)), "Link B to that record")
		w.must(w.linkTo("B", w.record("A").ID()))
		equal(w, w.aliases(), []string{"A>B"})
		w.night(report.Counts{Update: 1}, erpBeta)
		w.holds("B", "name", "Beta")
		w.night(report.Counts{Create: 1, ClosePending: 1}, "C;Gamma;;;")
	})
}

func TestAMergeThatKeepsTheOtherRecordsKeyNeedsTheAliasTheOtherWayRound(t *testing.T) {
	scenario(t, func(w *world) {
		w.night(report.Counts{Create: 2}, erpAlfa, erpBeta)
		survivor := w.record("A").ID()
		w.crm.Merge(survivor, w.record("B").ID(), espotest.Values{"cExternalKey": w.in.KeyPrefix() + "B", "name": "Beta", city: nil})
		w.contains(w.reasons(w.night(report.Counts{Unchanged: 1, Reject: 1}, erpAlfa, erpBeta)), "A: ")
		w.must(w.tryAlias("A", survivor))
		w.night(report.Counts{Unchanged: 2}, erpAlfa, erpBeta)
		equal(w, w.aliases(), []string{"A>B"})
	})
}

func TestACodeLostInAMergeOfTwoSourcesRecordsIsLinkedToTheSurvivor(t *testing.T) {
	scenario(t, func(w *world) {
		shop := w.webShop()
		w.night(report.Counts{Create: 1}, erpAlfa)
		shop.night(report.Counts{Create: 1}, shopZeta)
		w.crm.Merge(w.record("A").ID(), shop.record("2").ID(), nil)
		shop.night(report.Counts{Reject: 1}, shopZeta)
		w.must(shop.linkTo("2", w.record("A").ID()))
		shop.night(report.Counts{Unchanged: 1}, shopZeta)
		w.night(report.Counts{Unchanged: 1}, erpAlfa)
	})
}

func TestTheLinesOfAnAliasCountInTheSurvivorsTotals(t *testing.T) {
	lines := withTotals(t)
	erp := *lines
	erp.in = usualIntegration(lines.in.KeyOf)
	night := func(want report.Counts, rows ...string) *engine.Result {
		t.Helper()
		lines.dropLines(rows...)
		return lines.run(want)
	}
	own, aliased := "C1;Udine;01/02/2026;10;N", "C2;Pisa;05/03/2026;7;N"
	night(report.Counts{Update: 2}, aliased, own)
	erp.merge("C1", "C2")
	night(report.Counts{Unchanged: 1, Reject: 1}, aliased, own)
	equal(lines, lines.rejects()[0].Choices, []report.Choice{report.ChooseAlias})
	lines.must(lines.tryAlias("C2", "C1"))
	equal(lines, lines.rejects(), nil)

	lines.contains(notes(night(report.Counts{Update: 1}, aliased, own)), "1 alias count")
	equal(lines, lines.totalsOf("C1"), "17 2 2026-03-05 7")
	night(report.Counts{Update: 1}, aliased)
	equal(lines, lines.totalsOf("C1"), "7 1 2026-03-05 7")
	erp.holds("C1", "shippingAddressCity", "Udine")
}
