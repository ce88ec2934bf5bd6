package editor

import (
	"cmp"
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"nesso/engine"
	"nesso/engine/report"
	"nesso/engine/rule"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
	"nesso/ui/internal/screen"
)

// espo is what the editor has read from Espo: its entities, and the chosen entity's fields.
type espo struct {
	entities []report.Entity
	fields   []report.Field
	err      error
	asks     screen.Latest
}

func (e *espo) entity(name string) report.Entity {
	if i := slices.IndexFunc(e.entities, func(entity report.Entity) bool { return entity.Name == name }); i >= 0 {
		return e.entities[i]
	}
	return report.Entity{}
}

// field finds a field by its name. One that Espo lacks comes back with no type.
func (e *espo) field(name string) report.Field {
	if i := slices.IndexFunc(e.fields, func(field report.Field) bool { return field.Name == name }); i >= 0 {
		field := e.fields[i]
		field.Label = cmp.Or(field.Label, name)
		return field
	}
	return report.Field{Name: name, Label: name}
}

// proposal is what Nesso chose by itself, in a form that can be compared with what the integration holds now.
type proposal struct {
	entity, identity, matchBy, keyOf string
	mapping                          []rule.MappingRow
}

func proposalOf(in rule.Integration) proposal {
	return proposal{in.Entity, strings.Join(in.Identity, "\n"), strings.Join(in.MatchBy, "\n"), in.KeyOf, mapped(in.Mapping)}
}

func (e *editor) untouched() bool {
	return e.unfinished() && reflect.DeepEqual(proposalOf(e.edited.in), e.proposed)
}

func (e *editor) loadEntities() {
	screen.Load(e.env, func(ctx context.Context) ([]report.Entity, error) { return e.env.App.Engine.Entities(ctx, e.env.Lang) },
		func(entities []report.Entity, err error) {
			e.espo.entities, e.espo.err = entities, err
			e.askEspo()
		})
}

func (e *editor) sampled() {
	e.fits.drop()
	e.forgetWhole()
	e.listColumns()
	e.changed()
	e.askEspo()
	if e.sampler.Options.File != "" && e.sampler.Err == nil {
		e.checkEncoding()
	}
}

// forgetProposed empties what was only proposed, and leaves what a person chose.
func (p proposal) forgetProposed(in *rule.Integration) {
	now := proposalOf(*in)
	if in.Mapping = nil; now.entity == p.entity {
		in.Entity = ""
	}
	if now.identity == p.identity {
		in.Identity = nil
	}
	if now.matchBy == p.matchBy {
		in.MatchBy = nil
	}
	if now.keyOf == p.keyOf {
		in.KeyOf = ""
	}
}

// without blanks the parts that a person had chosen before the proposal was made.
func (p proposal) without(given proposal) proposal {
	if given.entity != "" {
		p.entity = ""
	}
	if given.identity != "" {
		p.identity = ""
	}
	if given.matchBy != "" {
		p.matchBy = ""
	}
	if given.keyOf != "" {
		p.keyOf = ""
	}
	return p
}

// askEspo reads the entity's fields and, until a person has changed the mapping, proposes all that they have not chosen.
func (e *editor) askEspo() {
	env, sample, in := e.env, e.sampler.Sample, e.current()
	before := proposalOf(in)
	propose := e.unfinished() && !e.outbound() && len(sample.Columns) > 0 && reflect.DeepEqual(before.mapping, e.proposed.mapping)
	if propose {
		e.proposed.forgetProposed(&in)
		in.Locale = ""
	}
	given := proposalOf(in)
	screen.LoadLatest(env, &e.espo.asks, func(ctx context.Context) (fields []report.Field, err error) {
		if propose {
			in, err = env.App.Engine.Propose(ctx, in, sample, env.Lang)
		}
		if err != nil || in.Entity == "" {
			return nil, err
		}
		if in.Direction == rule.Outbound {
			return env.App.Engine.FieldsToSend(ctx, in.Entity, env.Lang)
		}
		return env.App.Engine.Fields(ctx, in.Entity, env.Lang)
	}, func(fields []report.Field, err error) {
		if e.espo.fields = fields; err != nil || e.espo.entities != nil {
			e.espo.err = err
		}
		if propose && err == nil && reflect.DeepEqual(proposalOf(e.edited.in), before) {
			e.edited.in.Entity, e.edited.in.Identity, e.edited.in.MatchBy, e.edited.in.Mapping = in.Entity, in.Identity, in.MatchBy, in.Mapping
			e.edited.in.KeyOf = in.KeyOf
			e.proposed = proposalOf(in).without(given)
			e.listColumns()
		}
		locale := e.edited.in.Locale
		if propose && e.isNew && !e.localeChosen {
			e.edited.in.Locale = cmp.Or(in.Locale, localeOf(env.Lang))
		}
		if e.step == atSource && e.edited.in.Locale == locale {
			e.changed()
		} else {
			e.draw()
		}
	})
}

// listColumns gives each of the sample's columns a row, and drops the empty rows of columns that have gone.
func (e *editor) listColumns() {
	columns := e.sampler.Sample.Columns
	if len(columns) == 0 || e.outbound() {
		return
	}
	e.edited.in.Mapping = slices.DeleteFunc(e.edited.in.Mapping, func(row rule.MappingRow) bool {
		return row.Field == "" && indexOfColumn(columns, row.Column) < 0
	})
	listed := make([]string, len(e.edited.in.Mapping))
	for i, row := range e.edited.in.Mapping {
		listed[i] = row.Column
	}
	for _, column := range columns {
		if column != "" && indexOfColumn(listed, column) < 0 {
			e.edited.in.Mapping = append(e.edited.in.Mapping, rule.MappingRow{Column: column})
		}
	}
}

func indexOfColumn(columns []string, column string) int {
	return slices.IndexFunc(columns, func(c string) bool { return strings.EqualFold(strings.TrimSpace(c), strings.TrimSpace(column)) })
}

// espoNotice says why Espo's entities and fields are missing, with the way to get them.
func (e *editor) espoNotice() fyne.CanvasObject {
	env := e.env
	switch {
	case e.espo.err == nil:
		return kit.Stack(0)
	case errors.Is(e.espo.err, engine.ErrNotConnected):
		return kit.NewNotice(look.Warn, env.T("form.editor.no_espo"),
			kit.Button(env.T("form.connect"), nil, env.Go.ConnectEspo))
	}
	return env.ErrorNotice(e.espo.err, kit.Button(env.T("ui.again"), nil, e.loadEntities))
}

// warnings keeps a notice in line with what Espo would say of the mapping. The function asks again.
func (e *editor) warnings() (*kit.Notice, func()) {
	env, notice, asks := e.env, kit.NewNotice(look.Warn, ""), new(screen.Latest)
	return notice, env.Debounce(func() {
		in := e.current()
		if asks.Drop(); e.espo.err != nil || len(in.Problems()) > 0 {
			notice.Set(look.Warn, "")
			return
		}
		screen.LoadLatest(env, asks, func(ctx context.Context) ([]report.Message, error) { return env.App.Engine.CheckMapping(ctx, in) },
			func(warnings []report.Message, err error) {
				if notice.Set(look.Warn, env.Sentences(warnings)); err != nil && !errors.Is(err, engine.ErrNoKeyField) {
					env.ShowErrorIn(notice, err)
				}
				e.body.Refresh()
			})
	})
}
