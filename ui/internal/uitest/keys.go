package uitest

import (
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/test"
	"fyne.io/fyne/v2/widget"

	"nesso/ui/internal/keyboard"
	"nesso/ui/internal/kit"
)

// Press presses keys one after another.
func (p *Person) Press(keys ...fyne.KeyName) {
	for _, key := range keys {
		p.PressWith(0, key)
	}
}

// PressWith presses a key while others are held. As in the real window, what the keyboard leaves goes to the focus.
func (p *Person) PressWith(held fyne.KeyModifier, key fyne.KeyName) {
	p.front()
	dealt := p.Keys.Press(keyboard.Stroke{Key: key, With: held}, false)
	if focused := p.window.Canvas().Focused(); !dealt && focused != nil && held == 0 {
		if focused.TypedKey(&fyne.KeyEvent{Name: key}); key == fyne.KeySpace {
			focused.TypedRune(' ')
		}
	}
	p.front()
	p.Keys.Follow()
}

// Write types a text wherever the focus is.
func (p *Person) Write(text string) {
	p.t.Helper()
	focused := p.window.Canvas().Focused()
	if focused == nil {
		p.t.Fatalf("nothing has the focus. The screen reads:\n%s", p.Reads())
	}
	test.Type(focused, text)
}

// Focus gives the words of what has the focus, and in a list those of the current row.
func (p *Person) Focus() string {
	object, _ := p.window.Canvas().Focused().(fyne.CanvasObject)
	if list, ok := object.(*kit.List); ok {
		object = list.Current()
	}
	return strings.Join(wordsOf(object), " | ")
}

// mostStops is more than any screen has.
const mostStops = 400

// TabTo presses Tab until the focus shows a text.
func (p *Person) TabTo(text string) {
	p.t.Helper()
	for range mostStops {
		if p.Press(fyne.KeyTab); strings.Contains(p.Focus(), text) {
			return
		}
	}
	p.t.Fatalf("Tab does not reach %q. The screen reads:\n%s", text, p.Reads())
}

// Faults goes round with Tab, and tells what a person without a mouse could not reach or see, and whether
// more than one button is the brightest.
func (p *Person) Faults() (faults []string) {
	defer p.window.Canvas().Focus(p.window.Canvas().Focused())
	reached, faults := p.tabRound()
	var brightest []string
	known := kit.All[fyne.CanvasObject](p.front())
	var check func(o fyne.CanvasObject)
	check = func(o fyne.CanvasObject) {
		if button, ok := o.(*widget.Button); ok && button.Importance == widget.HighImportance && !button.Disabled() {
			brightest = append(brightest, button.Text)
		}
		_, isDialog := o.(*widget.PopUp)
		if tappable, ok := o.(fyne.Tappable); ok && !isDialog && enabled(tappable) && !reached[o] {
			faults = append(faults, "Tab does not reach "+describe(o))
		} else if reached[o] && !slices.Contains(known, o) {
			faults = append(faults, "the widget around "+describe(o)+" is no kit.Holder")
		}
		if right := fyne.CurrentApp().Driver().AbsolutePositionForObject(o).X + o.Size().Width; reached[o] && right > p.window.Canvas().Size().Width {
			faults = append(faults, "the window's edge cuts "+describe(o))
		}
		switch o := o.(type) {
		case *kit.List, *widget.Table: // the arrows reach their rows
			return
		case *container.Scroll: // and the page keys stand for its bar
			check(o.Content)
			return
		}
		for _, child := range children(o) {
			if child.Visible() {
				check(child)
			}
		}
	}
	check(p.front())
	if len(brightest) > 1 {
		faults = append(faults, fmt.Sprintf("%q are all the brightest button", brightest))
	}
	return faults
}

// tabRound presses Tab until the first stop comes again, and tells where the focus could not be seen.
func (p *Person) tabRound() (reached map[fyne.CanvasObject]bool, faults []string) {
	reached = map[fyne.CanvasObject]bool{}
	var first fyne.CanvasObject
	for range mostStops {
		p.Press(fyne.KeyTab)
		stop, _ := p.window.Canvas().Focused().(fyne.CanvasObject)
		if stop == nil || stop == first {
			break
		}
		if first == nil {
			first = stop
		}
		if reached[stop] = true; !p.ringed(stop) {
			faults = append(faults, "the focus cannot be seen on "+describe(stop))
		}
	}
	return reached, faults
}

func describe(o fyne.CanvasObject) string { return fmt.Sprintf("%T %q", o, wordsOf(o)) }

// ringed says whether the ring is drawn over a stop, inside the window.
func (p *Person) ringed(stop fyne.CanvasObject) bool {
	where := fyne.CurrentApp().Driver().AbsolutePositionForObject
	for _, ring := range Find[*kit.Ring](p) {
		if outline := children(ring)[0]; outline.Visible() {
			middle, at := where(outline).AddXY(outline.Size().Width/2, outline.Size().Height/2), where(stop)
			end := at.Add(stop.Size())
			return middle.X > at.X && middle.X < min(end.X, p.window.Canvas().Size().Width) && middle.Y > at.Y && middle.Y < min(end.Y, p.window.Canvas().Size().Height)
		}
	}
	return false
}
