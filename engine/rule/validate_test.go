package rule_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"nesso/engine/rule"
)

func TestConnectionProblemsNameTheirKey(t *testing.T) {
	for _, c := range []struct{ keys, key, code string }{
		{"kind: ftp", "kind", "rule.choice.unknown"},
		{"path: x", "kind", "rule.choice.missing"},
		{"kind: folder", "path", "rule.connection.no_path"},
		{`kind: folder, path: "C:\new"`, "path", "rule.connection.path_escape"},
		{"kind: folder, path: x, pattern: 'a['", "pattern", "rule.connection.pattern"},
		{"kind: folder, path: x, encoding: klingon", "encoding", "rule.connection.encoding"},
		{"kind: inbox, separator: ';;'", "separator", "rule.connection.separator"},
		{"kind: inbox, drop_last: -1", "drop_last", "rule.number.range"},
		{"kind: sftp, path: x, user: u", "address", "rule.connection.no_server"},
		{"kind: sftp, path: x, address: h", "user", "rule.connection.no_user"},
		{"kind: database, driver: db2, address: h/d, query: q", "driver", "rule.choice.unknown"},
		{"kind: database, driver: mysql, address: h/d", "query", "rule.connection.no_query"},
		{"kind: database, driver: mysql, query: q, address: 'u:hunter2/x@h/d'", "address", "rule.connection.credentials"},
		{"kind: database, driver: mysql, query: q, address: 'h/d?Password=hunter2'", "address", "rule.connection.credentials"},
		{"kind: http, url: shop.example.com", "url", "rule.connection.url"},
		{"kind: http, url: 'https://u:hunter2@example.com'", "url", "rule.connection.credentials"},
		{"kind: http, draft: true, url: 'https://example.com/in;access_token=hunter2'", "url", "rule.connection.credentials"},
		{"kind: http, url: 'https://example.com?a=1&access_token=hunter2'", "", ""},
		{"kind: http, url: 'https://example.com/@shop?v=2'", "", ""},
		{"kind: database, driver: sqlite, query: q, address: /data/a@b.db", "", ""},
		{"kind: inbox, encoding: cp850, separator: TAB", "", ""},
		{"kind: sftp, draft: true", "", ""},
	} {
		t.Run(c.keys, func(t *testing.T) {
			wantProblem(t, parse(t, "version: 1\nconnections: [{id: a, "+c.keys+"}]").Connections[0].Problems(), c.key, c.code)
		})
	}
}

func wantProblem(t *testing.T, found []rule.Problem, key, code string) {
	t.Helper()
	if code == "" && len(found) == 0 {
		return
	}
	if len(found) != 1 || found[0].Key != key {
		t.Fatalf("got %v, want one problem at %q", found, key)
	}
	wantSentence(t, found[0].Message, code)
	if strings.Contains(found[0].Message.Error(), "hunter2") {
		t.Error(found[0].Message)
	}
}

func TestIntegrationProblemsNameTheirKey(t *testing.T) {
	const base = "<<: {connection: erp, entity: Account, identity: codice, mapping: [{column: nome, field: name}]}"
	const second, sent = "mapping: [{column: nome, field: name}, ", "direction: outbound\n    "
	for _, c := range []struct{ keys, key, code string }{
		{"direction: up", "direction", "rule.choice.unknown"},
		{"entity: user", "entity", "rule.entity.refused"},
		{"entity: PortalRole", "entity", "rule.entity.refused"},
		{"entity: Account/../User", "entity", "rule.entity.form"},
		{"identity: []", "identity", "rule.identity.missing"},
		{"identity: [Codice, codice]", "identity", "rule.identity.repeated"},
		{"cadence: 30s", "cadence", "rule.cadence.too_short"},
		{"cadence: 0 2 30 2 *", "cadence", "rule.cadence.never"},
		{"cadence: TZ=Europe/Rome", "cadence", "rule.cadence.unknown"},
		{"cadence: '@every 1s'", "cadence", "rule.cadence.unknown"},
		{"locale: italiano", "locale", "rule.integration.locale"},
		{"time_zone: Roma", "time_zone", "rule.integration.time_zone"},
		{"expect: {by: '25:00'}", "expect.by", "rule.expect.by"},
		{"expect: {by: '7:00', days: [mon, someday]}", "expect.days", "rule.choice.unknown"},
		{"only: {equals: C}", "only.column", "rule.only.no_column"},
		{"after: a", "after", "rule.after.itself"},
		{"key_of: a", "key_of", "rule.key_of.itself"},
		{"key_of: b\n    close: {}", "close", "rule.key_of.close"},
		{"key_of: b\n    match_by: name", "match_by", "rule.key_of.match_by"},
		{"match_by: website", "match_by", "rule.match_by.unmapped"},
		{"close: {field: type, open: A}", "close.closed", "rule.close.no_closed"},
		{"close: {open: Closed}", "close.open", "rule.close.same"},
		{"close: {ask_over_percent: 101}", "close.ask_over_percent", "rule.number.range"},
		{"visibility: {team: A, owner: me}", "visibility.owner", "rule.choice.unknown"},
		{"portal_json: {enabled: 1}", "portal_json", "rule.integration.outbound_only"},
		{"write_back: 1\n    write_fields: website", "write_fields", "rule.write_back.unmapped"},
		{"write_back: 1\n    write_fields: name\n    identity: nome", "write_fields", "rule.write_back.identity"},
		{"mapping: [{column: nome}]", "mapping", "rule.mapping.empty"},
		{second + "{column: b, field: name}]", "mapping.1.field", "rule.mapping.field_twice"},
		{second + "{column: b, field: website, type: Fax}]", "mapping.1.type", "rule.mapping.type_field"},
		{second + "{column: b, field: phoneNumber}, {column: c, field: phoneNumber}]", "mapping.2.type", "rule.mapping.type_needed"},
		{second + "{column: b, field: emailAddress, type: PEC, unique: true}]", "mapping.1.unique", "rule.mapping.type_unique"},
		{second + "{column: b, field: phoneNumber, type: Fax}, {column: c, field: phoneNumber, type: Fax}]", "", ""},
		{second + "{column: b, field: cExternalKey}]", "mapping.1.field", "rule.mapping.kept_field"},
		{second + "{column: b, required: true}]", "mapping.1.field", "rule.mapping.no_field"},
		{second + "{field: type, transform: upper}]", "mapping.1.column", "rule.mapping.no_column"},
		{second + "{field: type, transform: shout}]", "mapping.1.transform", "transform.unknown"},
		{sent + "close: {}", "close", "rule.integration.inbound_only"},
		{sent + second + "{column: key, field: type}]", "mapping.1.column", "rule.mapping.key_name"},
		{sent + second + "{column: nome, field: type}]", "mapping.1.column", "rule.mapping.name_twice"},
		{sent + second + "{field: name}]\n    identity: []", "", ""},
		{second + "{field: type, transform: constant(Customer)}, {column: unmapped}]", "", ""},
		{"write_back: 1", "", ""},
		{"write_back: 1\n    write_fields: [name, NOME]", "", ""},
		{"draft: true\n    entity: User\n    cadence: soon", "", ""},
	} {
		t.Run(c.keys, func(t *testing.T) {
			wantProblem(t, parse(t, withKeys(base, c.keys)).Integrations[0].Problems(), c.key, c.code)
		})
	}
	wantProblem(t, rule.Integration{ID: "My Customers", Draft: true}.Problems(), "id", "rule.id.form")
}

const company = `version: 1
connections:
  - {id: erp, kind: folder, path: /erp}
  - {id: db, kind: database, driver: mysql, address: h/d, user: reader, query: SELECT 1}
  - {id: hook, kind: webhook}
  - {id: shop, kind: http, url: "https://shop.example.com"}
  - {id: later, kind: sftp, draft: true, host_key: "SHA256:x"}
integrations:
  - &accounts {id: accounts, connection: erp, entity: Account, identity: c, mapping: [{column: n, field: name}]}
  - &sites {<<: *accounts, id: sites, key_of: accounts, mapping: [{column: s, field: shippingAddressCity}]}
  - &out {<<: *accounts, id: out, direction: outbound, connection: shop, key_of: accounts}
  - {<<: *accounts, id: web, connection: hook, cadence: on-arrival}
`

func TestEntriesAreCheckedAgainstOneAnother(t *testing.T) {
	if err := parse(t, company+"  - {id: x, draft: true, connection: gone}\nplan: [accounts, sites]").Validate(); err != nil {
		t.Fatal(err)
	}
	const x = "  - {<<: *accounts, id: x, "
	for _, c := range []struct{ more, code, named string }{
		{"  - *accounts", "rule.id.two_integrations", "accounts"},
		{"  - {entity: Account}", "rule.id.missing", " 5"},
		{x + "connection: gone}", "rule.uses.unknown", " x:"},
		{x + "connection: later}", "rule.uses.draft", "later"},
		{x + "connection: shop}", "rule.uses.cannot_read", "shop"},
		{x + "direction: outbound, connection: hook}", "rule.uses.cannot_send", "hook"},
		{x + "direction: outbound, connection: db}", "rule.uses.no_table", "db"},
		{x + "direction: outbound, new_for: out}", "rule.new_for.unknown", "out"},
		{x + "direction: outbound, new_for: sites}", "rule.new_for.borrower", "accounts"},
		{x + "connection: hook}", "rule.uses.taken", "web"},
		{x + "connection: db, cadence: on-arrival}", "rule.uses.no_arrival", "db"},
		{x + "connection: db, write_back: 1}", "rule.write_back.no_table", "db"},
		{x + "key_of: gone}", "rule.key_of.unknown", "gone"},
		{x + "key_of: out}", "rule.key_of.outbound", "out"},
		{x + "key_of: sites}", "rule.key_of.borrower", "accounts"},
		{x + "key_of: accounts, entity: Contact}", "rule.key_of.entity", "Contact"},
		{x + "key_of: accounts}", "rule.key_of.shared_field", "name"},
		{x + "visibility: {team: A}}\n  - {<<: *sites, id: y, key_of: x, visibility: {team_column: t}}", "rule.key_of.shared_field", "teams"},
		{x + "mapping: [{column: c, field: parent, key_of: gone}]}", "rule.key_of.unknown", "gone"},
		{x + "after: gone}", "rule.after.unknown", "gone"},
		{x + "after: y}\n  - {<<: *sites, id: y, key_of: x}", "rule.after.cycle", "x → y → x"},
		{"plan: [accounts, gone]", "rule.plan.unknown", "gone"},
		{"plan: [sites, sites]", "rule.plan.repeated", "sites"},
	} {
		t.Run(c.code, func(t *testing.T) { wantSentence(t, parse(t, company+c.more).Validate(), c.code, c.named) })
	}
	wantSentence(t, parse(t, strings.Replace(company, "id: db", "id: erp", 1)).Validate(), "rule.id.two_connections", "erp")
	wantSentence(t, parse(t, strings.Replace(company, "cadence: on-arrival", "write_back: 1", 1)).Validate(), "rule.write_back.webhook")
}

func TestTheFormWithoutAddressesStillImports(t *testing.T) {
	config := parse(t, company)
	out, err := config.WithoutAddresses().YAML()
	if err != nil {
		t.Fatal(err)
	}
	for _, address := range []string{"/erp", "h/d", "example.com", "SHA256"} {
		if strings.Contains(string(out), address) {
			t.Errorf("%s is still in\n%s", address, out)
		}
	}
	back := parse(t, string(out))
	if err := back.Validate(); err != nil {
		t.Error(err)
	}
	for _, in := range back.Integrations {
		if in.Draft != (in.ID != "web") {
			t.Errorf("%s: draft is %v", in.ID, in.Draft)
		}
	}
	if diff := cmp.Diff(parse(t, company), config); diff != "" {
		t.Error("the original changed", diff)
	}
}

func TestAnIntegrationWaitsForTheKeysItUses(t *testing.T) {
	in := rule.Integration{ID: "x", After: rule.Names{"a"}, KeyOf: "b", Mapping: []rule.MappingRow{{KeyOf: "c"}, {KeyOf: "a"}, {KeyOf: "x"}, {}}}
	if diff := cmp.Diff([]string{"a", "b", "c"}, in.Waits()); diff != "" {
		t.Error(diff)
	}
}

func TestANameGivesAFreeValidID(t *testing.T) {
	long := strings.Repeat("a", 40)
	for name, want := range map[string]string{
		"Città & Attività":            "citta-attivita",
		`C:\erp\Listino_20240301.CSV`: "listino",
		"/erp/sedi 2.xlsx":            "sedi-2",
		"Clienti":                     "clienti-3",
		"_!?":                         "data",
		long + "bbb":                  long[:38] + "-2",
	} {
		if got := rule.IDForFile(name, []string{"clienti", "clienti-2", long}); got != want {
			t.Errorf("%q: got %q, want %q", name, got, want)
		}
	}
}
