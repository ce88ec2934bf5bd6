// Package limit holds the sizes past which a file is refused, and the fault that names each.
package limit

import (
	"nesso/engine/internal/source"
	"nesso/engine/report"
)

// Sizes are in bytes.
const (
	File     = 2 * 1024 * megabyte
	Unpacked = 2 * 1024 * megabyte // all of a workbook's parts together
	Texts    = 512 * megabyte      // a workbook's table of texts, which is held in memory
	Whole    = 256 * megabyte      // an .xls file or an HTML page, which is held in memory
	Outline  = 64 * megabyte       // a workbook's list of sheets, and its styles
	Row      = 8 * megabyte
	Cell     = 1 * megabyte // in a mapped column
	Columns  = 2000
	Sheets   = 1000    // visible ones, among which the list is looked for
	Merges   = 1 << 21 // ranges of merged cells in a sheet
	Repeated = 1 << 22 // cells that an .ods file stores as "the row above, again"

	megabyte = 1 << 20
)

// FileTooLarge is for a file past the given limit.
func FileTooLarge(limit int64) error {
	return source.Fault{Message: report.Say("source.file_too_large").Num("limit", int(limit/megabyte))}
}

// UnpackedTooLarge is for a workbook, or a part of it, past the given limit.
func UnpackedTooLarge(limit int64) error {
	return source.Fault{Message: report.Say("source.unpacked_too_large").Num("limit", int(limit/megabyte))}
}

// TextTooLarge is for a text that a workbook keeps apart from its sheets, where it has no line.
func TextTooLarge() error {
	return source.Fault{Message: report.Say("source.workbook_cell_too_large").Num("limit", Row/megabyte)}
}

// TooManySheets is for a workbook past Sheets.
func TooManySheets() error {
	return source.Fault{Message: report.Say("source.too_many_sheets").Num("limit", Sheets)}
}

// TooManyMerges is for a sheet past Merges.
func TooManyMerges() error {
	return source.Fault{Message: report.Say("source.too_many_merges").Num("limit", Merges)}
}

// TooManyRepeats is for a sheet past Repeated.
func TooManyRepeats(line int) error { return at(line, report.Say("source.too_many_repeats"), Repeated) }

// RowTooLarge is for a row past Row.
func RowTooLarge(line int) error { return at(line, report.Say("source.row_too_large"), Row/megabyte) }

// QuoteTooLong is for a quoted cell that takes its row past Row.
func QuoteTooLong(line int) error {
	return at(line, report.Say("source.open_quote_or_large"), Row/megabyte)
}

// CellTooLarge is for a cell past Cell.
func CellTooLarge(line int) error {
	return at(line, report.Say("source.cell_too_large"), Cell/megabyte)
}

// TooManyColumns is for a row past Columns.
func TooManyColumns(line int) error { return at(line, report.Say("source.too_many_columns"), Columns) }

func at(line int, message report.Message, limit int) error {
	return source.Fault{Line: line, Message: message.Num("limit", limit).Num("line", line)}
}
