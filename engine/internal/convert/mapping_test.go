package convert

import (
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"nesso/engine/internal/crm"
	"nesso/engine/internal/source"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// mapped gives an integration whose columns are named after their fields.
func mapped(entity string, fields ...string) rule.Integration {
	in := rule.Integration{ID: "test", Entity: entity}
	for _, field := range fields {
		in.Mapping = append(in.Mapping, rule.MappingRow{Column: field, Field: field})
	}
	return in
}

func compiled(t testing.TB, in rule.Integration) *Mapping {
	t.Helper()
	m, err := Compile(in, testSchema(), time.Time{})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

var absent = source.Cell{Kind: source.Absent}

func checkRow(t *testing.T, in rule.Integration, cells []source.Cell, want ...string) {
	t.Helper()
	m := compiled(t, in)
	inputs, warnings, problems := m.Convert(cells)
	var got []string
	for _, p := range problems {
		inputs, got = nil, append(got, m.Targets[p.Target].Name()+outcome(t, "", p.Message))
	}
	for i, input := range inputs {
		if one, err := m.ConvertOne(i, cells); one != input || err != nil {
			t.Errorf("alone, %+v becomes %+v, %v", input, one, err)
		}
		if input.Absent {
			input.Value = "(absent)"
		}
		got = append(got, string(input.Value))
	}
	for _, warning := range warnings {
		got = append(got, warning.Args["field"]+outcome(t, "", warning))
	}
	if !slices.Equal(got, want) {
		t.Errorf("%+v with %+v gives %q, want %q", cells, in.Mapping, got, want)
	}
}

func TestCompileRefusesWhatEspoWouldDrop(t *testing.T) {
	for field, want := range map[string]string{
		"nothing": "!field_unknown", "vatNumber": "!field_misspelt", "createdAt": "!field_read_only", "cSecret": "!field_forbidden",
		"cLogo": "!field_unsupported", "contactRole": "!field_not_stored", "billingAddress": "!field_composite",
		"cExternalKey": "!field_is_nessos", "cNessoOrigin": "!field_is_nessos", "campaign": "!link_forbidden", "name": "!field_twice",
	} {
		_, err := Compile(mapped("Account", "name", field), testSchema(), time.Time{})
		if got := outcome(t, "", err); got != want {
			t.Errorf("%s gives %q, want %q", field, got, want)
		}
	}
}

func TestCompileRefusesAnIntegrationThatCannotRun(t *testing.T) {
	type setting = *rule.Integration
	for _, c := range []struct {
		want   string
		change func(setting, *crm.Schema)
	}{
		{"!prepare.misspelt_entity", func(in setting, s *crm.Schema) { in.Entity, s.Entities["Account"].Object = "account", true }},
		{"!entity_unknown", func(in setting, _ *crm.Schema) { in.Entity = "Product" }},
		{"!entity_refused", func(in setting, _ *crm.Schema) { in.Entity = "User" }},
		{"!entity_refused", func(in setting, _ *crm.Schema) { in.Entity = "Role" }},
		{"!entity_refused", func(in setting, _ *crm.Schema) { in.Entity = "Import" }},
		{"!entity_forbidden", func(_ setting, s *crm.Schema) { s.Entities["Account"].CanCreate = false }},
		{"", func(in setting, s *crm.Schema) { in.KeyOf, s.Entities["Account"].CanCreate = "other", false }},
		{"!not_prepared", func(_ setting, s *crm.Schema) { delete(s.Entities["Account"].Fields, "cNessoOrigin") }},
		{"!cannot_assign", func(in setting, s *crm.Schema) { in.Visibility, s.CanAssign = &rule.Visibility{Team: "A"}, false }},
		{"!locale", func(in setting, _ *crm.Schema) { in.Locale = "italiano" }},
		{"!zone", func(in setting, _ *crm.Schema) { in.TimeZone = "Roma" }},
		{"!not_mapped", func(in setting, _ *crm.Schema) { in.MatchBy = rule.Names{"website"} }},
		{"!not_mapped", func(in setting, _ *crm.Schema) { in.WriteFields = rule.Names{"website"} }},
		{"!transform", func(in setting, _ *crm.Schema) { in.Mapping[0].Transform = "shout" }},
		{"!no_column", func(in setting, _ *crm.Schema) { in.Mapping[0].Column = "" }},
		{"!key_of_no_link", func(in setting, _ *crm.Schema) { in.Mapping[0].KeyOf = "other" }},
		{"!not_on_link", func(in setting, _ *crm.Schema) { *in = mapped("Contact", "account"); in.Mapping[0].Unique = new(true) }},
		{"!not_on_link", func(in setting, _ *crm.Schema) {
			*in = mapped("Contact", "account")
			in.MatchBy = rule.Names{"account"}
		}},
		{"!title_needs_account", func(in setting, _ *crm.Schema) { *in = mapped("Contact", "title") }},
		{"!no_way_back", func(in setting, _ *crm.Schema) {
			in.WriteBack, in.WriteFields, in.Mapping[0].Transform = true, rule.Names{"name"}, "map(a=b)"
		}},
	} {
		in, schema := mapped("Account", "name"), testSchema()
		c.change(&in, schema)
		if _, err := Compile(in, schema, time.Time{}); outcome(t, "", err) != c.want {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestColumnsAndTargetsComeInOrder(t *testing.T) {
	m := compiled(t, rule.Integration{
		Entity: "Contact", Identity: rule.Names{"ditta", "Codice"}, Only: &rule.Only{Column: "tipo"},
		Mapping: []rule.MappingRow{
			{Column: "nome", Field: "firstName", Transform: `join(" ", secondo, CODICE)`},
			{Column: " Ditta", Field: "account", KeyOf: "accounts"},
		},
		Visibility: &rule.Visibility{Team: "Sales", UserColumn: "agente"},
	})
	if want := []string{"ditta", "Codice", "tipo", "nome", "secondo", "agente"}; !slices.Equal(m.Columns, want) {
		t.Errorf("columns are %q", m.Columns)
	}
	var links []*Link
	for _, target := range m.Targets {
		links = append(links, target.Link)
	}
	if diff := cmp.Diff([]*Link{
		nil, {Entity: "Account", By: []string{"cExternalKey"}, KeyPrefix: "accounts:"}, {Entity: "Team", By: []string{"name"}, Several: true},
		{Entity: "User", By: []string{"userName", "name", "emailAddress"}},
	}, links); diff != "" {
		t.Error(diff)
	}
	if len(m.Unmapped) != 1 || m.Unmapped[0].Name() != "lastName" {
		t.Errorf("unmapped are %v", m.Unmapped)
	}
	if team, _ := m.ConvertOne(2, row("", "", "", "", "", "")); team.Value != "Sales" {
		t.Errorf("the fixed team is %+v", team)
	}
}

func TestTargetsCarryTheirSettings(t *testing.T) {
	in := mapped("Account", "cVatNumber", "cFiscalCode", "cFrozen")
	in.Mapping[1].Unique, in.Mapping[1].Column = new(false), "CF"
	in.MatchBy, in.WriteBack, in.WriteFields = rule.Names{"cVatNumber"}, true, rule.Names{"cf"}
	var got [][4]bool
	for _, target := range compiled(t, in).Targets {
		got = append(got, [4]bool{target.Unique, target.MatchBy, target.WriteBack, target.CreateOnly})
	}
	if want := [][4]bool{{0: true, 1: true}, {2: true}, {3: true}}; !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestTheFingerprintFollowsWhatIsWritten(t *testing.T) {
	seen := map[string]bool{}
	for i, change := range []func(*rule.Integration){
		func(*rule.Integration) {},
		func(in *rule.Integration) { in.Locale = "en-GB" },
		func(in *rule.Integration) { in.TimeZone = "UTC" },
		func(in *rule.Integration) { in.Mapping[0].Field = "description" },
		func(in *rule.Integration) { in.Mapping[0].Column = "other" },
		func(in *rule.Integration) { in.Mapping[0].Owner = rule.OwnerEspo },
		func(in *rule.Integration) { in.Mapping[0].Transform = "map(a=b)" },
		func(in *rule.Integration) { in.Mapping[0].Transform = "map(a=b, *=)" },
		func(in *rule.Integration) { in.Visibility = &rule.Visibility{Team: "A"} },
		func(in *rule.Integration) { in.Visibility = &rule.Visibility{Team: "B"} },
	} {
		in := mapped("Account", "name")
		change(&in)
		first := compiled(t, in).Fingerprint
		in.Name, in.Cadence = "Renamed", "15m"
		if seen[first] || compiled(t, in).Fingerprint != first {
			t.Errorf("change %d: the fingerprint is an earlier one, or follows the name", i)
		}
		seen[first] = true
	}
}

func TestEmptyCellsRejectOnlyWhereAValueIsNeeded(t *testing.T) {
	in := mapped("Account", "name", "cStatus", "website")
	checkRow(t, in, row("A", "active", ""), "A", "Active", "")
	checkRow(t, in, row(" ", "active", ""), "name!required")
	checkRow(t, in, row("A", "", ""), "cStatus!not_clearable")
	in.Mapping[0].Owner, in.Mapping[1].Owner, in.Mapping[2].Required = rule.OwnerEspo, rule.OwnerEspo, true
	checkRow(t, in, row("", "", "a.it"), "", "", "a.it")
	checkRow(t, in, row("", "", ""), "website!required")
	checkRow(t, in, []source.Cell{absent, absent, absent}, "(absent)", "(absent)", "(absent)")
}

func TestABadCheckDigitWarnsAndLostDigitsReject(t *testing.T) {
	in := mapped("Account", "cVatNumber")
	checkRow(t, in, row("01234567897"), "01234567897")
	checkRow(t, in, row("01234567890"), "01234567890", "cVatNumber!check_digit")
	checkRow(t, in, row("1,23457E+10"), "cVatNumber!spoiled")
}

func TestFieldsThatDependOnEachOther(t *testing.T) {
	contact := mapped("Contact", "title", "account")
	checkRow(t, contact, row("Buyer", "Alfa"), "Buyer", "Alfa")
	checkRow(t, contact, row("Buyer", ""), "title!title_without_account")
	lead := mapped("Lead", "lastName", "emailAddress")
	checkRow(t, lead, row("", "a@x.it"), "", "a@x.it")
	checkRow(t, lead, row("", ""), "lastName!nameless")
}

func TestAnAmountIsNeverStoredInAnotherCurrency(t *testing.T) {
	alone, both := mapped("Account", "cCredit"), mapped("Account", "cCredit", "cCreditCurrency")
	checkRow(t, alone, row("5,63 €"), "5.63")
	checkRow(t, alone, row("$ 5"), "cCredit!other_currency")
	checkRow(t, both, row("5", "usd"), "5", "USD")
	checkRow(t, both, row("5", "€"), "5", "EUR")
	checkRow(t, both, row("5", ""), "5", "EUR")
	checkRow(t, both, row("$ 5", ""), "5", "USD")
	checkRow(t, both, row("", ""), "", "(absent)")
	checkRow(t, both, []source.Cell{{Text: "5"}, absent}, "5", "(absent)")
	checkRow(t, both, row("5 €", "USD"), "cCredit!other_currency")
	checkRow(t, both, row("5", "GBP"), "cCreditCurrency!option")
}

func TestTransforms(t *testing.T) {
	for _, c := range []struct {
		field     string
		transform rule.Transform
		cells     []source.Cell
		want      string
	}{
		{"description", "trim | upper", row("\u00a0forlì "), "FORLÌ"},
		{"description", "upper", row("forl\xec"), "description!illegible"},
		{"description", "title", row("D'ANGELO S.R.L. DI MARIO'S 3A"), "D'Angelo S.R.L. Di Mario's 3a"},
		{"description", "pad(5)", row("184"), "00184"}, {"description", "pad(5)", row(""), ""},
		{"description", "default(x)", row(" "), "x"}, {"description", "default(x)", []source.Cell{absent}, "(absent)"},
		{"description", "constant(x)", []source.Cell{absent}, "x"},
		{"description", `join(", ", b, c) | lower`, row("A", "", "C"), "a, c"},
		{"description", `join(" ", b)`, []source.Cell{absent, {Text: "5"}}, "(absent)"},
		{"type", "map(S=Customer)", row("s"), "Customer"}, {"type", "map(S=Customer)", row("Partner"), "Partner"},
		{"type", `map(S=Customer, *="")`, row("Z"), ""}, {"type", "map(S=Customer, *=Partner)", row(""), ""},
		{"cRate", "trim | pad(6)", []source.Cell{{Text: "1.234", Exact: "1.234", Kind: source.Number}}, "1.234"},
		{"cSince", "date(yyyymmdd)", row("20240325"), "2024-03-25"}, {"cSince", "date(aaaammgg)", row("2024035"), "cSince!date_format"},
		{"cSince", "date(mm/dd/yy)", row("3/4/24"), "2024-03-04"}, {"cSince", "date(mm/dd/yy)", row("3/4/2024"), "cSince!date_transform"},
		{"cSince", "pad(8) | date(ddmmyyyy)", row("1072024"), "2024-07-01"}, {"cSince", "date(ddmmmyyyy)", row("03giu2024"), "2024-06-03"},
		{"cSince", "date(yyyymmdd)", row(""), ""}, {"cSeenAt", "date(yyyymmddhhmmss)", row("20240701003000"), "2024-06-30 22:30:00"},
		{"cSeenAt", "date(mm/dd/yyyy)", row("7/1/2024 1:30 PM"), "2024-07-01 11:30:00"},
		{"cSeenAt", "date(dd/mm/yyyy hh:mm)", row("01/07/2024"), "2024-06-30 22:00:00"},
	} {
		in := mapped("Account", c.field)
		in.Mapping[0].Transform = c.transform
		checkRow(t, in, c.cells, c.want)
	}
}

func TestMappableFieldsTellTheAddressesApart(t *testing.T) {
	fields, err := Mappable(testSchema(), "Account", report.Italian)
	if err != nil {
		t.Fatal(err)
	}
	labels := map[string]string{}
	for _, f := range fields {
		labels[f.Name] = f.Label
	}
	for name, want := range map[string]string{
		"billingAddressCity": "Fatturazione: Città", "shippingAddressCity": "Spedizione: Città", "cCreditCurrency": "cCredit (valuta)",
		"billingAddress": "", "cExternalKey": "", "createdAt": "", "cLogo": "", "teams": "teams",
	} {
		if labels[name] != want {
			t.Errorf("%s is offered as %q, want %q", name, labels[name], want)
		}
	}
}

func BenchmarkConvert(b *testing.B) {
	fields := []string{"name", "billingAddressStreet", "billingAddressCity", "cVatNumber", "type", "emailAddress", "cCredit", "cSince", "phoneNumber"}
	cells := row("Nord Est S.r.l.", "Via Roma 12", "Trieste", "01234567897", "Cliente", "info@example.com", "1.234,50", "25/03/2024", "040 555 0100")
	for name, count := range map[string]int{"text": 4, "typed": 8, "with a phone": 9} {
		m := compiled(b, mapped("Account", fields[:count]...))
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, _, problem := m.Convert(cells); problem != nil {
					b.Fatal(problem[0].Message)
				}
			}
		})
	}
}
