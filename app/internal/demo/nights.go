package demo

import (
	"context"
	"errors"
	"slices"
	"strings"

	"nesso/engine"
	"nesso/engine/report"
)

// mostRowsTold keeps a step short when someone has changed the mapping, and with it every row.
const mostRowsTold = 12

func (s *scene) previewNightTwo(ctx context.Context) error {
	if err := s.export(secondCustomers, customersTable(s.story.nightTwo()).file); err != nil {
		return err
	}
	result, err := s.Engine.Preview(ctx, customers, s.options)
	if err != nil {
		return err
	}
	s.keep(result)
	if result.Failure != nil {
		return *result.Failure
	}
	s.sayCounts(customers, result.Counts)
	rows, _, err := result.Page(report.Filter{}, 0, mostRowsTold)
	if err != nil {
		return err
	}
	for _, row := range rows {
		s.sayRow(row)
	}
	return nil
}

func (s *scene) sayRow(row report.Row) {
	about := func(m report.Message) report.Message { return m.With("code", row.Key).With("name", row.Name) }
	switch {
	case row.Reject != nil:
		s.say(about(report.Say("demo.would_reject")).Because(row.Reject.Message))
	case row.Action == report.Create:
		s.say(about(report.Say("demo.would_create")))
	case row.Action == report.ClosePending || row.Action == report.Close:
		s.say(about(report.Say("demo.would_close")))
	default:
		for _, change := range row.Changes {
			sentence := report.Say("demo.would_change")
			if change.Action == report.Queue {
				sentence = report.Say("demo.would_queue")
			}
			s.say(about(sentence).With("field", change.Field).
				With("old", s.quoted(change.Field, change.Old)).With("new", s.quoted(change.Field, change.New)))
		}
	}
}

func (s *scene) runNightTwo(ctx context.Context) error {
	cast := s.story.cast
	err := s.around(ctx, s.runWhatWaits,
		stays(disputed, noteField, cell(erpNote), "demo.why_note"),
		stays(annotated, noteField, cell(""), "demo.why_empty_note"),
		stays(twin, nameField, cell(cast[twin].name), "demo.why_twin"),
		changes(moved, streetField, cell(newStreet+" "+newNumber), "demo.why_street"),
		changes(disputed, cityField, cell(""), "demo.why_city"),
		changes(newcomer, nameField, cell(cast[newcomer].name), "demo.why_new"),
		stays(dropped, statusField, notInFile, "demo.why_not_closed"))
	if err != nil {
		return err
	}
	vat := s.story.cast[twin].vat
	holders, err := s.Person.Find(ctx, "Account", vatField, vat)
	s.say(report.Say("demo.vat_holders").With("vat", vat).Count(len(holders)))
	return err
}

// runWhatWaits runs the waiting file. If a person has already run it, it reports that run instead.
func (s *scene) runWhatWaits(ctx context.Context) error {
	waiting, err := s.Engine.Waiting(ctx, customers)
	if err != nil {
		return err
	}
	if waiting.Files > 0 {
		result, err := s.run(ctx, customers)
		if err != nil {
			return err
		}
		s.keep(result)
		s.sayCounts(customers, result.Counts)
		s.say(result.Notes...)
		return nil
	}
	s.say(report.Say("demo.file_taken"))
	runs, err := s.Engine.Journal(ctx, engine.JournalFilter{Integration: customers, SkipIdle: true})
	if at := slices.IndexFunc(runs, func(r report.Run) bool { return r.Kind == report.SourceRun }); at >= 0 {
		s.sayCounts(customers, runs[at].Counts)
	}
	return err
}

func (s *scene) nightThree(ctx context.Context) error {
	c, file := s.story.cast[annotated], customersTable(s.story.nightTwo()).swapped("RAGIONE SOCIALE", "CITTÀ").file
	return s.around(ctx, func(ctx context.Context) error { return s.badNight(ctx, thirdCustomers, file) },
		stays(annotated, nameField, cell(strings.ToUpper(c.address.town.Name)), "demo.why_suspect"),
		stays(annotated, cityField, cell(c.name), "demo.why_suspect"))
}

func (s *scene) nightFour(ctx context.Context) error {
	// A person may have answered already.
	notes, err := s.Engine.SetAside(ctx, customers, s.options)
	if err != nil && !errors.Is(err, engine.ErrNoSuspect) {
		return err
	}
	s.say(notes...)
	file := customersTable(s.story.nightTwo()).truncated
	return s.around(ctx, func(ctx context.Context) error { return s.badNight(ctx, fourthCustomers, file) },
		stays(customerCount, statusField, notInFile, "demo.why_cut"))
}

func (s *scene) badNight(ctx context.Context, file erpFile, content func() ([]byte, error)) error {
	if err := s.export(file, content); err != nil {
		return err
	}
	result, err := s.run(ctx, customers)
	if err != nil {
		return err
	}
	s.keep(result)
	for _, suspicion := range result.Suspicions {
		s.say(suspicion.Message)
		for _, example := range suspicion.Examples {
			s.say(example.Sentence())
		}
	}
	s.say(result.Notes...)
	writes, err := s.Engine.RunWrites(ctx, result.RunID, 0, 2*customerCount)
	if result.Status == report.Suspect { // its counts are what it would have done
		s.say(report.Say("demo.written").Num("written", len(writes)))
		return err
	}
	s.say(report.Say("demo.harm").Num("written", len(writes)).Num("closed", result.Counts.Close).Num("waiting", result.Counts.ClosePending))
	return err
}
