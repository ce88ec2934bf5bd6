// Package view prints what the commands found or did: as text for a person, or as one JSON value for a script.
// It never opens the data folder.
package view

import (
	"encoding/json"
	"io"
	"maps"
	"time"

	"nesso/cmd/nesso/internal/terminal"
	"nesso/engine/report"
)

// Printer prints the output of one command.
type Printer struct {
	Lang report.Language
	// FieldLabel, when set, gives Espo's label for the field that a sentence names.
	FieldLabel func(name string) string
	// Home and Practice are repeated in each suggested command, so that it works on the same data.
	Home     string
	Practice bool
	// Screen takes what is meant for a person. With --json it prints nothing.
	Screen *terminal.Screen

	json           bool
	stdout, stderr io.Writer
	progress       *terminal.Progress
	// answered is true once the JSON value has been printed.
	answered bool
	// suggested are the commands printed so far, and offered the remedies that wait for the end of the output.
	suggested []string
	offered   []offer
}

func New(stdout, stderr io.Writer, asJSON bool) *Printer {
	p := &Printer{json: asJSON, stdout: stdout, stderr: stderr, progress: terminal.NewProgress(stderr)}
	p.Screen = p.progress.Around(stdout)
	if asJSON {
		p.Screen = terminal.NewScreen(io.Discard)
	}
	return p
}

// Answered is true once the JSON value has been printed.
func (p *Printer) Answered() bool { return p.answered }

// ClearProgress takes the progress line off the terminal.
func (p *Printer) ClearProgress() { p.progress.Clear() }

// Object is a JSON answer.
type Object map[string]any

// Answer prints the command's one JSON value, when --json asks for it.
func (p *Printer) Answer(value any) error {
	if !p.json {
		return nil
	}
	p.progress.Clear()
	p.answered = true
	encoder := json.NewEncoder(p.stdout)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// Done ends a command that has one sentence to say, and perhaps a few more keys for a script.
func (p *Printer) Done(message report.Message, more ...Object) error {
	p.Say(message)
	answer := Object{"status": report.OK, "message": p.Text(message)}
	for _, keys := range more {
		maps.Copy(answer, keys)
	}
	return p.Answer(answer)
}

// List keeps an empty list from becoming null in JSON.
func List[T any](items []T) []T {
	if items == nil {
		return []T{}
	}
	return items
}

// Text gives a message's sentence, and keeps its remedy for the end of the output.
func (p *Printer) Text(message report.Message) string {
	p.keepRemedies(message)
	return report.Wording{Language: p.Lang, Field: p.FieldLabel}.Say(message)
}

func (p *Printer) Texts(messages ...report.Message) []string {
	texts := make([]string, len(messages))
	for i, message := range messages {
		texts[i] = p.Text(message)
	}
	return texts
}

func (p *Printer) Say(messages ...report.Message) {
	for _, message := range messages {
		p.Screen.Sentence(p.Text(message))
	}
}

func (p *Printer) Heading(title report.Message) {
	p.Screen.Blank()
	p.Screen.Heading(p.Text(title))
}

func (p *Printer) Items(messages []report.Message) {
	for _, message := range messages {
		p.Screen.Item(p.Text(message))
	}
}

func (p *Printer) table(header ...report.Message) *terminal.Table {
	return p.Screen.Table(p.Texts(header...)...)
}

// ToStderr moves the sentences out of the way of the data that standard output carries.
func (p *Printer) ToStderr() { p.Screen = p.progress.Around(p.stderr) }

func (p *Printer) Progress(progress report.Progress) { p.progress.Show(progress.In(p.Lang)) }

const nothing = "-"

func (p *Printer) when(t time.Time) string {
	if t.IsZero() {
		return nothing
	}
	return p.Lang.Time(t.Local())
}

func (p *Printer) yesNo(yes bool) string {
	return p.Text(Either(yes, report.Say("cli.word.yes"), report.Say("cli.word.no")))
}

func Either(condition bool, then, otherwise report.Message) report.Message {
	if condition {
		return then
	}
	return otherwise
}
