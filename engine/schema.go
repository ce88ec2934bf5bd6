package engine

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"nesso/engine/internal/convert"
	"nesso/engine/internal/crm"
	"nesso/engine/report"
)

// schemaCache spares the forms a download for each keystroke. A run always asks Espo afresh.
type schemaCache struct {
	mutex  sync.Mutex
	espo   string
	schema *crm.Schema
	until  time.Time
}

const schemaLifetime = 30 * time.Second

func (c *schemaCache) keep(espoID string, schema *crm.Schema, now time.Time) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.espo, c.schema, c.until = espoID, schema, now.Add(schemaLifetime)
}

func (c *schemaCache) find(espoID string, now time.Time) *crm.Schema {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.espo != espoID || !now.Before(c.until) {
		return nil
	}
	return c.schema
}

func (e *Engine) recentSchema(ctx context.Context) (*crm.Schema, error) {
	s, err := e.setup(ctx)
	if err != nil {
		return nil, err
	}
	if schema := e.schemas.find(s.link.id(), e.now()); schema != nil {
		return schema, nil
	}
	client, err := e.client(s)
	if err != nil {
		return nil, err
	}
	schema, err := client.Schema(ctx)
	if err == nil {
		e.schemas.keep(s.link.id(), schema, e.now())
	}
	return schema, err
}

// Entities lists the entities that an integration can target.
func (e *Engine) Entities(ctx context.Context, lang report.Language) ([]report.Entity, error) {
	schema, err := e.recentSchema(ctx)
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
	schema, err := e.recentSchema(ctx)
	if err != nil {
		return nil, err
	}
	return convert.Mappable(schema, entity, lang)
}
