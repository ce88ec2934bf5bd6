package table

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strings"

	"nesso/engine/internal/source/table/limit"
	"nesso/engine/report"
)

// scanner splits text into records. encoding/csv cannot do it: it either refuses a stray quote or lets an open
// one swallow the rows after it, knows no bare CR, and does not say where a cell lies for write-back.
type scanner struct {
	lines     *bufio.Scanner
	charset   charset
	separator []byte
	skipHint  bool
	width     int // the cells in a sound row, or 0 while that is not known

	line   int    // the last line read
	offset int64  // bytes of text read
	ahead  []byte // lines that were read and given back

	row []byte
	end int // where the last line in row ends, before its line break
	// Of the standard reading of row:
	strayQuote, quoteFailed bool
}

// span is where a cell lies in its row: start to end as typed, and from to to for its content.
type span struct {
	start, end int
	from, to   int
	quoting    quoting
}

func (s span) quoted() bool { return s.from != s.start }

func newScanner(text io.Reader, set charset, separator string, skipHint bool, width int) *scanner {
	lines := bufio.NewScanner(text)
	lines.Buffer(nil, limit.Row+len("\r\n"))
	lines.Split(splitLines())
	return &scanner{lines: lines, charset: set, separator: []byte(separator), skipHint: skipHint, width: width}
}

func (s *scanner) next(into *record) error {
	if s.skipHint && s.line == 0 {
		if err := s.readLine(); err != nil {
			return err
		}
	}
	s.row, s.strayQuote, s.quoteFailed, into.offset = s.row[:0], false, false, s.offset
	if err := s.readLine(); err != nil {
		return err
	}
	into.line = s.line
	err := s.split(into)
	if err == nil {
		err = s.fill(into)
	}
	if s.mayBeRequoted(into, err) && s.requote(into, err != nil) {
		return nil
	}
	return err
}

// fill gives a record the cells that its spans mark.
func (s *scanner) fill(into *record) error {
	into.raw = string(s.row[:s.end]) // one allocation, which the cells share
	into.breaks, into.unterminated = s.line-into.line, s.end == len(s.row)
	into.cells, into.typed = into.cells[:0], into.typed[:0]
	for _, at := range into.spans {
		into.cells = append(into.cells, withoutZeroKeeper(at.quoting.text(into.raw[at.from:at.to])))
	}
	if strings.IndexByte(into.raw, 0) >= 0 {
		return dropPadding(into)
	}
	return nil
}

// dropPadding takes off the null characters that fill a cell to its width. Any other is a hole in the file, and so is
// a whole disk block of them at its end: room was made there for rows that never came.
func dropPadding(rec *record) error {
	const diskBlock = 512
	isHole := rec.unterminated && len(rec.raw)-len(strings.TrimRight(rec.raw, "\x00")) >= diskBlock
	for i, text := range rec.cells {
		if at := strings.IndexByte(text, 0); at >= 0 {
			rec.cells[i], isHole = text[:at], isHole || strings.Trim(text[at:], "\x00 ") != ""
		}
	}
	if isHole {
		return faultAt(rec.line, report.Say("source.not_text"))
	}
	return nil
}

func (s *scanner) split(into *record) error {
	into.spans = into.spans[:0]
	for start := s.rowStart(); ; {
		at, err := s.cell(start)
		switch {
		case err != nil:
			return err
		case len(into.spans) < limit.Columns:
			into.spans = append(into.spans, at)
		case at.to > at.from: // a formatted but empty sheet is saved as thousands of separators
			return limit.TooManyColumns(into.line)
		}
		if at.end == s.end {
			return nil
		}
		start = at.end + len(s.separator)
	}
}

// rowStart is past a byte order mark, since files that were joined keep each one's.
func (s *scanner) rowStart() int {
	if bytes.HasPrefix(s.row, []byte(byteOrderMark)) {
		return len(byteOrderMark)
	}
	return 0
}

func (s *scanner) cell(start int) (span, error) {
	if open := s.skipSpaces(start); open < s.end && s.row[open] == '"' {
		return s.quotedCell(start, open)
	}
	end := s.cellEnd(start)
	return span{start: start, end: end, from: start, to: end}, nil
}

func (s *scanner) skipSpaces(at int) int {
	for at < s.end && (s.row[at] == ' ' && s.separator[0] != ' ' || s.row[at] == 0) {
		at++
	}
	return at
}

// closesAt says whether a quote before this place can close a cell, and where the cell then ends.
func (s *scanner) closesAt(at int) (end int, closes bool) {
	end = s.skipSpaces(at)
	return end, end == s.end || bytes.HasPrefix(s.row[end:s.end], s.separator)
}

func (s *scanner) cellEnd(from int) int {
	if i := bytes.Index(s.row[from:s.end], s.separator); i >= 0 {
		return from + i
	}
	return s.end
}

func (s *scanner) quotedCell(start, open int) (span, error) {
	line, at, inside := s.line, open+1, asTyped
	for {
		i := bytes.IndexByte(s.row[at:s.end], '"')
		if i < 0 {
			at = s.end
			if err := s.continueCell(line); err != nil {
				s.quoteFailed = true
				return span{}, err
			}
			continue
		}
		at += i + 1
		if at < s.end && s.row[at] == '"' {
			at, inside = at+1, doubled
			continue
		}
		if end, closes := s.closesAt(at); closes {
			return span{start: start, end: end, from: open + 1, to: at - 1, quoting: inside}, nil
		}
		if s.quoteFailed = s.line != line || bytes.Contains(s.row[open:at], s.separator); s.quoteFailed {
			return span{}, openQuote(line) // this quote opens a later cell
		}
		s.strayQuote = true
		return s.strayQuoteCell(start, at-1, s.cellEnd(at)), nil
	}
}

func (s *scanner) continueCell(line int) error {
	switch err := s.readLine(); {
	case errors.Is(err, io.EOF):
		return openQuote(line)
	case s.end > limit.Row:
		return limit.QuoteTooLong(line)
	default:
		return err
	}
}

// strayQuoteCell keeps `"Da Mario" snc` as typed. Only `"Bar "Da Mario""`, from a program that encloses
// cells without doubling their quotes, loses its outer pair.
func (s *scanner) strayQuoteCell(start, stray, end int) span {
	cell := s.row[start:end]
	strayOpens := s.row[stray-1] == ' ' || bytes.Count(cell, []byte(`"`))%2 == 1
	if cell[0] == '"' && cell[len(cell)-1] == '"' && strayOpens {
		return span{start: start, end: end, from: start + 1, to: end - 1}
	}
	return span{start: start, end: end, from: start, to: end}
}

func openQuote(line int) error { return faultAt(line, report.Say("source.open_quote")) }

// withoutZeroKeeper reads ="00184", which programs write so that Excel keeps the zeros, as Excel shows it.
func withoutZeroKeeper(text string) string {
	if len(text) < len(`="0"`) || text[:2] != `="` || text[len(text)-1] != '"' {
		return text
	}
	if digits := text[2 : len(text)-1]; strings.Trim(digits, "0123456789") == "" {
		return digits
	}
	return text
}

// swallowsRows tells a cell with line breaks from a quote left open that some later row's stray quote closed.
// Both are well-formed CSV, but in the second the lines are whole rows by themselves.
func swallowsRows(rec *record, width int, separator string) bool {
	if len(rec.cells) != width {
		return swallowsSeparator(rec, separator)
	}
	lines := strings.FieldsFunc(rec.raw, func(r rune) bool { return r == '\n' || r == '\r' })
	whole := func(line string) bool { return countCells(line, separator) == width }
	if width < 2 || len(lines) < 2 || !whole(lines[0]) || !whole(lines[len(lines)-1]) {
		return false
	}
	wholeLines := 0
	for _, line := range lines {
		if whole(line) {
			wholeLines++
		}
	}
	first, _, _ := strings.Cut(lines[0], separator)
	last, _, _ := strings.Cut(lines[len(lines)-1], separator)
	startAlike := looksLikeCode(first) == looksLikeCode(last)
	return 2*wholeLines > len(lines) && (startAlike || wholeLines > 2)
}

// countCells counts a line's cells as if a quote with no partner on the line were an ordinary character.
func countCells(line, separator string) int {
	count := 0
	for more := true; more; count++ {
		if rest, ok := strings.CutPrefix(line, `"`); ok {
			if closing := strings.Index(rest+separator, `"`+separator); closing >= 0 {
				line = rest[closing:]
			}
		}
		_, line, more = strings.Cut(line, separator)
	}
	return count
}

func swallowsSeparator(rec *record, separator string) bool {
	for _, cell := range rec.cells {
		if i := strings.IndexAny(cell, "\r\n"); i >= 0 && strings.Contains(cell[i:], separator) {
			return true
		}
	}
	return false
}
