// Package work is one piece of work on one integration: its lock, its journal entry, the brakes, and the
// recovery of writes whose answer never came. A Job can only read; writing takes a Locked.
package work

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"nesso/engine/internal/apply"
	"nesso/engine/internal/config"
	"nesso/engine/internal/convert"
	"nesso/engine/internal/crm"
	"nesso/engine/internal/datadir"
	"nesso/engine/internal/espo"
	"nesso/engine/internal/lookup"
	"nesso/engine/internal/plan"
	"nesso/engine/internal/store"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// Options go with any work that reads or writes Espo. Those that do not apply to it are ignored.
type Options struct {
	// Language is that of the journal and of the badge.
	Language report.Language
	// Progress may be called from any goroutine, but never from two at once.
	Progress func(report.Progress)
	// Automatic marks the scheduler's runs in the journal.
	Automatic bool
	// Check ignores the hashes, to find edits made in Espo and records that are gone. With nothing
	// waiting, it goes by the last file that was run. On the way out it sends every record again.
	Check bool
	// File is read where it is, after those that wait. A run leaves a copy in elaborati. Naming a superseded
	// file, by its path or by its name alone, is the way to run it.
	File string
	// Example is the body of a webhook call, for a dry run.
	Example []byte
	// Fingerprint, taken from a preview, makes a run give ErrChanged if its files or mapping differ.
	Fingerprint string
	// Accept is the yes to the input that was last shown as suspect. Any other is judged as usual.
	Accept bool
	// ExpectAgain, with a yes that counts, marks as volatile the fields for which the input was suspect.
	ExpectAgain bool
	// Shown, taken from where a suspect input was shown, gives ErrChanged if another has been shown since.
	Shown string
}

// Job is what is known of one integration while it is worked on.
type Job struct {
	Setup       *config.Setup
	Options     Options
	Integration store.Integration
	Scope       store.Scope
	Store       *store.Reader
	Started     time.Time

	// Connect sets these three.
	Schema  *crm.Schema
	Reader  lookup.Reader
	Planner *plan.Planner
	// Lane is nil when every write goes by itself.
	Lane *apply.Lane

	Result *Result
	// ListUnchanged lists in the Result even the rows that have nothing to tell.
	ListUnchanged bool
	// Idle is true when nothing was waiting, and Fresh when the input was new, so that a success counts as one.
	Idle, Fresh bool
	// Input goes into the journal entry.
	Input report.Input
	// Repeats is true when an automatic run only found again the suspect input that the journal already tells of.
	Repeats bool
	// Unrecovered are the writes that ForeseeRecovery found to have landed.
	Unrecovered []store.Write
	// Doubts, when set, gives the flags that a look at Espo has for a key and has not stored yet.
	Doubts func(identity string) plan.Flags
	// MetTwin is true once a create has found its key on a record.
	MetTwin atomic.Bool
	twins   sync.Mutex

	data *datadir.Dir
	// foreseen is what recovering those writes would remember.
	foreseen map[string]plan.Memory
	// spareIDs are the ids of imported creates that never landed.
	spareIDs map[string]string
	notes    []report.Message
	meter    meter
	// writes counts those that have been routed, to either lane.
	writes int
	// barredLane picks what the bulk lane would, where that is not allowed.
	barredLane *apply.Lane
	timed      paces
}

// Open starts a job on a saved integration, even a draft.
func Open(ctx context.Context, data *datadir.Dir, id string, options Options) (*Job, error) {
	s, in, err := config.LoadFor(ctx, data, id)
	if err != nil {
		return nil, err
	}
	return New(ctx, data, s, in, options)
}

// OpenRunnable is for work that needs a finished integration and an Espo.
func OpenRunnable(ctx context.Context, data *datadir.Dir, id string, options Options) (*Job, error) {
	j, err := Open(ctx, data, id, options)
	switch {
	case err != nil:
		return nil, err
	case j.Integration.Draft:
		return nil, report.Say("config.draft").With("name", j.Integration.Title())
	case j.Setup.Espo.URL == "":
		return nil, config.ErrNotConnected
	}
	return j, nil
}

// New starts a job on an integration that need not be saved.
func New(ctx context.Context, data *datadir.Dir, s *config.Setup, in store.Integration, options Options) (*Job, error) {
	options.Language = cmp.Or(options.Language, s.Settings.Language, report.English)
	in.Integration = WithoutUnmapped(in.Integration)
	j := &Job{Setup: s, Options: options, Integration: in, Store: &data.DB.Reader, Started: data.Now(), data: data}
	return j, j.loadScope(ctx)
}

// Another starts a second job on the same integration, with no options but the language.
func (j *Job) Another(ctx context.Context) (*Job, error) {
	return New(ctx, j.data, j.Setup, j.Integration, Options{Language: j.Options.Language})
}

// WithoutUnmapped drops the mapping rows that have no field, which forms keep for the columns left out.
func WithoutUnmapped(in rule.Integration) rule.Integration {
	in.Mapping = slices.DeleteFunc(slices.Clone(in.Mapping), func(row rule.MappingRow) bool { return row.Field == "" })
	return in
}

func (j *Job) loadScope(ctx context.Context) (err error) {
	j.Scope, err = j.Store.Scope(context.WithoutCancel(ctx), j.Setup.Espo.ID(), j.Integration.ID, j.Integration.Entity)
	return err
}

// Connection gives the integration's connection.
func (j *Job) Connection() (store.Connection, error) {
	return j.Setup.Connection(j.Integration.Connection)
}

func (j *Job) Now() time.Time { return j.data.Now() }

func (j *Job) Sleep(ctx context.Context, d time.Duration) error { return j.data.Sleep(ctx, d) }

func (j *Job) NewScratch() (*datadir.Scratch, error) { return j.data.NewScratch() }

// HoldFolder waits until no other run, in any process, is at work on the files of a place.
func (j *Job) HoldFolder(ctx context.Context, place string) (end func(), err error) {
	return j.data.HoldFolder(ctx, place)
}

// UnfinishedFolder holds the copies of State.Unfinished. It need not exist.
func (j *Job) UnfinishedFolder() string {
	return filepath.Join(j.data.Path, "unfinished", fmt.Sprint(j.Scope.ID))
}

// Note adds sentences to the job's result and journal entry.
func (j *Job) Note(notes ...report.Message) { j.notes = append(j.notes, notes...) }

// Notes gives them back.
func (j *Job) Notes() []report.Message { return j.notes }

// Connect asks Espo what it is like today.
func (j *Job) Connect(ctx context.Context) error {
	j.Progress(report.Say("step.connecting"), 0, 0)
	client, schema, err := j.Setup.AskSchema(ctx)
	if err != nil {
		return err
	}
	if err := j.readFrom(client, schema); err != nil {
		return err
	}
	in, entity := j.Integration, j.Reader.Entity
	j.Planner = &plan.Planner{
		// Settling, linking and undo work whatever has become of the mapping, so only a run compiles it.
		Mapping: &convert.Mapping{Entity: entity},
		Prefix:  in.KeyPrefix(), Borrowed: in.KeyOf != "", IdentityColumns: len(in.Identity),
		Survey: plan.NewSurvey(),
		User:   []byte(strconv.Quote(schema.UserID)), Now: j.Started.In(schema.Settings.Zone),
	}
	j.Sign(j.Scope.State.Look)
	if err := j.meetOtherSources(ctx); err != nil {
		return err
	}
	return j.checkKeyField(ctx)
}

// Glance is enough of Connect to read records for a person who waits. What Espo said a moment ago will do.
func (j *Job) Glance(ctx context.Context) error {
	client, err := j.Setup.Client()
	if err != nil {
		return err
	}
	schema, err := config.RecentSchema(ctx, j.data)
	if err != nil {
		return err
	}
	return j.readFrom(client, schema)
}

func (j *Job) readFrom(client *espo.Client, schema *crm.Schema) error {
	if schema.UserID != j.Setup.Espo.UserID {
		return report.Say("config.other_espo").With("url", j.Setup.Espo.URL)
	}
	in := j.Integration
	entity := schema.EntityOf(in.Integration)
	if entity == nil || !entity.CanRead {
		return schema.Misspelt(in.Entity, report.Say("config.entity_unreadable").Offer(report.PrepareEntity, in.Entity))
	}
	j.Schema, j.Reader = schema, lookup.Reader{Espo: client, Schema: schema, Entity: entity, Prefix: in.KeyPrefix()}
	return nil
}

// ReadChanged reads the records that some changes are about, by id, whole where a list is not enough.
// It also gives the fields that the changes name.
func (j *Job) ReadChanged(ctx context.Context, changes map[string][]plan.Change) (plan.Fields, map[string]crm.Record, error) {
	fields := plan.Fields{}
	for _, change := range slices.Concat(slices.Collect(maps.Values(changes))...) {
		if fields[change.Field] != nil {
			continue
		}
		if field, err := convert.FieldOf(j.Schema, j.Integration.Integration, change.Field); err == nil {
			fields[change.Field] = field
		}
	}
	records, err := j.Reader.ByID(ctx, slices.Collect(maps.Keys(changes)), append(plan.Attributes(j.Reader.Entity, slices.Collect(maps.Values(fields))...), plan.SaveAttributes...))
	if err != nil {
		return nil, nil, err
	}
	var partial []crm.Record
	for id, rec := range records {
		if fields.NeedsWhole(rec, changes[id]) {
			partial = append(partial, rec)
		}
	}
	return fields, records, j.Reader.Complete(ctx, partial)
}

// CompleteFor reads whole those of some rows' records that the planner cannot decide from a list.
func (j *Job) CompleteFor(ctx context.Context, rows []plan.Values, memories map[string]plan.Memory, records map[string][]crm.Record) error {
	var partial []crm.Record
	for _, values := range rows {
		if found := records[values.Row.Identity]; len(found) == 1 && j.Planner.NeedsWhole(values, memories[values.Row.Identity], found[0]) {
			partial = append(partial, found[0])
		}
	}
	return j.Reader.Complete(ctx, partial)
}
