package engine_test

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"nesso/engine"
	"nesso/engine/internal/espotest"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// erpDatabase points the world at a SQLite file, and gives the way to change it.
func (w *world) erpDatabase() (exec func(string)) {
	path := filepath.Join(w.t.TempDir(), "erp.sqlite")
	db, err := sql.Open("sqlite", path)
	w.must(err)
	w.t.Cleanup(func() { _ = db.Close() })
	exec = func(statement string) {
		_, err := db.ExecContext(w.ctx, statement)
		w.must(err)
	}
	exec(`CREATE TABLE customers (code, name, city, vat, note, stamp);
		INSERT INTO customers VALUES ('A', 'Alfa', 'Udine', NULL, NULL, 1), ('B', 'Beta', NULL, NULL, NULL, 2)`)
	w.conn = rule.Connection{ID: "erp", Kind: rule.Database, Driver: "sqlite", Address: path, Query: "SELECT * FROM customers", Table: "customers"}
	w.save()
	return exec
}

func TestASelectIsAWholeListAndIsNeverWritten(t *testing.T) {
	scenario(t, func(w *world) {
		exec := w.erpDatabase()
		w.run(report.Counts{Create: 2})
		exec(`UPDATE customers SET city = NULL; DELETE FROM customers WHERE code = 'B'`)
		before, err := os.ReadFile(w.conn.Address)
		w.must(err)
		w.run(report.Counts{Update: 1, ClosePending: 1})
		w.holds("A", "billingAddressCity", "")
		after, err := os.ReadFile(w.conn.Address)
		w.must(err)
		equal(w, bytes.Equal(before, after), true)

		exec(`INSERT INTO customers (name) VALUES ('No code')`)
		w.ended(w.tryRun(), report.FileRejected, report.Counts{Reject: 1})
		w.conn.Query = "SELECT * FROM nowhere"
		w.save()
		w.contains(w.ended(w.tryRun(), report.Failed, report.Counts{}).Failure.Error(), "nowhere")
	})
}

func TestACursorReadsWhatChangedAndClosesNothing(t *testing.T) {
	scenario(t, func(w *world) {
		exec := w.erpDatabase()
		w.conn.Cursor = "stamp"
		w.save()
		w.run(report.Counts{Create: 2})
		w.wait(24 * time.Hour)
		w.run(report.Counts{Unchanged: 2})
		w.wait(24 * time.Hour)
		exec(`INSERT INTO customers VALUES ('C', 'Tie', NULL, NULL, NULL, 2), ('D', 'Later', NULL, NULL, NULL, 3)`)
		w.traffic.FailOnce(espotest.Request.Writes, 0, espotest.CutBefore)
		equal(w, w.tryRun().Status, report.Failed)
		equal(w, w.tryRun().Counts.Rows(), 3)
		w.holds("C", "name", "Tie")
		exec(`INSERT INTO customers VALUES ('E', 'Committed late', NULL, NULL, NULL, 2.5)`)
		w.wait(24 * time.Hour)
		w.run(report.Counts{Create: 1, Unchanged: 3})
		w.run(report.Counts{Unchanged: 1})

		w.in.Mapping[1].Transform = "upper"
		w.save()
		w.run(report.Counts{Update: 1, Unchanged: 4})
	})
}

func TestWriteBackToADatabaseIsNoChangeForTheNextRun(t *testing.T) {
	scenario(t, func(w *world) {
		w.erpDatabase()
		w.in.WriteBack, w.in.WriteFields = true, rule.Names{"city"}
		w.save()
		w.run(report.Counts{Create: 2})
		w.edit("A", "billingAddressCity", "L'Aquila")
		w.must(w.SetReadMode(w.ctx, w.in.ID, true))
		w.ended(w.tryRun(), report.ReadMode, report.Counts{Unchanged: 2, WriteBack: 1})
		w.must(w.SetReadMode(w.ctx, w.in.ID, false))
		result := w.run(report.Counts{Unchanged: 2, WriteBack: 1})
		equal(w, w.rows(result, report.WriteBack)[0].Changes, []report.Change{{Action: report.WriteBack, Field: "billingAddressCity", Old: "Udine", New: "L'Aquila"}})
		w.run(report.Counts{Unchanged: 2})
		sample, err := w.Sample(w.ctx, w.conn, engine.SampleOptions{})
		w.must(err)
		equal(w, sample.Rows[0][2], "L'Aquila")
	})
}

const token = "a-token-for-the-test"

// listenAs makes the world's connection a webhook or an inbox, and gives the way to call it.
func (w *world) listenAs(kind rule.Kind) (call func(name, body string) error) {
	w.conn = rule.Connection{ID: "erp", Kind: kind}
	w.save()
	w.must(w.SetSecret(w.ctx, "erp", token))
	return func(name, body string) error {
		_, err := w.Receive(w.ctx, engine.Call{Connection: "erp", Token: token, FileName: name, Body: strings.NewReader(body)})
		return err
	}
}

func TestAWebhookLeavesAbsentPropertiesAloneAndClosesNothing(t *testing.T) {
	scenario(t, func(w *world) {
		w.in.Mapping[1].Column = "address.city"
		call := w.listenAs(rule.Webhook)
		w.contains(notes(w.preview()), "until the other side calls")
		w.must(call("", `[{"code": "A", "name": "Alfa", "address": {"city": "Udine"}}, {"code": 7, "name": "Seven", "address": {"city": "Grado"}}]`))
		w.run(report.Counts{Create: 2})

		w.must(call("", `{"code": "A", "name": "First"}`))
		w.must(call("", `{"code": "A", "note": "later", "name": "Renamed"}`))
		w.must(call("", `{"code": "7", "address": {"city": null}}`))
		w.must(call("", `{"code": "7", "note": "later"}`))
		w.must(call("", `{"code": "NEW"}`))
		w.contains(notes(w.ended(w.preview(), report.OK, report.Counts{Update: 1})), "4 more calls")
		w.ended(w.tryRun(), report.OK, report.Counts{Update: 4, Reject: 1})
		w.holds("A", "name", "Renamed")
		w.holds("A", "billingAddressCity", "Udine")
		w.holds("7", "billingAddressCity", "")
		w.holds("7", "name", "Seven")
		w.run(report.Counts{})

		example := engine.RunOptions{Example: []byte(`{"code": "Z", "name": "Zeta"}`)}
		w.ended(w.keep(w.DryRun(w.ctx, w.in, example)), report.OK, report.Counts{Create: 1})
	})
}

func TestARefusedCallIsNeverReplayed(t *testing.T) {
	scenario(t, func(w *world) {
		call := w.listenAs(rule.Webhook)
		const good = `{"code": "A", "name": "Alfa"}`
		_, err := w.Receive(w.ctx, engine.Call{Connection: "erp", Token: "wrong", Body: strings.NewReader(good)})
		w.fails(err, engine.ErrUnauthorized)
		w.fails(call("", `[`+good+`, {"name": "No code"}]`), engine.ErrBadBody)
		w.fails(call("", `{"code": "A", "Name": "Alfa", "NAME": "Beta"}`), engine.ErrBadBody)
		w.fails(call("", good[:10]), engine.ErrBadBody)
		w.fails(call("", good+strings.Repeat(" ", 10<<20)), engine.ErrTooLarge)
		for _, hold := range []func(bool) error{
			func(on bool) error { return w.SetPaused(w.ctx, w.in.ID, on) },
			func(on bool) error { return w.SetReadMode(w.ctx, w.in.ID, on) },
			func(on bool) error { return w.StopWrites(w.ctx, on) },
		} {
			w.must(hold(true))
			w.fails(call("", good), engine.ErrNotAccepting)
			w.must(hold(false))
		}
		w.run(report.Counts{})
	}, espotest.PracticeOnly())
}

func TestAnUploadIsTreatedAsADroppedFile(t *testing.T) {
	scenario(t, func(w *world) {
		w.wait(time.Minute)
		upload := w.listenAs(rule.Inbox)
		for _, name := range []string{"../a.csv", "a.pdf", ""} {
			w.fails(upload(name, header), engine.ErrBadBody)
		}
		w.must(upload("a.csv", header+"\nA;Alfa;;;\n"))
		w.must(upload("a.csv", header+"\nB;Beta;;;\n"))
		w.run(report.Counts{Create: 2})
		w.must(upload("a.csv", header+"\nB;Beta;;;\n"))
		w.run(report.Counts{Unchanged: 1, ClosePending: 1})
	})
}

func TestOutboundSendsEachChangeOnceAndResumesAfterAFailure(t *testing.T) {
	scenario(t, func(w *world) {
		var received []string
		refuse := ""
		shop := httptest.NewServer(http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
			var body struct{ Key, Company string }
			data, _ := io.ReadAll(r.Body)
			if json.Unmarshal(data, &body) != nil || body.Company == refuse || r.Header.Get("Authorization") != "Bearer "+token {
				rw.WriteHeader(http.StatusBadRequest)
				return
			}
			received = append(received, strings.TrimPrefix(body.Key, w.in.KeyPrefix())+" "+body.Company)
		}))
		defer shop.Close()
		w.must(w.Set(w.ctx, "parallel", "1"))
		w.night(report.Counts{Create: 3}, "A;Alfa;;;", "B;Beta;;;", "C;Gamma;;;")
		out := w.another("Account", rule.MappingRow{Column: "company", Field: "name"})
		out.conn = rule.Connection{ID: out.conn.ID, Kind: rule.HTTP, URL: shop.URL}
		out.in.Direction, out.in.Identity, out.in.KeyOf, out.in.NoBulk = rule.Outbound, nil, w.in.ID, false
		out.save()
		w.must(w.SetSecret(w.ctx, out.conn.ID, token))
		w.crm.Wait(7 * time.Second)

		w.must(w.StopWrites(w.ctx, true))
		w.ended(out.tryRun(), report.Held, report.Counts{Send: 3})
		w.must(w.StopWrites(w.ctx, false))
		refuse = "Beta"
		w.ended(out.tryRun(), report.Failed, report.Counts{Send: 1})
		refuse = ""
		out.run(report.Counts{Send: 2})
		out.run(report.Counts{})
		equal(w, received, []string{"A Alfa", "B Beta", "C Gamma"})

		team := w.crm.Unique("Portale ")
		w.crm.Create("Team", espotest.Values{"name": team})
		out.in.Portal = &rule.Portal{Enabled: true, Team: team}
		out.save()
		w.edit("A", "name", "Alfa, outside the team")
		w.crm.Wait(7 * time.Second)
		filtered := out.tryRun()
		w.ended(filtered, report.OK, report.Counts{Skip: 1})
		equal(w, len(filtered.Notes), 0)
	})
}

func TestWriteBackLeavesACellThatTheSourceHasJustChanged(t *testing.T) {
	scenario(t, func(w *world) {
		exec := w.erpDatabase()
		w.in.WriteBack, w.in.WriteFields = true, rule.Names{"note"}
		w.save()
		w.run(report.Counts{Create: 2})
		w.edit("A", "description", "typed in Espo")
		exec(`UPDATE customers SET note = 'typed in the ERP' WHERE code = 'A'`)

		equal(w, w.tryRun().Counts.Conflict, 1)
		sample, err := w.Sample(w.ctx, w.conn, engine.SampleOptions{})
		w.must(err)
		equal(w, sample.Rows[0][4], "typed in the ERP")
	})
}

func TestARejectedCallDoesNotTakeAnEarlierOneWithIt(t *testing.T) {
	scenario(t, func(w *world) {
		call := w.listenAs(rule.Webhook)
		w.must(call("", `{"code": "A", "name": "Alfa"}`))
		w.run(report.Counts{Create: 1})
		w.must(call("", `{"code": "A", "city": "Udine"}`))
		w.must(call("", `{"code": "A", "name": ""}`))
		equal(w, w.tryRun().Counts.Reject, 1)

		w.must(call("", `{"code": "A", "name": "Alfa Srl"}`))
		w.run(report.Counts{Update: 1})
		w.holds("A", "billingAddressCity", "Udine")
	})
}

func TestARowBehindTheCursorIsWrittenOnceItsRejectIsAnswered(t *testing.T) {
	scenario(t, func(w *world) {
		exec := w.erpDatabase()
		name := w.crm.Unique("Alfa ")
		exec(`UPDATE customers SET name = '` + name + `' WHERE code = 'A'`)
		w.crm.Create("Account", espotest.Values{"name": name})
		w.conn.Cursor, w.in.MatchBy = "stamp", rule.Names{"name"}
		w.save()
		w.run(report.Counts{Create: 1, Reject: 1})
		w.wait(24 * time.Hour)
		w.run(report.Counts{Unchanged: 1, Reject: 1})
		w.run(report.Counts{Unchanged: 1})

		w.must(w.CreateAnyway(w.ctx, w.in.ID, []string{"A"}))
		w.tryRun()
		equal(w, len(w.records("A")), 1)
	})
}

func TestWriteBackLeavesACellThatIsTypedInDuringTheRun(t *testing.T) {
	scenario(t, func(w *world) {
		exec := w.erpDatabase()
		w.in.WriteBack, w.in.WriteFields = true, rule.Names{"city"}
		w.save()
		w.run(report.Counts{Create: 2})
		w.edit("A", "billingAddressCity", "Typed in Espo")
		exec(`UPDATE customers SET name = 'Renamed' WHERE code = 'B'`)
		w.traffic.FailOnce(espotest.Request.Writes, 0, espotest.Before(func() { exec(`UPDATE customers SET city = 'Typed in the ERP' WHERE code = 'A'`) }))
		w.fails(*w.ended(w.tryRun(), report.Failed, report.Counts{Update: 1, Unchanged: 1}).Failure, report.Say("database.write_changed"))

		w.run(report.Counts{Update: 1, Unchanged: 1})
		w.holds("A", "billingAddressCity", "Typed in the ERP")
	})
}

func TestWriteBackWithNoColumnNamedWritesNothing(t *testing.T) {
	scenario(t, func(w *world) {
		w.erpDatabase()
		w.in.WriteBack = true
		w.save()
		w.run(report.Counts{Create: 2})
		w.edit("A", "billingAddressCity", "Typed")
		w.traffic.Reset()
		w.run(report.Counts{Unchanged: 2, Drift: 1})
		w.run(report.Counts{Unchanged: 2, Drift: 1})
		equal(w, w.traffic.Writes(), 0)
	})
}

func TestARunThatStopsBeforeWriteBackCountsNoCellAsWrittenBack(t *testing.T) {
	scenario(t, func(w *world) {
		w.in.WriteBack, w.in.WriteFields = true, rule.Names{"city"}
		w.in.Mapping[1].Owner = rule.OwnerEspo
		w.save()
		w.night(report.Counts{Create: 2}, "A;Alfa;;;", "B;Beta;;;")
		w.edit("A", city, "Udine")
		w.drop("A;Alfa;;;", "B;Bora;;;")
		w.traffic.FailOnce(espotest.Request.Writes, 0, espotest.Before(func() { w.must(w.StopWrites(w.ctx, true)) }))
		equal(w, w.tryRun().Counts.WriteBack, 0)
		w.must(w.StopWrites(w.ctx, false))
		equal(w, w.tryRun().Counts.WriteBack, 1)
	}, espotest.PracticeOnly())
}
