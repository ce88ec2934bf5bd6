package prepare

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"

	"nesso/engine/internal/crm"
	"nesso/engine/internal/espo"
	"nesso/engine/report"
)

const (
	panelLabel = "Nesso"
	columns    = 2
)

// layout keeps each panel's JSON as it came, so that nothing unknown to Nesso is lost.
type layout []crm.Record

type cell struct {
	Name     string `json:"name"`
	ReadOnly bool   `json:"readOnly,omitempty"`
}

func (w *Work) planLayout(ctx context.Context, entity *crm.Entity, fields []string) error {
	panels, err := w.readLayout(ctx, entity.Name)
	if err != nil {
		return err
	}
	missing := panels.lacks(fields)
	if len(missing) == 0 {
		return nil
	}
	says := report.Say("prepare.add_layout").With("entity", entity.Name).With("fields", strings.Join(missing, ", "))
	w.add(says, func(ctx context.Context) error {
		panels, err := w.readLayout(ctx, entity.Name)
		if err != nil {
			return err
		}
		if missing := panels.lacks(fields); len(missing) > 0 {
			panels = panels.with(missing, entity.Own(crm.BadgeField))
			return w.admin.Call(ctx, http.MethodPut, entity.Name+"/layout/detail", panels, nil)
		}
		return nil
	})
	return nil
}

// readLayout asks for the original first: the plain read gives the layout set of the administrator's own
// team, if it has one, and writing that back would replace everybody's layout.
func (w *Work) readLayout(ctx context.Context, entity string) (layout, error) {
	var panels layout
	err := w.admin.Call(ctx, http.MethodGet, "Layout/action/getOriginal?name=detail&scope="+entity, nil, &panels)
	if e, ok := errors.AsType[*espo.Error](err); ok && e.Status == http.StatusNotFound {
		err = w.admin.Call(ctx, http.MethodGet, entity+"/layout/detail", nil, &panels)
	}
	return panels, err
}

func (l layout) lacks(fields []string) []string {
	present := map[string]bool{}
	for _, panel := range l {
		var rows [][]cell
		// An empty cell is false, which the decoder skips with an error.
		_ = json.Unmarshal(panel["rows"], &rows)
		for _, cell := range slices.Concat(rows...) {
			present[cell.Name] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(fields), func(field string) bool { return present[field] })
}

// with adds rows to Nesso's own panel, and that panel at the end if it is not there.
func (l layout) with(fields []string, badge string) layout {
	var rows []any
	at := slices.IndexFunc(l, func(panel crm.Record) bool {
		return panel.Text("customLabel") == panelLabel && json.Unmarshal(panel["rows"], &rows) == nil
	})
	if at < 0 {
		at, l = len(l), append(l, crm.Record{})
		l[at].Set("customLabel", panelLabel)
	}
	for names := range slices.Chunk(fields, columns) {
		row := [columns]any{false, false}
		for i, name := range names {
			row[i] = cell{Name: name, ReadOnly: name == badge}
		}
		rows = append(rows, row)
	}
	l[at].Set("rows", rows)
	return l
}
