package person

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"nesso/engine/report"
)

// entityDefs is the part of Espo's metadata that tells how a field is spelled.
type entityDefs struct {
	Fields map[string]struct{ Type string }
	Links  map[string]struct{ Entity string }
}

// defs asks again for an entity that it has not met, since an administrator may have added it since.
func (c *Client) defs(ctx context.Context, entity string) (entityDefs, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if defs, known := c.entities[entity]; known {
		return defs, nil
	}
	var metadata struct{ EntityDefs map[string]entityDefs }
	err := c.Call(ctx, http.MethodGet, "Metadata", nil, &metadata)
	c.entities = metadata.EntityDefs
	return c.entities[entity], err
}

func (d entityDefs) shownAttribute(field string) string {
	switch d.Fields[field].Type {
	case "link":
		return field + "Name"
	case "linkMultiple":
		return field + "Names"
	}
	return field
}

// text spells a JSON value as a page would show it.
func text(value any) string {
	var parts []string
	switch value := value.(type) {
	case nil:
	case []any:
		for _, item := range value {
			parts = append(parts, text(item))
		}
	case map[string]any:
		for _, id := range slices.Sorted(maps.Keys(value)) {
			parts = append(parts, text(value[id]))
		}
	default:
		return fmt.Sprint(value)
	}
	return strings.Join(parts, ", ")
}

// attributes turns what a person typed into what Espo's pages would send.
func (c *Client) attributes(ctx context.Context, entity string, values map[string]string) (map[string]any, error) {
	defs, err := c.defs(ctx, entity)
	if err != nil {
		return nil, err
	}
	body := map[string]any{}
	for field, typed := range values {
		switch kind := defs.Fields[field].Type; kind {
		case "link":
			body[field+"Id"], err = c.idOf(ctx, defs.Links[field].Entity, typed)
		case "linkMultiple":
			body[field+"Ids"], err = c.idsOf(ctx, defs.Links[field].Entity, typed)
		default:
			if body[field], err = plainValue(kind, typed); err != nil {
				err = report.Say("app.person_bad_value").With("field", field)
			}
		}
		if err != nil {
			return nil, err
		}
	}
	return body, nil
}

func plainValue(kind, typed string) (any, error) {
	switch {
	case kind == "multiEnum" || kind == "checklist" || kind == "array":
		return items(typed), nil
	case typed == "":
		return nil, nil
	case kind == "bool":
		return strconv.ParseBool(typed)
	case kind == "int":
		return strconv.Atoi(typed)
	case kind == "float" || kind == "currency":
		return strconv.ParseFloat(strings.Replace(typed, ",", ".", 1), 64)
	}
	return typed, nil
}

func items(typed string) []string {
	list := []string{}
	for item := range strings.SplitSeq(typed, ",") {
		if item = strings.TrimSpace(item); item != "" {
			list = append(list, item)
		}
	}
	return list
}

// idOf gives nil for no name.
func (c *Client) idOf(ctx context.Context, entity, name string) (*string, error) {
	if name == "" {
		return nil, nil
	}
	found, err := c.Find(ctx, entity, "name", name)
	if err != nil {
		return nil, err
	}
	if len(found) != 1 {
		return nil, report.Say("app.person_no_such_name").With("name", name).Num("found", len(found))
	}
	return &found[0].ID, nil
}

func (c *Client) idsOf(ctx context.Context, entity, names string) ([]string, error) {
	ids := []string{}
	for _, name := range items(names) {
		id, err := c.idOf(ctx, entity, name)
		if err != nil {
			return nil, err
		}
		ids = append(ids, *id)
	}
	return ids, nil
}
