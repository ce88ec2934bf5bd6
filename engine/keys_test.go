package engine_test

import (
	"testing"

	"nesso/engine"
	"nesso/engine/internal/espotest"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// oddKeys are codes as the first release stored them, with how each is read today.
var oddKeys = [][2]string{{"A\u200b1", "A1"}, {"'00184", "00184"}, {"CITTA\u0300", "CITTÀ"}, {"B\u00a02", "B 2"}}

func oddRows(spelling int, rest string) (rows []string) {
	for _, key := range oddKeys {
		rows = append(rows, key[spelling]+";Firm "+key[1]+rest)
	}
	return rows
}

func (w *world) storeOddKeys() {
	for _, key := range oddKeys {
		w.crm.Create("Account", espotest.Values{"name": "Firm " + key[1], "cExternalKey": w.in.KeyPrefix() + key[0]})
	}
}

func TestUnseenCharactersAndGuardsMakeNoTwin(t *testing.T) {
	scenario(t, func(w *world) {
		w.night(report.Counts{Create: 4}, oddRows(1, ";;;")...)
		w.night(report.Counts{Unchanged: 4}, oddRows(0, ";;;")...)
		w.night(report.Counts{Update: 4}, oddRows(0, ";Udine;;")...)
		w.holds("00184", "billingAddressCity", "Udine")
	})
}

func TestAKeyStoredUnderAnEarlierReadingKeepsItsRecord(t *testing.T) {
	for _, first := range []int{0, 1} {
		scenario(t, func(w *world) {
			w.storeOddKeys()
			// The memory is empty at first, as after the loss of the data folder.
			w.night(report.Counts{Unchanged: 4}, oddRows(first, ";;;")...)
			w.traffic.Reset()
			w.night(report.Counts{Unchanged: 4}, oddRows(first, ";;;")...)
			equal(w, w.traffic.Writes(), 0)
			w.night(report.Counts{Update: 4}, oddRows(1-first, ";Udine;;")...)
			for _, key := range oddKeys {
				w.holds(key[0], "cExternalKey", w.in.KeyPrefix()+key[0])
				w.holds(key[0], "billingAddressCity", "Udine")
			}
		})
	}
}

func TestLinksAndBorrowedKeysFindAKeyStoredUnderAnEarlierReading(t *testing.T) {
	scenario(t, func(w *world) {
		w.storeOddKeys()
		sites := w.another("Account", rule.MappingRow{Column: "city", Field: "shippingAddressCity"})
		sites.in.KeyOf = w.in.ID
		sites.save()
		contacts := w.another("Contact", rule.MappingRow{Column: "name", Field: "lastName"}, rule.MappingRow{Column: "city", Field: "account", KeyOf: w.in.ID})
		contacts.save()
		for spelling, city := range []string{"Udine", "Trieste"} {
			sites.night(report.Counts{Update: 4}, oddRows(spelling, ";"+city+";;")...)
		}
		var rows []string
		for _, key := range oddKeys {
			rows = append(rows, "odd "+key[1]+";Rossi;"+key[0]+";;", "plain "+key[1]+";Bianchi;"+key[1]+";;")
		}
		contacts.night(report.Counts{Create: 8}, rows...)
		for _, key := range oddKeys {
			contacts.holds("odd "+key[1], "accountId", w.record(key[0]).ID())
			contacts.holds("plain "+key[1], "accountId", w.record(key[0]).ID())
		}
	})
}

func TestARespeltCodeMayAlreadyExist(t *testing.T) {
	scenario(t, func(w *world) {
		w.night(report.Counts{Create: 4}, "00184;Alfa;;;", "1001;Beta;;;", "7;Gamma;;;", "007;Delta;;;")
		alfa := w.record("00184").ID()
		respelt := []string{"184;Alfa;;;", "1001.0;Beta;;;", "7;Gamma;;;", "007;Delta;;;", "07;Epsilon;;;"}
		w.contains(w.reasons(w.night(report.Counts{Create: 1, Unchanged: 2, Reject: 2}, respelt...)), "may already exist", "00184")
		reject := w.rejects()[0]
		equal(w, reject.Choices, []report.Choice{report.ChooseLink, report.ChooseCreate})
		equal(w, reject.Others[0].ID, alfa)

		_, err := w.Link(w.ctx, w.in.ID, []report.Pair{{Key: "184", RecordID: alfa}}, engine.RunOptions{})
		w.must(err)
		w.must(w.CreateAnyway(w.ctx, w.in.ID, []string{"1001.0"}))
		w.night(report.Counts{Create: 1, Unchanged: 4, ClosePending: 1}, respelt...)
		w.holds("184", "id", alfa)
	})
}

func TestARespeltCodeIsSeenWithNoMemoryAndInAListOfChanges(t *testing.T) {
	scenario(t, func(w *world) {
		w.in.ChangesOnly, w.in.Close = true, nil
		w.save()
		w.night(report.Counts{Create: 2}, "00184;Alfa;;;", "1001;Beta;;;")
		w.night(report.Counts{Reject: 1}, "184;Alfa;;;")
		_, err := w.Link(w.ctx, w.in.ID, []report.Pair{{Key: "184", RecordID: w.record("00184").ID()}}, engine.RunOptions{})
		w.must(err)
		w.startAfresh()
		w.night(report.Counts{Unchanged: 1, Reject: 1}, "184;Alfa;;;", "1.001;Beta;;;")
	})
}

func TestASpreadsheetErrorThatHidesARowsRecordClosesNothing(t *testing.T) {
	scenario(t, func(w *world) {
		w.in.Only = &rule.Only{Column: "note", Equals: "C"}
		w.save()
		w.night(report.Counts{Create: 3}, "A;Alfa;;;C", "B;Beta;;;C", "C;#1 Pizza;;;C")
		w.contains(w.reasons(w.night(report.Counts{Unchanged: 1, Reject: 2}, "#N/D;Alfa;;;C", "#N/D;Beta;;;C", "C;#1 Pizza;;;C")), "spreadsheet")
		w.night(report.Counts{Unchanged: 2, Reject: 1}, "A;Alfa;;;#RIF!", "B;Beta;;;C", "C;#1 Pizza;;;C")
	})
}

func TestPlaceholdersAreNoDuplicatesAndAVATGroupGetsAdviceThatWorks(t *testing.T) {
	scenario(t, func(w *world) {
		vat := w.crm.Unique("DE12345")
		rows := []string{"A;Alfa;;00000000000;", "B;Beta;;00000000000;", "C;Gamma;;" + vat + ";", "D;Delta;;" + vat + ";"}
		w.contains(w.reasons(w.night(report.Counts{Create: 2, Reject: 2}, rows...)), "VAT group", "unique: false")
		w.holds("A", "cVatNumber", "")
		w.in.Mapping[2].Unique = new(false)
		w.save()
		w.night(report.Counts{Create: 2, Unchanged: 2}, rows...)
	})
}

func TestACustomersCodeInAContactsFileLeadsToKeyOf(t *testing.T) {
	scenario(t, func(w *world) {
		code := w.crm.Unique("C")
		w.night(report.Counts{Create: 1}, code+";Alfa;;;")
		contacts := w.another("Contact", rule.MappingRow{Column: "name", Field: "lastName"}, rule.MappingRow{Column: "city", Field: "account"})
		contacts.save()
		row := "P1;Rossi;" + code + ";;"
		w.contains(w.reasons(contacts.night(report.Counts{Reject: 1}, row)), "key_of", w.in.ID)
		contacts.in.Mapping[1].KeyOf = w.in.ID
		contacts.save()
		w.contains(w.reasons(contacts.night(report.Counts{Create: 1, Reject: 1}, row, "P2;Verdi;Z9;;")), "Run that one first")

		sample := report.Sample{Columns: []string{"Codice", "Cognome", "Rif."}, Rows: [][]string{{"P1", "Rossi", code}}}
		proposed, err := w.Propose(w.ctx, rule.Integration{}, sample, report.Italian)
		w.must(err)
		equal(w, proposed.Mapping[2], rule.MappingRow{Column: "Rif.", Field: "account", KeyOf: w.in.ID})
	})
}
