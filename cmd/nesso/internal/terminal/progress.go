package terminal

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"unicode/utf8"
)

// Progress is one line that rewrites itself. It shows only on a terminal.
type Progress struct {
	screen *Screen
	mu     sync.Mutex
	shown  string
}

func NewProgress(out io.Writer) *Progress { return &Progress{screen: NewScreen(out)} }

func (p *Progress) Show(text string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.screen.width < 2 {
		return
	}
	if text = Cut(Plain(text), p.screen.width-1); text != p.shown {
		leftover := max(0, utf8.RuneCountInString(p.shown)-utf8.RuneCountInString(text))
		fmt.Fprint(p.screen.out, "\r", text, strings.Repeat(" ", leftover), "\r")
		p.shown = text
	}
}

// Clear takes the line away, so that something else can be printed.
func (p *Progress) Clear() { p.Show("") }

// Around gives a writer to the same terminal that clears the line before it writes.
func (p *Progress) Around(out io.Writer) *Screen {
	screen := NewScreen(out)
	screen.out = clearing{p, out}
	return screen
}

type clearing struct {
	progress *Progress
	out      io.Writer
}

func (c clearing) Write(text []byte) (int, error) {
	c.progress.Clear()
	return c.out.Write(text)
}
