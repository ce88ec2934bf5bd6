package find

import (
	"cmp"
	"context"
	"slices"
	"time"

	"nesso/engine/internal/convert"
	"nesso/engine/internal/crm"
	"nesso/engine/internal/plan"
	"nesso/engine/internal/store"
	"nesso/engine/internal/work"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// customer is what has been read of one key.
type customer struct {
	job    *work.Job
	key    string
	memory plan.Memory
	// writes are those of every integration to its record, newest first.
	writes []store.Write
	// rec is nil when there is no record, or silence says why Espo could not be asked.
	rec     crm.Record
	silence error
	fields  plan.Fields
	// aliases are all those of the integration.
	aliases []report.Alias
	// edited has the fields that a run has found to be a person's, with the save that it saw, if it kept one.
	edited map[string]plan.Save
}

// Customer tells what each field of a key's record holds and where that came from, and why its row is held back.
func Customer(ctx context.Context, j *work.Job, key string) (report.Customer, error) {
	aliases, err := j.Store.Aliases(ctx, j.Scope.ID)
	if err != nil {
		return report.Customer{}, err
	}
	key = standsFor(aliases, key)
	memories, err := j.Store.Memories(ctx, j.Scope.ID, []string{key})
	if err != nil {
		return report.Customer{}, err
	}
	c := &customer{job: j, key: key, memory: memories[key], aliases: aliases, edited: map[string]plan.Save{}}
	if c.silence = c.read(ctx); ctx.Err() != nil {
		return report.Customer{}, ctx.Err()
	}
	told := report.Customer{Integration: j.Integration.ID, Key: key, Live: c.silence == nil, RecordID: c.rec.ID()}
	if !told.Live {
		told.RecordID = c.memory.RecordID
	}
	if id := cmp.Or(told.RecordID, c.memory.RecordID); id != "" {
		if c.writes, err = j.Store.RecordWrites(ctx, j.Scope.ID, id); err != nil {
			return told, err
		}
	}
	rejects, err := j.Store.RejectsOf(ctx, j.Scope.ID, key)
	if err != nil {
		return told, err
	}
	if _, remembered := memories[key]; !remembered && c.rec == nil && len(rejects) == 0 {
		return told, cmp.Or(c.silence, error(report.Say("find.unknown").With("key", key).With("name", j.Integration.Title())))
	}
	if told.Name = cmp.Or(c.rec.Text("name"), lastName(c.writes)); told.Name == "" && len(rejects) > 0 {
		told.Name, _ = cellsOf(j, rejects[0])
	}
	if told.Holds, err = c.holds(ctx, rejects); err != nil || told.RecordID == "" {
		return told, err
	}
	for _, name := range c.fieldNames() {
		value, err := c.value(ctx, name)
		if err != nil {
			return told, err
		}
		if c.fields[name] != nil || value.Entry != 0 {
			told.Fields = append(told.Fields, value)
		}
	}
	return told, nil
}

// standsFor gives the code whose record an alias shares, and any other code as it is.
func standsFor(aliases []report.Alias, key string) string {
	if i := slices.IndexFunc(aliases, func(alias report.Alias) bool { return alias.Key == key }); i >= 0 {
		return aliases[i].Of
	}
	return key
}

func (c *customer) read(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, espoWait)
	defer cancel()
	j := c.job
	if err := j.Glance(ctx); err != nil {
		return slow(ctx, err)
	}
	found, err := j.Reader.ByKey(ctx, []string{c.key}, []string{j.Reader.Entity.KeyField()})
	records := found[c.key]
	if err != nil || len(records) == 0 {
		return slow(ctx, err)
	}
	rec := records[max(0, slices.IndexFunc(records, func(r crm.Record) bool { return r.ID() == c.memory.RecordID }))]
	if err := j.Reader.Complete(ctx, []crm.Record{rec}); err != nil {
		return slow(ctx, err)
	}
	c.rec, c.fields = rec, plan.Fields{}
	return nil
}

// fieldNames gives the mapped fields in the mapping's order, and then the others that the integration has written.
func (c *customer) fieldNames() []string {
	j := c.job
	names := rule.Slots(j.Integration.Mapping)
	if j.Integration.Close != nil {
		names = append(names, j.Integration.Close.Field)
	}
	for _, w := range c.writes {
		if w.Scope == j.Scope.ID && w.Action != report.Link && w.Action != report.Withdraw {
			names = append(names, w.Fields()...)
		}
	}
	var distinct []string
	for _, name := range names {
		own := slices.Contains([]string{"", crm.KeyField, crm.BadgeField}, rule.BareField(name))
		if own || slices.Contains(distinct, name) {
			continue
		}
		if distinct = append(distinct, name); c.rec != nil {
			// A field that Espo no longer has is left out.
			if field, err := convert.FieldOf(j.Schema, j.Integration.Integration, name); err == nil {
				c.fields[name] = field
			}
		}
	}
	return slices.DeleteFunc(distinct, func(name string) bool { return c.rec != nil && c.fields[name] == nil })
}

func (c *customer) mappingRow(name string) (rule.MappingRow, bool) {
	mapping := c.job.Integration.Mapping
	if i := slices.Index(rule.Slots(mapping), name); i >= 0 {
		return mapping[i], true
	}
	return rule.MappingRow{}, false
}

func (c *customer) lastWrite(name string) (store.Write, plan.Change, bool) {
	for _, w := range c.writes {
		if i := slices.IndexFunc(w.Changes, func(change plan.Change) bool { return change.Field == name }); i >= 0 {
			return w, w.Changes[i], true
		}
	}
	return store.Write{}, plan.Change{}, false
}

func (c *customer) value(ctx context.Context, name string) (report.FieldValue, error) {
	row, _ := c.mappingRow(name)
	v := report.FieldValue{Field: name, Column: row.Column, Origin: report.FromUnknown}
	w, change, written := c.lastWrite(name)
	shown := change.Shown(w.Action)
	if c.rec != nil && (!written || !c.fields.Holds(c.rec, change)) {
		v.Value = c.fields[name].Shown(c.rec)
		if written {
			v.Before = &shown.New
		}
		// The history of a record is whole when it has the create, so a value that it lacks is a default or a person's.
		whole := v.Value != "" && len(c.writes) > 0 && c.writes[len(c.writes)-1].Action == report.Create
		stillOpen := c.isStatus(name) && string(c.fields[name].Stored(c.rec)) == c.job.Integration.Close.Open
		save, edited := c.edited[name]
		switch {
		case written || edited || whole && !stillOpen && c.savedByPersonOnce():
			v.Origin = report.FromEspo
			if v.Person, v.SavedAt = c.lastSave(); v.Person == "" {
				v.Person, v.SavedAt = save.User, save.At
			}
		case whole:
			created := c.writes[len(c.writes)-1]
			v.Origin, v.Since, v.Entry = report.FromCreate, created.At, created.Run
		}
		return v, nil
	}
	if !written {
		return v, nil
	}
	v.Value, v.Origin, v.Since, v.Entry, v.File, v.Line = shown.New, c.originOf(w, name), w.At, w.Run, w.File, w.Line
	if w.Action != report.Create {
		v.Before = &shown.Old
	}
	if w.Scope != c.job.Scope.ID {
		id, err := c.job.Store.IntegrationOf(ctx, w.Scope)
		other, _ := c.job.Setup.Integration(id) // it may have been removed
		v.By = cmp.Or(other.Title(), id)
		return v, err
	}
	if v.CanPutBack = c.rec != nil && v.Before != nil && w.Identity == c.key; v.CanPutBack {
		v.Afterwards = c.afterwards(w, change)
	}
	return v, nil
}

func (c *customer) isStatus(name string) bool {
	return c.job.Integration.Close != nil && c.job.Integration.Close.Field == name
}

func (c *customer) originOf(w store.Write, name string) report.Origin {
	switch {
	case w.Action == report.Restore || w.Action == report.Withdraw:
		return report.FromUndo
	case w.Action == report.Settle:
		return report.FromChoice
	case c.isStatus(name) && (w.Action == report.Close || w.Action == report.Reopen):
		return report.FromClose
	}
	return report.FromSource
}

func (c *customer) savedByPersonOnce() bool {
	return c.memory.Flags.Has(plan.Edited) || c.rec.SavedByOther(c.job.Schema.UserID)
}

// lastSave is empty when Nesso has saved the record since, which is all that Espo then remembers.
func (c *customer) lastSave() (person string, at time.Time) {
	at, err := time.Parse(time.DateTime, c.rec.Text("modifiedAt"))
	if err != nil || !c.rec.SavedByOther(c.job.Schema.UserID) {
		return "", time.Time{}
	}
	return c.rec.Text("modifiedByName"), at
}

// afterwards says what the next run does with a field once a change to it has been taken back.
func (c *customer) afterwards(w store.Write, change plan.Change) report.Message {
	row, mapped := c.mappingRow(change.Field)
	switch {
	case !mapped && c.isStatus(change.Field):
		return report.Say("find.after.status")
	case !mapped:
		return report.Say("find.after.stays")
	case row.Owner != rule.OwnerEspo:
		return report.Say("find.after.overwritten")
	case change.Old == "" && w.Action != report.Settle:
		return report.Say("find.after.filled")
	}
	return report.Say("find.after.conflict")
}
