// Package ledger keeps the rows of a preview or a run on disk, and reads them back by filter and page.
package ledger

import (
	"iter"
	"slices"
	"strings"
	"sync"

	"nesso/engine/internal/spool"
	"nesso/engine/report"
)

// Ledger is filled by one goroutine, and may then be read by several.
type Ledger struct {
	mutex sync.Mutex
	rows  *spool.List[report.Row]
	tags  []tag
	// matches are the rows that pass filter, kept so that turning a page costs only that page.
	filter  report.Filter
	matches []int
}

// tag is what filtering and ordering need of a row without reading it.
type tag struct {
	actions uint32
	rank    uint8
	warned  bool
	clears  bool
	changes bool
}

// order lists the actions by how much they deserve a person's attention. Cleared fields rank with conflicts,
// and a rejected file before all.
var order = []report.Action{
	report.Queue, report.Rejected, report.ClosePending, report.Close, report.Reopen, report.Update, report.Link,
	report.Restore, report.Keep, report.Drift, report.WriteBack, report.Create, report.Send, report.Skip, report.Settle,
	report.CellRejected, report.Unchanged,
}

func bit(action report.Action) uint32 {
	if i := slices.Index(order, action); i >= 0 {
		return 1 << i
	}
	return 0
}

// New starts an empty ledger in a private folder.
func New(dir string) (*Ledger, error) {
	rows, err := spool.New(dir, spool.JSON[report.Row]{})
	return &Ledger{rows: rows}, err
}

// Close releases the ledger's file.
func (l *Ledger) Close() error { return l.rows.Close() }

// Add appends a row.
func (l *Ledger) Add(row report.Row) error {
	t := tag{actions: bit(row.Action), warned: len(row.Warnings) > 0, changes: row.IsChange()}
	for _, change := range row.Changes {
		t.actions |= bit(change.Action)
	}
	if len(row.CellRejects) > 0 {
		t.actions |= bit(report.CellRejected)
	}
	switch {
	case row.Reject != nil && row.Reject.Level == report.FileLevel:
	case slices.ContainsFunc(row.Changes, report.Change.Clears):
		t.rank, t.clears = 1, true
	default:
		t.rank = 1 + uint8(slices.IndexFunc(order, func(a report.Action) bool { return t.actions&bit(a) != 0 }))
	}
	if _, err := l.rows.Add(row); err != nil {
		return err
	}
	l.tags, l.matches = append(l.tags, t), nil
	return nil
}

// Page gives some of the rows that pass a filter, the most pressing first, and how many pass it.
func (l *Ledger) Page(filter report.Filter, offset, limit int) (rows []report.Row, total int, err error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.matches == nil || filter != l.filter {
		if l.matches, err = l.match(filter); err != nil {
			return nil, 0, err
		}
		l.filter = filter
	}
	rest := l.matches[min(max(offset, 0), len(l.matches)):]
	for _, i := range rest[:min(max(limit, 0), len(rest))] {
		row, err := l.rows.At(i)
		if err != nil {
			return nil, 0, err
		}
		rows = append(rows, row)
	}
	return rows, len(l.matches), nil
}

// All gives every row that passes a filter, in the order of Page. An error ends the sequence.
func (l *Ledger) All(filter report.Filter) iter.Seq2[report.Row, error] {
	const pageSize = 1000
	return func(yield func(report.Row, error) bool) {
		for offset, total := 0, 1; offset < total; offset += pageSize {
			var rows []report.Row
			var err error
			if rows, total, err = l.Page(filter, offset, pageSize); err != nil {
				yield(report.Row{}, err)
				return
			}
			for _, row := range rows {
				if !yield(row, nil) {
					return
				}
			}
		}
	}
}

func (l *Ledger) match(filter report.Filter) ([]int, error) {
	search := strings.ToLower(strings.TrimSpace(filter.Search))
	matches := []int{}
	for i, t := range l.tags {
		if (filter.Action != "" && t.actions&bit(filter.Action) == 0) || (filter.Warned && !t.warned) || (filter.Cleared && !t.clears) ||
			(filter.Changed && !t.changes) {
			continue
		}
		if search != "" {
			row, err := l.rows.At(i)
			if err != nil {
				return nil, err
			}
			if !strings.Contains(strings.ToLower(row.Key+"\n"+row.Name), search) {
				continue
			}
		}
		matches = append(matches, i)
	}
	slices.SortStableFunc(matches, func(a, b int) int { return int(l.tags[a].rank) - int(l.tags[b].rank) })
	return matches, nil
}
