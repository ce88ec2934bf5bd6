package workbook

import (
	"cmp"
	"encoding/xml"
	"regexp"
	"slices"
	"strings"
	"time"

	"nesso/engine/internal/source"
)

var (
	shownError   = regexp.MustCompile(`^(#N/A|#[A-Z/0]+[!?]|Err:[0-9]+)$`)
	showsClock   = regexp.MustCompile(`[0-9]:[0-9]{2}`)
	showsAmount  = regexp.MustCompile(`[0-9][.,'’\x{a0}\x{202f}][0-9]|[0-9][Ee][+-][0-9]`)
	startsPadded = regexp.MustCompile(`^[^0-9]*0[0-9]`)
	notDigits    = regexp.MustCompile(`[^0-9]+`)
)

// odsCell gives a cell its meaning. The file holds both the value and the text that its format shows.
func odsCell(start xml.StartElement, shown string) source.Cell {
	// Only LibreOffice marks an error, in a second attribute of the same name. Others leave it to the text.
	if slices.ContainsFunc(start.Attr, func(a xml.Attr) bool { return a.Name.Local == "value-type" && a.Value == "error" }) ||
		attribute(start, "formula") != "" && shownError.MatchString(shown) {
		return errorCell(shown)
	}
	stored := func(name string) string { return strings.TrimSpace(attribute(start, name)) }
	var cell source.Cell
	switch kind := attribute(start, "value-type"); kind {
	case "float", "currency", "percentage":
		cell = format{percent: kind == "percentage"}.storedNumberCell(stored("value"), false)
		if kind == "float" && showsCode(shown, cell.Exact) {
			cell.Text = strings.TrimSpace(shown)
		}
	case "date":
		cell = isoCell(stored("date-value"), showsClock.MatchString(shown))
	case "time":
		span, err := time.ParseDuration(strings.ToLower(strings.TrimPrefix(stored("time-value"), "PT")))
		if err == nil && span >= 0 {
			cell = clockCell(int64(span.Round(time.Second).Seconds()))
		}
	case "boolean":
		if value := stored("boolean-value"); value != "" {
			cell = boolCell(value == "true" || value == "1")
		}
	}
	if cell.Text == "" {
		cell.Text = cmp.Or(shown, attribute(start, "string-value"))
	}
	return cell
}

// showsCode says whether a whole number is shown as a code, such as 00184 or C0012, and not as an amount.
func showsCode(shown, exact string) bool {
	if shown == exact || exact == "" || strings.ContainsAny(exact, "-.") || marksAmount(shown) {
		return false
	}
	digits := notDigits.ReplaceAllString(shown, "")
	if showsAmount.MatchString(shown) {
		return startsPadded.MatchString(shown) && strings.HasSuffix(digits, exact)
	}
	return strings.Contains(digits, exact)
}
