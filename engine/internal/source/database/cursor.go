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

// minimumAge is how old a value must be before the cursor moves to it. A row can turn up with a value lower
// than one already read: after a slow commit, after the clocks go back an hour, or because that one was
// mistyped into the future. Reading recent rows twice costs no call to Espo.
const minimumAge = 75 * time.Minute

// A row can be later still, so every row is read once both this time and this many reads have passed:
// daily under a short interval, and weekly under a nightly run.
const (
	readAllAfter      = 24 * time.Hour
	readAllAfterReads = 7
)

// position is a value of the cursor column. A read from there includes it, so no tie is lost.
type position struct {
	// Column is spelt as the server spells it.
	Column string      `json:"column"`
	Class  class       `json:"class"`
	Kind   source.Kind `json:"kind"`
	Value  string      `json:"value"`
}

// bookmark is what one read leaves for the next.
type bookmark struct {
	// Of tells which database, query and column it belongs to.
	Of string `json:"of"`
	position
	// A counter does not tell its own age, so Next waits from NextSince until it is old enough to be the position.
	Next      position  `json:"next,omitzero"`
	NextSince time.Time `json:"next_since,omitzero"`
	// AllReadAt is when every row was last read, and Reads counts the reads since.
	AllReadAt time.Time `json:"all_read_at,omitzero"`
	Reads     int       `json:"reads,omitempty"`
}

type cursor struct {
	at  bookmark
	now time.Time
	// highest is the highest value of this read, of those that the cursor could move to.
	highest position
	// Times later than these are too recent for the cursor.
	lastInstant, lastWall time.Time
}

// resumeCursor starts from the beginning when saved is empty, unreadable or another query's.
func resumeCursor(conn rule.Connection, saved string, now time.Time) *cursor {
	owner := sha256.Sum256(fmt.Appendf(nil, "%q", []string{conn.Driver, conn.Address, conn.User, conn.Query, conn.Cursor}))
	c := &cursor{at: bookmark{Of: fmt.Sprintf("%x", owner[:8])}, now: now.UTC(), lastInstant: now.Add(-minimumAge)}
	// A column without a zone may be in local time or in UTC, so the earlier of the two counts.
	c.lastWall = sameClockInUTC(c.lastInstant)
	if c.lastInstant.Before(c.lastWall) {
		c.lastWall = c.lastInstant
	}
	var old bookmark
	if json.Unmarshal([]byte(saved), &old) == nil && old.Of == c.at.Of {
		c.at = old
	}
	return c
}

// narrows says whether this read leaves out the rows behind the cursor.
func (c *cursor) narrows() bool {
	if c == nil || c.at.Value == "" || c.at.AllReadAt.IsZero() {
		return false
	}
	return c.at.Reads+1 < readAllAfterReads || c.now.Sub(c.at.AllReadAt).Abs() < readAllAfter
}

// moved gives the bookmark that follows a read which has reached its end.
func (c *cursor) moved() string {
	next := c.at
	if next.Reads++; !c.narrows() {
		// The column has gone back, as in a database that was restored.
		if c.highest.Value == "" || next.after(c.highest) || next.Next.after(c.highest) {
			next = bookmark{Of: next.Of}
		}
		next.AllReadAt, next.Reads = c.now, 0
	}
	switch waited := c.now.Sub(next.NextSince); {
	case c.highest.Kind != source.Number && c.highest.Class != binary:
		next.moveUpTo(c.highest)
	case next.Next.Value == "" || waited < 0:
		next.Next, next.NextSince = c.highest, c.now
	case waited >= minimumAge:
		// What was uncommitted when Next was seen has been in this read.
		next.moveUpTo(next.Next)
		next.Next, next.NextSince = c.highest, c.now
	}
	text, _ := json.Marshal(next) // strings, numbers and times cannot fail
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

// see notes a value that the cursor could move to. Passing over one is always safe: it only means reading more next time.
func (c *cursor) see(cell source.Cell, in column) {
	next := position{Column: in.name, Class: in.class, Kind: cell.Kind, Value: cell.Text}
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
	c.highest.moveUpTo(next)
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

func (p *position) moveUpTo(other position) {
	if other.after(*p) {
		*p = other
	}
}

func (p *position) after(other position) bool {
	if p.Value == "" || other.Value == "" {
		return p.Value != ""
	}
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
