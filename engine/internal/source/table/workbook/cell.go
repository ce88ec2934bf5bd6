package workbook

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/shopspring/decimal"
	"github.com/xuri/excelize/v2"

	"nesso/engine/internal/convert"
	"nesso/engine/internal/source"
)

const (
	excelDigits   = 15      // what Excel keeps of a number; any more is the noise of binary fractions
	lastDateValue = 2958465 // 31 December 9999
	secondsADay   = 24 * 60 * 60
)

func (f format) textCell(text string) source.Cell {
	if text == "" || strings.TrimSpace(f.beforeText+f.afterText) == "" {
		return source.Cell{Text: text}
	}
	return source.Cell{Text: f.beforeText + text + f.afterText, Earlier: text}
}

// errorCell gives an error the text that marks it as one in a CSV too, even where a program has its own.
func errorCell(text string) source.Cell {
	if convert.SheetError(text) {
		return source.Cell{Text: text}
	}
	return source.Cell{Text: "#VALUE!", Earlier: text}
}

func boolCell(value bool) source.Cell {
	exact := strconv.FormatBool(value)
	return source.Cell{Text: strings.ToUpper(exact), Exact: exact, Kind: source.Bool}
}

// storedNumberCell reads a number that the file stores as text.
func (f format) storedNumberCell(value string, date1904 bool) source.Cell {
	number, err := strconv.ParseFloat(value, 64)
	if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
		return source.Cell{Text: value}
	}
	if value[0] != '0' && strings.Trim(value, "0123456789") == "" {
		return f.numberCell(number, value, date1904) // other programs than Excel store every digit of a long code
	}
	return f.numberCell(number, plainDigits(number), date1904)
}

// numberCell gives a number the meaning that its format shows: a date, a time, a percentage, a code or an amount.
func (f format) numberCell(number float64, exact string, date1904 bool) source.Cell {
	if number >= 0 && number <= lastDateValue && (f.date || f.time) {
		seconds := int64(math.Round(number * secondsADay))
		if !f.date && !f.elapsed {
			return shownAs(clockCell(seconds), clockCell(seconds%secondsADay).Text)
		}
		if !f.date || number < 1 && f.time {
			return clockCell(seconds)
		}
		if day, err := excelize.ExcelDateToTime(float64(seconds/secondsADay), date1904); err == nil && (number >= 1 || date1904) {
			return timeCell(day.Add(time.Duration(seconds%secondsADay)*time.Second), f.time)
		}
	}
	cell := source.Cell{Text: exact, Exact: exact, Kind: source.Number}
	digits, negative := strings.CutPrefix(exact, "-")
	switch {
	case f.percent:
		return shownAs(cell, decimal.RequireFromString(exact).Shift(2).String()+"%")
	case strings.Contains(digits, "."):
	case len(digits) < f.zeros:
		cell.Text = exact[:len(exact)-len(digits)] + strings.Repeat("0", f.zeros-len(digits)) + digits
	case !negative:
		return shownAs(cell, f.spellCode(number, digits))
	}
	return cell
}

// shownAs gives a number the text that its cell shows.
func shownAs(number source.Cell, text string) source.Cell {
	if text != number.Text {
		number.Text, number.Earlier = text, number.Text
	}
	return number
}

func plainDigits(number float64) string {
	if number == math.Trunc(number) && math.Abs(number) < 1e15 {
		return strconv.FormatInt(int64(number), 10)
	}
	if rounded, err := strconv.ParseFloat(strconv.FormatFloat(number, 'e', excelDigits-1, 64), 64); err == nil {
		number = rounded
	}
	return strconv.FormatFloat(number, 'f', -1, 64)
}

func clockCell(seconds int64) source.Cell {
	return source.Cell{Text: fmt.Sprintf("%02d:%02d:%02d", seconds/3600, seconds/60%60, seconds%60)}
}

func timeCell(t time.Time, showsTime bool) source.Cell {
	layout, kind := time.DateTime, source.WallTime
	if hour, minute, second := t.Clock(); !showsTime && hour+minute+second == 0 {
		layout, kind = time.DateOnly, source.Date
	}
	text := t.Format(layout)
	return source.Cell{Text: text, Exact: text, Kind: kind}
}

// isoCell reads a date stored as text. A sheet has no time zones, so a final Z means nothing.
func isoCell(value string, showsTime bool) source.Cell {
	for _, layout := range []string{"2006-01-02T15:04:05", time.DateOnly} {
		if t, err := time.Parse(layout, strings.TrimSuffix(value, "Z")); err == nil {
			return timeCell(t.Round(time.Second), showsTime)
		}
	}
	return source.Cell{Text: value}
}
