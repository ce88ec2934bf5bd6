package workbook

import (
	"cmp"
	"io"
	"math"
	"slices"

	"nesso/engine/internal/source"
	"nesso/engine/internal/source/table/limit"
)

var errorTexts = map[uint64]string{0: "#NULL!", 7: "#DIV/0!", 15: "#VALUE!", 23: "#REF!", 29: "#NAME?", 36: "#NUM!", 42: "#N/A"}

// xlsSheet gives a sheet's rows by a list of its cells, which the file may store in any order.
type xlsSheet struct {
	book   *xlsBook
	cells  []cellRecord // those still to read, by line
	merges mergeList
}

type cellRecord struct{ line, offset int32 }

func (b *xlsBook) openSheet(offset uint64) (parser, error) {
	s, r := &xlsSheet{book: b}, biffReader{rest: b.stream[min(offset, uint64(len(b.stream))):]}
	if r.nextRecord() != recordBegin {
		return nil, errMalformed
	}
	for depth := 1; depth > 0 && !r.failed; { // a chart inside the sheet has a beginning and an end of its own
		at := len(b.stream) - len(r.rest)
		switch kind := r.nextRecord(); {
		case kind == recordBegin:
			depth++
		case kind == recordEnd:
			depth--
		case depth > 1:
		case kind == recordMerges:
			if s.readMerges(&r); len(s.merges) > limit.Merges {
				return nil, limit.TooManyMerges()
			}
		case holdsCells(kind):
			s.cells = append(s.cells, cellRecord{int32(r.uint16() + 1), int32(at)})
		}
	}
	if r.failed {
		return nil, errMalformed
	}
	s.merges.sort()
	slices.SortStableFunc(s.cells, func(a, b cellRecord) int { return cmp.Compare(a.line, b.line) })
	return s, nil
}

func holdsCells(kind int) bool {
	switch kind {
	case recordSharedText, recordText, recordRichText, recordNumber, recordShortNumber, recordShortRun, recordBoolOrError, recordFormula:
		return true
	}
	return false
}

func (s *xlsSheet) readMerges(r *biffReader) {
	for count := r.uint16(); count > 0 && !r.failed; count-- {
		top, bottom, left, _ := r.uint16(), r.uint16(), r.uint16(), r.uint16()
		s.merges = append(s.merges, merge{top + 1, left, bottom - top + 1})
	}
}

func (s *xlsSheet) next(into *Row) error {
	if len(s.cells) == 0 {
		return io.EOF
	}
	into.Line = int(s.cells[0].line)
	for ; len(s.cells) > 0 && int(s.cells[0].line) == into.Line; s.cells = s.cells[1:] {
		r := biffReader{rest: s.book.stream[s.cells[0].offset:]}
		if err := s.book.readCells(&r, into); err != nil {
			return err
		}
		if r.failed {
			return errMalformed
		}
	}
	s.merges.moveTo(into)
	return nil
}

// readCells reads one record, which is one cell or a run of them.
func (b *xlsBook) readCells(r *biffReader, into *Row) error {
	const cellOfRunSize = 6
	kind := r.nextRecord()
	r.skip(2) // the row
	for column := r.uint16(); ; column++ {
		f, known := b.styles.format(r.uint16())
		cell, computed, err := b.readValue(r, kind, f)
		switch {
		case err != nil:
		case !known && cell.Kind == source.Number: // with no style, a date cannot be told from a number
			err = errMalformed
		case computed:
			err = into.set(column, cell)
		default:
			err = into.setUncomputed(column)
		}
		if err != nil || kind != recordShortRun || len(r.body) < cellOfRunSize {
			return err
		}
	}
}

func (b *xlsBook) readValue(r *biffReader, kind int, f format) (cell source.Cell, computed bool, err error) {
	switch kind {
	case recordSharedText:
		text, err := b.shared.at(int(r.number(4)))
		return f.textCell(text), true, err
	case recordText, recordRichText:
		cell = f.textCell(r.text(r.uint16()))
	case recordNumber:
		cell = b.numberCell(math.Float64frombits(r.number(8)), f)
	case recordShortNumber, recordShortRun:
		cell = b.numberCell(shortNumber(uint32(r.number(4))), f)
	case recordBoolOrError:
		value := r.number(1)
		if cell = boolCell(value != 0); r.number(1) != 0 {
			cell = errorCell(errorTexts[value])
		}
	case recordFormula:
		cell, computed = b.readResult(r, f)
		return cell, computed, nil
	}
	return cell, true, nil
}

// readResult reads a formula's saved result: a number, or a mark that no number has and then the kind of result.
func (b *xlsBook) readResult(r *biffReader, f format) (cell source.Cell, computed bool) {
	const notNumber, isText, isBool, isError, isEmpty = 0xFFFF, 0, 1, 2, 3
	result := r.number(8)
	if result>>48 != notNumber {
		return b.numberCell(math.Float64frombits(result), f), true
	}
	switch value := result >> 16 & 0xFF; result & 0xFF {
	case isBool:
		return boolCell(value != 0), true
	case isError:
		return errorCell(errorTexts[value]), true
	case isEmpty:
		return source.Cell{}, true
	case isText:
		kind := r.nextRecord()
		for kind == recordContinue || kind == recordSharedRule || kind == recordArray || kind == recordDataTable {
			kind = r.nextRecord()
		}
		if kind == recordFormulaText {
			return f.textCell(r.text(r.uint16())), true
		}
	}
	return source.Cell{}, false
}

func (b *xlsBook) numberCell(number float64, f format) source.Cell {
	if math.IsNaN(number) || math.IsInf(number, 0) {
		return errorCell("#NUM!")
	}
	return f.numberCell(number, plainDigits(number), b.date1904)
}

// shortNumber unpacks 30 bits that are a whole number or the start of a float, and may stand for hundredths.
func shortNumber(packed uint32) float64 {
	const hundredths, whole = 1, 2
	number := math.Float64frombits(uint64(packed&^(hundredths|whole)) << 32)
	if packed&whole != 0 {
		number = float64(int32(packed) >> 2)
	}
	if packed&hundredths != 0 {
		number /= 100
	}
	return number
}
