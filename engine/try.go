package engine

import (
	"context"
	"slices"

	"nesso/engine/internal/config"
	"nesso/engine/internal/convert"
	"nesso/engine/internal/crm"
	"nesso/engine/internal/plan"
	"nesso/engine/internal/source"
	"nesso/engine/internal/work"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// TryRows gives what Espo would get from one mapping row for a sample's first rows, or why they would be rejected.
// It takes those that the integration's filter keeps, if it keeps any.
func (e *Engine) TryRows(ctx context.Context, in rule.Integration, row rule.MappingRow, sample report.Sample, most int) ([]report.Tried, error) {
	schema, err := config.RecentSchema(ctx, e.data)
	if err != nil || row.Field == "" || len(sample.Rows) == 0 {
		return nil, err
	}
	if err := source.SampleLacks(sample, slices.Concat(row.Value.Columns(), row.Only.Columns())); err != nil {
		return nil, err
	}
	mapping, err := e.compileAround(row, in, schema)
	if err != nil {
		return nil, err
	}
	rows := source.SampleRows(sample, mapping.Columns)
	kept := slices.DeleteFunc(slices.Clone(rows), func(cells []source.Cell) bool { keeps, _ := mapping.Only.Keeps(cells); return !keeps })
	if len(kept) > 0 {
		rows = kept
	}
	if row.Total != "" {
		return tryTotals(mapping, rows, len(in.Identity), most), nil
	}
	tried := make([]report.Tried, min(most, len(rows)))
	for i := range tried {
		input, err := mapping.ConvertOne(0, rows[i])
		tried[i] = report.Tried{Key: plan.Identity(rows[i][:min(len(in.Identity), len(rows[i]))]), Value: string(input.Value), Err: err}
	}
	return tried, nil
}

// tryTotals gives the first target's total for the first few identities of some rows.
func tryTotals(mapping *convert.Mapping, rows [][]source.Cell, identityColumns, most int) (tried []report.Tried) {
	var groups []*convert.Group
	for n, cells := range rows {
		key := plan.Identity(cells[:identityColumns])
		i := slices.IndexFunc(tried, func(one report.Tried) bool { return one.Key == key })
		if i < 0 && len(tried) < most {
			i, tried, groups = len(tried), append(tried, report.Tried{Key: key}), append(groups, mapping.NewGroup())
		}
		if i >= 0 && tried[i].Err == nil {
			tried[i].Err = groups[i].Add(cells, n+1)
		}
	}
	for i, group := range groups {
		if tried[i].Err == nil {
			input, err := mapping.ConvertOne(0, group.Cells(identityColumns))
			tried[i].Value, tried[i].Err = string(input.Value), err
		}
	}
	return tried
}

// compileAround makes a row the first target. Some fields are only written beside another, so the whole mapping
// is tried before the row alone.
func (e *Engine) compileAround(row rule.MappingRow, in rule.Integration, schema *crm.Schema) (*convert.Mapping, error) {
	others := slices.DeleteFunc(work.WithoutUnmapped(in).Mapping, func(other rule.MappingRow) bool {
		// A total is not to be blamed for the other fields' cells.
		return other.Field == row.Field || row.Total != "" && other.Field != row.Field+"Currency"
	})
	if mapping, err := e.compileRows(in, append([]rule.MappingRow{row}, others...), schema); err == nil {
		return mapping, nil
	}
	return e.compileAlone(row, in, schema)
}

// compileAlone leaves out the other mapping rows, but for the account without which a contact has no title.
func (e *Engine) compileAlone(row rule.MappingRow, in rule.Integration, schema *crm.Schema) (*convert.Mapping, error) {
	rows := []rule.MappingRow{row}
	for _, other := range in.Mapping {
		if row.Field == "title" && (other.Field == "account" || other.Field == "accounts") {
			rows = append(rows, other)
		}
	}
	return e.compileRows(in, rows, schema)
}

// compileRows compiles some mapping rows in place of an integration's own, without the rules that name fields.
func (e *Engine) compileRows(in rule.Integration, rows []rule.MappingRow, schema *crm.Schema) (*convert.Mapping, error) {
	in.Mapping, in.MatchBy, in.WriteFields, in.Visibility = rows, nil, nil, nil
	if in.Only.Mistake() != nil {
		in.Only = nil
	}
	return convert.Compile(in, schema, e.data.Now())
}

// TryFilter counts the rows of an input that the integration's only keeps.
func (e *Engine) TryFilter(ctx context.Context, in rule.Integration, input *Input) (filtered report.Filtered, err error) {
	if err := in.Only.Mistake(); err != nil {
		return filtered, err
	}
	if err := input.lacks(in.Only.Columns()); err != nil {
		return filtered, err
	}
	// A filter can be tried before Espo is connected, in this computer's time zone.
	settings := crm.Settings{Zone: e.data.Now().Location()}
	if schema, err := config.RecentSchema(ctx, e.data); err == nil {
		settings = schema.Settings
	}
	filter, columns, err := convert.CompileFilter(in, settings, e.data.Now())
	if err != nil {
		return filtered, err
	}
	for row, err := range input.rows(ctx, columns) {
		if err != nil {
			return filtered, err
		}
		filtered.Rows++
		switch keeps, err := filter.Keeps(row.Cells); {
		case err != nil:
			if filtered.Unjudged++; filtered.Unjudged == 1 {
				filtered.Why = report.Explain(err)
			}
		case keeps:
			filtered.Kept++
		}
	}
	return filtered, nil
}
