package rule

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/gocarina/gocsv"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"nesso/engine/report"
	"nesso/engine/safecsv"
)

// sheetRow is a mapping row as a spreadsheet holds it.
type sheetRow struct {
	Column     sheetCell `csv:"column"`
	Field      sheetCell `csv:"field"`
	Transform  sheetCell `csv:"transform"`
	Owner      sheetCell `csv:"owner"`
	Required   sheetCell `csv:"required"`
	Unique     sheetCell `csv:"unique"`
	KeyOf      sheetCell `csv:"key_of"`
	OnBad      sheetCell `csv:"on_bad"`
	Volatile   sheetCell `csv:"volatile"`
	Value      sheetCell `csv:"value"`
	Type       sheetCell `csv:"type"`
	Total      sheetCell `csv:"total"`
	Only       sheetCell `csv:"only"`
	WhenAbsent sheetCell `csv:"when_absent"`
}

// sheetCell is read without the apostrophes that guarded it.
type sheetCell string

func (c *sheetCell) UnmarshalCSV(text string) error {
	*c = sheetCell(safecsv.Unguard(strings.TrimSpace(text)))
	return nil
}

var (
	sheetHeaders   = []string{"column", "field", "transform", "owner", "required", "unique", "key_of", "on_bad", "volatile", "type", "value", "total", "only", "when_absent"}
	italianHeaders = map[string]string{
		"colonna": "column", "campo": "field", "trasformazione": "transform", "proprietario": "owner",
		"tipo": "type", "obbligatorio": "required", "obbligatoria": "required", "richiesto": "required",
		"univoco": "unique", "unico": "unique", "chiave_di": "key_of", "variabile": "volatile", "valore": "value",
		"totale": "total", "solo": "only", "se_assente": "when_absent",
	}
	sheetOwners = map[string]Owner{
		"": "", "source": "", "origine": "", "sorgente": "", "gestionale": "", "espo": OwnerEspo, "espocrm": OwnerEspo,
	}
	yesNo = map[bool]string{true: "yes", false: "no"}
)

// Sheet writes the mapping as a CSV that a spreadsheet set to the integration's locale opens in columns.
func (i Integration) Sheet(w io.Writer) error {
	separator := ";"
	if strings.HasPrefix(strings.ToLower(i.Locale), "en") {
		separator = ","
	}
	out := safecsv.NewWriter(w, separator, "\n")
	lines := [][]string{slices.Clone(sheetHeaders)}
	for _, row := range i.Mapping {
		lines = append(lines, row.sheetCells())
	}
	for column := len(sheetHeaders) - 1; column >= usualSheetColumns; column-- {
		if !slices.ContainsFunc(lines[1:], func(cells []string) bool {
			return cells[column] != "" && (cells[column] != yesNo[false] || sheetHeaders[column] != "volatile")
		}) {
			for n := range lines {
				lines[n] = slices.Delete(lines[n], column, column+1)
			}
		}
	}
	for _, cells := range lines {
		out.Write(cells...)
	}
	return out.Flush()
}

// usualSheetColumns are always written. Each of the others is left out unless a row uses it.
const usualSheetColumns = 8

// sheetEmpty stands for a when_absent that empties its field, since an empty cell means that there is none.
const sheetEmpty = "(empty)"

// sheetCells follow sheetHeaders.
func (r MappingRow) sheetCells() []string {
	unique := ""
	if r.Unique != nil {
		unique = yesNo[*r.Unique]
	}
	absent := ""
	if r.WhenAbsent != nil {
		absent = cmp.Or(*r.WhenAbsent, sheetEmpty)
	}
	return []string{
		r.Column, r.Field, string(r.Transform), string(cmp.Or(r.Owner, OwnerSource)), yesNo[r.Required], unique, r.KeyOf, string(r.OnBad),
		yesNo[r.Volatile], r.Type, string(r.Value), string(r.Total), string(r.Only.AsExpression()), absent,
	}
}

// ReadSheet reads a mapping sheet, also after a spreadsheet has saved it. The owner source comes back as empty.
func ReadSheet(r io.Reader) ([]MappingRow, error) {
	text, err := sheetText(r)
	if err != nil {
		return nil, err
	}
	table, err := findTable(text)
	if err != nil {
		return nil, err
	}
	var cells []sheetRow
	if err := gocsv.UnmarshalCSV(table, &cells); err != nil {
		return nil, report.Explain(err)
	}
	if len(cells) == 0 {
		return nil, report.Say("rule.sheet.no_rows")
	}
	rows := make([]MappingRow, len(cells))
	for n, row := range cells {
		if rows[n], err = row.mappingRow(); err != nil {
			return nil, report.Say("rule.sheet.line").Num("line", table.lines[n]).Because(err)
		}
	}
	return rows, nil
}

func sheetText(r io.Reader) (string, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxFileBytes+1))
	if err != nil {
		return "", report.Say("rule.sheet.unreadable").Because(err)
	}
	if len(data) > maxFileBytes {
		return "", tooLarge()
	}
	if bytes.HasPrefix(data, []byte("PK\x03\x04")) {
		return "", report.Say("rule.sheet.workbook")
	}
	text, _, err := transform.String(unicode.BOMOverride(unicode.UTF8.NewDecoder()), string(data))
	if err != nil || strings.ContainsAny(text, "\ufffd\x00") {
		return "", report.Say("rule.sheet.not_utf8")
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), nil
}

// sheetTable is the part of a sheet that starts at its header. It gives gocsv headers that are known to be
// right, since gocsv would read the cells under a misspelt one as empty.
type sheetTable struct {
	*csv.Reader
	header []string
	// lines holds each row's line, once ReadAll has run.
	lines []int
}

// findTable looks for the header with each separator, past any title or sep= line.
func findTable(text string) (*sheetTable, error) {
	for _, separator := range ";,\t|" {
		reader := csv.NewReader(strings.NewReader(text))
		reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = separator, -1, separator != '\t'
		for {
			cells, err := reader.Read()
			if errors.Is(err, io.EOF) {
				break
			}
			if err == nil && isHeader(cells) {
				header, err := readHeader(cells)
				return &sheetTable{Reader: reader, header: header}, err
			}
		}
	}
	return nil, report.Say("rule.sheet.no_header")
}

func headerName(cell string) string {
	name := strings.ToLower(strings.Join(strings.Fields(strings.ReplaceAll(cell, "-", " ")), "_"))
	return cmp.Or(italianHeaders[name], name)
}

func isHeader(cells []string) bool {
	known := 0
	for _, cell := range cells {
		if nearest(headerName(cell), sheetHeaders) != "" {
			known++
		}
	}
	return known >= 2
}

func readHeader(cells []string) ([]string, error) {
	header := make([]string, len(cells))
	for n, cell := range cells {
		name := headerName(cell)
		switch {
		case name == "":
		case !slices.Contains(sheetHeaders, name):
			return nil, report.Say("rule.sheet.unknown_header").With("header", cell).With("known", strings.Join(sheetHeaders, ", "))
		case slices.Contains(header, name):
			return nil, report.Say("rule.sheet.repeated_header").With("header", cell)
		}
		header[n] = name
	}
	for _, name := range sheetHeaders[:2] {
		if !slices.Contains(header, name) {
			return nil, report.Say("rule.sheet.missing_header").With("header", name)
		}
	}
	return header, nil
}

// ReadAll gives the header and the rows that are not blank.
func (t *sheetTable) ReadAll() ([][]string, error) {
	records := [][]string{t.header}
	for {
		cells, err := t.Read()
		if broken, ok := errors.AsType[*csv.ParseError](err); ok {
			return nil, report.Say("rule.sheet.line").Num("line", broken.StartLine).Because(report.Say("rule.sheet.quote"))
		}
		if errors.Is(err, io.EOF) {
			return records, nil
		}
		if blank(strings.Join(cells, "")) {
			continue
		}
		line, _ := t.FieldPos(0)
		if err := t.checkWidth(cells); err != nil {
			return nil, report.Say("rule.sheet.line").Num("line", line).Because(err)
		}
		records, t.lines = append(records, cells), append(t.lines, line)
	}
}

// checkWidth lets a row stop short, as one typed by hand does, but not before its first separator.
func (t *sheetTable) checkWidth(cells []string) error {
	if len(cells) == 1 {
		return report.Say("rule.sheet.one_cell")
	}
	for n, cell := range cells {
		if !blank(cell) && (n >= len(t.header) || t.header[n] == "") {
			return report.Say("rule.sheet.stray_cell")
		}
	}
	return nil
}

func (r sheetRow) mappingRow() (MappingRow, error) {
	owner, known := sheetOwners[strings.ToLower(string(r.Owner))]
	if !known {
		return MappingRow{}, report.Say("rule.sheet.owner").With("value", string(r.Owner))
	}
	required, err := r.Required.answer("required")
	if err != nil {
		return MappingRow{}, err
	}
	row := MappingRow{
		Column: string(r.Column), Field: string(r.Field), Value: Expression(r.Value), Transform: Transform(r.Transform),
		Owner: owner, Required: required, Type: string(r.Type), KeyOf: string(r.KeyOf), OnBad: OnBad(strings.ToLower(string(r.OnBad))),
	}
	if row.Total = Total(strings.ToLower(string(r.Total))); r.Only != "" {
		row.Only = &Only{Expression: Expression(r.Only)}
	}
	if strings.EqualFold(string(r.WhenAbsent), sheetEmpty) {
		row.WhenAbsent = new("")
	} else if r.WhenAbsent != "" {
		row.WhenAbsent = new(string(r.WhenAbsent))
	}
	if row.Volatile, err = r.Volatile.answer("volatile"); err != nil {
		return MappingRow{}, err
	}
	if r.Unique != "" {
		unique, err := r.Unique.answer("unique")
		if err != nil {
			return MappingRow{}, err
		}
		row.Unique = &unique
	}
	return row, nil
}

func (c sheetCell) answer(header string) (bool, error) {
	yes, ok := readYesNo(string(c))
	if !ok && c != "" {
		return false, report.Say("rule.sheet.yes_no").With("header", header).With("value", string(c))
	}
	return yes, nil
}
