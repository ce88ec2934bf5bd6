// Package prepare adds to an Espo what Nesso needs, as its administrator. It removes and replaces nothing.
package prepare

import (
	"context"
	"slices"
	"strings"

	"nesso/engine/internal/crm"
	"nesso/engine/internal/espo"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// Request says what to prepare.
type Request struct {
	// Entities defaults to Account and Contact.
	Entities []string
	// Bulk grants the Import API. NoStatus declines the status field.
	Bulk, NoStatus bool
	// Language is that of the new fields' labels and of the badge.
	Language report.Language
	// Integrations say which key fields an entity needs besides the main one.
	Integrations []rule.Integration
}

// Credentials are the API user's. Secret is empty unless that user signs with HMAC.
type Credentials struct{ APIKey, Secret string }

// Work is what one Espo lacks.
type Work struct {
	admin    *espo.Client
	request  Request
	settings crm.Settings
	steps    []step
	done     int
	// roleID and userID are empty until the role and the API user exist.
	roleID, userID string
	progress       func(report.Message)
}

// A step that rewrites something reads it again first, since a person may take long to say yes.
type step struct {
	says report.Message
	do   func(context.Context) error
}

func (w *Work) add(says report.Message, do func(context.Context) error) {
	w.steps = append(w.steps, step{says, do})
}

// Plan finds what is missing, and anything that stands in the way. It changes nothing.
func Plan(ctx context.Context, admin *espo.Client, request Request) (*Work, error) {
	schema, err := admin.Schema(ctx)
	if err != nil {
		return nil, err
	}
	if !schema.Admin {
		return nil, report.Say("prepare.not_admin").With("user", schema.UserName)
	}
	entities, err := targets(schema.UsedBy(request.Integrations), request.Entities)
	if err != nil {
		return nil, err
	}
	w := &Work{admin: admin, request: request, settings: schema.Settings}
	for _, entity := range entities {
		shown, err := w.planFields(entity)
		if err != nil {
			return nil, err
		}
		w.planVersions(entity)
		if err := w.planFormula(ctx, entity); err != nil {
			return nil, err
		}
		if err := w.planLayout(ctx, entity, shown); err != nil {
			return nil, err
		}
	}
	if err := w.planAccess(ctx, neededRights(entities, request.Bulk)); err != nil {
		return nil, err
	}
	return w, nil
}

func targets(schema *crm.Schema, names []string) ([]*crm.Entity, error) {
	if len(names) == 0 {
		names = []string{"Account", "Contact"}
	}
	var entities []*crm.Entity
	for _, name := range names {
		name = strings.TrimSpace(name)
		entity := schema.Entities[name]
		switch {
		case crm.OffLimits(name), entity != nil && !entity.Object:
			return nil, report.Say("prepare.off_limits").With("entity", name)
		case entity == nil:
			return nil, unknownEntity(schema, name)
		case !slices.Contains(entities, entity):
			entities = append(entities, entity)
		}
	}
	return entities, nil
}

func unknownEntity(schema *crm.Schema, name string) error {
	var known []string
	for _, entity := range schema.Entities {
		if entity.Object && !crm.OffLimits(entity.Name) {
			known = append(known, entity.Name)
		}
	}
	slices.Sort(known)
	return schema.Misspelt(name, report.Say("prepare.unknown_entity").With("known", strings.Join(known, ", ")))
}

// Steps says what Apply will add. It is empty when nothing is missing.
func (w *Work) Steps() []report.Message {
	var steps []report.Message
	for _, step := range w.steps {
		steps = append(steps, step.says)
	}
	return steps
}

// Apply adds it, and gives the API user's credentials. progress, which may be nil, hears of each step as
// it starts and of any warning. After an error, what was added stays and a new Plan finds the rest.
func (w *Work) Apply(ctx context.Context, progress func(report.Message)) (Credentials, error) {
	if w.progress = progress; progress == nil {
		w.progress = func(report.Message) {}
	}
	for ; w.done < len(w.steps); w.done++ {
		step := w.steps[w.done]
		w.progress(step.says)
		if err := step.do(ctx); err != nil {
			if ctx.Err() != nil {
				return Credentials{}, ctx.Err()
			}
			return Credentials{}, report.Say("prepare.stopped").Num("step", w.done+1).Num("steps", len(w.steps)).Because(err)
		}
	}
	return w.credentials(ctx)
}
