package webhook

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"iter"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/shopspring/decimal"

	"nesso/engine/internal/source"
	"nesso/engine/report"
)

// A record past these limits is refused.
const (
	MaxProperties = 10000 // values in one record, at any depth
	maxDepth      = 32
	maxPathLength = 1000 // bytes
)

// largestExponent keeps 1e999999999 from being spelt out.
const largestExponent = 400

var errTooComplex = errors.New("too many or too deep")

// record is one object, flattened.
type record struct {
	line       int
	properties []property
}

type property struct {
	path, key string
	cell      source.Cell
	role      role
	null      bool
}

type role uint8

const (
	value     role = iota // a scalar, or an array of scalars
	element               // a scalar in an array: it can be mapped, but is not offered as a column
	container             // an object, or an array that holds any
)

// records skips the objects that have no properties.
func records(ctx context.Context, content []byte) iter.Seq2[record, error] {
	return func(yield func(record, error) bool) {
		f, err := newFlattener(content)
		for line := 1; err == nil && f.decoder.More(); line++ {
			var rec record
			if err = ctx.Err(); err == nil {
				rec, err = f.record(line)
			}
			if err == nil && len(rec.properties) > 0 && !yield(rec, nil) {
				return
			}
		}
		if err != nil {
			yield(record{}, err)
		}
	}
}

// flattener walks the tokens, because a map would lose the order of the properties and hide a repeated one.
type flattener struct {
	content    []byte
	decoder    *json.Decoder
	keys       map[string]string // ColumnKey of each path met
	properties []property
}

func newFlattener(content []byte) (*flattener, error) {
	content = bytes.TrimPrefix(content, []byte("\uFEFF"))
	if at := firstInvalid(content); at >= 0 {
		line := 1 + bytes.Count(content[:at], []byte("\n"))
		return nil, source.Fault{Message: report.Say("source.webhook_not_json").Num("line", line)}
	}
	f := &flattener{content: content, decoder: json.NewDecoder(bytes.NewReader(content)), keys: map[string]string{}}
	f.decoder.UseNumber()
	if bytes.TrimSpace(content)[0] != '[' {
		return f, nil
	}
	_, err := f.decoder.Token()
	return f, err
}

// firstInvalid gives -1 for valid JSON. It checks the UTF-8 too, which encoding/json would quietly patch.
func firstInvalid(content []byte) int {
	for at := 0; at < len(content); {
		r, size := utf8.DecodeRune(content[at:])
		if r == utf8.RuneError && size == 1 {
			return at
		}
		at += size
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(content, new(json.RawMessage))); ok {
		return min(int(syntax.Offset), len(content))
	}
	return -1
}

func (f *flattener) record(line int) (record, error) {
	if token, err := f.decoder.Token(); err != nil || token != json.Delim('{') {
		return record{}, faultAt(line, report.Say("source.webhook_not_object"))
	}
	f.properties = nil
	err := f.object("", 1)
	if errors.Is(err, errTooComplex) {
		err = faultAt(line, report.Say("source.webhook_too_complex").Num("limit", MaxProperties).Num("depth", maxDepth).Num("length", maxPathLength))
	}
	return record{line, f.properties}, err
}

func (f *flattener) object(prefix string, depth int) error {
	for f.decoder.More() {
		token, err := f.decoder.Token()
		if err != nil {
			return err
		}
		name, _ := token.(string)
		if _, err := f.value(prefix+name, value, depth); err != nil {
			return err
		}
	}
	_, err := f.decoder.Token()
	return err
}

// value adds the next value and all that it holds, and says whether it was a scalar.
func (f *flattener) value(path string, as role, depth int) (scalar bool, err error) {
	if depth > maxDepth || len(path) > maxPathLength || len(f.properties) == MaxProperties {
		return false, errTooComplex
	}
	token, err := f.decoder.Token()
	if err != nil {
		return false, err
	}
	if _, ok := f.keys[path]; !ok {
		f.keys[path] = source.ColumnKey(path)
	}
	p := property{path: path, key: f.keys[path], role: container}
	switch token {
	case json.Delim('{'):
		f.properties = append(f.properties, p)
		return false, f.object(path+".", depth+1)
	case json.Delim('['):
		return false, f.array(p, depth+1)
	}
	p.cell, p.role, p.null = scalarCell(token), as, token == nil
	f.properties = append(f.properties, p)
	return true, nil
}

func (f *flattener) array(p property, depth int) error {
	start, at, scalars := f.decoder.InputOffset()-1, len(f.properties), true
	f.properties = append(f.properties, p)
	for i := 0; f.decoder.More(); i++ {
		scalar, err := f.value(p.path+"."+strconv.Itoa(i), element, depth)
		if err != nil {
			return err
		}
		scalars = scalars && scalar
	}
	if _, err := f.decoder.Token(); err != nil || !scalars {
		return err
	}
	var text bytes.Buffer
	err := json.Compact(&text, f.content[start:f.decoder.InputOffset()])
	f.properties[at].role, f.properties[at].cell.Text = value, text.String()
	return err
}

func scalarCell(token json.Token) source.Cell {
	switch token := token.(type) {
	case string:
		return source.Cell{Text: token}
	case bool:
		return source.Cell{Text: strconv.FormatBool(token), Exact: strconv.FormatBool(token), Kind: source.Bool}
	case json.Number:
		return numberCell(token.String())
	}
	return source.Cell{}
}

func numberCell(digits string) source.Cell {
	if strings.ContainsAny(digits, "eE") {
		if len(digits) > largestExponent {
			return source.Cell{Text: digits}
		}
		number, err := decimal.NewFromString(digits)
		if err != nil || number.Exponent() > largestExponent || number.Exponent() < -largestExponent {
			return source.Cell{Text: digits}
		}
		digits = number.String()
	}
	return source.Cell{Text: digits, Exact: digits, Kind: source.Number}
}
