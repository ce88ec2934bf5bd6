package table

import (
	"archive/zip"
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/xuri/excelize/v2"

	"nesso/engine/internal/source"
	"nesso/engine/internal/source/table/limit"
	"nesso/engine/internal/source/table/tabletest"
	"nesso/engine/rule"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func saved(t testing.TB, book *excelize.File) string {
	file, err := book.WriteToBuffer()
	must(t, err)
	return file.String()
}

func fill(t testing.TB, book *excelize.File, sheet string, rows ...[]any) {
	_, err := book.NewSheet(sheet)
	must(t, err)
	for i, row := range rows {
		must(t, book.SetSheetRow(sheet, fmt.Sprint("A", i+1), &row))
	}
}

// handMade is a workbook whose one sheet is the given XML, for what excelize would not write.
func handMade(sheet, shared string) string {
	const kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
	return tabletest.Zip(
		"_rels/.rels", `<Relationships><Relationship Id="a" Type="`+kinds+`/officeDocument" Target="xl/book.xml"/></Relationships>`,
		"xl/book.xml", `<workbook xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main" xmlns:r="`+kinds+`"><sheets><sheet name="S" r:id="s"/></sheets></workbook>`,
		"xl/_rels/book.xml.rels", `<Relationships><Relationship Id="s" Type="`+kinds+`/worksheet" Target="/xl/S.xml"/><Relationship Id="t" Type="`+kinds+`/sharedStrings" Target="t.xml"/></Relationships>`,
		"xl/S.xml", sheet, "xl/t.xml", "<sst>"+shared+"</sst>",
	)
}

const (
	sheetStart = `<worksheet><sheetData><row><c t="inlineStr"><is><t>a</t></is></c><c t="str"><v>b</v></c></row>`
	sheetEnd   = `</sheetData></worksheet>`
)

func TestWorkbookCellsKeepTheirMeaning(t *testing.T) {
	number := func(text, exact string) source.Cell {
		return source.Cell{Text: text, Exact: exact, Kind: source.Number}
	}
	date := source.Cell{Text: "2024-03-04", Exact: "2024-03-04", Kind: source.Date}
	wall := func(text string) source.Cell { return source.Cell{Text: text, Exact: text, Kind: source.WallTime} }
	for _, c := range []struct {
		value    any
		format   any
		date1904 bool
		want     source.Cell
	}{
		{value: "00184", want: source.Cell{Text: "00184"}},
		{value: 184, format: "00000", want: number("00184", "184")},
		{value: 12345678970, format: 11, want: number("12345678970", "12345678970")},
		{value: 1e21, want: number("1000000000000000000000", "1000000000000000000000")},
		{value: -1234.5, format: `#,##0.00 "days";[Red]-#,##0.00\ \h`, want: number("-1234.5", "-1234.5")},
		{value: 5.63, format: `[$€-410] #,##0.00`, want: number("5.63", "5.63")},
		{value: 0.30000000000000004, want: number("0.3", "0.3")},
		{value: 0.22, format: 9, want: source.Cell{Text: "22%", Exact: "0.22", Kind: source.Number, Earlier: "0.22"}},
		{value: 45355, format: 14, want: date},
		{value: 45355, format: `[$-410]d\ mmmm\ yyyy;@`, want: date},
		{value: 43893, format: 14, date1904: true, want: date},
		{value: 45355, format: 22, want: wall("2024-03-04 00:00:00")},
		{value: 45355.0208333333, format: "dd/mm/yyyy hh:mm", want: wall("2024-03-04 00:30:00")},
		{value: 0.354166666666667, format: 20, want: source.Cell{Text: "08:30:00"}},
		{value: 1.5, format: "[h]:mm", want: source.Cell{Text: "36:00:00"}},
		{value: true, want: source.Cell{Text: "TRUE", Exact: "true", Kind: source.Bool}},
		{value: nil, format: 14},
	} {
		book := excelize.NewFile()
		must(t, book.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: &c.date1904}))
		fill(t, book, "Sheet1", []any{"a", "b"}, []any{"x", c.value})
		var style excelize.Style
		if code, ok := c.format.(string); ok {
			style.CustomNumFmt = &code
		}
		style.NumFmt, _ = c.format.(int)
		id, err := book.NewStyle(&style)
		must(t, err)
		must(t, book.SetCellStyle("Sheet1", "B2", "B2", id))
		rows, err := readAll(t, reader(saved(t, book), rule.Connection{}, "b"))
		must(t, err)
		wanted := []source.Row{{Line: 2, Cells: []source.Cell{c.want}, All: []string{"x", c.want.Text}}}
		if diff := cmp.Diff(wanted, rows); diff != "" {
			t.Errorf("%v as %v (-want +got):\n%s", c.value, c.format, diff)
		}
	}
}

func TestCellsAsOtherProgramsStoreThem(t *testing.T) {
	const shared = `<si/><si><r><t>Forl</t></r> <r><t>ì_x000D_</t></r><rPh><t>x</t></rPh></si>`
	for cell, text := range map[string]string{
		`<c t="s"><v>1</v></c>`:                             "Forlì\r",
		`<c t="e"><f>NA()</f><v>#N/A</v></c>`:               "#N/A",
		`<c t="e"><v>#NEW!</v></c>`:                         "#VALUE!",
		`<c t="str"><v>Alfa_x0000_</v></c>`:                 "Alfa",
		`<c t="inlineStr"><v>1.0</v><is><t>1.</t></is></c>`: "1.",
		`<c><f>1+1</f><v>2</v></c>`:                         "2",
		`<c t="str"><f>""</f><v></v></c>`:                   "",
		`<c><f>1+1</f><v/></c>`:                             "source.formula_not_computed",
		`<c t="d"><v>2024-03-04T00:00:00Z</v></c>`:          "2024-03-04",
		`<c><v>1234567890123456789</v></c>`:                 "1234567890123456789",
		`<c><v>1.2E+10</v></c>`:                             "12000000000",
		`<c r="D2" t="str"><v>a side remark</v></c>`:        "",
		`<c t="s"><v>2</v></c>`:                             "source.damaged_workbook at 0",
	} {
		want(t, reader(handMade(sheetStart+`<row><c><v>1</v></c>`+cell+`</row>`+sheetEnd, shared), rule.Connection{}, "b"), text)
	}
}

func TestTheSheetIsTheNamedOneOrTheFirstVisibleThatSuits(t *testing.T) {
	book := excelize.NewFile()
	fill(t, book, "Sheet1", []any{"Esportazione clienti"})
	fill(t, book, "Old", []any{"codice", "nome"}, []any{"hidden", "x"})
	fill(t, book, "Agenti", []any{"codice", "zona"}, []any{"A1", "Nord"})
	fill(t, book, "Clienti", []any{"Elenco"}, nil, []any{nil, "Codice", "Nome"}, []any{nil, "C1"}, nil, []any{nil, "C2", "Beta"})
	must(t, book.SetSheetVisible("Old", false))
	file := saved(t, book)

	want(t, reader(file, rule.Connection{}, "codice", "nome"), "C1¦", "C2¦Beta")
	want(t, reader(file, rule.Connection{DropLast: 1}, "codice", "nome"), "C1¦")
	want(t, reader(file, rule.Connection{Sheet: "OLD"}, "codice"), "hidden")
	want(t, reader(file, rule.Connection{Sheet: "Agenti", NoHeader: true}, "2"), "zona", "Nord")
	want(t, reader(file, rule.Connection{Sheet: "Agenti"}, "codice", "nome"), "source.missing_column at 1")
	want(t, reader(file, rule.Connection{Sheet: "Fornitori"}, "codice"), "source.missing_sheet at 0")

	sample, err := reader(file, rule.Connection{}).Sample(t.Context(), 1)
	if err != nil || len(sample.Sheets) != 4 || !slices.Equal(sample.Columns, []string{"codice", "zona"}) {
		t.Errorf("sample %+v, error %v", sample, err)
	}
}

func TestADamagedSheetIsNeverAShorterList(t *testing.T) {
	const row = `<row><c><v>1</v></c><c><v>777</v></c></row>`
	want(t, reader(handMade(sheetStart+row, ""), rule.Connection{}, "b"), "777", "source.damaged_workbook at 0")
	altered := strings.Replace(handMade(sheetStart+row+sheetEnd, ""), "777", "778", 1)
	want(t, reader(altered, rule.Connection{}, "b"), "source.damaged_workbook at 0")
}

func TestAWorkbookPastALimitIsRefused(t *testing.T) {
	long := strings.Repeat("x", limit.Cell+1)
	want(t, reader(handMade(sheetStart+`<row><c t="str"><v>`+long+`</v></c></row>`+sheetEnd, ""), rule.Connection{}, "a"), "source.cell_too_large at 2")
	want(t, reader(handMade(sheetStart+sheetEnd, "<si><t>"+strings.Repeat(long, 8)+"</t></si>"), rule.Connection{}, "a"), "source.workbook_cell_too_large at 0")
	want(t, reader(handMade(sheetStart+`<row><c r="XFD2"><v>1</v></c></row>`+sheetEnd, ""), rule.Connection{}, "a"), "source.too_many_columns at 2")

	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	_, err := archive.CreateRaw(&zip.FileHeader{Name: "xl/sheet.xml", UncompressedSize64: limit.Unpacked + 1})
	must(t, err)
	must(t, archive.Close())
	want(t, reader(file.String(), rule.Connection{}, "a"), "source.unpacked_too_large at 0")
}
