package engine_test

import (
	"strings"
	"testing"

	"nesso/engine"
	"nesso/engine/internal/espotest"
	"nesso/engine/internal/prepare"
	"nesso/engine/report"
	"nesso/engine/rule"
)

const shopKey = "cShopKey"

// webShop gives a second source of Accounts with a key field of its own. Its note column is the web site, which
// the first does not map.
func (w *world) webShop() *world {
	w.t.Helper()
	shop := w.another("Account", rule.MappingRow{Column: "name", Field: "name", Required: true},
		rule.MappingRow{Column: "city", Field: city}, rule.MappingRow{Column: "vat", Field: "cVatNumber"}, rule.MappingRow{Column: "note", Field: "website"})
	shop.in.KeyField, shop.in.Close = shopKey, w.in.Close
	shop.save()
	shop.prepareKeyField()
	return shop
}

func (w *world) prepareKeyField() {
	w.t.Helper()
	w.crm.PrepareFor(prepare.Request{Integrations: []rule.Integration{w.in}, Language: report.English})
}

func (w *world) linkTo(code, recordID string) error {
	_, err := w.Link(w.ctx, w.in.ID, []report.Pair{{Key: code, RecordID: recordID}}, engine.RunOptions{})
	return err
}

// shareAlfa has the ERP create A and B, and the shop know A as 1 and create 2.
func (w *world) shareAlfa() (shop *world) {
	w.t.Helper()
	shop = w.webShop()
	w.night(report.Counts{Create: 2}, erpAlfa, erpBeta)
	w.must(shop.linkTo("1", w.record("A").ID()))
	shop.night(report.Counts{Update: 1, Create: 1}, shopAlfa, shopZeta)
	return shop
}

const (
	erpAlfa, erpBeta   = "A;Alfa Srl;Udine;;", "B;Beta;;;"
	shopAlfa, shopZeta = "1;alfa;UD;;alfa.example", "2;Zeta;Pisa;;"
)

func TestTwoSourcesKnowOneCompanyWhicheverCreatesIt(t *testing.T) {
	scenario(t, func(w *world) {
		shop, first, second := w.webShop(), w.crm.VAT(), w.crm.VAT()
		erpRows := []string{"A;Alfa Srl;Udine;" + first + ";", "B;Beta Spa;Grado;" + second + ";"}
		shopRows := []string{"1;alfa;UD;" + first + ";alfa.example", "2;beta;GO;" + second + ";beta.example"}
		w.night(report.Counts{Create: 1}, erpRows[0])
		shop.night(report.Counts{Create: 1, Reject: 1}, shopRows...)
		w.night(report.Counts{Unchanged: 1, Reject: 1}, erpRows...)
		for _, source := range []*world{w, shop} {
			reject := source.rejects()[0]
			equal(w, reject.Choices, []report.Choice{report.ChooseLink})
			w.must(source.linkTo(reject.Key, reject.Others[0].ID))
		}
		shop.drop(shopRows...)
		w.contains(notes(shop.preview()), "written by "+w.in.ID+" alone", city)
		shop.run(report.Counts{Update: 1, Unchanged: 1})
		w.night(report.Counts{Update: 1, Unchanged: 1}, erpRows...)
		for erpCode, shopCode := range map[string]string{"A": "1", "B": "2"} {
			shop.holds(shopCode, "id", w.record(erpCode).ID())
		}
		w.holds("A", "website", "alfa.example")
		w.holds("B", "name", "Beta Spa")

		// No tug of war: not on the next nights, not in a check, and not when the shop's own value changes.
		w.traffic.Reset()
		shopRows[0] = "1;alfa;Roma;" + first + ";alfa.example"
		for range 2 {
			shop.night(report.Counts{Unchanged: 2}, shopRows...)
			w.night(report.Counts{Unchanged: 2}, erpRows...)
		}
		w.ended(shop.check(), report.OK, report.Counts{Unchanged: 2})
		w.ended(w.check(), report.OK, report.Counts{Unchanged: 2})
		equal(w, w.traffic.Writes(), 0)
	})
}

func TestAnEditOnASharedRecordIsDriftForTheSourceThatWritesTheField(t *testing.T) {
	scenario(t, func(w *world) {
		shop := w.shareAlfa()
		w.edit("A", city, "Typed")
		w.edit("A", "website", "typed.example")
		w.night(report.Counts{Unchanged: 2, Drift: 1}, erpAlfa, erpBeta)
		shop.night(report.Counts{Unchanged: 2, Drift: 1}, shopAlfa, shopZeta)
		equal(w, w.drift(), []string{"A billingAddressCity Typed/Udine"})
		equal(w, shop.drift(), []string{"1 website typed.example/alfa.example"})
	})
}

func TestWinsHandsAFieldToTheOtherSourceAndBack(t *testing.T) {
	scenario(t, func(w *world) {
		shop := w.shareAlfa()
		shop.in.Wins = rule.Names{city}
		shop.save()
		shop.night(report.Counts{Update: 1, Unchanged: 1}, shopAlfa, shopZeta)
		w.night(report.Counts{Unchanged: 2}, erpAlfa, erpBeta)
		w.holds("A", city, "UD")

		w.in.Wins = shop.in.Wins
		w.contains(w.Save(w.ctx, rule.Config{Integrations: []rule.Integration{w.in}}, false).Error(), "are set to win on")

		shop.in.Wins = nil
		shop.save()
		w.night(report.Counts{Update: 1, Unchanged: 1}, erpAlfa, erpBeta)
		shop.night(report.Counts{Unchanged: 2}, shopAlfa, shopZeta)
		w.holds("A", city, "Udine")
	})
}

func TestAFieldLeftToAnotherSourceIsNeitherAConflictNorWrittenBack(t *testing.T) {
	scenario(t, func(w *world) {
		shop := w.shareAlfa()
		shop.in.Mapping[1].Owner, shop.in.WriteBack, shop.in.WriteFields = rule.OwnerEspo, true, rule.Names{"city"}
		shop.save()
		shop.edit("2", city, "Lucca")
		shop.night(report.Counts{Unchanged: 2, WriteBack: 1}, "1;alfa;Roma;;alfa.example", "2;Zeta;;;")
		equal(w, shop.conflicts(), nil)
		w.holds("A", city, "Udine")
	})
}

func TestAPersonsOptOutSurvivesAWriteByTheSecondSource(t *testing.T) {
	scenario(t, func(w *world) {
		shop, address := w.webShop(), w.crm.Unique("no")+"@zeta.example"
		shop.in.Mapping[3].Field = "emailAddress"
		shop.save()
		gone := w.crm.Create("Account", espotest.Values{"name": w.crm.Unique("Gone "), "emailAddress": address, "emailAddressIsOptedOut": true})
		w.crm.Delete("Account", gone)
		shop.night(report.Counts{Create: 1}, "2;Zeta;;;"+address)
		equal(w, w.optedOut("Account", shop.record("2").ID(), "emailAddress", address), true)
	})
}

func TestASharedRecordClosesOnlyWhenBothSourcesHaveDroppedIt(t *testing.T) {
	scenario(t, func(w *world) {
		shop := w.shareAlfa()
		w.contains(notes(w.night(report.Counts{Unchanged: 1}, erpBeta)), "another source still has it")
		equal(w, strings.Contains(notes(w.night(report.Counts{Unchanged: 1}, erpBeta)), "another source"), false)
		w.holds("A", "cStatus", "Active")

		shop.night(report.Counts{Unchanged: 1, ClosePending: 1}, shopZeta)
		shop.confirmCloses(1)
		w.holds("A", "cStatus", "Closed")
		w.night(report.Counts{Unchanged: 1}, erpBeta)

		w.night(report.Counts{Unchanged: 1, Reopen: 1}, erpAlfa, erpBeta)
		shop.night(report.Counts{Unchanged: 1}, shopZeta)
		w.ended(shop.check(), report.OK, report.Counts{Unchanged: 1})
		w.holds("A", "cStatus", "Active")
	})
}

func TestUndoAndWithdrawLeaveWhatIsAnotherSourcesByNow(t *testing.T) {
	scenario(t, func(w *world) {
		shop := w.webShop()
		first := shop.night(report.Counts{Create: 2}, "1;alfa;One;;", shopZeta).RunID
		shop.night(report.Counts{Update: 1, Unchanged: 1}, "1;alfa;Udine;;alfa.example", shopZeta)
		w.must(w.linkTo("A", shop.record("1").ID()))
		w.night(report.Counts{Update: 1}, erpAlfa)

		shop.undo(report.Undo{Restored: 1, Kept: 1})
		w.holds("A", city, "Udine")
		w.holds("A", "website", "")

		done, err := shop.tryRewind(engine.Rewinding{Entry: first, Withdraw: true})
		w.must(err)
		equal(w, done.Withdrawn, 1)
		w.contains(shop.lastSaid(), "another source knows it too")
		equal(w, len(shop.records("2")), 0)
		shop.holds("1", "id", w.record("A").ID())
		w.holds("A", "cStatus", "Active")
	})
}

func TestLinksBorrowersAndTheBulkLaneUseTheSourcesOwnKeyField(t *testing.T) {
	scenario(t, func(w *world) {
		shop := w.webShop()
		shop.allowBulk()
		shop.ShrinkLane()
		for _, town := range []string{"Udine", "Grado"} {
			w.traffic.Reset()
			shop.drop(numberedRows(5, town)...)
			equal(w, shop.tryRun().Counts.Reject, 0)
			equal(w, shop.singleWrites(), 0)
			equal(w, len(shop.keyed()), 5)
			shop.holds("C4", city, town)
		}
		shop.holds("C1", "cExternalKey", "")

		buyers := w.another("Contact", rule.MappingRow{Column: "name", Field: "lastName"}, rule.MappingRow{Column: "city", Field: "account", KeyOf: shop.in.ID})
		buyers.save()
		buyers.night(report.Counts{Create: 1}, "P;"+w.crm.Unique("Rossi")+";C1;;")
		buyers.holds("P", "accountId", shop.record("C1").ID())

		sites := w.another("Account", rule.MappingRow{Column: "city", Field: "shippingAddressCity"})
		sites.in.KeyOf = shop.in.ID
		sites.save()
		sites.night(report.Counts{Update: 1}, "C2;;Pisa;;")
		shop.holds("C2", "shippingAddressCity", "Pisa")
	})
}

func TestAKeyFieldThatCannotHoldKeysStopsTheRun(t *testing.T) {
	scenario(t, func(w *world) {
		w.drop(erpAlfa)
		stops := func(field, words string) {
			t.Helper()
			w.in.KeyField = field
			w.save()
			w.contains(w.tryRun().Failure.Error(), words)
		}
		stops("cNeverAdded", "Prepare Espo again")
		stops(w.crm.AddField("Account", "shortCode", espotest.Values{"type": "varchar", "maxLength": 20}), "cannot hold keys")
		typed := w.crm.AddField("Account", "typedCode", espotest.Values{"type": "varchar", "maxLength": 200})
		w.crm.Create("Account", espotest.Values{"name": w.crm.Unique("Typed "), typed: "A"})
		stops(typed, "no key of Nesso")
		equal(w, len(w.files()), 1)
	})
}

func TestAChangedKeyFieldRunsNothingUntilTheKeysHaveMoved(t *testing.T) {
	scenario(t, func(w *world) {
		w.night(report.Counts{Create: 2}, erpAlfa, erpBeta)
		alfa := w.record("A").ID()
		change := func(field string) {
			t.Helper()
			w.in.KeyField = field
			changed := rule.Config{Integrations: []rule.Integration{w.in}}
			w.fails(w.Save(w.ctx, changed, false), engine.ErrRekey)
			w.must(w.Save(w.ctx, changed, true))
			w.prepareKeyField()
			w.drop(erpAlfa, erpBeta)
			equal(w, report.Remedies(*w.preview().Failure), []report.Remedy{{Kind: report.MoveKeys, Args: []string{w.in.ID}}})
		}
		move := func() {
			t.Helper()
			moved, err := w.MoveKeys(w.ctx, w.in.ID, engine.RunOptions{})
			w.must(err)
			equal(w, moved, 2)
			w.holds("A", "id", alfa)
		}
		change(shopKey)
		w.must(w.SetReadMode(w.ctx, w.in.ID, true))
		_, err := w.MoveKeys(w.ctx, w.in.ID, engine.RunOptions{})
		w.contains(err.Error(), "ead mode")
		w.must(w.SetReadMode(w.ctx, w.in.ID, false))
		move()
		w.holds("A", "cExternalKey", "")

		// There and back with no run between, and then without the memory.
		change("")
		move()
		w.run(report.Counts{Unchanged: 2})
		w.in.KeyField = shopKey
		w.startAfresh()
		w.drop(erpAlfa, erpBeta)
		w.contains(w.tryRun().Failure.Error(), "Nothing runs until")
		move()
		w.run(report.Counts{Unchanged: 2})
	})
}

func TestMovingKeysKeepsTheHistoryAndTheClosedRecords(t *testing.T) {
	scenario(t, func(w *world) {
		first := w.night(report.Counts{Create: 3}, erpAlfa, erpBeta, "C;Gamma;;;").RunID
		w.night(report.Counts{Update: 1, Unchanged: 1, ClosePending: 1}, "A;Alfa Srl;Grado;;", erpBeta)
		w.confirmCloses(1)
		w.in.KeyField = shopKey
		w.must(w.Save(w.ctx, rule.Config{Integrations: []rule.Integration{w.in}}, true))
		w.prepareKeyField()
		_, err := w.MoveKeys(w.ctx, w.in.ID, engine.RunOptions{})
		w.must(err)
		w.undo(report.Undo{Restored: 2})
		w.holds("A", city, "Udine")
		w.holds("C", "cStatus", "Active")

		_, err = w.tryRewind(engine.Rewinding{Entry: first})
		w.must(err)
		w.holds("A", "cExternalKey", "")
		w.night(report.Counts{Unchanged: 3}, erpAlfa, erpBeta, "C;Gamma;;;")
	})
}

func TestALinkToARecordWithAnotherKeyInTheSameFieldSaysWhatToDo(t *testing.T) {
	scenario(t, func(w *world) {
		w.night(report.Counts{Create: 1}, erpAlfa)
		other := w.another("Account", rule.MappingRow{Column: "name", Field: "name"})
		other.save()
		other.drop(shopAlfa)
		w.contains(notes(other.preview()), "would get two records")
		w.contains(other.linkTo("1", w.record("A").ID()).Error(), "key field of its own")
	})
}
