package convert

import (
	"encoding/json"
	"slices"
	"strings"
	"unicode"

	"nesso/engine/internal/crm"
	"nesso/engine/internal/source"
	"nesso/engine/report"
)

const maxItemLength = 100

// listField is multiEnum, array, checklist and urlMultiple. Its value is a JSON array of strings.
type listField struct {
	plain
	options options
	item    textField
}

func newListField(def *crm.Field) listField {
	item := textField{plain: plain{def: def}, maxLength: maxItemLength, check: patternCheck(def.Pattern)}
	if def.Type == "urlMultiple" {
		item.maxLength, item.check = defaultMaxLength, checkURL
	}
	return listField{plain{def, canonicalList}, newOptions(def), item}
}

func listValue(items []string) Value {
	if len(items) == 0 {
		return ""
	}
	spelled, _ := json.Marshal(items) // strings always encode
	return Value(spelled)
}

func listItems(v Value) []string {
	items := []string{}
	if v != "" && json.Unmarshal([]byte(v), &items) != nil {
		return []string{string(v)}
	}
	return items
}

func canonicalList(v Value) string {
	items := listItems(v)
	slices.Sort(items)
	return string(listValue(slices.Compact(items)))
}

func (f listField) Parse(cell source.Cell) (Value, error) {
	text := cellText(cell)
	var items []string
	for _, piece := range f.split(text) {
		if piece = strings.TrimSpace(piece); piece == "" {
			continue
		}
		item, err := f.options.pick(f.plain, piece)
		if err == nil {
			err = f.item.accept(item)
		}
		if err != nil {
			return "", err
		}
		if !slices.Contains(items, item) {
			items = append(items, item)
		}
	}
	if f.def.MaxCount > 0 && len(items) > f.def.MaxCount {
		return "", f.refuse(report.Say("convert.too_many").Num("items", len(items)).Num("max", f.def.MaxCount), text)
	}
	return listValue(items), nil
}

func isListSeparator(r rune) bool { return r == ';' || r == '|' || r == '\n' }

// urlStarts marks where one address follows another, since a comma may also be part of one.
var urlStarts = strings.NewReplacer(", ", " ", ",http", " http", ",www.", " www.")

func (f listField) split(text string) []string {
	var pieces []string
	if strings.HasPrefix(text, "[") && json.Unmarshal([]byte(text), &pieces) == nil {
		return pieces
	}
	if f.options.matches(text) != nil {
		return []string{text}
	}
	pieces = strings.FieldsFunc(text, isListSeparator)
	if f.def.Type == "urlMultiple" {
		pieces = strings.FieldsFunc(urlStarts.Replace(strings.Join(pieces, " ")), unicode.IsSpace)
	} else if f.options.open && strings.ContainsFunc(text, isListSeparator) {
		return pieces
	}
	var items []string
	for _, piece := range pieces {
		if f.options.matches(piece) != nil || f.def.Type == "urlMultiple" && strings.ContainsAny(piece, "/?") {
			items = append(items, piece)
		} else {
			items = append(items, strings.Split(piece, ",")...)
		}
	}
	return items
}

// Format falls back on JSON for items that a separator would break.
func (f listField) Format(v Value) source.Cell {
	cell := source.Cell{Text: strings.Join(listItems(v), "; ")}
	if again, err := f.Parse(cell); err == nil && !f.Same(again, v) {
		cell.Text = string(v)
	}
	return cell
}

func (f listField) Stored(rec crm.Record) Value                   { return listValue(rec.Texts(f.def.Name)) }
func (f listField) Shown(rec crm.Record) string                   { return strings.Join(rec.Texts(f.def.Name), "; ") }
func (f listField) Current(rec crm.Record, _ Mark, _ Value) Value { return f.Stored(rec) }
func (f listField) Put(patch, _ crm.Record, _, to Value)          { patch.Set(f.def.Name, listItems(to)) }
