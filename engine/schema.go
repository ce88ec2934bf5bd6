package engine

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"nesso/engine/internal/config"
	"nesso/engine/internal/convert"
	"nesso/engine/internal/crm"
	"nesso/engine/report"
)

// Entities lists the entities that an integration can target.
func (e *Engine) Entities(ctx context.Context, lang report.Language) ([]report.Entity, error) {
	schema, err := config.RecentSchema(ctx, e.data)
	if err != nil {
		return nil, err
	}
	var entities []report.Entity
	for _, entity := range schema.Entities {
		if !convert.Targetable(entity) || !entity.CanRead {
			continue
		}
		status := entity.StatusField
		if own := entity.Own(crm.StatusField); entity.Fields[own] != nil {
			status = own
		}
		entities = append(entities, report.Entity{
			Name: entity.Name, Label: cmp.Or(entity.Labels[lang], entity.Name),
			Prepared: entity.Fields[entity.Own(crm.KeyField)] != nil, StatusField: status,
		})
	}
	slices.SortFunc(entities, func(a, b report.Entity) int { return strings.Compare(a.Name, b.Name) })
	return entities, nil
}

// Fields lists the fields of an entity that a column can be mapped to.
func (e *Engine) Fields(ctx context.Context, entity string, lang report.Language) ([]report.Field, error) {
	schema, err := config.RecentSchema(ctx, e.data)
	if err != nil {
		return nil, err
	}
	fields, err := convert.Mappable(schema, entity, lang)
	for i, field := range fields {
		fields[i] = field.In(lang)
	}
	return fields, err
}

// FieldsToSend lists the fields of an entity that an outbound integration can send.
func (e *Engine) FieldsToSend(ctx context.Context, entity string, lang report.Language) ([]report.Field, error) {
	schema, err := config.RecentSchema(ctx, e.data)
	if err != nil {
		return nil, err
	}
	return convert.Sendable(schema, entity, lang)
}
