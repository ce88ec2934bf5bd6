package convert

import (
	"strings"
	"time"

	"nesso/engine/internal/crm"
	"nesso/engine/internal/source"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// ErrUnjudged is for a row of which an expression cannot tell whether to keep it.
var ErrUnjudged = report.Say("convert.unjudged")

// Filter is an only that is tied to a mapping's columns. A nil one keeps every row.
type Filter struct {
	// test is nil for the form that has a column and a text.
	test         *computed
	column       int
	name, equals string
}

// CompileFilter gives an integration's filter alone, with the columns that its cells follow.
func CompileFilter(in rule.Integration, settings crm.Settings, now time.Time) (*Filter, []string, error) {
	l, err := newLocale(in, settings)
	if err != nil {
		return nil, nil, err
	}
	c := compiler{Mapping: &Mapping{locale: l, today: now.In(l.zone)}}
	filter, err := c.filter(in.Only)
	return filter, c.Columns, err
}

func (c compiler) filter(only *rule.Only) (*Filter, error) {
	switch {
	case only == nil:
		return nil, nil
	case only.Expression == "":
		return &Filter{column: c.column(only.Column), name: only.Column, equals: strings.TrimSpace(only.Equals)}, nil
	}
	test, err := c.computed(only.Expression)
	if err != nil {
		return nil, report.Say("rule.only.mistake").Because(err)
	}
	return &Filter{test: test}, nil
}

// Keeps says whether a row passes. With an error, which is a report.Message, nobody can tell.
func (f *Filter) Keeps(cells []source.Cell) (bool, error) {
	if f == nil {
		return true, nil
	}
	if f.test != nil {
		v, err := f.test.Run(cells)
		if err != nil {
			return false, ErrUnjudged.Because(err)
		}
		return v.Yes, nil
	}
	cell := cells[f.column]
	text := strings.TrimSpace(cell.Text)
	if SheetError(text) && !SheetError(f.equals) {
		return false, report.Say("row.sheet_error").With("column", f.name).With("value", text)
	}
	earlier := strings.TrimSpace(cell.Earlier) // a filter may ask for NULL, or for the 12 that is shown as C0012
	return strings.EqualFold(text, f.equals) || earlier != "" && strings.EqualFold(earlier, f.equals), nil
}

// UnjudgedFault names the columns in which a row that got ErrUnjudged or ErrUntotalled can be mended.
func (m *Mapping) UnjudgedFault(why report.Message) report.Fault {
	if why.Code == ErrUntotalled.Code {
		return m.untotalledFault(why)
	}
	fault := report.Fault{Columns: []string{}}
	if m.Only != nil && m.Only.test != nil {
		for _, column := range m.blamed(why, m.Only.test.columns) {
			fault.Columns = append(fault.Columns, m.Columns[column])
		}
	}
	return fault
}
