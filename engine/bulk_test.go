package engine_test

import (
	"context"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"nesso/engine"
	"nesso/engine/internal/crm"
	"nesso/engine/internal/espo"
	"nesso/engine/internal/espotest"
	"nesso/engine/internal/prepare"
	"nesso/engine/report"
	"nesso/engine/rule"
)

func (w *world) allowBulk(entities ...string) {
	w.t.Helper()
	w.crm.PrepareFor(prepare.Request{Entities: entities, Bulk: true, Language: report.English})
	w.in.NoBulk, w.in.Guard = false, lenient
	w.save()
}

// bulkScenario is a scenario in which three writes are enough for the bulk lane.
func bulkScenario(t *testing.T, test func(*world), options ...espotest.Option) {
	t.Helper()
	scenario(t, func(w *world) {
		w.allowBulk()
		w.ShrinkLane()
		test(w)
	}, options...)
}

func numberedRows(n int, city string) []string {
	rows := make([]string, n)
	for i := range rows {
		rows[i] = fmt.Sprintf("C%d;Ditta %d;%s;;", i, i, city)
	}
	return rows
}

func isImport(r espotest.Request) bool  { return r.Writes() && r.Path == "Import" }
func isUpload(r espotest.Request) bool  { return r.Path == "Attachment" }
func isContent(r espotest.Request) bool { return strings.HasPrefix(r.Path, "Attachment/chunk/") }

func (w *world) singleWrites() int {
	return len(w.traffic.Requests(func(r espotest.Request) bool { return r.Writes() && r.About(w.in.Entity) }))
}

// keyed gives the integration's records by identity, and insists that no two share one.
func (w *world) keyed(attributes ...string) map[string]crm.Record {
	w.t.Helper()
	found := map[string]crm.Record{}
	query := espo.Query{Select: append(attributes, w.keyField()), Where: []espo.Filter{espo.StartsWith(w.keyField(), w.in.KeyPrefix())}}
	w.must(w.crm.Client.Each(w.ctx, w.in.Entity, query, func(page []crm.Record) error {
		for _, rec := range page {
			identity := strings.TrimPrefix(rec.Text(w.keyField()), w.in.KeyPrefix())
			if found[identity] != nil {
				return fmt.Errorf("%s has a twin", identity)
			}
			found[identity] = rec
		}
		return nil
	}))
	return found
}

// watchUploads has each request meet the fault that choose gives it, and gives a check that every CSV
// uploaded since has left Espo, with its import.
func (w *world) watchUploads(choose func(espotest.Request) espotest.Fault) (allGone func()) {
	uploads := make(chan string, 100)
	w.traffic.Inject(func(r espotest.Request) espotest.Fault {
		if fault := choose(r); fault != nil || !isUpload(r) {
			return fault
		}
		return func(send func() (*http.Response, error)) (*http.Response, error) {
			resp, err := send()
			if err != nil {
				return nil, err
			}
			body, _ := io.ReadAll(resp.Body)
			var answer struct{ ID string }
			_ = json.Unmarshal(body, &answer)
			uploads <- answer.ID
			return espotest.Answer(resp.StatusCode, string(body))(send)
		}
	})
	return func() {
		w.t.Helper()
		imports, err := w.crm.Client.Imports(w.ctx)
		w.must(err)
		equal(w, len(uploads) > 0, true)
		for len(uploads) > 0 {
			id := <-uploads
			equal(w, slices.ContainsFunc(imports, func(r espo.ImportRecord) bool { return r.AttachmentID == id }), false)
			equal(w, espo.KindOf(w.crm.Client.Call(w.ctx, http.MethodDelete, "Attachment/"+id, nil, nil)), espo.NotFound)
		}
	}
}

// once gives the first request that matches a fault.
func once(match func(espotest.Request) bool, fault espotest.Fault) func(espotest.Request) espotest.Fault {
	return func(r espotest.Request) (chosen espotest.Fault) {
		if match(r) {
			chosen, fault = fault, nil
		}
		return chosen
	}
}

func TestOnlyARunOfManyWritesTakesTheBulkLaneAndItsPreviewSaysSo(t *testing.T) {
	scenario(t, func(w *world) {
		w.allowBulk()
		allGone := w.watchUploads(once(isImport, nil))
		w.drop(numberedRows(201, "Udine")...)
		foreseen := w.preview()
		w.contains(notes(foreseen), "201 records will go through Espo's Import")
		done := w.ended(w.tryRun(), report.OK, report.Counts{Create: 201})
		w.contains(notes(done), "201 records were sent through Espo's Import")
		equal(w, []bool{foreseen.Bulk, done.Bulk}, []bool{true, true})
		equal(w, []int{w.singleWrites(), len(w.keyed())}, []int{0, 201})
		equal(w, w.rows(done, report.Create)[7].RecordID, w.record("C7").ID())
		allGone()

		// Many rows to compare are not many writes.
		w.drop(slices.Concat(numberedRows(9, "Roma"), numberedRows(201, "Udine")[9:])...)
		equal(w, w.ended(w.check(), report.OK, report.Counts{Update: 9, Unchanged: 192}).Bulk, false)
		equal(w, w.singleWrites(), 9)
	})
}

func TestTheBulkLaneNeedsEsposRightAndTheIntegrationsConsent(t *testing.T) {
	scenario(t, func(w *world) {
		w.ShrinkLane()
		w.in.NoBulk = false
		w.save()
		result := w.night(report.Counts{Create: 4}, numberedRows(4, "Udine")...)
		w.contains(notes(result), "one at a time")
		equal(w, report.Remedies(result.Notes...), []report.Remedy{{Kind: report.AllowBulk}})
		w.allowBulk()
		w.in.NoBulk = true
		w.save()
		w.contains(notes(w.night(report.Counts{Update: 4}, numberedRows(4, "Roma")...)), "one at a time", "set not to")
		equal(w, len(w.traffic.Requests(isUpload)), 0)
	}, espotest.PracticeOnly())
}

func TestABulkRunIsRememberedAndUndoneLikeAnyOther(t *testing.T) {
	bulkScenario(t, func(w *world) {
		w.night(report.Counts{Create: 14}, numberedRows(14, "Udine")...)
		w.traffic.Reset()
		w.night(report.Counts{Unchanged: 14}, numberedRows(14, "Udine")...)
		equal(w, w.recordCalls(), 0)
		w.night(report.Counts{Update: 14}, numberedRows(14, "")...)
		w.holds("C3", "billingAddressCity", "")
		w.edit("C4", "billingAddressCity", "Pisa")
		w.undo(report.Undo{Restored: 13, Kept: 1})
		w.holds("C3", "billingAddressCity", "Udine")
		w.holds("C4", "billingAddressCity", "Pisa")
	})
}

func TestFieldsThatEspoOwnsAreFilledOneByOne(t *testing.T) {
	bulkScenario(t, func(w *world) {
		w.night(report.Counts{Create: 6}, numberedRows(6, "Udine")...)
		w.traffic.Reset()
		rows := numberedRows(6, "Roma")
		rows[0] += "a note"
		equal(w, w.night(report.Counts{Update: 6}, rows...).Bulk, true)
		equal(w, w.singleWrites(), 1)
		w.holds("C0", "description", "a note")
	}, espotest.PracticeOnly())
}

// narrowField maps a field that becomes narrower just as the run's first import is about to start, so that
// no check of Nesso's can foresee the refusal.
func (w *world) narrowField(name string, wide, narrow espotest.Values) (field string) {
	field = w.crm.AddField("Account", name, wide)
	w.crm.Call(http.MethodPut, "Admin/fieldManager/Account/"+field, wide, nil)
	w.in.Mapping = []rule.MappingRow{{Column: "name", Field: "name"}, {Column: "lane", Field: field}}
	w.save()
	w.must(w.Set(w.ctx, "parallel", "1")) // or a second import could overtake the change
	// Any write will do: once other tests have given Account a currency field, its updates go one by one.
	w.traffic.FailOnce(espotest.Request.Writes, 0, espotest.Before(func() { w.crm.Call(http.MethodPut, "Admin/fieldManager/Account/"+field, narrow, nil) }))
	return field
}

func TestARowThatAnImportRefusesIsAnOrdinaryReject(t *testing.T) {
	bulkScenario(t, func(w *world) {
		wide := espotest.Values{"type": "enum", "options": []string{"", "good", "fine", "bad"}}
		narrow := espotest.Values{"type": "enum", "options": []string{"", "good", "fine"}}
		field := w.narrowField("laneChoice", wide, narrow)
		w.put("a.csv", "code;name;lane", "A;Alfa;good", "B;Beta;bad", "C;Gamma;good", "D;Delta;good")
		result := w.ended(w.tryRun(), report.OK, report.Counts{Create: 3, Reject: 1})
		w.contains(w.reasons(result), "B: ", "does not accept")
		equal(w, []any{result.Bulk, w.rejects()[0].Field, w.rejects()[0].Line, len(w.keyed())}, []any{true, field, 3, 3})

		w.narrowField("laneChoice", wide, narrow)
		w.put("a.csv", "code;name;lane", "A;Alfa;bad", "B;Beta;fine", "C;Gamma;fine", "D;Delta;fine")
		w.ended(w.tryRun(), report.OK, report.Counts{Create: 1, Update: 2, Reject: 1})
		w.holds("A", field, "good")
		w.undo(report.Undo{Restored: 2, Created: 1})
	})
}

func TestARowThatAnImportCutsShortIsRejectedAndKeepsItsRecord(t *testing.T) {
	bulkScenario(t, func(w *world) {
		w.narrowField("laneText", espotest.Values{"type": "varchar", "maxLength": 20}, espotest.Values{"type": "varchar", "maxLength": 4})
		w.put("a.csv", "code;name;lane", "A;Alfa;a", "B;Beta;too long", "C;Gamma;c")
		w.contains(w.reasons(w.ended(w.tryRun(), report.OK, report.Counts{Create: 2, Reject: 1})), "B: ", "too long")
		w.put("a.csv", "code;name;lane", "A;Alfa;a", "B;Beta;b", "C;Gamma;c")
		w.run(report.Counts{Update: 1, Unchanged: 2})
	}, espotest.PracticeOnly())
}

func TestAnEditJustAfterAnImportIsLeftAlone(t *testing.T) {
	bulkScenario(t, func(w *world) {
		w.traffic.FailOnce(isImport, 0, func(send func() (*http.Response, error)) (*http.Response, error) {
			defer w.edit("C1", "billingAddressCity", "Udi")
			return send()
		})
		w.night(report.Counts{Create: 4}, numberedRows(4, "Udine")...)
		w.holds("C1", "billingAddressCity", "Udi")
		equal(w, []int{w.singleWrites(), len(w.keyed())}, []int{0, 4})
	})
}

func TestABrakeOrACancelStopsTheBulkLaneBeforeItsNextImport(t *testing.T) {
	stops := map[report.Status]func(*world, context.CancelFunc){
		report.Held:   func(w *world, _ context.CancelFunc) { w.must(w.StopWrites(w.ctx, true)) },
		report.Failed: func(_ *world, cancel context.CancelFunc) { cancel() },
	}
	for status, stop := range stops {
		t.Run(string(status), func(t *testing.T) {
			bulkScenario(t, func(w *world) {
				w.must(w.Set(w.ctx, "parallel", "1"))
				ctx, cancel := context.WithCancel(w.ctx)
				defer cancel()
				allGone := w.watchUploads(once(isImport, espotest.Before(func() { stop(w, cancel) })))
				w.drop(numberedRows(20, "Udine")...)
				w.ended(w.keep(w.Run(ctx, w.in.ID, engine.RunOptions{})), status, report.Counts{Create: 6})
				equal(w, []int{len(w.keyed()), len(w.files())}, []int{6, 1})
				allGone()
				w.must(w.StopWrites(w.ctx, false))
				w.run(report.Counts{Create: 14, Unchanged: 6})
			})
		})
	}
}

func TestTheNextRunRemovesTheImportsThatAnInterruptedOneLeft(t *testing.T) {
	for name, fault := range map[string]espotest.Fault{"imported": espotest.CutAfter, "only uploaded": espotest.CutBefore} {
		t.Run(name, func(t *testing.T) {
			bulkScenario(t, func(w *world) {
				allGone := w.watchUploads(once(isImport, fault))
				w.drop(numberedRows(5, "Udine")...)
				equal(w, w.tryRun().Status, report.Failed)
				equal(w, w.tryRun().Status, report.OK)
				equal(w, len(w.keyed()), 5)
				allGone()
			})
		})
	}
}

func TestACSVWhoseUploadLostItsAnswerLeavesEspo(t *testing.T) {
	bulkScenario(t, func(w *world) {
		allGone := w.watchUploads(once(isContent, espotest.CutAfter))
		w.drop(numberedRows(5, "Udine")...)
		w.ended(w.tryRun(), report.Failed, report.Counts{})
		allGone()

		// An Espo that takes no attachments still imports.
		w.traffic.FailOnce(isUpload, 0, espotest.Answer(http.StatusForbidden, "", "X-Status-Reason", "Not allowed file type."))
		equal(w, w.run(report.Counts{Create: 5}).Bulk, true)
		equal(w, w.singleWrites(), 0)
	})
}

func TestAnImportThatEspoCarriesOutLateCreatesNothing(t *testing.T) {
	bulkScenario(t, func(w *world) {
		var late func() (*http.Response, error)
		w.traffic.Inject(func(r espotest.Request) espotest.Fault {
			switch {
			case isImport(r) && late == nil:
				return func(send func() (*http.Response, error)) (*http.Response, error) {
					late = send
					return espotest.CutBefore(send)
				}
			case r.Method == http.MethodDelete && r.About("Attachment"):
				return espotest.Answer(http.StatusOK, "true") // Espo has read the file already
			}
			return nil
		})
		w.drop(numberedRows(5, "Udine")...)
		equal(w, w.tryRun().Status, report.Failed)
		w.run(report.Counts{Create: 5})
		resp, err := late()
		w.must(err)
		equal(w, []int{resp.StatusCode, len(w.keyed())}, []int{http.StatusOK, 5})
	})
}

var awkwardTexts = []string{
	`Bar "Sport", snc`, `"Da Mario"`, `a""b`, `ends with "`, ",comma", "two\nlines", "two\r\nlines", "tab\there", `back\slash\`, `C:\rete`,
	"0", "null", "false", "[1]", "'+39", "=1+1", "<b>&amp;</b>", "però ß 東京 🙂", "no\u00a0break\u00a0x", "100%", "x", "a;b|c", strings.Repeat("è", 100),
}

// lanes runs the same files on two integrations, of which only the first may take the bulk lane.
type lanes struct {
	bulk, single *world
	columns      []string
}

func newLanes(w *world, entity string, visibility *rule.Visibility, mapping ...rule.MappingRow) lanes {
	l := lanes{bulk: w.another(entity, mapping...), single: w.another(entity, mapping...), columns: []string{"code"}}
	l.bulk.in.Visibility, l.single.in.Visibility = visibility, visibility
	l.bulk.allowBulk(entity)
	l.single.in.Guard = lenient
	l.single.save()
	for _, row := range mapping {
		l.columns = append(l.columns, row.Column)
	}
	return l
}

func mapped(fields ...string) (mapping []rule.MappingRow) {
	for _, field := range fields {
		mapping = append(mapping, rule.MappingRow{Column: field, Field: field})
	}
	return mapping
}

// night gives each column's cells to the rows in turn, from a starting place, and compares the lanes' whole records.
// It gives how many rows were imported.
func (l lanes) night(from int, cells ...[]string) (imported int) {
	w := l.bulk
	w.t.Helper()
	var file strings.Builder
	rows := csv.NewWriter(&file)
	w.must(rows.Write(l.columns))
	for i := range awkwardTexts {
		row := []string{fmt.Sprintf(`K"%d,è`, i)}
		for _, column := range cells {
			row = append(row, column[(from+i)%len(column)])
		}
		w.must(rows.Write(row))
	}
	rows.Flush()
	l.single.put("a.csv", file.String())
	l.bulk.put("a.csv", file.String())
	counts := l.single.preview().Counts
	equal(w, l.single.reasons(l.single.run(counts)), "")
	w.traffic.Reset()
	foreseen, done := w.preview(), w.run(counts)
	imported = counts.Create + counts.Update - w.singleWrites()
	if equal(w, foreseen.Bulk, done.Bulk); done.Bulk {
		// A row that had to be written again would not be among those imported.
		w.contains(notes(foreseen), fmt.Sprint(imported, " record"))
	}
	equal(w, l.bulk.wholeRecords(), l.single.wholeRecords())
	return imported
}

func (w *world) wholeRecords() map[string]map[string]string {
	all := map[string]map[string]string{}
	for identity, listed := range w.keyed() {
		all[identity] = map[string]string{}
		for attribute, raw := range w.crm.Get(w.in.Entity, listed.ID()) {
			own := []string{"id", w.keyField(), "cNessoOrigin", "nessoOrigin", "createdAt", "modifiedAt", "streamUpdatedAt"}
			if !slices.Contains(own, attribute) {
				all[identity][attribute] = string(raw)
			}
		}
	}
	return all
}

func TestBothLanesLeaveTheSameValuesOfEveryType(t *testing.T) {
	bulkScenario(t, func(w *world) {
		entity := w.crm.AddEntity("ProductLane")
		type column struct {
			name  string
			defs  espotest.Values
			cells []string
		}
		options := []string{"", "A", "b, c", "0"}
		columns := []column{
			{"short", espotest.Values{"type": "varchar", "maxLength": 100}, append([]string{""}, awkwardTexts...)},
			{"long", espotest.Values{"type": "text"}, []string{"", "a\n\n\"b\"\n,c", "plain", "", "  x  y", "0", strings.Repeat("à", 10_050)}},
			{"preset", espotest.Values{"type": "varchar", "default": "usual"}, []string{"a", "b", "c", "d", "e", "f", "g", ""}},
			{"choice", espotest.Values{"type": "enum", "options": options}, options},
			{"tags", espotest.Values{"type": "multiEnum", "options": options[1:]}, []string{"A|b, c", "A|b, c", "", "", "", "", "0", "0"}},
			{"flag", espotest.Values{"type": "bool", "default": true}, []string{"no", "yes", ""}},
			{"whole", espotest.Values{"type": "int"}, []string{"0", "-12", "", "2147483647"}},
			{"real", espotest.Values{"type": "float"}, []string{"-0,5", "", "1234567,891", "0", "0,00001"}},
			{"cost", espotest.Values{"type": "currency"}, []string{"12,50", "0", ""}},
			{"onDay", espotest.Values{"type": "date"}, []string{"2024-02-29", "", "1950-01-01"}},
			{"moment", espotest.Values{"type": "datetime"}, []string{"2024-03-31 12:30:15", "2024-12-01 00:00", ""}},
			{"site", espotest.Values{"type": "url"}, []string{"a.example.com/x?y=1&z=(2)#w", "", "b.example.com", "", "", "", "c.example.com/a%20b"}},
			{"last", espotest.Values{"type": "varchar"}, []string{"", "z"}},
		}
		fields, cells := []string{"name"}, [][]string{{"Alfa"}}
		for _, c := range columns {
			fields, cells = append(fields, w.crm.AddField(entity, c.name, c.defs)), append(cells, c.cells)
		}
		l := newLanes(w, entity, nil, mapped(fields...)...)
		for from := range 3 {
			if imported := l.night(from, cells...); imported < 5 {
				t.Errorf("night %d: only %d rows were imported", from, imported)
			}
		}
	})
}

func TestBothLanesLeaveTheSameContacts(t *testing.T) {
	bulkScenario(t, func(w *world) {
		company := w.crm.Unique("Ditta ")
		w.crm.Create("Account", espotest.Values{"name": company})
		w.crm.AddTeam("Sales")
		w.crm.AddUser("mario", "Mario", "Rossi")
		mapping := mapped("lastName", "firstName", "emailAddress", "phoneNumber", "account", "title", "addressCity")
		l := newLanes(w, "Contact", &rule.Visibility{Team: "Sales", UserColumn: "agent"}, mapping...)
		l.columns = append(l.columns, "agent")
		cells := [][]string{
			{"Neri", "D'Angelo"}, {"", "Anna Maria", "Zoë"}, {w.crm.Unique("A") + "@Example.com", "", w.crm.Unique("b") + "@example.com"},
			{"+39 0432 765432", "", "+39 333 7654321", ""}, {company, ""}, {"Buyer, senior", ""}, {"Udine"}, {"mario", ""},
		}
		equal(w, l.night(0, cells...), len(awkwardTexts))
		cells[6] = []string{"", "Roma"}
		equal(w, l.night(0, cells...) > 0, true)
		l.night(1, cells...)
	})
}
