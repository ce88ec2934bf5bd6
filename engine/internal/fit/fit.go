// Package fit tries a mapping on rows with the conversion of a run, and counts how they fare. It does no I/O.
package fit

import (
	"iter"
	"slices"
	"strings"

	"nesso/engine/internal/convert"
	"nesso/engine/internal/plan"
	"nesso/engine/internal/source"
	"nesso/engine/report"
)

// Rows have cells that follow a mapping's columns.
type Rows = iter.Seq2[source.Row, error]

// Targets says which of a mapping's targets are tried.
type Targets bool

// The choices of targets.
const (
	EveryTarget Targets = false
	FirstTarget Targets = true
)

type counter struct {
	report.Fit
	mapping *convert.Mapping
	targets Targets
	// columns has the place of each target's own column, or -1.
	columns []int

	identityColumns int
	groups          []*group
	byIdentity      map[string]*group
}

// group is the rows of one identity, under a mapping with totals. totals is nil once one of them has failed.
type group struct {
	line   int
	totals *convert.Group
}

// Count gives a Fit whose Fields follow the mapping's targets, even with an error.
func Count(mapping *convert.Mapping, identityColumns int, targets Targets, rows Rows) (report.Fit, error) {
	c := &counter{mapping: mapping, targets: targets, identityColumns: identityColumns, byIdentity: map[string]*group{}}
	c.Fields, c.ByCode = make([]report.FieldFit, len(mapping.Targets)), mapping.HasTotals()
	if targets == FirstTarget {
		_, c.ByCode = mapping.Targets[0].TotalColumn()
	}
	for _, target := range mapping.Targets {
		c.columns = append(c.columns, source.FindColumn(mapping.Columns, target.Column))
	}
	for row, err := range rows {
		if err != nil {
			return c.Fit, err
		}
		switch keeps, err := mapping.Only.Keeps(row.Cells); {
		case err != nil, keeps && c.lacksCode(row):
			c.Untried++
		case keeps && c.ByCode:
			c.gather(row)
		case keeps:
			c.Rows++
			c.convert(row)
		}
	}
	for _, g := range c.groups {
		if g.totals != nil {
			c.convert(source.Row{Line: g.line, Cells: g.totals.Cells(identityColumns)})
		}
	}
	return c.Fit, nil
}

func (c *counter) lacksCode(row source.Row) bool {
	return c.targets == EveryTarget && c.identityColumns > 0 && plan.Identity(row.Cells[:c.identityColumns]) == ""
}

func (c *counter) gather(row source.Row) {
	identity := plan.Identity(row.Cells[:c.identityColumns])
	g := c.byIdentity[identity]
	if g == nil {
		g = &group{row.Line, c.mapping.NewGroup()}
		c.byIdentity[identity], c.groups, c.Rows = g, append(c.groups, g), c.Rows+1
	}
	if g.totals == nil {
		return
	}
	if err := g.totals.Add(row.Cells, row.Line); err != nil {
		why := report.Explain(err)
		g.totals, c.Failed = nil, c.Failed+1
		c.fail(slices.IndexFunc(c.mapping.Targets, func(t convert.Target) bool { return t.Name() == why.Args["field"] }), row, why)
	}
}

func (c *counter) convert(row source.Row) {
	var inputs []convert.Input
	var problems []convert.Problem
	if c.targets == EveryTarget {
		inputs, _, problems = c.mapping.Convert(row.Cells)
	} else if input, err := c.mapping.ConvertOne(0, row.Cells); err != nil {
		problems = []convert.Problem{{Message: report.Explain(err)}}
	} else {
		inputs = []convert.Input{input}
	}
	if len(problems) > 0 {
		c.Failed++
	}
	for i, problem := range problems {
		if !slices.ContainsFunc(problems[:i], func(earlier convert.Problem) bool { return earlier.Target == problem.Target }) {
			c.fail(problem.Target, row, problem.Message)
		}
	}
	for i, input := range inputs {
		switch field := &c.Fields[i]; {
		case input.Value != "" && field.First == "":
			field.First = strings.Clone(string(input.Value))
		case input == convert.Input{} && c.isEmptied(i, row):
			if field.Emptied++; field.Emptied == 1 && field.Failed == 0 {
				field.Line, field.Cell = row.Line, c.cell(i, row)
			}
		}
	}
}

// isEmptied is asked of a target whose value is empty.
func (c *counter) isEmptied(target int, row source.Row) bool {
	t := &c.mapping.Targets[target]
	if !t.HasSteps() {
		return false
	}
	text, ok := t.TextAfter(0, row.Cells)
	return ok && text != ""
}

func (c *counter) fail(target int, row source.Row, why report.Message) {
	field := &c.Fields[target]
	if field.Failed++; field.Failed == 1 {
		field.Line, field.Cell, field.Why = row.Line, c.cell(target, row), why
	}
}

func (c *counter) cell(target int, row source.Row) string {
	if column := c.columns[target]; column >= 0 {
		return strings.Clone(strings.TrimSpace(row.Cells[column].Text))
	}
	return ""
}
