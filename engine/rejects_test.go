package engine_test

import (
	"bytes"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"nesso/engine"
	"nesso/engine/internal/espotest"
	"nesso/engine/report"
	"nesso/engine/rule"
)

func TestARejectedFileWritesNothingClosesNothingAndStays(t *testing.T) {
	for name, c := range map[string]struct {
		lines   []string
		says    string
		counted int
	}{
		"missing column": {[]string{"code;name;vat;note", "B;Beta;;"}, "city", 0},
		"totals row":     {[]string{header, "B;Beta;;;", "C;Gamma;;;", ";Totale;;;"}, "drop_last", 2},
		"cut short":      {[]string{header, "B;Beta;;;", "C;Gam"}, "3", 1},
		"open quote":     {[]string{header, "B;Beta;;;", `C;"Da Mario;;;`, "A;Alfa;;;"}, "3", 1},
	} {
		t.Run(name, func(t *testing.T) {
			scenario(t, func(w *world) {
				w.night(report.Counts{Create: 1}, "A;Alfa;;;")
				success := w.state().LastSuccess
				w.put("clienti.csv", c.lines...)
				w.traffic.Reset()
				w.contains(notes(w.ended(w.preview(), report.FileRejected, report.Counts{Create: c.counted, Reject: 1})), "wait for the fix")
				w.contains(w.reasons(w.ended(w.tryRun(), report.FileRejected, report.Counts{Reject: 1})), c.says)
				equal(w, w.traffic.Writes(), 0)
				equal(w, w.files(), []string{"clienti.csv"})
				equal(w, w.state().LastSuccess, success)
				equal(w, w.rejects()[0].Level, report.FileLevel)

				w.night(report.Counts{Unchanged: 1}, "A;Alfa;;;")
				equal(w, w.rejects(), nil)
			})
		})
	}
}

func TestARejectedRowIsOpenUntilItSucceedsOrLeaves(t *testing.T) {
	scenario(t, func(w *world) {
		w.night(report.Counts{Create: 1}, "A;Alfa;;;")
		w.traffic.Reset()
		w.night(report.Counts{Reject: 3}, "A;;Udine;;", "B;a<b;;;", "C;"+strings.Repeat("x", 300)+";;;")
		equal(w, w.traffic.Writes(), 0)
		first := w.rejects()[0]
		equal(w, []string{first.File, first.Key, first.Field, first.Cells[2]}, []string{"clienti.csv", "A", "name", "Udine"})

		w.wait(time.Hour)
		w.night(report.Counts{Create: 1, Reject: 1}, "B;Beta;;;", "A;;Udine;;")
		rejects := w.rejects()
		equal(w, len(rejects), 1)
		equal(w, rejects[0].Line, 3)
		equal(w, rejects[0].FirstSeen, first.FirstSeen)
		equal(w, rejects[0].LastSeen.Sub(first.LastSeen) >= time.Hour, true)

		w.night(report.Counts{Unchanged: 2}, "A;Alfa;;;", "B;Beta;;;")
		equal(w, w.rejects(), nil)
	})
}

func TestTwoDifferentRowsWithOneIdentityAreBothRejected(t *testing.T) {
	scenario(t, func(w *world) {
		w.night(report.Counts{Create: 2}, "A;Alfa;;;", "B;Beta;;;", "B;Beta;;;")
		result := w.night(report.Counts{Unchanged: 1, Reject: 2}, "A;Alfa;;;", "B;Beta;;;", "A;Other;;;")
		equal(w, strings.Count(w.reasons(result), "lines 2 and 4"), 2)
		equal(w, len(w.rejects()), 1)
		w.holds("A", "name", "Alfa")
	})
}

func TestARowWhoseIdentityCannotBeTrustedStopsEveryClose(t *testing.T) {
	for _, row := range []string{"1,23457E+10;Spoiled;;;", "B;Via Roma; 3;Udine;;", "B;Short"} {
		scenario(t, func(w *world) {
			w.night(report.Counts{Create: 3}, "A;Alfa;;;", "B;Beta;Udine;;", "C;Gamma;;;")
			w.contains(notes(w.night(report.Counts{Unchanged: 1, Reject: 1}, row, "A;Alfa;;;")), "Nothing is closed")
			w.holds("B", "billingAddressCity", "Udine")
			w.night(report.Counts{Unchanged: 3}, "A;Alfa;;;", "B;Beta;Udine;;", "C;Gamma;;;")
			equal(w, w.rejects(), nil)
		})
	}
}

func TestARefusalByEspoRejectsOnlyItsRow(t *testing.T) {
	scenario(t, func(w *world) {
		w.crm.Call("POST", "EntityManager/action/formula", espotest.Values{"scope": "Account", "data": espotest.Values{
			"beforeSaveApiScript": `if (name == 'Beta') { recordService\throwBadRequest('No Betas here'); }`,
		}}, nil)
		w.drop("A;Alfa;;;", "B;Beta;;;")
		w.contains(w.reasons(w.ended(w.tryRun(), report.OK, report.Counts{Create: 1, Reject: 1})), "No Betas here")
	}, espotest.PracticeOnly())
}

func TestATakenVATNumberIsFoundHoweverItIsSpelt(t *testing.T) {
	scenario(t, func(w *world) {
		plain, prefixed := w.crm.VAT(), w.crm.VAT()
		w.crm.Create("Account", espotest.Values{"name": w.crm.Unique("One "), "cVatNumber": plain})
		w.crm.Create("Account", espotest.Values{"name": w.crm.Unique("Two "), "cVatNumber": "it" + prefixed})
		w.night(report.Counts{Create: 2}, "A;Alfa;;;", "B;Beta;;;")
		w.night(report.Counts{Unchanged: 1, Reject: 2}, "A;Alfa;Udine;IT "+plain[:5]+" "+plain[5:]+";", "B;Beta;;;", "C;Gamma;;"+prefixed+";")
		w.holds("A", "billingAddressCity", "")
	})
}

func TestBetweenTwoRowsTheHolderOfAVATNumberWins(t *testing.T) {
	scenario(t, func(w *world) {
		held, free := w.crm.VAT(), w.crm.VAT()
		w.night(report.Counts{Create: 1}, "A;Alfa;;"+held+";")
		result := w.night(report.Counts{Update: 1, Reject: 3}, "B;Beta;;"+held+";", "A;Alfa;Udine;"+held+";", "C;Gamma;;"+free+";", "D;Delta;;IT"+free+";")
		w.contains(w.reasons(result), "also on line 5", "also on line 4")

		w.in.Mapping[2].Unique = new(false)
		w.save()
		w.night(report.Counts{Create: 1, Unchanged: 1}, "B;Beta;;"+held+";", "A;Alfa;Udine;"+held+";")
	})
}

func TestAnEarlierBatchDoesNotChangeWhatALaterOneDoes(t *testing.T) {
	scenario(t, func(w *world) {
		w.in.Guard = lenient
		w.save()
		freed := w.crm.VAT()
		w.night(report.Counts{Create: 1}, "A;Alfa;;"+freed+";")
		rows := []string{"A;Alfa;;;"}
		for i := range 250 {
			rows = append(rows, fmt.Sprintf("F%d;Filler;;;", i))
		}
		w.night(report.Counts{Update: 1, Create: 250, Reject: 1}, append(rows, "Z;Zeta;;"+freed+";")...)
	}, espotest.PracticeOnly())
}

func TestExportedRejectsCanBeCorrectedAndDroppedInAgain(t *testing.T) {
	scenario(t, func(w *world) {
		w.night(report.Counts{Create: 1, Reject: 2}, "A;Alfa;;;", "B;a<b;;;=1+1", "C;;;;")
		var export bytes.Buffer
		n, err := w.ExportRejects(w.ctx, w.in.ID, report.Wording{Language: report.Italian}, &export)
		w.must(err)
		equal(w, n, 2)
		w.put("scarti.csv", strings.Replace(export.String(), "a<b", "Beta", 1))
		w.run(report.Counts{Create: 1, Reject: 1})
		w.holds("B", "description", "=1+1")
		equal(w, len(w.rejects()), 1)
	})
}

func TestARecordThatIsGoneWaitsForAPersonsChoice(t *testing.T) {
	scenario(t, func(w *world) {
		rows := []string{"A;Alfa;;;", "B;Beta;;;", "C;Gamma;;;"}
		w.night(report.Counts{Create: 3}, rows...)
		for _, code := range []string{"A", "B", "C"} {
			w.crm.Delete("Account", w.record(code).ID())
		}
		w.contains(w.reasons(w.night(report.Counts{Reject: 3}, rows...)), "gone")
		w.night(report.Counts{Reject: 3}, rows...)

		survivor := w.crm.Create("Account", espotest.Values{"name": w.crm.Unique("Merged ")})
		_, err := w.Link(w.ctx, w.in.ID, []report.Pair{{Key: "A", RecordID: survivor}}, engine.RunOptions{})
		w.must(err)
		w.must(w.CreateAnyway(w.ctx, w.in.ID, []string{"B"}))
		w.must(w.Ignore(w.ctx, w.in.ID, []string{"C"}))
		equal(w, w.rejects(), nil)
		w.night(report.Counts{Update: 1, Create: 1, Unchanged: 1}, rows...)
		w.holds("A", "id", survivor)
		equal(w, len(w.records("C")), 0)
	})
}

func TestAKeyFollowsOneOtherRecordButNotSeveral(t *testing.T) {
	scenario(t, func(w *world) {
		w.night(report.Counts{Create: 2}, "A;Alfa;;;", "B;Beta;;;")
		w.crm.Delete("Account", w.record("A").ID())
		heir := w.crm.Create("Account", espotest.Values{"name": w.crm.Unique("Heir "), "cExternalKey": w.in.KeyPrefix() + "A"})
		w.crm.Create("Account", espotest.Values{"name": w.crm.Unique("Copy "), "cExternalKey": w.in.KeyPrefix() + "B"})
		w.contains(w.reasons(w.night(report.Counts{Update: 1, Reject: 1}, "A;Alfa;Udine;;", "B;Beta;Udine;;")), "Beta", "Copy")
		w.holds("A", "id", heir)
	})
}

func TestCheckAgainstEspoFindsAnEditedSourceField(t *testing.T) {
	scenario(t, func(w *world) {
		w.night(report.Counts{Create: 2}, "A;Alfa;Old;;", "B;Beta;;;")
		w.night(report.Counts{Update: 1, Unchanged: 1}, "A;Alfa;Udine;;", "B;Beta;;;")
		w.edit("A", "billingAddressCity", "Typed")
		w.ended(w.check(), report.OK, report.Counts{Update: 1, Unchanged: 1})
		w.holds("A", "billingAddressCity", "Udine")
		equal(w, len(w.files("elaborati")), 2)
	})
}

func TestAnEspoInUseTakesItsFileWithNoTwin(t *testing.T) {
	scenario(t, func(w *world) {
		typed := 30
		if os.Getenv("NESSO_TEST_LARGE") != "" {
			typed = 2000
		}
		field := w.crm.AddField("Account", "tPartitaIva", espotest.Values{"type": "varchar"})
		w.in.Mapping[2].Field, w.in.MatchBy = field, rule.Names{field}
		w.save()
		rows, ids := []string{"NEW;New;;" + w.crm.VAT() + ";"}, map[string]string{}
		for i := range typed {
			vat, code := w.crm.VAT(), fmt.Sprint("C", i)
			spelt := []string{vat, "IT" + vat, "it " + vat[:3] + " " + vat[3:]}[i%3]
			ids[code] = w.crm.Create("Account", espotest.Values{"name": w.crm.Unique("Typed "), field: spelt, "billingAddressCity": "Typed"})
			rows = append(rows, code+";From the ERP;;"+vat+";")
		}
		w.drop(rows...)
		w.contains(w.reasons(w.ended(w.preview(), report.OK, report.Counts{Create: 1, Reject: typed})), "may already exist")

		links := w.ended(w.keep(w.PreviewLinks(w.ctx, w.in.ID, engine.RunOptions{})), report.OK, report.Counts{Update: typed})
		equal(w, w.rows(links, "")[0].Changes[0], report.Change{Action: report.Update, Field: "billingAddressCity", Old: "Typed"})
		equal(w, w.traffic.Writes(), 0)
		linked, err := w.Link(w.ctx, w.in.ID, links.Pairs, engine.RunOptions{})
		w.must(err)
		equal(w, linked, typed)
		w.holds("C1", "billingAddressCity", "Typed")
		w.held(report.Rewritten, report.Cleared, report.Rewritten)
		w.ended(w.accept(), report.OK, report.Counts{Create: 1, Update: typed})
		for code, id := range ids {
			w.holds(code, "id", id)
		}

		contacts := w.another("Contact", rule.MappingRow{Column: "last", Field: "lastName"}, rule.MappingRow{Column: "company", Field: "account", KeyOf: w.in.ID})
		contacts.save()
		contacts.put("c.csv", "code;last;company", "1;Uno;C7")
		contacts.run(report.Counts{Create: 1})
		contacts.holds("1", "accountId", ids["C7"])
		sites := w.another("Account", rule.MappingRow{Column: "city", Field: "shippingAddressCity"})
		sites.in.KeyOf = w.in.ID
		sites.save()
		sites.put("s.csv", "code;city", "C8;Grado")
		sites.run(report.Counts{Update: 1})
		equal(w, w.crm.Get("Account", ids["C8"]).Text("shippingAddressCity"), "Grado")
	})
}

func TestOnlyOneToOnePairsAreLinkedTogether(t *testing.T) {
	scenario(t, func(w *world) {
		w.in.MatchBy = rule.Names{"name"}
		w.save()
		one, shared := w.crm.Unique("One "), w.crm.Unique("Shared ")
		id := w.crm.Create("Account", espotest.Values{"name": one})
		w.crm.Create("Account", espotest.Values{"name": shared})
		rows := []string{"A;" + one + ";;;", "B;" + shared + ";;;", "C;" + shared + ";;;"}
		w.night(report.Counts{Reject: 3}, rows...)
		equal(w, w.keep(w.PreviewLinks(w.ctx, w.in.ID, engine.RunOptions{})).Pairs, []report.Pair{{Key: "A", RecordID: id}})
		w.must(w.CreateAnyway(w.ctx, w.in.ID, []string{"B"}))
		w.night(report.Counts{Create: 1, Reject: 2}, rows...)
	})
}

func TestARecordMovesOnlyFromAKeyThatTheSourceHasDropped(t *testing.T) {
	scenario(t, func(w *world) {
		vat := w.crm.VAT()
		w.night(report.Counts{Create: 1}, "OLD;Alfa;;"+vat+";")
		pair := []report.Pair{{Key: "NEW", RecordID: w.record("OLD").ID()}}
		_, err := w.Link(w.ctx, w.in.ID, pair, engine.RunOptions{})
		w.contains(err.Error(), "still in use")

		w.night(report.Counts{Reject: 1, ClosePending: 1}, "NEW;Alfa;;"+vat+";")
		_, err = w.Link(w.ctx, w.in.ID, pair, engine.RunOptions{})
		w.must(err)
		equal(w, w.state().Closes, 0)
		w.night(report.Counts{Unchanged: 1}, "NEW;Alfa;;"+vat+";")
		w.holds("NEW", "id", pair[0].RecordID)
	})
}

func TestDamagedRowsOnTheSameLineOfTwoNightsAreBothKept(t *testing.T) {
	scenario(t, func(w *world) {
		w.in.ChangesOnly = true
		w.save()
		w.night(report.Counts{Reject: 1, Create: 1}, "A;Alfa; Srl;Udine;;note", "Y;Ypsilon;;;")
		w.night(report.Counts{Reject: 1, Create: 1}, "B;Beta; Srl;Grado;;note", "Z;Zeta;;;")
		equal(w, len(w.rejects()), 2)
	})
}

func TestAFiscalCodeIsCheckedLikeAVATNumber(t *testing.T) {
	scenario(t, func(w *world) {
		w.in.Mapping[2].Field = "cFiscalCode"
		w.save()
		code := w.crm.VAT()
		w.night(report.Counts{Create: 1}, "A;Alfa;;"+code+";")
		w.contains(w.reasons(w.night(report.Counts{Unchanged: 1, Reject: 1}, "A;Alfa;;"+code+";", "B;Beta;;"+code+";")), "cFiscalCode", "Alfa")
	})
}

func TestATotalsRowWithAWordForItsCodeIsRejectedUntilAPersonChooses(t *testing.T) {
	scenario(t, func(w *world) {
		for _, word := range []string{"TOTALE", "Totale generale:", "Grand Total", "Tot."} {
			w.drop("A;Alfa;;;", word+";2 clienti;;;")
			w.contains(w.reasons(w.ended(w.preview(), report.OK, report.Counts{Create: 1, Reject: 1})), word, "drop_last")
		}
		w.night(report.Counts{Create: 2}, "TOT;Totip;;;", "TOTAL ITALIA;Total;;;")
		rows := []string{"TOT;Totip;;;", "TOTAL ITALIA;Total;;;", "TOTAL;Total;;;"}
		w.night(report.Counts{Unchanged: 2, Reject: 1}, rows...)
		w.must(w.CreateAnyway(w.ctx, w.in.ID, []string{"TOTAL"}))
		w.night(report.Counts{Unchanged: 2, Create: 1}, rows...)
	})
}

func TestAnyMappingRowCanBeUnique(t *testing.T) {
	scenario(t, func(w *world) {
		w.in.Mapping[1].Field, w.in.Mapping[1].Unique = "sicCode", new(true)
		w.save()
		code := w.crm.Unique("s")
		w.night(report.Counts{Create: 1}, "A;Alfa;"+code+";;")
		result := w.night(report.Counts{Unchanged: 1, Reject: 1}, "A;Alfa;"+code+";;", "B;Beta;"+strings.ToUpper(code)+";;")
		w.contains(w.reasons(result), "Value already present", "sicCode", "Alfa")
	})
}

func TestALinkNeverGivesAKeyToTwoRecordsOrTwoKeysToOne(t *testing.T) {
	scenario(t, func(w *world) {
		w.night(report.Counts{Create: 1}, "A;Alfa;;;")
		free := w.crm.Create("Account", espotest.Values{"name": w.crm.Unique("Free ")})
		link := func(pairs ...report.Pair) error {
			_, err := w.Link(w.ctx, w.in.ID, pairs, engine.RunOptions{})
			return err
		}
		w.traffic.Reset()
		w.contains(link(report.Pair{Key: "A", RecordID: free}).Error(), "already on Alfa")
		w.contains(link(report.Pair{Key: "B", RecordID: "gone"}).Error(), "no such record")
		w.fails(link(report.Pair{Key: "B", RecordID: free}, report.Pair{Key: "C", RecordID: free}), report.Say("link.not_one_to_one"))
		w.fails(link(report.Pair{Key: " B", RecordID: free}), report.Say("link.bad_key"))
		w.fails(w.CreateAnyway(w.ctx, w.in.ID, []string{"A"}), report.Say("link.no_choice"))
		equal(w, w.traffic.Writes(), 0)
	})
}

func TestAVATNumberThatIsOnlyRespeltOrHasABadCheckDigitIsWritten(t *testing.T) {
	scenario(t, func(w *world) {
		vat := w.crm.VAT()
		mistyped := vat[:10] + string('0'+(vat[10]-'0'+1)%10)
		equal(w, w.night(report.Counts{Create: 2}, "A;Alfa;;"+vat+";", "B;Beta;;"+mistyped+";").Warnings, 1)
		w.crm.Create("Account", espotest.Values{"name": w.crm.Unique("Typed "), "cVatNumber": vat})
		w.night(report.Counts{Update: 1, Unchanged: 1}, "A;Alfa;;IT"+vat+";", "B;Beta;;"+mistyped+";")
	})
}

func TestInALargeEspoAFewRowsAskOnlyForTheirOwnValues(t *testing.T) {
	scenario(t, func(w *world) {
		vat, company := w.crm.VAT(), w.crm.Unique("Typed ")
		id := w.crm.Create("Account", espotest.Values{"name": company, "cVatNumber": "IT " + vat[:3] + " " + vat[3:]})
		contacts := w.another("Contact", mapped("lastName", "account")...)
		contacts.save()
		w.in.LookAlikes = new(false) // names can be compared only by reading them all
		w.save()
		isCount := func(r espotest.Request) bool { return strings.Contains(r.Query.Get("searchParams"), `"maxSize":0`) }
		w.traffic.Inject(func(r espotest.Request) espotest.Fault {
			// The counts of its own keys stay true.
			if isCount(r) && !strings.Contains(r.Query.Get("searchParams"), `"startsWith"`) {
				return espotest.Answer(http.StatusOK, `{"total":1000000,"list":[]}`)
			}
			return nil
		})
		w.contains(w.reasons(w.night(report.Counts{Create: 1, Reject: 1}, "A;Alfa;;;", "B;Beta;;"+vat+";")), "already present")
		contacts.put("c.csv", "code;lastName;account", "1;Uno;"+company)
		contacts.run(report.Counts{Create: 1})
		contacts.holds("1", "accountId", id)
		readsAll := func(r espotest.Request) bool {
			search := r.Query.Get("searchParams")
			return r.About("Account") && !r.Writes() && !isCount(r) && !isLook(r) && !strings.Contains(search, `"in"`) && !strings.Contains(search, `"like"`)
		}
		equal(w, w.traffic.Requests(readsAll), nil)
	})
}

func TestARejectedWorkbookRowIsExportedAsItsLocaleWouldReadIt(t *testing.T) {
	scenario(t, func(w *world) {
		field := w.crm.AddField("Account", "tFloat", espotest.Values{"type": "float"})
		w.in.Mapping[1].Field = field
		w.save()
		book := excelize.NewFile()
		w.must(book.SetSheetRow("Sheet1", "A1", new(strings.Split(header, ";"))))
		w.must(book.SetSheetRow("Sheet1", "A2", &[]any{"A", "a<b", 1.234}))
		w.must(book.SaveAs(filepath.Join(w.conn.Path, "clienti.xlsx")))
		w.run(report.Counts{Reject: 1})
		var export bytes.Buffer
		_, err := w.ExportRejects(w.ctx, w.in.ID, report.Wording{Language: report.English}, &export)
		w.must(err)
		w.put("scarti.csv", strings.Replace(export.String(), "a<b", "Alfa", 1))
		w.run(report.Counts{Create: 1})
		w.holds("A", field, "1.234")
	})
}
