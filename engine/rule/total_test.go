package rule_test

import (
	"bytes"
	"testing"

	"github.com/google/go-cmp/cmp"

	"nesso/engine/rule"
)

func TestTotalsSurviveTheSheetAndTheConfiguration(t *testing.T) {
	config, err := rule.Parse([]byte(`
version: 1
connections: [{id: erp, kind: folder, path: in}]
integrations:
  - id: turnover
    connection: erp
    entity: Account
    identity: cliente
    mapping:
      - {field: cTurnover, value: 'number("prezzo") * 2', total: sum, only: 'day("data").Year() == today().Year()', when_absent: 0}
      - {column: data, field: cLastInvoice, total: max, when_absent: ""}
      - {field: cInvoices, total: count}
      - {column: moroso, field: cOverdue, when_absent: no}
`))
	if err == nil {
		err = config.Validate()
	}
	if err != nil {
		t.Fatal(err)
	}
	in := config.Integrations[0]
	if absent := in.Mapping[1].WhenAbsent; absent == nil || *absent != "" {
		t.Fatalf("when_absent = %v, want the empty text", absent)
	}
	var sheet bytes.Buffer
	if err := in.Sheet(&sheet); err != nil {
		t.Fatal(err)
	}
	rows, err := rule.ReadSheet(&sheet)
	if diff := cmp.Diff(in.Mapping, rows); diff != "" || err != nil {
		t.Errorf("sheet: %v\n%s", err, diff)
	}
	text, err := config.YAML()
	if err != nil {
		t.Fatal(err)
	}
	again, err := rule.Parse(text)
	if diff := cmp.Diff(config, again); diff != "" || err != nil {
		t.Errorf("configuration: %v\n%s", err, diff)
	}
}
