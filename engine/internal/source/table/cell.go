package table

import (
	"encoding/xml"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"nesso/engine/internal/source"
	"nesso/engine/report"
)

const (
	excelDigits   = 15      // what Excel keeps of a number; any more is the noise of binary fractions
	lastDateValue = 2958465 // 31 December 9999
	secondsADay   = 24 * 60 * 60
)

// format is what a cell's number format says about its meaning.
type format struct {
	date, time bool
	zeros      int // the width that a format such as 00000 pads to
}

// formatDecoration matches literals, colours, locales and conditions, but not the elapsed time of [h].
var formatDecoration = regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^\]hms][^\]]*\]|\[magenta\]|general|standard|am/pm|e[+-]`)

func parseFormat(code string) format {
	bare, _, _ := strings.Cut(formatDecoration.ReplaceAllString(strings.ToLower(code), ""), ";")
	if bare != "" && strings.Trim(bare, "0") == "" && !strings.ContainsAny(code, `"\`) {
		return format{zeros: len(bare)}
	}
	hasTime := strings.ContainsAny(bare, "hs")
	return format{time: hasTime, date: strings.ContainsAny(bare, "dy") || !hasTime && strings.Contains(bare, "m")}
}

// builtInFormat knows the formats that a workbook names by number alone.
func builtInFormat(id int) format {
	switch {
	case id == 22:
		return format{date: true, time: true}
	case id >= 18 && id <= 21, id == 32, id == 33, id >= 45 && id <= 47:
		return format{time: true}
	case id >= 14 && id <= 17, id >= 27 && id <= 36, id >= 50 && id <= 58:
		return format{date: true}
	}
	return format{}
}

// readFormats gives the format of each style, in the order that cells refer to them.
func readFormats(outline *excelize.File) ([]format, error) {
	_, err := outline.GetStyle(-1) // no style has this index: the call only makes excelize load them
	styles := outline.Styles
	if _, unread := errors.AsType[*xml.SyntaxError](err); unread || styles == nil {
		return nil, errMalformed
	}
	if styles.CellXfs == nil {
		return nil, nil
	}
	custom := map[int]format{}
	if styles.NumFmts != nil {
		for _, f := range styles.NumFmts.NumFmt {
			custom[f.NumFmtID] = parseFormat(f.FormatCode)
		}
	}
	formats := make([]format, len(styles.CellXfs.Xf))
	for i, style := range styles.CellXfs.Xf {
		if style.NumFmtID == nil {
			continue
		}
		var ok bool
		if formats[i], ok = custom[*style.NumFmtID]; !ok {
			formats[i] = builtInFormat(*style.NumFmtID)
		}
	}
	return formats, nil
}

func (b *workbook) format(style string) (format, error) {
	switch id, _ := strconv.Atoi(style); {
	case id >= 0 && id < len(b.formats):
		return b.formats[id], nil
	case id == 0: // the plainest workbooks have no styles at all
		return format{}, nil
	}
	return format{}, errMalformed
}

// cell gives a stored value its meaning, by the type and the style that the sheet gives it.
func (b *workbook) cell(kind, style, value string) (source.Cell, error) {
	switch kind {
	case "s":
		text, err := b.strings.at(value)
		return source.Cell{Text: text}, err
	case "b":
		exact := strconv.FormatBool(value == "1" || value == "true")
		return source.Cell{Text: strings.ToUpper(exact), Exact: exact, Kind: source.Bool}, nil
	case "d":
		return isoCell(value), nil
	case "", "n":
		f, err := b.format(style)
		return b.numberCell(strings.TrimSpace(value), f), err
	}
	return source.Cell{Text: unescape(value)}, nil
}

func (b *workbook) numberCell(value string, f format) source.Cell {
	number, err := strconv.ParseFloat(value, 64)
	if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
		return source.Cell{Text: value}
	}
	if number >= 0 && number <= lastDateValue && (f.date || f.time) {
		seconds := int64(math.Round(number * secondsADay))
		if !f.date || number < 1 && f.time {
			return source.Cell{Text: fmt.Sprintf("%02d:%02d:%02d", seconds/3600, seconds/60%60, seconds%60)}
		}
		if day, err := excelize.ExcelDateToTime(float64(seconds/secondsADay), b.date1904); err == nil && (number >= 1 || b.date1904) {
			return timeCell(day.Add(time.Duration(seconds%secondsADay)*time.Second), f.time)
		}
	}
	exact := plainDigits(value, number)
	digits, negative := strings.CutPrefix(exact, "-")
	text := exact
	if len(digits) < f.zeros && !strings.Contains(digits, ".") {
		if text = strings.Repeat("0", f.zeros-len(digits)) + digits; negative {
			text = "-" + text
		}
	}
	return source.Cell{Text: text, Exact: exact, Kind: source.Number}
}

func plainDigits(value string, number float64) string {
	if number == 0 {
		return "0"
	}
	if value[0] != '0' && strings.Trim(value, "0123456789") == "" {
		return value // other programs than Excel store every digit of a long code
	}
	if rounded, err := strconv.ParseFloat(strconv.FormatFloat(number, 'e', excelDigits-1, 64), 64); err == nil {
		number = rounded
	}
	return strconv.FormatFloat(number, 'f', -1, 64)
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
func isoCell(value string) source.Cell {
	for _, layout := range []string{"2006-01-02T15:04:05", time.DateOnly} {
		if t, err := time.Parse(layout, strings.TrimSuffix(value, "Z")); err == nil {
			return timeCell(t.Round(time.Second), false)
		}
	}
	return source.Cell{Text: value}
}

// workbookCellTooLarge is for a text that the workbook keeps apart from its sheets, where it has no line.
func workbookCellTooLarge() error {
	return source.Fault{Message: report.Say("source.workbook_cell_too_large").Num("limit", MaxCellSize/megabyte)}
}
