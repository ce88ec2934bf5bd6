package practice

import (
	"nesso/engine/practice/internal/schema"
	"nesso/engine/practice/internal/table"
)

// valueOf gives an attribute of a stored record as the API shows it.
func (c *CRM) valueOf(record table.Record, a *schema.Attribute) any {
	f := a.Field
	switch a.Role {
	case schema.LinkName:
		return c.table(f.Target).Live(record.Text(f.Name + "Id"))["name"]
	case schema.LinkIDs:
		return c.linkedIDs(record, f)
	case schema.LinkNames:
		names := map[string]any{}
		for _, id := range c.linkedIDs(record, f) {
			names[id] = c.table(f.Target).Get(id)["name"]
		}
		return names
	case schema.Primary:
		if key := record.Text(f.Name); key != "" {
			return c.Channels[key].Spelling
		}
		return nil
	case schema.Channels:
		return c.showChannels(record, f)
	case schema.ChannelFlag:
		return c.channelFlag(record, f)
	case schema.Converted:
		return record[f.Parent]
	}
	v := record[a.Name]
	switch {
	case v == nil && f.Type == "bool":
		return false
	case v == nil && f.IsList() && c.version == version10:
		return []any{}
	}
	return v
}

func (c *CRM) linkedIDs(record table.Record, f *schema.Field) []string {
	ids := []string{}
	for _, id := range record.Texts(f.Name + "Ids") {
		if c.table(f.Target).Live(id) != nil {
			ids = append(ids, id)
		}
	}
	return ids
}

func (k *call) hides(e *schema.Entity, f *schema.Field) bool {
	return f.Type == "password" || k.rights.forbids(e, f, "read")
}

// isHelper is true of the flags that Espo computes for other screens, and shows only after a create.
func isHelper(a *schema.Attribute) bool {
	return a.Role == schema.Stored && a.Field.Type == "bool" && a.Field.NotStorable
}

// isColumn is true of what a list without select shows.
func isColumn(a *schema.Attribute) bool {
	return a.Role != schema.LinkIDs && a.Role != schema.LinkNames && a.Role != schema.Channels && !isHelper(a)
}

func (k *call) showSome(e *schema.Entity, record table.Record, wanted func(*schema.Attribute) bool) table.Record {
	shown := table.Record{"deleted": record.Deleted()}
	for _, a := range e.Attributes {
		if wanted(a) && !k.hides(e, a.Field) {
			shown[a.Name] = k.valueOf(record, a)
		}
	}
	return shown
}

// show gives a whole record.
func (k *call) show(e *schema.Entity, record table.Record) table.Record {
	return k.decorate(e, record, k.showSome(e, record, func(a *schema.Attribute) bool { return !isHelper(a) }))
}

func (k *call) decorate(e *schema.Entity, record, shown table.Record) table.Record {
	if e.Stream {
		shown["isFollowed"] = false
	}
	if e.Stars {
		shown["isStarred"] = false
	}
	if e.Name == "Contact" && shown.Has("accountsIds") {
		columns := map[string]any{}
		for _, id := range k.linkedIDs(record, e.Field("accounts")) {
			columns[id] = map[string]any{"role": record.Object(accountRoles)[id], "isInactive": false}
		}
		shown["accountsColumns"] = columns
	}
	return shown
}
