package mend

import (
	"regexp"
	"slices"
	"strings"

	"nesso/engine/internal/source"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// renameColumn has an integration read another column wherever it read one. Keys are made of cells and not of
// their column's name, so they stay as they are.
func renameColumn(in *rule.Integration, from, to string) error {
	reads := columnsOf(*in)
	switch had, has := source.FindColumn(reads, from) >= 0, source.FindColumn(reads, to) >= 0; {
	case !had && has:
		return nil
	case !had:
		return report.Say("mend.no_column").With("column", from)
	case has:
		return report.Say("mend.column_in_use").With("column", to)
	}
	r := renaming{from, to}
	in.Identity, in.WriteFields, in.Only = slices.Clone(in.Identity), slices.Clone(in.WriteFields), r.filter(in.Only)
	r.name(&in.EspoID)
	for i := range in.Identity {
		r.name(&in.Identity[i])
	}
	for i, name := range in.WriteFields {
		if rowOf(*in, name) < 0 {
			r.name(&in.WriteFields[i])
		}
	}
	if in.Visibility != nil {
		in.Visibility = new(*in.Visibility)
		r.name(&in.Visibility.TeamColumn)
		r.name(&in.Visibility.UserColumn)
	}
	in.Mapping = slices.DeleteFunc(in.Mapping, func(row rule.MappingRow) bool { return row.Field == "" && source.SameColumn(row.Column, to) })
	for i := range in.Mapping {
		row := &in.Mapping[i]
		r.name(&row.Column)
		row.Value, row.Only = r.expression(row.Value), r.filter(row.Only)
		row.Transform = rule.Transform(r.within(string(row.Transform), func(text string) []string {
			return rule.MappingRow{Transform: rule.Transform(text)}.Columns()
		}))
	}
	if source.FindColumn(columnsOf(*in), from) >= 0 {
		return report.Say("mend.by_hand").With("column", from)
	}
	return nil
}

// columnsOf lists the columns that an integration reads.
func columnsOf(in rule.Integration) []string {
	columns := slices.Concat([]string(in.Identity), in.Only.Columns(), []string{in.EspoID})
	for _, row := range in.Mapping {
		if row.Field != "" {
			columns = append(columns, row.Columns()...)
		}
	}
	if v := in.Visibility; v != nil {
		columns = append(columns, v.TeamColumn, v.UserColumn)
	}
	return slices.DeleteFunc(columns, func(column string) bool { return column == "" })
}

type renaming struct{ from, to string }

func (r renaming) name(column *string) {
	if source.SameColumn(*column, r.from) {
		*column = r.to
	}
}

func (r renaming) filter(only *rule.Only) *rule.Only {
	if only != nil {
		only = new(*only)
		r.name(&only.Column)
		only.Expression = r.expression(only.Expression)
	}
	return only
}

func (r renaming) expression(e rule.Expression) rule.Expression {
	return rule.Expression(r.within(string(e), func(text string) []string { return rule.Expression(text).Columns() }))
}

// word matches a quoted text or a bare word.
var word = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|'[^']*'|“[^”]*”|[^\s,()"'|=]+`)

// within renames the column in a transform or an expression. The same word may be a plain text there, so each
// place is tried with a name of its own, to see whether it is read as a column.
func (r renaming) within(text string, reads func(string) []string) string {
	const trial = "nesso trial column"
	for _, at := range slices.Backward(word.FindAllStringIndex(text, -1)) {
		before, after := text[:at[0]], text[at[1]:]
		if source.SameColumn(strings.Trim(text[at[0]:at[1]], `"'“”`), r.from) && slices.Contains(reads(before+quote(trial)+after), trial) {
			text = before + quote(r.to) + after
		}
	}
	return text
}
