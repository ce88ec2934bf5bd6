package practice

import (
	"cmp"
	"slices"
	"strings"

	"nesso/engine/practice/internal/refuse"
	"nesso/engine/practice/internal/schema"
	"nesso/engine/practice/internal/table"
)

// levels holds a level ("no", "own", "team", "all", "yes") for each action.
type levels map[string]string

// rights are a user's roles merged, the widest grant winning.
type rights struct {
	admin       bool
	imports     bool
	entities    map[string]levels
	fields      map[string]map[string]levels
	permissions levels
}

var (
	levelOrder  = []string{"", "no", "own", "team", "all", "yes"}
	actions     = []string{"create", "read", "edit", "delete", "stream"}
	secretField = []string{"password", "apiKey", "secretKey", "authMethod"}
)

func (l levels) widen(action, level string) {
	if slices.Index(levelOrder, level) > slices.Index(levelOrder, l[action]) {
		l[action] = level
	}
}

func (c *CRM) rightsOf(user table.Record) rights {
	r := rights{
		admin:    user.Text("type") == "admin",
		entities: map[string]levels{}, fields: map[string]map[string]levels{}, permissions: levels{},
	}
	if r.admin {
		return r
	}
	roles := user.Texts("rolesIds")
	for _, team := range user.Texts("teamsIds") {
		roles = append(roles, c.table("Team").Live(team).Texts("rolesIds")...)
	}
	for _, id := range roles {
		r.add(c.table("Role").Live(id))
	}
	for entity, level := range map[string]string{"User": "own", "Team": "team"} {
		r.entities[entity] = levels{"read": cmp.Or(r.entities[entity]["read"], level)}
	}
	delete(r.entities, "Role")
	r.fields["User"] = map[string]levels{}
	for _, field := range secretField {
		r.fields["User"][field] = levels{"read": "no", "edit": "no"}
	}
	return r
}

func (r *rights) add(role table.Record) {
	data, fieldData := role.Object("data"), role.Object("fieldData")
	r.imports = r.imports || data.Is("Import")
	for entity := range data {
		if granted := data.Object(entity); granted != nil {
			r.entities[entity] = widened(r.entities[entity], granted)
			// Espo fills in two actions that a role leaves out, and not with "no".
			r.entities[entity].widen("create", cmp.Or(granted.Text("create"), "yes"))
			r.entities[entity].widen("stream", cmp.Or(granted.Text("stream"), granted.Text("read")))
		}
	}
	for entity := range fieldData {
		if r.fields[entity] == nil {
			r.fields[entity] = map[string]levels{}
		}
		for field := range fieldData.Object(entity) {
			r.fields[entity][field] = widened(r.fields[entity][field], fieldData.Object(entity).Object(field))
		}
	}
	for name := range role {
		if strings.HasSuffix(name, "Permission") {
			r.permissions.widen(name, role.Text(name))
		}
	}
}

func widened(l levels, granted table.Record) levels {
	if l == nil {
		l = levels{}
	}
	for action := range granted {
		l.widen(action, granted.Text(action))
	}
	return l
}

func (r *rights) level(entity, action string) string {
	switch {
	case !r.admin:
		return cmp.Or(r.entities[entity][action], "no")
	case action == "create":
		return "yes"
	}
	return "all"
}

func (r *rights) sees(entity string) bool { return r.admin || r.entities[entity] != nil }

func (r *rights) require(entity, action string) error {
	if r.level(entity, action) == "no" {
		return noAccess(action)
	}
	return nil
}

func noAccess(action string) error { return refuse.Forbidden("No %s access.", action) }

// forbids follows a part up to its composite field, which is the one that a role names.
func (r *rights) forbids(e *schema.Entity, f *schema.Field, action string) bool {
	fields := r.fields[e.Name]
	return len(fields) > 0 && (fields[f.Name][action] == "no" || fields[f.Parent][action] == "no")
}

// may says whether the user's level for an action reaches this record.
func (k *call) may(action string, e *schema.Entity, record table.Record) bool {
	level := k.rights.level(e.Name, action)
	if level == "all" || level == "no" {
		return level == "all"
	}
	owner, teams := record.Text("assignedUserId"), record.Texts("teamsIds")
	switch e.Name {
	case "User":
		owner = record.ID()
	case "Team":
		teams = []string{record.ID()}
	}
	return owner == k.user.ID() || level == "team" && slices.ContainsFunc(teams, k.inTeam)
}

func (k *call) inTeam(id string) bool { return slices.Contains(k.user.Texts("teamsIds"), id) }

// canRead adds to may the users that only an administrator sees.
func (k *call) canRead(e *schema.Entity, record table.Record) bool {
	if e.Name == "User" && !k.rights.admin && !record.Is("isActive") {
		return false
	}
	return k.may("read", e, record)
}

// accessTable gives the acl of GET App/user.
func (k *call) accessTable() map[string]any {
	entities, fields := map[string]any{}, map[string]any{}
	for name := range k.Schema {
		if !k.rights.sees(name) {
			continue
		}
		granted := levels{}
		for _, action := range actions {
			granted[action] = k.rights.level(name, action)
		}
		entities[name], fields[name] = granted, struct{}{}
		if restricted := k.rights.fields[name]; restricted != nil {
			fields[name] = restricted
		}
	}
	if k.rights.admin || k.rights.imports {
		entities["Import"] = true
	}
	acl := map[string]any{"table": entities, "fieldTable": fields}
	for _, f := range k.Schema["Role"].Fields {
		if !strings.HasSuffix(f.Name, "Permission") {
			continue
		}
		acl[f.Name] = cmp.Or(k.rights.permissions[f.Name], "no")
		if k.rights.admin {
			acl[f.Name] = f.Options[1] // the widest, after "not-set"
		}
	}
	return acl
}
