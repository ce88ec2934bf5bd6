package engine

import (
	"cmp"
	"context"
	"slices"

	"nesso/engine/internal/apply"
	"nesso/engine/internal/convert"
	"nesso/engine/internal/crm"
	"nesso/engine/internal/espo"
	"nesso/engine/internal/lookup"
	"nesso/engine/internal/plan"
	"nesso/engine/internal/store"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// RunOptions go with any work that reads or writes Espo. Those that do not apply to it are ignored.
type RunOptions struct {
	// Language is that of the journal and of the badge.
	Language report.Language
	// Progress may be called from any goroutine, but never from two at once.
	Progress func(report.Progress)
	// Automatic marks the scheduler's runs in the journal.
	Automatic bool
	// Check ignores the hashes, to find edits made in Espo and records that are gone. With nothing
	// waiting, it goes by the last file that was run.
	Check bool
	// File is read where it is, after those that wait. A run leaves a copy in elaborati. Naming a superseded
	// file is the way to run it.
	File string
	// Example is the body of a webhook call, for a dry run.
	Example []byte
	// Fingerprint, taken from a preview, makes a run give ErrChanged if its files or mapping differ.
	Fingerprint string
}

// job is one piece of work on one integration. It starts with what is stored; connect adds Espo, and begin
// the journal entry and the means to write.
type job struct {
	*Engine
	*setup
	options RunOptions
	in      store.Integration
	scope   store.Scope

	espo    *espo.Client
	schema  *crm.Schema
	reader  lookup.Reader
	planner *plan.Planner

	entry  report.Run
	writer *apply.Writer
	// lane is nil when every write goes by itself. spareIDs are those of imported creates that never landed.
	lane     *apply.Lane
	spareIDs map[string]string
	// unsettled are the intents that a job which only looks has found to have landed, and foreseen is what
	// settling them would remember.
	unsettled []store.Write
	foreseen  map[string]plan.Memory
	// notes are the sentences that the job adds to its journal entry.
	notes []report.Message
}

func (e *Engine) job(ctx context.Context, id string, options RunOptions) (*job, error) {
	s, err := e.setup(ctx)
	if err != nil {
		return nil, err
	}
	in, err := s.integration(id)
	if err != nil {
		return nil, err
	}
	return e.jobFor(ctx, s, in, options)
}

func (e *Engine) jobFor(ctx context.Context, s *setup, in store.Integration, options RunOptions) (*job, error) {
	options.Language = cmp.Or(options.Language, s.settings.Language, report.English)
	in.Integration = withoutUnmapped(in.Integration)
	j := &job{Engine: e, setup: s, options: options, in: in}
	j.entry = report.Run{Automatic: options.Automatic, Language: options.Language, Started: e.now()}
	return j, j.loadScope(ctx)
}

// withoutUnmapped drops the mapping rows that have no field, which forms keep for the columns left out.
func withoutUnmapped(in rule.Integration) rule.Integration {
	in.Mapping = slices.DeleteFunc(slices.Clone(in.Mapping), func(row rule.MappingRow) bool { return row.Field == "" })
	return in
}

// runnableJob is for work that needs a finished integration and an Espo.
func (e *Engine) runnableJob(ctx context.Context, id string, options RunOptions) (*job, error) {
	j, err := e.job(ctx, id, options)
	switch {
	case err != nil:
		return nil, err
	case j.in.Draft:
		return nil, report.Say("config.draft").With("name", j.in.Title())
	case j.link.URL == "":
		return nil, ErrNotConnected
	}
	return j, nil
}

// lockedJob is a runnableJob that has the integration to itself until unlock.
func (e *Engine) lockedJob(ctx context.Context, id string, options RunOptions) (j *job, unlock func(), err error) {
	if j, err = e.runnableJob(ctx, id, options); err != nil {
		return nil, nil, err
	}
	if unlock, err = e.lock(id); err != nil {
		return nil, nil, err
	}
	// Another run may have ended since the scope was read.
	if err = j.loadScope(ctx); err != nil {
		unlock()
		return nil, nil, err
	}
	return j, unlock, nil
}

func (j *job) loadScope(ctx context.Context) (err error) {
	j.scope, err = j.db.Scope(context.WithoutCancel(ctx), j.link.id(), j.in.ID, j.in.Entity)
	return err
}

func (j *job) note(notes ...report.Message) { j.notes = append(j.notes, notes...) }

func (j *job) progress(step report.Message, done, total int) {
	if j.options.Progress != nil {
		j.options.Progress(report.Progress{Step: step, Done: done, Total: total})
	}
}

// connect asks Espo what it is like today.
func (j *job) connect(ctx context.Context) (err error) {
	j.progress(report.Say("step.connecting"), 0, 0)
	if j.espo, err = j.client(j.setup); err != nil {
		return err
	}
	if j.schema, err = j.espo.Schema(ctx); err != nil {
		return err
	}
	if j.schema.UserID != j.link.UserID {
		return report.Say("config.other_espo").With("url", j.link.URL)
	}
	j.schemas.keep(j.link.id(), j.schema, j.now())
	entity := j.schema.Entities[j.in.Entity]
	if entity == nil || !entity.CanRead {
		return j.schema.Misspelt(j.in.Entity, report.Say("config.entity_unreadable"))
	}
	j.reader = lookup.Reader{Espo: j.espo, Schema: j.schema, Entity: entity, Prefix: j.in.KeyPrefix()}
	j.planner = &plan.Planner{
		// Settling, linking and undo work whatever has become of the mapping, so only a run compiles it.
		Mapping: &convert.Mapping{Entity: entity},
		Prefix:  j.in.KeyPrefix(), Borrowed: j.in.KeyOf != "", IdentityColumns: len(j.in.Identity),
		Badge: j.badge(), Survey: plan.NewSurvey(),
	}
	return nil
}

// badge spells its time as the Formula does for a person's save.
func (j *job) badge() string {
	lang := j.options.Language
	return report.Say("run.badge").With("when", lang.Time(j.entry.Started.In(j.schema.Settings.Zone))).In(lang)
}

// fieldsOf gives the fields that some changes name, and the attributes to read for them.
func (j *job) fieldsOf(changes []plan.Change) (plan.Fields, []string) {
	fields := plan.Fields{}
	var found []convert.Field
	for _, change := range changes {
		if fields[change.Field] != nil {
			continue
		}
		if field, err := convert.FieldOf(j.schema, j.in.Integration, change.Field); err == nil {
			fields[change.Field], found = field, append(found, field)
		}
	}
	return fields, plan.Attributes(j.reader.Entity, found...)
}

// readChanged reads the records that some changes are about, by id, whole where a list is not enough.
func (j *job) readChanged(ctx context.Context, changes map[string][]plan.Change) (plan.Fields, map[string]crm.Record, error) {
	var ids []string
	var all []plan.Change
	for id, some := range changes {
		ids, all = append(ids, id), append(all, some...)
	}
	fields, attributes := j.fieldsOf(all)
	records, err := j.reader.ByID(ctx, ids, attributes)
	if err != nil {
		return nil, nil, err
	}
	var partial []crm.Record
	for id, rec := range records {
		if fields.NeedsWhole(rec, changes[id]) {
			partial = append(partial, rec)
		}
	}
	return fields, records, j.reader.Complete(ctx, partial)
}
