// Package terminal shows text, tables and progress to a person, and reads their answers.
package terminal

import (
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/term"
)

// readableWidth is where sentences wrap on a wider terminal.
const readableWidth = 100

// Plain makes any text one harmless line: what could move the cursor, change colours or reverse the reading
// order becomes a visible sign.
func Plain(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n':
			return '↵'
		case r == '\t':
			return ' '
		case unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp):
			return utf8.RuneError
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}

// Cut ends a text that is too long with an ellipsis.
func Cut(text string, most int) string {
	if utf8.RuneCountInString(text) <= most {
		return text
	}
	return string([]rune(text)[:most-1]) + "…"
}

func descriptor(stream any) (fd int, isTerminal bool) {
	file, ok := stream.(*os.File)
	if !ok {
		return 0, false
	}
	return int(file.Fd()), term.IsTerminal(int(file.Fd()))
}

// Screen prints for a person. On a terminal it wraps sentences and uses bold; in a pipe a sentence stays on
// one line, so that it can be searched for.
type Screen struct {
	out io.Writer
	// width is 0 when out is not a terminal.
	width int
	bold  bool
}

func NewScreen(out io.Writer) *Screen {
	s := &Screen{out: out}
	if fd, ok := descriptor(out); ok {
		s.width, _, _ = term.GetSize(fd)
		// A Windows console that does not know escape sequences sets no TERM.
		kind := os.Getenv("TERM")
		s.bold = kind != "" && kind != "dumb" && os.Getenv("NO_COLOR") == ""
	}
	return s
}

// Line prints a text that must not be wrapped, such as a command to copy.
func (s *Screen) Line(text string) { fmt.Fprintln(s.out, Plain(text)) }

func (s *Screen) Blank() { fmt.Fprintln(s.out) }

func (s *Screen) Heading(text string) { fmt.Fprintln(s.out, s.strong(Plain(text))) }

func (s *Screen) Sentence(text string) { s.hang("", Plain(text)) }

// Item prints one entry of a list.
func (s *Screen) Item(text string) { s.hang("  - ", Plain(text)) }

func (s *Screen) strong(text string) string {
	if !s.bold {
		return text
	}
	return "\x1b[1m" + text + "\x1b[0m"
}

// hang prints a text after a lead, with its further lines indented as far.
func (s *Screen) hang(lead, text string) {
	indent := utf8.RuneCountInString(lead)
	if room := min(s.width-1, readableWidth) - indent; room > 0 {
		text = strings.Join(wrap(text, room), "\n"+strings.Repeat(" ", indent))
	}
	fmt.Fprintln(s.out, strings.TrimRight(lead+text, " "))
}

// wrap breaks a text at its spaces. A word that is too long, such as an address to copy, stays whole.
func wrap(text string, width int) []string {
	if utf8.RuneCountInString(text) <= width {
		return []string{text}
	}
	var lines []string
	for word := range strings.SplitSeq(text, " ") {
		if last := len(lines) - 1; last >= 0 && utf8.RuneCountInString(lines[last]+word) < width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}
