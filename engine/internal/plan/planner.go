package plan

import (
	"encoding/json"
	"slices"
	"strings"
	"time"

	"nesso/engine/internal/convert"
	"nesso/engine/internal/crm"
	"nesso/engine/internal/source"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// Planner decides the rows of one integration.
type Planner struct {
	Mapping *convert.Mapping
	// Prefix stands before the identity in a key. Borrowed is true when the keys are another integration's.
	Prefix   string
	Borrowed bool
	// OtherSources may know the same records under keys of their own.
	OtherSources []OtherSource
	// IdentityColumns is how many of a row's first cells are its identity.
	IdentityColumns int
	// Closing is nil when records are never closed.
	Closing *Closing
	Badge   string
	Survey  *Survey
	// Naming gives, for each id under espo_id, the new identities whose rows hold it.
	Naming map[string][]string
	// WriteBack is true when some targets write Espo's value back to the source.
	WriteBack bool
	// FromFiles is true when the source is an export, and not the ERP's own data.
	FromFiles bool
	// Recheck compares rows whose hash matches too.
	Recheck bool
	// User is the API user's id in JSON, and Now the time in Espo's zone. Dynamic Logic may test both.
	User json.RawMessage
	Now  time.Time
	// OnlyChanges is true for a source that does not send an unchanged row again.
	OnlyChanges bool
	// UserID, Signature and UnknownFrom tell this data file's writes from people's and from those it does not know of.
	UserID      string
	Signature   Signature
	UnknownFrom Turn
}

// Values is a row with its cells converted and its links found.
type Values struct {
	Row    Row
	name   string
	inputs []convert.Input
	// linked gives the name of the record that a target's link points to.
	linked   map[int]string
	warnings []report.Message
	// problems are those of the cells that the row goes without.
	problems []convert.Problem
	// cellsHash is what Row.Hash would be without write-back, and so what the runs before it remembered.
	cellsHash Hash
	// later becomes Decision.Later.
	later []Change
}

// KeyField is the attribute that holds the key.
func (p *Planner) KeyField() string { return p.Mapping.Entity.KeyField() }

// Attributes are what Decide needs of a record.
func (p *Planner) Attributes() []string {
	fields := make([]convert.Field, 0, len(p.Mapping.Targets)+1)
	for _, target := range p.Mapping.Targets {
		fields = append(fields, target.Field)
	}
	if p.Closing != nil {
		fields = append(fields, p.Closing.Field)
	}
	attributes := WithAuthor(p.Mapping.Entity, Attributes(p.Mapping.Entity, fields...))
	if slices.ContainsFunc(p.Mapping.Targets, func(t convert.Target) bool { return t.Owner == rule.OwnerEspo }) {
		attributes = append(attributes, SaveAttributes...)
	}
	return attributes
}

// Attributes are what any decision needs of a record, plus those of some fields.
func Attributes(entity *crm.Entity, fields ...convert.Field) []string {
	attributes := append(logicAttributes(entity), "name", entity.KeyField())
	attributes = append(attributes, entity.ReadableKeyFields()...)
	if entity.Fields["createdBy"] != nil && entity.Fields["modifiedBy"] != nil {
		attributes = append(attributes, createdBy, modifiedBy)
	}
	if entity.Versioned {
		attributes = append(attributes, "versionNumber")
	}
	for _, field := range fields {
		attributes = append(attributes, field.Attributes()...)
	}
	slices.Sort(attributes)
	return slices.Compact(attributes)
}

// Convert gives a row's values, or the decision to reject it, which needs no record.
func (p *Planner) Convert(row Row) (Values, *Decision) {
	if row.Problem != nil {
		rejected := &Decision{Row: row}
		rejected.Refuse("", *row.Problem)
		if row.Unjudged() {
			rejected.Reject.Faults = []report.Fault{p.Mapping.UnjudgedFault(*row.Problem)}
			rejected.Reject.Field = rejected.Reject.Faults[0].Field
		}
		if RoleOf(row.Problem) != source.Record {
			rejected.Reject.Choices = []report.Choice{report.ChooseCreate, report.ChooseIgnore}
		}
		return Values{}, rejected
	}
	values := Values{Row: row}
	values.inputs, values.warnings, values.problems = p.Mapping.Convert(row.Cells)
	if values.name = p.nameIn(values.value); row.AsBefore {
		p.keepListed(&values)
	}
	p.findLinks(&values)
	if i := slices.IndexFunc(values.problems, func(problem convert.Problem) bool { return !problem.Skipped }); i >= 0 {
		rejected := &Decision{Row: row, Name: values.name}
		rejected.Refuse(p.Mapping.Targets[values.problems[i].Target].Name(), values.problems[i].Message)
		p.listFaults(rejected, values)
		return Values{}, rejected
	}
	if p.WriteBack {
		values.cellsHash, values.Row.Hash = row.Hash, p.hashOf(values.inputs, values.problems)
	}
	return values, nil
}

func (v Values) value(target int) convert.Value { return v.inputs[target].Value }

// nameIn gives the name that a row's record would have.
func (p *Planner) nameIn(input func(target int) convert.Value) string {
	var parts []string
	for _, part := range []string{"name", "firstName", "lastName"} {
		for i, target := range p.Mapping.Targets {
			if target.Name() == part {
				parts = append(parts, string(input(i)))
			}
		}
	}
	return strings.TrimSpace(strings.Join(parts, " "))
}

// Respell gives a row as text that would be read as the row was: a workbook's 1.234 is 1,234 in an Italian CSV.
func (p *Planner) Respell(row Row, header []string) []string {
	all := slices.Clone(row.All)
	for column, sent := range row.Sent {
		at := source.FindColumn(header, p.Mapping.Columns[column])
		if row.Cells[column] != sent && at >= 0 && at < len(all) {
			all[at] = row.Cells[column].Text
		}
	}
	for i, target := range p.Mapping.Targets {
		isColumn := func(name string) bool { return source.SameColumn(name, target.Column) }
		column, at := slices.IndexFunc(p.Mapping.Columns, isColumn), slices.IndexFunc(header, isColumn)
		if column < 0 || column >= len(row.Cells) || at < 0 || at >= len(all) || row.Cells[column].Exact == "" {
			continue
		}
		asText := slices.Clone(row.Cells)
		asText[column] = source.Cell{Text: all[at]}
		typed, err := p.Mapping.ConvertOne(i, row.Cells)
		if again, _ := p.Mapping.ConvertOne(i, asText); err == nil && again != typed {
			all[at] = target.Format(typed.Value).Text
		}
	}
	p.spellKeyAsStored(row, header, all)
	return all
}

// NeedsWhole says whether a listed record has to be read by id before Decide.
func (p *Planner) NeedsWhole(values Values, memory Memory, rec crm.Record) bool {
	for i, target := range p.Mapping.Targets {
		input := values.inputs[i]
		if !input.Absent && target.NeedsWhole(rec, memory.Fields[target.Name()].Ours, input.Value) {
			return true
		}
	}
	return false
}

// Decide says what to do with a row, given the records that carry its key.
func (p *Planner) Decide(values Values, memory Memory, records []crm.Record) Decision {
	d := Decision{Row: values.Row, Name: values.name}
	switch id := p.WantedID(values.Row, memory, records); {
	case !values.NeedsRecord():
		d.Action, d.RecordID, d.After = report.Unchanged, memory.RecordID, memory
	case id != "" && !values.Row.Again:
		d = p.linkByID(id, values, memory, records)
	case len(records) == 1:
		d = p.compare(values, memory, records[0])
	case len(records) > 1:
		p.RefuseTwins(&d, records)
	case values.Row.Again && memory.RecordID == "":
		d.Action = report.Unchanged // a preview has only foreseen its record
	case p.Borrowed && memory.RecordID != "":
		d.Refuse("", report.Say("alias.borrowed_gone").With("integration", strings.TrimSuffix(p.Prefix, ":")), report.ChooseAlias)
	case p.Borrowed:
		d.Refuse("", report.Say("row.unknown_code").With("integration", strings.TrimSuffix(p.Prefix, ":")))
	case memory.RecordID != "":
		d.Refuse("", report.RecordGone, report.ChooseLink, report.ChooseCreate, report.ChooseIgnore)
	case len(p.Survey.Respelt[values.Row.Identity]) > 0:
		others := p.Survey.Respelt[values.Row.Identity]
		why := report.Say("row.respelt").With("key", values.Row.Identity).With("other", strings.TrimPrefix(others[0].Key, p.Prefix))
		d.Refuse("", why.Naming(others), report.ChooseLink, report.ChooseCreate)
		d.Reject.Others = others
	default:
		p.create(&d, values, memory)
	}
	p.offerAlias(&d)
	// With no hash, the next run adds the links if this one is cut short.
	if d.Reject == nil && len(values.later) > 0 {
		d.Later, d.After.Hash = values.later, 0
	}
	if values.Row.Again {
		d.Alone, d.Back = true, nil
	}
	if d.Action == report.Create {
		d.endListedDrift(memory)
	}
	if d.Reject == nil && values.Row.Doubts == 0 {
		d.Warnings = append(d.Warnings, values.warnings...)
	}
	if d.Reject == nil {
		p.rejectCells(&d, values)
	} else {
		p.listFaults(&d, values)
	}
	if d.Patch != nil {
		p.watchOthers(&d, values)
	}
	p.Sign(&d)
	p.Foresee(&d)
	return d
}

// RefuseTwins rejects a key that several records carry.
func (p *Planner) RefuseTwins(d *Decision, records []crm.Record) {
	others := Pointers(records, p.KeyField())
	d.Refuse("", report.Say("row.key_on_several").Naming(others))
	d.Reject.Others = others
}

// Sign puts the badge on a write.
func (p *Planner) Sign(d *Decision) {
	if d.Patch != nil {
		d.Patch.Set(p.Mapping.Entity.Own(crm.BadgeField), p.Badge)
	}
}

// Pointers gives the id, name and key of each record.
func Pointers(records []crm.Record, keyField string) []report.Record {
	pointers := make([]report.Record, len(records))
	for i, rec := range records {
		pointers[i] = report.Record{ID: rec.ID(), Name: rec.Text("name"), Key: rec.Text(keyField)}
	}
	return pointers
}
