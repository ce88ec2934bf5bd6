package kit

import (
	"context"
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"nesso/engine/report"
)

// PageSize is how many items a table holds at once. Fyne's scrolling drifts in very long lists.
const PageSize = 200

// More is what a Fetch gives as its total when it only knows that there is another page.
const More = math.MaxInt32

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

// Fetch gives the lines for one page of items, off the UI goroutine, and how many items there are.
// An item may take several lines.
type Fetch func(ctx context.Context, offset, limit int) (lines []TableRow, total int, err error)

// Table is a list in columns that fills its space, with a pager when it holds more than PageSize items.
// In a Column or a dialog, give it a height with Tall.
type Table struct {
	widget.BaseWidget
	// TickAll, if set before the table is shown, gives each row a box and the header one for them all.
	TickAll func(bool)

	env           *Env
	cols          []Col
	rows          []TableRow
	turnTo        func(offset int)
	offset, total int
	requests      int

	head       *line
	allTicked  bool
	list       *widget.List
	empty      *fyne.Container
	fault      *Notice
	pager      *fyne.Container
	position   *Text
	back, next *widget.Button
}

// NewTable makes an empty table. Fill it with SetRows or SetFetch.
func NewTable(e *Env, cols ...Col) *Table {
	t := &Table{env: e, cols: cols, empty: container.NewStack(), fault: NewNotice(Bad, ""), position: Caption("").Unwrapped(), turnTo: func(int) {}}
	t.list = widget.NewList(func() int { return len(t.rows) }, func() fyne.CanvasObject { return newLine(cols, t.TickAll != nil) },
		func(i widget.ListItemID, o fyne.CanvasObject) { o.(*line).show(t.rows[i]) })
	t.list.OnSelected = func(i widget.ListItemID) {
		t.list.UnselectAll()
		if tapped := t.rows[i].Tapped; tapped != nil {
			tapped()
		}
	}
	t.back = Subtle(e.T("ui.table.previous"), theme.NavigateBackIcon(), func() { t.turnTo(t.offset - PageSize) })
	t.next = Subtle(e.T("ui.table.next"), theme.NavigateNextIcon(), func() { t.turnTo(t.offset + PageSize) })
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
	t.SetList(len(rows), func(i int) TableRow { return rows[i] })
}

// SetList is SetRows for a long list, whose rows are made only when their page is shown.
func (t *Table) SetList(total int, row func(int) TableRow) {
	t.requests++
	t.turnTo = func(offset int) {
		offset = min(offset, lastPage(total))
		rows := make([]TableRow, min(PageSize, total-offset))
		for i := range rows {
			rows[i] = row(offset + i)
		}
		t.show(offset, rows, total)
	}
	t.Reload()
}

// SetAllTicked sets the header's box.
func (t *Table) SetAllTicked(on bool) {
	t.allTicked = on
	t.showHead()
}

// SetFetch shows the first page of rows that are read as they are needed.
func (t *Table) SetFetch(fetch Fetch) {
	t.turnTo = func(offset int) { t.load(fetch, offset) }
	t.list.ScrollToOffset(0)
	t.turnTo(0)
}

// Reload fetches the current page again.
func (t *Table) Reload() { t.turnTo(t.offset) }

// Rows are the lines of the current page.
func (t *Table) Rows() []TableRow { return t.rows }

func lastPage(total int) int { return max(0, total-1) / PageSize * PageSize }

func (t *Table) load(fetch Fetch, offset int) {
	type page struct {
		rows  []TableRow
		total int
	}
	t.requests++
	request := t.requests
	Load(t.env, func(ctx context.Context) (p page, err error) {
		p.rows, p.total, err = fetch(ctx, offset, PageSize)
		return p, err
	}, func(p page, err error) {
		switch {
		case request != t.requests: // a later one is on its way
		case err == nil && offset > lastPage(p.total):
			t.turnTo(lastPage(p.total))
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
	position := report.Say("ui.table.position").With("total", number(total))
	if total == More {
		position = report.Say("ui.table.range")
	}
	t.position.SetText(t.env.Say(position.With("from", number(offset+1)).With("to", number(min(offset+PageSize, total)))))
	EnableIf(offset > 0, t.back)
	EnableIf(offset+PageSize < total, t.next)
	ShowIf(total > PageSize, t.pager)
	ShowIf(len(rows) == 0 && !t.fault.Visible(), t.empty)
	if moved {
		t.list.ScrollToOffset(0)
	}
	t.Refresh()
}

func (t *Table) showHead() {
	if t.head == nil {
		return
	}
	titles := make([]Cell, len(t.cols))
	for i, col := range t.cols {
		titles[i] = Cell{Text: col.Title, Tone: Quiet, Bold: true}
	}
	t.head.show(TableRow{Cells: titles, Ticked: t.allTicked, OnTick: t.TickAll})
}

func (t *Table) CreateRenderer() fyne.WidgetRenderer {
	t.head = newLine(t.cols, t.TickAll != nil)
	t.showHead()
	body := container.NewStack(t.list, t.empty)
	return widget.NewSimpleRenderer(Sheet(Inset(1, 3, Frame(0, body, t.head, Line(), t.fault, body, t.pager))))
}
