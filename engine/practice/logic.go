package practice

import (
	"slices"

	"nesso/engine/practice/internal/schema"
	"nesso/engine/practice/internal/table"
	"nesso/engine/practice/internal/value"
)

// The rules of Dynamic Logic that Espo applies to its API.
const (
	requiredLogic = "required"
	readOnlyLogic = "readOnlySaved"
)

// storeLogic takes the rules out of a request to the field manager.
func storeLogic(e *schema.Entity, field string, request table.Record) {
	for _, rule := range []string{requiredLogic, readOnlyLogic} {
		given, sent := request["dynamicLogic"+capitalized(rule)]
		if !sent {
			continue
		}
		if e.Logic == nil {
			e.Logic = map[string]map[string]any{}
		}
		if e.Logic[field] == nil {
			e.Logic[field] = map[string]any{}
		}
		e.Logic[field][rule] = given
	}
}

// meets says whether a field has a rule whose conditions a record meets. It knows only two tests.
func (w *write) meets(record table.Record, field, rule string) bool {
	conditions := value.Entries(table.Record(w.entity.Logic[field]).Object(rule)["conditionGroup"])
	return record != nil && len(conditions) > 0 && !slices.ContainsFunc(conditions, func(c table.Record) bool {
		has := record[c.Text("attribute")]
		if c.Text("type") == "isNotEmpty" {
			return value.Text(has) == ""
		}
		return c.Text("type") != "equals" || !sameJSON(has, c["value"])
	})
}

// isHeld is true of a field that an update drops. An import does not.
func (w *write) isHeld(f *schema.Field) bool {
	return w.meets(w.old, f.Name, readOnlyLogic) || w.meets(w.old, f.Parent, readOnlyLogic)
}

// lacks is true of an empty field that the record now requires, whether or not the write sends it.
func (w *write) lacks(f *schema.Field) bool {
	return w.meets(w.record, f.Name, requiredLogic) && value.Text(w.record[f.Attributes()[0].Name]) == ""
}
