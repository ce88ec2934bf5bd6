// Package config keeps what a person has set up: the connected Espo, connections, integrations, settings,
// secrets and the activation plan.
package config

import (
	"cmp"
	"context"
	"encoding/json"
	"path/filepath"
	"slices"

	"nesso/engine/internal/datadir"
	"nesso/engine/internal/store"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// Setup is all that has been configured, as one read found it.
type Setup struct {
	Espo         Espo
	Settings     report.Settings
	Connections  []store.Connection
	Integrations []store.Integration

	data   *datadir.Dir
	stored map[string]string
}

func Load(ctx context.Context, data *datadir.Dir) (*Setup, error) {
	s := Setup{data: data}
	var err error
	if s.stored, err = data.DB.Settings(ctx); err != nil {
		return nil, err
	}
	s.Settings = readSettings(s.stored)
	if link := s.stored[espoSetting]; link != "" {
		if err := json.Unmarshal([]byte(link), &s.Espo); err != nil {
			return nil, report.Say("data.damaged").With("path", filepath.Join(data.Path, datadir.DataFile))
		}
	}
	if s.Connections, err = data.DB.Connections(ctx); err != nil {
		return nil, err
	}
	s.Integrations, err = data.DB.Integrations(ctx)
	return &s, err
}

// LoadFor also finds one integration.
func LoadFor(ctx context.Context, data *datadir.Dir, id string) (*Setup, store.Integration, error) {
	s, err := Load(ctx, data)
	if err != nil {
		return nil, store.Integration{}, err
	}
	in, err := s.Integration(id)
	return s, in, err
}

func (s *Setup) Connection(id string) (store.Connection, error) {
	if i := slices.IndexFunc(s.Connections, func(c store.Connection) bool { return c.ID == id }); i >= 0 {
		return s.Connections[i], nil
	}
	return store.Connection{}, report.Say("config.unknown_connection").With("id", id)
}

func (s *Setup) Integration(id string) (store.Integration, error) {
	if i := slices.IndexFunc(s.Integrations, func(in store.Integration) bool { return in.ID == id }); i >= 0 {
		return s.Integrations[i], nil
	}
	return store.Integration{}, report.Say("config.unknown_integration").With("id", id)
}

// ReceivedFolder is where the calls or uploads of a connection wait.
func (s *Setup) ReceivedFolder(connection string) (string, error) {
	return s.data.Subfolder(datadir.Received, connection)
}

func (s *Setup) WritesStopped() bool { return s.stored[store.WritesStopped] != "" }

// planned gives the integrations of the activation plan, in its order.
func (s *Setup) planned() []store.Integration {
	steps := slices.DeleteFunc(slices.Clone(s.Integrations), func(in store.Integration) bool { return in.PlanStep == 0 })
	slices.SortFunc(steps, func(a, b store.Integration) int { return cmp.Compare(a.PlanStep, b.PlanStep) })
	return steps
}

// RunOrder gives the ids of all integrations: those outside the activation plan as they were first saved, and then
// the plan's. Each comes after those that it waits for.
func (s *Setup) RunOrder() (ids []string) {
	all := slices.Clone(s.Integrations)
	slices.SortStableFunc(all, func(a, b store.Integration) int { return cmp.Compare(a.PlanStep, b.PlanStep) })
	seen := map[string]bool{}
	var visit func(store.Integration)
	visit = func(in store.Integration) {
		if seen[in.ID] {
			return
		}
		seen[in.ID] = true
		for _, first := range all {
			if slices.Contains(in.Waits(), first.ID) {
				visit(first)
			}
		}
		ids = append(ids, in.ID)
	}
	for _, in := range all {
		visit(in)
	}
	return ids
}

func (s *Setup) Config() rule.Config {
	config := rule.Config{Version: rule.Version, Connections: []rule.Connection{}, Integrations: []rule.Integration{}}
	for _, c := range s.Connections {
		config.Connections = append(config.Connections, c.Connection)
	}
	for _, in := range s.Integrations {
		config.Integrations = append(config.Integrations, in.Integration)
	}
	for _, in := range s.planned() {
		config.Plan = append(config.Plan, in.ID)
	}
	return config
}
