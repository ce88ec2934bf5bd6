package kit

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/widget"

	"nesso/ui/internal/look"
)

const rowHeight = 30

// Col is a table's column. Weights share the width.
type Col struct {
	Title  string
	Weight float32
}

// Cell is one text of a table, cut where its column ends.
type Cell struct {
	Text string
	Tone look.Tone
	Bold bool
	// Icon, if set, stands before the text.
	Icon fyne.Resource
	// Wide makes the last cell of a short row take the columns that are left.
	Wide bool
}

// TableRow is one line of a table.
type TableRow struct {
	Cells []Cell
	// Tapped may be nil.
	Tapped func()
	// Ticked and OnTick are the row's box, in a table with TickAll.
	Ticked bool
	OnTick func(bool)
}

// Cells makes plain cells.
func Cells(texts ...string) []Cell {
	cells := make([]Cell, len(texts))
	for i, text := range texts {
		cells[i].Text = text
	}
	return cells
}

// TableLine draws one row of a table. The list reuses it for other rows, so ShowRow sets everything.
type TableLine struct {
	widget.BaseWidget
	cols    []Col
	weights []float32
	content fyne.CanvasObject
	tick    *widget.Check
	icons   []*widget.Icon
	texts   []*Text
	shown   []Cell
}

func NewTableLine(cols []Col, ticks bool) *TableLine {
	l := &TableLine{cols: cols, weights: make([]float32, len(cols)), tick: widget.NewCheck("", nil)}
	cells := make([]fyne.CanvasObject, len(cols))
	for i, col := range cols {
		icon, text := widget.NewIcon(nil), Body("").OneLine()
		l.icons, l.texts, l.weights[i] = append(l.icons, icon), append(l.texts, text), col.Weight
		cells[i] = container.New(layout.NewCustomPaddedLayout(0, 0, 0, look.GapSmall), container.New(row{gap: look.GapTiny, grow: text}, icon, text))
	}
	columns := container.New(shares{weights: l.weights}, cells...)
	l.content = Tall(rowHeight, Inset(look.Gap, 0, columns))
	if ticks {
		l.content = Tall(rowHeight+2, Inset(look.GapSmall, 0, Lead(Wide(28, Tall(rowHeight+2, l.tick)), columns)))
	}
	l.ExtendBaseWidget(l)
	return l
}

func (l *TableLine) ShowRow(row TableRow) {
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

func (l *TableLine) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(l.content) }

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
