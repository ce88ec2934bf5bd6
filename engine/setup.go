package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"path/filepath"
	"slices"

	"nesso/engine/internal/store"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// setup is all that has been configured, as one read found it.
type setup struct {
	link         espoLink
	stored       map[string]string
	settings     report.Settings
	connections  []store.Connection
	integrations []store.Integration
}

func (e *Engine) setup(ctx context.Context) (*setup, error) {
	var s setup
	var err error
	if s.stored, err = e.db.Settings(ctx); err != nil {
		return nil, err
	}
	s.settings = readSettings(s.stored)
	if link := s.stored[espoSetting]; link != "" {
		if err := json.Unmarshal([]byte(link), &s.link); err != nil {
			return nil, report.Say("data.damaged").With("path", filepath.Join(e.dir, dataFile))
		}
	}
	if s.connections, err = e.db.Connections(ctx); err != nil {
		return nil, err
	}
	s.integrations, err = e.db.Integrations(ctx)
	return &s, err
}

func (s *setup) connection(id string) (store.Connection, error) {
	if i := slices.IndexFunc(s.connections, func(c store.Connection) bool { return c.ID == id }); i >= 0 {
		return s.connections[i], nil
	}
	return store.Connection{}, report.Say("config.unknown_connection").With("id", id)
}

func (s *setup) integration(id string) (store.Integration, error) {
	if i := slices.IndexFunc(s.integrations, func(in store.Integration) bool { return in.ID == id }); i >= 0 {
		return s.integrations[i], nil
	}
	return store.Integration{}, report.Say("config.unknown_integration").With("id", id)
}

func (s *setup) stopped() bool { return s.stored[store.WritesStopped] != "" }

// planned gives the integrations of the activation plan, in its order.
func (s *setup) planned() []store.Integration {
	steps := slices.DeleteFunc(slices.Clone(s.integrations), func(in store.Integration) bool { return in.PlanStep == 0 })
	slices.SortFunc(steps, func(a, b store.Integration) int { return cmp.Compare(a.PlanStep, b.PlanStep) })
	return steps
}

func (s *setup) config() rule.Config {
	config := rule.Config{Version: rule.Version, Connections: []rule.Connection{}, Integrations: []rule.Integration{}}
	for _, c := range s.connections {
		config.Connections = append(config.Connections, c.Connection)
	}
	for _, in := range s.integrations {
		config.Integrations = append(config.Integrations, in.Integration)
	}
	for _, in := range s.planned() {
		config.Plan = append(config.Plan, in.ID)
	}
	return config
}
