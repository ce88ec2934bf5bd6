package kit

import (
	"context"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"nesso/engine/report"
)

// PageSize is how many items a table holds at once. Fyne's scrolling drifts in very long lists.
const PageSize = 200

const rowHeight = 30

// Col is a table's column. Weights share the width.
type Col struct {
	Title  string
	Weight float32
}

// Cell is one text of a table, cut where its column ends.
type Cell struct {
	Text string
	Tone Tone
	Bold bool
	// Icon, if set, stands before the text.
	Icon fyne.Resource
}

// TableRow is one line of a table.
type TableRow struct {
	Cells []Cell
	// Tapped may be nil.
	Tapped func()
}

// Cells makes plain cells.
func Cells(texts ...string) []Cell {
	cells := make([]Cell, len(texts))
	for i, text := range texts {
		cells[i].Text = text
	}
	return cells
}

// Fetch gives the lines for one page of items, off the UI goroutine, and how many items there are.
// An item may take several lines.
type Fetch func(ctx context.Context, offset, limit int) (lines []TableRow, total int, err error)

// Table is a list in columns that fills its space, with a pager when it holds more than PageSize items.
// In a Column or a dialog, give it a height with Tall.
type Table struct {
	widget.BaseWidget

	env           *Env
	cols          []Col
	rows          []TableRow
	fetch         Fetch
	offset, total int
	requests      int

	list       *widget.List
	empty      *fyne.Container
	fault      *Notice
	pager      *fyne.Container
	position   *Text
	back, next *widget.Button
}

// NewTable makes an empty table. Fill it with SetRows or SetFetch.
func NewTable(e *Env, cols ...Col) *Table {
	t := &Table{env: e, cols: cols, empty: container.NewStack(), fault: NewNotice(Bad, ""), position: Caption("").Unwrapped()}
	t.list = widget.NewList(func() int { return len(t.rows) }, func() fyne.CanvasObject { return newLine(cols) },
		func(i widget.ListItemID, o fyne.CanvasObject) { o.(*line).show(t.rows[i].Cells) })
	t.list.OnSelected = func(i widget.ListItemID) {
		t.list.UnselectAll()
		if tapped := t.rows[i].Tapped; tapped != nil {
			tapped()
		}
	}
	t.back = Subtle(e.T("ui.table.previous"), theme.NavigateBackIcon(), func() { t.load(t.offset - PageSize) })
	t.next = Subtle(e.T("ui.table.next"), theme.NavigateNextIcon(), func() { t.load(t.offset + PageSize) })
	t.next.IconPlacement = widget.ButtonIconTrailingText
	t.pager = Stack(0, Line(), Inset(GapSmall, 2, Right(t.position, t.back, t.next)))
	t.pager.Hide()
	t.empty.Hide()
	t.ExtendBaseWidget(t)
	return t
}

// SetEmpty sets what stands in the table while it has no rows, such as an Empty.
func (t *Table) SetEmpty(content fyne.CanvasObject) { Set(t.empty, content) }

// SetRows shows rows that are in memory, staying on the same page if it still exists.
func (t *Table) SetRows(rows []TableRow) {
	t.fetch = func(_ context.Context, offset, limit int) ([]TableRow, int, error) {
		return rows[min(offset, len(rows)):min(offset+limit, len(rows))], len(rows), nil
	}
	t.requests++
	offset := min(t.offset, lastPage(len(rows)))
	t.show(offset, rows[offset:min(offset+PageSize, len(rows))], len(rows))
}

// SetFetch shows the first page of rows that are read as they are needed.
func (t *Table) SetFetch(fetch Fetch) {
	t.fetch = fetch
	t.list.ScrollToOffset(0)
	t.load(0)
}

// Reload fetches the current page again.
func (t *Table) Reload() { t.load(t.offset) }

// Rows are the lines of the current page.
func (t *Table) Rows() []TableRow { return t.rows }

func lastPage(total int) int { return max(0, total-1) / PageSize * PageSize }

func (t *Table) load(offset int) {
	type page struct {
		rows  []TableRow
		total int
	}
	t.requests++
	request, fetch := t.requests, t.fetch
	Load(t.env, func(ctx context.Context) (p page, err error) {
		p.rows, p.total, err = fetch(ctx, offset, PageSize)
		return p, err
	}, func(p page, err error) {
		switch {
		case request != t.requests: // a later one is on its way
		case err == nil && offset > lastPage(p.total):
			t.load(lastPage(p.total))
		default:
			t.fault.SetError(t.env, err)
			t.show(offset, p.rows, p.total)
		}
	})
}

func (t *Table) show(offset int, rows []TableRow, total int) {
	moved := offset != t.offset
	t.offset, t.rows, t.total = offset, rows, total
	number := t.env.Lang.Number
	t.position.SetText(t.env.Say(report.Say("ui.table.position").
		With("from", number(offset+1)).With("to", number(min(offset+PageSize, total))).With("total", number(total))))
	EnableIf(offset > 0, t.back)
	EnableIf(offset+PageSize < total, t.next)
	ShowIf(total > PageSize, t.pager)
	ShowIf(len(rows) == 0 && !t.fault.Visible(), t.empty)
	if moved {
		t.list.ScrollToOffset(0)
	}
	t.Refresh()
}

func (t *Table) CreateRenderer() fyne.WidgetRenderer {
	titles := make([]Cell, len(t.cols))
	for i, col := range t.cols {
		titles[i] = Cell{Text: col.Title, Tone: Quiet, Bold: true}
	}
	head := newLine(t.cols)
	head.show(titles)
	body := container.NewStack(t.list, t.empty)
	return widget.NewSimpleRenderer(Sheet(Inset(1, 3, Frame(0, body, head, Line(), t.fault, body, t.pager))))
}

// line draws one row. The list recycles it, so show sets everything.
type line struct {
	widget.BaseWidget
	content fyne.CanvasObject
	icons   []*widget.Icon
	texts   []*Text
	shown   []Cell
}

func newLine(cols []Col) *line {
	l := &line{}
	weights, cells := make([]float32, len(cols)), make([]fyne.CanvasObject, len(cols))
	for i, col := range cols {
		icon, text := widget.NewIcon(nil), Body("").OneLine()
		l.icons, l.texts = append(l.icons, icon), append(l.texts, text)
		weights[i], cells[i] = col.Weight, container.New(row{gap: GapTiny, grow: text}, icon, text)
	}
	l.content = Tall(rowHeight, Inset(Gap, 0, Shares(weights, cells...)))
	l.ExtendBaseWidget(l)
	return l
}

func (l *line) show(cells []Cell) {
	if l.shown != nil && slices.Equal(cells, l.shown) {
		return
	}
	l.shown = slices.Clone(cells)
	for i, text := range l.texts {
		var cell Cell
		if i < len(cells) {
			cell = cells[i]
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
