// Package keyboard makes a whole window work without a mouse. It sees each key before the widget that has the
// focus does, so a screen gets Tab, Enter, Escape and the shortcuts just by being made of the kit's widgets.
package keyboard

import (
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/widget"

	"nesso/ui/internal/kit"
)

// Command is the key that shortcuts are held with: Ctrl, and Cmd on a Mac.
const Command = fyne.KeyModifierShortcutDefault

// Stroke is a key with those that are held down with it.
type Stroke struct {
	Key  fyne.KeyName
	With fyne.KeyModifier
}

// Keyboard looks after the focus of one window.
type Keyboard struct {
	// Screen gives the part of the window where Tab starts and whose main button Enter presses.
	Screen func() fyne.CanvasObject
	// Escape closes the open dialog, or goes back.
	Escape func()
	// Shortcuts work wherever the focus is, while no dialog is open.
	Shortcuts map[Stroke]func()
	// Later runs f on the UI goroutine after a while. It is nil in tests, where nothing happens by itself.
	Later func(wait time.Duration, f func())

	canvas fyne.Canvas
	// inUse is true from a key until the mouse is next used. Only then is the focus shown and looked after.
	inUse, watching bool
	// wentOn is true from pressing the main button until the next Tab. What follows is read from its top.
	wentOn bool
	// entered is when Enter last pressed something.
	entered time.Time
	ring    *kit.Ring
	// layers has what is known of the window's content and of each open dialog.
	layers map[fyne.CanvasObject]*layer
}

// New makes the keyboard of a canvas. Set Screen and Escape before the first key.
func New(canvas fyne.Canvas) *Keyboard {
	return &Keyboard{canvas: canvas, layers: map[fyne.CanvasObject]*layer{}}
}

// Press takes a key, and says whether it has been dealt with. If not, it is for the widget that has the focus.
// held is true when the key repeats because it is being held down.
func (k *Keyboard) Press(stroke Stroke, held bool) bool {
	if stroke.Key == fyne.KeyEnter { // the one by the digits
		stroke.Key = fyne.KeyReturn
	}
	if _, inMenu := k.canvas.Focused().(*widget.PopUpMenu); inMenu {
		return held && (stroke.Key == fyne.KeyReturn || stroke.Key == fyne.KeySpace)
	}
	k.dropStaleFocus()
	dealt := k.press(stroke, held)
	if _, inList := k.canvas.Focused().(*kit.List); dealt || inList {
		k.inUse = true
		// Fyne forgets where objects are after a minute without a frame, and then draws none for them.
		k.canvas.Refresh(&canvas.Rectangle{})
		k.Follow()
		k.watch()
	}
	return dealt
}

func (k *Keyboard) press(stroke Stroke, held bool) bool {
	if shortcut := k.Shortcuts[stroke]; shortcut != nil {
		if !held && !k.inDialog() {
			shortcut()
		}
		return true
	}
	focused := k.canvas.Focused()
	switch stroke {
	case Stroke{Key: fyne.KeyTab}:
		k.step(k.canvas.FocusNext, true)
	case Stroke{fyne.KeyTab, fyne.KeyModifierShift}:
		k.step(k.canvas.FocusPrevious, false)
	case Stroke{Key: fyne.KeyEscape}:
		if !held {
			k.Escape()
		}
	case Stroke{Key: fyne.KeyReturn}:
		if entry, ok := focused.(*widget.Entry); ok && entry.MultiLine {
			return false
		}
		k.once(held, func() { k.enter(focused) })
	case Stroke{fyne.KeyReturn, Command}:
		k.once(held, k.pressMain)
	case Stroke{Key: fyne.KeySpace}:
		return held && isButton(focused)
	case Stroke{Key: fyne.KeyF8}:
		return showPassword(focused)
	default:
		return stroke.With == 0 && k.arrow(stroke.Key, focused)
	}
	return true
}

// once keeps an Enter that is held down or bounces from also answering the question that the first one has opened.
func (k *Keyboard) once(held bool, do func()) {
	const bounce = 300 * time.Millisecond
	if held || k.Later != nil && time.Since(k.entered) < bounce {
		return
	}
	k.entered = time.Now()
	do()
}

func (k *Keyboard) enter(focused fyne.Focusable) {
	switch focused := focused.(type) {
	case *widget.Entry:
		if focused.OnSubmitted == nil {
			k.pressMain()
		} else {
			focused.OnSubmitted(focused.Text)
		}
	case *widget.Check:
		focused.TypedRune(' ')
	case *kit.List:
		focused.TypedKey(&fyne.KeyEvent{Name: fyne.KeyReturn})
	case *widget.Button, *widget.Hyperlink, *widget.List, *kit.Select, *kit.Tile: // Fyne's own know only Space
		focused.TypedKey(&fyne.KeyEvent{Name: fyne.KeySpace})
	default:
		k.pressMain()
	}
}

// pressMain presses the brightest button. A red one is never that, and where there are several none is guessed at.
func (k *Keyboard) pressMain() {
	if main := k.mainButton(); main != nil {
		k.wentOn = true
		main.Tapped(nil)
	}
}

func (k *Keyboard) mainButton() (main *widget.Button) {
	for _, button := range kit.All[*widget.Button](k.scope()) {
		if button.Importance == widget.HighImportance && !button.Disabled() {
			if main != nil {
				return nil
			}
			main = button
		}
	}
	return main
}

func showPassword(focused fyne.Focusable) bool {
	entry, ok := focused.(*widget.Entry)
	if !ok {
		return false
	}
	eye, ok := entry.ActionItem.(fyne.Tappable)
	if ok {
		eye.Tapped(&fyne.PointEvent{})
	}
	return ok
}

// arrow moves between buttons, and scrolls the page, unless the focus has its own use for the key.
func (k *Keyboard) arrow(key fyne.KeyName, focused fyne.Focusable) bool {
	leaves := focused == nil || isButton(focused) // whether Up and Down lead away from it
	switch f := focused.(type) {
	case *kit.List:
		if key == fyne.KeyUp || key == fyne.KeyDown || key == fyne.KeyPageUp || key == fyne.KeyPageDown || key == fyne.KeyHome || key == fyne.KeyEnd {
			f.TypedKey(&fyne.KeyEvent{Name: key})
			return true
		}
		return false
	case *widget.List, *widget.Table:
		return false
	case *widget.Entry:
		if f.MultiLine {
			return false
		}
		leaves = true
	case *widget.Check:
		leaves = true
	}
	const line, page = 0.1, 0.85 // of what is in sight
	switch {
	case key == fyne.KeyPageDown:
		k.scroll(page)
	case key == fyne.KeyPageUp:
		k.scroll(-page)
	case key == fyne.KeyDown && leaves:
		return focused != nil && k.stepInColumn(focused, true) || k.scroll(line)
	case key == fyne.KeyUp && leaves:
		return focused != nil && k.stepInColumn(focused, false) || k.scroll(-line)
	case isButton(focused) && key == fyne.KeyRight:
		k.step(k.canvas.FocusNext, true)
	case isButton(focused) && key == fyne.KeyLeft:
		k.step(k.canvas.FocusPrevious, false)
	default:
		return false
	}
	return true
}

func isButton(focused fyne.Focusable) bool {
	switch focused.(type) {
	case *widget.Button, *kit.Tile, *widget.Hyperlink:
		return true
	}
	return false
}

// Rest says that the mouse has taken over. A button then loses the focus, or Enter would press it unseen.
func (k *Keyboard) Rest() {
	k.inUse = false
	if isButton(k.canvas.Focused()) {
		k.canvas.Unfocus()
	}
	k.showRing(nil, area{})
}

func (k *Keyboard) inDialog() bool { return k.canvas.Overlays().Top() != nil }

// front is the dialog on top, or else the window's content.
func (k *Keyboard) front() fyne.CanvasObject {
	if k.inDialog() {
		return k.canvas.Overlays().Top()
	}
	return k.canvas.Content()
}

// scope is the front less the frame that all screens share.
func (k *Keyboard) scope() fyne.CanvasObject {
	if k.inDialog() {
		return k.front()
	}
	return k.Screen()
}
