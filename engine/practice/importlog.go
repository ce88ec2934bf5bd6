package practice

import (
	"maps"
	"net/http"
	"slices"

	"nesso/engine/practice/internal/refuse"
	"nesso/engine/practice/internal/table"
	"nesso/engine/practice/internal/value"
)

// importLog is what an import leaves behind.
type importLog struct {
	ID        string     `json:"id"`
	Entity    string     `json:"entity"`
	Upload    string     `json:"upload"`
	Status    string     `json:"status"`
	CreatedAt string     `json:"createdAt"`
	CreatedBy string     `json:"createdBy"`
	Created   []string   `json:"created"`
	Updated   []string   `json:"updated"`
	Twins     []string   `json:"twins"`
	Errors    []rowError `json:"errors"`
}

type rowError struct {
	ID          string    `json:"id"`
	Index       int       `json:"index"`
	ExportIndex int       `json:"exportIndex"`
	Type        string    `json:"type"` // empty when the database refused the row
	Row         []string  `json:"row"`
	Failures    []failure `json:"failures"`
}

func importerOnly(next handler) handler {
	return func(k *call) (any, error) {
		if !k.rights.admin && !k.rights.imports {
			return nil, refuse.Bare(http.StatusForbidden)
		}
		return next(k)
	}
}

func withImport(next func(*call, importLog) (any, error)) handler {
	return importerOnly(func(k *call) (any, error) {
		log, found := k.Imports[k.PathValue("id")]
		switch {
		case !found:
			return nil, refuse.NotFound("Record %s does not exist.", k.PathValue("id"))
		case !k.owns(log):
			return nil, refuse.Bare(http.StatusForbidden)
		}
		return next(k, log)
	})
}

func (k *call) owns(log importLog) bool { return k.rights.admin || log.CreatedBy == k.user.ID() }

func (log importLog) show() table.Record {
	return table.Record{
		"id": log.ID, "deleted": false, "entityType": log.Entity, "status": log.Status, "fileId": log.Upload,
		"createdAt": log.CreatedAt, "createdById": log.CreatedBy,
		"importedCount": len(log.Created), "updatedCount": len(log.Updated), "duplicateCount": len(log.Twins),
	}
}

func (k *call) readImport(log importLog) (any, error) { return log.show(), nil }

func (k *call) listImports() (any, error) {
	var logs []importLog
	for _, id := range slices.Backward(slices.Sorted(maps.Keys(k.Imports))) {
		if k.owns(k.Imports[id]) {
			logs = append(logs, k.Imports[id])
		}
	}
	return pageOf(k, logs, importLog.show)
}

func (k *call) importErrors(log importLog) (any, error) {
	return pageOf(k, log.Errors, func(e rowError) table.Record {
		return table.Record{
			"id": e.ID, "deleted": false, "entityType": log.Entity, "importId": log.ID, "importName": log.ID,
			"rowIndex": e.Index, "exportRowIndex": e.ExportIndex, "row": e.Row,
			"type": value.OrNull(e.Type), "validationFailures": e.Failures,
		}
	})
}

func pageOf[T any](k *call, items []T, show func(T) table.Record) (any, error) {
	params, err := k.pageParams()
	if err != nil {
		return nil, err
	}
	p := page{Total: len(items), List: []table.Record{}}
	items = items[min(params.Offset, len(items)):]
	for _, item := range items[:min(*params.MaxSize, len(items))] {
		p.List = append(p.List, show(item))
	}
	return p, nil
}

func (k *call) importedRecords(log importLog) (any, error) {
	ids, known := map[string][]string{"imported": log.Created, "updated": log.Updated, "duplicates": log.Twins}[k.PathValue("link")]
	if !known {
		return nil, refuse.Bare(http.StatusNotFound)
	}
	written := make(map[string]bool, len(ids))
	for _, id := range ids {
		written[id] = true
	}
	p, err := k.listOf(k.Schema[log.Entity], func(q *table.Query) {
		wanted := q.Match
		q.Match = func(r table.Record) bool { return written[r.ID()] && wanted(r) }
		q.Probes = []table.Probe{{Attribute: "id", Texts: ids}}
	})
	for _, shown := range p.List { // unlike an ordinary list, this one never loads the teams
		delete(shown, "teamsIds")
		delete(shown, "teamsNames")
	}
	return p, err
}

func (k *call) deleteImport(log importLog) (any, error) {
	delete(k.Imports, log.ID)
	delete(k.Uploads, log.Upload)
	return true, nil
}

// revertImport asks for no delete right, and leaves the updates in place.
func (k *call) revertImport(log importLog) (any, error) {
	for _, id := range log.Created {
		k.amend(k.Schema[log.Entity], k.table(log.Entity).Get(id), table.Record{"deleted": true})
	}
	return k.deleteImport(log)
}
