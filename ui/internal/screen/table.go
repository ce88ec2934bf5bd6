package screen

import (
	"context"
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"nesso/engine/report"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
)

// PageSize is how many items a table holds at once. Fyne's scrolling drifts in very long lists.
const PageSize = 200

// More is what a Fetch gives as its total when it only knows that there is another page.
const More = math.MaxInt32

// Fetch gives the lines for one page of items, off the UI goroutine, and how many items there are.
// An item may take several lines.
type Fetch func(ctx context.Context, offset, limit int) (lines []kit.TableRow, total int, err error)

// Table is a list in columns that fills its space, with a pager when it holds more than PageSize items.
// In a Column or a dialog, give it a height with Tall.
type Table struct {
	widget.BaseWidget
	// TickAll, if set before the table is shown, gives each row a box and the header one for them all.
	TickAll func(bool)

	env           *Env
	cols          []kit.Col
	rows          []kit.TableRow
	turnTo        func(offset int)
	offset, total int
	requests      Latest

	head       *kit.TableLine
	allTicked  bool
	list       *kit.List
	empty      *fyne.Container
	fault      *kit.Notice
	pager      *fyne.Container
	position   *kit.Text
	back, next *widget.Button
}

// NewTable makes an empty table. Fill it with SetRows or SetFetch.
func NewTable(e *Env, cols ...kit.Col) *Table {
	t := &Table{env: e, cols: cols, empty: container.NewStack(), fault: kit.NewNotice(look.Bad, ""), position: kit.Caption("").Unwrapped(), turnTo: func(int) {}}
	t.list = kit.NewList(func() int { return len(t.rows) }, func() fyne.CanvasObject { return kit.NewTableLine(cols, t.TickAll != nil) },
		func(i int, o fyne.CanvasObject) { o.(*kit.TableLine).ShowRow(t.rows[i]) },
		func(i int) {
			if tapped := t.rows[i].Tapped; tapped != nil {
				tapped()
			}
		})
	t.back = kit.Subtle(e.T("ui.table.previous"), theme.NavigateBackIcon(), func() { t.turnTo(t.offset - PageSize) })
	t.next = kit.Subtle(e.T("ui.table.next"), theme.NavigateNextIcon(), func() { t.turnTo(t.offset + PageSize) })
	t.next.IconPlacement = widget.ButtonIconTrailingText
	t.pager = kit.Stack(0, kit.Line(), kit.Inset(look.GapSmall, 2, kit.Right(t.position, t.back, t.next)))
	t.pager.Hide()
	t.empty.Hide()
	t.ExtendBaseWidget(t)
	return t
}

// SetEmpty sets what stands in the table while it has no rows, such as an Empty.
func (t *Table) SetEmpty(content fyne.CanvasObject) { kit.Set(t.empty, content) }

// SetRows shows rows that are in memory, staying on the same page if it still exists.
func (t *Table) SetRows(rows []kit.TableRow) {
	t.SetList(len(rows), func(i int) kit.TableRow { return rows[i] })
}

// SetList is SetRows for a long list, whose rows are made only when their page is shown.
func (t *Table) SetList(total int, row func(int) kit.TableRow) {
	t.requests.Drop()
	t.turnTo = func(offset int) {
		offset = min(offset, lastPage(total))
		rows := make([]kit.TableRow, min(PageSize, total-offset))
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
	t.list.Rewind()
	t.turnTo(0)
}

// Reload fetches the current page again.
func (t *Table) Reload() { t.turnTo(t.offset) }

// Rows are the lines of the current page.
func (t *Table) Rows() []kit.TableRow { return t.rows }

func lastPage(total int) int { return max(0, total-1) / PageSize * PageSize }

func (t *Table) load(fetch Fetch, offset int) {
	type page struct {
		rows  []kit.TableRow
		total int
	}
	LoadLatest(t.env, &t.requests, func(ctx context.Context) (p page, err error) {
		p.rows, p.total, err = fetch(ctx, offset, PageSize)
		return p, err
	}, func(p page, err error) {
		switch {
		case err == nil && offset > lastPage(p.total):
			t.turnTo(lastPage(p.total))
		default:
			t.env.ShowErrorIn(t.fault, err)
			t.show(offset, p.rows, p.total)
		}
	})
}

func (t *Table) show(offset int, rows []kit.TableRow, total int) {
	moved := offset != t.offset
	t.offset, t.rows, t.total = offset, rows, total
	number := t.env.Lang.Number
	position := report.Say("ui.table.position").With("total", number(total))
	if total == More {
		position = report.Say("ui.table.range")
	}
	t.position.SetText(t.env.Say(position.With("from", number(offset+1)).With("to", number(min(offset+PageSize, total)))))
	kit.EnableIf(offset > 0, t.back)
	kit.EnableIf(offset+PageSize < total, t.next)
	kit.ShowIf(total > PageSize, t.pager)
	kit.ShowIf(len(rows) == 0 && !t.fault.Visible(), t.empty)
	if moved {
		t.list.Rewind()
	}
	t.Refresh()
}

func (t *Table) showHead() {
	if t.head == nil {
		return
	}
	titles := make([]kit.Cell, len(t.cols))
	for i, col := range t.cols {
		titles[i] = kit.Cell{Text: col.Title, Tone: look.Quiet, Bold: true}
	}
	t.head.ShowRow(kit.TableRow{Cells: titles, Ticked: t.allTicked, OnTick: t.TickAll})
}

func (t *Table) CreateRenderer() fyne.WidgetRenderer {
	t.head = kit.NewTableLine(t.cols, t.TickAll != nil)
	t.showHead()
	if t.TickAll != nil {
		t.list.Tick = func(line fyne.CanvasObject) { line.(*kit.TableLine).Toggle() }
	}
	body := container.NewStack(t.list, t.empty)
	return widget.NewSimpleRenderer(kit.Sheet(kit.Inset(1, 3, kit.Frame(0, body, t.head, kit.Line(), t.fault, body, t.pager))))
}

func (t *Table) Parts() []fyne.CanvasObject {
	if t.head == nil { // it has not been drawn yet
		return nil
	}
	return []fyne.CanvasObject{t.head, t.fault, t.list, t.empty, t.pager}
}
