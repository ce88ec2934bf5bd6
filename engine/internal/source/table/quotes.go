package table

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"nesso/engine/internal/source"
	"nesso/engine/internal/source/table/limit"
)

// quoting is how a quoted cell writes the quotes inside it.
type quoting uint8

const (
	asTyped     quoting = iota // it has none, or they stand bare, as in "Tubo 3/4""
	doubled                    // the standard way
	backslashed                // as MySQL, PHP and others do
)

const (
	// mostLinesRequoted and mostEndsTried bound the search for another reading of one row.
	mostLinesRequoted = 50
	mostEndsTried     = 4 * limit.Columns
)

var (
	bareInchMark   = regexp.MustCompile(`[0-9½¼¾] ?"$`)
	onlyEscapes    = regexp.MustCompile(`^(?:[^\\]|\\[\\"])*$`)
	withoutEscapes = strings.NewReplacer(`\\`, `\`, `\"`, `"`)
)

func (q quoting) text(content string) string {
	switch {
	case q == doubled:
		return strings.ReplaceAll(content, `""`, `"`)
	case q == backslashed && onlyEscapes.MatchString(content):
		return withoutEscapes.Replace(content)
	case q == backslashed:
		return strings.ReplaceAll(content, `\"`, `"`) // the program escapes nothing but quotes
	}
	return content
}

// mayBeRequoted says whether the standard reading of a row has failed in a way that other quoting would explain.
// A row that is sound by the standard is never read otherwise.
func (s *scanner) mayBeRequoted(rec *record, err error) bool {
	backslash := bytes.Contains(s.row, []byte(`\"`))
	switch {
	case !backslash && !bytes.Contains(s.row, []byte(`""`)):
		return false
	case err != nil:
		return s.quoteFailed
	}
	return backslash && s.strayQuote || s.width > 0 && len(rec.cells) != s.width ||
		rec.breaks > 0 && swallowsRows(rec, s.width, string(s.separator))
}

// requote reads the row again, letting each cell have its own quoting, and keeps the first reading that gives the
// right number of cells. It reports false, and leaves the scanner as it was, when there is none.
func (s *scanner) requote(standard *record, failed bool) bool {
	before := *s
	s.unread(standard.line, standard.offset)
	for range mostLinesRequoted {
		if s.readLine() != nil {
			break
		}
		rec := record{line: standard.line, offset: standard.offset}
		if search := (endSearch{scanner: s, triesLeft: mostEndsTried}); search.from(s.rowStart()) {
			rec.spans = search.spans
			if s.fill(&rec) == nil && (rec.breaks == 0 || !swallowsRows(&rec, s.width, string(s.separator))) {
				if !failed && len(standard.cells) == len(rec.cells) {
					rec.noteEarlier(standard.cells)
				}
				*standard = rec
				return true
			}
		}
		if !bytes.Contains(s.row, []byte(`\"`)) && len(s.row) >= len(before.row) {
			break
		}
	}
	// The lines that the search has read beyond the standard row are read again as the next rows.
	ahead := slices.Concat(s.row, s.ahead)
	before.ahead = ahead[len(before.row):]
	*s = before
	return false
}

// noteEarlier keeps the standard reading of the cells, since a key may be stored under it.
func (r *record) noteEarlier(cells []string) {
	for i, text := range r.cells {
		cell := source.Cell{Text: text}
		if cells[i] != text {
			cell.Earlier = cells[i]
		}
		r.typed = append(r.typed, cell)
	}
}

// endSearch looks for where each cell of a row ends.
type endSearch struct {
	*scanner
	spans     []span
	triesLeft int
}

func (e *endSearch) from(start int) bool {
	if e.width > 0 && len(e.spans) == e.width {
		return false
	}
	open := e.skipSpaces(start)
	if open == e.end || e.row[open] != '"' {
		end := e.cellEnd(start)
		return !bytes.ContainsAny(e.row[start:end], "\r\n") && e.try(span{start: start, end: end, from: start, to: end})
	}
	for at := open + 1; e.triesLeft > 0; at++ {
		i := bytes.IndexByte(e.row[at:e.end], '"')
		if i < 0 {
			break
		}
		at, e.triesLeft = at+i, e.triesLeft-1
		if end, closes := e.closesAt(at + 1); closes {
			q, sound := quotingOf(e.row[open+1:at], e.separator)
			if sound && e.try(span{start: start, end: end, from: open + 1, to: at, quoting: q}) {
				return true
			}
			e.triesLeft -= (at - open) / 1000 // a long cell is as slow as many tries
		}
	}
	return false
}

func (e *endSearch) try(cell span) bool {
	e.spans, e.triesLeft = append(e.spans, cell), e.triesLeft-1
	if cell.end == e.end && (e.width == 0 || len(e.spans) == e.width) || cell.end < e.end && e.triesLeft > 0 && e.from(cell.end+len(e.separator)) {
		return true
	}
	e.spans = e.spans[:len(e.spans)-1]
	return false
}

// quotingOf says which quoting, if any, accounts for every quote in a cell's content.
func quotingOf(content, separator []byte) (q quoting, sound bool) {
	quotes := bytes.Count(content, []byte(`"`))
	switch {
	case quotes == 0:
		return asTyped, true
	case quotes == bytes.Count(content, []byte(`\"`)):
		return backslashed, true
	case quotes == 2*bytes.Count(content, []byte(`""`)):
		return doubled, true
	}
	opensAnother := bytes.Contains(content, slices.Concat(separator, []byte(`"`))) || bytes.Contains(content, slices.Concat([]byte(`"`), separator))
	return asTyped, !opensAnother && !bytes.ContainsAny(content, "\r\n") && (quotes%2 == 0 || bareInchMark.Match(content))
}
