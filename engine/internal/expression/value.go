package expression

import (
	"cmp"
	"math"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/shopspring/decimal"
	"golang.org/x/text/unicode/norm"

	"nesso/engine/internal/source"
	"nesso/engine/report"
)

// Kind is what an expression, or a part of it, gives. It is known before any row is seen.
type Kind uint8

// The kinds. Nothing is that of "" and nil, which may stand where any kind is wanted.
const (
	Nothing Kind = iota
	Text
	Number
	Day
	YesNo
)

func (k Kind) name() report.Message {
	return [...]report.Message{
		Nothing: report.Say("expression.kind.text"), Text: report.Say("expression.kind.text"), Number: report.Say("expression.kind.number"),
		Day: report.Say("expression.kind.day"), YesNo: report.Say("expression.kind.yes_no"),
	}[k]
}

// Value holds the one field that its kind uses.
type Value struct {
	Text   string
	Number decimal.Decimal
	// days counts from 1 January 1970.
	days int32
	Yes  bool
	// Empty is true for a number or a day that is not there. A text is empty when it is blank.
	Empty bool
	// undated marks an empty number that comes from an empty day, and so does not count as zero.
	undated bool
	// Kind is set on what Run gives and on what Spell is given.
	Kind Kind
}

const (
	// A quotient has quotientDecimals. Only keptDecimals are compared or given, so that 1 / 3 * 3 is 1.
	quotientDecimals, keptDecimals = 36, 20
	// MaxDigits bounds the whole part of a number, and so the work of arithmetic.
	MaxDigits    = 40
	maxTextBytes = 1 << 20
	secondsInDay = 24 * 60 * 60
)

var (
	errTooLarge   = report.Say("expression.too_large")
	errByZero     = report.Say("expression.by_zero")
	errNoSuchDate = report.Say("expression.no_such_day")
)

// DayOf gives the day that a time's own clock shows.
func DayOf(t time.Time) Value {
	return Value{days: int32(time.Date(t.Year(), t.Month(), t.Day(), 0, 0, 0, 0, time.UTC).Unix() / secondsInDay)}
}

// Time gives a day's start in UTC.
func (v Value) Time() time.Time { return time.Unix(int64(v.days)*secondsInDay, 0).UTC() }

func checkedDay(t time.Time) (Value, error) {
	if t.Year() < 1000 || t.Year() > 9999 {
		return Value{}, errNoSuchDate
	}
	return DayOf(t), nil
}

func wholeNumber(n int) Value { return Value{Number: decimal.NewFromInt(int64(n))} }

func checkedNumber(n decimal.Decimal) (Value, error) {
	if n.Exponent() < -quotientDecimals {
		n = n.Round(quotientDecimals)
	}
	if n.NumDigits()+int(n.Exponent()) > MaxDigits {
		return Value{}, errTooLarge
	}
	return Value{Number: n}, nil
}

func settled(n decimal.Decimal) decimal.Decimal {
	if n.Exponent() < -keptDecimals {
		return n.Round(keptDecimals)
	}
	return n
}

// rounded is n.Round, which is slow enough to show in a scan, with a quick way for numbers of an everyday size.
func rounded(n decimal.Decimal, decimals int) decimal.Decimal {
	const everydayDigits = 17
	extra := int(-n.Exponent()) - decimals
	switch {
	case extra <= 0:
		return n
	case extra > everydayDigits || n.NumDigits() > everydayDigits:
		return n.Round(int32(decimals))
	}
	unit := int64(math.Pow10(extra))
	return decimal.New((n.CoefficientInt64()+int64(n.Sign())*unit/2)/unit, int32(-decimals))
}

// count gives a number of days, characters or decimals.
func (v Value) count() (int, error) {
	const mostDigits = 7
	n := settled(v.Number)
	if !n.IsInteger() {
		return 0, report.Say("expression.not_whole")
	}
	if n.NumDigits()+int(n.Exponent()) > mostDigits {
		return 0, errTooLarge
	}
	if n.Exponent() == 0 {
		return int(n.CoefficientInt64()), nil
	}
	return int(n.IntPart()), nil
}

func (k Kind) isEmpty(v Value) bool { return v.Empty || k == Text && strings.TrimSpace(v.Text) == "" }

// order compares two values of a kind. An empty day has no place in the order, and an empty number counts as zero.
func (k Kind) order(a, b Value) (order int, ordered bool) {
	switch k {
	case Number:
		if a.Number.IsZero() || b.Number.IsZero() {
			order = cmp.Compare(settled(a.Number).Sign(), settled(b.Number).Sign()) // spares the usual case an allocation
		} else {
			order = settled(a.Number).Cmp(settled(b.Number))
		}
		return order, !a.undated && !b.undated
	case Day:
		return cmp.Compare(a.days, b.days), !a.Empty && !b.Empty
	}
	return strings.Compare(source.ColumnKey(a.Text), source.ColumnKey(b.Text)), true
}

func (k Kind) same(a, b Value) bool {
	switch {
	case k == YesNo:
		return a.Yes == b.Yes
	case k == Text && isPlain(a.Text) && isPlain(b.Text):
		return strings.EqualFold(a.Text, b.Text)
	}
	order, ordered := k.order(a, b)
	return order == 0 && ordered || a.Empty && b.Empty
}

// isPlain is true for a text in which only letter case can hide that it equals another.
func isPlain(text string) bool {
	for i := range len(text) {
		c := text[i]
		if c >= utf8.RuneSelf || c < ' ' || c == ' ' && (i == 0 || i == len(text)-1 || text[i-1] == ' ') {
			return false
		}
	}
	return true
}

func folded(text string) string { return strings.ToLower(norm.NFC.String(text)) }
