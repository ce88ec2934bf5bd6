// Package form binds inputs to the values that they edit, and shows each problem beside its field.
package form

import (
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"nesso/engine/report"
	"nesso/engine/rule"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
	"nesso/ui/internal/screen"
)

// notANumber is out of every range, so that the rule's own check names the field.
const notANumber = -1

// Form makes inputs. Its labels and hints are message codes, and a hint may be empty.
type Form struct {
	env     *screen.Env
	changed func()
	fields  map[string]*kit.Field
}

// New makes a form that calls changed after each edit.
func New(env *screen.Env, changed func()) *Form {
	return &Form{env: env, changed: changed, fields: map[string]*kit.Field{}}
}

// Field is a labelled row that shows the problems of a configuration key.
func (f *Form) Field(key, label string, input fyne.CanvasObject, hint string) *kit.Field {
	field := f.Row(key, f.env.T(label), input)
	if hint != "" {
		field.SetHint(f.env.T(hint))
	}
	return field
}

// Row is a Field whose label is a text, such as a field's own.
func (f *Form) Row(key, label string, input fyne.CanvasObject) *kit.Field {
	f.fields[key] = kit.NewField(label, input, "")
	return f.fields[key]
}

// Show puts each problem under its field, takes the others away, and gives those that have no field here.
func (f *Form) Show(problems []rule.Problem) (rest []rule.Problem) {
	for key, field := range f.fields {
		text := ""
		if i := slices.IndexFunc(problems, func(p rule.Problem) bool { return p.Key == key }); i >= 0 {
			text = f.Say(problems[i])
		}
		field.SetError(text)
	}
	return slices.DeleteFunc(slices.Clone(problems), func(p rule.Problem) bool { return f.fields[p.Key] != nil })
}

// Say gives a problem's sentence, in which the problem's own key reads as its field's label.
func (f *Form) Say(p rule.Problem) string {
	wording := f.env.Wording(f.env.FieldLabel)
	usual := wording.Setting
	wording.Setting = func(key string, lang report.Language) string {
		if field := f.fields[p.Key]; field != nil && strings.HasSuffix("."+p.Key, "."+key) {
			return field.Label
		}
		return usual(key, lang)
	}
	return wording.Say(p.Message)
}

// Text edits a text, without its outer spaces.
func (f *Form) Text(value *string, placeholder string) *widget.Entry {
	return f.Entry(*value, placeholder, func(text string) { *value = strings.TrimSpace(text) })
}

// Entry hands on whatever is typed.
func (f *Form) Entry(text, placeholder string, set func(string)) *widget.Entry {
	entry := kit.Entry(placeholder)
	entry.Text = text
	entry.OnChanged = func(text string) {
		set(text)
		f.changed()
	}
	return entry
}

// Optional edits a whole number that may be left out.
func (f *Form) Optional(value **int, placeholder string) *widget.Entry {
	text := ""
	if *value != nil {
		text = strconv.Itoa(**value)
	}
	return f.Entry(text, placeholder, func(text string) {
		if *value = nil; strings.TrimSpace(text) != "" {
			*value = new(number(text))
		}
	})
}

// Number edits a whole number whose zero is shown as nothing.
func (f *Form) Number(value *int, placeholder string) *widget.Entry {
	text := ""
	if *value != 0 {
		text = strconv.Itoa(*value)
	}
	return f.Entry(text, placeholder, func(text string) { *value = number(text) })
}

func number(text string) int {
	if text = strings.TrimSpace(text); text == "" {
		return 0
	}
	n, err := strconv.Atoi(text)
	if err != nil {
		return notANumber
	}
	return n
}

// Check is a box to tick.
func (f *Form) Check(label string, on bool, set func(bool)) *widget.Check {
	return &widget.Check{Text: f.env.T(label), Checked: on, OnChanged: func(on bool) {
		set(on)
		f.changed()
	}}
}

// Flag edits a switch.
func (f *Form) Flag(label string, value *bool) *widget.Check {
	return f.Check(label, *value, func(on bool) { *value = on })
}

// Short keeps an input for a number or a time from taking the whole line.
func Short(input fyne.CanvasObject, after ...fyne.CanvasObject) fyne.CanvasObject {
	return kit.Row(append([]fyne.CanvasObject{kit.Wide(96, input)}, after...)...)
}

// Explained puts a hint under a check box, in line with its words.
func Explained(check *widget.Check, hint string) fyne.CanvasObject {
	return kit.Stack(0, check, kit.Lead(kit.Wide(22, kit.Stack(0)), kit.Caption(hint)))
}

// Over puts a caption over an input, for inputs that stand side by side.
func Over(caption string, input fyne.CanvasObject) fyne.CanvasObject {
	return kit.Stack(look.GapTiny, kit.Caption(caption).OneLine(), input)
}

// Section is a check box with its hint, over fields that show only while it is ticked. set turns the rule on or
// off, and fields is called each time that it has been turned on.
func (f *Form) Section(label, hint string, on bool, set func(bool), fields func() []fyne.CanvasObject) fyne.CanvasObject {
	body := kit.Column()
	show := func(on bool) {
		if kit.Set(body); on {
			kit.Set(body, fields()...)
		}
	}
	show(on)
	return kit.Column(Explained(f.Check(label, on, func(on bool) {
		set(on)
		show(on)
	}), f.env.T(hint)), body)
}

// Listing shows a machine's text, such as a log, in a box that scrolls.
func Listing(height float32, text string) fyne.CanvasObject {
	return kit.Tall(height, kit.Sheet(kit.Inset(1, 3, kit.Scroll(kit.Inset(10, look.GapSmall, kit.Caption(text).In(look.Plain).Mono())))))
}
