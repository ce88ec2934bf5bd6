package practice

import (
	"maps"
	"net/http"
	"slices"

	"nesso/engine/practice/internal/refuse"
	"nesso/engine/practice/internal/schema"
	"nesso/engine/practice/internal/table"
	"nesso/engine/practice/internal/value"
)

func (k *call) read(e *schema.Entity) (any, error) {
	if err := k.rights.require(e.Name, "read"); err != nil {
		return nil, err
	}
	record := k.table(e.Name).Get(k.PathValue("id"))
	switch {
	case record == nil || record.Deleted() && !k.rights.admin:
		return nil, refuse.NotFound("Record %s does not exist.", k.PathValue("id"))
	case !k.canRead(e, record):
		return nil, refuse.Forbidden("No 'read' access.")
	}
	return k.show(e, record), nil
}

// target gives the live record on which the user wants to act.
func (k *call) target(e *schema.Entity, id, action string) (table.Record, error) {
	if err := k.rights.require(e.Name, action); err != nil {
		return nil, err
	}
	record := k.table(e.Name).Live(id)
	switch {
	case record == nil:
		return nil, refuse.NotFound("Record %s not found.", id)
	case !k.may(action, e, record):
		return nil, noAccess(action)
	}
	return record, nil
}

func (k *call) create(e *schema.Entity) (any, error) {
	if err := k.rights.require(e.Name, "create"); err != nil {
		return nil, err
	}
	w := k.newWrite(e, nil)
	return w.through(w.takeBody, w.fillDefaults, w.validate, w.checkAssignment, w.checkLinks, w.checkTwins)
}

func (k *call) update(e *schema.Entity) (any, error) {
	old, err := k.target(e, k.PathValue("id"), "edit")
	if err != nil {
		return nil, err
	}
	w := k.newWrite(e, old)
	w.before = k.showSome(e, old, lagsInEcho)
	return w.through(w.takeBody, w.checkVersion, w.validate, w.checkAssignment, w.checkLinks, w.checkLock)
}

// through runs the steps of a create or an update until one refuses, and saves if none does.
func (w *write) through(steps ...func() error) (any, error) {
	for _, step := range steps {
		if err := step(); err != nil {
			return nil, err
		}
	}
	if err := w.runScript(apiScript); err != nil {
		return nil, err
	}
	if err := w.save(); err != nil {
		return nil, err
	}
	return w.echo(), nil
}

// takeBody drops, without a word, whatever the user cannot write.
func (w *write) takeBody() error {
	body, err := w.object()
	settings := w.valueSettings()
	for name, v := range body {
		a := w.entity.Attribute(name)
		_, isList := v.([]any)
		if a == nil || !w.accepts(a) || w.isHeld(a.Field) || a.Role == schema.LinkName || !isList && a.Role == schema.LinkIDs {
			continue
		}
		w.set(name, value.Clean(a, v, settings))
	}
	return err
}

func (k *call) remove(e *schema.Entity) (any, error) {
	record, err := k.target(e, k.PathValue("id"), "delete")
	if err != nil {
		return nil, err
	}
	k.amend(e, record, table.Record{"deleted": true, "modifiedAt": stamp(k.at)})
	return true, nil
}

// amend changes a record without a save: no script runs and no stamp moves.
func (c *CRM) amend(e *schema.Entity, record, changes table.Record) {
	record = maps.Clone(record)
	maps.Copy(record, changes)
	c.table(e.Name).Put(record)
}

// relate adds or removes records of a link to many.
func (k *call) relate(e *schema.Entity) (any, error) {
	record, err := k.target(e, k.PathValue("id"), "edit")
	if err != nil {
		return nil, err
	}
	request, err := k.object()
	if err != nil {
		return nil, err
	}
	f := e.Field(k.PathValue("link"))
	if f == nil || f.Type != "linkMultiple" {
		return nil, refuse.Bare(http.StatusNotFound)
	}
	ids := record.Texts(f.Name + "Ids")
	for _, id := range slices.Concat(request.Texts("id"), request.Texts("ids")) {
		if _, err := k.target(k.Schema[f.Target], id, "read"); err != nil {
			return nil, err
		}
		if ids = without(ids, id); k.Method == http.MethodPost {
			ids = append(ids, id)
		}
	}
	changes := table.Record{}
	changes.SetTexts(f.Name+"Ids", ids)
	k.amend(e, record, changes)
	return true, nil
}

func without(ids []string, id string) []string {
	return slices.DeleteFunc(ids, func(other string) bool { return other == id })
}

// lock serves Espo 10's lock and unlock actions.
func (k *call) lock() (any, error) {
	request, err := k.object()
	if err != nil {
		return nil, err
	}
	e, action := k.Schema[request.Text("entityType")], request.Text("action")
	switch {
	case e == nil || k.version != version10 || action != "lock" && action != "unlock":
		return nil, refuse.Bare(http.StatusNotFound)
	case !e.Lockable || !k.rights.admin:
		return nil, refuse.Bare(http.StatusForbidden)
	}
	record, err := k.target(e, request.Text("id"), "edit")
	if err != nil {
		return nil, err
	}
	// It is a save, so what the Formula changes must be free of the lock.
	w := k.newWrite(e, record)
	if err := w.runScript(saveScript); err != nil {
		return nil, err
	}
	for _, a := range e.Attributes {
		if a.Role == schema.Stored && w.record.Differs(record, a.Name) {
			w.sent[a.Name] = w.record[a.Name]
		}
	}
	if err := w.checkLock(); err != nil {
		return nil, err
	}
	w.record["isLocked"] = action == "lock"
	k.table(e.Name).Put(w.record)
	return k.show(e, k.table(e.Name).Get(record.ID())), nil
}
