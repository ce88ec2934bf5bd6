package keyboard

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"nesso/ui/internal/kit"
)

// area is a rectangle of the canvas.
type area struct{ left, top, right, bottom float32 }

// areaOf takes a canvas object, or a Focusable, which is always one.
func areaOf(object any) area {
	o := object.(fyne.CanvasObject)
	at := fyne.CurrentApp().Driver().AbsolutePositionForObject(o)
	return area{at.X, at.Y, at.X + o.Size().Width, at.Y + o.Size().Height}
}

// shown relies on Fyne's placing at the origin what it has not drawn. Nothing that takes the focus stands there.
func (a area) shown() bool { return a.left != 0 || a.top != 0 }

// around gives the objects that enclose a stop, innermost first.
func (k *Keyboard) around(stop fyne.Focusable) (found []fyne.CanvasObject) {
	kit.Walk(k.front(), func(object fyne.CanvasObject, around []fyne.CanvasObject) {
		if focusable, ok := object.(fyne.Focusable); ok && focusable == stop {
			found = slices.Clone(around)
		}
	})
	slices.Reverse(found)
	return found
}

// reveal scrolls a stop into view. The margin shows its hint, and makes a list draw the next row for Tab to go to.
func (k *Keyboard) reveal(stop fyne.Focusable) {
	const margin = 44
	for _, outer := range k.around(stop) {
		var scrollBy func(float32)
		switch outer := outer.(type) {
		case *container.Scroll:
			scrollBy = func(y float32) { moveScroll(outer, y) }
		case *kit.List:
			scrollBy = func(y float32) { outer.ScrollToOffset(max(0, outer.GetScrollOffset()+y)) }
		default:
			continue
		}
		view, place := areaOf(outer), areaOf(stop)
		if !view.shown() || !place.shown() {
			return
		}
		if above := place.top - margin - view.top; above < 0 {
			scrollBy(above)
		} else if below := place.bottom + margin - view.bottom; below > 0 {
			scrollBy(min(below, above))
		}
	}
}

// moveScroll says whether there was anywhere to go.
func moveScroll(scroll *container.Scroll, by float32) bool {
	y := max(0, min(scroll.Offset.Y+by, scroll.Content.Size().Height-scroll.Size().Height))
	if y == scroll.Offset.Y {
		return false
	}
	scroll.ScrollToOffset(fyne.NewPos(scroll.Offset.X, y))
	return true
}

// scroll moves the first part of the screen that can move, by a share of its height.
func (k *Keyboard) scroll(share float32) (moved bool) {
	for _, scroll := range kit.All[*container.Scroll](k.scope()) {
		if moveScroll(scroll, share*scroll.Size().Height) {
			return true
		}
	}
	return false
}

// ringAround rings as much of a stop as is in sight, and in a list the current row.
func (k *Keyboard) ringAround(stop fyne.Focusable) {
	const gap = 3
	place, views := areaOf(stop), k.around(stop)
	if list, ok := stop.(*kit.List); ok && list.Current() != nil {
		if row := areaOf(list.Current()); row.shown() {
			place, views = area{row.left + 2*gap, row.top + gap, row.right - 2*gap, row.bottom - gap}, append(views, list)
		}
	}
	for _, view := range views {
		switch view.(type) {
		case *container.Scroll, *kit.List:
			sight := areaOf(view)
			place.top, place.bottom = max(place.top, sight.top), min(place.bottom, sight.bottom)
		}
	}
	rings := kit.All[*kit.Ring](k.front())
	if len(rings) == 0 || place.bottom <= place.top {
		k.showRing(nil, area{})
		return
	}
	k.showRing(rings[0], area{place.left - gap, place.top - gap, place.right + gap, place.bottom + gap})
}

func (k *Keyboard) showRing(ring *kit.Ring, place area) {
	if k.ring != nil && k.ring != ring {
		k.ring.Clear()
	}
	if k.ring = ring; ring != nil {
		origin := areaOf(ring)
		ring.Around(fyne.NewPos(place.left-origin.left, place.top-origin.top), fyne.NewSize(place.right-place.left, place.bottom-place.top))
	}
}
