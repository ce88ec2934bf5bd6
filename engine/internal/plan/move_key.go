package plan

import (
	"nesso/engine/internal/convert"
	"nesso/engine/internal/crm"
	"nesso/engine/report"
)

// MoveKey decides to move a record's key from a former key field to the present one. rec is nil when it is gone.
func (p *Planner) MoveKey(identity, from string, memory Memory, rec crm.Record) Decision {
	key, held := rec.Text(from), rec.Text(p.KeyField())
	d := Decision{Row: Row{Identity: identity}, Action: report.Unchanged}
	if key == "" {
		return d
	}
	if held != "" && held != key {
		d.Refuse("", report.Say("keys.move_taken").Naming(Pointers([]crm.Record{rec}, from)).With("other", held).With("name", p.KeyField()).With("old", from))
		return d
	}
	d = about(identity, report.Link, rec, memory)
	d.Changes = []Change{{Field: p.KeyField(), Old: convert.Value(held), New: convert.Value(key)}, {Field: from, Old: convert.Value(key)}}
	d.Patch = crm.Record{}
	d.Patch.Set(p.KeyField(), key)
	d.Patch.Set(from, nil)
	return d
}
