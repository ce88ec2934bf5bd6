package terminal

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/term"
)

// Keyboard reads answers from a terminal, or from whatever is piped in instead.
type Keyboard struct {
	in         *bufio.Reader
	prompts    io.Writer
	fd         int
	isTerminal bool
}

func NewKeyboard(in io.Reader, prompts io.Writer) *Keyboard {
	k := &Keyboard{in: bufio.NewReader(in), prompts: prompts}
	k.fd, k.isTerminal = descriptor(in)
	return k
}

func (k *Keyboard) IsTerminal() bool { return k.isTerminal }

// Line asks for one line. It gives io.EOF when there is none.
func (k *Keyboard) Line(ctx context.Context, prompt string) (string, error) {
	if k.isTerminal {
		fmt.Fprint(k.prompts, Plain(prompt), " ")
	}
	return wait(ctx, func() (string, error) {
		line, err := k.in.ReadString('\n')
		if errors.Is(err, io.EOF) && line != "" {
			err = nil
		}
		return WithoutFinalBreak(line), err
	})
}

// Hidden is Line with no echo. A pasted PEM key is taken whole, or its other lines would reach the shell.
func (k *Keyboard) Hidden(ctx context.Context, prompt string) (string, error) {
	if !k.isTerminal {
		return k.Line(ctx, prompt)
	}
	state, err := term.GetState(k.fd)
	if err != nil {
		return "", err
	}
	// After Ctrl-C the read never returns to turn the echo back on.
	defer func() { _ = term.Restore(k.fd, state) }()
	fmt.Fprint(k.prompts, Plain(prompt), " ")
	defer fmt.Fprintln(k.prompts)
	return wait(ctx, func() (string, error) {
		var lines []string
		for {
			line, err := term.ReadPassword(k.fd)
			lines = append(lines, string(line))
			if err != nil || !strings.HasPrefix(lines[0], "-----BEGIN") || strings.Contains(string(line), "-----END") {
				return strings.Join(lines, "\n"), err
			}
		}
	})
}

// Rest reads to the end of the input, and at most limit bytes.
func (k *Keyboard) Rest(ctx context.Context, limit int64) (string, error) {
	return wait(ctx, func() (string, error) {
		all, err := io.ReadAll(io.LimitReader(k.in, limit))
		return string(all), err
	})
}

// WithoutFinalBreak drops the one line break that ends typed or piped text.
func WithoutFinalBreak(text string) string {
	if line, ok := strings.CutSuffix(text, "\n"); ok {
		return strings.TrimSuffix(line, "\r")
	}
	return text
}

// wait lets Ctrl-C end a read that cannot itself be cancelled.
func wait(ctx context.Context, read func() (string, error)) (string, error) {
	type answer struct {
		text string
		err  error
	}
	answered := make(chan answer, 1)
	go func() {
		text, err := read()
		answered <- answer{text, err}
	}()
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case a := <-answered:
		return a.text, a.err
	}
}
