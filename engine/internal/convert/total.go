package convert

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"nesso/engine/internal/crm"
	"nesso/engine/internal/source"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// ErrUntotalled is for an identity one of whose rows would make its totals wrong.
var ErrUntotalled = report.Say("convert.untotalled")

// total is how a target is made from all the rows of an identity. The result is a cell in a column of Nesso's own,
// after the source's, so that it is hashed, set aside, rejected and tried again like any other.
type total struct {
	kind rule.Total
	// row makes the cell that one row contributes, if only keeps that row.
	row  recipe
	only *Filter
	// column names the result's column. It changes with the definition, so that a stored result is not taken for another.
	column string
}

func (c compiler) total(row rule.MappingRow, t *Target) (_ *total, err error) {
	switch {
	case row.Total == "":
		return nil, nil
	case slices.Contains(totalsOf(t.Field, t.def), string(row.Total)):
	case row.Total == rule.Sum || row.Total == rule.Count:
		return nil, report.Say("convert.total_needs_number").With("field", t.def.Name).With("total", string(row.Total))
	default:
		return nil, report.Say("convert.total_needs_order").With("field", t.def.Name).With("total", string(row.Total))
	}
	definition := fmt.Sprintf("%q %q %q %q %q", row.Total, source.ColumnKey(row.Column), row.Value, row.Transform, row.Only.AsExpression())
	made := &total{kind: row.Total, row: t.recipe, column: fmt.Sprintf("%s %x", t.def.Name, xxh3.HashString(definition))}
	made.only, err = c.filter(row.Only)
	return made, err
}

// totalsOf gives the totals that a field can hold.
func totalsOf(field Field, def *crm.Field) []string {
	switch {
	case isNumber(field):
		return []string{string(rule.Sum), string(rule.Count), string(rule.Min), string(rule.Max)}
	case strings.HasPrefix(def.Type, "date"):
		return []string{string(rule.Min), string(rule.Max)}
	}
	return nil
}

func (t *Target) isNumber() bool { return isNumber(t.Field) }

func isNumber(field Field) bool {
	switch field.(type) {
	case numberField, amountField:
		return true
	}
	return false
}

// placeTotals gives each total its column, once all the source's are known.
func (c compiler) placeTotals() error {
	c.sent = len(c.Columns)
	for i := range c.Targets {
		t := &c.Targets[i]
		if t.total == nil {
			c.agreeing = append(c.agreeing, t.recipe.columns()...)
			continue
		}
		c.totals, c.Columns = append(c.totals, i), append(c.Columns, t.total.column)
		t.recipe = recipe{column: len(c.Columns) - 1, content: t.recipe.content}
	}
	return nil
}

// SourceColumns are those of Columns that the source has to send.
func (m *Mapping) SourceColumns() []string { return m.Columns[:m.sent:m.sent] }

// HasTotals says whether the rows of one identity make one record.
func (m *Mapping) HasTotals() bool { return len(m.totals) > 0 }

// DecimalMark is that of the source's locale.
func (m *Mapping) DecimalMark() rune { return m.locale.decimal }

// IsTotalled says whether cells that follow Columns hold any total. Those of a single row do not.
func (m *Mapping) IsTotalled(cells []source.Cell) bool {
	return slices.ContainsFunc(cells[m.sent:], func(cell source.Cell) bool { return cell.Kind != source.Absent })
}

// TotalColumn is the place among Columns of a total's result. ok is false for any other target.
func (t *Target) TotalColumn() (column int, ok bool) { return t.recipe.column, t.total != nil }

func (t *total) usesToday() bool {
	return t != nil && (t.row.value.usesToday() || t.only != nil && t.only.test.usesToday())
}

// untotalledFault names the columns in which a row that got ErrUntotalled can be mended.
func (m *Mapping) untotalledFault(why report.Message) report.Fault {
	fault := report.Fault{Field: why.Args["field"], Columns: []string{}}
	i := slices.IndexFunc(m.Targets, func(t Target) bool { return t.Name() == fault.Field })
	if i < 0 {
		return fault
	}
	made := m.Targets[i].recipe
	if total := m.Targets[i].total; total != nil {
		made = total.row
	}
	for _, column := range m.blamed(why, made.columns()) {
		fault.Columns = append(fault.Columns, m.Columns[column])
	}
	return fault
}

// whenAbsent reads the value that a field gets once its code has left the list.
func (t *Target) whenAbsent(text *string) (*Input, error) {
	if text == nil {
		return nil, nil
	}
	v, err := t.Parse(source.Cell{Text: *text})
	input := Input{Value: v}
	switch {
	case err != nil:
	case v == "":
		input, err = t.empty()
	case t.Link != nil || t.Unique:
		err = report.Say("convert.absent_only_empty")
	}
	if err != nil {
		return nil, report.Say("convert.bad_when_absent").With("field", t.def.Name).Because(err)
	}
	return &input, nil
}

// WhenAbsent gives the inputs of a code that has left the list, or nil when no target has a value for that.
func (m *Mapping) WhenAbsent() []Input {
	if !slices.ContainsFunc(m.Targets, func(t Target) bool { return t.absent != nil }) {
		return nil
	}
	inputs := make([]Input, len(m.Targets))
	for i, t := range m.Targets {
		if inputs[i].Absent = true; t.absent != nil {
			inputs[i] = *t.absent
		}
	}
	return inputs
}
