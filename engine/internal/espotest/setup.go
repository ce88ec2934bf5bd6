package espotest

import (
	"context"
	"maps"
	"net/http"

	"nesso/engine/internal/crm"
)

// AddTeam gives the id of the team of that name, and makes it if there is none. Like the other things
// that are added here it stays, for other tests to share.
func (c *CRM) AddTeam(name string) string {
	c.t.Helper()
	return c.ensure("Team", "name", name, Values{})
}

// AddUser gives the id of the regular user of that user name, and makes it if there is none.
func (c *CRM) AddUser(userName, firstName, lastName string) string {
	c.t.Helper()
	return c.ensure("User", "userName", userName, Values{"type": "regular", "firstName": firstName, "lastName": lastName})
}

func (c *CRM) ensure(entity, attribute, value string, values Values) string {
	c.t.Helper()
	defer c.lock()()
	if found := c.Find(entity, attribute, value); len(found) > 0 {
		return found[0].ID()
	}
	values[attribute] = value
	id, err := c.Client.Create(c.t.Context(), entity, values.Record())
	c.must(err)
	return id
}

// AddField adds a field unless it is there, and gives the name that Espo gave it: qty becomes cQty on
// Account. defs has the type and the field manager's other parameters.
func (c *CRM) AddField(entity, name string, defs Values) string {
	c.t.Helper()
	defer c.lock()()
	target := c.entities()[entity]
	if target == nil {
		c.t.Fatalf("the test CRM has no entity %s", entity)
	}
	if target.Fields[target.Own(name)] == nil {
		body := Values{"name": name, "label": name}
		maps.Copy(body, defs)
		c.Call(http.MethodPost, "Admin/fieldManager/"+entity, body, nil)
		// Left in a real Espo, an amount would keep the updates of every later test out of the bulk lane.
		if c.Real && defs["type"] == "currency" && !target.Custom {
			c.t.Cleanup(func() {
				defer c.lock()()
				c.must(c.Client.Call(context.Background(), http.MethodDelete, "Admin/fieldManager/"+entity+"/"+target.Own(name), nil, nil))
			})
		}
	}
	return target.Own(name)
}

// AddLink adds a link unless it is there, and gives its name as AddField does. kind is manyToOne or manyToMany.
func (c *CRM) AddLink(entity, name, kind, other string) string {
	c.t.Helper()
	defer c.lock()()
	target := c.entities()[entity]
	if target.Fields[target.Own(name)] == nil {
		c.Call(http.MethodPost, "EntityManager/action/createLink", Values{
			"entity": entity, "link": name, "label": name, "linkType": kind, "linkMultipleField": kind == "manyToMany",
			"entityForeign": other, "linkForeign": name + "Of", "labelForeign": name + "Of", "relationName": name + entity,
		}, nil)
	}
	return target.Own(name)
}

// AddEntity adds a plain entity unless it is there, and gives the name that Espo gave it: Product
// becomes CProduct.
func (c *CRM) AddEntity(name string) string {
	c.t.Helper()
	defer c.lock()()
	if c.entities()["C"+name] == nil {
		body := Values{"name": name, "type": "Base", "labelSingular": name, "labelPlural": name}
		c.Call(http.MethodPost, "EntityManager/action/createEntity", body, nil)
	}
	return "C" + name
}

// Currency gives the code of the default currency, which a real Espo's installation chose.
func (c *CRM) Currency() string {
	c.t.Helper()
	schema, err := c.Client.Schema(c.t.Context())
	c.must(err)
	return schema.Settings.DefaultCurrency
}

func (c *CRM) entities() map[string]*crm.Entity {
	c.t.Helper()
	schema, err := c.Client.Schema(c.t.Context())
	c.must(err)
	return schema.Entities
}
