package scan

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"nesso/engine/internal/source"
	"nesso/engine/internal/source/table"
)

// codeLines is what it takes to tell a subtotal from the lines of its code. It covers all the file's columns and
// the rows that the filter leaves out, as the subtotal does.
type codeLines struct {
	// first and last are whole rows, and firstLine is where the former is.
	first, last []string
	firstLine   int
	count       int
	sums        []float64
	code        string
	decimalMark rune
}

// add takes one more row of the code, unless that is a subtotal of those before it.
func (c *codeLines) add(row source.Row) (isSubtotal bool) {
	switch {
	case c.count == 0:
		c.first, c.firstLine, c.sums = slices.Clone(row.All), row.Line, make([]float64, len(row.All))
	case len(row.All) != len(c.sums):
		return false
	case c.isSubtotal(row.All, c.sums, c.count):
		return true
	}
	for i, text := range row.All {
		n, _ := figure(text, c.decimalMark)
		c.sums[i] += n
	}
	c.last, c.count = append(c.last[:0], row.All...), c.count+1
	return false
}

// startsWithSubtotal says whether the first row sums up all the others.
func (c *codeLines) startsWithSubtotal() bool {
	if c.count < 2 {
		return false
	}
	rest := slices.Clone(c.sums)
	for i, text := range c.first {
		n, _ := figure(text, c.decimalMark)
		rest[i] -= n
	}
	return c.isSubtotal(c.first, rest, c.count-1)
}

var date = regexp.MustCompile(`^(?:\d{1,2}[/.-]\d{1,2}[/.-]\d{2,4}|\d{4}[/.-]\d{1,2}[/.-]\d{1,2})\b`)

// isSubtotal compares a row with the last line, and with the sums of so many lines. No sign is enough alone: a
// real line may be the sum of two others, lack a cell, or be described as a total.
func (c *codeLines) isSubtotal(row []string, sums []float64, count int) bool {
	var summed, gaps, labelled bool
	// These count the cells that are the row's own: no sum, no label, and not as in the line.
	var words, figures int
	code := slices.Index(row, c.code)
	for i, text := range row {
		text, other := strings.TrimSpace(text), strings.TrimSpace(c.last[i])
		n, isFigure := figure(text, c.decimalMark)
		switch {
		case i == code:
		case text == "":
			gaps = gaps || other != ""
		case isFigure && math.Abs(n-sums[i]) < halfCent && (n != 0 || text != other):
			summed = true
		case text == other || isFigure && n == float64(count):
		case isFigure:
			figures++
		case table.IsTotalsLabel(strings.TrimSuffix(strings.TrimPrefix(text, c.code), c.code)):
			labelled = true
		default:
			words++
		}
	}
	switch {
	case labelled && summed && words == 0, gaps && (labelled || summed) && words+figures == 0:
		return true
	case labelled || gaps && summed && figures == 0:
		return slices.ContainsFunc(c.last, date.MatchString) && !slices.ContainsFunc(row, date.MatchString)
	}
	return false
}

const halfCent = 0.005

// figure reads an amount roughly and quickly, since it is asked of every cell and its result is only compared.
func figure(text string, decimalMark rune) (n float64, ok bool) {
	text = strings.TrimSuffix(strings.TrimPrefix(text, "EUR"), "EUR")
	var mark rune
	var decimals int
	sign := 1.0
	for _, r := range text {
		switch {
		case r >= '0' && r <= '9':
			n, ok, decimals = 10*n+float64(r-'0'), true, decimals+1
		case r == '.' || r == ',':
			if mark != 0 && decimals != 3 {
				return 0, false
			}
			mark, decimals = r, 0
		case sign > 0 && (r == '-' || r == '('):
			sign = -1
		case !strings.ContainsRune(" \u00a0\u202f'+)€$£", r):
			return 0, false
		}
	}
	if mark == decimalMark || mark != 0 && decimals != 3 {
		n /= math.Pow10(decimals)
	}
	return sign * n, ok
}
