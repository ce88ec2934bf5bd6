package convert

import (
	"cmp"
	"regexp"
	"strings"

	"nesso/engine/internal/crm"
	"nesso/engine/internal/source"
	"nesso/engine/report"
)

const (
	// defaultMaxLength is Espo's limit on a one-line text whose metadata names none.
	defaultMaxLength = 255
	// espoSpace is what Espo trims. A no-break space is not among it.
	espoSpace = " \t\n\r\v"
)

// textField is varchar, text, wysiwyg, barcode, colorpicker and url.
type textField struct {
	plain
	maxLength int
	check     textCheck
}

// textCheck gives the reason why Espo refuses a text, if it does.
type textCheck func(text string) (why report.Message, refused bool)

func newTextField(def *crm.Field) textField {
	f := textField{plain: plain{def, canonicalText}, maxLength: cmp.Or(def.MaxLength, defaultMaxLength)}
	switch def.Type {
	case "text", "wysiwyg":
		f.maxLength = def.MaxLength
	case "varchar":
		f.check = patternCheck(def.Pattern)
	case "url":
		f.check = checkURL
	case "colorpicker":
		f.check = checkColour
	}
	return f
}

func canonicalText(v Value) string {
	text := strings.Trim(string(v), espoSpace)
	if strings.TrimSpace(text) == "" {
		return ""
	}
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

func (f textField) Parse(cell source.Cell) (Value, error) {
	text := cell.Text
	if cell.Kind == source.Number {
		text = cellText(cell)
	}
	if text = canonicalText(Value(text)); text == "" {
		return "", nil
	}
	if err := f.accept(text); err != nil {
		return "", err
	}
	return Value(text), nil
}

func (f textField) accept(text string) error {
	if err := f.legible(text); err != nil {
		return err
	}
	if err := f.within(text, f.maxLength); err != nil || f.check == nil {
		return err
	}
	if why, refused := f.check(text); refused {
		return f.refuse(why, text)
	}
	return nil
}

// noBadCharacters is the pattern of nearly all of Espo's names, so it has a quick path and its own sentence.
const noBadCharacters = "[^<>=]+"

func patternCheck(pattern string) textCheck {
	if pattern == noBadCharacters {
		return func(text string) (report.Message, bool) {
			return report.Say("convert.bad_characters"), strings.ContainsAny(text, "<>=")
		}
	}
	// Espo anchors the pattern without grouping it. One that only PCRE can read is left for Espo to apply.
	compiled, err := regexp.Compile("^" + pattern + "$")
	if pattern == "" || err != nil {
		return nil
	}
	why := report.Say("convert.pattern").With("pattern", pattern)
	return func(text string) (report.Message, bool) { return why, !compiled.MatchString(text) }
}

var (
	// Espo wants a dot before any & or ~.
	urlForm    = regexp.MustCompile(`^[\w%./?:@=#$!+*()',-]+\.[\w%./?:@=#$!+*()',&~-]*$`)
	colourForm = regexp.MustCompile(`^#([[:xdigit:]]{3}){1,2}$`)
)

func checkURL(text string) (report.Message, bool) {
	return report.Say("convert.url"), !urlForm.MatchString(text)
}

func checkColour(text string) (report.Message, bool) {
	return report.Say("convert.colour"), !colourForm.MatchString(text)
}
