package cli

import (
	"io"

	"nesso/cmd/nesso/internal/view"
	"nesso/engine/report"
)

// deliver writes a document to a file or, when none is named, to standard output.
func (p *program) deliver(path string, write func(io.Writer) error) error {
	if path != "" {
		if err := p.app.WriteFile(path, write); err != nil {
			return err
		}
		return p.out.Done(report.Say("cli.written").With("path", path), view.Object{"file": path})
	}
	p.out.ToStderr()
	return write(p.Stdout)
}

func writing(content string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, content)
		return err
	}
}

// doneInPart says how many items a command handled, also when an error stopped it half-way.
func (p *program) doneInPart(message report.Message, key string, count int, err error) error {
	switch {
	case err == nil:
		return p.out.Done(message.Count(count), view.Object{key: count})
	case count > 0:
		p.out.Say(message.Count(count))
		return partError{err, view.Object{key: count}}
	}
	return err
}
