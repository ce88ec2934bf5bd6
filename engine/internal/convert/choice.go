package convert

import (
	"cmp"
	"slices"
	"strings"

	"nesso/engine/internal/crm"
	"nesso/engine/internal/source"
	"nesso/engine/report"
)

// options finds one of a field's options by its value, or by its label in any language.
type options struct {
	list []string
	// byValue and byLabel are keyed by fold. Several options under one key make that key ambiguous.
	byValue, byLabel map[string][]string
	// open is true where Espo also takes what is not listed.
	open bool
}

func newOptions(def *crm.Field) options {
	o := options{
		byValue: map[string][]string{},
		byLabel: map[string][]string{},
		open:    def.CustomOptions || len(def.Options) == 0,
	}
	for _, option := range def.Options {
		if option == "" || slices.Contains(o.list, option) {
			continue
		}
		o.list = append(o.list, option)
		o.byValue[fold(option)] = append(o.byValue[fold(option)], option)
		for _, labels := range def.OptionLabels {
			if label := fold(labels[option]); label != "" && !slices.Contains(o.byLabel[label], option) {
				o.byLabel[label] = append(o.byLabel[label], option)
			}
		}
	}
	return o
}

// fold hides letter case and repeated white space.
func fold(text string) string { return strings.ToLower(strings.Join(strings.Fields(text), " ")) }

func (o options) matches(text string) []string {
	if i := slices.Index(o.list, text); i >= 0 {
		return o.list[i : i+1]
	}
	folded := fold(text)
	if found := o.byValue[folded]; found != nil {
		return found
	}
	return o.byLabel[folded]
}

// pick gives the option that a text stands for, or the text itself where the list is open.
func (o options) pick(f plain, text string) (string, error) {
	switch found := o.matches(text); {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return "", f.refuse(report.Say("convert.option_ambiguous").With("options", listed(found)), text)
	case !o.open:
		return "", f.refuse(report.Say("convert.option").With("options", listed(o.list)), text)
	}
	return text, f.legible(text)
}

const maxListed = 12

func listed(names []string) string {
	if len(names) > maxListed {
		return strings.Join(names[:maxListed], ", ") + ", …"
	}
	return strings.Join(names, ", ")
}

type enumField struct {
	plain
	options options
}

func (f enumField) Parse(cell source.Cell) (Value, error) {
	text := cellText(cell)
	if text == "" {
		return "", nil
	}
	option, err := f.options.pick(f.plain, text)
	if err == nil {
		err = f.within(option, cmp.Or(f.def.MaxLength, defaultMaxLength))
	}
	if err != nil {
		return "", err
	}
	return Value(option), nil
}

func (f enumField) Clearable() bool {
	return !f.def.Required && (len(f.def.Options) == 0 || slices.Contains(f.def.Options, ""))
}

// numberEnumField is enumInt and enumFloat.
type numberEnumField struct {
	numberField
	options options
}

func (f numberEnumField) Parse(cell source.Cell) (Value, error) {
	v, err := f.numberField.Parse(cell)
	if err == nil && (v == "" || f.options.open || f.isOption(v)) {
		return v, nil
	}
	text := cellText(cell)
	if found := f.options.byLabel[fold(text)]; len(found) == 1 {
		return Value(f.spell(Value(found[0]))), nil
	}
	return "", f.refuse(report.Say("convert.option").With("options", listed(f.options.list)), text)
}

func (f numberEnumField) isOption(v Value) bool {
	return slices.ContainsFunc(f.options.list, func(option string) bool { return f.Same(v, Value(option)) })
}

const (
	yes Value = "true"
	no  Value = "false"
)

// boolWords has Excel's words in both languages, and the -1 of Access.
var boolWords = map[string]Value{
	"s": yes, "si": yes, "sì": yes, "sí": yes, "si'": yes, "si’": yes, "si\u0300": yes, "y": yes, "yes": yes, "x": yes,
	"v": yes, "vero": yes, "t": yes, "true": yes, "on": yes, "1": yes, "-1": yes,
	"n": no, "no": no, "f": no, "falso": no, "false": no, "off": no, "0": no,
}

// boolField reads an unticked box as empty, since Espo cannot tell it from one that nobody has set.
type boolField struct {
	plain
	locale *locale
}

func canonicalBool(v Value) string {
	if v == yes {
		return string(yes)
	}
	return ""
}

func boolText(cell source.Cell) string {
	if cell.Kind == source.Bool || cell.Kind == source.Number {
		return cell.Exact
	}
	return cellText(cell)
}

func boolOf(cell source.Cell) (v Value, known bool) {
	text := boolText(cell)
	v, known = boolWords[strings.ToLower(text)]
	return v, known || text == ""
}

func (f boolField) Parse(cell source.Cell) (Value, error) {
	v, known := boolOf(cell)
	if !known {
		return "", f.refuse(report.Say("convert.bool"), boolText(cell))
	}
	return v, nil
}

func (f boolField) Format(v Value) source.Cell {
	if v == yes {
		return source.Cell{Text: f.locale.yes, Exact: string(yes), Kind: source.Bool}
	}
	return source.Cell{Text: f.locale.no, Exact: string(no), Kind: source.Bool}
}

func (f boolField) Clearable() bool                               { return true }
func (f boolField) Stored(rec crm.Record) Value                   { return Value(f.spell(f.plain.Stored(rec))) }
func (f boolField) Current(rec crm.Record, _ Mark, _ Value) Value { return f.Stored(rec) }
func (f boolField) Put(patch, _ crm.Record, _, to Value)          { patch.Set(f.def.Name, to == yes) }
