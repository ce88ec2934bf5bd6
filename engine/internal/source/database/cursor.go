package database

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"time"

	"github.com/shopspring/decimal"

	"nesso/engine/internal/source"
	"nesso/engine/rule"
)

// minimumAge is how old a time must be before the cursor moves to it. A row can turn up with a time earlier
// than one already read: after a slow commit, after the clocks go back an hour, or because that one was
// mistyped into the future. Reading recent rows twice costs no call to Espo.
const minimumAge = 75 * time.Minute

// position is the highest cursor value read so far. The next read includes it, so no tie is lost.
type position struct {
	// Of tells which database, query and column the position belongs to.
	Of string `json:"of"`
	// Column is spelt as the server spells it.
	Column string      `json:"column"`
	Class  class       `json:"class"`
	Kind   source.Kind `json:"kind"`
	Value  string      `json:"value"`
}

type cursor struct {
	at position
	// Times later than these are too recent for the cursor.
	lastInstant, lastWall time.Time
}

// resumeCursor starts from the beginning when saved is empty, unreadable or another query's.
func resumeCursor(conn rule.Connection, saved string, now time.Time) *cursor {
	owner := sha256.Sum256(fmt.Appendf(nil, "%q", []string{conn.Driver, conn.Address, conn.User, conn.Query, conn.Cursor}))
	c := &cursor{at: position{Of: fmt.Sprintf("%x", owner[:8])}, lastInstant: now.Add(-minimumAge)}
	// A column without a zone may be in local time or in UTC, so the earlier of the two counts.
	c.lastWall = sameClockInUTC(c.lastInstant)
	if c.lastInstant.Before(c.lastWall) {
		c.lastWall = c.lastInstant
	}
	var old position
	if json.Unmarshal([]byte(saved), &old) == nil && old.Of == c.at.Of {
		c.at = old
	}
	return c
}

func (c *cursor) started() bool { return c != nil && c.at.Value != "" }

func (c *cursor) String() string {
	if !c.started() {
		return ""
	}
	text, _ := json.Marshal(c.at) // strings and a number cannot fail
	return string(text)
}

// condition also takes every row with no cursor value, since nothing says when such a row changed.
func (c *cursor) condition(p *parameters) string {
	name := "nesso_rows." + p.dialect.quote(c.at.Column)
	from := source.Cell{Text: c.at.Value, Exact: c.at.Value, Kind: c.at.Kind}
	condition := name + " >= " + p.compared(from, column{class: c.at.Class}) + " OR " + name + " IS NULL"
	if test := p.dialect.noCursorValue[c.at.Class]; test != "" {
		condition += " OR " + fmt.Sprintf(test, name)
	}
	return condition
}

// see moves the cursor up to a value. Passing over one is always safe: it only means reading more next time.
func (c *cursor) see(cell source.Cell, in column) {
	next := position{Of: c.at.Of, Column: in.name, Class: in.class, Kind: cell.Kind, Value: cell.Text}
	switch {
	case cell.Kind == source.Number && in.class == single:
		// The shortest decimal of a float may lie just above it.
		next.Value = decimal.RequireFromString(cell.Exact).Floor().String()
	case cell.Kind == source.Number:
		next.Value = cell.Exact
	case in.class == binary:
	case !c.oldEnough(cell.Text):
		return
	case in.class.isTime():
		// Whole seconds, because servers round a parameter's fractions in their own ways.
		next.Value = cell.Exact
	default:
		next.Kind = source.Text
	}
	if !c.started() || next.after(c.at) {
		c.at = next
	}
}

// oldEnough accepts only a time with the year first, since others sort wrongly as text:
// 9 follows 10 and 31/01 follows 01/02.
func (c *cursor) oldEnough(text string) bool {
	t, form, ok := parseTime(text)
	if digits := "20060102150405"; !ok && (len(text) == len(digits) || len(text) == len("20060102")) {
		var err error
		t, err = time.Parse(digits[:len(text)], text)
		ok = err == nil
	}
	if form == instant {
		return !t.After(c.lastInstant)
	}
	return ok && !t.After(c.lastWall)
}

func (p position) after(other position) bool {
	if p.Kind != source.Number && other.Kind != source.Number {
		return p.Value > other.Value
	}
	// SQLite can mix numbers and text in a column, and puts numbers first: a cursor on text would skip them all.
	if p.Kind != other.Kind {
		return p.Kind == source.Number
	}
	a, _ := decimal.NewFromString(p.Value)
	b, _ := decimal.NewFromString(other.Value)
	return a.GreaterThan(b)
}
