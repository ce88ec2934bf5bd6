package engine_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"nesso/engine"
	"nesso/engine/internal/crm"
	"nesso/engine/internal/espotest"
	"nesso/engine/report"
	"nesso/engine/rule"
)

const city = "billingAddressCity"

func (w *world) lastEntry() int64 { return w.journal()[0].ID }

func (w *world) lastSaid() string { return strings.Join(w.journal()[0].Lines, "\n") }

func (w *world) takenBack(entry int64) report.TakenBack {
	w.t.Helper()
	for _, run := range w.journal() {
		if run.ID == entry {
			return run.TakenBack
		}
	}
	w.t.Fatalf("the journal has no entry %d", entry)
	return report.TakenBack{}
}

func (w *world) tryRewind(request engine.Rewinding) (report.Undo, error) {
	return w.Rewind(w.ctx, w.in.ID, request, engine.RunOptions{})
}

// rewind previews and then rewinds, insists that both give the counts, and gives the rewind's own entry.
func (w *world) rewind(request engine.Rewinding, want report.Undo) int64 {
	w.t.Helper()
	w.traffic.Reset()
	foreseen := w.keep(w.PreviewRewind(w.ctx, w.in.ID, request, engine.RunOptions{}))
	equal(w, counted(foreseen.Undo), want)
	equal(w, w.traffic.Writes(), 0)
	done, err := w.Rewind(w.ctx, w.in.ID, request, engine.RunOptions{Fingerprint: foreseen.Fingerprint})
	w.must(err)
	equal(w, counted(done), want)
	return w.lastEntry()
}

// threeNights moves A, B and C from One to Two to Three, and gives the entries.
func (w *world) threeNights() (first, second, third int64) {
	first = w.night(report.Counts{Create: 3}, "A;Alfa;One;;", "B;Beta;One;;", "C;Gamma;One;;").RunID
	w.wait(24 * time.Hour)
	second = w.night(report.Counts{Update: 3}, "A;Wrong;Two;;", "B;Beta;Two;;", "C;Gamma;Two;;").RunID
	w.wait(24 * time.Hour)
	third = w.night(report.Counts{Update: 3}, "A;Wrong;Three;;", "B;Beta;Three;;", "C;Gamma;Three;;").RunID
	return first, second, third
}

func (w *world) cities(a, b, c string) {
	w.t.Helper()
	equal(w, []string{w.record("A").Text(city), w.record("B").Text(city), w.record("C").Text(city)}, []string{a, b, c})
}

func TestARewindTakesBackSeveralNightsAndStopsAtWhatAPersonTyped(t *testing.T) {
	scenario(t, func(w *world) {
		first := w.night(report.Counts{Create: 3}, "A;Alfa;One;;", "B;Beta;One;;", "C;Gamma;One;;").RunID
		second := w.night(report.Counts{Update: 3}, "A;Alfa;Two;;", "B;Beta;Two;;", "C;Gamma;Two;;").RunID
		w.edit("B", city, "Between")
		last := []string{"A;Alfa;Three;;", "B;Beta;Three;;", "C;Gamma;Three;;"}
		third := w.night(report.Counts{Update: 3}, last...).RunID
		w.edit("C", city, "After")

		by := w.rewind(engine.Rewinding{Entry: second}, report.Undo{Restored: 2, Kept: 1})
		w.cities("One", "Between", "After")
		rewound := report.TakenBack{Undone: true, Rewound: true, By: by}
		equal(w, []report.TakenBack{w.takenBack(first), w.takenBack(second), w.takenBack(third), w.takenBack(by)}, []report.TakenBack{{}, rewound, rewound, {}})
		equal(w, w.state().LastTakenBack, rewound)
		w.nothingToUndo()

		w.night(report.Counts{Update: 3}, last...)
		equal(w, w.state().LastTakenBack, report.TakenBack{})
	})
}

func TestARewindCanBeRewoundAndSoCanAnUndo(t *testing.T) {
	scenario(t, func(w *world) {
		_, second, third := w.threeNights()
		w.undo(report.Undo{Restored: 3})
		undo := w.lastEntry()
		equal(w, w.takenBack(third), report.TakenBack{Undone: true, By: undo})
		rewind := w.rewind(engine.Rewinding{Entry: second}, report.Undo{Restored: 4})
		w.cities("One", "One", "One")

		w.rewind(engine.Rewinding{Entry: rewind}, report.Undo{Restored: 4})
		w.cities("Two", "Two", "Two")
		equal(w, []bool{w.takenBack(second).Any(), w.takenBack(third).Any(), w.takenBack(rewind).Any()}, []bool{false, true, true})
		w.rewind(engine.Rewinding{Entry: undo}, report.Undo{Restored: 3})
		w.cities("Three", "Three", "Three")
		equal(w, w.takenBack(third), report.TakenBack{})
	})
}

func TestARewindCanBeNarrowedToFieldsOrCodes(t *testing.T) {
	scenario(t, func(w *world) {
		_, second, third := w.threeNights()
		by := w.rewind(engine.Rewinding{Entry: second, Fields: []string{"name"}}, report.Undo{Restored: 1})
		w.holds("A", "name", "Alfa")
		equal(w, []report.TakenBack{w.takenBack(second), w.takenBack(third)}, []report.TakenBack{{Partly: true, Rewound: true, By: by}, {}})

		w.rewind(engine.Rewinding{Entry: second, Fields: []string{"City"}, Keys: []string{"B", "c"}}, report.Undo{Restored: 1})
		w.cities("Three", "One", "Three")
		w.contains(w.lastSaid(), "written for c.")
		w.undo(report.Undo{Restored: 2})
		w.cities("Two", "One", "Two")

		entries := len(w.journal())
		for field, want := range map[string]string{"citta": "convert.field_unknown", "cExternalKey": "rewind.own_field"} {
			_, err := w.tryRewind(engine.Rewinding{Entry: second, Fields: []string{field}})
			w.fails(err, report.Say(want))
		}
		_, err := w.tryRewind(engine.Rewinding{Entry: second, Keys: []string{"a", "c"}})
		w.fails(err, report.Say("rewind.key_unwritten"))
		equal(w, len(w.journal()), entries)
		w.drop("A;Alfa;Two;;", "B;Beta;One;;", "C;Gamma;Four;;")
		_, err = w.tryRewind(engine.Rewinding{Entry: w.run(report.Counts{Update: 1, Unchanged: 2}).RunID, Keys: []string{"B"}})
		w.fails(err, engine.ErrNothingToRewind)
	})
}

func TestARewindGoesByADateAsFarAsTheHistoryIsKept(t *testing.T) {
	scenario(t, func(w *world) {
		first, second, third := w.threeNights()
		for request, want := range map[*engine.Rewinding]error{
			{Entry: third + 1}:                 report.Say("rewind.no_entry"),
			{Date: w.now().Add(time.Hour)}:     engine.ErrNothingToRewind,
			{Date: w.now().AddDate(-20, 0, 0)}: report.Say("rewind.beyond"),
		} {
			_, err := w.tryRewind(*request)
			w.fails(err, want)
		}

		w.must(w.Set(w.ctx, "keep_days", "7"))
		w.wait(5*24*time.Hour + time.Hour)
		w.must(w.Prune(w.ctx))
		_, err := w.tryRewind(engine.Rewinding{Entry: first})
		w.fails(err, report.Say("rewind.no_entry"))
		_, err = w.tryRewind(engine.Rewinding{Date: w.now().Add(-8 * 24 * time.Hour)})
		w.fails(err, report.Say("rewind.beyond"))

		w.rewind(engine.Rewinding{Date: w.now().Add(-156 * time.Hour)}, report.Undo{Restored: 4})
		equal(w, w.takenBack(second).Undone, true)
	})
}

func TestARewindDoesNotStartWhenSomethingWasWrittenAfterItsPreview(t *testing.T) {
	scenario(t, func(w *world) {
		w.night(report.Counts{Create: 1}, "A;Alfa;One;;")
		request := engine.Rewinding{Entry: w.night(report.Counts{Update: 1}, "A;Alfa;Two;;").RunID}
		shown := w.keep(w.PreviewRewind(w.ctx, w.in.ID, request, engine.RunOptions{}))
		w.night(report.Counts{Update: 1}, "A;Alfa;Three;;")
		_, err := w.Rewind(w.ctx, w.in.ID, request, engine.RunOptions{Fingerprint: shown.Fingerprint})
		w.fails(err, report.Say("rewind.changed"))
		w.holds("A", city, "Three")
	})
}

func TestARewindStopsAtABrakeAndIsFinishedByTheNext(t *testing.T) {
	scenario(t, func(w *world) {
		w.must(w.Set(w.ctx, "parallel", "1"))
		_, second, _ := w.threeNights()
		w.traffic.FailOnce(espotest.Request.Writes, 0, espotest.Before(func() { w.must(w.StopWrites(w.ctx, true)) }))
		_, err := w.tryRewind(engine.Rewinding{Entry: second})
		w.fails(err, engine.ErrHeld)
		w.cities("One", "Three", "Three")
		equal(w, w.takenBack(second).Partly, true)

		w.must(w.StopWrites(w.ctx, false))
		w.traffic.FailOnce(espotest.Request.Writes, 0, espotest.CutAfter)
		_, err = w.tryRewind(engine.Rewinding{Entry: second})
		w.fails(err, report.Say("espo.cut"))
		w.rewind(engine.Rewinding{Entry: second}, report.Undo{Restored: 1})
		w.cities("One", "One", "One")
		equal(w, w.takenBack(second).Undone, true)
	})
}

func TestARewindTakesBackAKeepSource(t *testing.T) {
	scenario(t, func(w *world) {
		w.night(report.Counts{Create: 1}, "A;Alfa;;;first")
		w.edit("A", "description", "typed")
		w.night(report.Counts{Unchanged: 1, Conflict: 1}, "A;Alfa;;;second")
		_, err := w.KeepSource(w.ctx, []int64{w.conflicts()[0].ID}, engine.RunOptions{})
		w.must(err)

		w.rewind(engine.Rewinding{Entry: w.lastEntry()}, report.Undo{Restored: 1})
		w.holds("A", "description", "typed")
		w.night(report.Counts{Unchanged: 1, Conflict: 1}, "A;Alfa;;;second")
	})
}

func TestARewindEmptiesANamedFieldThatAWrongMappingFilledOnCreate(t *testing.T) {
	scenario(t, func(w *world) {
		w.in.Mapping[1].Field, w.in.Mapping[3].Column = "billingAddressState", "city"
		w.save()
		rows := []string{"A;Alfa;Udine;;note", "B;Beta;Udine;;note"}
		first := w.night(report.Counts{Create: 2}, rows...).RunID
		w.edit("B", "billingAddressState", "Typed")
		w.in.Mapping = usualIntegration("").Mapping
		w.save()
		offered, err := w.FieldsWrittenSince(w.ctx, w.in.ID, first)
		w.must(err)
		equal(w, offered, []string{"billingAddressState", "description", "name"})

		w.rewind(engine.Rewinding{Entry: first}, report.Undo{Created: 2})
		w.rewind(engine.Rewinding{Entry: first, Fields: offered}, report.Undo{Restored: 3, Kept: 1, Created: 2})
		w.holds("A", "billingAddressState", "")
		w.holds("B", "billingAddressState", "Typed")
		w.holds("A", "name", "Alfa")
		w.night(report.Counts{Update: 2}, rows...)
		w.holds("A", "description", "note")
	})
}

func TestARewindClosesAgainWhatWasReopenedSince(t *testing.T) {
	scenario(t, func(w *world) {
		w.night(report.Counts{Create: 2}, "A;Alfa;;;", "B;Beta;;;")
		w.night(report.Counts{Unchanged: 1, ClosePending: 1}, "A;Alfa;;;")
		w.confirmCloses(1)
		reopened := w.night(report.Counts{Unchanged: 1, Reopen: 1}, "A;Alfa;;;", "B;Beta;;;").RunID
		w.rewind(engine.Rewinding{Entry: reopened}, report.Undo{Restored: 1})
		w.holds("B", "cStatus", "Closed")
		w.night(report.Counts{Unchanged: 1, Reopen: 1}, "A;Alfa;;;", "B;Beta;;;")
	})
}

func TestWithdrawingTakesCreatedRecordsOutOfPlayUnlessAPersonEditedThem(t *testing.T) {
	scenario(t, func(w *world) {
		vat, twin := w.crm.VAT(), w.crm.Unique("Twin ")
		w.in.MatchBy = []string{"name"}
		w.save()
		alfa, beta, gamma := "A;"+w.crm.Unique("Alfa")+";;;", "B;"+w.crm.Unique("Beta"), "C;"+w.crm.Unique("Gamma")
		w.night(report.Counts{Create: 1}, alfa)
		bad := w.night(report.Counts{Create: 3, Unchanged: 1}, alfa, "T;"+twin+";;"+vat+";", beta+";;;", gamma+";;;").RunID
		id := w.record("T").ID()
		w.crm.Own("Account", id)
		w.edit("B", "website", "typed.example")
		w.edit("C", "website", "typed.example")
		// This write hides who saved B last.
		w.night(report.Counts{Update: 2, Unchanged: 2}, alfa, "T;"+twin+";Udine;"+vat+";", beta+";Udine;;", gamma+";;;")

		by := w.rewind(engine.Rewinding{Entry: bad, Withdraw: true}, report.Undo{Restored: 1, Created: 2, Withdrawn: 1})
		withdrawn, tag := w.crm.Get("Account", id), crm.WithdrawnTag(w.in.ID, bad)
		equal(w, []string{withdrawn.Text("cExternalKey"), withdrawn.Text("cVatNumber"), withdrawn.Text("cStatus")}, []string{"", "", "Closed"})
		w.contains(withdrawn.Text("cNessoOrigin"), tag)
		w.contains(w.lastSaid(), tag, "B is not withdrawn", "C is not withdrawn")

		w.rewind(engine.Rewinding{Entry: by}, report.Undo{Restored: 4})
		equal(w, w.record("T").ID(), id)
		w.holds("T", "cVatNumber", vat)
		w.holds("T", "cStatus", "Active")
		w.rewind(engine.Rewinding{Entry: bad, Withdraw: true}, report.Undo{Restored: 1, Created: 2, Withdrawn: 1})

		// It is neither gone nor a look-alike, so its row makes a new record.
		w.night(report.Counts{Create: 1, Unchanged: 3}, alfa, "T;"+twin+";;"+vat+";", beta+";;;", gamma+";;;")
		w.rewind(engine.Rewinding{Entry: w.journal()[1].ID, Keys: []string{"T"}}, report.Undo{Created: 1})
		w.contains(w.lastSaid(), "T stays withdrawn")
		equal(w, len(w.records("T")), 1)
	})
}

func TestARecordThatGetsItsKeyBackMeanwhileIsNotItsOwnRival(t *testing.T) {
	scenario(t, func(w *world) {
		first := w.night(report.Counts{Create: 1}, "A;Alfa;;;").RunID
		id, key := w.record("A").ID(), w.record("A").Text(w.keyField())
		w.crm.Own("Account", id)
		by := w.rewind(engine.Rewinding{Entry: first, Withdraw: true}, report.Undo{Withdrawn: 1})
		asksForKey := func(r espotest.Request) bool { return strings.Contains(r.Query.Encode(), url.QueryEscape(key)) }
		w.traffic.FailOnce(asksForKey, 0, func(send func() (*http.Response, error)) (*http.Response, error) {
			w.crm.Edit("Account", id, espotest.Values{w.keyField(): key})
			return send()
		})
		foreseen := w.keep(w.PreviewRewind(w.ctx, w.in.ID, engine.Rewinding{Entry: by}, engine.RunOptions{}))
		equal(w, w.record("A").ID(), id)
		equal(w, foreseen.Undo.Notes, nil)
	})
}

func TestARecordThatOnlyAnotherIntegrationWroteIsWithdrawn(t *testing.T) {
	scenario(t, func(w *world) {
		first := w.night(report.Counts{Create: 1}, "A;Alfa;;;").RunID
		w.crm.Own("Account", w.record("A").ID())
		sites := w.another("Account", rule.MappingRow{Column: "site", Field: "shippingAddressCity"})
		sites.in.KeyOf = w.in.ID
		sites.save()
		sites.put("s.csv", "code;site", "A;Udine")
		sites.run(report.Counts{Update: 1})

		w.rewind(engine.Rewinding{Entry: first, Withdraw: true}, report.Undo{Withdrawn: 1})
		w.night(report.Counts{Create: 1}, "A;Alfa;;;")
		sites.put("s.csv", "code;site", "A;Udine")
		sites.run(report.Counts{Update: 1})
	})
}

func TestARewindSwapsTwoVATNumbersBack(t *testing.T) {
	scenario(t, func(w *world) {
		a, b := w.crm.VAT(), w.crm.VAT()
		w.night(report.Counts{Create: 2}, "A;Alfa;;"+a+";", "B;Beta;;"+b+";")
		cleared := w.night(report.Counts{Update: 2}, "A;Alfa;;;", "B;Beta;;;").RunID
		w.night(report.Counts{Update: 2}, "A;Alfa;;"+b+";", "B;Beta;;"+a+";")
		w.rewind(engine.Rewinding{Entry: cleared}, report.Undo{Restored: 2})
		w.holds("A", "cVatNumber", a)
		w.holds("B", "cVatNumber", b)
	})
}
