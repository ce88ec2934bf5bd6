package outbound

import (
	"cmp"
	"slices"

	"nesso/engine/internal/crm"
	"nesso/engine/internal/espo"
	"nesso/engine/report"
	"nesso/engine/rule"
)

const keyColumn = "key"

// shape is an integration checked against an Espo: what to select, and how a record becomes a body.
type shape struct {
	entity, keyField string
	// keyPrefix is empty unless the integration sends another's records only.
	keyPrefix string
	columns   []column
	portal    portal
	query     espo.Query
	withdrawn func(crm.Record) bool
}

func newShape(integration rule.Integration, schema *crm.Schema) (*shape, error) {
	s := &shape{entity: integration.Entity, portal: newPortal(integration.Portal)}
	entity, err := s.readable(schema.EntityOf(integration))
	if err != nil {
		return nil, err
	}
	s.keyField, s.withdrawn = entity.KeyField(), entity.Withdrawn
	if err := s.mapColumns(entity, integration.Mapping); err != nil {
		return nil, err
	}
	selected := []string{"id", modifiedAt, s.keyField}
	for _, column := range s.columns {
		selected = append(selected, column.attributes...)
	}
	if s.portal.enabled {
		selected = append(selected, teamsNames)
	}
	s.query.Select = slices.Compact(slices.Sorted(slices.Values(selected)))
	if integration.KeyOf != "" {
		s.keyPrefix = integration.KeyPrefix()
		s.query = s.query.And(espo.StartsWith(s.keyField, s.keyPrefix))
	}
	return s, nil
}

func (s *shape) readable(entity *crm.Entity) (*crm.Entity, error) {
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
		return entity, nil
	}
	return nil, problem.With("entity", s.entity)
}

func canRead(entity *crm.Entity, name string) bool {
	field := entity.Fields[name]
	return field != nil && !field.NoRead && !field.Disabled
}

func (s *shape) mapColumns(entity *crm.Entity, mapping []rule.MappingRow) error {
	taken := map[string]bool{keyColumn: true}
	for _, row := range mapping {
		name := cmp.Or(row.Column, row.Field)
		switch {
		case row.Field == "":
			continue
		case taken[name]:
			return report.Say("outbound.column_twice").With("column", name)
		case row.Transform != "":
			return report.Say("outbound.transform").With("column", name)
		}
		column, err := newColumn(entity, row.Field)
		if err != nil {
			return err
		}
		column.name, taken[name] = name, true
		s.columns = append(s.columns, column)
	}
	return nil
}

// incomplete is true when a list has left out an attribute.
func (s *shape) incomplete(record crm.Record) bool {
	for _, column := range s.columns {
		for _, attribute := range column.attributes {
			if !record.Has(attribute) {
				return true
			}
		}
	}
	return false
}

// body has the key first, then the columns in the mapping's order.
func (s *shape) body(key string, record crm.Record) []byte {
	members := []member{{keyColumn, encode(key)}}
	for _, column := range s.columns {
		members = append(members, member{column.name, column.value(record)})
	}
	return object(members)
}
