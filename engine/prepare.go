package engine

import (
	"context"

	"nesso/engine/internal/config"
	"nesso/engine/internal/espo"
	"nesso/engine/internal/prepare"
	"nesso/engine/report"
)

// PrepareOptions say what an administrator asks for. The password is used once and not kept.
type PrepareOptions struct {
	URL, Admin, Password string
	// Entities defaults to Account and Contact.
	Entities []string
	// Bulk grants the right to Espo's Import API.
	Bulk bool
	// NoStatus declines the status field.
	NoStatus bool
	// Language is that of the labels, and of the badge that Espo writes for a person.
	Language report.Language
}

// Preparation is what an Espo lacks.
type Preparation struct {
	// Steps says what Apply will add. It is empty when Apply only has to connect.
	Steps []report.Message

	engine *Engine
	url    string
	work   *prepare.Work
}

// Prepare looks at an Espo as its administrator, and changes nothing.
func (e *Engine) Prepare(ctx context.Context, options PrepareOptions) (*Preparation, error) {
	s, err := config.Load(ctx, e.data)
	if err != nil {
		return nil, err
	}
	admin, err := s.NewClient(espo.Config{URL: options.URL, User: options.Admin, Password: options.Password})
	if err != nil {
		return nil, err
	}
	saved, err := e.Config(ctx)
	if err != nil {
		return nil, err
	}
	work, err := prepare.Plan(ctx, admin, prepare.Request{
		Entities: options.Entities, Bulk: options.Bulk, NoStatus: options.NoStatus, Language: options.Language,
		Integrations: saved.Integrations,
	})
	if err != nil {
		return nil, err
	}
	return &Preparation{Steps: work.Steps(), engine: e, url: admin.URL(), work: work}, nil
}

// Apply adds what the steps say and connects. progress may be nil.
func (p *Preparation) Apply(ctx context.Context, progress func(report.Progress)) (report.Espo, error) {
	done := 0
	credentials, err := p.work.Apply(ctx, func(step report.Message) {
		if progress != nil {
			progress(report.Progress{Step: step, Done: done, Total: len(p.Steps)})
		}
		done++
	})
	if err != nil {
		return report.Espo{}, err
	}
	return p.engine.Connect(ctx, p.url, credentials.APIKey, credentials.Secret)
}
