package espotest

import (
	"context"
	"net/http"
	"slices"

	"nesso/engine/internal/crm"
	"nesso/engine/internal/espo"
)

// Values are attributes to write, as JSON will spell them.
type Values map[string]any

// Record gives the values as a patch.
func (v Values) Record() crm.Record {
	record := crm.Record{}
	for attribute, value := range v {
		record.Set(attribute, value)
	}
	return record
}

// Create makes a record as a person would, and gives its id. It is removed when the test ends.
func (c *CRM) Create(entity string, values Values) string {
	c.t.Helper()
	id, err := c.Client.Create(c.t.Context(), entity, values.Record())
	c.must(err)
	c.Own(entity, id)
	return id
}

// Edit saves a record as a person would.
func (c *CRM) Edit(entity, id string, values Values) {
	c.t.Helper()
	c.must(c.Client.Update(c.t.Context(), entity, id, values.Record(), 0))
}

// Get reads a whole record.
func (c *CRM) Get(entity, id string) crm.Record {
	c.t.Helper()
	record, err := c.Client.Get(c.t.Context(), entity, id)
	c.must(err)
	return record
}

// Find gives the whole records whose attribute is exactly value, oldest first.
func (c *CRM) Find(entity, attribute, value string) []crm.Record {
	c.t.Helper()
	listed, err := c.Client.In(c.t.Context(), entity, attribute, []string{value}, espo.Query{Select: []string{attribute}})
	c.must(err)
	var found []crm.Record
	for _, record := range listed {
		if record.Text(attribute) == value {
			found = append(found, c.Get(entity, record.ID()))
		}
	}
	return found
}

// FindOne is Find for a value that exactly one record must have.
func (c *CRM) FindOne(entity, attribute, value string) crm.Record {
	c.t.Helper()
	found := c.Find(entity, attribute, value)
	if len(found) != 1 {
		c.t.Fatalf("%d records of %s have %s = %q, want one", len(found), entity, attribute, value)
	}
	return found[0]
}

// Delete removes a record, if it is still there.
func (c *CRM) Delete(entity, id string) {
	c.t.Helper()
	if err := c.Client.Call(c.t.Context(), http.MethodDelete, entity+"/"+id, nil, nil); espo.KindOf(err) != espo.NotFound {
		c.must(err)
	}
}

// Merge merges one Account into another as a person would, who takes some values from the one that goes.
// The practice CRM has no such action, so there the contacts are moved one by one.
func (c *CRM) Merge(survivor, lost string, taken Values) {
	c.t.Helper()
	if c.Real {
		data := Values{"sourceIdList": []string{lost}, "attributes": taken.Record()}
		c.Call(http.MethodPost, "Action", Values{"entityType": "Account", "action": "merge", "id": survivor, "data": data}, nil)
		return
	}
	for _, contact := range c.Find("Contact", "accountId", lost) {
		c.Edit("Contact", contact.ID(), Values{"accountId": survivor})
	}
	c.Delete("Account", lost)
	c.Edit("Account", survivor, taken)
}

// Call sends any request as the administrator.
func (c *CRM) Call(method, path string, body, out any) {
	c.t.Helper()
	c.must(c.Client.Call(c.t.Context(), method, path, body, out))
}

// Own has records that the test made by other means removed when it ends.
func (c *CRM) Own(entity string, ids ...string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.created[entity] = append(c.created[entity], ids...)
}

// OwnKeys has the records with an integration's keys removed when the test ends.
// The integration's id must come from Unique, which proves them the test's own.
func (c *CRM) OwnKeys(entity, integration string) {
	c.t.Helper()
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.unique[integration] {
		c.t.Fatalf("the id %q did not come from Unique, so its records may be someone else's", integration)
	}
	if !c.Real {
		return
	}
	c.t.Cleanup(func() {
		ctx := context.Background()
		schema, err := c.Client.Schema(ctx)
		c.must(err)
		var keyed []espo.Filter
		for _, key := range append(schema.Entities[entity].OtherKeyLike(""), schema.Entities[entity].KeyField()) {
			keyed = append(keyed, espo.StartsWith(key, integration+":"))
		}
		query := espo.Query{Select: []string{"id"}, Where: []espo.Filter{espo.Or(keyed...)}}
		c.must(c.Client.Each(ctx, entity, query, func(page []crm.Record) error {
			for _, record := range page {
				c.Own(entity, record.ID())
			}
			return nil
		}))
	})
}

const removedAtOnce = 200

func (c *CRM) removeCreated() {
	for entity, all := range c.created {
		for ids := range slices.Chunk(all, removedAtOnce) {
			body := Values{"entityType": entity, "action": "delete", "params": Values{"ids": ids}}
			c.must(c.Client.Call(context.Background(), http.MethodPost, "MassAction", body, nil))
		}
	}
}
