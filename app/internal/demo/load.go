package demo

import (
	"context"
	"errors"
	"os"
	"strings"

	"nesso/assets"
	"nesso/engine/report"
	"nesso/engine/rule"
)

func (s *scene) setUp(ctx context.Context) error {
	if err := s.clearAway(); err != nil {
		return err
	}
	if err := s.configure(ctx); err != nil {
		return err
	}
	for n, name := range s.story.teams {
		id, err := s.findTeam(ctx, name)
		if err == nil && id == "" {
			id, err = s.Person.Create(ctx, "Team", map[string]string{"name": name})
		}
		if err != nil {
			return err
		}
		if n == 0 {
			s.teamID.Store(&id)
		}
	}
	s.say(report.Say("demo.teams").With("teams", strings.Join(s.story.teams, ", ")))
	return nil
}

func (s *scene) configure(ctx context.Context) error {
	config, err := rule.Parse(assets.DemoConfig)
	if err != nil {
		return err
	}
	for i := range config.Connections {
		c := &config.Connections[i]
		c.Name, c.Path = s.title(c.ID), s.path(c.Path)
		if err := os.MkdirAll(c.Path, 0o700); err != nil {
			return s.cannotWrite(err)
		}
	}
	var names []string
	for i := range config.Integrations {
		in := &config.Integrations[i]
		in.Name = s.title(in.ID)
		names = append(names, in.Name)
	}
	s.say(report.Say("demo.saved").With("names", strings.Join(names, ", ")).With("path", s.path()))
	return s.Engine.Save(ctx, config, false)
}

func (s *scene) nightOne(ctx context.Context) error {
	list := s.story.nightOne()
	for _, load := range []struct {
		id   string
		file erpFile
		rows table
	}{
		{customers, firstCustomers, customersTable(list)},
		{sites, firstSites, sitesTable(list)},
		{contacts, firstContacts, contactsTable(list)},
	} {
		if err := s.export(load.file, load.rows.file); err != nil {
			return err
		}
		result, err := s.run(ctx, load.id)
		if err != nil {
			return err
		}
		s.sayCounts(load.id, result.Counts)
		if result.Status != report.OK {
			s.say(result.Notes...)
		}
		if load.id == customers {
			s.keep(result)
		} else if err := result.Close(); err != nil {
			return err
		}
	}
	return s.show(ctx, disputed, report.Say("demo.shows_key"))
}

func (s *scene) export(file erpFile, content func() ([]byte, error)) error {
	data, err := content()
	if err != nil {
		return err
	}
	return s.deliver(file, data)
}

func (s *scene) workingDay(ctx context.Context) error {
	return s.around(ctx, s.typeIn,
		changes(disputed, noteField, noFile, "demo.why_by_hand"),
		changes(annotated, noteField, noFile, "demo.why_by_hand"),
		changes(twin, nameField, noFile, "demo.why_by_hand"))
}

func (s *scene) typeIn(ctx context.Context) error {
	err := errors.Join(s.edit(ctx, disputed, noteField, disputedNote), s.edit(ctx, annotated, noteField, annotatedNote))
	if err == nil {
		err = s.show(ctx, disputed, report.Say("demo.shows_note"))
	}
	if err != nil {
		return err
	}
	c := s.story.cast[twin]
	found, err := s.Person.Find(ctx, "Account", vatField, c.vat)
	if err == nil && len(found) == 0 {
		_, err = s.Person.Create(ctx, "Account", map[string]string{"name": typedName, vatField: c.vat, cityField: c.address.town.Name})
	}
	s.say(report.Say("demo.typed_in").With("name", typedName).With("vat", c.vat))
	return err
}
