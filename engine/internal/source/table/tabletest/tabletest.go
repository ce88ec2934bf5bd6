// Package tabletest saves one workbook in each of the formats that Nesso reads. It shares no code with the readers.
package tabletest

import (
	"archive/zip"
	"bytes"
	"encoding/csv"
	"fmt"
	"html"
	"strings"
	"time"
)

// Book is a workbook to save.
type Book struct {
	Sheets   []Sheet
	Date1904 bool
}

// Sheet is one of its sheets.
type Sheet struct {
	Name   string
	Hidden bool
	Rows   [][]Cell
}

// Cell is one cell, as a spreadsheet has it.
type Cell struct {
	// Shown is what a person sees, and the value too when Value is nil.
	Shown string
	// Value is a float64, a time.Time, a bool or an Error.
	Value  any
	Format string
	// Formula makes the value a formula's saved result.
	Formula bool
	// Down and Across count the further cells that this one is merged over, and Covered marks those.
	Down, Across int
	Covered      bool
}

// Error is the value of a cell that shows #N/A.
type Error struct{}

// Format is one way to save a Book.
type Format struct {
	// File is a name for the file.
	File string
	Save func(Book) string
}

// Formats lists them all.
var Formats = []Format{
	{"list.csv", CSV}, {"list.xlsx", XLSX}, {"list.xls", XLS}, {"list.ods", ODS}, {"page.xls", HTML},
}

// Texts makes rows of plain text from lines whose cells are parted by semicolons.
func Texts(lines ...string) (rows [][]Cell) {
	for _, line := range lines {
		var row []Cell
		for text := range strings.SplitSeq(line, ";") {
			row = append(row, Cell{Shown: text})
		}
		rows = append(rows, row)
	}
	return rows
}

// OneSheet is a workbook with just these rows.
func OneSheet(rows [][]Cell) Book { return Book{Sheets: []Sheet{{Name: "1", Rows: rows}}} }

// CSV saves the first sheet. It has no merged cells, so a text merged downwards is written on each of its rows.
func CSV(book Book) string {
	var file strings.Builder
	out := csv.NewWriter(&file)
	out.Comma = ';'
	rows := book.Sheets[0].Rows
	for y, row := range rows {
		texts := make([]string, len(row))
		for x, cell := range row {
			texts[x] = cell.Shown
			for up := 1; cell.Covered && up <= y; up++ {
				if x < len(rows[y-up]) && rows[y-up][x].Down >= up {
					texts[x] = rows[y-up][x].Shown
				}
			}
		}
		_ = out.Write(texts) // a builder cannot fail
	}
	out.Flush()
	return file.String()
}

// HTML saves each visible sheet as a table.
func HTML(book Book) string {
	var page strings.Builder
	page.WriteString("<html><head><meta charset=\"utf-8\"></head><body>\n")
	for _, sheet := range book.Sheets {
		if sheet.Hidden {
			continue
		}
		page.WriteString("<table>\n")
		for _, row := range sheet.Rows {
			page.WriteString("<tr>")
			for _, cell := range row {
				if !cell.Covered {
					text := strings.ReplaceAll(html.EscapeString(cell.Shown), "\n", "<br>")
					fmt.Fprintf(&page, "\n  <td rowspan=%d colspan=%d>%s</td>", cell.Down+1, cell.Across+1, text)
				}
			}
			page.WriteString("</tr>\n")
		}
		page.WriteString("</table>\n")
	}
	return page.String() + "</body></html>\n"
}

// Zip packs parts, given as a name and then its content.
func Zip(parts ...string) string {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for i := 0; i < len(parts); i += 2 {
		w, _ := archive.CreateHeader(&zip.FileHeader{Name: parts[i]}) // a buffer cannot fail
		_, _ = w.Write([]byte(parts[i+1]))
	}
	_ = archive.Close()
	return file.String()
}

// excelValue gives a date as Excel's count of days.
func (b Book) excelValue(cell Cell) any {
	when, isDate := cell.Value.(time.Time)
	if !isDate {
		return cell.Value
	}
	first := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	if b.Date1904 {
		first = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	}
	return when.Sub(first).Hours() / 24
}

// numbering gives each text a number, in the order that they are met.
type numbering struct {
	texts   []string
	numbers map[string]int
}

func (n *numbering) of(text string) int {
	if _, known := n.numbers[text]; !known {
		if n.numbers == nil {
			n.numbers = map[string]int{}
		}
		n.numbers[text], n.texts = len(n.texts), append(n.texts, text)
	}
	return n.numbers[text]
}

// firstOwnFormat is the first number that Excel leaves for a workbook's own formats.
const firstOwnFormat = 164

func bit(set bool) int {
	if set {
		return 1
	}
	return 0
}
