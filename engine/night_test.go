package engine_test

import (
	"net/http"
	"strings"
	"testing"

	"nesso/engine"
	"nesso/engine/internal/espotest"
	"nesso/engine/report"
	"nesso/engine/rule"
)

func TestTheReferenceNight(t *testing.T) {
	scenario(t, func(w *world) {
		w.night(report.Counts{Create: 4}, "C014;Faro;Muggia;;", "C007;Alba;Udine;;", "C009;Brio;Grado;;", "C030;Duino;Duino;;")
		w.edit("C007", "description", "Call Monday")
		w.edit("C009", "description", "Ask for Ada")
		vat := w.crm.VAT()
		w.crm.Create("Account", espotest.Values{"name": w.crm.Unique("Typed "), "cVatNumber": vat})

		result := w.night(report.Counts{Create: 1, Update: 1, Unchanged: 2, Reject: 1, Conflict: 1, ClosePending: 1},
			"C001;Nord Est;Trieste;;New customer", "C014;Faro;Muggia;;", "C007;Alba;;;Pays late", "C009;Brio;Grado;;", "C020;Twin;;"+vat+";")

		equal(w, w.rows(result, "")[0].Changes, []report.Change{
			{Action: report.Update, Field: "billingAddressCity", Old: "Udine"},
			{Action: report.Queue, Field: "description", Old: "Call Monday", New: "Pays late"},
		})
		w.holds("C001", "description", "New customer")
		w.contains(w.record("C001").Text("cNessoOrigin"), "updated from the ERP")
		w.contains(w.record("C009").Text("cNessoOrigin"), "last edited by")
		w.holds("C007", "billingAddressCity", "")
		w.holds("C007", "description", "Call Monday")
		w.holds("C009", "description", "Ask for Ada")
		equal(w, len(w.conflicts()), 1)
		equal(w, len(w.records("C020")), 0)
		w.contains(w.reasons(result), "VAT number or fiscal code already present", "cVatNumber", "Typed")
		w.contains(w.rejects()[0].Message.In(report.Italian), "Partita IVA o codice fiscale già presente")
		w.holds("C030", "cStatus", "Active")
		w.confirmCloses(1)
		w.holds("C030", "cStatus", "Closed")
		w.holds("C030", "billingAddressCity", "Duino")
		equal(w, w.files(), nil)
		equal(w, len(w.files("elaborati")), 2)

		w.undo(report.Undo{Restored: 2, Created: 1})
		w.holds("C007", "billingAddressCity", "Udine")
		w.holds("C030", "cStatus", "Active")
		w.holds("C001", "name", "Nord Est")
		equal(w, len(w.conflicts()), 1)
	})
}

func TestASyncedRowCostsNoCall(t *testing.T) {
	scenario(t, func(w *world) {
		rows := []string{"A;Alfa;Udine;" + w.crm.VAT() + ";x", "B;Beta;;;"}
		w.night(report.Counts{Create: 2}, rows...)
		w.traffic.Reset()
		w.night(report.Counts{Unchanged: 2}, rows...)
		equal(w, w.recordCalls(), 0)
	})
}

func TestAPreviewChangesNothing(t *testing.T) {
	scenario(t, func(w *world) {
		w.night(report.Counts{Create: 2}, "A;Alfa;Udine;;x", "B;Beta;;;")
		w.drop("A;Alfa;Grado;;y", "C;Gamma;;;", "D;;;;")
		state, journal := w.state(), w.journal()
		w.traffic.Reset()
		want := report.Counts{Create: 1, Update: 1, Reject: 1, Conflict: 1, ClosePending: 1}
		w.ended(w.preview(), report.OK, want)
		equal(w, w.traffic.Writes(), 0)
		equal(w, w.files(), []string{"clienti.csv"})
		equal(w, w.state(), state)
		equal(w, w.journal(), journal)
		w.run(want)
	})
}

func TestOnlyTheFieldsThatDifferAreSent(t *testing.T) {
	scenario(t, func(w *world) {
		w.night(report.Counts{Create: 1}, "A;Alfa;Udine;;")
		w.edit("A", "website", "alfa.example")
		result := w.night(report.Counts{Update: 1}, "A; Alfa ;Grado;;")
		equal(w, w.rows(result, "")[0].Changes, []report.Change{{Action: report.Update, Field: "billingAddressCity", Old: "Udine", New: "Grado"}})
		w.holds("A", "website", "alfa.example")
	})
}

func TestKeysAreExactWhateverTheCollation(t *testing.T) {
	scenario(t, func(w *world) {
		w.night(report.Counts{Create: 2}, "C001;Bar Centrale;;;", "Cè;Bar Centrale;;;")
		w.night(report.Counts{Create: 2, Update: 1, Unchanged: 1}, " C001 ;Bar Centrale;Udine;;", "c001;Bar Centrale;;;", "Cè;Bar Centrale;;;", "Ce;Bar Centrale;;;")
		w.holds("C001", "billingAddressCity", "Udine")
		w.holds("c001", "billingAddressCity", "")
	})
}

func TestSeveralIdentityColumnsJoinWithoutAmbiguity(t *testing.T) {
	scenario(t, func(w *world) {
		w.in.Identity = rule.Names{"code", "city"}
		w.save()
		w.night(report.Counts{Create: 3}, "a|b;One;c;;", "a;Two;b|c;;", `a\;Three;;;`)
		w.holds(`a\|b|c`, "name", "One")
		w.holds(`a|b\|c`, "name", "Two")
		w.holds(`a\\|`, "name", "Three")
	})
}

func TestAKeyTooLongIsRejected(t *testing.T) {
	scenario(t, func(w *world) {
		fits := strings.Repeat("x", 150-len(w.in.KeyPrefix()))
		result := w.night(report.Counts{Create: 1, Reject: 1}, fits+";Fits;;;", fits+"y;Long;;;")
		w.contains(w.reasons(result), "150 bytes")
	})
}

func TestWithNoMemoryRecordsAreFoundByKey(t *testing.T) {
	scenario(t, func(w *world) {
		w.night(report.Counts{Create: 2}, "A;Alfa;Udine;;", "B;Beta;;;")
		w.startAfresh()
		w.night(report.Counts{Update: 1, Unchanged: 1}, "A;Alfa;Grado;;", "B;Beta;;;")
		equal(w, len(w.records("A")), 1)
	})
}

func TestMemoryBelongsToOneEspo(t *testing.T) {
	scenario(t, func(w *world) {
		w.night(report.Counts{Create: 1}, "A;Alfa;;;")
		first := w.crm
		w.crm = espotest.Start(w.t, espotest.PracticeOnly())
		_, err := w.Connect(w.ctx, w.crm.URL, w.crm.Prepare().APIKey, "")
		w.must(err)
		equal(w, w.journal(), nil)
		w.night(report.Counts{Create: 1}, "A;Alfa;;;")
		_, err = w.Connect(w.ctx, first.URL, first.Prepare().APIKey, "")
		w.must(err)
		w.night(report.Counts{Unchanged: 1}, "A;Alfa;;;")
	})
}

func TestAChangedMappingComparesEveryRowAgain(t *testing.T) {
	scenario(t, func(w *world) {
		w.night(report.Counts{Create: 2}, "A;Alfa;Udine;;", "B;Beta;;;")
		w.in.Mapping[1].Transform = "upper"
		w.save()
		w.night(report.Counts{Update: 1, Unchanged: 1}, "A;Alfa;Udine;;", "B;Beta;;;")
		w.holds("A", "billingAddressCity", "UDINE")
	})
}

func TestChangingTheIdentityNeedsAConfirmationOnceKeysExist(t *testing.T) {
	scenario(t, func(w *world) {
		changed := w.in
		changed.Identity = rule.Names{"vat"}
		change := rule.Config{Integrations: []rule.Integration{changed}}
		w.must(w.CheckSave(w.ctx, change))
		w.night(report.Counts{Create: 1}, "A;Alfa;;;")
		w.fails(w.Save(w.ctx, change, false), engine.ErrRekey)
		w.must(w.Save(w.ctx, change, true))
	})
}

func TestADraftNeverRuns(t *testing.T) {
	scenario(t, func(w *world) {
		w.in.Draft = true
		w.save()
		w.drop("A;Alfa;;;")
		_, err := w.Run(w.ctx, w.in.ID, engine.RunOptions{})
		w.fails(err, report.Say("config.draft"))
	})
}

func TestARunFromAPreviewStopsIfAnythingHasChanged(t *testing.T) {
	scenario(t, func(w *world) {
		w.drop("A;Alfa;;;")
		seen := engine.RunOptions{Fingerprint: w.preview().Fingerprint}
		w.drop("A;Alfa;Udine;;")
		_, err := w.Run(w.ctx, w.in.ID, seen)
		w.fails(err, engine.ErrChanged)

		seen.Fingerprint = w.preview().Fingerprint
		w.in.Mapping[1].Transform = "upper"
		w.save()
		_, err = w.Run(w.ctx, w.in.ID, seen)
		w.fails(err, engine.ErrChanged)
		equal(w, w.traffic.Writes(), 0)

		seen.Fingerprint = w.preview().Fingerprint
		w.ended(w.keep(w.Run(w.ctx, w.in.ID, seen)), report.OK, report.Counts{Create: 1})
	})
}

func TestADryRunShowsTheFirstFiveRows(t *testing.T) {
	scenario(t, func(w *world) {
		w.drop("A;Alfa;Udine;;", "B;;;;", "C;c;;;", "D;d;;;", "E;e;;;", "F;f;;;")
		result := w.ended(w.keep(w.DryRun(w.ctx, w.in, engine.RunOptions{})), report.OK, report.Counts{Create: 4, Reject: 1})
		equal(w, w.rows(result, report.Create)[0].Changes[1], report.Change{Action: report.Create, Field: "billingAddressCity", New: "Udine"})
		equal(w, w.traffic.Writes(), 0)
	})
}

func TestTheJournalAndTheBadgeKeepTheLanguageOfTheirRun(t *testing.T) {
	scenario(t, func(w *world) {
		w.drop("A;Alfa;;;")
		w.keep(w.Run(w.ctx, w.in.ID, engine.RunOptions{Language: report.Italian}))
		w.must(w.Set(w.ctx, "language", "en"))
		w.night(report.Counts{Unchanged: 1}, "A;Alfa;;;")
		equal(w, w.journal()[1].Lines, []string{"1 nuovo.", "clienti.csv ora si trova in elaborati."})
		equal(w, w.journal()[0].Lines[0], "1 unchanged.")
		w.contains(w.record("A").Text("cNessoOrigin"), "aggiornato dal gestionale")
	})
}

func TestOnlyKeepsSomeRowsAndTheOthersAreAbsent(t *testing.T) {
	scenario(t, func(w *world) {
		w.in.Only = &rule.Only{Column: "kind", Equals: "C"}
		w.save()
		w.put("a.csv", header+";kind", "A;Alfa;;;;C", "B;Beta;;;;c", ";Supplier;;;;F")
		w.run(report.Counts{Create: 2})
		w.put("a.csv", header+";kind", "A;Alfa;;;;C", "B;Beta;;;;F")
		w.run(report.Counts{Unchanged: 1, ClosePending: 1})
	})
}

func TestBorrowedKeysOnlyUpdate(t *testing.T) {
	scenario(t, func(w *world) {
		w.night(report.Counts{Create: 2}, "A;Alfa;;;", "B;Beta;;;")
		sites := w.another("Account", rule.MappingRow{Column: "city", Field: "shippingAddressCity"})
		sites.in.KeyOf = w.in.ID
		sites.save()
		sites.put("s.csv", "code;city", "A;Grado", "B;Muggia", "Z;Nowhere")
		w.contains(w.reasons(sites.run(report.Counts{Update: 2, Reject: 1})), "No record has this code")
		w.holds("A", "shippingAddressCity", "Grado")
		sites.put("s.csv", "code;city", "A;Grado")
		sites.run(report.Counts{Unchanged: 1})
		w.holds("B", "cStatus", "Active")
	})
}

func TestAnIdThatIsUsedAgainWithAnotherIdentityNeedsAConfirmation(t *testing.T) {
	scenario(t, func(w *world) {
		w.night(report.Counts{Create: 1}, "A;Alfa;;;")
		w.must(w.RemoveIntegration(w.ctx, w.in.ID))
		w.in.Identity = rule.Names{"name"}
		w.fails(w.Save(w.ctx, rule.Config{Integrations: []rule.Integration{w.in}}, false), engine.ErrRekey)
	})
}

func TestATransformNeverTouchesTheKey(t *testing.T) {
	scenario(t, func(w *world) {
		w.in.Mapping[1] = rule.MappingRow{Column: "code", Field: "sicCode", Transform: "upper | pad(4)"}
		w.save()
		w.night(report.Counts{Create: 1}, "c1;Alfa;;;")
		w.holds("c1", "sicCode", "00C1")
	})
}

func TestAnIntegrationThatStartsToBorrowKeysComparesEveryRowAgain(t *testing.T) {
	scenario(t, func(w *world) {
		w.night(report.Counts{Create: 1}, "A;Alfa;;;")
		sites := w.another("Account", rule.MappingRow{Column: "city", Field: "shippingAddressCity"}, rule.MappingRow{Column: "city", Field: "name"})
		w.in.Mapping = w.in.Mapping[1:]
		w.save()
		sites.save()
		sites.put("s.csv", "code;city", "A;Grado")
		sites.run(report.Counts{Create: 1})

		sites.in.KeyOf = w.in.ID
		w.must(w.Save(w.ctx, rule.Config{Integrations: []rule.Integration{sites.in}}, true))
		sites.put("s.csv", "code;city", "A;Grado")
		sites.run(report.Counts{Update: 1})
		w.holds("A", "shippingAddressCity", "Grado")
	})
}

func TestAnotherUserAtTheSameAddressIsAnotherEspo(t *testing.T) {
	scenario(t, func(w *world) {
		w.night(report.Counts{Create: 1}, "A;Alfa;;;")
		w.drop("A;Alfa;Udine;;")
		reinstalled := espotest.Answer(http.StatusOK, `{"user":{"id":"another"}}`)
		w.traffic.Inject(func(r espotest.Request) espotest.Fault {
			if r.Path == "App/user" {
				return reinstalled
			}
			return nil
		})
		w.fails(*w.ended(w.tryRun(), report.Failed, report.Counts{}).Failure, report.Say("config.other_espo"))
		_, err := w.Connect(w.ctx, w.crm.URL, w.crm.Prepare().APIKey, "")
		w.must(err)
		equal(w, w.journal(), nil)
		w.nothingToUndo()
	})
}
