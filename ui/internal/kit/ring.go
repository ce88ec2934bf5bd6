package kit

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"nesso/ui/internal/look"
)

// Ring is the outline around whatever has the keyboard. Fyne's own mark is a faint tint, and on the main button none.
type Ring struct {
	widget.BaseWidget
	outline *canvas.Rectangle
}

// Ringed lays a Ring over the content of a window or a dialog.
func Ringed(content fyne.CanvasObject) *fyne.Container { return container.NewStack(content, NewRing()) }

// NewRing makes a Ring, which draws anywhere on the canvas, whatever its own size.
func NewRing() *Ring {
	r := &Ring{outline: canvas.NewRectangle(color.Transparent)}
	r.outline.StrokeWidth, r.outline.CornerRadius, r.outline.Hidden = 2.5, look.Radius, true
	r.ExtendBaseWidget(r)
	return r
}

// Around draws the outline at a place, measured from the ring's own corner.
func (r *Ring) Around(at fyne.Position, size fyne.Size) {
	colour := theme.Color(look.ColorRing)
	if o := r.outline; o.Hidden || o.Position() != at || o.Size() != size || o.StrokeColor != colour {
		o.Hidden, o.StrokeColor = false, colour
		Place(o, at.X, at.Y, size.Width, size.Height)
		r.Refresh()
	}
}

// Clear takes the outline away.
func (r *Ring) Clear() {
	if !r.outline.Hidden {
		r.outline.Hidden = true
		r.Refresh()
	}
}

func (r *Ring) CreateRenderer() fyne.WidgetRenderer {
	return ringRenderer{widget.NewSimpleRenderer(r.outline)}
}

type ringRenderer struct{ fyne.WidgetRenderer }

func (ringRenderer) Layout(fyne.Size)   {}
func (ringRenderer) MinSize() fyne.Size { return fyne.Size{} }
