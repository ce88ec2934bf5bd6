package sheet

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"time"
	"unicode/utf8"

	"nesso/engine/practice/internal/schema"
	"nesso/engine/practice/internal/value"
)

// Format is how the file spells numbers and dates.
type Format struct {
	DecimalMark string `json:"decimalMark"`
	DateFormat  string `json:"dateFormat"`
	TimeFormat  string `json:"timeFormat"`
	Timezone    string `json:"timezone"`
}

// Value converts a cell, which is not trimmed. It gives false for one that the field cannot read.
func (f Format) Value(a *schema.Attribute, cell string) (any, bool) {
	field := a.Field
	switch {
	case field.Type == "bool":
		return cell != "" && cell != "0" && !strings.EqualFold(cell, "false"), true
	case cell == "":
		return nil, true
	case field.IsNumber():
		return f.number(cell, field.Type == "int")
	case field.IsList() || a.Role == schema.LinkIDs:
		return list(cell)
	case field.Type == "date" || field.Type == "datetime":
		return f.moment(cell, field.Type == "datetime")
	case field.Type == "url":
		cell = escapeURL(cell)
	}
	// The length is measured in characters and cut in bytes.
	limit := cmp.Or(field.MaxLength, 255)
	if !field.IsLongText() && utf8.RuneCountInString(cell) > limit {
		cell = cell[:limit]
	}
	return cell, true
}

func (f Format) number(cell string, whole bool) (any, bool) {
	mark, thousands := cmp.Or(f.DecimalMark, "."), "."
	if mark == "." {
		thousands = ","
	}
	digits, fraction, hasFraction := strings.Cut(cell, mark)
	digits = strings.NewReplacer(" ", "", thousands, "").Replace(digits)
	n, ok := value.Number(digits)
	if whole {
		return math.Trunc(n), ok && !hasFraction
	}
	fraction = fraction[:len(fraction)-len(strings.TrimLeft(fraction, "0123456789"))]
	if exact, isNumber := value.Number(digits + "." + fraction); isNumber {
		n = exact
	}
	return n, ok
}

func list(cell string) (any, bool) {
	var items []any
	if strings.HasPrefix(cell, "[") {
		err := json.Unmarshal([]byte(cell), &items)
		return items, err == nil
	}
	for item := range strings.SplitSeq(cell, ",") {
		items = append(items, value.Trim(item))
	}
	return items, true
}

var layoutWords = strings.NewReplacer("YYYY", "2006", "MM", "1", "DD", "2", "HH", "15", "hh", "3", "mm", "04", "ss", "05", "a", "pm", "A", "PM")

func (f Format) moment(cell string, withTime bool) (any, bool) {
	layout := layoutWords.Replace(cmp.Or(f.DateFormat, "YYYY-MM-DD"))
	if !withTime {
		day, err := time.Parse(layout, cell)
		return day.Format(time.DateOnly), err == nil
	}
	zone, err := time.LoadLocation(f.Timezone)
	if err != nil {
		return nil, false
	}
	// Without timeFormat Espo expects no time at all, and so refuses every datetime.
	moment, err := time.ParseInLocation(layout+" "+layoutWords.Replace(f.TimeFormat), cell, zone)
	return moment.UTC().Format(time.DateTime), err == nil
}

// escapeURL also escapes the % of an address that was escaped already.
func escapeURL(cell string) string {
	var escaped strings.Builder
	for _, b := range []byte(cell) {
		if b <= ' ' || b > '~' || strings.IndexByte("\"%<>\\^`{|}", b) >= 0 {
			fmt.Fprintf(&escaped, "%%%02X", b)
		} else {
			escaped.WriteByte(b)
		}
	}
	return escaped.String()
}
