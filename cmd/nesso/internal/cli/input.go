package cli

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"nesso/cmd/nesso/internal/terminal"
	"nesso/engine/report"
)

const (
	megabyte = 1 << 20
	// largestInput bounds a configuration, a mapping sheet, an example or a secret.
	largestInput = 16 * megabyte
)

func (p *program) yesFlag(c *cobra.Command, yes *bool) {
	c.Flags().BoolVar(yes, "yes", false, p.out.Text(report.Say("cli.flag.yes")))
}

// aboutToAsk makes sure that, even with --json, a person sees what they will be asked about.
func (p *program) aboutToAsk(yes bool) {
	if p.json && !yes && p.keyboard.IsTerminal() {
		p.out.ToStderr()
	}
}

// confirm gives nil for a yes, whether it came with --yes, from a terminal or from a pipe.
func (p *program) confirm(ctx context.Context, yes bool, question report.Message) error {
	if yes {
		return nil
	}
	p.out.Screen.Blank()
	answer, err := p.keyboard.Line(ctx, p.out.Text(question)+" "+p.out.Text(report.Say("cli.ask.choices")))
	switch {
	case errors.Is(err, io.EOF) && !p.keyboard.IsTerminal():
		return misuse(report.Say("cli.ask.no_terminal"))
	case err != nil && !errors.Is(err, io.EOF):
		return err
	case slices.Contains([]string{"y", "yes", "s", "si", "sì"}, strings.ToLower(strings.TrimSpace(answer))):
		return nil
	}
	return report.Say("cli.ask.declined")
}

// secretFrom takes a one-line secret from a variable, or else asks for it.
func (p *program) secretFrom(ctx context.Context, variable string, prompt report.Message) (string, error) {
	if secret := os.Getenv(variable); secret != "" {
		return secret, nil
	}
	secret, err := p.keyboard.Hidden(ctx, p.out.Text(prompt))
	if errors.Is(err, io.EOF) || err == nil && secret == "" {
		return "", misuse(report.Say("cli.ask.no_variable").With("variable", variable))
	}
	return secret, err
}

// wholeSecret takes a secret of any number of lines. An empty one is refused: a pipe that broke must not
// remove the secret that is there.
func (p *program) wholeSecret(ctx context.Context, prompt report.Message) (secret string, err error) {
	if p.keyboard.IsTerminal() {
		secret, err = p.keyboard.Hidden(ctx, p.out.Text(prompt))
	} else {
		var piped []byte
		piped, err = p.readInput(ctx, "-")
		secret = terminal.WithoutFinalBreak(string(piped))
	}
	if errors.Is(err, io.EOF) || err == nil && secret == "" {
		return "", misuse(report.Say("cli.ask.no_secret"))
	}
	return secret, err
}

// readInput reads a small file, or standard input for "-".
func (p *program) readInput(ctx context.Context, path string) ([]byte, error) {
	from := p.keyboard
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, cannotRead(path, err)
		}
		defer file.Close()
		from = terminal.NewKeyboard(file, io.Discard)
	}
	content, err := from.Rest(ctx, largestInput+1)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil:
		return nil, cannotRead(path, err)
	case len(content) > largestInput:
		return nil, report.Say("cli.file.too_large").With("path", path).Num("limit", largestInput/megabyte)
	}
	return []byte(content), nil
}

func cannotRead(path string, err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return report.Say("cli.file.missing").With("path", path)
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	return report.Say("cli.file.unreadable").With("path", path).Because(err)
}

// refuseToOverwrite keeps a slip of the hand from putting a command's output in the place of a customer's file.
func refuseToOverwrite(input, output string) error {
	if sameFile(input, output) {
		return misuse(report.Say("cli.file.same").With("path", output))
	}
	return nil
}

func sameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}
