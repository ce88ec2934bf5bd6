package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"

	"nesso/ui/internal/look"
)

// Fyne's own layouts ask for a height before they give a width, which is wrong for text that wraps.
// These give the width first, so prefer them to VBox, HBox, Border and Grid. All skip hidden objects.

// Column stacks objects at full width, a Gap apart.
func Column(objects ...fyne.CanvasObject) *fyne.Container { return Stack(look.Gap, objects...) }

// Stack is a Column with a gap of one's choice.
func Stack(gap float32, objects ...fyne.CanvasObject) *fyne.Container {
	return container.New(column{gap: gap}, objects...)
}

// Frame is a Column that fills its space, in which grow, one of the objects, takes the height that is left.
func Frame(gap float32, grow fyne.CanvasObject, objects ...fyne.CanvasObject) *fyne.Container {
	return container.New(column{gap, grow}, objects...)
}

// Row lines objects up from the left at their own widths, centred on one line. Text in it must be Unwrapped.
func Row(objects ...fyne.CanvasObject) *fyne.Container {
	return container.New(row{gap: look.GapSmall}, objects...)
}

// Spread is a Row whose first object takes the width that the others leave.
func Spread(grow fyne.CanvasObject, right ...fyne.CanvasObject) *fyne.Container {
	return container.New(row{gap: look.GapSmall, grow: grow}, append([]fyne.CanvasObject{grow}, right...)...)
}

// Lead is a Row whose second object takes the width that the first leaves.
func Lead(left, grow fyne.CanvasObject, right ...fyne.CanvasObject) *fyne.Container {
	return container.New(row{gap: look.GapSmall, grow: grow}, append([]fyne.CanvasObject{left, grow}, right...)...)
}

// Right lines objects up against the right edge.
func Right(objects ...fyne.CanvasObject) *fyne.Container { return Spread(Stack(0), objects...) }

// Split puts a pane of fixed width beside one that grows, both at full height.
func Split(gap, width float32, left, grow fyne.CanvasObject) *fyne.Container {
	return container.New(row{gap: gap, grow: grow, stretch: true}, Wide(width, left), grow)
}

// Even shares the width equally, and makes all as tall as the tallest.
func Even(objects ...fyne.CanvasObject) *fyne.Container {
	return container.New(shares{gap: look.Gap, stretch: true}, objects...)
}

// Shares shares the width by weights, one for each object, and centres them on one line.
func Shares(weights []float32, objects ...fyne.CanvasObject) *fyne.Container {
	return container.New(shares{gap: look.GapSmall, weights: weights}, objects...)
}

// Inset leaves room around an object.
func Inset(sides, topAndBottom float32, object fyne.CanvasObject) *fyne.Container {
	return container.New(layout.NewCustomPaddedLayout(topAndBottom, topAndBottom, sides, sides), object)
}

// Wide asks for exactly a width, and Tall for exactly a height: for an entry in a Row, or a table in a Column.
func Wide(width float32, object fyne.CanvasObject) *fyne.Container {
	return container.New(fixed{width: width}, object)
}

// Tall asks for exactly a height.
func Tall(height float32, object fyne.CanvasObject) *fyne.Container {
	return container.New(fixed{height: height}, object)
}

// Centred keeps an object to a width at most, in the middle of its space.
func Centred(width float32, object fyne.CanvasObject) *fyne.Container {
	return container.New(centred{width}, object)
}

// Scroll lets content that is too tall scroll.
func Scroll(content fyne.CanvasObject) *fyne.Container {
	return container.New(scrolled{}, container.NewVScroll(content))
}

// Set replaces what a container holds.
func Set(c *fyne.Container, objects ...fyne.CanvasObject) {
	c.Objects = objects
	if c.Size().Width > 0 {
		c.Layout.Layout(objects, c.Size())
	}
	c.Refresh()
}

// ShowIf shows or hides an object.
func ShowIf(shown bool, object fyne.CanvasObject) {
	if shown {
		object.Show()
	} else {
		object.Hide()
	}
}

// EnableIf enables or disables widgets.
func EnableIf(enabled bool, widgets ...fyne.Disableable) {
	for _, w := range widgets {
		if enabled {
			w.Enable()
		} else {
			w.Disable()
		}
	}
}

// Relayout lays a window's outer frames out again, after something in them has changed its height. The desktop
// driver does so by itself, but a frame later.
func Relayout(w fyne.Window) { relayout(w.Content(), 5) }

func relayout(object fyne.CanvasObject, depth int) {
	if c, ok := object.(*fyne.Container); ok && c.Layout != nil && depth > 0 {
		c.Layout.Layout(c.Objects, c.Size())
		for _, child := range c.Objects {
			relayout(child, depth-1)
		}
	}
}

// Tight is Even with a small gap, for tiles.
func Tight(objects ...fyne.CanvasObject) *fyne.Container {
	return container.New(shares{gap: look.GapSmall, stretch: true}, objects...)
}

// Slot is a place that fills its space with whatever Set puts in it.
func Slot(objects ...fyne.CanvasObject) *fyne.Container { return container.NewStack(objects...) }

// AtLeast is the root of a window: it asks for one size, whatever it holds, so that the window never grows by itself.
func AtLeast(size fyne.Size, object fyne.CanvasObject) *fyne.Container {
	return container.New(fixed{size.Width, size.Height}, object)
}
