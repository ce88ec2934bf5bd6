package outbound

import (
	"cmp"
	"maps"
	"slices"

	"nesso/engine/internal/convert"
	"nesso/engine/internal/crm"
	"nesso/engine/internal/espo"
	"nesso/engine/internal/source"
	"nesso/engine/internal/work"
	"nesso/engine/report"
	"nesso/engine/rule"
)

const keyColumn = "key"

// shape is an integration checked against an Espo: what to select, and how a record becomes cells and a body.
type shape struct {
	entity, keyField string
	// keyPrefix is empty unless the integration sends another's records only.
	keyPrefix string
	// onlyNew is true with new_for.
	onlyNew bool
	// columns follow the mapping, and read the names that the filter and the joins read.
	columns, read []column
	outgoing      *convert.Outgoing
	// file is nil unless the records go into one.
	file      *csvFile
	asJSON    bool
	portal    portal
	query     espo.Query
	withdrawn func(crm.Record) bool
}

func newShape(t Transfer) (*shape, error) {
	in, toFile := work.WithoutUnmapped(t.Integration), t.Connection.Has(rule.FolderPath, rule.ServerPath)
	s := &shape{entity: in.Entity, portal: newPortal(in.Portal), onlyNew: in.NewFor != "", asJSON: t.Connection.Has(rule.TargetURL)}
	entity := t.Schema.EntityOf(in)
	if s.onlyNew {
		entity = t.Schema.Lent(in.Entity, in.NewFor)
	}
	err := s.checkReadable(entity)
	if err != nil {
		return nil, err
	}
	s.keyField, s.withdrawn = entity.KeyField(), entity.Withdrawn
	if s.outgoing, err = convert.CompileOutgoing(in, t.Schema.Settings, t.Started, toFile); err != nil {
		return nil, err
	}
	if err := s.mapColumns(entity, in.Mapping); err != nil {
		return nil, err
	}
	if toFile {
		if s.file, err = newCSVFile(t.Connection, columnsOf(in), s.outgoing.Separator()); err != nil {
			return nil, err
		}
	}
	s.buildQuery(entity, in)
	return s, nil
}

func (s *shape) buildQuery(entity *crm.Entity, in rule.Integration) {
	selected := []string{"id", modifiedAt, s.keyField}
	for _, column := range slices.Concat(s.columns, s.read) {
		selected = append(selected, column.attributes...)
	}
	if s.portal.enabled {
		selected = append(selected, teamsNames)
	}
	if canRead(entity, "name") {
		selected = append(selected, "name")
	}
	switch {
	case s.onlyNew:
		selected = append(selected, entity.WithdrawnBy()...)
		s.query = s.query.And(espo.IsNull(s.keyField))
	case in.KeyOf != "":
		s.keyPrefix = in.KeyPrefix()
		s.query = s.query.And(espo.StartsWith(s.keyField, s.keyPrefix))
	}
	s.query.Select = slices.Compact(slices.Sorted(slices.Values(selected)))
}

func (s *shape) checkReadable(entity *crm.Entity) error {
	var problem report.Message
	switch {
	case crm.OffLimits(s.entity):
		problem = report.Say("outbound.off_limits")
	case entity == nil || !entity.CanRead || !canRead(entity, entity.KeyField()):
		problem = report.Say("outbound.not_prepared")
	case !canRead(entity, modifiedAt):
		problem = report.Say("outbound.no_modified_at")
	case s.portal.team != "" && !canRead(entity, "teams"):
		problem = report.Say("outbound.no_teams")
	default:
		return nil
	}
	return problem.With("entity", s.entity)
}

func canRead(entity *crm.Entity, name string) bool {
	field := entity.Fields[name]
	return field != nil && !field.NoRead && !field.Disabled
}

func (s *shape) mapColumns(entity *crm.Entity, mapping []rule.MappingRow) error {
	taken := map[string]bool{keyColumn: true}
	for _, row := range mapping {
		name := cmp.Or(row.Column, row.Field)
		if taken[name] {
			return report.Say("outbound.column_twice").With("column", name)
		}
		column, err := newColumn(entity, row.Field)
		if err != nil {
			return err
		}
		column.name, taken[name] = name, true
		s.columns = append(s.columns, column)
	}
	for _, name := range s.outgoing.Columns {
		column, err := s.columnNamed(entity, name)
		if err != nil {
			return err
		}
		s.read = append(s.read, column)
	}
	return nil
}

// columnNamed finds what a filter or a join reads: a column of the mapping before its transform, or else any field.
func (s *shape) columnNamed(entity *crm.Entity, name string) (column, error) {
	if at := slices.IndexFunc(s.columns, func(c column) bool { return source.SameColumn(c.name, name) }); at >= 0 {
		return s.columns[at], nil
	}
	fields := slices.Sorted(maps.Keys(entity.Fields))
	if at := source.FindColumn(fields, name); at >= 0 && entity.Fields[name] == nil {
		name = fields[at]
	}
	if entity.Fields[name] == nil && linkOwning(entity, name) == nil && name != "id" {
		return column{}, report.Say("outbound.unknown_name").With("entity", entity.Name).With("column", name)
	}
	return newColumn(entity, name)
}

// lacks is true when a list has left out an attribute of some columns.
func lacks(record crm.Record, columns []column) bool {
	return slices.ContainsFunc(columns, func(c column) bool {
		return slices.ContainsFunc(c.attributes, func(attribute string) bool { return !record.Has(attribute) })
	})
}

func (s *shape) cells(columns []column, record crm.Record) []source.Cell {
	cells := make([]source.Cell, len(columns))
	for i, column := range columns {
		cells[i] = s.outgoing.Cell(column.flat(record))
	}
	return cells
}

// fill gives an item its cells and its body, which has the key first and then the columns in the mapping's order.
func (s *shape) fill(item *Item, record crm.Record) error {
	members := []member{{keyColumn, clean(nil)}}
	if item.Key != "" {
		members[0].value = encode(item.Key)
	}
	read := s.cells(s.read, record)
	item.Cells = s.cells(s.columns, record)
	for i, column := range s.columns {
		cell, err := s.outgoing.Transform(i, item.Cells[i], read)
		if err != nil {
			return report.Explain(err).With("column", column.name)
		}
		if s.file != nil {
			if err := s.file.holds(column.name, cell.Text); err != nil {
				return err
			}
		}
		value := column.value(record)
		if cell != item.Cells[i] {
			value = encode(cell.Text)
		} else if s.asJSON {
			cell = source.Cell{Text: textOf(value)}
		}
		item.Cells[i], members = cell, append(members, member{column.name, value})
	}
	if s.asJSON {
		item.Body = object(members)
	}
	return nil
}
