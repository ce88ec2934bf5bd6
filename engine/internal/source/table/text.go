package table

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"nesso/engine/internal/source/table/limit"
	"nesso/engine/report"
)

const (
	byteOrderMark = "\uFEFF"
	lostCharacter = "\uFFFD"
	endOfFileMark = "\x1a" // Ctrl-Z, from DOS programs
	readSize      = 64 << 10
)

var textFormat = fileFormat{extensions: []string{".csv", ".tsv", ".txt"}, read: (*Reader).findInText}

// separators come in order of preference. The comma is last because it is also the decimal mark.
var separators = []string{";", "\t", "|", ","}

var separatorHint = regexp.MustCompile(`^"?(?i:sep)=([^"])"?[;,\t| ]*$`)

// charset is how a text file's bytes stand for characters.
type charset struct {
	encoding encoding.Encoding
	name     string
	mark     []byte // the byte order mark, if the file has one
	file     io.ReaderAt
}

// misfit says that a file is not in the charset. It offers no other for a file that is mostly good UTF-8, whose
// letters that would garble, nor for one with a byte order mark, which goes by that.
func (c charset) misfit() report.Message {
	const sample = 4 << 20
	m := report.Say("source.wrong_encoding").With("encoding", c.name)
	if c.encoding != encoding.Nop || len(c.mark) > 0 {
		return m
	}
	text, lead := bufio.NewReader(io.NewSectionReader(c.file, 0, sample)), 0
	for letter, size, err := text.ReadRune(); err == nil; letter, size, err = text.ReadRune() {
		if size > 1 {
			lead++
		} else if letter == utf8.RuneError {
			lead--
		}
	}
	if lead > 0 {
		return m
	}
	return m.Offer(report.ReadAs, "windows-1252")
}

// charset follows the byte order mark, or else the encoding of the given name. It never guesses.
func (r *Reader) charset(name string) (charset, error) {
	mark, err := r.start()
	switch {
	case err != nil:
		return charset{}, err
	case bytes.HasPrefix(mark, []byte(byteOrderMark)):
		return charset{encoding.Nop, "utf-8", mark[:3], r.data}, nil
	case bytes.HasPrefix(mark, []byte{0xFF, 0xFE}):
		return charset{unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), "utf-16", mark[:2], r.data}, nil
	case bytes.HasPrefix(mark, []byte{0xFE, 0xFF}):
		return charset{unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), "utf-16", mark[:2], r.data}, nil
	}
	name = cmp.Or(name, "utf-8")
	named, err := htmlindex.Get(name)
	if err != nil {
		named, _ = ianaindex.IANA.Encoding(name) // has the DOS code pages, and gives nil for a name it lacks
	}
	switch named {
	case nil:
		return charset{}, report.Say("source.unknown_encoding").With("encoding", name)
	case unicode.UTF8:
		named = encoding.Nop // its decoder would hide invalid bytes among the U+FFFD that a file may hold
	}
	return charset{named, name, nil, r.data}, nil
}

func (r *Reader) decoded(set charset) io.Reader {
	skip := int64(len(set.mark))
	size := r.data.Size() - skip
	data := bufio.NewReaderSize(io.NewSectionReader(r.data, skip, size), int(min(size, readSize)))
	return transform.NewReader(data, set.encoding.NewDecoder())
}

func (c charset) valid(line []byte) bool {
	if c.encoding == encoding.Nop {
		return utf8.Valid(line)
	}
	return !bytes.Contains(line, []byte(lostCharacter))
}

// findInText tries each separator on the head of the file.
func (r *Reader) findInText(ctx context.Context) (layout, error) {
	set, err := r.charset(r.conn.Encoding)
	if err != nil {
		return layout{}, err
	}
	hint := hintedSeparator(r.decoded(set))
	fixed, err := settingSeparator(r.conn.Separator)
	if err != nil {
		return layout{}, err
	}
	tried := separators
	if fixed = cmp.Or(fixed, hint); fixed != "" {
		// The others are still tried, since a reject export keeps its own separator whatever the setting.
		tried = append([]string{fixed}, separators...)
	}
	var best *head
	for _, separator := range tried {
		h, err := r.readHead(ctx, grid{separator: separator, open: func(width int) (records, error) {
			return newScanner(r.decoded(set), set, separator, hint != "", width), nil
		}})
		if err != nil {
			return layout{}, err
		}
		if best == nil || h.export && !best.export || fixed == "" && !best.export && h.beats(best) {
			best = h
		}
	}
	return r.layOut(best)
}

func settingSeparator(setting string) (string, error) {
	if strings.EqualFold(setting, "tab") || setting == `\t` {
		return "\t", nil
	}
	if utf8.RuneCountInString(setting) > 1 || strings.ContainsAny(setting, "\"\r\n") {
		return "", report.Say("source.bad_separator").With("separator", setting)
	}
	return setting, nil
}

// hintedSeparator reads the "sep=;" line that some programs write for Excel.
func hintedSeparator(text io.Reader) string {
	lines := bufio.NewScanner(text)
	lines.Split(splitLines())
	lines.Scan()
	if hint := separatorHint.FindSubmatch(bytes.TrimRight(lines.Bytes(), "\r\n")); hint != nil {
		return string(hint[1])
	}
	return ""
}

// splitLines ends a line at LF, CRLF or CR, and keeps the ending.
func splitLines() bufio.SplitFunc {
	searched := 0 // a long line comes in many reads, and is not searched again at each
	return func(data []byte, atEOF bool) (advance int, line []byte, err error) {
		i := searched
		for i < len(data) && data[i] != '\n' && data[i] != '\r' {
			i++
		}
		rest := data[i:]
		if len(data) == 0 || !atEOF && (len(rest) == 0 || string(rest) == "\r") {
			searched = i
			return 0, nil, nil
		}
		searched, advance = 0, min(i+1, len(data))
		if bytes.HasPrefix(rest, []byte("\r\n")) {
			advance++
		}
		return advance, data[:advance], nil
	}
}

// readLine adds the next line to the row being read.
func (s *scanner) readLine() error {
	line, err := s.nextLine()
	if err != nil {
		return err
	}
	s.line++
	s.offset += int64(len(line))
	s.end = len(s.row) + len(bytes.TrimRight(line, "\r\n"+endOfFileMark))
	s.row = append(s.row, line...)
	switch {
	case s.end > limit.Row:
		return limit.RowTooLarge(s.line)
	case s.charset.valid(line):
		return nil
	case bytes.IndexByte(bytes.TrimRight(line, "\x00\r\n"), 0) >= 0 && !bytes.Contains(line, append([]byte{0}, s.separator...)):
		return faultAt(s.line, report.Say("source.not_text"))
	}
	return faultAt(s.line, s.charset.misfit())
}

func (s *scanner) nextLine() ([]byte, error) {
	if len(s.ahead) > 0 {
		size, line, _ := splitLines()(s.ahead, true)
		s.ahead = s.ahead[size:]
		return line, nil
	}
	more := s.lines.Scan()
	// After a failed read the scanner still hands over the half line that it holds.
	if err := s.lines.Err(); errors.Is(err, bufio.ErrTooLong) {
		return nil, limit.RowTooLarge(s.line + 1)
	} else if err != nil {
		return nil, err
	}
	if !more {
		return nil, io.EOF
	}
	return s.lines.Bytes(), nil
}

// unread gives back the lines of the row, which starts at the given line and offset.
func (s *scanner) unread(line int, offset int64) {
	s.ahead, s.row, s.line, s.offset = slices.Concat(s.row, s.ahead), nil, line-1, offset
}
