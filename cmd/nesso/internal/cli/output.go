package cli

import (
	"encoding/json"
	"io"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"time"

	"nesso/app"
	"nesso/cmd/nesso/internal/terminal"
	"nesso/engine/report"
)

// object is a JSON answer.
type object map[string]any

// answer prints the command's one JSON value, when --json asks for it.
func (p *program) answer(value any) error {
	if !p.json {
		return nil
	}
	p.progress.Clear()
	p.answered = true
	encoder := json.NewEncoder(p.Stdout)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// done ends a command that has one sentence to say, and perhaps a few more keys for a script.
func (p *program) done(message report.Message, more ...object) error {
	p.say(message)
	answer := object{"status": report.OK, "message": p.text(message)}
	for _, keys := range more {
		maps.Copy(answer, keys)
	}
	return p.answer(answer)
}

// list keeps an empty list from becoming null in JSON.
func list[T any](items []T) []T {
	if items == nil {
		return []T{}
	}
	return items
}

func (p *program) text(message report.Message) string { return message.In(p.lang) }

func (p *program) texts(messages ...report.Message) []string {
	texts := make([]string, len(messages))
	for i, message := range messages {
		texts[i] = p.text(message)
	}
	return texts
}

func (p *program) say(messages ...report.Message) {
	for _, message := range messages {
		p.screen.Sentence(p.text(message))
	}
}

func (p *program) heading(title report.Message) {
	p.screen.Blank()
	p.screen.Heading(p.text(title))
}

func (p *program) items(messages []report.Message) {
	for _, message := range messages {
		p.screen.Item(p.text(message))
	}
}

func (p *program) table(header ...report.Message) *terminal.Table {
	return p.screen.Table(p.texts(header...)...)
}

// toStderr moves the sentences out of the way of the data that standard output carries.
func (p *program) toStderr() { p.screen = p.progress.Around(p.Stderr) }

// writeFile replaces any file but the data folder's own, which a name completed by the shell could hit.
func (p *program) writeFile(path string, write func(io.Writer) error) error {
	for _, dir := range []string{p.app.Home(), p.app.Dir()} {
		own, _ := os.ReadDir(dir) // it has just been opened
		for _, file := range own {
			if strings.HasPrefix(file.Name(), "nesso.db") && sameFile(filepath.Join(dir, file.Name()), path) {
				return misuse(report.Say("cli.file.own").With("path", path))
			}
		}
	}
	return app.WriteFile(path, write)
}

// deliver writes a document to a file or, when none is named, to standard output.
func (p *program) deliver(path string, write func(io.Writer) error) error {
	if path != "" {
		if err := p.writeFile(path, write); err != nil {
			return err
		}
		return p.done(report.Say("cli.written").With("path", path), object{"file": path})
	}
	p.toStderr()
	return write(p.Stdout)
}

func writing(content string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, content)
		return err
	}
}

func (p *program) showProgress(progress report.Progress) {
	line := p.text(progress.Step)
	if progress.Done > 0 || progress.Total > 0 {
		line += "  " + p.lang.Number(progress.Done)
	}
	if progress.Total > 0 {
		line += " / " + p.lang.Number(progress.Total)
	}
	p.progress.Show(line)
}

const nothing = "-"

func (p *program) when(t time.Time) string {
	if t.IsZero() {
		return nothing
	}
	return p.lang.Time(t.Local())
}

func (p *program) yesNo(yes bool) string {
	return p.text(either(yes, report.Say("cli.word.yes"), report.Say("cli.word.no")))
}

func either(condition bool, then, otherwise report.Message) report.Message {
	if condition {
		return then
	}
	return otherwise
}

// doneInPart ends a command that may have carried out some of its work before an error.
func (p *program) doneInPart(message report.Message, key string, count int, err error) error {
	switch {
	case err == nil:
		return p.done(message.Count(count), object{key: count})
	case count > 0:
		return partError{err, message.Count(count), object{key: count}}
	}
	return err
}
