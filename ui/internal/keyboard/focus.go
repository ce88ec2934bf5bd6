package keyboard

import (
	"maps"
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"nesso/ui/internal/kit"
)

// layer remembers where the focus was, since a screen that is drawn anew has other widgets in the same places.
type layer struct {
	last  fyne.Focusable
	place area
}

// Leave says that another screen is about to be shown, on which Tab starts from the top.
func (k *Keyboard) Leave() {
	k.canvas.Unfocus()
	delete(k.layers, k.canvas.Content())
}

// NextPane gives the focus to the first stop of the pane after the one that has it.
func (k *Keyboard) NextPane(panes ...fyne.CanvasObject) {
	from := slices.IndexFunc(panes, func(pane fyne.CanvasObject) bool {
		return slices.Contains(kit.All[fyne.Focusable](pane), k.canvas.Focused())
	})
	for i := range panes {
		if all := stops(panes[(from+1+i)%len(panes)]); len(all) > 0 {
			k.focus(all[0])
			return
		}
	}
}

func (k *Keyboard) focus(stop fyne.Focusable) {
	k.canvas.Focus(stop)
	k.reveal(stop)
}

// stops gives what Tab stops at under root.
func stops(root fyne.CanvasObject) (found []fyne.Focusable) {
	kit.Walk(root, func(object fyne.CanvasObject, around []fyne.CanvasObject) {
		if stop, ok := object.(fyne.Focusable); ok && !disabled(stop) && !passedBy(stop, around) {
			found = append(found, stop)
		}
	})
	return found
}

func disabled(stop fyne.Focusable) bool {
	d, ok := stop.(fyne.Disableable)
	return ok && d.Disabled()
}

// passedBy is true of an empty list, and of a row's box in a list where Space ticks it.
func passedBy(stop fyne.Focusable, around []fyne.CanvasObject) bool {
	if list, ok := stop.(*kit.List); ok {
		return list.Length() == 0
	}
	return slices.ContainsFunc(around, func(outer fyne.CanvasObject) bool {
		list, ok := outer.(*kit.List)
		return ok && list.Tick != nil
	})
}

// step is Tab, or Shift+Tab. The order is Fyne's, which is that of reading.
func (k *Keyboard) step(move func(), forward bool) {
	defer func() { k.wentOn = false }()
	if k.canvas.Focused() == nil {
		if start := k.start(forward); start != nil {
			k.focus(start)
			return
		}
	}
	move()
	first := k.canvas.Focused()
	for stop := first; stop != nil && passedBy(stop, k.around(stop)); {
		move()
		if stop = k.canvas.Focused(); stop == first {
			break
		}
	}
	k.reveal(k.canvas.Focused())
}

// stepInColumn goes to the next stop straight below or above, so that a long grid takes one key for each row.
func (k *Keyboard) stepInColumn(from fyne.Focusable, down bool) (moved bool) {
	all, here := stops(k.front()), areaOf(from)
	if !down {
		slices.Reverse(all)
	}
	for _, stop := range all[slices.Index(all, from)+1:] {
		there := areaOf(stop)
		beyond := down && there.top >= here.bottom || !down && there.bottom <= here.top
		if there.shown() && beyond && there.left < here.right && there.right > here.left {
			k.focus(stop)
			return true
		}
	}
	return false
}

// start is where Tab goes when nothing has the focus: on from where it was lost, or to the head of the screen.
func (k *Keyboard) start(forward bool) fyne.Focusable {
	all := stops(k.scope())
	if len(all) == 0 {
		return nil
	}
	if known := k.layers[k.front()]; known != nil && known.last != nil && !k.wentOn {
		if i := slices.IndexFunc(all, func(stop fyne.Focusable) bool { return areaOf(stop).bottom > known.place.top }); i >= 0 {
			return all[i]
		}
	}
	if forward {
		return all[0]
	}
	return all[len(all)-1]
}

// dropStaleFocus takes the focus from a widget that has left the screen, to which Fyne would go on sending keys.
func (k *Keyboard) dropStaleFocus() {
	// Only Fyne can place what is in its own file browser.
	if focused := k.canvas.Focused(); focused != nil && (disabled(focused) || !areaOf(focused).shown() && k.around(focused) == nil) {
		k.canvas.Unfocus()
	}
}

// Follow puts the ring where the focus is, and finds the focus a place when it has none.
func (k *Keyboard) Follow() {
	if _, inMenu := k.canvas.Focused().(*widget.PopUpMenu); inMenu || !k.inUse {
		return
	}
	open := append(slices.Clone(k.canvas.Overlays().List()), k.canvas.Content())
	maps.DeleteFunc(k.layers, func(root fyne.CanvasObject, _ *layer) bool { return !slices.Contains(open, root) })
	k.dropStaleFocus()
	known := k.layers[k.front()]
	if known == nil {
		known = &layer{}
		k.layers[k.front()] = known
		if k.canvas.Focused() == nil && k.inDialog() {
			k.focusFirstInput()
		}
	}
	if k.canvas.Focused() == nil && known.last != nil {
		k.focusTwin(known)
	}
	focused := k.canvas.Focused()
	if focused == nil || !areaOf(focused).shown() {
		k.showRing(nil, area{})
		return
	}
	if focused != known.last {
		k.reveal(focused)
	}
	known.last, known.place = focused, areaOf(focused)
	k.ringAround(focused)
}

// focusFirstInput starts a dialog in its first entry, or else on its main button, or the drop-down that enables it.
func (k *Keyboard) focusFirstInput() {
	for _, stop := range stops(k.front()) {
		if _, ok := stop.(*widget.Entry); ok {
			k.focus(stop)
			return
		}
	}
	if main := k.mainButton(); main != nil {
		k.focus(main)
	} else if menus := kit.All[*kit.Select](k.front()); len(menus) > 0 {
		k.focus(menus[0])
	}
}

// focusTwin gives the focus to what stands in the place of the widget that had it, if it reads the same.
func (k *Keyboard) focusTwin(known *layer) {
	words := wordsOf(known.last)
	for _, stop := range stops(k.front()) {
		if slices.Equal(wordsOf(stop), words) && areaOf(stop) == known.place {
			k.canvas.Focus(stop)
			return
		}
	}
}

func wordsOf(stop fyne.Focusable) (words []string) {
	switch s := stop.(type) {
	case *widget.Button:
		return []string{s.Text}
	case *widget.Check:
		return []string{s.Text}
	case *kit.Tile:
		for _, text := range kit.All[*kit.Text](s) {
			words = append(words, text.String())
		}
	}
	return words
}

// watch keeps following while the keyboard is in use, since work in the background moves and replaces widgets.
func (k *Keyboard) watch() {
	if k.watching || k.Later == nil {
		return
	}
	k.watching = true
	k.Later(150*time.Millisecond, func() {
		if k.watching = false; k.inUse {
			k.Follow()
			k.watch()
		}
	})
}
