package scan

import (
	"strings"
	"testing"

	"nesso/engine/internal/source"
)

func TestASubtotalIsToldFromALine(t *testing.T) {
	const one = "101;F1;01/02/2026;Viti;22;1.000,50\n"
	const two = one + "101;F2;02/02/2026;Dadi;22;200\n"
	for rows, want := range map[string]bool{
		two + "101;;;;;1.200,50":                        true,
		two + "101;2;;;22;€ 1200,5":                     true,
		two + "101;;;Bar Rossi;;1.200,50":               true,
		two + "101;;;Totale cliente;;999":               true,
		two + "101;F2;02/02/2026;Total 101;22;1.200,50": true,
		one + "101;;;;;1.000,50":                        true,
		"101;;;;;1.200,50\n" + strings.TrimSpace(two):   true,
		"A;F1;10\nA;F2;-10\nA;;0":                       true,

		two + "101;F3;03/02/2026;Viti;22;1.200,50":   false,
		two + "101;F3;03/02/2026;;;1.200,50":         false,
		two + "101;F3;03/02/2026;Saldo totale;22;50": false,
		two + "101;F2;02/02/2026;Total Quartz;;50":   false,
		two + "101;;;Saldo iniziale;;75":             false,
		one + "101;F2;01/03/2026;;22;1.000,50":       false,
		one + "101;F1;01/02/2026;Viti;22;1.000,50":   false,
		"101;Roma;10\n101;Roma;":                     false,
	} {
		all := strings.Split(rows, "\n")
		lines, got := &codeLines{code: strings.Split(rows, ";")[0], decimalMark: ','}, false
		for i, row := range all {
			got = lines.add(source.Row{Line: i + 1, All: strings.Split(row, ";")}) || got
		}
		if got = got || lines.startsWithSubtotal(); got != want {
			t.Errorf("subtotal is %v in\n%s", got, rows)
		}
	}
}
