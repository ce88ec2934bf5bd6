// Package value cleans and checks the values of a write, with PHP's conversions and Espo's rules.
package value

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/nyaruka/phonenumbers"

	"nesso/engine/practice/internal/schema"
)

// Settings are the installation's choices that bear on values.
type Settings struct {
	InternationalPhones bool
	Currencies          []string
}

var (
	numericPattern = regexp.MustCompile(`^\s*[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?\s*$`)
	isoPattern     = regexp.MustCompile(`^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(Z|[-+]\d\d:\d\d)$`)
)

// Trim removes what PHP's trim does, which spares the no-break space.
func Trim(s string) string { return strings.Trim(s, " \t\n\r\x00\v") }

// Text is PHP's cast of a scalar to a string.
func Text(v any) string {
	switch v := v.(type) {
	case string:
		return v
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64)
	case bool:
		if v {
			return "1"
		}
	case []any:
		return "Array"
	case map[string]any:
		return "Object"
	}
	return ""
}

// Number reads what PHP calls numeric.
func Number(v any) (float64, bool) {
	if n, ok := v.(float64); ok {
		return n, true
	}
	s, _ := v.(string)
	n, err := strconv.ParseFloat(strings.TrimSpace(s), 64)
	return n, err == nil && numericPattern.MatchString(s)
}

// Stored gives a number as it comes back from the database, with 14 significant digits.
func Stored(n float64) float64 {
	if rounded, ok := Number(strconv.FormatFloat(n, 'e', 13, 64)); ok {
		return rounded
	}
	return n
}

// Clean gives a sent value in its field's own form. What cannot be converted stays as it is, for Check to refuse.
func Clean(a *schema.Attribute, v any, s Settings) any {
	f := a.Field
	switch {
	case a.Role == schema.Channels:
		return cleanChannels(f, v, s)
	case f.IsList():
		return cleanList(v)
	case v == nil || a.Role == schema.LinkIDs || f.Type == "jsonObject":
		return v
	case f.IsNumber():
		return cleanNumber(v, f.Type == "int")
	}
	switch f.Type {
	case "bool":
		return v == true || v == 1.0 || v == "1" || v == "true"
	case "date":
		return cleanMoment(Text(v), time.DateOnly)
	case "datetime":
		return cleanMoment(Text(v), time.DateTime)
	case "enum", "link", "password":
		return Text(v)
	case "text", "wysiwyg":
		return OrNull(Text(v))
	case "phone":
		return OrNull(Phone(Text(v), "", s))
	}
	return OrNull(Trim(Text(v)))
}

// OrNull turns the empty text into null.
func OrNull(s string) any {
	if s == "" {
		return nil
	}
	return s
}

func cleanNumber(v any, whole bool) any {
	n, ok := Number(v)
	switch {
	case v == "":
		return 0.0
	case !ok:
		return v
	case whole:
		return math.Trunc(n) + 0 // adding zero turns -0 into 0
	}
	return n
}

func cleanMoment(s, layout string) string {
	if moment, err := time.Parse(time.RFC3339, s); err == nil && isoPattern.MatchString(s) {
		if layout == time.DateTime {
			moment = moment.UTC()
		}
		return moment.Format(layout)
	}
	if _, err := time.Parse("2006-01-02 15:04", s); err == nil && layout == time.DateTime {
		return s + ":00"
	}
	return s
}

func cleanList(v any) any {
	items, isList := v.([]any)
	if !isList && v != nil {
		return v
	}
	cleaned := make([]any, len(items))
	for i, item := range items {
		if s, ok := item.(string); ok {
			item = Trim(s)
		}
		cleaned[i] = item
	}
	return cleaned
}

func cleanChannels(f *schema.Field, v any, s Settings) any {
	items, _ := v.([]any)
	for _, item := range items {
		if entry, ok := item.(map[string]any); ok && f.Type == "phone" {
			entry["phoneNumber"] = Phone(Text(entry["phoneNumber"]), "", s)
		}
	}
	return v
}

// Phone reduces a number to its international form where it can tell the country.
func Phone(number, country string, s Settings) string {
	number = Trim(number)
	prefixed := strings.HasPrefix(number, "+")
	if prefixed && !s.InternationalPhones || !prefixed && country == "" {
		return number
	}
	parsed, err := phonenumbers.Parse(number, strings.ToUpper(country))
	if err != nil {
		return number
	}
	return phonenumbers.Format(parsed, phonenumbers.E164)
}
