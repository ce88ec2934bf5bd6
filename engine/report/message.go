// Package report holds the plain data that comes out of the engine.
package report

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Message is a sentence that has no language yet. It is also the engine's error type.
type Message struct {
	Code    string            `json:"code"`
	Args    map[string]string `json:"args,omitempty"`
	Cause   *Message          `json:"cause,omitempty"`
	Records []Record          `json:"records,omitempty"`
	Remedy  *Remedy           `json:"remedy,omitempty"`
	// More are further sentences, which follow this one.
	More []Message `json:"more,omitempty"`
}

const (
	countArg     = "count"
	outOfArg     = "of"
	rowsArg      = "rows"
	fieldsArg    = "fields"
	recordsNamed = 5
)

// Say starts the message that the catalogue keeps under code.
func Say(code string) Message { return Message{Code: code} }

// With fills the placeholder {{.name}}.
func (m Message) With(name, value string) Message {
	args := make(map[string]string, len(m.Args)+1)
	maps.Copy(args, m.Args)
	args[name] = value
	m.Args = args
	return m
}

// Num fills the placeholder {{.name}} with a plain number.
func (m Message) Num(name string, n int) Message { return m.With(name, strconv.Itoa(n)) }

// Count picks the plural form and fills {{.count}}, with the language's thousands separator.
func (m Message) Count(n int) Message { return m.Num(countArg, n) }

// OutOf fills {{.of}}, with the language's thousands separator.
func (m Message) OutOf(n int) Message { return m.Num(outOfArg, n) }

// Naming fills {{.records}} with the first few records. One more is kept, to show that the list goes on.
func (m Message) Naming(records []Record) Message {
	m.Records = slices.Clone(records[:min(len(records), recordsNamed+1)])
	return m
}

// Listing fills {{.fields}} with the names of some fields, or with their labels where the wording has them.
func (m Message) Listing(fields []string) Message {
	return m.With(fieldsArg, strings.Join(fields, ", "))
}

// Because fills {{.cause}} with err's own sentence, or with its text when it is not a Message.
func (m Message) Because(err error) Message {
	cause, ok := errors.AsType[Message](err)
	if !ok {
		return m.With("cause", err.Error())
	}
	m.Cause = &cause
	return m
}

// And adds a sentence.
func (m Message) And(next Message) Message {
	m.More = append(slices.Clip(m.More), next)
	return m
}

// Each gives the message's sentences one by one.
func (m Message) Each() []Message {
	more := m.More
	m.More = nil
	return append([]Message{m}, more...)
}

// Error gives the sentence in English.
func (m Message) Error() string { return m.In(English) }

// Is makes errors.Is compare messages by code.
func (m Message) Is(target error) bool {
	other, ok := errors.AsType[Message](target)
	return ok && other.Code == m.Code
}

// Explain gives the sentence to show for any error.
func Explain(err error) Message {
	if m, ok := errors.AsType[Message](err); ok {
		return m
	}
	if errors.Is(err, context.Canceled) {
		return Say("error.cancelled")
	}
	return Say("error.unexpected").Because(err)
}
