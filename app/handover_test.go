package app_test

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"nesso/app"
	"nesso/engine"
	"nesso/engine/report"
	"nesso/engine/rule"
)

const handedOver = `
version: 1
connections:
  - {id: erp, kind: folder, path: erp-out, pattern: "clienti*", settle_seconds: 0}
  - {id: hook, kind: webhook}
  - {id: shop, kind: http, url: "https://shop.example.com/hooks/T0KEN"}
integrations:
  - id: accounts
    connection: erp
    entity: Account
    identity: code
    cadence: "0 2 * * 1-5"
    mapping:
      - {column: <script>, field: name}
      - {column: =1+1, field: billingAddressCity}
      - {column: note, field: description, owner: espo}
  - {id: web, connection: hook, entity: Contact, identity: id, mapping: [{column: last, field: lastName}]}
  - {id: out, direction: outbound, connection: shop, entity: Account, mapping: [{column: company, field: name}]}
`

func openHandedOver(t *testing.T, practice bool) *app.App {
	t.Helper()
	t.Chdir(t.TempDir())
	a, err := app.Open(t.Context(), app.Options{Home: "home", Practice: practice})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = a.Close() })
	config, err := rule.Parse([]byte(handedOver))
	if err := errors.Join(err, a.Engine.Save(t.Context(), config, false), os.Mkdir("erp-out", 0o700)); err != nil {
		t.Fatal(err)
	}
	return a
}

func handoverHTML(t *testing.T, a *app.App, lang report.Language) string {
	t.Helper()
	page, err := a.Handover(t.Context(), lang)
	var html strings.Builder
	if err := errors.Join(err, page.HTML(&html)); err != nil {
		t.Fatal(err)
	}
	return html.String()
}

func TestHandoverSaysWhatRunsWhenAndWhoOwnsEachField(t *testing.T) {
	a := openHandedOver(t, true)
	if err := errors.Join(a.Engine.StopWrites(t.Context(), true), a.Engine.Set(t.Context(), "retry_queue", "1")); err != nil {
		t.Fatal(err)
	}
	for lang, wanted := range map[report.Language][]string{
		report.English: {
			"Monday to Friday at 02:00", "erp-out", "clienti*", "nesso writes stop", "nesso undo ID", "STOPPED",
			"<td>note</td><td>Description</td><td>Espo</td>", "City (billingAddressCity)</td><td>Source</td>",
			"<td>Retry queue</td><td>On</td>", "<td>Seal</td><td>Off</td>", "https://shop.example.com/…",
		},
		report.Italian: {`lang="it"`, "Dal lunedì al venerdì alle 02:00", "<td>Sigillo</td><td>Spento</td>"},
	} {
		html := handoverHTML(t, a, lang)
		for _, want := range wanted {
			if !strings.Contains(html, want) {
				t.Errorf("the page in %s lacks %q", lang, want)
			}
		}
	}
}

func TestHandoverWordsTheStatusInItsOwnLanguage(t *testing.T) {
	for _, connected := range []bool{true, false} {
		a := openHandedOver(t, connected)
		config, err := rule.Parse([]byte(strings.Replace(handedOver, "identity: code", "identity: code\n    close: {}", 1)))
		if err := errors.Join(err, a.Engine.Save(t.Context(), config, false)); err != nil {
			t.Fatal(err)
		}
		if want := "Stato (cStatus) diventa “Chiuso”, e torna “Attivo”"; !strings.Contains(handoverHTML(t, a, report.Italian), want) {
			t.Errorf("connected: %t, and the page lacks %q", connected, want)
		}
	}
}

func TestHandoverTellsOfTotalsAndOfASharedFile(t *testing.T) {
	a := openHandedOver(t, false)
	due := rule.MappingRow{Column: "amount", Field: "cDue", Total: rule.Sum, Only: &rule.Only{Expression: "true"}, WhenAbsent: new("0")}
	in := rule.Integration{ID: "due", Connection: "erp", Entity: "Account", KeyOf: "accounts", Identity: rule.Names{"code"}, Mapping: []rule.MappingRow{due}}
	if err := a.Engine.Save(t.Context(), rule.Config{Integrations: []rule.Integration{in}}, false); err != nil {
		t.Fatal(err)
	}
	html := handoverHTML(t, a, report.English)
	for _, want := range []string{"sum of the code’s rows where true; 0 once the code has left the list", "fields get a set value", "due. A file leaves", "accounts. A file leaves"} {
		if !strings.Contains(html, want) {
			t.Errorf("the page lacks %q", want)
		}
	}
}

func TestHandoverTellsWhatKeepsOneCompanyOnOneRecord(t *testing.T) {
	a := openHandedOver(t, true)
	if html := handoverHTML(t, a, report.English); strings.Contains(html, "wait to be sent") || strings.Contains(html, "a delivery arrived") {
		t.Error("the page tells of questions that no integration here can ask")
	}
	config, err := rule.Parse([]byte(`
version: 1
connections:
  - {id: orders, kind: inbox}
  - {id: to-erp, kind: folder, path: erp-in}
  - {id: table, kind: database, driver: sqlite, address: erp.db, query: SELECT * FROM t, table: born}
integrations:
  - {id: store, connection: orders, entity: Account, identity: user, key_field: cShopKey, look_alikes: false, locale: en-US, espo_id: crm,
     wins: [billingAddressCity], mapping: [{column: firm, field: name}, {column: town, field: billingAddressCity}]}
  - {id: file, direction: outbound, connection: to-erp, entity: Account, new_for: accounts, only: {column: type, equals: Customer}, mapping: [{field: name}]}
  - {id: rows, direction: outbound, connection: table, entity: Account, new_for: store, mapping: [{field: id}]}
`))
	if err := errors.Join(err, os.WriteFile("erp-out/clienti.csv", []byte("code;<script>;=1+1;note\nC1;Alfa;Udine;\n"), 0o600)); err != nil {
		t.Fatal(err)
	}
	result, err := a.Engine.Run(t.Context(), "accounts", engine.RunOptions{})
	if err != nil {
		t.Fatal(err)
	}
	_, err = a.Engine.AddAlias(t.Context(), "accounts", "C2", "C1", engine.RunOptions{})
	if err := errors.Join(err, result.Close(), a.Engine.Save(t.Context(), config, false)); err != nil {
		t.Fatal(err)
	}
	html := handoverHTML(t, a, report.English)
	for _, want := range []string{
		"As in 1234,5 and 31/12/", "As in 1234.5 and 12/31/", "look_alikes is off", "is not created, and waits for you", "C2 stands for C1",
		"written by store alone: ", "City (billingAddressCity).", "<td>Name</td><td>Source</td><td>written by accounts on the records that both know",
		"born in the CRM and have no code from accounts", "The records in which “type” is “Customer”", "“;” separates the cells", "hidden sub-folder",
		"Its row in accounts then “may already exist”", "the column “crm” of the rows for store", "the table born of", "nesso_receipts",
		"Leave them out…\nnesso set-aside ID", "They did not arrive…\nnesso run ID --accept",
	} {
		if !strings.Contains(html, want) {
			t.Errorf("the page lacks %q", want)
		}
	}
}

func TestHandoverKeepsColumnsAsTextAndLeavesOutCallAddresses(t *testing.T) {
	a := openHandedOver(t, true)
	called, err := a.CallAddress(t.Context(), rule.Connection{ID: "hook", Kind: rule.Webhook})
	if err != nil {
		t.Fatal(err)
	}
	html := handoverHTML(t, a, report.English)
	for text, want := range map[string]bool{"<td>&lt;script&gt;</td>": true, "<td>=1&#43;1</td>": true, "<script": false, "T0KEN": false, called: false} {
		if strings.Contains(html, text) != want {
			t.Errorf("the page holds %q: %t, want %t", text, !want, want)
		}
	}
}

func idLine(id string) string {
	return "</td></tr>\n<tr><th scope=\"row\">ID, for commands</th><td>" + id + "<"
}

func TestHandoverOpensWithWhereTheFileGoesAndARejectedFile(t *testing.T) {
	a := openHandedOver(t, true)
	if err := os.WriteFile("erp-out/Clienti 7.csv", []byte("code;renamed;=1+1;note\n007;Alfa;Udine;\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	result, err := a.Engine.Run(t.Context(), "accounts", engine.RunOptions{})
	if err != nil {
		t.Fatal(err)
	}
	defer result.Close()
	page, err := a.Handover(t.Context(), report.English)
	if err != nil {
		t.Fatal(err)
	}
	first := page.Sections[0].Blocks
	if !strings.Contains(first[0].Text, "Nesso was not running") {
		t.Errorf("the page opens with %q", first[0].Text)
	}
	facts := fmt.Sprint(first[1].Facts)
	for _, want := range []string{"[[Where the file goes ", "erp-out", "[Example of a name Clienti 7.csv]", "[How it stands File rejected", "[Last success Never]"} {
		if !strings.Contains(facts, want) {
			t.Errorf("%s lacks %q", facts, want)
		}
	}
}

func TestHandoverTellsHowToMendTheJobAndWhoToAsk(t *testing.T) {
	a := openHandedOver(t, true)
	if html := handoverHTML(t, a, report.English); !strings.Contains(html, "Nobody has been named") {
		t.Error("the page does not say that it lacks contacts")
	}
	program, err := os.Executable()
	if err := errors.Join(err, a.Engine.Set(t.Context(), "handover_contacts", "ERP: <b>ext. 12\nEspo: ext. 15"), a.Engine.Set(t.Context(), "handover_notes", "Shut in August")); err != nil {
		t.Fatal(err)
	}
	html := handoverHTML(t, a, report.English)
	for _, want := range []string{
		"ERP: &lt;b&gt;ext. 12\nEspo: ext. 15", "Shut in August", program, "the encoding is UTF-8", "<td>code, &lt;script&gt;, =1&#43;1, note</td>",
		"Allow writes\nnesso writes allow", "nesso resume ID", "nesso read-mode ID off", "nesso set-aside ID", "nesso take-over ID",
	} {
		if !strings.Contains(html, want) {
			t.Errorf("the page lacks %q", want)
		}
	}
}

func TestACallIsSaidToRunAtOnceAndACursorReadToCloseNothing(t *testing.T) {
	a := openHandedOver(t, false)
	existing, err := a.Engine.Config(t.Context())
	config, parseErr := rule.Parse([]byte(`
version: 1
connections:
  - {id: box, kind: inbox}
  - {id: nightly, kind: inbox}
  - {id: db, kind: database, driver: sqlite, address: erp.db, query: SELECT * FROM t, cursor: changed}
integrations:
  - {id: web, connection: hook, entity: Contact, identity: id, mapping: &map [{column: last, field: lastName}]}
  - {id: box, connection: box, entity: Contact, identity: id, mapping: *map}
  - {id: nightly, connection: nightly, entity: Contact, identity: id, mapping: *map, cadence: "0 3 * * *"}
  - {id: db, connection: db, entity: Contact, identity: id, mapping: *map, close: {}}
`))
	if err := errors.Join(err, parseErr, a.Engine.Save(t.Context(), config, false)); err != nil {
		t.Fatal(err)
	}
	said := handoverHTML(t, a, report.English) + fmt.Sprint(app.DescribeConfig(config, existing))
	for text, want := range map[string]bool{
		"As soon as data arrives" + idLine("web"): true, "from hook into Contact. As soon as data arrives": true,
		"As soon as data arrives" + idLine("box"): true, "Every day at 03:00" + idLine("nightly"): true, "Its record is closed": false,
	} {
		if strings.Contains(said, text) != want {
			t.Errorf("%q is said: %t, want %t", text, !want, want)
		}
	}
}

func TestSealedSecretsAreNotSaidToBeInClearText(t *testing.T) {
	for inClear, want := range []string{"No password or key is in clear text", "are saved in clear text"} {
		if seal := app.SwitchesInWords(report.Switches{ClearSecrets: inClear})[0]; seal.On || !strings.Contains(seal.Meaning.Error(), want) {
			t.Errorf("with %d in clear text and no key: %v", inClear, seal)
		}
	}
}

func TestHandoverUsesFieldNamesWithoutEspo(t *testing.T) {
	if html := handoverHTML(t, openHandedOver(t, false), report.English); !strings.Contains(html, "<td>billingAddressCity</td>") {
		t.Errorf("the page lacks the field's name:\n%s", html)
	}
}

func TestPDFTurnsPagesForLongTablesAndSurvivesAnyText(t *testing.T) {
	rows := [][]string{{"名前 😀 \x00\xff", strings.Repeat("unbroken", 2000)}}
	for range 150 {
		rows = append(rows, []string{"(=1+1\\", ""})
	}
	page := app.Page{Title: "😀", Sections: []app.Section{{Blocks: []app.Block{{Header: []string{"a", "b"}, Rows: rows}}}}}
	var pdf bytes.Buffer
	if err := page.PDF(&pdf); err != nil {
		t.Fatal(err)
	}
	if pages := bytes.Count(pdf.Bytes(), []byte("/Type /Page\n")); pages < 6 || pages > 12 {
		t.Errorf("%d pages, want about 8", pages)
	}
}

func TestExportedChangesCannotRunInASpreadsheet(t *testing.T) {
	a := openHandedOver(t, true)
	if err := os.WriteFile("erp-out/clienti.csv", []byte("code;<script>;=1+1;note\n007;+cmd();a,@b;\n008;;;\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	result, err := a.Engine.Preview(t.Context(), "accounts", engine.RunOptions{})
	if err != nil {
		t.Fatal(err)
	}
	defer result.Close()
	var exported strings.Builder
	if err := app.ExportChanges(&exported, result, report.Filter{Action: report.Create}, report.English, nil); err != nil {
		t.Fatal(err)
	}
	got, err := csv.NewReader(strings.NewReader(exported.String())).ReadAll()
	want := [][]string{
		{"\ufeffCode", "Name", "Line", "What", "Field", "In Espo", "Incoming", "Note"},
		{"'007", "'+cmd()", "2", "New", "name", "", "'+cmd()", ""},
		{"'007", "'+cmd()", "2", "New", "billingAddressCity", "", "a,'@b", ""},
	}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestAnImportSaysWhatItReplacesAndWhichSwitchItRaises(t *testing.T) {
	folder := rule.Connection{ID: "erp", Kind: rule.Folder, Path: "/srv/erp"}
	in := rule.Integration{
		ID: "accounts", Connection: "erp", Entity: "Account", WriteBack: true, WriteFields: rule.Names{"name"},
		Mapping: []rule.MappingRow{{Column: "a", Field: "name"}, {Column: "unmapped"}},
	}
	var got []string
	for _, said := range app.DescribeConfig(rule.Config{Connections: []rule.Connection{folder}, Integrations: []rule.Integration{in}}, rule.Config{Connections: []rule.Connection{folder}}) {
		got = append(got, said.Error())
	}
	want := []string{
		"Connection erp: the folder /srv/erp. It replaces the saved one.",
		"Integration “accounts”: 1 field from erp into Account. Only when started by hand.",
		"“accounts” has write-back on: it writes Espo's values into its source (name).",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestASealThatIsOnOwnsUpToOlderSecretsInClearText(t *testing.T) {
	seal := app.SwitchesInWords(report.Switches{Seal: true, NewSecrets: report.Sealed, ClearSecrets: 2})[0]
	if !seal.On || !strings.Contains(seal.Meaning.Error(), "2 older ones are still in clear text") {
		t.Errorf("got %t, %q", seal.On, seal.Meaning)
	}
}
