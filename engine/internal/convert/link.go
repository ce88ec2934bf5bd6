package convert

import (
	"cmp"
	"slices"

	"nesso/engine/internal/crm"
	"nesso/engine/internal/source"
)

const (
	teamsName    = "teams"
	assigneeName = "assignedUser"
	accountName  = "account"
	titleName    = "title"
)

// mirrors names the lists in which Espo repeats a link, and leaves the old record when the link moves.
var mirrors = map[string]string{"Contact.account": "accounts", "Opportunity.contact": "contacts", "Case.contact": "contacts"}

type linkField struct {
	plain
	// mirror is the ids attribute of the list that repeats this link, if there is one.
	mirror string
}

func newLinkField(entity *crm.Entity, def *crm.Field) linkField {
	f := linkField{plain: plain{def: def}}
	if list := entity.Fields[mirrors[entity.Name+"."+def.Name]]; list != nil && !list.NoRead && !list.NoEdit && !list.Disabled {
		f.mirror = list.Name + "Ids"
	}
	return f
}

func (f linkField) id() string { return f.def.Name + "Id" }

func (f linkField) Attributes() []string {
	attributes := []string{f.id(), f.def.Name + "Name"}
	if f.mirror != "" {
		attributes = append(attributes, f.mirror)
	}
	return attributes
}

func (f linkField) Parse(cell source.Cell) (Value, error) {
	text := cellText(cell)
	if err := f.legible(text); err != nil {
		return "", err
	}
	return Value(text), nil
}

func (f linkField) Stored(rec crm.Record) Value                   { return Value(rec.Text(f.id())) }
func (f linkField) Current(rec crm.Record, _ Mark, _ Value) Value { return f.Stored(rec) }

func (f linkField) Shown(rec crm.Record) string {
	return cmp.Or(rec.Text(f.def.Name+"Name"), rec.Text(f.id()))
}

func (f linkField) NeedsWhole(rec crm.Record, _ Mark, incoming Value) bool {
	return f.mirror != "" && !rec.Has(f.mirror) && f.Stored(rec) != incoming
}

func (f linkField) Put(patch, rec crm.Record, from, to Value) {
	setOrNull(patch, f.id(), to)
	if f.mirror != "" && rec.Has(f.mirror) {
		patch.Set(f.mirror, swapID(rec.Texts(f.mirror), from, to))
	}
}

func (f linkField) Trace(rec crm.Record) crm.Record { return traceOf(rec, f.mirror) }

// PutBack leaves in the mirror a record that a person had put there before the link moved to it.
func (f linkField) PutBack(patch, rec crm.Record, from, to Value, trace crm.Record) {
	f.Put(patch, rec, unlessListed(from, trace.Texts(f.mirror)), to)
}

func unlessListed(id Value, ids []string) Value {
	if slices.Contains(ids, string(id)) {
		return ""
	}
	return id
}

// swapID never gives nil, since Espo ignores a null list of ids.
func swapID(ids []string, from, to Value) []string {
	swapped := slices.DeleteFunc(append([]string{}, ids...), func(id string) bool { return id == string(from) })
	if to != "" && !slices.Contains(swapped, string(to)) {
		swapped = append(swapped, string(to))
	}
	return swapped
}

// employerField is a contact's account. Espo keeps the contact's title on that link, so a move would lose it.
type employerField struct{ linkField }

func (f employerField) Attributes() []string { return append(f.linkField.Attributes(), titleName) }

func (f employerField) Put(patch, rec crm.Record, from, to Value) {
	f.linkField.Put(patch, rec, from, to)
	if title := rec.Text(titleName); title != "" && to != "" && patch.Has(f.mirror) && !slices.Contains(rec.Texts(f.mirror), string(to)) {
		patch.Set("accountsColumns", map[Value]map[string]string{to: {"role": title}})
	}
}

func (f employerField) PutBack(patch, rec crm.Record, from, to Value, trace crm.Record) {
	f.Put(patch, rec, unlessListed(from, trace.Texts(f.mirror)), to)
}

type assigneeField struct{ linkField }

func (f assigneeField) Sharing() Sharing { return OursWhenWritten }

func (f assigneeField) Current(rec crm.Record, ours Mark, incoming Value) Value {
	if stored := f.Stored(rec); incoming != "" || f.Mark(stored) == ours {
		return stored
	}
	return ""
}
