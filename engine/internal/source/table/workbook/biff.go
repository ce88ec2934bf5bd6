package workbook

import (
	"encoding/binary"
	"unicode/utf16"

	"nesso/engine/internal/source/table/limit"
)

// The kinds of record that matter here in BIFF8, the format inside an .xls file. Microsoft's [MS-XLS] describes it.
const (
	recordFormula     = 0x0006
	recordEnd         = 0x000A
	recordDate1904    = 0x0022
	recordPassword    = 0x002F
	recordContinue    = 0x003C
	recordSheet       = 0x0085
	recordShortRun    = 0x00BD // MulRk: short numbers in neighbouring columns
	recordRichText    = 0x00D6
	recordStyle       = 0x00E0 // XF
	recordMerges      = 0x00E5
	recordSharedTexts = 0x00FC // SST
	recordSharedText  = 0x00FD // a cell that refers to one of them
	recordNumber      = 0x0203
	recordText        = 0x0204
	recordBoolOrError = 0x0205
	recordFormulaText = 0x0207
	recordOldFormula  = 0x0406 // Excel 4's number for a formula, which some programs put on today's record
	recordArray       = 0x0221
	recordDataTable   = 0x0236
	recordShortNumber = 0x027E // RK
	recordFormat      = 0x041E
	recordSharedRule  = 0x04BC // ShrFmla: one formula for many cells
	recordBegin       = 0x0809

	recordHeaderSize = 4
	biff8            = 0x0600
)

// biffReader reads a stream of records. Once the data has run out, failed is set and every read gives zeros.
type biffReader struct {
	body   []byte // what is left of the current record
	rest   []byte // the records after it
	failed bool
}

// nextRecord moves to the next record and gives its kind.
func (r *biffReader) nextRecord() int {
	if len(r.rest) >= recordHeaderSize {
		kind, end := binary.LittleEndian.Uint16(r.rest), recordHeaderSize+int(binary.LittleEndian.Uint16(r.rest[2:]))
		if end <= len(r.rest) {
			r.body, r.rest = r.rest[recordHeaderSize:end], r.rest[end:]
			if kind == recordOldFormula {
				return recordFormula
			}
			return int(kind)
		}
	}
	r.fail()
	return 0
}

func (r *biffReader) fail() { *r = biffReader{failed: true} }

// continues says whether a record too long for its size goes on in the next.
func (r *biffReader) continues() bool {
	return len(r.rest) >= recordHeaderSize && binary.LittleEndian.Uint16(r.rest) == recordContinue
}

// number reads an unsigned number of size bytes.
func (r *biffReader) number(size int) (n uint64) {
	for i := 0; i < size && r.more(); i++ {
		n, r.body = n|uint64(r.body[0])<<(8*i), r.body[1:]
	}
	return n
}

func (r *biffReader) uint16() int { return int(r.number(2)) }

func (r *biffReader) skip(size uint64) {
	for size > 0 && r.more() {
		n := min(size, uint64(len(r.body)))
		size, r.body = size-n, r.body[n:]
	}
}

// more makes sure that the body has a byte to read.
func (r *biffReader) more() bool {
	for len(r.body) == 0 && r.continues() {
		r.nextRecord()
	}
	if len(r.body) == 0 {
		r.fail()
	}
	return !r.failed
}

// text reads a text of so many characters. Each piece of it says anew whether a character takes one byte or two.
func (r *biffReader) text(length int) string {
	const wide, hasPhonetics, hasRuns, runSize = 1, 4, 8, 4
	if length == 0 && len(r.body) == 0 && !r.continues() {
		return "" // some programs leave out the flags of an empty text
	}
	var trailer uint64
	flags := r.number(1)
	if flags&hasRuns != 0 {
		trailer += runSize * r.number(2)
	}
	if flags&hasPhonetics != 0 {
		trailer += r.number(4)
	}
	units := make([]uint16, 0, min(length, len(r.body)))
	for len(units) < length && !r.failed {
		if len(r.body) == 0 {
			flags = r.number(1)
			continue
		}
		units = append(units, uint16(r.number(1+int(flags&wide))))
	}
	r.skip(trailer)
	return string(utf16.Decode(units))
}

// readShared reads the table of texts. It goes by the data, since some programs miscount them.
func (r *biffReader) readShared(into *texts) error {
	r.skip(8)
	for len(r.body) > 0 || r.continues() {
		if len(r.body) == 0 {
			r.nextRecord()
			continue
		}
		into.add(r.text(r.uint16()))
		if into.all.Len() > limit.Texts {
			return limit.UnpackedTooLarge(limit.Texts)
		}
	}
	return nil
}
