package practice

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"nesso/engine/practice/internal/refuse"
	"nesso/engine/practice/internal/schema"
	"nesso/engine/practice/internal/table"
	"nesso/engine/practice/internal/value"
)

// accountRoles is where a contact keeps its title at each of its accounts. It is no attribute.
const accountRoles = "accountRoles"

// write is one record on its way to being saved.
type write struct {
	*call
	entity *schema.Entity
	old    table.Record // nil on create
	sent   table.Record // the values that the client gave, cleaned
	record table.Record
	before table.Record // the part of an update's answer that is read before saving
	silent bool         // leaves the stamps of an update alone
}

func (k *call) newWrite(e *schema.Entity, old table.Record) *write {
	w := &write{call: k, entity: e, old: old, sent: table.Record{}, record: maps.Clone(old)}
	if old == nil {
		w.record = table.Record{"id": k.newID(k.at)}
	}
	return w
}

func (w *write) set(attribute string, v any) { w.sent[attribute], w.record[attribute] = v, v }

func (w *write) accepts(a *schema.Attribute) bool {
	f := a.Field
	locked := f.ReadOnly || f.ReadOnlyAfterCreate && w.old != nil || w.rights.forbids(w.entity, f, "edit")
	return !locked && f.Type != "personName" && a.Role != schema.LinkNames && !isHelper(a)
}

func (w *write) fillFieldDefaults() {
	for _, f := range w.entity.Fields {
		if f.Default != nil && !w.record.Has(f.Name) && !isComputedDefault(f) {
			w.record[f.Name] = f.Default
		}
		if f.Type == "currency" && w.record[f.Name] != nil && w.record.Text(f.Name+"Currency") == "" {
			w.record[f.Name+"Currency"] = w.Settings["defaultCurrency"]
		}
	}
}

// fillDefaults also gives the record to a person who may assign it to nobody else.
func (w *write) fillDefaults() error {
	w.fillFieldDefaults()
	if w.entity.Field("assignedUser") != nil && !w.record.Has("assignedUserId") && w.user.Text("type") == "regular" &&
		cmp.Or(w.rights.permissions["assignmentPermission"], "no") == "no" {
		w.record["assignedUserId"] = w.user.ID()
	}
	return nil
}

// save is what a create, an update and an imported row have in common.
func (w *write) save() error {
	if w.entity.Name == "User" {
		if err := w.prepareUser(w.entity, w.record); err != nil {
			return err
		}
	}
	w.moveStamps()
	if err := w.runScript(saveScript); err != nil {
		return err
	}
	if slices.ContainsFunc(w.entity.Fields, w.breaksColumn) {
		return refuse.Crash()
	}
	for _, f := range w.entity.Fields {
		w.store(f)
	}
	switch w.entity.Name {
	case "Contact":
		w.storeAccounts()
	case "Opportunity":
		w.storeProbability()
	}
	if w.entity.Field("name").Type == "personName" {
		w.storePersonName()
	}
	w.table(w.entity.Name).Put(w.record)
	return nil
}

func (w *write) moveStamps() {
	now, stamps := stamp(w.at), table.Record{}
	switch {
	case w.old == nil:
		stamps = table.Record{"createdAt": now, "modifiedAt": now, "streamUpdatedAt": now, "createdById": w.user.ID()}
	case !w.silent:
		stamps = table.Record{"modifiedAt": now, "modifiedById": w.user.ID()}
	}
	stamps["versionNumber"] = w.old.Number("versionNumber") + 1
	for name, v := range stamps {
		if w.entity.Attribute(name) != nil {
			w.record[name] = v
		}
	}
}

// breaksColumn is true of a value that passes validation and that the database then refuses.
func (w *write) breaksColumn(f *schema.Field) bool {
	v, has := w.record[f.Name]
	if f.Type == "bool" && !f.NotStorable {
		return has && v == nil
	}
	if f.Type == "colorpicker" {
		return len(w.record.Text(f.Name)) > f.MaxLength
	}
	if text, isText := v.(string); isText && f.Unique {
		for other := range w.table(w.entity.Name).Holding(f.Name, text) {
			if table.Fold(other.ID()) != table.Fold(w.record.ID()) {
				return true
			}
		}
	}
	return false
}

func (w *write) store(f *schema.Field) {
	switch n, isNumber := w.record[f.Name].(float64); {
	case f.IsChannel():
		w.storeChannels(f)
	case isNumber:
		w.record[f.Name] = value.Stored(n)
	case f.Type == "linkMultiple" && w.sent.Has(f.Name+"Ids"):
		w.record.SetTexts(f.Name+"Ids", slices.Compact(slices.Sorted(slices.Values(w.record.Texts(f.Name+"Ids")))))
	}
}

func (w *write) storePersonName() {
	name := strings.Trim(w.record.Text("firstName")+" "+w.record.Text("lastName"), " ")
	if w.entity.Name == "Lead" {
		name = cmp.Or(name, w.record.Text("accountName"), w.record.Text("emailAddress"), w.record.Text("phoneNumber"))
	}
	w.record["name"] = value.OrNull(cmp.Or(name, w.record.Text("userName")))
}

func (w *write) storeProbability() {
	stage := w.record.Text("stage")
	if probability, known := w.entity.Field("stage").ProbabilityMap[stage]; known && w.record.Differs(w.old, "stage") && !w.sent.Has("probability") {
		w.record["probability"] = probability
	}
}

// storeAccounts keeps a contact's main account among its accounts, and its title with the main one.
func (w *write) storeAccounts() {
	main, was, all := w.record.Text("accountId"), w.old.Text("accountId"), w.record.Texts("accountsIds")
	if w.version == version10 && main == "" && len(all) > 0 && (was != "" || w.record.Differs(w.old, "accountsIds")) {
		main = all[0]
		w.record["accountId"] = main
	}
	switch {
	case main == "":
		all = without(all, was)
	case main != was && !slices.Contains(all, main):
		all = append(all, main)
	}
	// Espo only marks a removed link as deleted, so its title is there again when the link is.
	roles, known := map[string]any{}, w.old.Object(accountRoles)
	maps.Copy(roles, known)
	for _, id := range all {
		isNew := !known.Has(id)
		if id == main && (isNew || w.record.Differs(w.old, "title")) {
			roles[id] = w.record["title"]
		}
	}
	w.record.SetTexts("accountsIds", all)
	w.record[accountRoles] = roles
	if w.record.Has("title") || roles[main] != nil {
		w.record["title"] = roles[main]
	}
}
