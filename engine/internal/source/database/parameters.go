package database

import (
	"encoding/hex"
	"fmt"
	"strconv"
	"time"

	"nesso/engine/internal/source"
)

// parameters gathers the values of one statement. No value is ever written into the SQL.
type parameters struct {
	dialect *dialect
	values  []any
}

// stored adds a value for a column to hold, and gives the SQL that stands for it.
func (p *parameters) stored(cell source.Cell, in column) string {
	if t, form, _ := parseTime(cell.Exact); form == instant && in.class == sessionTime {
		return p.add(t.Unix(), "FROM_UNIXTIME(%s)")
	}
	return p.add(p.dialect.valueOf(cell, in), p.dialect.stored[in.class])
}

// compared adds a value to compare a column with, and gives the SQL that stands for it.
func (p *parameters) compared(cell source.Cell, with column) string {
	return p.add(p.dialect.valueOf(cell, with), p.dialect.compared[with.class])
}

func (p *parameters) add(value any, wrapping string) string {
	p.values = append(p.values, value)
	mark := "?"
	if p.dialect.numbered != "" {
		mark = p.dialect.numbered + strconv.Itoa(len(p.values))
	}
	if wrapping == "" {
		return mark
	}
	return fmt.Sprintf(wrapping, mark)
}

// valueOf gives a cell the form that suits a column. What does not fit goes as text, for the server to judge.
func (d *dialect) valueOf(cell source.Cell, in column) any {
	c := in.class
	switch {
	case cell.Text == "" && cell.Exact == "":
		if in.notNull && (c == plain || c == padded) {
			return ""
		}
		return nil
	case c == binary:
		if code, err := hex.DecodeString(cell.Text); err == nil {
			return code
		}
	case c == plain || c == padded || cell.Kind == source.Text:
		return cell.Text
	case cell.Kind == source.Bool:
		return boolValue(cell.Exact == "true", c)
	case cell.Kind == source.Number:
		return numberValue(cell.Exact, c)
	case c.isTime():
		return d.timeValue(cell.Exact, c)
	default:
		return cell.Exact
	}
	return cell.Text
}

func boolValue(value bool, c class) any {
	switch {
	case c == boolean:
		return value
	case value:
		return int64(1)
	}
	return int64(0)
}

// numberValue sends decimals as text, which every server reads exactly and a float would not be.
func numberValue(exact string, c class) any {
	if whole, err := strconv.ParseInt(exact, 10, 64); err == nil {
		return whole
	}
	if value, err := strconv.ParseFloat(exact, 64); err == nil && c == untyped {
		return value
	}
	return exact
}

// timeValue gives a column without a zone the clock time that the value is written with.
func (d *dialect) timeValue(exact string, c class) any {
	t, form, ok := parseTime(exact)
	switch {
	case !ok:
		return exact
	case form == instant && c == instant:
		return t
	case d.wallTime != nil:
		return d.wallTime(sameClockInUTC(t))
	case c == day:
		return t.Format(time.DateOnly)
	}
	return t.Format(time.DateTime + fraction)
}

// sameClockInUTC is the UTC time whose clock reads the same as t's.
func sameClockInUTC(t time.Time) time.Time {
	_, offset := t.Zone()
	return t.Add(time.Duration(offset) * time.Second).UTC()
}
