package workbook

import (
	"bytes"
	"context"
	"io"
	"strings"

	"github.com/richardlehane/mscfb"

	"nesso/engine/internal/source/table/limit"
)

// xlsBook is an Excel 97 to 2003 workbook. It is held in memory: a sheet has at most 65,536 rows.
type xlsBook struct {
	stream   []byte
	date1904 bool
	shared   texts
	styles   styles
}

const (
	compoundMark = "\xD0\xCF\x11\xE0" // of the container, which a Word document and an .xlsx with a password have too
	bareMark     = "\x09\x08"         // of the records, which some programs save with no container
)

// IsXLS says whether a file starts as an .xls workbook does.
func IsXLS(start []byte) bool {
	return bytes.HasPrefix(start, []byte(compoundMark)) || bytes.HasPrefix(start, []byte(bareMark))
}

// OpenXLS lists the sheets of an .xls workbook.
func OpenXLS(_ context.Context, data *io.SectionReader) ([]Sheet, error) {
	stream, err := workbookStream(data)
	if err != nil {
		return nil, explain(err)
	}
	sheets, err := readGlobals(stream)
	return sheets, explain(err)
}

func workbookStream(data *io.SectionReader) ([]byte, error) {
	if data.Size() > limit.Whole {
		return nil, limit.FileTooLarge(limit.Whole)
	}
	// Read here, a failure of the disk is not taken for damage, and mscfb's many small reads cost nothing.
	file := make([]byte, data.Size())
	if _, err := data.ReadAt(file, 0); err != nil {
		return nil, err
	}
	if bytes.HasPrefix(file, []byte(bareMark)) {
		return file, nil
	}
	compound, err := mscfb.New(bytes.NewReader(file))
	if err != nil {
		return nil, err
	}
	refusal := errMalformed
	for _, entry := range compound.File {
		if len(entry.Path) > 0 {
			continue // part of an embedded document
		}
		switch strings.ToLower(entry.Name) {
		case "workbook":
			return readStream(entry, data.Size())
		case "book":
			refusal = OtherKind(olderExcel)
		case "encryptedpackage":
			refusal = hasPassword()
		case "worddocument":
			refusal = OtherKind("Word")
		}
	}
	return nil, refusal
}

// readStream reads in pieces, since the time of one read in mscfb grows with the square of its size.
func readStream(entry *mscfb.File, fileSize int64) ([]byte, error) {
	if entry.Size > fileSize {
		return nil, errMalformed
	}
	stream := make([]byte, entry.Size)
	for done := 0; done < len(stream); done += readSize {
		if _, err := io.ReadFull(entry, stream[done:min(done+readSize, len(stream))]); err != nil {
			return nil, errMalformed
		}
	}
	return stream, nil
}

const olderExcel = "Excel 5.0/95"

// readGlobals reads the records that come before the sheets, and hold for all of them.
func readGlobals(stream []byte) ([]Sheet, error) {
	book, r := &xlsBook{stream: stream}, biffReader{rest: stream}
	if r.nextRecord() != recordBegin {
		return nil, errMalformed
	}
	if r.uint16() != biff8 {
		return nil, OtherKind(olderExcel)
	}
	var sheets []Sheet
	var formatIDs []int
	codes := map[int]string{}
	for kind := r.nextRecord(); kind != recordEnd && !r.failed; kind = r.nextRecord() {
		switch kind {
		case recordPassword:
			return nil, hasPassword()
		case recordDate1904:
			book.date1904 = r.uint16() == 1
		case recordFormat:
			id := r.uint16()
			codes[id] = r.text(r.uint16())
		case recordStyle:
			r.skip(2) // the font
			formatIDs = append(formatIDs, r.uint16())
		case recordSheet:
			if sheet, hasCells := book.readSheetEntry(&r); hasCells {
				sheets = append(sheets, sheet)
			}
		case recordSharedTexts:
			if err := r.readShared(&book.shared); err != nil {
				return nil, err
			}
		}
	}
	if r.failed || len(sheets) == 0 {
		return nil, errMalformed
	}
	book.styles = newStyles(formatIDs, codes)
	return sheets, nil
}

func (b *xlsBook) readSheetEntry(r *biffReader) (sheet Sheet, hasCells bool) {
	const hidden, worksheet = 3, 0
	offset, state, kind := r.number(4), r.number(1), r.number(1)
	open := func(context.Context) (parser, error) { return b.openSheet(offset) }
	return Sheet{r.text(int(r.number(1))), state&hidden == 0, open}, kind == worksheet
}
