package tabletest

import (
	"cmp"
	"fmt"
	"html"
	"strings"
	"time"
)

// XLSX saves a workbook of today's Excel.
func XLSX(book Book) string {
	const (
		kinds    = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
		main     = `xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"`
		relation = `<Relationship Id="%s" Type="` + kinds + `/%s" Target="%[1]s.xml"/>`
	)
	var formats numbering
	var parts []string
	var sheets, relations, codes, styles strings.Builder
	formats.of("General")
	for i, sheet := range book.Sheets {
		id, state := fmt.Sprint("sheet", i), []string{"visible", "hidden"}[bit(sheet.Hidden)]
		fmt.Fprintf(&sheets, `<sheet name="%s" state="%s" r:id="%s"/>`, sheet.Name, state, id)
		fmt.Fprintf(&relations, relation, id, "worksheet")
		parts = append(parts, id+".xml", book.xlsxSheet(sheet, &formats))
	}
	for i, code := range formats.texts {
		fmt.Fprintf(&codes, `<numFmt numFmtId="%d" formatCode="%s"/>`, firstOwnFormat+i, html.EscapeString(code))
		fmt.Fprintf(&styles, `<xf numFmtId="%d"/>`, firstOwnFormat+i)
	}
	return Zip(append(parts,
		"_rels/.rels", fmt.Sprintf("<Relationships>"+relation+"</Relationships>", "book", "officeDocument"),
		"_rels/book.xml.rels", "<Relationships>"+fmt.Sprintf(relation, "styles", "styles")+relations.String()+"</Relationships>",
		"book.xml", fmt.Sprintf(`<workbook %s xmlns:r="%s"><workbookPr date1904="%d"/><sheets>%s</sheets></workbook>`, main, kinds, bit(book.Date1904), &sheets),
		"styles.xml", fmt.Sprintf(`<styleSheet %s><numFmts>%s</numFmts><cellXfs>%s</cellXfs></styleSheet>`, main, &codes, &styles),
	)...)
}

func (b Book) xlsxSheet(sheet Sheet, formats *numbering) string {
	var rows, merges strings.Builder
	for y, row := range sheet.Rows {
		rows.WriteString("<row>")
		for x, cell := range row {
			kind, value := "str", html.EscapeString(cell.Shown)
			switch v := b.excelValue(cell).(type) {
			case float64:
				kind, value = "n", fmt.Sprint(v)
			case bool:
				kind, value = "b", fmt.Sprint(bit(v))
			case Error:
				kind = "e"
			}
			formula := strings.Repeat("<f>Z1</f>", bit(cell.Formula))
			fmt.Fprintf(&rows, `<c t="%s" s="%d">%s<v>%s</v></c>`, kind, formats.of(cmp.Or(cell.Format, "General")), formula, value)
			if cell.Down+cell.Across > 0 {
				fmt.Fprintf(&merges, `<mergeCell ref="%c%d:%c%d"/>`, 'A'+x, y+1, 'A'+x+cell.Across, y+1+cell.Down)
			}
		}
		rows.WriteString("</row>")
	}
	return fmt.Sprintf("<worksheet><sheetData>%s</sheetData><mergeCells>%s</mergeCells></worksheet>", &rows, &merges)
}

// ODS saves a workbook of LibreOffice.
func ODS(book Book) string {
	var tables strings.Builder
	for _, sheet := range book.Sheets {
		fmt.Fprintf(&tables, `<table:table table:name="%s" table:style-name="ta%d">`, sheet.Name, bit(sheet.Hidden))
		for _, row := range sheet.Rows {
			tables.WriteString("<table:table-row>")
			for _, cell := range row {
				tables.WriteString(odsCell(cell))
			}
			tables.WriteString(`<table:table-cell table:number-columns-repeated="16000"/></table:table-row>`)
		}
		tables.WriteString(`<table:table-row table:number-rows-repeated="1048000"><table:table-cell/></table:table-row></table:table>`)
	}
	return ODSOf(tables.String())
}

// ODSOf is a workbook of LibreOffice whose sheets are the given XML.
func ODSOf(tables string) string {
	const hiding = `<style:style style:name="ta1"><style:table-properties table:display="false"/></style:style>`
	return Zip("mimetype", "application/vnd.oasis.opendocument.spreadsheet", "content.xml",
		"<office:document-content>"+hiding+"<office:body><office:spreadsheet>"+tables+"</office:spreadsheet></office:body></office:document-content>")
}

func odsCell(cell Cell) string {
	if cell.Covered {
		return "<table:covered-table-cell/>"
	}
	value := `office:value-type="string"`
	switch v := cell.Value.(type) {
	case float64:
		kind := []string{"float", "percentage"}[bit(strings.HasSuffix(cell.Format, "%"))]
		value = fmt.Sprintf(`office:value-type="%s" office:value="%v"`, kind, v)
	case time.Time:
		value = `office:value-type="date" office:date-value="` + v.Format("2006-01-02T15:04:05") + `"`
	case bool:
		value = fmt.Sprintf(`office:value-type="boolean" office:boolean-value="%v"`, v)
	case Error:
		value += ` calcext:value-type="error"`
	}
	value += strings.Repeat(` table:formula="of:=[.Z1]"`, bit(cell.Formula))
	text := strings.NewReplacer("\n", "</text:p><text:p>", "  ", " <text:s/>").Replace(html.EscapeString(cell.Shown))
	return fmt.Sprintf(`<table:table-cell %s table:number-rows-spanned="%d" table:number-columns-spanned="%d"><text:p>%s</text:p></table:table-cell>`,
		value, cell.Down+1, cell.Across+1, text)
}
