package plan

import (
	"fmt"
	"slices"
	"strings"

	"nesso/engine/internal/convert"
	"nesso/engine/internal/crm"
	"nesso/engine/report"
)

// EspoID gives the id by which a row names its record, in lower case like Espo's own. It is empty when the cell
// holds nothing but zeros and signs, which is how an ERP says that it has no id.
func (p *Planner) EspoID(row Row) string {
	column, ok := p.Mapping.IDColumn()
	if !ok || row.Known || row.Problem != nil {
		return ""
	}
	id := strings.TrimSpace(convert.Visible(row.Cells[column].Text))
	if strings.Trim(id, "0-./ ") == "" {
		return ""
	}
	return strings.ToLower(id)
}

// WantedID is EspoID for a row that has no record yet, given those that carry its key.
func (p *Planner) WantedID(row Row, memory Memory, records []crm.Record) string {
	hasKey := len(records) > 0 && records[0].Text(p.KeyField()) == p.Prefix+row.Identity
	if hasKey || memory.RecordID != "" || memory.Flags.Has(CreateAnyway) {
		return ""
	}
	return p.EspoID(row)
}

// linkByID decides a row that names its record by id. records holds that record, if there is one.
func (p *Planner) linkByID(id string, values Values, memory Memory, records []crm.Record) Decision {
	d := Decision{Row: values.Row, Name: values.name}
	column, _ := p.Mapping.IDColumn()
	refuse := func(why report.Message) Decision {
		others := Pointers(records, p.KeyField())
		why = why.With("column", p.Mapping.Columns[column]).With("value", fmt.Sprintf("%.40s", id))
		d.Refuse("", why.Naming(others), report.ChooseLink, report.ChooseCreate)
		d.Reject.Others = others
		return d
	}
	switch other := slices.IndexFunc(p.Naming[id], func(identity string) bool { return identity != values.Row.Identity }); {
	case len(records) == 0:
		return refuse(report.Say("id.unknown"))
	case records[0].Text(p.KeyField()) != "":
		return refuse(report.Say("id.taken").With("other", records[0].Text(p.KeyField())))
	case other >= 0:
		return refuse(report.Say("id.repeated").With("other", p.Naming[id][other]))
	}
	if d = p.compare(values, memory, records[0]); d.Reject != nil {
		d.RecordID = "" // the row has no record until it goes through
		return d
	}
	d.Action = report.Update
	d.set(p.Mapping.Key, records[0], Change{New: convert.Value(p.Prefix + values.Row.Identity), Links: true})
	return d
}
