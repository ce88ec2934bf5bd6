package schema

// Metadata gives the answer to GET Metadata, with the entities that visible accepts.
func (s Schema) Metadata(visible func(entity string) bool) map[string]any {
	definitions, scopes, patterns := map[string]any{}, map[string]any{}, map[string]any{}
	logic := map[string]any{}
	for name, e := range s {
		if visible(name) {
			definitions[name], scopes[name] = e.definition(), e.scope()
			logic[name] = map[string]any{"fields": e.Logic}
		}
	}
	for name, pattern := range Patterns {
		patterns[name] = map[string]any{"pattern": pattern}
	}
	return map[string]any{
		"entityDefs": definitions,
		"logicDefs":  logic,
		"scopes":     scopes,
		"app":        map[string]any{"regExpPatterns": patterns},
	}
}

func (e *Entity) definition() map[string]any {
	relations := map[string]string{"link": "belongsTo", "linkOne": "hasOne", "linkMultiple": "hasMany"}
	fields, links := map[string]any{}, map[string]any{}
	for _, f := range e.Fields {
		fields[f.Name] = f.Params
		if f.Target != "" {
			links[f.Name] = map[string]any{"type": relations[f.Type], "entity": f.Target}
		}
	}
	collection := map[string]any{"orderBy": e.OrderBy, "order": "asc", "textFilterFields": e.TextFilter}
	if e.Descending {
		collection["order"] = "desc"
	}
	definition := map[string]any{"fields": fields, "links": links, "collection": collection}
	if e.Versioned {
		definition["optimisticConcurrencyControl"] = true
	}
	return definition
}

func (e *Entity) scope() map[string]any {
	scope := map[string]any{"entity": true, "tab": e.Name != "Role", "acl": e.Name != "Role"}
	// Espo counts users among its business objects, so a client cannot rely on "object" to leave them out.
	business := !e.System || e.Name == "User"
	scope["layouts"], scope["customizable"] = business, business
	if business {
		scope["object"] = true
	}
	if e.Name != "Role" {
		scope["importable"] = true
	}
	if !e.System {
		scope["module"], scope["stream"] = "Crm", e.Stream
	}
	if e.Custom {
		scope["module"], scope["type"], scope["isCustom"], scope["disabled"] = "Custom", customTemplate, true, false
	}
	if e.StatusField != "" {
		scope["statusField"] = e.StatusField
	}
	if e.FindsTwins {
		scope["duplicateCheckFieldList"] = []string{"name", "emailAddress"}
	}
	if e.Lockable {
		scope["lockable"] = true
	}
	return scope
}
