// Package kit holds the widgets and layouts that all screens are made of. They know nothing of data or language.
package kit

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"nesso/ui/internal/look"
)

const labelWidth = 190 // of a form's left column

// Page is a screen's frame: a title, a sentence under it, buttons at the top right with the main one last,
// and a body that fills the rest. The subtitle may be empty.
func Page(title, subtitle string, body fyne.CanvasObject, actions ...fyne.CanvasObject) *fyne.Container {
	return PageWith(Title(title).OneLine(), Muted(subtitle), body, actions...)
}

// PageWith is a Page whose title and subtitle the caller keeps, to change them later.
func PageWith(title, subtitle, body fyne.CanvasObject, actions ...fyne.CanvasObject) *fyne.Container {
	return Inset(look.Margin, look.Gap+2, Frame(look.Gap, body, header(title, subtitle, actions), body))
}

// ScrollPage is a Page whose body is a Column that scrolls, with the scroll bar at the window's edge.
// The body starts a little inside the scroll, which would otherwise clip the first card's edge.
func ScrollPage(title, subtitle string, body fyne.CanvasObject, actions ...fyne.CanvasObject) *fyne.Container {
	scroll := Scroll(Stack(0, Inset(look.Margin, 3, body), Tall(look.Margin, Stack(0))))
	return Frame(-3, scroll, Inset(look.Margin, look.Gap+2, header(Title(title).OneLine(), Muted(subtitle), actions)), scroll)
}

func header(title, subtitle fyne.CanvasObject, actions []fyne.CanvasObject) fyne.CanvasObject {
	return Stack(2, Tall(36, Spread(title, actions...)), subtitle)
}

// Card is a box with a heading, which may be empty, over a Column.
func Card(heading string, objects ...fyne.CanvasObject) *Panel {
	return Sheet(Inset(look.Gap+2, look.Gap, Column(append([]fyne.CanvasObject{Heading(heading)}, objects...)...)))
}

// Button is an ordinary button. The icon may be nil.
func Button(text string, icon fyne.Resource, tapped func()) *widget.Button {
	return widget.NewButtonWithIcon(text, icon, tapped)
}

// Primary is a screen's or a dialog's one main button.
func Primary(text string, icon fyne.Resource, tapped func()) *widget.Button {
	return &widget.Button{Text: text, Icon: icon, OnTapped: tapped, Importance: widget.HighImportance}
}

// Danger is a button that removes or stops something.
func Danger(text string, icon fyne.Resource, tapped func()) *widget.Button {
	return &widget.Button{Text: text, Icon: icon, OnTapped: tapped, Importance: widget.DangerImportance}
}

// Subtle is a button with no background.
func Subtle(text string, icon fyne.Resource, tapped func()) *widget.Button {
	return &widget.Button{Text: text, Icon: icon, OnTapped: tapped, Importance: widget.LowImportance}
}

// Entry is a one-line entry.
func Entry(placeholder string) *widget.Entry {
	entry := widget.NewEntry()
	entry.PlaceHolder = placeholder
	return entry
}

// Select is a drop-down with an edge. Fyne's own has none, and on a card would not look like an input.
type Select struct{ widget.Select }

func NewSelect(placeholder string, options []string, changed func(string)) *Select {
	s := &Select{}
	s.Options, s.OnChanged, s.PlaceHolder = options, changed, placeholder
	s.ExtendBaseWidget(s)
	return s
}

func (s *Select) CreateRenderer() fyne.WidgetRenderer {
	return selectRenderer{s.Select.CreateRenderer(), Rounded("", theme.ColorNameInputBorder, theme.InputRadiusSize(), Stack(0))}
}

type selectRenderer struct {
	fyne.WidgetRenderer
	edge *Panel
}

func (r selectRenderer) Objects() []fyne.CanvasObject {
	return append(slices.Clip(r.WidgetRenderer.Objects()), r.edge)
}

func (r selectRenderer) Layout(size fyne.Size) {
	r.WidgetRenderer.Layout(size)
	r.edge.Resize(size)
}

// Icon is an icon in a tone's colour, at a size.
func Icon(tone look.Tone, icon fyne.Resource, size float32) fyne.CanvasObject {
	return container.NewGridWrap(fyne.NewSquareSize(size), widget.NewIcon(tone.Paint(icon)))
}

// Emblem is a large icon on a tinted square, for the head of a card or an empty state.
func Emblem(tone look.Tone, icon fyne.Resource) fyne.CanvasObject {
	return Rounded(tone.Tint(), "", look.Radius, Inset(10, 10, Icon(tone, icon, 26)))
}

// Chip tells a state by word, icon and colour. A nil icon is the tone's own. Put it in a Row.
func Chip(tone look.Tone, icon fyne.Resource, word string) fyne.CanvasObject {
	if icon == nil {
		icon = tone.Icon()
	}
	content := container.New(row{gap: look.GapTiny}, Icon(tone, icon, 14), Caption(word).Bold().In(tone).Unwrapped())
	return Rounded(tone.Tint(), "", 11, Inset(look.GapSmall, 3, content))
}

// Notice is a tinted box with a sentence, and perhaps buttons, next to where something happened.
// It is hidden while it has nothing to say.
type Notice struct {
	Panel
	icon     *widget.Icon
	text     *Text
	remedies *fyne.Container
}

// NewNotice makes a Notice. With an empty text it starts hidden.
func NewNotice(tone look.Tone, text string, actions ...fyne.CanvasObject) *Notice {
	n := &Notice{icon: widget.NewIcon(nil), text: Body(""), remedies: Row()}
	n.content, n.Radius = Inset(12, 9, Lead(n.icon, n.text, append([]fyne.CanvasObject{n.remedies}, actions...)...)), look.Radius-2
	n.ExtendBaseWidget(n)
	n.Set(tone, text)
	return n
}

// Set shows a sentence with the buttons that mend what it tells of, or hides the notice when it is empty.
func (n *Notice) Set(tone look.Tone, text string, remedies ...fyne.CanvasObject) {
	n.remedies.Objects, n.remedies.Hidden = remedies, len(remedies) == 0
	n.Fill = tone.Tint()
	n.icon.SetResource(tone.Paint(tone.Icon()))
	n.text.SetText(text)
	ShowIf(text != "", n)
	n.Refresh()
}

// Banner is a notice that runs from edge to edge of the window.
func Banner(tone look.Tone, text string, actions ...fyne.CanvasObject) fyne.CanvasObject {
	return Fill(tone.Tint(), Inset(look.Margin, look.GapSmall, Lead(Icon(tone, tone.Icon(), 18), Body(text), actions...)))
}

// Empty stands where a list has nothing, and says what to do next. A warning's or an error's icon brings its tone.
func Empty(icon fyne.Resource, heading, text string, actions ...fyne.CanvasObject) fyne.CanvasObject {
	tone := look.Info
	for _, t := range []look.Tone{look.Warn, look.Bad} {
		if icon == t.Icon() {
			tone = t
		}
	}
	parts := Column(container.NewCenter(Emblem(tone, icon)), Stack(look.GapTiny, Heading(heading).Centre(), Muted(text).Centre()))
	if len(actions) > 0 {
		parts.Add(container.NewCenter(Row(actions...)))
	}
	return Centred(500, Inset(look.Gap, look.Margin, parts))
}

// EmptyCard is an Empty for a page of cards.
func EmptyCard(icon fyne.Resource, heading, text string, actions ...fyne.CanvasObject) fyne.CanvasObject {
	return Sheet(Inset(0, look.GapSmall, Empty(icon, heading, text, actions...)))
}

// Fact is a caption over its value.
func Fact(caption, value string) fyne.CanvasObject { return Stack(2, Caption(caption), Body(value)) }

// Field is a form's row: a label on the left, and on the right an input with a hint and, when there is one, its error.
type Field struct {
	widget.BaseWidget
	Label       string
	Input       fyne.CanvasObject
	hint, fault *Text
}

// NewField makes a form's row. The hint may be empty. Put rows in a Column or a Card.
func NewField(label string, input fyne.CanvasObject, hint string) *Field {
	f := &Field{Label: label, Input: input, hint: Caption(hint), fault: Caption("").In(look.Bad).Bold()}
	f.ExtendBaseWidget(f)
	return f
}

// SetError shows what is wrong under the input. The empty text takes it away.
func (f *Field) SetError(text string) {
	f.fault.SetText(text)
	f.Refresh()
}

// SetHint replaces the hint.
func (f *Field) SetHint(text string) {
	f.hint.SetText(text)
	f.Refresh()
}

func (f *Field) CreateRenderer() fyne.WidgetRenderer {
	label := Stack(0, Tall(theme.InnerPadding(), Stack(0)), Body(f.Label))
	return widget.NewSimpleRenderer(Split(look.Gap, labelWidth, label, Stack(look.GapTiny, f.Input, f.fault, f.hint)))
}
