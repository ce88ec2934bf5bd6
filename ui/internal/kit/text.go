package kit

import (
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"nesso/ui/internal/look"
)

// Text is a label without Fyne's padding, so that it lines up with buttons and entries. It wraps unless told
// otherwise, takes no room while it is empty, and never reads its text as markup.
type Text struct {
	widget.BaseWidget
	rich    *widget.RichText
	segment *widget.TextSegment
}

func newText(text string, size fyne.ThemeSizeName, tone look.Tone, bold bool) *Text {
	t := &Text{segment: &widget.TextSegment{Text: text, Style: widget.RichTextStyle{
		ColorName: tone.Color(), SizeName: size, TextStyle: fyne.TextStyle{Bold: bold}, Inline: true,
	}}}
	t.rich = widget.NewRichText(t.segment)
	t.rich.Wrapping = fyne.TextWrapWord
	t.ExtendBaseWidget(t)
	return t
}

// Title is a page's name.
func Title(text string) *Text { return newText(text, theme.SizeNameHeadingText, look.Plain, true) }

// Heading names a card or a section.
func Heading(text string) *Text { return newText(text, theme.SizeNameSubHeadingText, look.Plain, true) }

// Body is ordinary text.
func Body(text string) *Text { return newText(text, theme.SizeNameText, look.Plain, false) }

// Strong is ordinary text in bold.
func Strong(text string) *Text { return newText(text, theme.SizeNameText, look.Plain, true) }

// Muted is text of second rank.
func Muted(text string) *Text { return newText(text, theme.SizeNameText, look.Quiet, false) }

// Caption is small print, such as a hint under an entry.
func Caption(text string) *Text { return newText(text, theme.SizeNameCaptionText, look.Quiet, false) }

// OneLine cuts the text with an ellipsis where its room ends.
func (t *Text) OneLine() *Text {
	t.rich.Wrapping, t.rich.Truncation = fyne.TextWrapOff, fyne.TextTruncateEllipsis
	t.segment.Text = flat(t.segment.Text)
	return t
}

// Unwrapped asks for the whole width of the text, as a Row needs.
func (t *Text) Unwrapped() *Text {
	t.rich.Wrapping = fyne.TextWrapOff
	return t
}

// Centre centres each line.
func (t *Text) Centre() *Text {
	t.segment.Style.Alignment = fyne.TextAlignCenter
	return t
}

// Mono uses a fixed-width face.
func (t *Text) Mono() *Text {
	t.segment.Style.TextStyle = fyne.TextStyle{Monospace: true}
	return t
}

// Bold uses the bold face.
func (t *Text) Bold() *Text {
	t.segment.Style.TextStyle.Bold = true
	return t
}

// In colours the text. On a text that is already shown, follow it with SetText or Refresh.
func (t *Text) In(tone look.Tone) *Text {
	t.segment.Style.ColorName = tone.Color()
	return t
}

// String is the whole text.
func (t *Text) String() string { return t.segment.Text }

// SetText replaces the text.
func (t *Text) SetText(text string) {
	if t.rich.Truncation != fyne.TextTruncateOff {
		text = flat(text)
	}
	t.segment.Text = text
	t.Refresh()
}

// flat puts a text on one line, and drops what no line could show, since measuring it is slow.
func flat(text string) string {
	const longest = 300
	if len(text) > longest {
		text = strings.ToValidUTF8(text[:longest], "") + "…"
	}
	return strings.NewReplacer("\r\n", " ", "\n", " ", "\r", " ", "\t", " ").Replace(text)
}

func (t *Text) CreateRenderer() fyne.WidgetRenderer {
	return textRenderer{widget.NewSimpleRenderer(t.rich), t}
}

type textRenderer struct {
	fyne.WidgetRenderer
	text *Text
}

func (r textRenderer) MinSize() fyne.Size {
	if r.text.segment.Text == "" {
		return fyne.Size{}
	}
	padding := 2 * theme.InnerPadding()
	return r.text.rich.MinSize().SubtractWidthHeight(padding, padding)
}

func (r textRenderer) Layout(size fyne.Size) {
	padding := theme.InnerPadding()
	Place(r.text.rich, -padding, -padding, size.Width+2*padding, size.Height+2*padding)
}
