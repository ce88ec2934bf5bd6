package report

import (
	"slices"
	"strconv"
	"strings"

	"github.com/nicksnyder/go-i18n/v2/i18n"
)

// Wording is how the command line or the window puts a message into words.
type Wording struct {
	Language Language
	// Field gives Espo's label for {{.field}}. Without it, fields go by their names.
	Field func(name string) string
	// Option gives Espo's label for one of that field's options, and any other value as it is.
	Option func(field, value string) string
	// Setting gives a form's label for a key of the configuration. The window sets it, and then sentences
	// hold neither keys nor record ids, which only someone at a terminal can use.
	Setting func(key string, lang Language) string
	// named is told of each key that a sentence names.
	named func(key string)
}

// In gives the sentence in a language, as the command line words it.
func (m Message) In(lang Language) string { return Wording{Language: lang}.Say(m) }

// Settings lists the keys of the configuration that the sentence and its causes name.
func (m Message) Settings() (keys []string) {
	Wording{Language: English, named: func(key string) { keys = append(keys, key) }}.Say(m)
	return keys
}

// Say gives a message's sentence. A code that the catalogue lacks is shown as it is.
func (w Wording) Say(m Message) string {
	text, _ := w.say(m)
	return text
}

// Lines gives a journal entry's sentences, in the entry's own language. One that was stored without its
// message, or whose code has left the catalogue, reads as it was first written.
func (w Wording) Lines(run Run) []string {
	w.Language = run.Language
	lines := slices.Clone(run.Lines)
	for i, m := range run.Messages {
		if text, known := w.say(m); known {
			lines[i] = text
		}
	}
	return lines
}

func (w Wording) say(m Message) (text string, known bool) {
	data := map[string]any{"config": configWords(w)}
	for name, value := range m.Args {
		data[name] = value
	}
	config := i18n.LocalizeConfig{MessageID: m.Code, TemplateData: data}
	if n, err := strconv.Atoi(m.Args[countArg]); err == nil {
		config.PluralCount = n
		data[countArg] = w.Language.Number(n)
	}
	for _, name := range []string{outOfArg, rowsArg} {
		if n, err := strconv.Atoi(m.Args[name]); err == nil {
			data[name] = w.Language.Number(n)
		}
	}
	if field := m.Args["field"]; field != "" && w.Field != nil {
		data["field"] = w.Field(field)
	}
	if field := m.Args["field"]; field != "" && w.Option != nil {
		data["value"] = w.Option(field, m.Args["value"])
		// Only here: the other sentences list options that share a label, which only their values tell apart.
		if m.Code == "convert.option" {
			options := strings.Split(m.Args["options"], ", ")
			for i := range options {
				options[i] = w.Option(field, options[i])
			}
			data["options"] = strings.Join(options, ", ")
		}
	}
	if fields := strings.Split(m.Args[fieldsArg], ", "); fields[0] != "" && w.Field != nil {
		for i := range fields {
			fields[i] = w.Field(fields[i])
		}
		data[fieldsArg] = strings.Join(fields, ", ")
	}
	if m.Records != nil {
		data["records"] = w.records(m.Records)
	}
	known = true
	if m.Cause != nil {
		data["cause"], known = w.say(*m.Cause)
	}
	// A missing plural form is an error that still comes with the "other" form's text.
	if text, _ = localizers[w.Language.tag()]().Localize(&config); text == "" {
		return m.Code, false
	}
	for _, next := range m.More {
		more, listed := w.say(next)
		text, known = text+" "+more, known && listed
	}
	return text, known
}

func (w Wording) records(records []Record) string {
	names := make([]string, len(records))
	for i, record := range records {
		switch {
		case i == recordsNamed:
			names[i] = "…"
		case w.Setting == nil:
			names[i] = record.Name + " [" + record.ID + "]"
		default:
			names[i] = record.Name
		}
		if record.Reasons != "" && i < recordsNamed {
			names[i] += " (" + w.Why(record) + ")"
		}
	}
	return strings.Join(names, ", ")
}

// configWords is {{.config}} in a sentence. It is how a sentence names a key of the configuration.
type configWords Wording

func (c configWords) note(key string) {
	if c.named != nil {
		c.named(key)
	}
}

// Name is the key at a terminal and the form's label in the window: “{{.config.Name `match_by`}}”.
func (c configWords) Name(key string) string {
	c.note(key)
	if c.Setting == nil {
		return key
	}
	return c.Setting(key, c.Language)
}

// Aside is the key in brackets at a terminal and nothing in the window: Give the folder{{.config.Aside `path`}}.
func (c configWords) Aside(key string) string {
	c.note(key)
	if c.Setting == nil {
		return " (" + key + ")"
	}
	return ""
}
