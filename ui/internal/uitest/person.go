package uitest

import (
	"bytes"
	"errors"
	"image/png"
	"os"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/test"
	"fyne.io/fyne/v2/widget"

	"nesso/ui/internal/keyboard"
	"nesso/ui/internal/kit"
)

// Failer is told when a Person cannot do what was asked. A testing.TB is one.
type Failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

// Person uses a window by the words on it. While a dialog is open, only that dialog is within reach.
// A list shows only the rows that fit.
type Person struct {
	// Clicks counts what a mouse would have done: one for a tap or an entry, two for a drop-down.
	Clicks int
	// Keys is the window's keyboard, for Press.
	Keys *keyboard.Keyboard

	t      Failer
	window fyne.Window
}

// Use sits a person in front of a window.
func Use(t Failer, w fyne.Window) *Person { return &Person{t: t, window: w} }

func walk(o fyne.CanvasObject, visit func(fyne.CanvasObject)) {
	if o == nil || !o.Visible() {
		return
	}
	visit(o)
	for _, child := range children(o) {
		walk(child, visit)
	}
}

func children(o fyne.CanvasObject) []fyne.CanvasObject {
	switch o := o.(type) {
	case *fyne.Container:
		return o.Objects
	case *kit.Text, *widget.Label, *widget.Button, *widget.Check, *widget.Entry, *kit.Select, *widget.Hyperlink:
		return nil
	case fyne.Widget:
		return test.WidgetRenderer(o).Objects()
	}
	return nil
}

// resize lays everything out again, as the desktop driver does before each frame and the test driver never does.
func resize(o fyne.CanvasObject) {
	if o == nil || !o.Visible() {
		return
	}
	layOut := func() {
		switch o := o.(type) {
		case *fyne.Container:
			if o.Layout != nil {
				o.Layout.Layout(o.Objects, o.Size())
			}
		case *widget.PopUp:
			test.WidgetRenderer(o).Layout(o.Size())
		}
	}
	layOut()
	for _, child := range children(o) {
		resize(child)
	}
	layOut()
}

func (p *Person) front() fyne.CanvasObject {
	front := p.window.Canvas().Overlays().Top()
	if front == nil {
		front = p.window.Content()
	}
	resize(front)
	return front
}

// All gives the visible objects of a type under root, in reading order.
func All[T any](root fyne.CanvasObject) []T {
	var found []T
	walk(root, func(o fyne.CanvasObject) {
		if match, ok := o.(T); ok {
			found = append(found, match)
		}
	})
	return found
}

// Find gives the objects of a type that are within a person's reach, in reading order.
func Find[T any](p *Person) []T { return All[T](p.front()) }

func wordsOf(root fyne.CanvasObject) []string {
	var words []string
	walk(root, func(o fyne.CanvasObject) {
		switch o := o.(type) {
		case *kit.Text:
			words = append(words, o.String())
		case *widget.Label:
			words = append(words, o.Text)
		case *widget.Button:
			words = append(words, o.Text)
		case *widget.Check:
			words = append(words, o.Text)
		case *widget.Hyperlink:
			words = append(words, o.Text)
		case *kit.Select:
			words = append(words, o.Selected)
		case *widget.Entry:
			if !o.Password {
				words = append(words, o.Text)
			}
		case *canvas.Text:
			words = append(words, o.Text)
		}
	})
	return slices.DeleteFunc(words, func(word string) bool { return word == "" })
}

// Reads gives every text within reach, joined by " | ", so that a table's row reads "C001 | Alba | City".
func (p *Person) Reads() string { return strings.Join(wordsOf(p.front()), " | ") }

// Sees fails unless each text is part of what Reads gives.
func (p *Person) Sees(texts ...string) {
	p.t.Helper()
	all := p.Reads()
	for _, text := range texts {
		if !strings.Contains(all, text) {
			p.t.Fatalf("%q is not on the screen, which reads:\n%s", text, all)
		}
	}
}

// DoesNotSee fails if a text is part of what Reads gives.
func (p *Person) DoesNotSee(texts ...string) {
	p.t.Helper()
	all := p.Reads()
	for _, text := range texts {
		if strings.Contains(all, text) {
			p.t.Fatalf("%q is on the screen, which reads:\n%s", text, all)
		}
	}
}

// tappables gives the buttons, checks, radio items, tiles and table rows that show exactly a text.
func (p *Person) tappables(text string) []fyne.Tappable {
	shows := func(t fyne.Tappable) bool { return slices.Contains(wordsOf(t.(fyne.CanvasObject)), text) }
	return slices.DeleteFunc(Find[fyne.Tappable](p), func(t fyne.Tappable) bool {
		_, isDialog := t.(*widget.PopUp)
		return isDialog || !shows(t) || slices.ContainsFunc(All[fyne.Tappable](t.(fyne.CanvasObject))[1:], shows)
	})
}

// CanTap says whether something that shows exactly a text is there and enabled.
func (p *Person) CanTap(text string) bool { return slices.ContainsFunc(p.tappables(text), enabled) }

func enabled(t fyne.Tappable) bool {
	d, ok := t.(fyne.Disableable)
	return !ok || !d.Disabled()
}

// Tap presses the first button, check, radio item, tile or table row that shows exactly a text.
func (p *Person) Tap(text string) {
	p.t.Helper()
	p.TapNth(text, 0)
}

// TapNth is Tap where several show the text. It counts from 0, and from -1 backwards.
func (p *Person) TapNth(text string, n int) {
	p.t.Helper()
	found := p.tappables(text)
	if n < 0 {
		n += len(found)
	}
	if n < 0 || n >= len(found) || !enabled(found[n]) {
		p.t.Fatalf("%q cannot be pressed (%d found). The screen reads:\n%s", text, len(found), p.Reads())
	}
	p.Clicks++
	test.Tap(found[n])
}

// input finds an input by its kit.Field's label or, failing that, by what named says of it.
func input[T any](p *Person, name string, named func(T) bool) T {
	p.t.Helper()
	for _, field := range Find[*kit.Field](p) {
		if inputs := All[T](field.Input); field.Label == name && len(inputs) > 0 {
			return inputs[0]
		}
	}
	all := Find[T](p)
	i := slices.IndexFunc(all, named)
	if i < 0 {
		p.t.Fatalf("there is no input named %q. The screen reads:\n%s", name, p.Reads())
	}
	return all[i]
}

// Type replaces the text of the entry with a label or a placeholder.
func (p *Person) Type(name, text string) {
	p.t.Helper()
	entry := input(p, name, func(e *widget.Entry) bool { return e.PlaceHolder == name })
	if p.window.Canvas().Focused() != entry {
		p.Clicks++
	}
	entry.SetText(text)
}

// Choose picks an option of the drop-down with a label or, if name is empty, of the first that offers it.
func (p *Person) Choose(name, option string) {
	p.t.Helper()
	menu := input(p, name, func(s *kit.Select) bool { return name == "" && slices.Contains(s.Options, option) })
	if !slices.Contains(menu.Options, option) {
		p.t.Fatalf("%q is not among %q", option, menu.Options)
	}
	p.Clicks += 2
	menu.SetSelected(option)
}

// GivePath types a path in the kit's open file dialog, and presses Enter.
func (p *Person) GivePath(path string) {
	p.t.Helper()
	entries := Find[*widget.Entry](p)
	if p.window.Canvas().Overlays().Top() == nil || len(entries) != 1 {
		p.t.Fatalf("no dialog asks for a path. The screen reads:\n%s", p.Reads())
	}
	entries[0].SetText(path)
	entries[0].TypedKey(&fyne.KeyEvent{Name: fyne.KeyReturn})
}

// Photograph saves the window as a PNG.
func (p *Person) Photograph(path string) {
	p.t.Helper()
	for range 2 { // the first pass decides how text wraps
		resize(p.window.Content())
		p.front()
	}
	var picture bytes.Buffer
	if err := errors.Join(png.Encode(&picture, p.window.Canvas().Capture()), os.WriteFile(path, picture.Bytes(), 0o644)); err != nil {
		p.t.Fatalf("save the picture: %v", err)
	}
}
