package table

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"nesso/engine/internal/source"
	"nesso/engine/internal/source/table/limit"
	"nesso/engine/internal/source/table/tabletest"
	"nesso/engine/report"
	"nesso/engine/rule"
)

var workbookFormats = map[string]func(tabletest.Book) string{"xlsx": tabletest.XLSX, "xls": tabletest.XLS, "ods": tabletest.ODS}

func TestANumberIsTheCodeThatItsFormatShowsButNoAmount(t *testing.T) {
	for _, c := range []struct {
		value               float64
		format, shown, want string
	}{
		{12, `"C"0000`, "C0012", "C0012"},
		{12, `\C\L\I\-00000`, "CLI-00012", "CLI-00012"},
		{123456, `"C"0000`, "C123456", "C123456"},
		{10203, `00"."00"."00`, "01.02.03", "01.02.03"},
		{12, `0000"/A"`, "0012/A", "0012/A"},
		{12, `"Days "0`, "Days 12", "Days 12"},
		{1234567897, `"IT"00000000000`, "IT01234567897", "IT01234567897"},
		{405550100, `000\ 0000000`, "040 5550100", "040 5550100"},
		{5550100, `[<=9999999]###\-####;\(###\)\ ###\-####`, "555-0100", "555-0100"},
		{184, `00000`, "00184", "00184"},
		{1234, `#,##0`, "1.234", "1234"},
		{12, `0.00`, "12,00", "12"},
		{12, `0\ "€"`, "12 €", "12"},
		{12, `"EUR "0`, "EUR 12", "12"},
		{12, `0"%"`, "12%", "12"},
		{-12, `0;\(0\)`, "(12)", "-12"},
		{0.225, `0.00%`, "22,50%", "22.5%"},
	} {
		cell := tabletest.Cell{Value: c.value, Format: c.format, Shown: c.shown}
		book := tabletest.OneSheet(append(tabletest.Texts("a;b"), []tabletest.Cell{{Shown: "x"}, cell}))
		for name, save := range workbookFormats {
			if got := outcome(t, reader(save(book), rule.Connection{}, "b")); !slices.Equal(got, []string{c.want}) {
				t.Errorf("%v as %s in %s: got %q, want %q", c.value, c.format, name, got, c.want)
			}
		}
	}
}

func TestATimeShowsItsHourUnlessItsFormatCountsPastADay(t *testing.T) {
	for format, wanted := range map[string]string{"h:mm": "12:00:00", "[h]:mm": "60:00:00"} {
		book := tabletest.OneSheet(append(tabletest.Texts("a;b"), []tabletest.Cell{{Shown: "x"}, {Value: 2.5, Format: format}}))
		want(t, reader(tabletest.XLS(book), rule.Connection{}, "b"), wanted)
	}
}

func TestAFormulaUnderItsOldRecordNumberIsRead(t *testing.T) {
	file := tabletest.BIFF(tabletest.OneSheet(append(tabletest.Texts("a;b"), []tabletest.Cell{{Shown: "x"}, {Value: 3.0, Formula: true}})))
	at := regexp.MustCompile("(?s)\x06\x00.\x00\x01\x00\x01\x00").FindStringIndex(file)[0] // the record of B2
	want(t, reader(file[:at]+"\x06\x04"+file[at+2:], rule.Connection{}, "b"), "3")
}

func TestOtherSheetsWithTheColumnsAreMentionedUntilOneIsChosen(t *testing.T) {
	book := tabletest.Book{Sheets: []tabletest.Sheet{
		{Name: "Agenti", Rows: tabletest.Texts("codice;zona", "A1;Nord")},
		{Name: "Vecchi", Rows: tabletest.Texts("codice;nome", "V1;x"), Hidden: true},
		{Name: "Italia", Rows: tabletest.Texts("codice;nome", "C1;Alfa")},
		{Name: "Modello", Rows: tabletest.Texts("codice;nome")},
		{Name: "Estero", Rows: tabletest.Texts("Elenco", "", "nome;paese;codice", "Beta;AT;C2")},
	}}
	for name, save := range workbookFormats {
		r := reader(save(book), rule.Connection{}, "codice", "nome")
		want(t, r, "C1¦Alfa")
		if notes := r.Notes(); len(notes) != 1 || notes[0].Args["sheet"] != "Italia" || notes[0].Args["others"] != `"Estero"` {
			t.Errorf("%s: notes %+v", name, notes)
		}
		r = reader(save(book), rule.Connection{Sheet: "Estero"}, "codice", "nome")
		if want(t, r, "C2¦Beta"); r.Notes() != nil {
			t.Errorf("%s: notes %+v", name, r.Notes())
		}
	}
}

func TestAFileCutAnywhereIsNeverAShorterList(t *testing.T) {
	book := tabletest.OneSheet(tabletest.Texts("a;b", "1;x", "2;y", "3;z"))
	for _, file := range []string{tabletest.XLS(book), tabletest.BIFF(book), tabletest.ODS(book), tabletest.HTML(book)} {
		for end := 1; end < len(file); end += 1 + len(file)/150 {
			if rows, err := readAll(t, reader(file[:end], rule.Connection{}, "a", "b")); err == nil && len(rows) != 3 {
				t.Fatalf("%.20q cut at %d gives %d rows", file, end, len(rows))
			}
		}
	}
}

func TestOtherKindsOfFileAreRefusedByName(t *testing.T) {
	for kind, file := range map[string]string{
		"PDF":            "%PDF-1.7\n1 0 obj\n",
		".dbf":           "\x03\x7e\x0c\x1d\x02\x00\x00\x00\x61\x00",
		"Word":           tabletest.Compound("WordDocument", ""),
		"Excel 5.0/95":   tabletest.Compound("Book", ""),
		"password":       tabletest.Compound("EncryptedPackage", ""),
		"a password":     tabletest.Compound("Workbook", string(slices.Concat(tabletest.Record(0x0809, uint16(0x0600)), tabletest.Record(0x002F)))),
		".xlsb":          tabletest.Zip("_rels/.rels", "", "xl/workbook.bin", ""),
		".odt":           tabletest.Zip("content.xml", "<office:text/>"),
		"ZIP":            tabletest.Zip("clienti.csv", "a;b\n"),
		"Excel 2003 XML": `<?xml version="1.0"?><Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet"><Table>`,
		"XML":            utf16File(`<?xml version="1.0"?><clienti/>`, unicode.LittleEndian),
		"JSON":           `[{"a": 1}]`,
		"gzip":           "\x1f\x8b\x08\x00\x00",
		"no table":       "<!DOCTYPE html><html><body>Sessione scaduta</body></html>",
	} {
		if _, err := readAll(t, reader(file, rule.Connection{}, "a")); !isFault(err) || !strings.Contains(report.Explain(err).In(report.English), kind) {
			t.Errorf("%s: %v", kind, err)
		}
	}
	want(t, reader("ID;PIVA\nC;1\n", rule.Connection{}, "id"), "C")
	want(t, reader("<codice>;<nome>\nC1;<b>Alfa</b>\n", rule.Connection{}, "<codice>"), "C1")
}

const (
	pageHeader = "<tr><th>codice</th><th>città</th></tr>"
	pageRows   = "<tr><td>C1</td><td>Forlì &amp; FC</td></tr><tr><td>C2</td><td>&nbsp;</td></tr>"
	pageTable  = "<table>" + pageHeader + pageRows + "</table>"
)

var latin1 = strings.NewReplacer("à", "\xe0", "ì", "\xec")

var ordinaryPages = map[string]string{
	"a bare table":   "\r\n" + pageTable,
	"no end tags":    "<HTML><TABLE><TR><TD>codice<TD>citt&agrave;<TR><TD>C1<TD>Forl&#236;\n  &amp; FC<TR><TD>C2</TD></HTML>",
	"marked up":      "<div><style>td{}</style><table><thead>" + pageHeader + "</thead><tr><td><b>C</b>1<!-- x --></td><td><p>Forlì &amp; <i>FC</i></p><script>x</script></td><tr><td>C2</table>",
	"declared":       latin1.Replace(`<meta http-equiv=Content-Type content="text/html; charset=windows-1252">` + pageTable),
	"utf-16":         utf16File("<html><meta charset=unicode>"+pageTable, unicode.LittleEndian),
	"xhtml":          `<?xml version="1.0" encoding="utf-8"?><html>` + pageTable + "</html>",
	"a title table":  "<table><tr><td>Elenco clienti</td></tr></table>" + pageTable,
	"inside a frame": "<table><tr><td>Elenco</td></tr><tr><td>" + pageTable + "</td></tr></table>",
	"a table a page": "<table>" + pageHeader + strings.Replace(pageRows, "</tr>", "</tr></table><hr><table>"+pageHeader, 1) + "</table>",
	"header apart":   "<table>" + pageHeader + "</table><table>" + pageRows + "</table>",
}

func TestEveryOrdinaryPageGivesTheSameRows(t *testing.T) {
	for name, page := range ordinaryPages {
		t.Run(name, func(t *testing.T) {
			want(t, reader(page, rule.Connection{}, "codice", "città"), "C1¦Forlì & FC", "C2¦")
		})
	}
	for _, page := range []string{latin1.Replace(pageTable), latin1.Replace("<meta charset=utf-8>" + pageTable)} {
		want(t, reader(page, rule.Connection{}, "città"), "source.wrong_encoding at 1")
		want(t, reader(page, rule.Connection{Encoding: "windows-1252"}, "città"), "Forlì & FC", "")
	}
}

func odsRows(rows string) string {
	const header = `<table-row><table-cell><p>a</p></table-cell><table-cell><p>b</p></table-cell></table-row>`
	return tabletest.ODSOf(`<table name="S">` + header + rows + `</table>`)
}

var odsOddities = map[string][]string{
	`<table-row number-rows-repeated="2"><table-cell number-columns-repeated="2"><p>x</p></table-cell></table-row>`:                        {"x¦x", "x¦x"},
	`<table-row><table-cell><annotation><p>a remark</p></annotation><p>x<s c="2"/><span>y</span></p></table-cell></table-row>`:             {"x  y¦"},
	`<table-row><table-cell value-type="time" time-value="PT08H30M00S"/><table-cell formula="1/0"><p>Err:503</p></table-cell></table-row>`: {"08:30:00¦Err:503"},
	`<table-row><table-cell><p>x</p></table-cell><table-cell formula="1+1"/></table-row>`:                                                  {"source.formula_not_computed"},
	`<table-row><table-cell number-columns-repeated="999999999"><p>x</p></table-cell></table-row>`:                                         {"source.too_many_columns at 2"},
	`<table-row number-rows-repeated="999999999"><table-cell><p>x</p></table-cell></table-row>`:                                            {"source.too_many_repeats at 2"},
}

func TestWhatLibreOfficeStoresOnceIsReadInFullUpToALimit(t *testing.T) {
	for rows, wanted := range odsOddities {
		want(t, reader(odsRows(rows), rule.Connection{}, "a", "b"), wanted...)
	}
}

func TestEveryFormatIsUnderTheSizeLimits(t *testing.T) {
	huge := strings.Repeat("x", limit.Cell+1)
	for _, save := range []func(tabletest.Book) string{tabletest.XLSX, tabletest.ODS, tabletest.HTML} {
		file := save(tabletest.OneSheet(tabletest.Texts("a;b", "1;"+huge)))
		want(t, reader(file, rule.Connection{}, "a"), "1")
		want(t, reader(file, rule.Connection{}, "b"), "source.cell_too_large at 2")
	}
	wide := tabletest.OneSheet(tabletest.Texts("a;b", strings.Repeat(";", limit.Columns)+"x"))
	for _, format := range tabletest.Formats {
		if got := outcome(t, reader(format.Save(wide), rule.Connection{}, "a")); !strings.HasPrefix(got[0], "source.too_many_columns") {
			t.Errorf("%s: %q", format.File, got)
		}
	}
	for _, start := range []string{"\xD0\xCF\x11\xE0", "<table>"} {
		want(t, NewReader(strings.NewReader(start), limit.Whole+1, rule.Connection{}, nil), "source.file_too_large at 0")
	}
	want(t, reader(odsRows(`<table-row><table-cell><p><s c="999999999"/></p></table-cell></table-row>`), rule.Connection{}, "a"), "source.row_too_large at 2")
	want(t, reader(tabletest.ODSOf(strings.Repeat(`<table name="S"/>`, limit.Sheets+1)), rule.Connection{}, "a"), "source.too_many_sheets at 0")
}

func TestACellKeepsWhatTheFirstReleaseReadInIt(t *testing.T) {
	rows := append(tabletest.Texts("a;b;c"),
		[]tabletest.Cell{{Shown: "Udine", Down: 1}, {Shown: "x"}, {Shown: "y"}},
		[]tabletest.Cell{{Covered: true}, {Value: 12.0, Format: `"C"0000`}, {Shown: "NULL"}})
	for file, wanted := range map[string][]source.Cell{
		tabletest.XLSX(tabletest.OneSheet(rows)): {
			{Text: "Udine", Earlier: source.EarlierBlank}, {Text: "C0012", Exact: "12", Kind: source.Number, Earlier: "12"}, {Earlier: "NULL"},
		},
		"a;b;c\n" + `"Bar \"Sole\" snc";\N;"NULL"`: {{Text: `Bar "Sole" snc`, Earlier: `"Bar \"Sole\" snc"`}, {Earlier: `\N`}, {Text: "NULL"}},
	} {
		got, err := readAll(t, reader(file, rule.Connection{}, "a", "b", "c"))
		must(t, err)
		if diff := cmp.Diff(wanted, got[len(got)-1].Cells); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	}
}
