package convert

import (
	"encoding/base64"
	"strings"
	"unicode/utf8"

	"github.com/zeebo/xxh3"

	"nesso/engine/internal/crm"
	"nesso/engine/internal/source"
	"nesso/engine/report"
)

// plain is a field that keeps a string in the attribute of its own name. Each type embeds it and
// replaces what differs.
type plain struct {
	def *crm.Field
	// canonical spells alike the values that are the same. Nil takes them as they are.
	canonical func(Value) string
}

func (f plain) Name() string                { return f.def.Name }
func (f plain) Attributes() []string        { return []string{f.def.Name} }
func (f plain) Format(v Value) source.Cell  { return source.Cell{Text: string(v)} }
func (f plain) Clearable() bool             { return !f.def.Required }
func (f plain) Same(a, b Value) bool        { return a == b || f.spell(a) == f.spell(b) }
func (f plain) Sharing() Sharing            { return NotShared }
func (f plain) Stored(rec crm.Record) Value { return Value(rec.Text(f.def.Name)) }
func (f plain) Shown(rec crm.Record) string { return rec.Text(f.def.Name) }

func (f plain) NeedsWhole(crm.Record, Mark, Value) bool       { return false }
func (f plain) Current(rec crm.Record, _ Mark, _ Value) Value { return f.Stored(rec) }
func (f plain) Put(patch, _ crm.Record, _, to Value)          { setOrNull(patch, f.def.Name, to) }

func (f plain) Mark(v Value) Mark {
	spelled := f.spell(v)
	if spelled == "" {
		return ""
	}
	sum := xxh3.HashString128(spelled).Bytes()
	return Mark(base64.RawURLEncoding.EncodeToString(sum[:9]))
}

func (f plain) spell(v Value) string {
	if f.canonical == nil || v == "" {
		return string(v)
	}
	return f.canonical(v)
}

// setOrNull clears with null, since Espo refuses "" for some types and reads it as 0 for others.
func setOrNull(patch crm.Record, attribute string, v Value) {
	if v == "" {
		patch.Set(attribute, nil)
		return
	}
	patch.Set(attribute, string(v))
}

// refuse completes a message about a value that does not fit.
func (f plain) refuse(why report.Message, text string) report.Message {
	return why.With("field", f.def.Name).With("value", excerpt(text))
}

// legible refuses the characters that Espo would cut the text at, or keep as garbage.
func (f plain) legible(text string) error {
	if strings.IndexByte(text, 0) >= 0 || strings.Contains(text, "\uFFFD") || !utf8.ValidString(text) {
		return f.refuse(report.Say("convert.illegible"), text)
	}
	return nil
}

// within checks a length in characters. A limit of 0 is none.
func (f plain) within(text string, limit int) error {
	if limit == 0 || len(text) <= limit {
		return nil
	}
	if length := utf8.RuneCountInString(text); length > limit {
		return f.refuse(report.Say("convert.too_long").Num("length", length).Num("max", limit), text)
	}
	return nil
}

const excerptLength = 60

// excerpt is as much of a cell as fits in a sentence.
func excerpt(text string) string {
	runes := make([]rune, 0, excerptLength+1)
	for _, r := range text {
		if len(runes) == excerptLength {
			return string(runes) + "…"
		}
		switch {
		case r == utf8.RuneError || r == 0:
			r = '?'
		case r < ' ':
			r = ' '
		}
		runes = append(runes, r)
	}
	return string(runes)
}

// maxExcelDigits is how many digits of a number a spreadsheet keeps.
const maxExcelDigits = 15

// cellText is the cell without its outer white space. A number that a workbook merely shows
// shortened gives its digits.
func cellText(cell source.Cell) string {
	if cell.Kind == source.Number && len(cell.Exact) <= maxExcelDigits && Spoiled(cell.Text) {
		return cell.Exact
	}
	return strings.TrimSpace(cell.Text)
}
