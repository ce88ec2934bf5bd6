package inbound

import (
	"context"
	"maps"
	"slices"

	"nesso/engine/internal/plan"
	"nesso/engine/internal/source"
	"nesso/engine/internal/store"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// rejectedCalls is what rejected webhook calls gave. Nothing of them was written and the caller will not send
// them again, so a later call about the same key takes along the values that it leaves out itself.
// It is nil for any other source, whose later row replaces the earlier one whole.
type rejectedCalls struct {
	columns []string
	// unwritten holds those values by identity, and damaged the ones of rows whose identity is only a guess.
	unwritten, damaged map[string]givenCells
	// own holds the cells that a call gave itself, for each row of the current scan that took others along.
	own map[callRow][]source.Cell
}

// givenCells are the cells that are not absent, by source.ColumnKey.
type givenCells map[string]source.Cell

type callRow struct{ part, line int }

// recallRejectedCalls comes before each scan.
func (r *run) recallRejectedCalls(ctx context.Context) error {
	if r.calls != nil {
		clear(r.calls.own)
		return nil
	}
	if !r.fetched.conn.Kind.Can(rule.ReadsEvents) {
		return nil
	}
	c := &rejectedCalls{
		columns: r.job.Planner.Mapping.Columns, unwritten: map[string]givenCells{}, damaged: map[string]givenCells{}, own: map[callRow][]source.Cell{},
	}
	rejects, err := r.job.Store.Rejects(ctx, r.job.Scope.ID)
	for _, reject := range rejects {
		byKey := c.unwritten
		if reject.Identity == "" {
			byKey = c.damaged
		}
		byKey[reject.Key] = byKey[reject.Key].with(reject.Row.Cells).with(reject.Row.Unread)
	}
	r.calls = c
	return err
}

// with gives the cells with later ones in their place.
func (g givenCells) with(later map[string]source.Cell) givenCells {
	all := givenCells{}
	maps.Copy(all, g)
	for column, cell := range later {
		if cell.Kind != source.Absent {
			all[column] = cell
		}
	}
	return all
}

func (c *rejectedCalls) byColumn(cells []source.Cell) givenCells {
	given := givenCells{}
	for i, cell := range cells {
		if cell.Kind != source.Absent {
			given[source.ColumnKey(c.columns[i])] = cell
		}
	}
	return given
}

// complete fills the cells that a call leaves out.
func (c *rejectedCalls) complete(row plan.Row) []source.Cell {
	if c == nil || len(c.unwritten[row.Identity])+len(c.damaged[row.Identity]) == 0 {
		return row.Cells
	}
	cells := slices.Clone(row.Cells)
	for i, name := range c.columns {
		column := source.ColumnKey(name)
		if cells[i].Kind != source.Absent {
			delete(c.damaged[row.Identity], column)
		} else if earlier, ok := c.unwritten[row.Identity][column]; ok {
			cells[i] = earlier
		}
	}
	if !slices.Equal(cells, row.Cells) {
		c.own[callRow{row.Part, row.Line}] = slices.Clone(row.Cells)
	}
	return cells
}

// replaced says whether later calls have given again all that a key's damaged rows did.
func (c *rejectedCalls) replaced(key string) bool { return c == nil || len(c.damaged[key]) == 0 }

// tryAlone lets a call through that is rejected only for what it took along. The reject then stays.
func (c *rejectedCalls) tryAlone(decisions []plan.Decision, decide func([]plan.Row) ([]plan.Decision, error)) error {
	if c == nil {
		return nil
	}
	var rows []plan.Row
	var places []int
	for i, d := range decisions {
		// A reject with choices asks which record is meant, and that holds for every call.
		if own := c.own[callRow{d.Row.Part, d.Row.Line}]; own != nil && d.Reject != nil && len(d.Reject.Choices) == 0 {
			d.Row.Cells, d.Row.Sent, d.Row.Hash = own, nil, 0
			rows, places = append(rows, d.Row), append(places, i)
		}
	}
	if len(rows) == 0 {
		return nil
	}
	alone, err := decide(rows)
	for i, d := range alone {
		if together := decisions[places[i]]; d.Reject == nil {
			d.StillRejected = &together
			d.Warnings = append(d.Warnings, report.Say("row.earlier_call_waits").Because(together.Reject.Message))
			decisions[places[i]] = d
		}
	}
	return err
}

// written notes that nothing of a key's calls waits any more.
func (c *rejectedCalls) written(identity string) {
	if c != nil {
		delete(c.unwritten, identity)
	}
}

// keepIn makes a reject hold the values of the earlier calls as well as its own row's.
func (c *rejectedCalls) keepIn(reject *store.Reject, row plan.Row) {
	if c == nil {
		return
	}
	own := row.AsSent()
	if given, ok := c.own[callRow{row.Part, row.Line}]; ok {
		own = given
	}
	all := c.byColumn(own)
	if row.Untrusted {
		reject.Row.Unread, c.damaged[row.Identity] = all, c.damaged[row.Identity].with(all)
		return
	}
	all = c.unwritten[row.Identity].with(all)
	if c.unwritten[row.Identity] = all; reject.Row.Cells == nil {
		reject.Row.Unread = all
	} else {
		maps.Copy(reject.Row.Cells, all)
	}
	reject.Header = slices.Clone(reject.Header)
	reject.Cells = append(reject.Cells, make([]string, max(0, len(reject.Header)-len(reject.Cells)))...)
	for i, name := range c.columns {
		cell, given := all[source.ColumnKey(name)]
		if !given || i < len(own) && own[i].Kind != source.Absent {
			continue
		}
		if at := source.FindColumn(reject.Header, name); at >= 0 {
			reject.Cells[at] = cell.Text
		} else {
			reject.Header, reject.Cells = append(reject.Header, name), append(reject.Cells, cell.Text)
		}
	}
}
