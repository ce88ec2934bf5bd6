package engine_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"nesso/engine"
	"nesso/engine/internal/espotest"
	"nesso/engine/report"
	"nesso/engine/rule"
)

func TestAnEspoOwnedFieldIsFilledOnlyIfItNeverHadAValue(t *testing.T) {
	scenario(t, func(w *world) {
		w.night(report.Counts{Create: 3}, "A;Alfa;;;", "B;Beta;;;first", "C;Gamma;;;")
		w.edit("B", "description", nil)
		w.edit("C", "description", "typed")
		w.night(report.Counts{Unchanged: 2, Update: 1}, "A;Alfa;;;", "B;Beta;;;first", "C;Gamma;Udine;;")
		w.edit("C", "description", nil)
		w.must(w.Forget(w.ctx, w.in.ID, "B"))

		w.night(report.Counts{Update: 1, Unchanged: 2, Conflict: 2}, "A;Alfa;;;new", "B;Beta;;;new", "C;Gamma;Udine;;new")
		w.holds("A", "description", "new")
		w.holds("B", "description", "")
		w.holds("C", "description", "")
	})
}

// queued gives a world in which A has one conflict: Espo says "ours" and the source "theirs".
func queued(w *world) []int64 {
	w.night(report.Counts{Create: 1}, "A;Alfa;;;")
	w.edit("A", "description", "ours")
	w.night(report.Counts{Unchanged: 1, Conflict: 1}, "A;Alfa;;;theirs")
	return []int64{w.conflicts()[0].ID}
}

func TestTheQueueHoldsOneEntryForEachKeyAndField(t *testing.T) {
	scenario(t, func(w *world) {
		queued(w)
		w.night(report.Counts{Unchanged: 1, Conflict: 1}, "A;Alfa;;;theirs again")
		w.night(report.Counts{Unchanged: 1}, "A;Alfa;;;")
		conflicts := w.conflicts()
		equal(w, []string{conflicts[0].Espo, conflicts[0].Source}, []string{"ours", "theirs again"})
		equal(w, len(conflicts), 1)
	})
}

func TestKeepEspoHoldsUntilTheSourceSaysSomethingElse(t *testing.T) {
	scenario(t, func(w *world) {
		w.must(w.KeepEspo(w.ctx, queued(w)))
		w.night(report.Counts{Update: 1}, "A;Alfa;Udine;;theirs")
		equal(w, w.conflicts(), nil)
		w.night(report.Counts{Unchanged: 1, Conflict: 1}, "A;Alfa;Udine;;other")
		w.holds("A", "description", "ours")
	})
}

func TestKeepSourceWritesOnlyOverTheValueThatWasShown(t *testing.T) {
	scenario(t, func(w *world) {
		ids := queued(w)
		w.edit("A", "description", "newer")
		_, err := w.KeepSource(w.ctx, ids, engine.RunOptions{})
		w.fails(err, report.Say("conflict.moved"))
		w.holds("A", "description", "newer")
		equal(w, w.conflicts()[0].Espo, "newer")

		settled, err := w.KeepSource(w.ctx, ids, engine.RunOptions{})
		w.must(err)
		equal(w, settled, 1)
		w.holds("A", "description", "theirs")
		equal(w, w.conflicts(), nil)
		w.undo(report.Undo{Created: 1})
		w.holds("A", "description", "theirs")
	})
}

func TestKeepSourceRespectsTheVATCheck(t *testing.T) {
	scenario(t, func(w *world) {
		w.in.Mapping[2].Owner = rule.OwnerEspo
		w.save()
		mine, taken := w.crm.VAT(), w.crm.VAT()
		w.night(report.Counts{Create: 2}, "A;Alfa;;"+mine+";", "B;Beta;;"+taken+";")
		w.night(report.Counts{Unchanged: 2, Conflict: 1}, "A;Alfa;;"+taken+";", "B;Beta;;"+taken+";")
		_, err := w.KeepSource(w.ctx, []int64{w.conflicts()[0].ID}, engine.RunOptions{})
		w.fails(err, report.Say("row.vat_taken"))
		w.holds("A", "cVatNumber", mine)
	})
}

func TestAConflictThatHasComeToAgreeLeavesTheQueue(t *testing.T) {
	t.Run("through the source", func(t *testing.T) {
		scenario(t, func(w *world) {
			queued(w)
			w.night(report.Counts{Unchanged: 1}, "A;Alfa;;;ours")
			equal(w, w.conflicts(), nil)
		})
	})
	t.Run("through Espo", func(t *testing.T) {
		scenario(t, func(w *world) {
			queued(w)
			w.edit("A", "description", "theirs")
			w.must(w.RefreshConflicts(w.ctx, w.in.ID))
			equal(w, w.conflicts(), nil)
		})
	})
}

func TestALongTextIsComparedAndPutBackWhole(t *testing.T) {
	scenario(t, func(w *world) {
		w.in.Mapping[3].Owner = rule.OwnerSource
		w.save()
		long := strings.Repeat("è", 10500)
		w.night(report.Counts{Create: 1}, "A;Alfa;;;"+long+"1")
		w.ended(w.check(), report.OK, report.Counts{Unchanged: 1})
		w.night(report.Counts{Update: 1}, "A;Alfa;;;"+long+"2")
		w.undo(report.Undo{Restored: 1})
		w.holds("A", "description", long+"1")
	})
}

func TestAPersonWhoSavesDuringTheRunIsNotOverwritten(t *testing.T) {
	scenario(t, func(w *world) {
		w.night(report.Counts{Create: 1}, "A;Alfa;;;")
		w.drop("A;Alfa;Udine;;from the file")
		w.traffic.FailOnce(espotest.Request.Writes, 0, espotest.Before(func() { w.edit("A", "description", "just typed") }))
		w.ended(w.tryRun(), report.OK, report.Counts{Update: 1, Conflict: 1})
		w.holds("A", "description", "just typed")
		w.holds("A", "billingAddressCity", "Udine")
	})
}

func (w *world) listed(code, attribute string) (values []string) {
	var entries []map[string]json.RawMessage
	w.must(json.Unmarshal(w.record(code)[attribute+"Data"], &entries))
	for _, entry := range entries {
		values = append(values, strings.Trim(string(entry[attribute]), `"`))
	}
	slices.Sort(values)
	return values
}

func TestAddressesAndNumbersThatAPersonAddedSurvive(t *testing.T) {
	for attribute, v := range map[string][3]string{
		"emailAddress": {"a@erp.example", "b@erp.example", "c@person.example"},
		"phoneNumber":  {"+390405550100", "+390405550101", "+390405550102"},
	} {
		t.Run(attribute, func(t *testing.T) {
			scenario(t, func(w *world) {
				first, second, persons := v[0], v[1], v[2]
				w.in.Mapping[1].Field = attribute
				w.save()
				w.night(report.Counts{Create: 1}, "A;Alfa;"+first+";;")
				w.edit("A", attribute+"Data", []espotest.Values{{attribute: persons, "primary": true}, {attribute: first}})
				w.ended(w.check(), report.OK, report.Counts{Unchanged: 1})

				w.night(report.Counts{Update: 1}, "A;Alfa;"+second+";;")
				equal(w, w.listed("A", attribute), []string{second, persons})
				w.holds("A", attribute, persons)
				w.night(report.Counts{Update: 1}, "A;Alfa;;;")
				equal(w, w.listed("A", attribute), []string{persons})
				w.ended(w.check(), report.OK, report.Counts{Unchanged: 1})
				w.undo(report.Undo{Restored: 1})
				equal(w, w.listed("A", attribute), []string{second, persons})
				w.night(report.Counts{Update: 1}, "A;Alfa;"+first+";;")
				equal(w, w.listed("A", attribute), []string{first, persons})
			})
		})
	}
}

func TestVisibilityFollowsTheCellAndLeavesWhatPeopleSet(t *testing.T) {
	scenario(t, func(w *world) {
		north, south, extra := w.crm.AddTeam("Test North"), w.crm.AddTeam("Test South"), w.crm.AddTeam("Test Extra")
		one, two := w.crm.AddUser("test.one", "Test", "One"), w.crm.AddUser("test.two", "Test", "Two")
		w.in.Visibility = &rule.Visibility{TeamColumn: "team", UserColumn: "agent"}
		w.save()
		night := func(want report.Counts, rows ...string) *engine.Result {
			w.t.Helper()
			w.put("a.csv", append([]string{header + ";team;agent"}, rows...)...)
			return w.run(want)
		}
		teams := func(code string, want ...string) {
			w.t.Helper()
			equal(w, slices.Sorted(slices.Values(w.record(code).Texts("teamsIds"))), slices.Sorted(slices.Values(want)))
		}
		result := night(report.Counts{Create: 2, Reject: 1}, "A;Alfa;;;;test north;test.one", "B;Beta;;;;Test North;Test One", "C;Gamma;;;;Nowhere;")
		w.contains(w.reasons(result), "Nowhere")
		w.holds("B", "assignedUserId", one)
		w.edit("A", "teamsIds", []string{north, extra})
		w.edit("B", "assignedUserId", two)

		result = night(report.Counts{Update: 2}, "A;Alfa;;;;Test South;", "B;Beta;;;;;")
		equal(w, w.rows(result, "")[0].Changes[0], report.Change{Action: report.Update, Field: "assignedUser", Old: "Test One"})
		teams("A", south, extra)
		teams("B")
		w.holds("A", "assignedUserId", "")
		w.holds("B", "assignedUserId", two)

		w.undo(report.Undo{Restored: 3})
		teams("A", north, extra)
		w.holds("A", "assignedUserId", one)
	})
}

func TestALinkIsFoundByNameOrKeyAndNeverCreated(t *testing.T) {
	scenario(t, func(w *world) {
		alfa, twin := w.crm.Unique("Alfa "), w.crm.Unique("Twin ")
		w.night(report.Counts{Create: 3}, "A;"+alfa+";;;", "T1;"+twin+";;;", "T2;"+twin+";;;")
		contacts := w.another("Contact", rule.MappingRow{Column: "last", Field: "lastName"}, rule.MappingRow{Column: "company", Field: "account"})
		contacts.save()
		contacts.put("c.csv", "code;last;company", "1;Uno;"+strings.ToUpper(alfa), "2;Due;"+twin, "3;Tre;Nobody at all")
		w.contains(w.reasons(contacts.run(report.Counts{Create: 1, Reject: 2})), "more than one", "Espo has no Account “Nobody at all”")
		contacts.holds("1", "accountId", w.record("A").ID())

		contacts.in.Mapping[1].KeyOf = w.in.ID
		contacts.save()
		contacts.put("c.csv", "code;last;company", "1;Uno;T2", "2;Due;t1")
		result := contacts.run(report.Counts{Update: 1, Reject: 1})
		equal(w, w.rows(result, report.Update)[0].Changes, []report.Change{{Action: report.Update, Field: "account", Old: alfa, New: twin}})
		equal(w, contacts.record("1").Texts("accountsIds"), []string{w.record("T2").ID()})
		contacts.undo(report.Undo{Restored: 1})
		equal(w, contacts.record("1").Texts("accountsIds"), []string{w.record("A").ID()})
	})
}

func TestKeepSourceDoesNotOverwriteATextThatOnlyARunHasSeen(t *testing.T) {
	scenario(t, func(w *world) {
		shown := queued(w)
		w.edit("A", "description", "typed after the list was shown")
		w.night(report.Counts{Update: 1, Conflict: 1}, "A;Alfa;Udine;;theirs")

		_, err := w.KeepSource(w.ctx, shown, engine.RunOptions{})
		w.holds("A", "description", "typed after the list was shown")
		w.fails(err, report.Say("conflict.moved"))
	})
}

func TestAFieldThatNessoWroteIsNotFilledAgainOnceEspoOwnsIt(t *testing.T) {
	scenario(t, func(w *world) {
		w.in.Mapping[3].Owner = rule.OwnerSource
		w.save()
		w.night(report.Counts{Create: 1}, "A;Alfa;;;bad payer")
		w.edit("A", "description", nil)
		w.in.Mapping[3].Owner = rule.OwnerEspo
		w.save()

		w.night(report.Counts{Unchanged: 1, Conflict: 1}, "A;Alfa;;;bad payer")
		w.holds("A", "description", "")
	})
}

func TestAnAssigneeThatEspoOwnsIsOnlyQueued(t *testing.T) {
	scenario(t, func(w *world) {
		one := w.crm.AddUser("test.one", "Test", "One")
		w.crm.AddUser("test.two", "Test", "Two")
		w.in.Visibility = &rule.Visibility{UserColumn: "agent", Owner: rule.OwnerEspo}
		w.save()
		w.put("a.csv", header+";agent", "A;Alfa;;;;test.one")
		w.run(report.Counts{Create: 1})
		w.put("a.csv", header+";agent", "A;Alfa;;;;test.two")
		w.run(report.Counts{Unchanged: 1, Conflict: 1})
		w.holds("A", "assignedUserId", one)
		equal(w, []string{w.conflicts()[0].Espo, w.conflicts()[0].Source}, []string{"Test One", "Test Two"})
	})
}

func TestAConflictLeavesTheQueueWhenTheSourceComesToOwnItsField(t *testing.T) {
	scenario(t, func(w *world) {
		queued(w)
		w.in.Mapping[3].Owner = rule.OwnerSource
		w.save()
		w.night(report.Counts{Update: 1}, "A;Alfa;;;newer")
		equal(w, w.conflicts(), nil)
	})
}

func TestTheQueueAndWhatWasSeenOutliveTheHistory(t *testing.T) {
	scenario(t, func(w *world) {
		queued(w)
		w.edit("A", "description", nil)
		w.wait(1000 * 24 * time.Hour)
		w.must(w.Prune(w.ctx))
		equal(w, len(w.conflicts()), 1)
		w.night(report.Counts{Unchanged: 1, Conflict: 1}, "A;Alfa;;;other")
	})
}

func TestOnCreateAnEmptyCellLeavesEsposDefaultOnlyInAFieldThatEspoOwns(t *testing.T) {
	scenario(t, func(w *world) {
		preset := espotest.Values{"type": "varchar", "default": "usual"}
		sources, espos := w.crm.AddField("Account", "tPresetOne", preset), w.crm.AddField("Account", "tPresetTwo", preset)
		w.in.Mapping[1].Field, w.in.Mapping[3].Field = sources, espos
		w.save()
		w.night(report.Counts{Create: 1}, "A;Alfa;;;")
		w.holds("A", sources, "")
		w.holds("A", espos, "usual")
	})
}

func TestOnlyAVisibilityRuleAssignsAndAnAmbiguousNameRejects(t *testing.T) {
	scenario(t, func(w *world) {
		team := w.crm.AddTeam("Test North")
		w.crm.AddUser("test.same1", "Test", "Same")
		w.crm.AddUser("test.same2", "Test", "Same")
		w.night(report.Counts{Create: 1}, "A;Alfa;;;")
		w.holds("A", "assignedUserId", "")
		equal(w, w.record("A").Texts("teamsIds"), nil)

		w.in.Visibility = &rule.Visibility{Team: "Test North", UserColumn: "agent"}
		w.save()
		w.put("a.csv", header+";agent", "A;Alfa;;;;", "B;Beta;;;;Test Same")
		w.contains(w.reasons(w.run(report.Counts{Update: 1, Reject: 1})), "more than one", "Test Same")
		equal(w, w.record("A").Texts("teamsIds"), []string{team})
	})
}

func TestUndoLeavesAnAddressThatAPersonAddedBeforeTheSourceListedIt(t *testing.T) {
	scenario(t, func(w *world) {
		const first, persons = "a@erp.example", "c@person.example"
		w.in.Mapping[1].Field = "emailAddress"
		w.save()
		w.night(report.Counts{Create: 1}, "A;Alfa;"+first+";;")
		w.edit("A", "emailAddressData", []espotest.Values{{"emailAddress": first, "primary": true}, {"emailAddress": persons}})
		w.night(report.Counts{Update: 1}, "A;Alfa;"+persons+";;")
		equal(w, w.listed("A", "emailAddress"), []string{persons})
		w.undo(report.Undo{Restored: 1})
		equal(w, w.listed("A", "emailAddress"), []string{first, persons})
	})
}

func TestATeamThatAPersonAddedStaysEvenAfterTheSourceHasNamedIt(t *testing.T) {
	scenario(t, func(w *world) {
		north, south := w.crm.AddTeam("Test North"), w.crm.AddTeam("Test South")
		w.in.Mapping, w.in.Visibility = w.in.Mapping[:1], &rule.Visibility{TeamColumn: "city"}
		w.save()
		w.night(report.Counts{Create: 1}, "A;Alfa;Test North;;")
		w.edit("A", "teamsIds", []string{north, south})
		w.night(report.Counts{Update: 1}, "A;Alfa;Test South;;")
		w.night(report.Counts{Unchanged: 1}, "A;Alfa;;;")
		equal(w, w.record("A").Texts("teamsIds"), []string{south})
	})
}

func TestKeepSourceWritesNothingOnARecordThatAgreesOrIsGone(t *testing.T) {
	scenario(t, func(w *world) {
		w.night(report.Counts{Create: 2}, "A;Alfa;;;first", "B;Beta;;;first")
		w.night(report.Counts{Unchanged: 2, Conflict: 2}, "A;Alfa;;;theirs", "B;Beta;;;theirs")
		w.edit("A", "description", "theirs")
		w.crm.Delete("Account", w.record("B").ID())
		w.traffic.Reset()
		settled, err := w.KeepSource(w.ctx, []int64{w.conflicts()[0].ID, w.conflicts()[1].ID}, engine.RunOptions{})
		w.fails(err, report.Say("conflict.gone"))
		equal(w, []int{settled, w.traffic.Writes(), len(w.conflicts())}, []int{1, 0, 1})
	})
}

func TestARecordThatKeepsChangingIsRejectedAndNotOverwritten(t *testing.T) {
	scenario(t, func(w *world) {
		w.night(report.Counts{Create: 1}, "A;Alfa;;;")
		w.drop("A;Alfa;Udine;;")
		w.traffic.Inject(func(r espotest.Request) espotest.Fault {
			if !r.Writes() {
				return nil
			}
			return espotest.Before(func() { w.edit("A", "billingAddressCity", w.crm.Unique("Typed ")) })
		})
		w.contains(w.reasons(w.ended(w.tryRun(), report.OK, report.Counts{Reject: 1})), "kept changing")
	})
}
