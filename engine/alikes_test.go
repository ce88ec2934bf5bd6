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

// typed adds a company as a person would, with no key.
func (w *world) typed(name, city, vat string) string {
	w.t.Helper()
	values := espotest.Values{"name": name, "billingAddressCity": city}
	if vat != "" {
		values["cVatNumber"] = vat
	}
	return w.crm.Create("Account", values)
}

func (w *world) links() *engine.Result {
	w.t.Helper()
	return w.keep(w.PreviewLinks(w.ctx, w.in.ID, engine.RunOptions{}))
}

func (w *world) answer(answers report.Answers) {
	w.t.Helper()
	linked, err := w.Answer(w.ctx, w.in.ID, answers, engine.RunOptions{})
	w.must(err)
	equal(w, linked, len(answers.Same))
}

func same(key, id string) report.Answers {
	return report.Answers{Same: []report.Pair{{Key: key, RecordID: id}}}
}

// keylessReads counts the requests for records with no key since the traffic was last reset.
func (w *world) keylessReads() int {
	return len(w.traffic.Requests(func(r espotest.Request) bool {
		return strings.Contains(r.Query.Get("searchParams"), `"isNull"`) && !isLook(r)
	}))
}

func TestALookAlikeWaitsUntilAPersonSaysSameOrDifferent(t *testing.T) {
	for name, matchBy := range map[string]rule.Names{"by default": nil, "with match_by": {"cVatNumber"}} {
		t.Run(name, func(t *testing.T) {
			scenario(t, func(w *world) {
				w.in.MatchBy = matchBy
				w.save()
				one, two := w.crm.Unique("B"), w.crm.Unique("R")
				here, elsewhere := w.typed(one+" s.n.c.", "Udine", ""), w.typed(one+" snc", "", "")
				w.typed("Officina "+two, "Udine", "")
				rows := []string{"A;" + strings.ToUpper(one) + " SNC;Udine;;", "B;" + two + " Officina;;;", "C;" + w.crm.Unique("N") + ";Udine;;"}
				first := w.night(report.Counts{Create: 1, Reject: 2}, rows...)
				equal(w, first.MayExist, 2)
				w.contains(w.reasons(first), "may already exist", "(same name, same town)")
				others := w.rejects()[0].Others
				equal(w, []string{others[0].ID, others[1].ID}, []string{here, elsewhere})
				w.night(report.Counts{Unchanged: 1, Reject: 2}, rows...)
				equal(w, w.links().Pairs, nil)

				w.answer(report.Answers{Same: same("A", here).Same, Different: []string{"B"}})
				w.night(report.Counts{Update: 1, Create: 1, Unchanged: 1}, rows...)
				w.holds("A", "id", here)
				w.night(report.Counts{Unchanged: 3}, rows...)
			})
		})
	}
}

func TestDifferentCanBeSaidAfterAPreviewAlone(t *testing.T) {
	scenario(t, func(w *world) {
		name := w.crm.Unique("Bar ")
		w.typed(name, "", "")
		w.drop("A;" + name + ";;;")
		w.ended(w.preview(), report.OK, report.Counts{Reject: 1})
		w.must(w.CreateAnyway(w.ctx, w.in.ID, []string{"A"}))
		w.run(report.Counts{Create: 1})
	})
}

func TestLookAlikesCanBeTurnedOffWhileMatchByStays(t *testing.T) {
	scenario(t, func(w *world) {
		name, city := w.crm.Unique("B"), w.crm.Unique("U")
		w.typed(name+" srl", "", "")
		w.typed(w.crm.Unique("X"), city, "")
		rows := []string{"A;" + name + " S.r.l.;;;", "B;" + w.crm.Unique("Y") + ";" + strings.ToUpper(city) + ";;"}
		w.in.MatchBy = rule.Names{"billingAddressCity"}
		w.save()
		w.night(report.Counts{Reject: 2}, rows...)
		w.in.LookAlikes = new(false)
		w.save()
		w.night(report.Counts{Create: 1, Reject: 1}, rows...)
		equal(w, w.rejects()[0].Key, "B")
	})
}

func TestOnlyANewRowCostsASearch(t *testing.T) {
	scenario(t, func(w *world) {
		name := w.crm.Unique("Bar ")
		id := w.typed(name, "", "")
		rows := []string{"A;" + name + ";;;", "B;" + w.crm.Unique("B") + ";Udine;;", "C;;;;"}
		w.night(report.Counts{Create: 1, Reject: 2}, rows...)
		equal(w, w.keylessReads() > 0, true)

		w.traffic.Reset()
		rows[1] = strings.Replace(rows[1], "Udine", "Grado", 1)
		w.night(report.Counts{Update: 1, Reject: 2}, rows...)
		equal(w, w.keylessReads(), 0)

		w.crm.Delete("Account", id)
		w.night(report.Counts{Create: 1, Unchanged: 1, Reject: 1}, rows...)
	})
}

func TestARecordWhoseCodeHasLeftIsALookAlikeAndIsNotClosed(t *testing.T) {
	scenario(t, func(w *world) {
		name, listed := w.crm.Unique("F"), w.crm.Unique("L")
		w.night(report.Counts{Create: 2}, "OLD;"+name+" snc;Udine;;", "L1;"+listed+";;;")
		id := w.record("OLD").ID()
		rows := []string{"NEW;" + name + " s.n.c.;Udine;;", "L1;" + listed + ";;;", "L2;" + listed + ";;;"}
		w.night(report.Counts{Create: 1, Unchanged: 1, Reject: 1}, rows...)
		w.night(report.Counts{Unchanged: 2, Reject: 1}, rows...)
		w.answer(same("NEW", id))
		w.night(report.Counts{Update: 1, Unchanged: 2}, rows...)
		w.holds("NEW", "id", id)
	})
}

func TestLinkingWorksAfterAChangeOfIdentity(t *testing.T) {
	scenario(t, func(w *world) {
		vats := []string{w.crm.VAT(), w.crm.VAT()}
		rows := []string{"A;" + w.crm.Unique("A") + ";;" + vats[0] + ";", "B;" + w.crm.Unique("B") + ";;" + vats[1] + ";"}
		w.night(report.Counts{Create: 2}, rows...)
		id := w.record("A").ID()
		w.in.Identity = rule.Names{"vat"}
		w.must(w.Save(w.ctx, rule.Config{Integrations: []rule.Integration{w.in}}, true))
		w.drop(rows...)
		pairs := w.links().Pairs
		equal(w, len(pairs), 2)
		w.answer(report.Answers{Same: pairs})
		w.run(report.Counts{Unchanged: 2})
		w.holds(vats[0], "id", id)
	})
}

func TestAnAccountantsAddressOrAnotherVATNumberMakesNoSurePair(t *testing.T) {
	scenario(t, func(w *world) {
		w.in.Mapping = append(w.in.Mapping, rule.MappingRow{Column: "mail", Field: "emailAddress"})
		w.in.MatchBy = rule.Names{"emailAddress", "name"}
		w.save()
		mails, namesake, vat := []string{w.crm.Unique("s") + "@example.com", w.crm.Unique("s") + "@example.com"}, w.crm.Unique("N"), w.crm.VAT()
		w.crm.Create("Account", espotest.Values{"name": w.crm.Unique("P"), "emailAddress": mails[0], "cVatNumber": w.crm.VAT()})
		w.crm.Create("Account", espotest.Values{"name": w.crm.Unique("Q"), "emailAddress": mails[1]})
		w.typed(namesake, "Udine", w.crm.VAT())
		sure := w.crm.Unique("S")
		id := w.typed(sure, "", vat)
		w.put("clienti.csv", header+";mail",
			"A;"+w.crm.Unique("X")+";;"+w.crm.VAT()+";;"+mails[0], "B;"+w.crm.Unique("Y")+";;;;"+mails[1],
			"C;"+namesake+";Udine;"+w.crm.VAT()+";;", "D;"+sure+" srl;;"+vat+";;")
		links := w.links()
		equal(w, links.Pairs, same("D", id).Same)
		equal(w, len(links.LookAlikes), 4)
		equal(w, links.LookAlikes[0].Candidates[0].Against.Has(report.OtherVAT), true)
	})
}

func TestPeopleNeedMoreThanANameAndProductsAreNotCompared(t *testing.T) {
	scenario(t, func(w *world) {
		last, other, mail := w.crm.Unique("R"), w.crm.Unique("V"), w.crm.Unique("m")+"@example.com"
		w.crm.Create("Contact", espotest.Values{"firstName": "Mario", "lastName": last})
		w.crm.Create("Contact", espotest.Values{"firstName": "Anna", "lastName": other, "emailAddress": mail})
		people := w.another("Contact", rule.MappingRow{Column: "first", Field: "firstName"}, rule.MappingRow{Column: "last", Field: "lastName"},
			rule.MappingRow{Column: "mail", Field: "emailAddress"})
		people.save()
		people.put("p.csv", "code;first;last;mail", "1;Mario;"+last+";", "2;"+other+";Anna;"+mail)
		w.contains(people.reasons(people.run(report.Counts{Create: 1, Reject: 1})), "2: ", "same name, same e-mail address")

		entity := w.crm.AddEntity("Product")
		w.crm.PrepareFor(prepare.Request{Entities: []string{entity}, Language: report.English})
		w.crm.Create(entity, espotest.Values{"name": last})
		things := w.another(entity, rule.MappingRow{Column: "name", Field: "name"})
		things.save()
		things.put("t.csv", "code;name", "1;"+last)
		things.run(report.Counts{Create: 1})
	})
}

func TestAFieldHandedToEspoKeepsWhatPeopleTyped(t *testing.T) {
	scenario(t, func(w *world) {
		name, vat := w.crm.Unique("A"), w.crm.VAT()
		w.typed(name+" srl", "Udine", vat)
		w.drop("A;" + name + " S.R.L.;;" + vat + ";")
		links := w.links()
		equal(w, report.Overwrites(links.LookAlikes, links.Pairs), []report.Overwrite{
			{Field: "billingAddressCity", Cleared: 1, Key: "A", Old: "Udine"},
			{Field: "name", Replaced: 1, Key: "A", Old: name + " srl", New: name + " S.R.L."},
		})
		w.answer(report.Answers{Same: links.Pairs})
		w.fails(w.HandToEspo(w.ctx, w.in.ID, "town"), report.Say("link.not_mapped"))
		w.must(w.HandToEspo(w.ctx, w.in.ID, "billingAddressCity"))
		w.run(report.Counts{Update: 1})
		w.holds("A", "billingAddressCity", "Udine")

		w.undo(report.Undo{Restored: 1})
		w.holds("A", "name", name+" srl")
	})
}

func (w *world) unlink(key string) (report.Undo, error) {
	return w.Unlink(w.ctx, w.in.ID, key, engine.RunOptions{})
}

func TestAWrongLinkIsTakenBackWithWhatRunsWroteSince(t *testing.T) {
	scenario(t, func(w *world) {
		name, other := w.crm.Unique("A"), w.crm.Unique("B")
		id := w.typed(name+" snc", "Udine", "")
		rows := []string{"A;" + name + ";Grado;;", "B;" + other + ";;;"}
		w.night(report.Counts{Create: 1, Reject: 1}, rows...)
		w.answer(same("A", id))
		rows[1] = "B;" + other + ";Roma;;"
		w.night(report.Counts{Update: 2}, rows...)
		w.answer(same("A", id)) // a repeated link hides nothing that was written before it
		_, err := w.unlink("B")
		w.fails(err, report.Say("link.not_linked"))

		equal(w, w.keep(w.PreviewUnlink(w.ctx, w.in.ID, "A", engine.RunOptions{})).Undo.Restored, 2)
		done, err := w.unlink("A")
		w.must(err)
		equal(w, done.Restored, 2)
		record := w.crm.Get("Account", id)
		equal(w, []string{record.Text("name"), record.Text("billingAddressCity"), record.Text("cExternalKey")}, []string{name + " snc", "Udine", ""})
		w.contains(strings.Join(w.journal()[0].Lines, " "), "A is no longer linked")
		rewound := strings.Join(w.journal()[1].Lines, " ")
		w.contains(rewound, "2 fields put back")
		equal(w, strings.Contains(rewound, "writes them again"), false)
		_, err = w.unlink("A")
		w.fails(err, report.Say("link.not_linked"))
		w.contains(w.reasons(w.night(report.Counts{Unchanged: 1, Reject: 1}, rows...)), "may already exist")
	})
}

func TestARecordThatWasMovedToANewCodeGetsItsOldOneBack(t *testing.T) {
	scenario(t, func(w *world) {
		name := w.crm.Unique("A")
		w.night(report.Counts{Create: 1}, "OLD;"+name+";;;")
		id := w.record("OLD").ID()
		w.night(report.Counts{Reject: 1}, "NEW;"+name+";;;")
		w.answer(same("NEW", id))
		_, err := w.unlink("NEW")
		w.must(err)
		w.holds("OLD", "id", id)
		w.night(report.Counts{Reject: 1}, "NEW;"+name+";;;")
	})
}

func TestARecordThatWasSentForACodeIsCaughtWhenItComesBack(t *testing.T) {
	scenario(t, func(w *world) {
		w.night(report.Counts{Create: 1}, "A;Alfa;;;")
		out, name := w.wayBack(), w.crm.Unique("Nuova ")
		id := out.born(name)
		out.age()
		out.tryRun()
		out.accept(report.OK, 1)
		rows := []string{"A;Alfa;;;", "B;" + strings.ToUpper(name) + ";;;"}
		w.contains(w.reasons(w.night(report.Counts{Unchanged: 1, Reject: 1}, rows...)), id, "sent to the source")
	})
}
