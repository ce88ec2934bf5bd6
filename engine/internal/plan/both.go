package plan

import (
	"strings"
	"time"

	"nesso/engine/internal/convert"
	"nesso/engine/internal/crm"
	"nesso/engine/internal/source"
	"nesso/engine/report"
)

// joints go between two texts, by the type of their field.
var joints = map[string]string{"text": "\n", "wysiwyg": "<br>", "varchar": " / "}

// Both gives a conflict's two texts as one, Espo's first. It is empty where the field cannot hold that, where the
// value tells records apart, and where one text already has the other in it.
func Both(entity *crm.Entity, field convert.Field, conflict Conflict) convert.Value {
	def, old, incoming := entity.Fields[conflict.Field], string(conflict.Old), string(conflict.New)
	if def == nil || joints[def.Type] == "" || conflict.Unique || strings.Contains(old, incoming) || strings.Contains(incoming, old) {
		return ""
	}
	both, err := field.Parse(source.Cell{Text: old + joints[def.Type] + incoming})
	if err != nil {
		return ""
	}
	return both
}

// KeepBoth is KeepSource for the two texts together. The source's own is then not raised again until it changes.
func (p *Planner) KeepBoth(identity string, field convert.Field, conflict Conflict, memory Memory, rec crm.Record) Decision {
	if !field.Same(field.Stored(rec), conflict.Old) {
		return p.KeepSource(identity, field, conflict, nil, memory, rec) // which only tells what has changed
	}
	joined := conflict
	if joined.New = Both(p.Mapping.Entity, field, conflict); joined.New == "" {
		refused := Decision{Row: Row{Identity: identity}}
		refused.Refuse(conflict.Field, report.Say("settle.no_room").With("field", conflict.Field).With("key", identity))
		return refused
	}
	d := p.KeepSource(identity, field, joined, nil, memory, rec)
	d.After = KeepEspo(conflict, d.After)
	return d
}

// Unsettle gives what to remember once a person's choice is taken back.
func Unsettle(conflict Conflict, memory Memory) Memory {
	field := memory.Fields[conflict.Field]
	field.Seen, field.Kept, field.Refused = true, false, ""
	memory = memory.copied()
	memory.setField(conflict.Field, field)
	return memory
}

// Save is a person's save of a record. It is stored with a conflict.
type Save struct {
	User string    `json:"user,omitempty"`
	At   time.Time `json:"at,omitzero"`
}

// SaveAttributes are what LastSave needs of a record.
var SaveAttributes = []string{createdBy, "createdByName", modifiedBy, "modifiedByName", "modifiedAt"}

// LastSave says who last saved a record and when. It is empty when that was Nesso, or when Espo does not show it.
func (p *Planner) LastSave(rec crm.Record) Save {
	if SavedBy(rec) == p.UserID {
		return Save{}
	}
	save := Save{User: rec.Text("modifiedByName")}
	if rec.Text(modifiedBy) == "" {
		save.User = rec.Text("createdByName")
	}
	save.At, _ = time.Parse(time.DateTime, rec.Text("modifiedAt")) // a role may hide it
	return save
}
