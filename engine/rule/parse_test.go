package rule_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"nesso/engine/report"
	"nesso/engine/rule"
)

const usual = `version: 1
connections:
  - id: erp
    kind: folder
    path: /srv/erp/out
  - id: shop
    kind: http
    url: https://shop.example.com/customers
integrations:
  - id: accounts
    connection: erp
    entity: Account
    identity: codice
    mapping:
      - {column: ragione sociale, field: name, required: true}
      - {column: città, field: billingAddressCity}
    close: {field: cStatus, closed: Closed, open: Active}
  - id: accounts-out
    direction: outbound
    connection: shop
    entity: Account
    mapping:
      - {column: company, field: name}
`

func parse(t *testing.T, text string) rule.Config {
	t.Helper()
	config, err := rule.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return config
}

// withKeys is a configuration whose only integration has these keys, starting at line 4.
func withKeys(lines ...string) string {
	return "version: 1\nintegrations:\n  - id: a\n    " + strings.Join(lines, "\n    ") + "\n"
}

// wantSentence checks the code of err or of one of its causes, and that both languages hold the given parts.
func wantSentence(t *testing.T, err error, code string, parts ...string) {
	t.Helper()
	m, ok := errors.AsType[report.Message](err)
	if !ok {
		t.Fatalf("got %v, want %s", err, code)
	}
	for cause := &m; cause.Code != code; cause = cause.Cause {
		if cause.Cause == nil {
			t.Fatalf("got %s (%v), want %s", cause.Code, err, code)
		}
	}
	for _, lang := range []report.Language{report.English, report.Italian} {
		text := m.In(lang)
		if strings.Contains(text, code) || strings.Contains(text, "<no value>") {
			t.Errorf("unfinished sentence: %s", text)
		}
		for _, part := range parts {
			if !strings.Contains(text, part) {
				t.Errorf("%q lacks %q", text, part)
			}
		}
	}
}

func TestExportIsWrittenAsAPersonWould(t *testing.T) {
	out, err := parse(t, usual).YAML()
	if diff := cmp.Diff(usual, string(out)); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestConfigurationReadsTheSameHoweverItWasSaved(t *testing.T) {
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(usual)
	for name, text := range map[string]string{
		"byte order mark": "\ufeff" + usual,
		"CRLF":            strings.ReplaceAll(usual, "\n", "\r\n"),
		"UTF-16":          wide,
		"document marks":  "---\n" + usual + "---\n",
	} {
		if diff := cmp.Diff(parse(t, usual), parse(t, text)); diff != "" {
			t.Error(name, diff)
		}
	}
}

func TestValuesAreReadAsTyped(t *testing.T) {
	for keys, want := range map[string]rule.Integration{
		"only: {column: 007, equals: 1.10}":   {Only: &rule.Only{Column: "007", Equals: "1.10"}},
		"only: {column: no, equals: NULL}":    {Only: &rule.Only{Column: "no", Equals: "NULL"}},
		"expect: {by: 07:00, days: mon}":      {Expect: &rule.Expect{By: "07:00", Days: rule.Names{"mon"}}},
		"identity: [01, 2024-01-01]":          {Identity: rule.Names{"01", "2024-01-01"}},
		"write_back: 1":                       {WriteBack: true},
		"write_back: 0":                       {},
		"write_back: True":                    {WriteBack: true},
		"portal_json: null":                   {},
		"portal_json: 'null'":                 {},
		"portal_json: {enabled: 1, team: B}":  {Portal: &rule.Portal{Enabled: true, Team: "B"}},
		`portal_json: '{"enabled":true}'`:     {Portal: &rule.Portal{Enabled: true}},
		"close: {}":                           {Close: &rule.Close{Field: "cStatus", Closed: "Closed", Open: "Active"}},
		"close: {field: status, closed: Out}": {Close: &rule.Close{Field: "status", Closed: "Out", Open: "Active"}},
		"close: {field: type}":                {Close: &rule.Close{Field: "type"}},
		"mapping: [&r {column: a, owner: espo}, {column: b, <<: *r}]": {Mapping: []rule.MappingRow{
			{Column: "a", Owner: rule.OwnerEspo}, {Column: "b", Owner: rule.OwnerEspo},
		}},
	} {
		want.ID = "a"
		if diff := cmp.Diff(want, parse(t, withKeys(keys)).Integrations[0]); diff != "" {
			t.Error(keys, diff)
		}
	}
}

func TestAMistakeIsNamedWithItsLine(t *testing.T) {
	for _, c := range []struct {
		text, code string
		parts      []string
	}{
		{withKeys("idenitty: x"), "rule.yaml.misspelt_key", []string{" 4", "idenitty", "identity"}},
		{withKeys("matchBy: x"), "rule.yaml.misspelt_key", []string{"match_by"}},
		{withKeys("name: x", "close: {fild: x}"), "rule.yaml.misspelt_key", []string{" 5", "field"}},
		{withKeys("colour: red"), "rule.yaml.unknown_key", []string{" 4", "colour", "cadence"}},
		{withKeys("name: x", `portal_json: '{"teem": "x"}'`), "rule.yaml.misspelt_key", []string{" 5", "team"}},
		{withKeys("portal_json: on"), "rule.yaml.want_json", []string{" 4"}},
		{withKeys("mapping: [{field: a, transform: join(x, y)}]"), "rule.yaml.comma", []string{"y)"}},
		{withKeys("name: x", "name: y"), "rule.yaml.repeated_key", []string{" 5", "name"}},
		{withKeys("name: [x]"), "rule.yaml.want_text", []string{" 4", "name"}},
		{withKeys("write_back: 2"), "rule.yaml.want_switch", []string{"write_back"}},
		{withKeys("close: {ask_over: 1.5}"), "rule.yaml.want_number", []string{"ask_over"}},
		{withKeys("close: true"), "rule.yaml.want_keys", []string{"close", "field"}},
		{withKeys("close: &c {<<: *c}"), "rule.yaml.want_keys", nil},
		{withKeys("mapping: {column: a}"), "rule.yaml.want_list", []string{"mapping"}},
		{withKeys("cadence: */5 * * * *"), "rule.yaml.star", []string{" 4"}},
		{withKeys("name: *clienti"), "rule.yaml.star_anywhere", nil},
		{withKeys("name: !urgent"), "rule.yaml.bad_start", []string{" 4"}},
		{withKeys(`only: ! yes("bloccato")`), "rule.yaml.bad_start", []string{" 4"}},
		{withKeys(`only: !yes("bloccato")`), "rule.yaml.bad_start", []string{" 4"}},
		{"\ufeff" + strings.ReplaceAll(withKeys(`mapping: [{field: città, value: ! yes("a")}]`), "\n", "\r\n"), "rule.yaml.bad_start", []string{" 4"}},
		{withKeys("mapping: [{field: a, when_absent: null}]"), "rule.yaml.null_when_absent", []string{" 4"}},
		{withKeys(`name: "C:\dati"`), "rule.yaml.backslash", []string{" 4"}},
		{withKeys("name: a: b"), "rule.yaml.syntax", []string{" 4"}},
		{withKeys("name: citt\xe0"), "rule.file.not_utf8", nil},
		{"version: 1\nintegrations:\n\t- id: a\n", "rule.yaml.bad_start", []string{" 3"}},
		{"novelty: 1\nversion: 2\n", "rule.yaml.version", []string{" 2"}},
		{"connections: []\n", "rule.yaml.no_version", nil},
		{"codice;nome\nC1;Alfa\n", "rule.yaml.no_version", nil},
		{"# nothing\n", "rule.yaml.empty", nil},
		{usual + "---\n" + usual, "rule.yaml.two_documents", []string{" 24"}},
		{strings.Repeat("#", 3<<20), "rule.file.too_large", nil},
	} {
		t.Run(c.code, func(t *testing.T) {
			_, err := rule.Parse([]byte(c.text))
			wantSentence(t, err, c.code, c.parts...)
		})
	}
}

func TestAnchorsCannotBlowUpASmallFile(t *testing.T) {
	rows, copies := strings.Repeat("{field: a},", 2000), strings.Repeat("*i,", 2000)
	_, err := rule.Parse(fmt.Appendf(nil, "version: 1\nintegrations: [&i {mapping: [%s]}, %s]", rows, copies))
	wantSentence(t, err, "rule.file.too_large")
}

func TestASecretInTheFileIsRefusedAndNotRepeated(t *testing.T) {
	for _, entry := range []string{"password: hunter2", "secret: hunter2", "Token: hunter2", "api_key: hunter2", "password:hunter2"} {
		_, err := rule.Parse([]byte("version: 1\nconnections:\n  - {id: a, " + entry + "}\n"))
		wantSentence(t, err, "rule.yaml.secret_key", " 3")
		if remedies := report.Remedies(report.Explain(err)); len(remedies) != 1 || remedies[0].Kind != report.SetSecret {
			t.Errorf("the remedies are %v", remedies)
		}
		if strings.Contains(err.Error(), "hunter2") {
			t.Error(err)
		}
	}
}

func awkwardText() *rapid.Generator[string] {
	pieces := rapid.SampledFrom([]string{
		"a", "è", " ", "\n", "\t", "\r", "'", `"`, `\`, ": ", ",", ";", "#", "-", "=", "*", "{", "]", "|", "?",
		"007", "null", "~", "true", "<<", "---", "\u00a0", "\u0085", "\u2028", "\ufeff", "😀",
	})
	return rapid.Map(rapid.SliceOfN(pieces, 0, 5), func(all []string) string { return strings.Join(all, "") })
}

func TestAnyTextSurvivesExportAndImport(t *testing.T) {
	for seed := range 600 {
		text := awkwardText().Example(seed)
		want := rule.Config{
			Version:     1,
			Connections: []rule.Connection{{ID: "a", Query: text, SettleSeconds: new(0)}},
			Integrations: []rule.Integration{{
				Identity: rule.Names{text}, After: rule.Names{text, text},
				Mapping: []rule.MappingRow{{Column: text, Unique: new(false)}},
			}},
		}
		out, err := want.YAML()
		if err != nil {
			t.Fatal(err)
		}
		got, err := rule.Parse(out)
		if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); err != nil || diff != "" {
			t.Fatalf("%q: %v\n%s\n%s", text, err, out, diff)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(usual)
	f.Add(withKeys("cadence: 0 2 * * 1-7", `portal_json: '{"enabled":1}'`, "expect: {by: 7.00}", "close: &c {<<: [{open: a}]}"))
	f.Fuzz(func(t *testing.T, text string) {
		config, err := rule.Parse([]byte(text))
		if err == nil {
			err = config.Validate()
		}
		if _, told := errors.AsType[report.Message](err); err != nil && !told {
			t.Errorf("not a sentence: %v", err)
		}
	})
}
