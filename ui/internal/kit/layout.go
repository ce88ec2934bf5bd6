package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
)

// Fyne's own layouts ask for a height before they give a width, which is wrong for text that wraps.
// These give the width first, so prefer them to VBox, HBox, Border and Grid. All skip hidden objects.

// Column stacks objects at full width, a Gap apart.
func Column(objects ...fyne.CanvasObject) *fyne.Container { return Stack(Gap, objects...) }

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
	return container.New(row{gap: GapSmall}, objects...)
}

// Spread is a Row whose first object takes the width that the others leave.
func Spread(grow fyne.CanvasObject, right ...fyne.CanvasObject) *fyne.Container {
	return container.New(row{gap: GapSmall, grow: grow}, append([]fyne.CanvasObject{grow}, right...)...)
}

// Lead is a Row whose second object takes the width that the first leaves.
func Lead(left, grow fyne.CanvasObject, right ...fyne.CanvasObject) *fyne.Container {
	return container.New(row{gap: GapSmall, grow: grow}, append([]fyne.CanvasObject{left, grow}, right...)...)
}

// Right lines objects up against the right edge.
func Right(objects ...fyne.CanvasObject) *fyne.Container { return Spread(Stack(0), objects...) }

// Split puts a pane of fixed width beside one that grows, both at full height.
func Split(gap, width float32, left, grow fyne.CanvasObject) *fyne.Container {
	return container.New(row{gap: gap, grow: grow, stretch: true}, Wide(width, left), grow)
}

// Even shares the width equally, and makes all as tall as the tallest.
func Even(objects ...fyne.CanvasObject) *fyne.Container {
	return container.New(shares{gap: Gap, stretch: true}, objects...)
}

// Shares shares the width by weights, one for each object, and centres them on one line.
func Shares(weights []float32, objects ...fyne.CanvasObject) *fyne.Container {
	return container.New(shares{gap: GapSmall, weights: weights}, objects...)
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

// Relayout lays a window's outer frame out again. The desktop driver does so by itself whenever an object's
// minimum size changes; the test driver does not.
func Relayout(w fyne.Window) {
	if c, ok := w.Content().(*fyne.Container); ok && c.Layout != nil {
		c.Layout.Layout(c.Objects, c.Size())
	}
}

// heightAt gives an object a width, and says how tall it then needs to be.
func heightAt(object fyne.CanvasObject, width float32) float32 {
	if width > 0 && object.Size().Width != width {
		object.Resize(fyne.NewSize(width, object.MinSize().Height))
	}
	return object.MinSize().Height
}

func place(object fyne.CanvasObject, x, y, width, height float32) {
	object.Move(fyne.NewPos(x, y))
	object.Resize(fyne.NewSize(width, height))
}

func visible(objects []fyne.CanvasObject) []fyne.CanvasObject {
	shown := make([]fyne.CanvasObject, 0, len(objects))
	for _, o := range objects {
		if o.Visible() {
			shown = append(shown, o)
		}
	}
	return shown
}

type column struct {
	gap  float32
	grow fyne.CanvasObject
}

func (c column) MinSize(objects []fyne.CanvasObject) (size fyne.Size) {
	for _, o := range visible(objects) {
		least := o.MinSize()
		size.Width = max(size.Width, least.Width)
		if least.Height > 0 {
			size.Height += least.Height + c.gap
		}
	}
	size.Height = max(0, size.Height-c.gap)
	return size
}

func (c column) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	objects = visible(objects)
	heights, left := make([]float32, len(objects)), size.Height
	for i, o := range objects {
		if o == c.grow {
			continue
		}
		if heights[i] = heightAt(o, size.Width); heights[i] > 0 {
			left -= heights[i] + c.gap
		}
	}
	var y float32
	for i, o := range objects {
		if o == c.grow {
			heights[i] = max(0, left)
		}
		place(o, 0, y, size.Width, heights[i])
		if heights[i] > 0 {
			y += heights[i] + c.gap
		}
	}
}

type row struct {
	gap     float32
	grow    fyne.CanvasObject
	stretch bool
}

func (r row) MinSize(objects []fyne.CanvasObject) (size fyne.Size) {
	for _, o := range visible(objects) {
		least := o.MinSize()
		size = fyne.NewSize(size.Width+least.Width+r.gap, max(size.Height, least.Height))
	}
	size.Width = max(0, size.Width-r.gap)
	return size
}

func (r row) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	spare := size.Width - r.MinSize(objects).Width
	var x float32
	for _, o := range visible(objects) {
		width := o.MinSize().Width
		if o == r.grow {
			width = max(0, width+spare)
		}
		placeOnLine(o, x, width, size.Height, r.stretch)
		x += width + r.gap
	}
}

func placeOnLine(o fyne.CanvasObject, x, width, line float32, stretch bool) {
	height := line
	if !stretch {
		height = heightAt(o, width)
	}
	place(o, x, max(0, (line-height)/2), width, height)
}

type shares struct {
	gap     float32
	weights []float32
	stretch bool
}

func (s shares) MinSize(objects []fyne.CanvasObject) (size fyne.Size) {
	for _, o := range visible(objects) {
		size.Height = max(size.Height, o.MinSize().Height)
	}
	return size
}

func (s shares) weight(i int) float32 {
	if i < len(s.weights) {
		return s.weights[i]
	}
	return 1
}

func (s shares) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	total, room := float32(0), size.Width+s.gap
	for i, o := range objects {
		if o.Visible() {
			total, room = total+s.weight(i), room-s.gap
		}
	}
	var x float32
	for i, o := range objects {
		if o.Visible() {
			width := max(0, room*s.weight(i)/total)
			placeOnLine(o, x, width, size.Height, s.stretch)
			x += width + s.gap
		}
	}
}

type fixed struct{ width, height float32 }

func (f fixed) MinSize(objects []fyne.CanvasObject) fyne.Size {
	size := objects[0].MinSize()
	if f.width > 0 {
		size.Width = f.width
	}
	if f.height > 0 {
		size.Height = f.height
	}
	return size
}

func (fixed) Layout(objects []fyne.CanvasObject, size fyne.Size) { objects[0].Resize(size) }

type centred struct{ width float32 }

func (centred) MinSize(objects []fyne.CanvasObject) fyne.Size { return objects[0].MinSize() }

func (c centred) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	width := min(c.width, size.Width)
	placeOnLine(objects[0], (size.Width-width)/2, width, size.Height, false)
}

type scrolled struct{}

func (scrolled) MinSize(objects []fyne.CanvasObject) fyne.Size {
	return fyne.NewSize(0, objects[0].MinSize().Height)
}

func (scrolled) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	heightAt(objects[0].(*container.Scroll).Content, size.Width)
	objects[0].Resize(size)
}

// Tight is Even with a small gap, for tiles.
func Tight(objects ...fyne.CanvasObject) *fyne.Container {
	return container.New(shares{gap: GapSmall, stretch: true}, objects...)
}

// Slot is a place that fills its space with whatever Set puts in it.
func Slot(objects ...fyne.CanvasObject) *fyne.Container { return container.NewStack(objects...) }
