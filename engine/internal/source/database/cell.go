package database

import (
	"fmt"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	mssql "github.com/microsoft/go-mssqldb"
	"github.com/shopspring/decimal"

	"nesso/engine/internal/source"
)

const fraction = ".999999999"

// cellOf reads what a driver gave for a column. It reports false for a value that has no faithful text.
func cellOf(value any, c class) (source.Cell, bool) {
	switch v := value.(type) {
	case nil:
		return source.Cell{}, true
	case string:
		return fromText(v, c)
	case []byte:
		return fromBytes(v, c)
	case bool:
		return boolCell(v), true
	case int64:
		if c == boolean && (v == 0 || v == 1) {
			return boolCell(v == 1), true
		}
		return wholeCell(strconv.FormatInt(v, 10)), true
	case uint64:
		return wholeCell(strconv.FormatUint(v, 10)), true
	case float32:
		return numberCell(strconv.FormatFloat(float64(v), 'f', -1, 32)), true
	case float64:
		if c == single {
			return cellOf(float32(v), c)
		}
		return numberCell(strconv.FormatFloat(v, 'f', -1, 64)), true
	case time.Time:
		return timeCell(v, c), true
	}
	return source.Cell{}, false
}

func fromBytes(value []byte, c class) (source.Cell, bool) {
	switch c {
	case binary:
		return source.Cell{Text: fmt.Sprintf("%X", value)}, true
	case bits:
		return wholeCell(new(big.Int).SetBytes(value).String()), true
	case guid:
		var id mssql.UniqueIdentifier
		err := id.Scan(value)
		return source.Cell{Text: id.String()}, err == nil
	}
	return fromText(string(value), c)
}

func fromText(text string, c class) (source.Cell, bool) {
	if c == padded {
		text = strings.TrimRight(text, " ")
	}
	switch {
	case !utf8.ValidString(text) || strings.ContainsRune(text, 0):
		return source.Cell{}, false
	case c == money:
		return moneyCell(text), true
	case c.isNumber():
		return numberCell(text), true
	case c.isTime() || c == timeText:
		return writtenTimeCell(text), true
	}
	return source.Cell{Text: text}, true
}

func boolCell(value bool) source.Cell {
	text := strconv.FormatBool(value)
	return source.Cell{Text: text, Exact: text, Kind: source.Bool}
}

func wholeCell(digits string) source.Cell {
	return source.Cell{Text: digits, Exact: digits, Kind: source.Number}
}

var (
	numberForm = regexp.MustCompile(`^-?\d*\.?\d+([eE][-+]?\d{1,4})?$`)
	zeroFilled = regexp.MustCompile(`^0\d+$`)
)

// numberCell keeps the column's decimals, and a whole number's leading zeros, in Text.
// NaN and the like stay text, and so fail as that row's problem.
func numberCell(text string) source.Cell {
	if !numberForm.MatchString(text) {
		return source.Cell{Text: text}
	}
	value := decimal.RequireFromString(text)
	if zeroFilled.MatchString(text) {
		return source.Cell{Text: text, Exact: value.String(), Kind: source.Number, Earlier: value.String()}
	}
	return source.Cell{Text: value.StringFixed(max(0, -value.Exponent())), Exact: value.String(), Kind: source.Number}
}

var (
	cents     = regexp.MustCompile(`\d[.,]\d\d\D*$`)
	nonDigits = regexp.MustCompile(`\D`)
)

// moneyCell reads $1,234.50 and -€ 1.234,50 alike. Without two decimals a separator is ambiguous, so that stays text.
func moneyCell(text string) source.Cell {
	if !cents.MatchString(text) {
		return source.Cell{Text: text}
	}
	digits := nonDigits.ReplaceAllString(text, "")
	if strings.ContainsAny(text, "-−(") {
		digits = "-" + digits
	}
	return numberCell(digits + "e-2")
}

// timeCell keeps the fractions of a second in Text only.
func timeCell(t time.Time, c class) source.Cell {
	switch c {
	case day:
		// Where summer time skips midnight, a driver that gives dates at local midnight gives 23:00 of the day before.
		text := t.Add(2 * time.Hour).Format(time.DateOnly)
		return source.Cell{Text: text, Exact: text, Kind: source.Date}
	case clock:
		return source.Cell{Text: t.Format(time.TimeOnly + fraction)}
	case instant:
		return source.Cell{Text: t.UTC().Format(time.RFC3339Nano), Exact: t.UTC().Format(time.RFC3339), Kind: source.Instant}
	}
	return source.Cell{Text: t.Format(time.DateTime + fraction), Exact: t.Format(time.DateTime), Kind: source.WallTime}
}

// movedByLocalClock gives the time that this computer's zone puts in the place of one that it skips, or nothing.
func movedByLocalClock(t time.Time) string {
	local := time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), t.Second(), t.Nanosecond(), time.Local)
	if sameClockInUTC(local).Equal(sameClockInUTC(t)) {
		return ""
	}
	return local.Format(time.DateTime + fraction)
}

// writtenTimeCell keeps the database's spelling as Text. A zero date is how MySQL says that there is none.
func writtenTimeCell(text string) source.Cell {
	if strings.HasPrefix(text, "0000-00-00") {
		return source.Cell{}
	}
	var cell source.Cell
	if t, c, ok := parseTime(text); ok {
		cell = timeCell(t, c)
	}
	cell.Text = text
	return cell
}

var timeLayouts = []struct {
	layout string
	class  class
}{
	{time.DateTime, wall},
	{time.DateOnly, day},
	{time.DateTime + "Z07:00", instant},
	{"2006-01-02 15:04", wall},
	{time.DateTime + " -0700 MST", instant},
}

// parseTime reads a year-first date or time, and says which it was. One without a zone comes back in UTC.
func parseTime(text string) (time.Time, class, bool) {
	if day := len(time.DateOnly); len(text) > day && text[day] == 'T' {
		text = text[:day] + " " + text[day+1:]
	}
	for _, form := range timeLayouts {
		if t, err := time.Parse(form.layout, text); err == nil {
			return t, form.class, true
		}
	}
	return time.Time{}, plain, false
}
