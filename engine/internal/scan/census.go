package scan

import (
	"nesso/engine/internal/guard"
	"nesso/engine/internal/plan"
	"nesso/engine/internal/source"
)

// census is what one part says of the whole list, so that unchanged rows need not be read again to judge a run.
type census struct {
	// known counts the rows of known keys. filled and nonZero count their cells, by column.
	known           int
	filled, nonZero []int
	// tail holds the last keys that the part listed, in a ring, and rows says how many went through it.
	tail [guard.TailRows]int32
	rows int
	// read counts all its rows, before the filter and the totals.
	read int
}

// add notes a row, and counts its cells if it is weighed.
func (c *census) add(key int32, weighed bool, cells []source.Cell) {
	c.tail[c.rows%len(c.tail)] = key
	if c.rows++; !weighed {
		return
	}
	if c.known++; c.known == 1 {
		c.filled, c.nonZero = make([]int, len(cells)), make([]int, len(cells))
	}
	for i := range cells {
		filled, nonZero := weigh(&cells[i])
		c.filled[i] += bit(filled)
		c.nonZero[i] += bit(nonZero)
	}
}

// weigh takes a cell that a call leaves out for one with a value, since its field stays as it is.
func weigh(cell *source.Cell) (filled, nonZero bool) {
	for i := range len(cell.Text) {
		switch cell.Text[i] {
		case ' ', '\t':
		case '0', '.', ',', '-':
			filled = true
		default:
			return true, true
		}
	}
	return filled || cell.Kind == source.Absent, cell.Kind == source.Absent
}

// Census counts the known keys for the guard.
type Census struct {
	// Known are those that a part lists which is not rejected, Last those of the last list, and Missing the latter that are not the former.
	Known, Last, Missing int
	// Filled and NonZero count the cells of the Known, by column and then by computed value.
	Filled, NonZero []int
}

// Census is exact for one part. Of a part that a later one overrides for some keys, the cells count in proportion.
func (x *Index) Census() Census {
	width := len(x.options.Columns) + x.computed
	c := Census{Filled: make([]int, width), NonZero: make([]int, width)}
	counted := make([]int, len(x.Parts))
	for i := range x.keys {
		k := &x.keys[i]
		if !k.known || k.flags.Has(plan.Ignored) {
			continue
		}
		listed := k.line != 0 && len(x.Parts[k.part].Faults) == 0
		if listed {
			c.Known++
			counted[k.part]++
		}
		if !k.flags.Has(plan.Absent) {
			c.Last++
			c.Missing += bit(!listed)
		}
	}
	for i := range x.Parts {
		part := &x.Parts[i].census
		for column := range part.filled {
			c.Filled[column] += part.filled[column] * counted[i] / part.known
			c.NonZero[column] += part.nonZero[column] * counted[i] / part.known
		}
	}
	return c
}

// ListRows counts the rows of the parts that are lists, before the filter and the totals. Two nights' files count
// once: a part that a later one overrides for some keys counts in proportion.
func (x *Index) ListRows() (rows int) {
	standing := make([]int, len(x.Parts))
	for i := range x.keys {
		if k := &x.keys[i]; k.line != 0 {
			standing[k.part]++
		}
	}
	for i := range x.Parts {
		switch part := &x.Parts[i]; {
		case part.Info().Partial:
		case part.census.rows == 0:
			rows += part.census.read
		default:
			rows += part.census.read * standing[i] / part.census.rows
		}
	}
	return rows
}

// Standing says what was known of a row's key. stands is false for a key's second row, and for a row of a rejected part.
func (x *Index) Standing(row plan.Row) (standing guard.Standing, stands bool) {
	i, found := x.find(row.Identity)
	if !found || len(x.Parts[row.Part].Faults) > 0 {
		return standing, false
	}
	k := &x.keys[i]
	standing = guard.Standing{
		Known: k.known, Counted: k.known && k.line != 0, Expected: k.flags.Has(plan.CreateAnyway | plan.FailedBefore | plan.Ignored),
	}
	return standing, k.line == 0 || (int(k.part) == row.Part && int(k.line) == row.Line)
}

// Tails gives the last few identities of each part that is a list and has that many.
func (x *Index) Tails() (tails [][]string) {
	for _, part := range x.Parts {
		if part.census.rows < guard.TailRows || part.Info().Partial {
			continue
		}
		var tail []string
		for _, key := range part.census.tail {
			tail = append(tail, x.keys[key].identity)
		}
		tails = append(tails, tail)
	}
	return tails
}
