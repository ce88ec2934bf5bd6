package table

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"nesso/engine/internal/source"
	"nesso/engine/internal/source/table/limit"
	"nesso/engine/report"
	"nesso/engine/rule"
)

func reader(file string, conn rule.Connection, columns ...string) *Reader {
	return NewReader(strings.NewReader(file), int64(len(file)), conn, columns)
}

func readAll(t testing.TB, r *Reader) (rows []source.Row, last error) {
	for row, err := range r.Rows(t.Context()) {
		if last = err; err == nil {
			row.Cells, row.All = slices.Clone(row.Cells), slices.Clone(row.All)
			rows = append(rows, row)
		}
	}
	return rows, last
}

// outcome spells each row as its cells, or its flaw, and ends with the fault and its line.
func outcome(t testing.TB, r *Reader) (got []string) {
	t.Helper()
	rows, err := readAll(t, r)
	for _, row := range rows {
		var texts []string
		for _, cell := range row.Cells {
			texts = append(texts, cell.Text)
		}
		if row.Flaw != nil {
			texts = []string{row.Flaw.Code}
		}
		got = append(got, strings.Join(texts, "¦"))
	}
	if fault, ok := errors.AsType[source.Fault](err); ok {
		return append(got, fmt.Sprint(fault.Message.Code, " at ", fault.Line))
	} else if err != nil {
		t.Fatalf("not a Fault: %v", err)
	}
	return got
}

func want(t *testing.T, r *Reader, rows ...string) {
	t.Helper()
	if diff := cmp.Diff(rows, outcome(t, r)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func utf16File(text string, order unicode.Endianness) string {
	file, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
	return file
}

var ordinaryFiles = map[string]string{
	"semicolons":           "codice;città\nC1;Forlì, FC\nC2;\n",
	"commas":               "codice,città\nC1,\"Forlì, FC\"\nC2,\n",
	"spaces after commas":  "codice, città\nC1, \"Forlì, FC\" \nC2, \n",
	"tabs":                 "codice\tcittà\nC1\tForlì, FC\nC2\t\n",
	"bars":                 "codice|città\nC1|Forlì, FC\nC2|\n",
	"all quoted":           `"codice";"città"` + "\n" + `"C1";"Forlì, FC"` + "\n" + `"C2";""`,
	"hint line":            "sep=;\ncodice;città\nC1;Forlì, FC\nC2;\n",
	"unusual hint":         "\uFEFFSEP=§\r\ncodice§città\r\nC1§Forlì, FC\r\nC2§\r\n",
	"utf-8 mark":           "\uFEFF\"codice\";città\nC1;Forlì, FC\nC2;\n",
	"utf-16 little-endian": utf16File("codice\tcittà\r\nC1\tForlì, FC\r\nC2\t\r\n", unicode.LittleEndian),
	"utf-16 big-endian":    utf16File("codice;città\nC1;Forlì, FC\nC2;\n", unicode.BigEndian),
	"bare CR":              "codice;città\rC1;Forlì, FC\rC2;\r",
	"mixed line ends":      "codice;città\r\r\nC1;Forlì, FC\nC2;",
	"titles":               "Elenco clienti, marzo\n\nStampato il;03/03/2026\n;\ncodice;città\nC1;Forlì, FC\nC2;\n",
	"padded title":         "Elenco clienti;\ncodice;città\nC1;Forlì, FC\nC2;\n",
	"header spelling":      " CODICE ;\"Citta\u0300\n\"\nC1;Forlì, FC\nC2;\n",
	"empty first column":   ";codice;città\n;C1;Forlì, FC\n;C2;\n",
	"blank rows":           "\n;\ncodice;città\n;;;\nC1;Forlì, FC\n \n\"\";\nC2;\n;\n\n",
	"separator ends all":   "codice;città;\nC1;Forlì, FC;\nC2;;\n",
	"separator ends rows":  "codice;città\nC1;Forlì, FC;\nC2;;\n",
	"separator ends names": "codice;città;\nC1;Forlì, FC\nC2;\n",
	"files joined":         "codice;città\nC1;Forlì, FC\n\uFEFF\"CODICE\";Città\nC2;\n",
	"ctrl-z":               "codice;città\r\nC1;Forlì, FC\r\nC2;\r\n\x1a",
	"ctrl-z on last row":   "codice;città\r\nC1;Forlì, FC\r\nC2;\x1a",
}

func TestEveryOrdinaryWayToSaveAListGivesTheSameRows(t *testing.T) {
	for name, file := range ordinaryFiles {
		t.Run(name, func(t *testing.T) {
			want(t, reader(file, rule.Connection{}, "città", "codice"), "Forlì, FC¦C1", "¦C2")
			sample, err := reader(file, rule.Connection{}).Sample(t.Context(), 5)
			if err != nil || !slices.EqualFunc(sample.Columns, []string{"codice", "città"}, source.SameColumn) || len(sample.Rows) != 2 {
				t.Errorf("sample %+v, error %v", sample, err)
			}
		})
	}
}

var awkwardFiles = []struct {
	name, rows string
	want       []string
}{
	{"header only", "", nil},
	{"null words and zeros", "00184;NA;None\n", []string{"00184¦NA¦None"}},
	{"zeros kept for Excel", `="00184";=A1;="x"`, []string{`00184¦=A1¦="x"`}},
	{"inch mark", "C1;Tubo 3/4\";x\nC2;Tubo 1/2\";y\n", []string{`C1¦Tubo 3/4"¦x`, `C2¦Tubo 1/2"¦y`}},
	{"quoted words", `C1;"Da Mario" snc;"A" e "B"`, []string{`C1¦"Da Mario" snc¦"A" e "B"`}},
	{"quotes not doubled", `"C1";"Bar "Da Mario"";"3/4" zincato"`, []string{`C1¦Bar "Da Mario"¦3/4" zincato`}},
	{"doubled quotes", `C1;"a ""b""; c";""""`, []string{`C1¦a "b"; c¦"`}},
	{"line breaks in a cell", "C1;\"riga 1\r\n\nriga 2\";x\nC2;b;y\n", []string{"C1¦riga 1\r\n\nriga 2¦x", "C2¦b¦y"}},
	{"a note that has separators", "C1;a;\"orari:\nlun; mar; mer\"\n", []string{"C1¦a¦orari:\nlun; mar; mer"}},
	{"quote never closed", "C1;a;x\nC2;\"Da Mario;y\nC3;Beta;z\n", []string{"C1¦a¦x", "source.open_quote at 3"}},
	{"quote closed by a later cell", "C2;\"Da Mario;y\nC3;\"Beta\";z\n", []string{"source.open_quote at 2"}},
	{"quote closed by an inch mark", "C2;\"Da Mario;y\nC3;Tubo 3/4\";z\n", []string{"source.open_quote at 2"}},
	{"quote closed in another column", "C2;\"Da Mario;y\nC3;Tubo;3/4\"\nC4;a;b\n", []string{"source.open_quote at 2"}},
	{"quote closed rows later", "C2;\"Da Mario;y\nAB;a;\"\"\nCD;Tubo 3/4\";z\n", []string{"source.open_quote at 2"}},
	{"quote open on its line", "C2;\"Da Mario;\"Roma\"\n", []string{"source.open_quote at 2"}},
	{"stray separator", "C1;a;x\nC2;Via Roma; 5;y\nC3;c;z\n", []string{"C1¦a¦x", "source.too_many_cells", "C3¦c¦z"}},
	{"stray separator before an empty cell", "C1;Via Roma; 5;\nC2;b;y\n", []string{"source.too_many_cells", "C2¦b¦y"}},
	{"stray separator where rows end in one", "C1;a;x;\nC2;b;c;y\nC3;c;z;\n", []string{"C1¦a¦x", "source.too_many_cells", "C3¦c¦z"}},
	{"row typed without the last separator", "C1;a;x;\nC2;b;y;\nC3;c;z\n", []string{"C1¦a¦x", "C2¦b¦y", "C3¦c¦z"}},
	{"cut before the last separator", "C1;a;x;\nC2;b;y;\nC3;c;Trie", []string{"C1¦a¦x", "C2¦b¦y", "source.cut_short at 4"}},
	{"short row", "C1;a\nC2;b;y\n", []string{"source.too_few_cells", "C2¦b¦y"}},
	{"short last line", "C1;a;x\nC2;b\n\n", []string{"C1¦a¦x", "source.cut_short at 3"}},
	{"header again in another order", "C1;a;x\nnome;codice;note\nb;C2;y\n", []string{"C1¦a¦x", "source.header_changes at 3"}},
	{"a row that starts like the header", "codice;a;x\n", []string{"codice¦a¦x"}},
	{"invalid bytes", "C1;a;x\nC2;Forl\xec;y\n", []string{"C1¦a¦x", "source.wrong_encoding at 3"}},
	{"character lost earlier", "C1;Forl\uFFFD;x\nC2;b;y\n", []string{"source.lost_character", "C2¦b¦y"}},
	{"marks for nothing", "C1;NULL;\\N\nC2;\"NULL\";\"\\N\"\nC3;Null;NULL  \nC4;NULLA;\\n\n", []string{"C1¦¦", `C2¦NULL¦\N`, "C3¦Null¦", `C4¦NULLA¦\n`}},
	{"backslash quotes", `"C1";"Bar \"Sole\" snc";"\"Luna\""`, []string{`C1¦Bar "Sole" snc¦"Luna"`}},
	{"backslash quote before a separator", `C1;"Tubo 3/4\"; zincato";x`, []string{`C1¦Tubo 3/4"; zincato¦x`}},
	{"backslash quote at the end", "C1;\"Tubo 3/4\\\"\";x\nC2;b;\"y\"\n", []string{`C1¦Tubo 3/4"¦x`, "C2¦b¦y"}},
	{"backslash quotes over two lines", "C1;\"Bar \\\"Sole\\\"\nsnc\";x\nC2;b;y\n", []string{"C1¦Bar \"Sole\"\nsnc¦x", "C2¦b¦y"}},
	{"backslashes escaped too", `C1;"\"a\" in C:\\dati";"\"b\" in \\server\dati"`, []string{`C1¦"a" in C:\dati¦"b" in \\server\dati`}},
	{"paths", `C1;"C:\dati\";"\\server\dati\"`, []string{`C1¦C:\dati\¦\\server\dati\`}},
	{"a path beside backslash quotes", `C1;"C:\dati\";"Bar \"Sole\""`, []string{`C1¦C:\dati\¦Bar "Sole"`}},
	{"a path in doubled quotes", `C1;"apri ""C:\dati\"" ora";x`, []string{`C1¦apri "C:\dati\" ora¦x`}},
	{"a path in a short row", "C1;\"C:\\dati\\\"\nC2;\"b\";\"y\"\n", []string{"source.too_few_cells", "C2¦b¦y"}},
	{"inch mark not doubled", "C1;\"Tubo 3/4\"\";x\nC2;b;\"Tubo 1/2\"\"\nC3;c;z\n", []string{`C1¦Tubo 3/4"¦x`, `C2¦b¦Tubo 1/2"`, "C3¦c¦z"}},
	{"inch marks among quoted cells", "\"C1\";\"Tubo; 3/4\"\";\"\"\n\"C2\";\"24\"\";\"2\"\"\n", []string{`C1¦Tubo; 3/4"¦`, `C2¦24"¦2"`}},
	{"inch mark before a bare one", "C1;a;\"Tubo 3/4\"\"\nC2;b;Tubo 1/2\"\n", []string{`C1¦a¦Tubo 3/4"`, `C2¦b¦Tubo 1/2"`}},
	{"doubled inch mark before a line break", "C1;a;\"Tubo 3/4\"\"\nzincato\"\n", []string{"C1¦a¦Tubo 3/4\"\nzincato"}},
	{"cut after a doubled quote", `C1;a;"disse ""`, []string{"source.open_quote at 2"}},
	{"null padding", "C1\x00;\"Alfa\x00\x00\";\x00\x00\nC2;\"b\"\x00;y\x00 \x00\r\n\x00\x00", []string{"C1¦Alfa¦", "C2¦b¦y"}},
	{"a hole", "C1;Al\x00\x00ta;x\n", []string{"source.not_text at 2"}},
	{"rest never written", "C1;a;x\n" + strings.Repeat("\x00", 512), []string{"C1¦a¦x", "source.not_text at 3"}},
}

func TestAwkwardRowsAreKeptOrRefusedButNeverShifted(t *testing.T) {
	for _, c := range awkwardFiles {
		t.Run(c.name, func(t *testing.T) {
			want(t, reader("codice;nome;note\n"+c.rows, rule.Connection{}, "codice", "nome", "note"), c.want...)
		})
	}
}

func TestFilesThatCannotBeUsed(t *testing.T) {
	for file, fault := range map[string]string{
		"":                                  "source.empty_file at 0",
		"\uFEFF\r\n;;\r\n":                  "source.empty_file at 0",
		"\xD0\xCF\x11\xE0\xA1\xB1":          "source.damaged_workbook at 0",
		"PK\x03\x04 cut":                    "source.damaged_workbook at 0",
		"\x01\x8b\x00\x08\x00":              "source.not_text at 1",
		"c\x00o\x00d\x00":                   "source.not_text at 1",
		"codice;note;NOTE\nC1;a;b\n":        "source.duplicate_column at 1",
		"Titolo\ncodice;nome\nC1;a\n":       "source.missing_column at 2",
		"codice;note;citt\xe0\nC1;a;b\n":    "source.wrong_encoding at 1",
		"C1;a\ncodice;note\nD1;b\n":         "source.rows_above_header at 2",
		"\xff\xfec\x00\n\x00\x00\xd8a\x00b": "source.wrong_encoding at 2",
	} {
		want(t, reader(file, rule.Connection{}, "codice", "note"), fault)
	}
}

func TestMessagesNameWhatToFix(t *testing.T) {
	for file, words := range map[string][]string{
		"codice;ragione;cap\nC1;a;b\n": {`"nome"`, `"codice", "ragione", "cap"`},
		"codice;nome\nC1;Forl\xec\n":   {" 2 ", "encoding", "windows-1252"},
		"codice;nome\nC1;a\nSaluti\n":  {" 3", "drop_last"},
	} {
		_, err := readAll(t, reader(file, rule.Connection{}, "codice", "nome"))
		for _, language := range []report.Language{report.English, report.Italian} {
			for _, word := range words {
				if text := report.Explain(err).In(language); !strings.Contains(text, word) {
					t.Errorf("%q lacks %q", text, word)
				}
			}
		}
	}
}

func TestSettings(t *testing.T) {
	for name, c := range map[string]struct {
		conn rule.Connection
		file string
		want []string
	}{
		"code page":              {rule.Connection{Encoding: "windows-1252"}, "1;2\nForl\xec;5 \x80\n", []string{"Forlì¦5 €"}},
		"byte outside it":        {rule.Connection{Encoding: "windows-1252"}, "1;2\na;\x81\n", []string{"source.wrong_encoding at 2"}},
		"DOS code page":          {rule.Connection{Encoding: "cp850"}, "1;2\nForl\x8d;b\n", []string{"Forlì¦b"}},
		"the mark wins":          {rule.Connection{Encoding: "windows-1252"}, "\uFEFF1;2\nForlì;b\n", []string{"Forlì¦b"}},
		"separator":              {rule.Connection{Separator: ",", NoHeader: true}, "a;1,b\n", []string{"a;1¦b"}},
		"separator over hint":    {rule.Connection{Separator: "tab"}, "sep=;\n1\t2\na\tb\n", []string{"a¦b"}},
		"NULL is text":           {rule.Connection{NullIsText: true}, "1;2\nNULL;\\N\n", []string{`NULL¦\N`}},
		"no header":              {rule.Connection{NoHeader: true}, "1;4,20\n2;5,50\n", []string{"1¦4,20", "2¦5,50"}},
		"no header, stray cell":  {rule.Connection{NoHeader: true}, "a;b;c\nd;e\n", []string{"source.too_many_cells", "d¦e"}},
		"no header, cut short":   {rule.Connection{NoHeader: true}, "a;b;c\nd;e", []string{"a¦b", "source.cut_short at 2"}},
		"no header, too narrow":  {rule.Connection{NoHeader: true}, "a\nb\n", []string{"source.missing_column at 0"}},
		"totals":                 {rule.Connection{DropLast: 2}, "1;2\na;1\nb;2\nc;3\n\n;6\nFine\n\n", []string{"a¦1", "b¦2", "c¦3"}},
		"nothing but the totals": {rule.Connection{DropLast: 3}, "1;2\n;0\n", nil},
	} {
		t.Run(name, func(t *testing.T) { want(t, reader(c.file, c.conn, "1", "2"), c.want...) })
	}
}

func TestAnUnknownEncodingIsNotTheFilesFault(t *testing.T) {
	_, err := readAll(t, reader("a\n", rule.Connection{Encoding: "klingon"}, "a"))
	if !errors.Is(err, report.Say("source.unknown_encoding")) || isFault(err) {
		t.Errorf("error = %v", err)
	}
}

func TestOneColumnIsNotSplitAtItsCommas(t *testing.T) {
	const file = "nome\nRossi, Bianchi snc\nAlfa\nBeta\n"
	want(t, reader(file, rule.Connection{}, "nome"), "Rossi, Bianchi snc", "Alfa", "Beta")
	if sample, _ := reader(file, rule.Connection{}).Sample(t.Context(), 1); !slices.Equal(sample.Columns, []string{"nome"}) {
		t.Errorf("columns %q", sample.Columns)
	}
}

func TestLinesCountAsInAnEditor(t *testing.T) {
	rows, _ := readAll(t, reader("sep=;\r\nTitolo\r\n\r\na;b\r\n1;\"x\r\ny\"\r\n\r\n2;z\r\n", rule.Connection{}, "a"))
	if len(rows) != 2 || rows[0].Line != 5 || rows[1].Line != 8 {
		t.Errorf("rows = %+v, want them at 5 and 8", rows)
	}
}

func TestALineBreakSplitBetweenTwoReadsIsOne(t *testing.T) {
	set, _ := reader("", rule.Connection{}).charset("")
	s := newScanner(iotest.OneByteReader(strings.NewReader("a\r\nb\r\n")), set, ";", false, 0)
	var rec record
	if err := errors.Join(s.next(&rec), s.next(&rec)); err != nil || rec.line != 2 || rec.raw != "b" {
		t.Errorf("record %+v, error %v", rec, err)
	}
}

func TestInputPastALimitIsRefused(t *testing.T) {
	cell := strings.Repeat("x", limit.Cell)
	for rows, fault := range map[string]string{
		cell + "y;1\n":                            "source.cell_too_large at 2",
		"1;\"" + strings.Repeat(cell+"\n", 8):     "source.open_quote_or_large at 2",
		strings.Repeat(cell+";", 9):               "source.row_too_large at 2",
		strings.Repeat("x;", limit.Columns) + "x": "source.too_many_columns at 2",
	} {
		want(t, reader("a;b\n"+rows, rule.Connection{}, "a"), fault)
	}
	want(t, reader("a;b\n1;\""+cell+"\n"+cell+"\"\n2;b\n", rule.Connection{}, "a"), "1", "2")
	want(t, NewReader(nil, limit.File+1, rule.Connection{}, nil), "source.file_too_large at 0")
}

type failingAt struct {
	io.ReaderAt
	from int64
}

func (f failingAt) ReadAt(p []byte, offset int64) (int, error) {
	if offset >= f.from {
		return 0, io.ErrClosedPipe
	}
	return f.ReaderAt.ReadAt(p, offset)
}

func TestAReadThatFailsHalfWayIsAnErrorNotAShorterList(t *testing.T) {
	file := "a;b\n" + strings.Repeat("1;some text\n", 50000)
	rows, err := readAll(t, NewReader(failingAt{strings.NewReader(file), 200000}, int64(len(file)), rule.Connection{}, []string{"b"}))
	if !errors.Is(err, io.ErrClosedPipe) || rows[len(rows)-1].Cells[0].Text != "some text" {
		t.Errorf("error = %v, after %+v", err, rows[len(rows)-1])
	}
}
