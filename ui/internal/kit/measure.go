package kit

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
)

// HeightAt gives an object a width, and says how tall it then needs to be.
func HeightAt(object fyne.CanvasObject, width float32) float32 {
	if width > 0 && object.Size().Width != width {
		object.Resize(fyne.NewSize(width, object.MinSize().Height))
	}
	return object.MinSize().Height
}

func Place(object fyne.CanvasObject, x, y, width, height float32) {
	object.Move(fyne.NewPos(x, y))
	object.Resize(fyne.NewSize(width, height))
}

func visible(objects []fyne.CanvasObject) []fyne.CanvasObject {
	return slices.DeleteFunc(slices.Clone(objects), func(o fyne.CanvasObject) bool { return !o.Visible() })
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
		if heights[i] = HeightAt(o, size.Width); heights[i] > 0 {
			left -= heights[i] + c.gap
		}
	}
	var y float32
	for i, o := range objects {
		if o == c.grow {
			heights[i] = max(0, left)
		}
		Place(o, 0, y, size.Width, heights[i])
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
		height = HeightAt(o, width)
	}
	Place(o, x, max(0, (line-height)/2), width, height)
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
	HeightAt(objects[0].(*container.Scroll).Content, size.Width)
	objects[0].Resize(size)
}
