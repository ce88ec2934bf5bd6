package convert

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/shopspring/decimal"
	"golang.org/x/text/unicode/norm"

	"nesso/engine/internal/expression"
	"nesso/engine/internal/source"
	"nesso/engine/report"
	"nesso/engine/rule"
)

var (
	errNotComputed = report.Say("convert.not_computed")
	// errUnsent stops an expression at a cell that its row leaves out.
	errUnsent = report.Say("expression.cell.unsent")
)

// computed is an expression that is tied to a mapping's columns.
type computed struct {
	*expression.Program
	text   rule.Expression
	locale *locale
	// columns are the places of those that it reads, and amounts of those that it reads as numbers.
	columns, amounts []int
}

func (c compiler) computed(text rule.Expression) (_ *computed, err error) {
	e := &computed{text: text, locale: c.locale}
	e.Program, err = expression.Compile(string(text), expression.World{
		Today: c.today,
		Spell: func(v expression.Value) string { return c.locale.cellOf(v).Text },
		Reader: func(read expression.Read) (expression.Func, error) {
			column := c.column(read.Column)
			if !slices.Contains(e.columns, column) {
				e.columns = append(e.columns, column)
			}
			if read.As == expression.Number {
				e.amounts = append(e.amounts, column)
			}
			return c.locale.reader(read, c.Columns[column], column)
		},
	})
	return e, err
}

// cell gives the result as a typed cell. A number is exact, and not yet rounded for any field. The cell is
// Absent when the expression needs one that the row leaves out.
func (e *computed) cell(cells []source.Cell) (source.Cell, error) {
	v, err := e.Run(cells)
	switch {
	case err == nil:
		return e.locale.cellOf(v), nil
	case errors.Is(err, errUnsent):
		return source.Cell{Kind: source.Absent}, nil
	}
	return source.Cell{}, err
}

func (l *locale) cellOf(v expression.Value) source.Cell {
	switch {
	case v.Empty:
		return source.Cell{}
	case v.Kind == expression.Number:
		return l.numberCell(v.Number)
	case v.Kind == expression.Day:
		return source.Cell{Text: v.Time().Format(dateLayouts[l.order]), Exact: v.Time().Format(time.DateOnly), Kind: source.Date}
	case v.Kind == expression.YesNo:
		return source.Cell{Text: strconv.FormatBool(v.Yes), Exact: strconv.FormatBool(v.Yes), Kind: source.Bool}
	}
	return source.Cell{Text: v.Text}
}

func (l *locale) numberCell(n decimal.Decimal) source.Cell {
	exact := n.String()
	return source.Cell{Text: l.spellNumber(exact), Exact: exact, Kind: source.Number}
}

// fit rounds a number that Nesso has worked out, half away from zero: money to the cent, and a decimal to what
// its column in Espo holds.
func (t *Target) fit(cell source.Cell) source.Cell {
	var field numberField
	var decimals int32
	switch f := t.Field.(type) {
	case amountField:
		field, decimals = f.numberField, centDigits
	case numberField:
		if f.kind == exact {
			field, decimals = f, exactFractionDigits
		}
	}
	if decimals == 0 || cell.Kind != source.Number {
		return cell
	}
	n, err := decimal.NewFromString(cell.Exact)
	if err != nil {
		return cell // Parse refuses it
	}
	return field.locale.numberCell(n.Round(decimals))
}

// reader reads a column's cell as a field of that kind would.
func (l *locale) reader(read expression.Read, name string, column int) (expression.Func, error) {
	content, parse := freeText, readText
	switch read.As {
	case expression.Number:
		content, parse = numbers, l.readAmount
	case expression.YesNo:
		parse = readYes
	case expression.Day:
		var format string
		if read.Format != "" {
			var err error
			if format, err = rule.DateFormat(read.Format); err != nil {
				return nil, err
			}
		}
		content, parse = dates, func(cell source.Cell) (expression.Value, error) { return l.readDay(cell, format) }
	}
	return func(cells []source.Cell) (v expression.Value, err error) {
		if cells[column].Kind == source.Absent {
			return v, errUnsent.With("column", name)
		}
		cell, err := content.tidy(cells[column])
		if err != nil {
			err = report.Say("expression.cell.destroyed")
		} else if v, err = parse(cell); err == nil {
			return v, nil
		}
		return v, report.Explain(err).With("column", name).With("value", excerpt(cellText(cell)))
	}, nil
}

// readText refuses bytes that are no text, which cutting or recasing would hide from the field's own check.
// It joins each accent to its letter, so that a cut cannot fall between them.
func readText(cell source.Cell) (expression.Value, error) {
	text := cellText(cell)
	switch {
	case isASCII(text):
	case strings.ContainsRune(text, '\uFFFD'):
		return expression.Value{}, report.Say("expression.cell.illegible")
	default:
		text = norm.NFC.String(text)
	}
	return expression.Value{Text: text}, nil
}

func readYes(cell source.Cell) (expression.Value, error) {
	v, known := boolOf(cell)
	if !known {
		return expression.Value{}, report.Say("expression.cell.yes_no")
	}
	return expression.Value{Yes: v == yes}, nil
}

func (l *locale) readAmount(cell source.Cell) (expression.Value, error) {
	text := cellText(cell)
	if text == "" && cell.Kind != source.Number {
		return expression.Value{Empty: true}, nil
	}
	if cell.Kind == source.Text && spoiledNumber(text) {
		return expression.Value{}, report.Say("expression.cell.destroyed")
	}
	n, ok := numberField{locale: l}.read(cell, text)
	if !ok || len(n.whole) > expression.MaxDigits || len(n.fraction) > expression.MaxDigits {
		return expression.Value{}, report.Say("expression.cell.number").With("locale", l.name).With("example", l.spellNumber("1234.5"))
	}
	return expression.Value{Number: n.rounded().decimal()}, nil
}

func (n figure) decimal() decimal.Decimal {
	digits, err := strconv.ParseInt("0"+n.whole+n.fraction, 10, 64)
	if err != nil {
		return decimal.RequireFromString(n.String())
	}
	if n.negative {
		digits = -digits
	}
	return decimal.New(digits, int32(-len(n.fraction)))
}

func (l *locale) readDay(cell source.Cell, format string) (expression.Value, error) {
	fits := true
	if format != "" {
		cell, fits = applyDate(cell, format)
	}
	if !fits {
		return expression.Value{}, report.Say("expression.cell.day_format").With("format", formatWords.Replace(format))
	}
	text := dateText(cell)
	if text == "" {
		return expression.Value{Empty: true}, nil
	}
	m, ok := l.readMoment(text)
	if !ok {
		example := time.Date(2024, time.March, 25, 0, 0, 0, 0, time.UTC).Format(dateLayouts[l.order])
		return expression.Value{}, report.Say("expression.cell.day").With("locale", l.name).With("example", example)
	}
	return expression.DayOf(l.clockOf(m)), nil
}

// IsComputed is true for a target that has an expression in the place of a column.
func (t *Target) IsComputed() bool { return t.recipe.value != nil }

// Reads says whether the target is made from the column at a place.
func (t *Target) Reads(column int) bool { return slices.Contains(t.recipe.columns(), column) }

// Computed is how many of the targets are.
func (m *Mapping) Computed() int { return len(m.values) }

// Compute appends what each computed target's expression gives for a row, in the order of Targets. Where one
// fails, the cell is Absent.
func (m *Mapping) Compute(into, cells []source.Cell) []source.Cell {
	for _, e := range m.values {
		cell, err := e.cell(cells)
		if err != nil {
			cell.Kind = source.Absent
		}
		into = append(into, cell)
	}
	return into
}

// Dated is true when a computed value can change while its row does not.
func (m *Mapping) Dated() bool { return slices.ContainsFunc(m.values, (*computed).usesToday) }

func (e *computed) usesToday() bool { return e != nil && e.UsesToday }

// Today gives the day on which the mapping works out its expressions, or nothing when none of them asks.
func (m *Mapping) Today() string {
	inTotal := slices.ContainsFunc(m.Targets, func(t Target) bool { return t.total.usesToday() })
	if inTotal || m.Dated() || m.Only != nil && m.Only.test.usesToday() {
		return m.today.Format(time.DateOnly)
	}
	return ""
}

// blamed gives the place of the one cell that stopped an expression, or else those of all that it reads.
func (m *Mapping) blamed(why report.Message, all []int) []int {
	if why.Cause != nil {
		if at := slices.Index(m.Columns, why.Cause.Args["column"]); at >= 0 {
			return []int{at}
		}
	}
	return all
}
