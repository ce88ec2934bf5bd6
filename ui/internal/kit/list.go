package kit

import (
	"maps"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"
)

// List is Fyne's list with a current row, which the arrows move and Enter opens.
type List struct {
	widget.List
	// Tick, if set, is what Space does to a row's line. The rows' own boxes are then no stops for Tab.
	Tick func(line fyne.CanvasObject)

	current int
	// lines are the objects that draw the rows. One that has scrolled away stays here until it is used again.
	lines map[int]fyne.CanvasObject
}

// NewList makes a list whose lines are made by create and filled by show. open is called for a row that is pressed.
func NewList(length func() int, create func() fyne.CanvasObject, show func(row int, line fyne.CanvasObject), open func(row int)) *List {
	l := &List{lines: map[int]fyne.CanvasObject{}}
	l.Length, l.CreateItem = length, create
	l.UpdateItem = func(row int, line fyne.CanvasObject) {
		maps.DeleteFunc(l.lines, func(_ int, used fyne.CanvasObject) bool { return used == line })
		l.lines[row] = line
		show(row, line)
	}
	l.OnSelected = func(row int) {
		l.current = row
		l.UnselectAll()
		open(row)
	}
	l.ExtendBaseWidget(l)
	return l
}

// Current is the line of the current row, or nil in an empty list.
func (l *List) Current() fyne.CanvasObject { return l.lines[min(l.current, l.Length()-1)] }

// Rewind goes back to the first row, for a list that now shows other rows.
func (l *List) Rewind() {
	l.current = 0
	l.ScrollToOffset(0)
}

func (l *List) Parts() (lines []fyne.CanvasObject) {
	for _, row := range slices.Sorted(maps.Keys(l.lines)) {
		lines = append(lines, l.lines[row])
	}
	return lines
}

func (l *List) FocusGained() {}
func (l *List) FocusLost()   {}

func (l *List) TypedKey(event *fyne.KeyEvent) {
	last := l.Length() - 1
	if last < 0 {
		return
	}
	row, page := min(l.current, last), 1
	if line := l.Current(); line != nil {
		page = max(1, int(l.Size().Height/line.MinSize().Height)-2)
	}
	switch event.Name {
	case fyne.KeySpace, fyne.KeyReturn, fyne.KeyEnter:
		if event.Name == fyne.KeySpace && l.Tick != nil {
			l.ScrollTo(row)
			l.Tick(l.Current())
		} else {
			l.Select(row)
		}
		return
	case fyne.KeyUp:
		row--
	case fyne.KeyDown:
		row++
	case fyne.KeyPageUp:
		row -= page
	case fyne.KeyPageDown:
		row += page
	case fyne.KeyHome:
		row = 0
	case fyne.KeyEnd:
		row = last
	}
	l.current = max(0, min(row, last))
	l.ScrollTo(l.current)
}

// Toggle ticks the line's box, or clears it.
func (l *TableLine) Toggle() { l.tick.SetChecked(!l.tick.Checked) }
