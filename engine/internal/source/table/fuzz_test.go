package table

import (
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"

	"nesso/engine/internal/source/table/tabletest"
	"nesso/engine/rule"
)

// checkReading holds for any bytes: they give sound rows, or a Fault.
func checkReading(t *testing.T, file string, conn rule.Connection, columns ...string) {
	r := reader(file, conn, columns...)
	rows, err := readAll(t, r)
	if err != nil && !isFault(err) {
		t.Fatalf("not a Fault: %v", err)
	}
	line := 0
	for _, row := range rows {
		sound := row.Flaw == nil
		if row.Line <= line || len(row.Cells) != len(columns) || sound && len(row.All) != len(r.Header()) {
			t.Fatalf("after line %d, under %q: %+v", line, r.Header(), row)
		}
		for _, cell := range row.Cells {
			if !utf8.ValidString(cell.Text) || sound && strings.Contains(cell.Text, lostCharacter) {
				t.Fatalf("garbled cell %q", cell.Text)
			}
		}
		line = row.Line
	}
	if _, err := reader(file, conn).Sample(t.Context(), 3); err != nil && !isFault(err) {
		t.Fatalf("not a Fault: %v", err)
	}
}

func FuzzReader(f *testing.F) {
	for _, file := range ordinaryFiles {
		f.Add(file, uint8(0))
	}
	for i, c := range awkwardFiles {
		f.Add("codice;nome;note\n"+c.rows, uint8(i))
	}
	book := excelize.NewFile()
	fill(f, book, "Sheet1", []any{"codice", "note"}, []any{1.5, true})
	f.Add(saved(f, book), uint8(0))
	f.Add("codice;nome;sede;\n;;via;note\n--;--\nC1;a;b;c\nTotale;;;2\n(2 rows)", uint8(0))
	f.Add(exported(f, Reject{Header: []string{"codice"}, Cells: []string{"-1", "x"}}), uint8(1))
	f.Fuzz(func(t *testing.T, file string, settings uint8) {
		conn, column := rule.Connection{NoHeader: settings&1 != 0, DropLast: int(settings >> 1 & 3)}, "codice"
		if settings&8 != 0 {
			conn.Encoding = "windows-1252"
		}
		if conn.NoHeader {
			column = "2"
		}
		checkReading(t, file, conn, column)
		if got, err := rewritten(t, file, conn, 2, "C1", "new"); err == nil && got != file && !strings.Contains(strings.ReplaceAll(got, "\x00", ""), "new") {
			t.Fatalf("write-back gave %q", got)
		}
		if len(file) < 40 && utf8.ValidString(file) && !strings.ContainsAny(file, "\x00"+lostCharacter) {
			checkReadsBack(t, file)
		}
	})
}

// FuzzSheet reaches past the zip's check sums, which stop nearly every change to a whole workbook.
func FuzzSheet(f *testing.F) {
	f.Add(`<row r="3"><c r="A3" t="s"><v>0</v></c><c s="0"><f>1</f><v>1.5E3</v></c></row>`, `<si><t>x_x000D_</t></si>`)
	f.Add(`<row><c t="b"><v>1</v></c><c t="d"><v>2024-03-04</v></c></row>`, `<si><r><t>x</t></r></si>`)
	f.Fuzz(func(t *testing.T, rows, shared string) {
		checkReading(t, handMade(sheetStart+rows+sheetEnd, shared), rule.Connection{}, "a", "b")
	})
}

var everyKindOfCell = tabletest.OneSheet(append(tabletest.Texts("a;b"),
	[]tabletest.Cell{{Shown: "Forlì", Down: 1}, {Shown: "x", Formula: true}},
	[]tabletest.Cell{{Covered: true}, {Value: 12.0, Shown: "C0012", Format: `"C"0000`}},
	[]tabletest.Cell{{Value: true}, {Value: tabletest.Error{}, Shown: "#N/A"}},
	[]tabletest.Cell{{Value: 0.22, Format: "0%", Formula: true}, {Value: time.Date(2024, 3, 4, 8, 30, 0, 0, time.UTC), Format: "d/m/y h:mm"}},
))

func FuzzXLS(f *testing.F) {
	f.Add(tabletest.BIFF(everyKindOfCell))
	f.Add(tabletest.XLS(everyKindOfCell))
	f.Fuzz(func(t *testing.T, file string) { checkReading(t, file, rule.Connection{}, "a", "b") })
}

func FuzzODS(f *testing.F) {
	for rows := range odsOddities {
		f.Add(rows)
	}
	f.Add(`<table-row><table-cell value-type="float" value="12" number-rows-spanned="2"><p>C0012</p></table-cell></table-row>`)
	f.Add(`<table-row><table-cell value-type="percentage" value="0.2"/><table-cell value-type="date" date-value="2024-03-04"/></table-row>`)
	f.Fuzz(func(t *testing.T, rows string) { checkReading(t, odsRows(rows), rule.Connection{}, "a", "b") })
}

func FuzzHTML(f *testing.F) {
	for _, page := range ordinaryPages {
		f.Add(page)
	}
	f.Add("<table><tr><td>codice<td>b<tr><td rowspan=2 colspan=2>x<td><table><tr><td>y<br>z</table><tr><td>w</table>")
	f.Fuzz(func(t *testing.T, page string) { checkReading(t, page, rule.Connection{}, "codice") })
}

func FuzzNumberFormat(f *testing.F) {
	f.Add(`"C"0000`, 12.0)
	f.Add(`[<=9999]###\-####;[Red]0.00%;d/m/y h:mm;"C"@`, 0.5)
	f.Fuzz(func(t *testing.T, format string, value float64) {
		if len(format) < 2000 {
			row := []tabletest.Cell{{Value: value, Format: format}, {Shown: "x", Format: format}}
			checkReading(t, tabletest.BIFF(tabletest.OneSheet(append(tabletest.Texts("a;b"), row))), rule.Connection{}, "a", "b")
		}
	})
}
