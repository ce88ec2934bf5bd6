package prepare

import (
	"encoding/json"
	"maps"
	"slices"

	"nesso/engine/internal/crm"
)

// grant maps an action to its level. A nil grant is a scope that is only on or off.
type grant map[string]string

// rights maps a scope to what the role needs on it.
type rights map[string]grant

func neededRights(entities []*crm.Entity, bulk bool) rights {
	// Teams and assignees need these two, beside the role's assignment permission.
	needed := rights{"Team": {"read": "all"}, "User": {"read": "all"}}
	for _, entity := range entities {
		for _, field := range entity.Fields {
			if field.Target == "Account" && !field.ReadOnly {
				needed["Account"] = grant{"create": "no", "read": "all", "edit": "no", "delete": "no", "stream": "no"}
			}
		}
	}
	for _, entity := range entities {
		needed[entity.Name] = grant{"create": "yes", "read": "all", "edit": "all", "delete": "no", "stream": "no"}
	}
	if bulk {
		needed["Import"] = nil
	}
	return needed
}

// widen gives the patch that adds the needed rights to a role, and the scopes that gain any.
// It lowers none.
func (needed rights) widen(role crm.Record) (patch crm.Record, gained []string) {
	data := roleData(role)
	for _, scope := range slices.Sorted(maps.Keys(needed)) {
		if needed[scope].addTo(data, scope) {
			gained = append(gained, scope)
		}
	}
	if role.Text("assignmentPermission") != "all" && !slices.Contains(gained, "User") {
		gained = append(gained, "User")
	}
	patch = crm.Record{}
	patch.Set("data", data)
	patch.Set("assignmentPermission", "all")
	return patch, gained
}

func (g grant) addTo(data crm.Record, scope string) (changed bool) {
	if data.Text(scope) == "true" {
		return false
	}
	if g == nil {
		data.Set(scope, true)
		return true
	}
	levels := object(data[scope])
	for action, level := range g {
		if level == "no" && levels.Has(action) || levels.Text(action) == level {
			continue
		}
		levels.Set(action, level)
		changed = changed || level != "no"
	}
	if changed {
		data.Set(scope, levels)
	}
	return changed
}

// grantedExactlyBy is true for a role that prepare could have made for these rights, and no wider.
func (needed rights) grantedExactlyBy(role crm.Record) bool {
	_, gained := needed.widen(role)
	return len(gained) == 0 && maps.EqualFunc(roleData(role), needed, func(raw json.RawMessage, g grant) bool {
		var has grant
		return g == nil || json.Unmarshal(raw, &has) == nil && maps.Equal(has, g)
	})
}

func roleData(role crm.Record) crm.Record { return object(role["data"]) }

// object reads a JSON object, and anything else (null, false, PHP's []) as an empty one.
func object(raw json.RawMessage) crm.Record {
	var record crm.Record
	if json.Unmarshal(raw, &record) != nil || record == nil {
		return crm.Record{}
	}
	return record
}
