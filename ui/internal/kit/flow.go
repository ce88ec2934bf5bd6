package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"nesso/ui/internal/look"
)

// Link is a few words of a sentence that lead somewhere. Put it in a Flow or a Row.
func Link(text string, tapped func()) *Tile {
	link := NewItem(Inset(2, 2, Strong(text).In(look.Info).Unwrapped()), tapped)
	link.Radius = 4
	return link
}

// Flow sets objects one after another as the words of a paragraph are. A Text that is too long for a line has
// lines of its own.
func Flow(objects ...fyne.CanvasObject) *fyne.Container { return container.New(&flow{}, objects...) }

// flow remembers the height that the last width called for.
type flow struct{ height float32 }

func (f *flow) MinSize(objects []fyne.CanvasObject) fyne.Size {
	return fyne.NewSize(0, max(f.height, row{}.MinSize(objects).Height))
}

func (f *flow) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	const gap, lineGap = 3, 2
	var line []fyne.CanvasObject
	var x, y float32
	endLine := func() {
		height := row{}.MinSize(line).Height
		for _, o := range line {
			o.Move(fyne.NewPos(o.Position().X, y+(height-o.Size().Height)/2))
		}
		line, x, y = nil, 0, y+height+lineGap
	}
	for _, o := range visible(objects) {
		width := o.MinSize().Width
		if text, wraps := o.(*Text); wraps {
			style := text.segment.Style
			width = min(size.Width, fyne.MeasureText(text.String(), theme.Size(style.SizeName), style.TextStyle).Width+2)
		}
		if len(line) > 0 && x+width > size.Width {
			endLine()
		}
		Place(o, x, y, width, HeightAt(o, width))
		line, x = append(line, o), x+width+gap
	}
	endLine()
	f.height = y - lineGap
}
