package convert

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"nesso/engine/internal/source"
	"nesso/engine/report"
	"nesso/engine/rule"
)

const noColumn = -1

// recipe makes one field's cell out of a row.
type recipe struct {
	column  int
	steps   []step
	content content
}

type step struct {
	rule.Step
	// joined are the places of Columns in the row.
	joined []int
}

func (r recipe) has(names ...string) bool {
	return slices.ContainsFunc(r.steps, func(s step) bool { return slices.Contains(names, s.Name) })
}

// start is Absent when the recipe's own column is or, if it has none, when all those that it joins are.
func (r recipe) start(cells []source.Cell) source.Cell {
	if r.column != noColumn {
		return cells[r.column]
	}
	start := source.Cell{Kind: source.Absent}
	for _, s := range r.steps {
		if slices.ContainsFunc(s.joined, func(i int) bool { return cells[i].Kind != source.Absent }) {
			start.Kind = source.Text
		}
	}
	return start
}

// cell tidies the cells that the recipe reads, and transforms them. Its errors name the field.
func (r recipe) cell(field string, cells []source.Cell) (source.Cell, error) {
	refuse := func(why report.Message, cell source.Cell) (source.Cell, error) {
		return cell, why.With("field", field).With("value", excerpt(cell.Text))
	}
	start, err := r.tidy(r.start(cells))
	if err != nil && !r.has("constant") {
		return refuse(report.Explain(err), start)
	}
	for _, s := range r.steps {
		if len(s.joined) > 0 {
			cells = slices.Clone(cells)
		}
		for _, i := range s.joined {
			if cells[i], err = r.tidy(cells[i]); err != nil {
				return refuse(report.Explain(err), cells[i])
			}
		}
	}
	cell, failed := r.transform(start, cells)
	if failed != nil {
		return refuse(adviseDate(start, report.Say("convert.date_format").With("format", formatWords.Replace(failed.Text))), cell)
	}
	return cell, nil
}

// transform stops at a date step that cannot read the cell, and gives that step too.
func (r recipe) transform(cell source.Cell, cells []source.Cell) (_ source.Cell, failed *step) {
	for i := range r.steps {
		s := &r.steps[i]
		switch {
		case s.Name == "constant":
			cell = source.Cell{Text: s.Text}
		case cell.Kind == source.Absent:
		case s.Name == "date":
			dated, ok := applyDate(cell, s.Text)
			if !ok {
				return cell, s
			}
			cell = dated
		default:
			cell = s.apply(cell, cells)
		}
	}
	return cell, nil
}

// apply keeps a typed cell's exact value for as long as only its spelling changes.
func (s *step) apply(cell source.Cell, cells []source.Cell) source.Cell {
	text := cellText(cell)
	switch s.Name {
	case "trim":
		cell.Text = text
	case "upper":
		cell.Text = recase(text, strings.ToUpper)
	case "lower":
		cell.Text = recase(text, strings.ToLower)
	case "title":
		cell.Text = recase(text, titleCase)
	case "pad":
		if missing := s.Width - utf8.RuneCountInString(text); text != "" && missing > 0 && !Spoiled(text) {
			cell.Text = strings.Repeat("0", missing) + text
		}
	case "default":
		if text == "" && cell.Exact == "" {
			return source.Cell{Text: s.Text}
		}
	case "map":
		if mapped, ok := s.Values[strings.ToLower(text)]; ok {
			return source.Cell{Text: mapped}
		}
		if s.Otherwise != nil && text != "" {
			return source.Cell{Text: *s.Otherwise}
		}
	case "join":
		return s.join(cell, cells)
	}
	return cell
}

// recase leaves bytes that are not text for Parse to refuse.
func recase(text string, change func(string) string) string {
	if !utf8.ValidString(text) {
		return text
	}
	return change(text)
}

func (s *step) join(cell source.Cell, cells []source.Cell) source.Cell {
	for _, i := range s.joined {
		switch left, right := cellText(cell), cellText(cells[i]); {
		case right == "" || cells[i].Kind == source.Absent:
		case left == "":
			cell = cells[i]
		default:
			cell = source.Cell{Text: left + s.Text + right}
		}
	}
	return cell
}

// titleCase gives D'Angelo and S.R.L., but Mario's and 3a.
func titleCase(text string) string {
	runes := []rune(strings.ToLower(text))
	inWord := func(i int) bool {
		return i >= 0 && i < len(runes) && unicode.In(runes[i], unicode.Letter, unicode.Digit, unicode.Mark)
	}
	for i, r := range runes {
		possessive := r == 's' && inWord(i-2) && (runes[i-1] == '\'' || runes[i-1] == '’') && !inWord(i+1)
		if !inWord(i-1) && !possessive {
			runes[i] = unicode.ToTitle(r)
		}
	}
	return string(runes)
}

var formatWords = strings.NewReplacer("%Y", "yyyy", "%y", "yy", "%m", "mm", "%b", "mmm", "%d", "dd", "%H", "hh", "%M", "mm", "%S", "ss")

func applyDate(cell source.Cell, format string) (source.Cell, bool) {
	text := cellText(cell)
	// A column that a spreadsheet has saved may have day numbers and dates side by side.
	if text == "" || isDated(cell) || format == rule.ExcelDays && (strings.ContainsAny(text, "/- ") || strings.Count(text, ".") > 1) {
		return cell, true
	}
	var m moment
	var ok bool
	switch format {
	case rule.ExcelDays:
		m, ok = readExcelDay(cmp.Or(cell.Exact, text))
	case rule.CenturyDate:
		m, ok = readCenturyDay(cmp.Or(cell.Exact, text))
	default:
		m, ok = readByFormat(text, format)
	}
	kind, exact := source.Date, m.in(time.UTC).Format(time.DateOnly)
	if m.offset != nil {
		kind, exact = source.Instant, m.in(m.offset).Format(time.RFC3339)
	} else if m.timed {
		kind, exact = source.WallTime, m.in(time.UTC).Format(time.DateTime)
	}
	return source.Cell{Text: exact, Exact: exact, Kind: kind}, ok
}
