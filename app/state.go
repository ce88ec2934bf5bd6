package app

import (
	"context"

	"nesso/engine/report"
	"nesso/engine/rule"
)

// State is the configuration, and how its integrations stand.
type State struct {
	rule.Config
	Overview report.Overview
}

// State reads the configuration and the overview.
func (a *App) State(ctx context.Context) (s State, err error) {
	if s.Config, err = a.Engine.Config(ctx); err == nil {
		s.Overview, err = a.Engine.Overview(ctx)
	}
	return s, err
}

// Of says how an integration stands. An unknown id gives the zero value.
func (s State) Of(id string) report.IntegrationState {
	for _, state := range s.Overview.Integrations {
		if state.ID == id {
			return state
		}
	}
	return report.IntegrationState{}
}

// FindIntegration gives the integration with an id.
func FindIntegration(config rule.Config, id string) (rule.Integration, error) {
	for _, in := range config.Integrations {
		if in.ID == id {
			return in, nil
		}
	}
	return rule.Integration{}, report.Say("config.unknown_integration").With("id", id)
}
