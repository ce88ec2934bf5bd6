package engine

import (
	"cmp"
	"context"
	"slices"

	"nesso/engine/internal/closing"
	"nesso/engine/internal/config"
	"nesso/engine/internal/convert"
	"nesso/engine/internal/lookup"
	"nesso/engine/internal/outbound"
	"nesso/engine/internal/plan"
	"nesso/engine/internal/suggest"
	"nesso/engine/internal/work"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// Propose fills in what an integration lacks, from a sample: locale, entity, identity, key_of, match_by and a
// mapping row for each column. It leaves a doubtful one empty, keeps what is already there, and saves nothing.
func (e *Engine) Propose(ctx context.Context, in rule.Integration, sample report.Sample, lang report.Language) (rule.Integration, error) {
	in.Locale = cmp.Or(in.Locale, suggest.Locale(sample))
	entities, err := e.Entities(ctx, lang)
	if err != nil {
		return in, err
	}
	lenders, err := e.lenders(ctx, in.ID, suggest.Codes(sample))
	if err != nil {
		return in, err
	}
	if in.Entity = cmp.Or(in.Entity, suggest.EntityOf(sample, entities, lenders)); in.Entity == "" {
		return in, nil
	}
	fields, err := e.Fields(ctx, in.Entity, lang)
	if err != nil {
		return in, err
	}
	return suggest.Complete(in, sample, fields, lenders, lang), nil
}

// lenders asks Espo which of some codes are keys of the integrations other than id.
func (e *Engine) lenders(ctx context.Context, id string, codes []string) ([]suggest.Lender, error) {
	setup, err := config.Load(ctx, e.data)
	if err != nil {
		return nil, err
	}
	schema, err := config.RecentSchema(ctx, e.data)
	if err != nil {
		return nil, err
	}
	client, err := setup.Client()
	if err != nil {
		return nil, err
	}
	var lenders []suggest.Lender
	for _, other := range setup.Integrations {
		entity := schema.EntityOf(other.Integration)
		if other.ID == id || other.KeyOf != "" || other.Direction == rule.Outbound ||
			entity == nil || !entity.CanRead || entity.Fields[entity.KeyField()] == nil {
			continue
		}
		reader := lookup.Reader{Espo: client, Schema: schema, Entity: entity, Prefix: other.KeyPrefix()}
		found, err := reader.ByKey(ctx, codes, plan.Attributes(entity))
		if err != nil {
			return nil, err
		}
		lender := suggest.Lender{Integration: other.Integration, Names: map[string]string{}}
		for code, records := range found {
			lender.Names[code] = records[0].Text("name")
		}
		lenders = append(lenders, lender)
	}
	return lenders, nil
}

// IdentityRisk says what can go wrong when an integration's identity is a VAT number, a name or an address.
func IdentityRisk(in rule.Integration) []report.Message { return suggest.IdentityRisk(in) }

// ProposeLocale gives the locale that a sample's numbers, dates and headers point to, or nothing.
func ProposeLocale(sample report.Sample) string { return suggest.Locale(sample) }

// Recipes lists the starting points, in the order in which a company would use them.
func Recipes() []report.Recipe {
	var recipes []report.Recipe
	for _, recipe := range suggest.Recipes() {
		recipes = append(recipes, report.Recipe{ID: recipe.ID, Name: recipe.Name, About: recipe.About})
	}
	return recipes
}

// ApplyRecipe replaces an integration's entity, identity and mapping, says what Espo or the columns lack,
// and saves nothing.
func (e *Engine) ApplyRecipe(ctx context.Context, recipe string, in rule.Integration, columns []string, lang report.Language) (rule.Integration, []report.Message, error) {
	if !slices.ContainsFunc(Recipes(), func(r report.Recipe) bool { return r.ID == recipe }) {
		return in, nil, report.Say("config.unknown_recipe").With("id", recipe)
	}
	entities, err := e.Entities(ctx, lang)
	if err != nil {
		return in, nil, err
	}
	saved, err := e.Config(ctx)
	if err != nil {
		return in, nil, err
	}
	in, lacks := suggest.ApplyRecipe(recipe, in, columns, entities, func(entity string) []report.Field {
		fields, fieldsErr := e.Fields(ctx, entity, lang)
		err = cmp.Or(err, fieldsErr)
		return fields
	}, saved.Integrations, lang)
	return in, lacks, err
}

// ModelRequest gives the exact text that AskModel would send, for a person to read first.
func (e *Engine) ModelRequest(ctx context.Context, in rule.Integration, sample report.Sample, lang report.Language) ([]byte, error) {
	settings, err := e.Settings(ctx)
	if err != nil {
		return nil, err
	}
	fields, err := e.Fields(ctx, in.Entity, lang)
	if err != nil {
		return nil, err
	}
	return suggest.ModelRequest(settings.ModelName, sample, in.Mapping, fields), nil
}

// AskModel sends a ModelRequest, and gives the mapping with its empty rows filled where the model named a
// free field. With no model_url it contacts nothing.
func (e *Engine) AskModel(ctx context.Context, in rule.Integration, request []byte, lang report.Language) ([]rule.MappingRow, error) {
	s, err := config.Load(ctx, e.data)
	if err != nil {
		return in.Mapping, err
	}
	key, err := s.Secret(config.ModelKey)
	if err != nil {
		return in.Mapping, err
	}
	fields, err := e.Fields(ctx, in.Entity, lang)
	if err != nil {
		return in.Mapping, err
	}
	transport, err := transportOf(s)
	if err != nil {
		return in.Mapping, err
	}
	return suggest.AskModel(ctx, transport, s.Settings.ModelURL, key, request, in.Mapping, fields)
}

// CheckMapping fits an integration, saved or not, to Espo's fields and the API user's rights. The error is
// what would stop a run; the warnings are what would reject every new row, or keep records from being closed.
func (e *Engine) CheckMapping(ctx context.Context, in rule.Integration) (warnings []report.Message, err error) {
	schema, err := config.RecentSchema(ctx, e.data)
	if err != nil {
		return nil, err
	}
	if in = work.WithoutUnmapped(in); in.Direction == rule.Outbound {
		return nil, outbound.Check(in, schema)
	}
	mapping, err := convert.Compile(in, schema, e.data.Now())
	if err != nil {
		return nil, err
	}
	for _, field := range mapping.Unmapped {
		if in.KeyOf == "" {
			warnings = append(warnings, report.Say("row.required_unmapped").With("field", field.Name()))
		}
	}
	if _, err := closing.Status(schema, in); err != nil && in.Close != nil {
		warnings = append(warnings, report.Explain(err))
	}
	return warnings, nil
}
