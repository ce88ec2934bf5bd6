package table

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strings"

	"nesso/engine/report"
)

// scanner splits text into records. encoding/csv cannot do it: it either refuses a stray quote or lets an open
// one swallow the rows after it, knows no bare CR, and does not say where a cell lies for write-back.
type scanner struct {
	lines     *bufio.Scanner
	charset   charset
	separator []byte
	skipHint  bool

	line   int   // the last line read
	offset int64 // bytes of text read
	row    []byte
	end    int // where the last line in row ends, before its line break
}

// span is where a cell lies in its row: start to end as typed, and from to to for its content.
type span struct {
	start, end int
	from, to   int
	escaped    bool // the content has doubled quotes
}

func (s span) quoted() bool { return s.from != s.start }

func newScanner(text io.Reader, set charset, separator string, skipHint bool) *scanner {
	lines := bufio.NewScanner(text)
	lines.Buffer(nil, MaxRowSize+len("\r\n"))
	lines.Split(splitLines())
	return &scanner{lines: lines, charset: set, separator: []byte(separator), skipHint: skipHint}
}

func (s *scanner) next(into *record) error {
	if s.skipHint && s.line == 0 {
		if err := s.readLine(); err != nil {
			return err
		}
	}
	s.row, into.offset = s.row[:0], s.offset
	if err := s.readLine(); err != nil {
		return err
	}
	into.line = s.line
	if err := s.split(into); err != nil {
		return err
	}
	into.raw = string(s.row[:s.end]) // one allocation, which the cells share
	into.breaks, into.unterminated = s.line-into.line, s.end == len(s.row)
	into.cells = into.cells[:0]
	for _, at := range into.spans {
		text := into.raw[at.from:at.to]
		if at.escaped {
			text = strings.ReplaceAll(text, `""`, `"`)
		}
		into.cells = append(into.cells, withoutZeroKeeper(text))
	}
	return nil
}

func (s *scanner) split(into *record) error {
	into.spans = into.spans[:0]
	start := 0
	if bytes.HasPrefix(s.row, []byte(byteOrderMark)) { // files that were joined keep each one's mark
		start = len(byteOrderMark)
	}
	for {
		at, err := s.cell(start)
		switch {
		case err != nil:
			return err
		case at.to-at.from > MaxCellSize:
			return cellTooLarge(into.line)
		case len(into.spans) < MaxColumns:
			into.spans = append(into.spans, at)
		case at.to > at.from: // a formatted but empty sheet is saved as thousands of separators
			return tooManyColumns(into.line)
		}
		if at.end == s.end {
			return nil
		}
		start = at.end + len(s.separator)
	}
}

func (s *scanner) cell(start int) (span, error) {
	open := start
	for open < s.end && s.row[open] == ' ' && s.separator[0] != ' ' {
		open++
	}
	if open < s.end && s.row[open] == '"' {
		return s.quotedCell(start, open)
	}
	end := s.cellEnd(start)
	return span{start: start, end: end, from: start, to: end}, nil
}

func (s *scanner) cellEnd(from int) int {
	if i := bytes.Index(s.row[from:s.end], s.separator); i >= 0 {
		return from + i
	}
	return s.end
}

func (s *scanner) quotedCell(start, open int) (span, error) {
	line, at, escaped := s.line, open+1, false
	for {
		i := bytes.IndexByte(s.row[at:s.end], '"')
		if i < 0 {
			at = s.end
			if err := s.continueCell(line, at-open); err != nil {
				return span{}, err
			}
			continue
		}
		at += i + 1
		if at < s.end && s.row[at] == '"' {
			at, escaped = at+1, true
			continue
		}
		end := s.cellEnd(at)
		if len(bytes.TrimLeft(s.row[at:end], " ")) == 0 {
			return span{start: start, end: end, from: open + 1, to: at - 1, escaped: escaped}, nil
		}
		if s.line != line || bytes.Contains(s.row[open:at], s.separator) {
			return span{}, openQuote(line) // this quote opens a later cell
		}
		return s.strayQuoteCell(start, at-1, end), nil
	}
}

func (s *scanner) continueCell(line, size int) error {
	if size > MaxCellSize {
		return faultAt(line, report.Say("source.open_quote_or_large").Num("limit", MaxCellSize/megabyte))
	}
	err := s.readLine()
	if errors.Is(err, io.EOF) {
		return openQuote(line)
	}
	return err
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
func (l *layout) swallowsRows(rec *record) bool {
	if len(rec.cells) != l.expected {
		return swallowsSeparator(rec, l.separator)
	}
	lines := strings.FieldsFunc(rec.raw, func(r rune) bool { return r == '\n' || r == '\r' })
	whole := func(line string) bool { return countCells(line, l.separator) == l.expected }
	if l.expected < 2 || len(lines) < 2 || !whole(lines[0]) || !whole(lines[len(lines)-1]) {
		return false
	}
	wholeLines := 0
	for _, line := range lines {
		if whole(line) {
			wholeLines++
		}
	}
	first, _, _ := strings.Cut(lines[0], l.separator)
	last, _, _ := strings.Cut(lines[len(lines)-1], l.separator)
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
