package convert

import (
	"cmp"
	"errors"
	"slices"

	"github.com/shopspring/decimal"

	"nesso/engine/internal/expression"
	"nesso/engine/internal/source"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// Group totals the rows of one identity. It keeps the first, and nothing of the others.
type Group struct {
	mapping *Mapping
	first   []source.Cell
	line    int
	sofar   []running
	// onlyAliases is true while first is the row of an alias, which gives the record nothing but its share of the totals.
	onlyAliases bool
}

// running is one total over the rows so far.
type running struct {
	rows   int64
	number decimal.Decimal
	// day is the least or greatest date, as its field spells it, and cell is where it came from.
	day  Value
	cell *source.Cell
	// leftOut is true once a person has left a cell out. Nobody knows the total then, so its field is left alone.
	leftOut bool
}

// NewGroup starts with no rows.
func (m *Mapping) NewGroup() *Group { return &Group{mapping: m, sofar: make([]running, len(m.totals))} }

// Add takes one more row. The error is an ErrUntotalled, after which the group is of no use.
func (g *Group) Add(cells []source.Cell, line int) error { return g.add(cells, line, false) }

// AddOfAlias is Add for a row whose code is an alias of the group's.
func (g *Group) AddOfAlias(cells []source.Cell, line int) error { return g.add(cells, line, true) }

func (g *Group) add(cells []source.Cell, line int, alias bool) error {
	m := g.mapping
	if g.first != nil {
		if err := g.agrees(cells, alias || g.onlyAliases); err != nil {
			return err
		}
	}
	if g.first == nil || g.onlyAliases && !alias {
		g.first, g.line, g.onlyAliases = slices.Clone(cells), line, alias
	}
	for n, i := range m.totals {
		if err := g.sofar[n].add(m, i, cells); err != nil {
			why := report.Explain(err)
			if why.Cause != nil && (why.Code == ErrUnjudged.Code || why.Code == errNotComputed.Code) {
				why = *why.Cause
			}
			return ErrUntotalled.With("field", m.Targets[i].Name()).Because(why)
		}
	}
	return nil
}

// agrees compares values, so 5 agrees with 5,00. The rows of two codes need only agree on the totals' currencies.
func (g *Group) agrees(cells []source.Cell, twoCodes bool) error {
	m := g.mapping
	if !slices.ContainsFunc(m.agreeing, func(column int) bool { return cells[column] != g.first[column] }) {
		return nil
	}
	for i := range m.Targets {
		t := &m.Targets[i]
		columns := t.recipe.columns()
		at := slices.IndexFunc(columns, func(column int) bool {
			return cellText(cells[column]) != cellText(g.first[column]) || cells[column].Exact != g.first[column].Exact
		})
		if t.total != nil || at < 0 || twoCodes && !m.goesWithTotal(i) {
			continue
		}
		one, oneErr := t.convert(g.first)
		other, otherErr := t.convert(cells)
		if oneErr != nil || otherErr != nil || !one.Absent && !other.Absent && !t.Same(one.Value, other.Value) {
			column := columns[at]
			return ErrUntotalled.With("field", t.Name()).Because(report.Say("convert.rows_differ").With("column", m.Columns[column]).
				With("value", excerpt(cellText(cells[column]))).With("other", excerpt(cellText(g.first[column]))).Num("line", g.line))
		}
	}
	return nil
}

func (m *Mapping) goesWithTotal(target int) bool {
	return slices.ContainsFunc(m.Along(target), func(i int) bool { return m.Targets[i].total != nil })
}

func (r *running) add(m *Mapping, target int, cells []source.Cell) error {
	t := &m.Targets[target]
	kept, err := t.total.only.Keeps(cells)
	switch {
	case err != nil || !kept:
	case t.total.kind == rule.Count:
		err = r.count(t, cells)
	case t.isNumber():
		err = r.addNumber(m, t, cells)
	default:
		err = r.addDay(t, cells)
	}
	if errors.Is(err, errUnsent) {
		r.leftOut, err = true, nil
	}
	return err
}

func (t *Target) rowCell(cells []source.Cell) (source.Cell, error) {
	cell, err := t.total.row.cell(t.def.Name, cells)
	if err == nil && cell.Kind == source.Absent {
		err = errUnsent
	}
	return cell, err
}

// count takes every row or, given a column or a value, those in which it is not empty.
func (r *running) count(t *Target, cells []source.Cell) error {
	if row := t.total.row; row.column != noColumn || row.value != nil {
		if cell, err := t.rowCell(cells); err != nil || cellText(cell) == "" {
			return err
		}
	}
	r.rows++
	return nil
}

func (r *running) addNumber(m *Mapping, t *Target, cells []source.Cell) error {
	v, err := m.rowNumber(t, cells)
	if err != nil || v.Empty {
		return err
	}
	switch r.rows++; {
	case r.rows == 1:
		r.number = v.Number
	case t.total.kind == rule.Sum:
		r.number = r.number.Add(v.Number)
	case t.total.beats(v.Number.Cmp(r.number)):
		r.number = v.Number
	}
	return m.checkCurrency(t, cells)
}

func (m *Mapping) rowNumber(t *Target, cells []source.Cell) (v expression.Value, err error) {
	row := t.total.row
	// Spelling the result and reading it back would round it before the total.
	if row.value != nil && row.value.Kind == expression.Number {
		if v, err = row.value.Run(cells); err != nil || len(row.steps) == 0 {
			return v, err
		}
	}
	cell, err := t.rowCell(cells)
	if err != nil {
		return v, err
	}
	if v, err = m.locale.readAmount(cell); err != nil {
		return v, report.Explain(err).With("column", m.columnOf(t)).With("value", excerpt(cellText(cell)))
	}
	return v, nil
}

// columnOf names what a total reads.
func (m *Mapping) columnOf(t *Target) string {
	if column := t.total.row.column; column != noColumn {
		return m.Columns[column]
	}
	return t.def.Name
}

// checkCurrency keeps dollars from being added to euros.
func (m *Mapping) checkCurrency(t *Target, cells []source.Cell) error {
	amount, isMoney := t.Field.(amountField)
	if !isMoney {
		return nil
	}
	columns := []int{t.total.row.column}
	if value := t.total.row.value; value != nil {
		columns = value.amounts
	}
	for _, column := range columns {
		if column == noColumn {
			continue
		}
		_, shown := cutCurrency(cells[column].Text)
		if shown == nil {
			continue
		}
		var given Input
		if i := slices.IndexFunc(m.Targets, func(other Target) bool { return other.def.Name == amount.currency() }); i >= 0 {
			given, _ = m.Targets[i].convert(cells) // a bad one rejects the row later
		}
		if code := cmp.Or(string(given.Value), amount.defaultCurrency); !slices.Contains(shown, code) {
			return t.about(report.Say("convert.other_currency").With("currency", code).With("other", amount.currency()), Value(cells[column].Text))
		}
	}
	return nil
}

func (r *running) addDay(t *Target, cells []source.Cell) error {
	cell, err := t.rowCell(cells)
	if err != nil {
		return err
	}
	day, err := t.Parse(cell)
	if err == nil && day != "" && (r.day == "" || t.total.beats(cmp.Compare(day, r.day))) {
		r.day, r.cell = day, new(cell)
	}
	return err
}

// beats takes the comparison of a row's value with the best so far.
func (t *total) beats(comparison int) bool {
	return t.kind == rule.Min && comparison < 0 || t.kind == rule.Max && comparison > 0
}

// Cells gives the group as one row that follows Columns. It starts with the identity's cells, which are so many.
// The columns that only totals and filters read are empty, so the row changes only when what is written does.
func (g *Group) Cells(identityColumns int) []source.Cell {
	m := g.mapping
	cells := make([]source.Cell, len(m.Columns))
	copy(cells, g.first[:identityColumns])
	for _, column := range m.agreeing {
		if cells[column] = g.first[column]; g.onlyAliases {
			cells[column].Kind = source.Absent
		}
	}
	for i := range m.Targets {
		if t := &m.Targets[i]; g.onlyAliases && t.total == nil && m.goesWithTotal(i) {
			for _, column := range t.recipe.columns() {
				cells[column] = g.first[column]
			}
		}
	}
	for n, i := range m.totals {
		t, r := &m.Targets[i], g.sofar[n]
		switch cell := &cells[t.recipe.column]; {
		case r.leftOut:
			cell.Kind = source.Absent
		case t.total.kind == rule.Count:
			*cell = m.locale.numberCell(decimal.NewFromInt(r.rows))
		case r.cell != nil:
			*cell = *r.cell
		case r.rows > 0 || t.total.kind == rule.Sum:
			*cell = t.fit(m.locale.numberCell(r.number))
		}
	}
	return cells
}
