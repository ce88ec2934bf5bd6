package table

import (
	"fmt"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"nesso/engine/internal/source/table/tabletest"
	"nesso/engine/rule"
)

var benchColumns = []string{"codice", "ragione sociale", "città", "partita iva", "telefono", "note"}

func benchmarkRows(b *testing.B, file string, rows int) {
	b.SetBytes(int64(len(file)))
	b.ReportAllocs()
	for b.Loop() {
		read := 0
		for _, err := range reader(file, rule.Connection{}, benchColumns...).Rows(b.Context()) {
			if read++; err != nil {
				b.Fatal(err)
			}
		}
		if read != rows {
			b.Fatalf("%d rows, want %d", read, rows)
		}
	}
}

func BenchmarkMillionRowsOfText(b *testing.B) {
	const rows = 1_000_000
	var file strings.Builder
	file.WriteString(strings.Join(benchColumns, ";") + "\r\n")
	for i := range rows {
		fmt.Fprintf(&file, "C%07d;Officina %d srl;Forlì;%011d;040 5550100;\"consegna; mattina\"\r\n", i, i, i)
	}
	benchmarkRows(b, file.String(), rows)
}

func BenchmarkHundredThousandRowsOfWorkbook(b *testing.B) {
	const rows = 100_000
	book := excelize.NewFile()
	sheet, err := book.NewStreamWriter("Sheet1")
	must(b, err)
	var header []any
	for _, name := range benchColumns {
		header = append(header, name)
	}
	must(b, sheet.SetRow("A1", header))
	for i := range rows {
		must(b, sheet.SetRow(fmt.Sprint("A", i+2), []any{i, fmt.Sprint("Officina ", i), "Forlì", i, "040 5550100", "mattina"}))
	}
	must(b, sheet.Flush())
	benchmarkRows(b, saved(b, book), rows)
}

func BenchmarkFullSheetInEveryFormat(b *testing.B) {
	const rows = 65_000
	lines := []string{strings.Join(benchColumns, ";")}
	for i := range rows {
		lines = append(lines, fmt.Sprintf("C%07d;Officina %d srl;Forlì;%011d;040 5550100;mattina", i, i, i))
	}
	for _, format := range tabletest.Formats {
		b.Run(format.File, func(b *testing.B) { benchmarkRows(b, format.Save(tabletest.OneSheet(tabletest.Texts(lines...))), rows) })
	}
}
