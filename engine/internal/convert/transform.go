package convert

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"nesso/engine/internal/source"
	"nesso/engine/report"
	"nesso/engine/rule"
)

const noColumn = -1

// maxGrownBytes is what Espo's longest text holds. It stops a chain of replace steps that keeps doubling a cell.
const maxGrownBytes = 1 << 24

// recipe makes one field's cell out of a row.
type recipe struct {
	column int
	// value, unless nil, takes the place of the column.
	value   *computed
	steps   []step
	content content
}

type step struct {
	rule.Step
	// joined are the places of Columns in the row.
	joined []int
}

func (r *recipe) has(names ...string) bool {
	return slices.ContainsFunc(r.steps, func(s step) bool { return slices.Contains(names, s.Name) })
}

// start is Absent when the recipe's own column or value is or, if it has neither, when all those that it joins are.
func (r *recipe) start(cells []source.Cell) source.Cell {
	if r.column != noColumn {
		return cells[r.column]
	}
	if r.value != nil {
		cell, _ := r.value.cell(cells) // one that fails was sent all the same
		return cell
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
func (r *recipe) cell(field string, cells []source.Cell) (source.Cell, error) {
	refuse := func(why report.Message, cell source.Cell) (source.Cell, error) {
		return cell, why.With("field", field).With("value", excerpt(cell.Text))
	}
	var start source.Cell
	var err error
	if r.value == nil {
		start = r.start(cells)
	} else if start, err = r.value.cell(cells); err != nil {
		return start, errNotComputed.With("field", field).Because(err)
	}
	start, err = r.tidy(start)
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
	if failed != nil && failed.Name == "replace" {
		return refuse(report.Say("convert.replace_grows"), cell)
	}
	if failed != nil {
		return refuse(adviseDate(start, report.Say("convert.date_format").With("format", formatWords.Replace(failed.Text))), cell)
	}
	return cell, nil
}

// transform stops at a date or replace step that cannot take the cell, and gives that step too.
func (r *recipe) transform(cell source.Cell, cells []source.Cell) (_ source.Cell, failed *step) {
	for i := range r.steps {
		s := &r.steps[i]
		switch {
		case s.Name == "constant":
			cell = source.Cell{Text: s.Text}
		case cell.Kind == source.Absent:
		case s.Name == "replace" && len(cell.Text)+strings.Count(cell.Text, s.Text)*(len(s.With)-len(s.Text)) > maxGrownBytes:
			return cell, s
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
	case "replace", "split", "cut":
		if mended := s.mend(text); mended != text {
			return source.Cell{Text: mended}
		}
	case "key":
		return s.key(cell, cells)
	}
	return cell
}

// mend takes an accent with its letter and any space for the plain one, however the source has encoded them.
// It leaves bytes that are not text for Parse to refuse.
func (s *step) mend(text string) string {
	if !isASCII(text) && strings.ContainsRune(text, utf8.RuneError) {
		return text
	}
	text, sought := plainSpelling(text), plainSpelling(s.Text)
	switch {
	case s.Name == "replace":
		return strings.ReplaceAll(text, sought, s.With)
	case s.Name == "cut":
		return string(between([]rune(text), s.From, s.To))
	case sought == " ":
		return strings.Join(between(strings.Fields(text), s.From, s.To), sought)
	}
	return strings.TrimSpace(strings.Join(between(strings.Split(text, sought), s.From, s.To), sought))
}

func plainSpelling(text string) string {
	if text = strings.ReplaceAll(text, "\r\n", "\n"); isASCII(text) {
		return text
	}
	return norm.NFC.String(strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Zs, r) {
			return ' '
		}
		return r
	}, text))
}

// between gives the items from one place to another, both included. Places count from 1, or from the end when negative.
func between[T any](items []T, from, to int) []T {
	if from < 0 {
		from += len(items) + 1
	}
	if to < 0 {
		to += len(items) + 1
	}
	if from, to = max(from, 1), min(to, len(items)); from > to {
		return nil
	}
	return items[from-1 : to]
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

// key spells the identity that some columns make. It is Absent when one of them is, since it would name another record.
func (s *step) key(cell source.Cell, cells []source.Cell) source.Cell {
	parts := []string{Code(cell.Text)}
	for _, i := range s.joined {
		if parts = append(parts, Code(cells[i].Text)); cells[i].Kind == source.Absent {
			return cells[i]
		}
	}
	return source.Cell{Text: JoinCodes(parts)}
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
