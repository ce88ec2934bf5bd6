package practice

import (
	"cmp"
	"encoding/base64"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"nesso/engine/practice/internal/refuse"
	"nesso/engine/practice/internal/schema"
	"nesso/engine/practice/internal/search"
	"nesso/engine/practice/internal/sheet"
	"nesso/engine/practice/internal/table"
	"nesso/engine/practice/internal/value"
)

type importRequest struct {
	sheet.Format
	EntityType            string       `json:"entityType"`
	AttachmentID          string       `json:"attachmentId"`
	AttributeList         []string     `json:"attributeList"`
	Action                string       `json:"action"`
	UpdateBy              []int        `json:"updateBy"`
	Delimiter             string       `json:"delimiter"`
	TextQualifier         string       `json:"textQualifier"`
	Currency              string       `json:"currency"`
	PhoneNumberCountry    string       `json:"phoneNumberCountry"`
	DefaultValues         table.Record `json:"defaultValues"`
	HeaderRow             bool         `json:"headerRow"`
	SilentMode            bool         `json:"silentMode"`
	IdleMode              bool         `json:"idleMode"`
	ManualMode            bool         `json:"manualMode"`
	SkipDuplicateChecking bool         `json:"skipDuplicateChecking"`
}

// importer is one import under way.
type importer struct {
	*call
	importRequest
	entity *schema.Entity
	log    importLog
}

func (k *call) upload() (any, error) {
	id := k.newID(k.at)
	k.Uploads[id] = k.body
	return map[string]string{"attachmentId": id}, nil
}

func (k *call) startUpload() (any, error) {
	id := k.newID(k.at)
	k.Uploads[id] = []byte{}
	return map[string]string{"id": id}, nil
}

func (k *call) fillUpload() (any, error) {
	id := k.PathValue("id")
	if _, found := k.Uploads[id]; !found {
		return nil, refuse.Bare(http.StatusNotFound)
	}
	_, encoded, _ := strings.Cut(string(k.body), ";base64,")
	content, err := base64.StdEncoding.DecodeString(encoded)
	k.Uploads[id] = content
	return true, err
}

func (k *call) deleteUpload() (any, error) {
	id := k.PathValue("id")
	if _, found := k.Uploads[id]; !found {
		return nil, refuse.NotFound("Record %s not found.", id)
	}
	delete(k.Uploads, id)
	return true, nil
}

func (k *call) runImport() (any, error) {
	m := importer{call: k}
	if err := k.decode(&m.importRequest); err != nil {
		return nil, err
	}
	if err := m.prepare(); err != nil {
		return nil, err
	}
	m.log = importLog{
		ID: k.newID(k.at), Entity: m.EntityType, Upload: m.AttachmentID, Status: "Complete",
		CreatedAt: stamp(k.at), CreatedBy: k.user.ID(),
	}
	switch {
	case m.ManualMode:
		m.log.Status = "Standby"
	case m.IdleMode:
		m.log.Status = "Pending" // for ever: there is no cron
	default:
		m.readFile()
	}
	k.Imports[m.log.ID] = m.log
	return map[string]any{
		"id": m.log.ID, "countCreated": len(m.log.Created), "countUpdated": len(m.log.Updated), "manualMode": m.ManualMode,
	}, nil
}

func (m *importer) prepare() error {
	m.entity = m.Schema[m.EntityType]
	switch {
	case m.EntityType == "" || m.AttachmentID == "" || m.AttributeList == nil:
		return refuse.Bare(http.StatusBadRequest)
	case m.entity == nil:
		return refuse.Crash()
	case m.rights.level(m.EntityType, "create") == "no":
		return refuse.Forbidden("No create access for '%s'.", m.EntityType)
	case len(m.Uploads[m.AttachmentID]) == 0:
		return refuse.Crash()
	}
	for i, name := range m.AttributeList {
		a := m.entity.Attribute(name)
		if a == nil || name != "id" && name != "versionNumber" && !m.rights.admin && (a.Field.ReadOnly || m.rights.forbids(m.entity, a.Field, "edit")) {
			m.AttributeList[i] = ""
		}
	}
	m.UpdateBy = slices.DeleteFunc(m.UpdateBy, func(i int) bool { return i < 0 || i >= len(m.AttributeList) || m.AttributeList[i] == "" })
	m.Action = cmp.Or(m.Action, "create")
	return nil
}

func (m *importer) readFile() {
	if m.Action != "create" && len(m.UpdateBy) == 0 {
		return
	}
	delimiter, quote := strings.ReplaceAll(cmp.Or(m.Delimiter, ","), `\t`, "\t"), cmp.Or(m.TextQualifier, `"`)
	for index, row := range sheet.Rows(string(m.Uploads[m.AttachmentID]), delimiter[0], quote[0]) {
		if index == 0 && m.HeaderRow {
			continue
		}
		if failed := m.importRow(row); failed != nil {
			failed.ID, failed.Index, failed.Row, failed.ExportIndex = m.newID(m.at), index, row, len(m.log.Errors)
			if m.HeaderRow {
				failed.ExportIndex++
			}
			m.log.Errors = append(m.log.Errors, *failed)
		}
	}
}

func (m *importer) importRow(row []string) *rowError {
	old := m.match(row)
	switch {
	case old != nil && !m.may("edit", m.entity, old):
		return &rowError{Type: "No-Access"}
	case old == nil && m.Action == "update":
		return &rowError{Type: "Not-Found"}
	}
	w := m.newWrite(m.entity, old)
	w.silent = m.SilentMode
	failures := m.fill(w, row)
	if failures = append(failures, w.failures(func(*schema.Field) bool { return true })...); len(failures) > 0 {
		return &rowError{Type: "Validation", Failures: failures}
	}
	return m.saveRow(w)
}

func (m *importer) saveRow(w *write) *rowError {
	for name := range w.sent {
		if !utf8.ValidString(w.sent.Text(name)) {
			return &rowError{}
		}
	}
	isNew := w.old == nil
	isTwin := isNew && !m.SkipDuplicateChecking && len(w.twins()) > 0
	if isNew && m.table(m.EntityType).Live(w.record.ID()) != nil || slices.ContainsFunc(m.entity.Fields, w.breaksColumn) {
		return &rowError{Type: "Integrity-Constraint-Violation"}
	}
	if id := w.record.ID(); id == "" || len(id) > idLength || w.save() != nil {
		return &rowError{}
	}
	if isNew {
		m.log.Created = append(m.log.Created, w.record.ID())
	} else {
		m.log.Updated = append(m.log.Updated, w.record.ID())
	}
	if isTwin {
		m.log.Twins = append(m.log.Twins, w.record.ID())
	}
	return nil
}

// match finds the record that a row updates. A key cell lost at the end of its row matches a record with no key.
func (m *importer) match(row []string) table.Record {
	if m.Action == "create" {
		return nil
	}
	var where []any
	for _, i := range m.UpdateBy {
		condition := map[string]any{"type": "equals", "attribute": m.AttributeList[i]}
		if i < len(row) {
			condition["value"] = row[i]
		}
		where = append(where, condition)
	}
	scope := search.Scope{Entity: m.entity, Read: m.valueOf, Hidden: func(*schema.Field) bool { return false }}
	query, err := scope.Query(search.Params{Where: where, OrderBy: "id"})
	if err != nil {
		return nil
	}
	query.Limit = 1
	if found, _ := m.table(m.EntityType).Find(query); len(found) > 0 {
		return found[0]
	}
	return nil
}

// fill sets the row's values and gives the cells that could not be read.
func (m *importer) fill(w *write, row []string) (failures []failure) {
	for name, v := range m.DefaultValues {
		if a := m.entity.Attribute(name); a != nil && w.accepts(a) && a.Role != schema.LinkName {
			w.set(name, v)
		}
	}
	for i, cell := range row[:min(len(row), len(m.AttributeList))] {
		a := m.entity.Attribute(m.AttributeList[i])
		switch {
		case a == nil, a.Name == "versionNumber":
		case a.Name == "id":
			if w.old == nil && (m.Action == "create" && cell != "" || m.Action != "create" && slices.Contains(m.UpdateBy, i)) {
				w.record["id"] = cell
			}
		case cell == "" && w.old == nil && a.Field.Type != "bool":
		case !m.setCell(w, a, cell):
			failures = append(failures, failure{m.EntityType, a.Name, "valid"})
		}
	}
	for _, f := range m.entity.Fields {
		if f.Type == "currency" && (w.record.Has(f.Name) || w.old != nil) && w.record.Text(f.Name+"Currency") == "" {
			w.record[f.Name+"Currency"] = cmp.Or(m.Currency, m.Settings.Text("defaultCurrency"))
		}
	}
	if w.old == nil {
		w.fillFieldDefaults()
	}
	return failures
}

func (m *importer) setCell(w *write, a *schema.Attribute, cell string) bool {
	f := a.Field
	switch {
	case a.Role == schema.Primary && cell != "":
		// The cell becomes the whole list, so the record's other addresses or numbers are lost.
		if f.Type == "phone" {
			cell = value.Phone(strings.TrimPrefix(cell, "'"), m.PhoneNumberCountry, m.valueSettings())
		}
		w.set(f.Name+"Data", []any{map[string]any{value.ChannelKey(f): cell, "primary": true}})
	case a.Role == schema.LinkName:
		if linked := m.table(f.Target).First("name", cell); linked != nil && !w.sent.Has(f.Name+"Id") {
			w.set(f.Name+"Id", linked.ID())
		}
	case f.Type == "personName":
		if w.record.Text("lastName") == "" {
			w.set("lastName", value.OrNull(cell))
		}
	case a.Role == schema.LinkIDs && cell == "", a.Role == schema.LinkNames, a.Role == schema.Converted:
	default:
		v, ok := m.Value(a, cell)
		if ok {
			w.set(a.Name, v)
		}
		return ok
	}
	return true
}
