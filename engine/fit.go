package engine

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"nesso/engine/internal/config"
	"nesso/engine/internal/convert"
	"nesso/engine/internal/crm"
	"nesso/engine/internal/fit"
	"nesso/engine/internal/suggest"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// FitMapping converts every row of an input as a run would, and counts what fails. It reads no record.
// A mapping row that cannot be tried has its own error, and does not keep the others from being tried.
func (e *Engine) FitMapping(ctx context.Context, in rule.Integration, input *Input) (report.Fit, error) {
	schema, err := config.RecentSchema(ctx, e.data)
	if err != nil {
		return report.Fit{}, err
	}
	fields := make([]report.FieldFit, len(in.Mapping))
	for i, row := range in.Mapping {
		if row.Field != "" {
			fields[i].Err = input.lacks(row.Columns())
		}
	}
	mapping, places, err := e.compileSound(in, fields, schema)
	if err != nil {
		// An error that no row escapes, such as an entity that is not prepared, is then each row's own.
		for i, row := range in.Mapping {
			if row.Field != "" && fields[i].Err == nil {
				_, fields[i].Err = e.compileAlone(row, in, schema)
			}
		}
		mapping, places, err = e.compileSound(in, fields, schema)
	}
	if err != nil {
		return report.Fit{Fields: fields}, err
	}
	found, err := input.fit(ctx, in, mapping, fit.EveryTarget)
	for target, at := range places {
		fields[at] = found.Fields[target]
	}
	found.Fields = fields
	return found, err
}

// compileSound compiles the mapping rows that have a field and no error, and gives each target's place among them all.
func (e *Engine) compileSound(in rule.Integration, fields []report.FieldFit, schema *crm.Schema) (_ *convert.Mapping, places []int, err error) {
	var rows []rule.MappingRow
	for i, row := range in.Mapping {
		if row.Field != "" && fields[i].Err == nil {
			rows, places = append(rows, row), append(places, i)
		}
	}
	mapping, err := e.compileRows(in, rows, schema)
	return mapping, places, err
}

// FitRow is FitMapping for one mapping row, which need not be among the integration's.
func (e *Engine) FitRow(ctx context.Context, in rule.Integration, row rule.MappingRow, input *Input) (report.Fit, error) {
	mapping, err := e.compileFor(ctx, in, row, input)
	if err != nil {
		return report.Fit{}, err
	}
	return input.fit(ctx, in, mapping, fit.FirstTarget)
}

func (e *Engine) compileFor(ctx context.Context, in rule.Integration, row rule.MappingRow, input *Input) (*convert.Mapping, error) {
	schema, err := config.RecentSchema(ctx, e.data)
	if err = cmp.Or(err, input.lacks(row.Columns())); err != nil {
		return nil, err
	}
	return e.compileAround(row, in, schema)
}

func (i *Input) fit(ctx context.Context, in rule.Integration, mapping *convert.Mapping, targets fit.Targets) (report.Fit, error) {
	found, err := fit.Count(mapping, len(in.Identity), targets, i.rows(ctx, mapping.Columns))
	if found.Whole = i.whole != nil; found.Whole {
		found.Untried += i.whole.Flawed
	}
	return found, err
}

// Values lists the different values that reach a mapping row's value map, or would reach one at the end of its
// transform, in the rows that the filter keeps. The commonest come first.
func (e *Engine) Values(ctx context.Context, in rule.Integration, row rule.MappingRow, input *Input) ([]report.Value, error) {
	valueMap, err := row.Transform.ValueMap()
	if err != nil {
		return nil, err
	}
	before, _ := valueMap.Before.Steps() // ValueMap has read them
	row.Transform, row.Total, row.Only, row.WhenAbsent = valueMap.Before.Then(valueMap.After), "", nil, nil
	mapping, err := e.compileFor(ctx, in, row, input)
	if err != nil {
		return nil, err
	}
	values, err := fit.Values(mapping, len(before), input.rows(ctx, mapping.Columns))
	if err != nil {
		return nil, err
	}
	var labelled []report.Field
	for _, lang := range []report.Language{report.Italian, report.English} {
		fields, err := e.Fields(ctx, in.Entity, lang)
		if err != nil {
			return nil, err
		}
		labelled = append(labelled, slices.DeleteFunc(fields, func(field report.Field) bool { return field.Name != row.Field })...)
	}
	options := suggest.OptionsOf(labelled...)
	for i, value := range values {
		if value.Refused {
			values[i].Proposed = options.For(value.Text)
		}
	}
	slices.SortFunc(values, func(a, b report.Value) int {
		return cmp.Or(cmp.Compare(b.Rows, a.Rows), strings.Compare(a.Text, b.Text))
	})
	return values, nil
}
