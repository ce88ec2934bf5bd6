package table

import (
	"cmp"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"nesso/engine/safecsv"
)

// The export's own columns. The last is there only when some row had too many or too few cells.
const (
	fileColumn    = "nesso_file"
	lineColumn    = "nesso_line"
	fieldColumn   = "nesso_field"
	reasonColumn  = "nesso_reason"
	stampColumn   = "nesso_stamp"
	surplusColumn = "nesso_surplus"

	// FieldSeparator parts the fields of a row that has several faults.
	FieldSeparator = ", "

	exportSeparator = ";"
	noSurplus       = "?" // marks a flawed row that has no surplus text to show
)

var ownColumns = []string{fileColumn, lineColumn, fieldColumn, reasonColumn, stampColumn, surplusColumn}

var (
	// Excel reads these as numbers, dates or times, and saves them in another spelling: 00184 as 184.
	excelRewrites = regexp.MustCompile(`^'* *[0-9][0-9.,:/%+Ee-]*( [0-9]+[:.][0-9:.]+)? *$`)
	excelKeeps    = regexp.MustCompile(`^'*((0|[1-9][0-9]{0,10})(,[0-9]{0,3}[1-9])?|[0-9]{2}/[0-9]{2}/[0-9]{4})$`)
)

// Reject is a rejected row as it was read, with why.
type Reject struct {
	Header, Cells []string
	File          string
	Line          int
	Field, Reason string
	// Stamp is what tells, when the row comes back, which of its cells were edited.
	Stamp string
}

// ReadReject gives a row of an export with what Nesso's own columns say of it, as far as they are still there.
func ReadReject(header, cells []string) Reject {
	own := func(name string) string {
		if at := slices.Index(columnKeys(header), name); at >= 0 && at < len(cells) {
			return strings.TrimSpace(cells[at])
		}
		return ""
	}
	line, _ := strconv.Atoi(own(lineColumn))
	return Reject{Header: header, Cells: cells, File: own(fileColumn), Line: line, Field: own(fieldColumn), Stamp: own(stampColumn)}
}

// WriteRejects writes a CSV to correct and drop in again: every column that some row has, then Nesso's own.
// A row that had too many or too few cells is marked in nesso_surplus, and is rejected again until that is emptied.
func WriteRejects(w io.Writer, rows []Reject) error {
	var columns union
	flawed := false
	for _, row := range rows {
		columns.places(row.Header)
		flawed = flawed || row.surplus() != ""
	}
	own := ownColumns
	if !flawed {
		own = own[:len(own)-1]
	}
	out := safecsv.NewWriter(w, exportSeparator, "\r\n")
	writeExported(out, slices.Concat(columns.names, own))
	for _, row := range rows {
		cells := make([]string, len(columns.names), len(columns.names)+len(ownColumns))
		for i, at := range columns.places(row.Header) {
			if at >= 0 && i < len(row.Cells) {
				cells[at] = row.Cells[i]
			}
		}
		cells = append(cells, row.File, strconv.Itoa(row.Line), row.Field, row.Reason, row.Stamp, row.surplus())
		writeExported(out, cells[:len(columns.names)+len(own)])
	}
	return out.Flush()
}

func (r Reject) surplus() string {
	if len(r.Cells) != len(r.Header) {
		extra := r.Cells[min(len(r.Header), len(r.Cells)):]
		return cmp.Or(strings.Trim(strings.Join(extra, exportSeparator), exportSeparator+" \t"), noSurplus)
	}
	if at := slices.Index(r.Header, surplusColumn); at >= 0 {
		return r.Cells[at] // from an export that was dropped in again
	}
	return ""
}

// union gathers the columns of several headers. A name that one header has twice is two columns.
type union struct {
	names, keys []string
	last        []string // most rows share the header of the row before
	lastPlaces  []int
}

// places says where each of a header's columns goes, or -1 for the export's own.
func (u *union) places(header []string) []int {
	if slices.Equal(header, u.last) {
		return u.lastPlaces
	}
	places, seen := make([]int, len(header)), map[string]int{}
	for i, key := range columnKeys(header) {
		if slices.Contains(ownColumns, key) {
			places[i] = -1
			continue
		}
		seen[key]++
		key += "\n" + strconv.Itoa(seen[key])
		if places[i] = slices.Index(u.keys, key); places[i] < 0 {
			places[i] = len(u.keys)
			u.names, u.keys = append(u.names, header[i]), append(u.keys, key)
		}
	}
	u.last, u.lastPlaces = header, places
	return places
}

func writeExported(out *safecsv.Writer, cells []string) {
	for i, text := range cells {
		cells[i] = KeepSpelling(text)
	}
	out.Write(cells...)
}

// KeepSpelling puts an apostrophe before a text that Excel would respell.
func KeepSpelling(text string) string {
	if spoiledByExcel(text) {
		return "'" + text
	}
	return text
}

// IsExport asks for any one of the export's columns: taking a few rows for the whole list would close the rest.
func IsExport(cells []string) bool {
	return slices.ContainsFunc(cells, func(name string) bool {
		return slices.Contains(ownColumns, strings.ToLower(strings.TrimSpace(name)))
	})
}

func unguardExported(text string) string {
	if !strings.Contains(text, "'") {
		return text
	}
	if rest, ok := strings.CutPrefix(text, "'"); ok && spoiledByExcel(rest) {
		return rest
	}
	return safecsv.Unguard(text)
}

func spoiledByExcel(text string) bool {
	return excelRewrites.MatchString(text) && !excelKeeps.MatchString(text) && safecsv.Guard(text) == text
}
