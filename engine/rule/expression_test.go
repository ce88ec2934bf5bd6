package rule_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"nesso/engine/report"
	"nesso/engine/rule"
)

func TestAMistakeInAnExpressionIsNamedWithItsPlace(t *testing.T) {
	doubling := "1"
	for range 40 {
		doubling = "(0 < " + doubling + " < 2 ? 1 : 0)"
	}
	for text, want := range map[string]string{
		`text("città") = "UD"`:                 `character 15 of the expression, “= "UD"”: This cannot be read`,
		`text("è") == “UD”`:                    "character 14 of the expression, ““UD””",
		`text("a") == "UD`:                     `character 14 of the expression, “"UD”: A quote is opened`,
		`number("a") > 1,5`:                    "character 16",
		`(yes("a")`:                            "ends too early, after character 9",
		`saldo > 0`:                            `character 1 of the expression, “saldo > 0”: A name cannot stand alone. Read a column with text("saldo")`,
		`text("a") > 0`:                        "character 13 of the expression, “0”: This place needs a text",
		`number("a") > 10.000`:                 "Write 10000 or 10,",
		`day("a") > "2026-01-01"`:              "needs a date",
		`day("a") > date("31/12/2026")`:        `written like this: date("2026-12-31")`,
		`day("a", "zz") > today()`:             "“zz” is not a date format",
		`text(text("a")) == ""`:                `written like this: text("prov")`,
		`text("a") matches "("`:                "a regular expression",
		`number("a")`:                          "must give a yes or a no",
		`now() > today()`:                      "no function called “now”",
		`repeat("a", 1000000000) == ""`:        "no function called “repeat”",
		`all(1..1000000000, true)`:             "no function called “all”",
		`$env.HOME == ""`:                      "Only a date takes a point",
		`today().Location().String() == ""`:    "Only a date takes a point",
		`let a = "x"; a + a == ""`:             "do not offer this",
		`9 ** 9 ** 9 > 0`:                      "do not offer this",
		`1e300 > 0`:                            "too large",
		doubling + " > 0":                      "too long",
		strings.Repeat("!", 5000) + `yes("a")`: "too long",
	} {
		err := (&rule.Only{Expression: rule.Expression(text)}).Mistake()
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(report.Explain(err).In(report.Italian), "<no value>") {
			t.Errorf("%.60s: %v, want %s", text, err, want)
		}
	}
}

func TestExpressionsSurviveEveryWayOfStoringThem(t *testing.T) {
	config, err := rule.Parse([]byte(`version: 1
connections: [{id: erp, kind: folder, path: in}]
integrations:
  - id: a
    connection: erp
    entity: Account
    identity: codice
    only: '!yes("chiuso") && text("prov") in ["UD", "TS"]'
    mapping:
      - {field: name, value: 'filled(text("a; b"), "d''oro")', transform: cut(10)}
      - {field: employees, value: -number("n")}
`))
	if err != nil || config.Validate() != nil {
		t.Fatal(err, config.Validate())
	}
	in := config.Integrations[0]
	text, _ := config.YAML()
	again, err := rule.Parse(text)
	if err != nil || !cmp.Equal(again, config) || !strings.Contains(string(text), `only: '!yes(`) {
		t.Errorf("%v\n%s", err, text)
	}
	var stored rule.Integration
	if data, _ := json.Marshal(in); json.Unmarshal(data, &stored) != nil || !cmp.Equal(stored, in) {
		t.Errorf("%s", data)
	}
	var sheet strings.Builder
	_ = in.Sheet(&sheet)
	if rows, err := rule.ReadSheet(strings.NewReader(sheet.String())); err != nil || !cmp.Equal(rows, in.Mapping) {
		t.Errorf("%v\n%s", err, sheet.String())
	}
	// A cursor is kept only while this spelling stays.
	if data, _ := json.Marshal(rule.Only{Column: "a"}); string(data) != `{"column":"a","equals":""}` {
		t.Errorf("%s", data)
	}
	in.WriteBack, in.WriteFields, in.Mapping[1].Column = true, rule.Names{"name"}, "n"
	if problems := in.Problems(); len(problems) != 2 || problems[0].Message.Code != "rule.write_back.computed" || problems[1].Key != "mapping.1.value" {
		t.Errorf("%v", problems)
	}
}
