package kit

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/widget"
)

const rowHeight = 30

// line draws one row of a Table. The list recycles it, so show sets everything.
type line struct {
	widget.BaseWidget
	cols    []Col
	weights []float32
	content fyne.CanvasObject
	tick    *widget.Check
	icons   []*widget.Icon
	texts   []*Text
	shown   []Cell
}

func newLine(cols []Col, ticks bool) *line {
	l := &line{cols: cols, weights: make([]float32, len(cols)), tick: widget.NewCheck("", nil)}
	cells := make([]fyne.CanvasObject, len(cols))
	for i, col := range cols {
		icon, text := widget.NewIcon(nil), Body("").OneLine()
		l.icons, l.texts, l.weights[i] = append(l.icons, icon), append(l.texts, text), col.Weight
		cells[i] = container.New(layout.NewCustomPaddedLayout(0, 0, 0, GapSmall), container.New(row{gap: GapTiny, grow: text}, icon, text))
	}
	columns := container.New(shares{weights: l.weights}, cells...)
	l.content = Tall(rowHeight, Inset(Gap, 0, columns))
	if ticks {
		l.content = Tall(rowHeight+2, Inset(GapSmall, 0, Lead(Wide(28, Tall(rowHeight+2, l.tick)), columns)))
	}
	l.ExtendBaseWidget(l)
	return l
}

func (l *line) show(row TableRow) {
	l.tick.OnChanged = nil
	l.tick.SetChecked(row.Ticked)
	l.tick.OnChanged = row.OnTick
	if l.shown != nil && slices.Equal(row.Cells, l.shown) {
		return
	}
	l.shown = slices.Clone(row.Cells)
	last := len(row.Cells) - 1
	for i, text := range l.texts {
		var cell Cell
		l.weights[i] = l.cols[i].Weight
		if i <= last {
			cell = row.Cells[i]
		} else if last >= 0 && row.Cells[last].Wide {
			l.weights[last], l.weights[i] = l.weights[last]+l.weights[i], 0
		}
		l.icons[i].Hidden = cell.Icon == nil
		if cell.Icon != nil {
			l.icons[i].Resource = cell.Tone.Paint(cell.Icon)
		}
		text.In(cell.Tone).segment.Style.TextStyle.Bold = cell.Bold
		text.segment.Text = flat(cell.Text)
	}
	l.Refresh()
}

func (l *line) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(l.content) }

// Grid shows a sample with any number of columns, scrolling sideways. Give it a height with Tall.
func Grid(header []string, rows [][]string) fyne.CanvasObject {
	const columnWidth = 150
	create := func() fyne.CanvasObject {
		return Wide(columnWidth, &widget.Label{Truncation: fyne.TextTruncateEllipsis})
	}
	set := func(o fyne.CanvasObject, cells []string, i int, bold bool) {
		label, text := o.(*fyne.Container).Objects[0].(*widget.Label), ""
		if i >= 0 && i < len(cells) {
			text = flat(cells[i])
		}
		label.TextStyle.Bold = bold
		label.SetText(text)
	}
	grid := widget.NewTable(func() (int, int) { return len(rows), len(header) }, create,
		func(at widget.TableCellID, o fyne.CanvasObject) { set(o, rows[at.Row], at.Col, false) })
	grid.ShowHeaderRow, grid.CreateHeader = true, create
	grid.UpdateHeader = func(at widget.TableCellID, o fyne.CanvasObject) { set(o, header, at.Col, true) }
	grid.OnSelected = func(widget.TableCellID) { grid.UnselectAll() }
	return Sheet(Inset(3, 3, grid))
}
