package practice

import (
	"net/http"
	"slices"
	"strings"

	"nesso/engine/practice/internal/refuse"
	"nesso/engine/practice/internal/schema"
)

type handler func(k *call) (any, error)

type route struct {
	method  string
	pattern []string
	handle  handler
}

func on(method, pattern string, handle handler) route {
	return route{method, strings.Split(pattern, "/"), handle}
}

// routes are tried in order. http.ServeMux would refuse them, since Espo's patterns overlap.
var routes = []route{
	on("GET", "App/user", (*call).appUser),
	on("GET", "App/about", (*call).about),
	on("GET", "Settings", (*call).readSettings),
	on("PUT", "Settings", adminOnly((*call).writeSettings)),
	on("GET", "Preferences/{id}", (*call).preferences),
	on("PUT", "Preferences/{id}", (*call).preferences),
	on("GET", "I18n", (*call).labels),
	on("GET", "Metadata", (*call).metadata),
	on("GET", "Metadata/action/get", adminOnly((*call).rawMetadata)),

	on("POST", "Admin/rebuild", adminOnly((*call).rebuild)),
	on("POST", "Admin/clearCache", adminOnly((*call).rebuild)),
	on("POST", "Admin/fieldManager/{entity}", adminOnly(withEntity((*call).createField))),
	on("GET", "Admin/fieldManager/{entity}/{field}", adminOnly(withEntity((*call).readField))),
	on("PUT", "Admin/fieldManager/{entity}/{field}", adminOnly(withEntity((*call).updateField))),
	on("POST", "EntityManager/action/createEntity", adminOnly((*call).createEntity)),
	on("POST", "EntityManager/action/createLink", adminOnly((*call).createLink)),
	on("POST", "EntityManager/action/updateEntity", adminOnly((*call).updateEntity)),
	on("POST", "EntityManager/action/formula", adminOnly((*call).writeScripts)),
	on("POST", "Formula/action/checkSyntax", adminOnly((*call).checkSyntax)),
	on("GET", "{entity}/layout/{name}", withEntity((*call).readLayout)),
	on("PUT", "{entity}/layout/{name}", adminOnly(withEntity((*call).writeLayout))),

	on("POST", "Import/file", importerOnly((*call).upload)),
	on("POST", "Import", importerOnly((*call).runImport)),
	on("GET", "Import", importerOnly((*call).listImports)),
	on("GET", "Import/{id}", withImport((*call).readImport)),
	on("DELETE", "Import/{id}", withImport((*call).deleteImport)),
	on("POST", "Import/{id}/revert", withImport((*call).revertImport)),
	on("GET", "Import/{id}/errors", withImport((*call).importErrors)),
	on("GET", "Import/{id}/{link}", withImport((*call).importedRecords)),
	on("POST", "Attachment", (*call).startUpload),
	on("POST", "Attachment/chunk/{id}", (*call).fillUpload),
	on("DELETE", "Attachment/{id}", (*call).deleteUpload),

	on("POST", "Action", (*call).lock),
	on("GET", "{entity}", withEntity((*call).list)),
	on("POST", "{entity}", withEntity((*call).create)),
	on("GET", "{entity}/{id}", withEntity((*call).read)),
	on("PUT", "{entity}/{id}", withEntity((*call).update)),
	on("DELETE", "{entity}/{id}", withEntity((*call).remove)),
	on("POST", "{entity}/{id}/{link}", withEntity((*call).relate)),
	on("DELETE", "{entity}/{id}/{link}", withEntity((*call).relate)),
}

func (k *call) route() (any, error) {
	steps := strings.Split(strings.TrimSuffix(k.path, "/"), "/")
	method := k.Method
	if method == http.MethodPatch {
		method = http.MethodPut
	}
	k.Request = k.WithContext(k.Context()) // the path values go on a copy
	for _, r := range routes {
		if r.method != method || !slices.EqualFunc(r.pattern, steps, stepMatches) {
			continue
		}
		for i, step := range r.pattern {
			k.SetPathValue(strings.Trim(step, "{}"), steps[i])
		}
		return r.handle(k)
	}
	return nil, refuse.Bare(http.StatusNotFound)
}

func stepMatches(pattern, step string) bool { return pattern == step || pattern[0] == '{' }

func adminOnly(next handler) handler {
	return func(k *call) (any, error) {
		if !k.rights.admin {
			return nil, refuse.Bare(http.StatusForbidden)
		}
		return next(k)
	}
}

func withEntity(next func(*call, *schema.Entity) (any, error)) handler {
	return func(k *call) (any, error) {
		e := k.Schema[k.PathValue("entity")]
		if e == nil {
			return nil, refuse.NotFound("Controller '%s' does not exist.", k.PathValue("entity"))
		}
		return next(k, e)
	}
}
