package table

import (
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/unicode"

	"nesso/engine/internal/source"
	"nesso/engine/report"
	"nesso/engine/rule"
)

func rewritten(t testing.TB, file string, conn rule.Connection, line int, code, value string) (string, error) {
	var out strings.Builder
	edit := source.Edit{Line: line, Identity: []source.Cell{{Text: code}}, Column: "NOTE", Value: source.Cell{Text: value}}
	err := reader(file, conn).Rewrite(t.Context(), &out, []string{"codice"}, []source.Edit{edit})
	return out.String(), err
}

func TestWriteBackLeavesEveryOtherByte(t *testing.T) {
	const odd = "sep=;\r\nCittà\n\ncodice;note;x\r\"C1\";\"a\nb\"; 3/4\"\r\nC2 ;OLD;\"\"\n;;\n;Totale\r\n\x1a"
	conn := rule.Connection{DropLast: 1}
	for value, spelt := range map[string]string{
		"più": "più", "NULL": `"NULL"`, "": "", `a;"b"`: `"a;""b"""`, "a\nb": "\"a\nb\"", "+39 040 5550100": "+39 040 5550100", "-4,20": "-4,20",
	} {
		for _, encode := range []func(string) string{
			func(text string) string { return text },
			func(text string) string { return "\uFEFF" + text },
			func(text string) string { return utf16File(text, unicode.BigEndian) },
		} {
			got, err := rewritten(t, encode(odd), conn, 7, "C2", value)
			if wanted := encode(strings.Replace(odd, "OLD", spelt, 1)); err != nil || got != wanted {
				t.Errorf("got %q, %v\nwant %q", got, err, wanted)
			}
		}
	}
	got, err := rewritten(t, "codice;note\n\xe8;\"\x80\"", rule.Connection{Encoding: "windows-1252"}, 2, "è", "ì")
	if err != nil || got != "codice;note\n\xe8;\"\xec\"" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestWriteBackRefusesWhatItCannotWriteFaithfully(t *testing.T) {
	const file = "codice;note\nC1;a\nC2;b;c\nC3;d\n"
	for _, c := range []struct {
		file, encoding    string
		line              int
		code, value, want string
	}{
		{file, "windows-1252", 2, "C1", "Łódź", "source.write_back_encoding"},
		{file, "", 2, "C1", "=1+1", "source.write_back_formula"},
		{file, "", 2, "C1", " -2+cmd|' /C calc'!A0", "source.write_back_formula"},
		{file, "", 2, "C3", "x", "source.write_back_row"},
		{file, "", 3, "C2", "x", "source.write_back_row"},
		{file, "", 9, "C1", "x", "source.write_back_row"},
		{file + "C4;\x87\x90\n", "shift_jis", 2, "C1", "x", "source.write_back_irreversible"},
		{saved(t, excelize.NewFile()), "", 2, "C1", "x", "source.write_back_workbook"},
	} {
		got, err := rewritten(t, c.file, rule.Connection{Encoding: c.encoding}, c.line, c.code, c.value)
		if err == nil || report.Explain(err).Code != c.want || got != "" {
			t.Errorf("%q at line %d: wrote %q with %v, want %s", c.value, c.line, got, err, c.want)
		}
	}
}
