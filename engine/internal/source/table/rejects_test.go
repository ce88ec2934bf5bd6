package table

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/xuri/excelize/v2"
	"pgregory.net/rapid"

	"nesso/engine/rule"
)

func exported(t testing.TB, rows ...Reject) string {
	var file strings.Builder
	must(t, WriteRejects(&file, rows))
	return file.String()
}

func TestTheExportHasEveryColumnAndOpensInExcel(t *testing.T) {
	got := exported(t,
		Reject{[]string{"codice", "tel", "note", "note"}, []string{"00184", "+39040", "=1+1", "a;b,@c"}, "a.csv", 5, "name", "Manca il nome.", "x01"},
		Reject{[]string{"prezzo", "CODICE", "nesso_line"}, []string{"4,2", "17", "9"}, "-b.csv", 2, "", "No.", ""},
	)
	wanted := "\uFEFFcodice;tel;note;note;prezzo;nesso_file;nesso_line;nesso_field;nesso_reason;nesso_stamp\r\n" +
		"'00184;'+39040;'=1+1;\"a;b,'@c\";;a.csv;5;name;Manca il nome.;x01\r\n" +
		"17;;;;4,2;'-b.csv;2;;No.;\r\n"
	if diff := cmp.Diff(wanted, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func checkReadsBack(t testing.TB, text string) {
	t.Helper()
	file := exported(t, Reject{Header: []string{"-a", "b"}, Cells: []string{text, text}, Line: 1})
	r := reader(file, rule.Connection{}, "-a", "b")
	if got := outcome(t, r); !slices.Equal(got, []string{text + "¦" + text}) || !r.Partial() {
		t.Fatalf("%q came back as %q from %q", text, got, file)
	}
}

func TestAnExportedCellReadsBackAsItWas(t *testing.T) {
	for seed := range 1500 {
		checkReadsBack(t, rapid.StringOfN(rapid.RuneFrom([]rune("''=+-@ \t\r\n\";,,a001E/\x1a\uFEFF")), 0, 7, -1).Example(seed))
	}
	checkReadsBack(t, `="00184"`)
}

func TestAnExportIsReadWhateverTheSettings(t *testing.T) {
	conn := rule.Connection{NoHeader: true, DropLast: 1, Separator: "|", Encoding: "windows-1252", Sheet: "Clienti"}
	book := excelize.NewFile()
	fill(t, book, "Sheet1", []any{"1", "2", "nesso_reason"}, []any{"'007", "Forlì", "No."})
	for _, file := range []string{
		exported(t, Reject{Header: []string{"1", "2"}, Cells: []string{"007", "Forlì"}}),
		"1,2,nesso_reason\r\n'007,Forl\xec,No.\r\n", // saved again by an English Excel
		saved(t, book),
	} {
		r := reader(file, conn, "1", "2")
		if want(t, r, "007¦Forlì"); !r.Partial() {
			t.Errorf("%.40q is taken for the whole list", file)
		}
	}
}

func TestAnExportUnderATitleIsStillPartial(t *testing.T) {
	r := reader("Da correggere\n\na;nesso_line\n'-5;3\n", rule.Connection{DropLast: 1}, "a")
	if want(t, r, "-5"); !r.Partial() {
		t.Error("taken for the whole list")
	}
}

func TestAFlawedRowKeepsItsSurplusAndStaysRejectedUntilCorrected(t *testing.T) {
	original := reader("a;b;c\n1;Via Roma; 5;Udine\n2;x\n3;y;z\n4;y;z\n", rule.Connection{}, "a")
	rows, err := readAll(t, original)
	must(t, err)
	var rejects []Reject
	for _, row := range rows[:3] {
		rejects = append(rejects, Reject{Header: original.Header(), Cells: row.All})
	}
	file := exported(t, rejects...)
	want(t, reader(file, rule.Connection{}, "a", "c"), "source.not_corrected", "source.not_corrected", "3¦z")
	corrected := strings.Replace(file, "Via Roma;' 5;;0;;;;Udine", "Via Roma 5;Udine;;0;;;;", 1)
	want(t, reader(corrected, rule.Connection{}, "a", "c"), "1¦Udine", "source.not_corrected", "3¦z")
}
