package demo

import (
	"context"
	"errors"
	"slices"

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
	fields, err := s.Engine.Fields(ctx, "Account", s.Language)
	for _, row := range rows {
		s.sayRow(row, fields)
	}
	return err
}

func (s *scene) sayRow(row report.Row, fields []report.Field) {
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
			sentence, label := report.Say("demo.would_change"), change.Field
			if change.Action == report.Queue {
				sentence = report.Say("demo.would_queue")
			}
			if at := slices.IndexFunc(fields, func(f report.Field) bool { return f.Name == change.Field }); at >= 0 {
				label = fields[at].Label
			}
			s.say(about(sentence).With("field", label).
				With("old", s.quoted(change.Field, change.Old)).With("new", s.quoted(change.Field, change.New)))
		}
	}
}

func (s *scene) runNightTwo(ctx context.Context) error {
	if err := s.runWhatWaits(ctx); err != nil {
		return err
	}
	err := errors.Join(
		s.show(ctx, newcomer, report.Say("demo.shows_key")),
		s.show(ctx, disputed, report.Say("demo.shows_city_and_note")),
		s.show(ctx, annotated, report.Say("demo.shows_note")),
		s.show(ctx, dropped, report.Say("demo.shows_status")),
	)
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
	if err := s.export(thirdCustomers, customersTable(s.story.nightTwo()).truncated); err != nil {
		return err
	}
	result, err := s.run(ctx, customers)
	if err != nil {
		return err
	}
	s.keep(result)
	s.say(result.Notes...)
	writes, err := s.Engine.RunWrites(ctx, result.RunID, 0, 2*customerCount)
	s.say(report.Say("demo.harm").Num("written", len(writes)).Num("closed", result.Counts.Close).Num("waiting", result.Counts.ClosePending))
	return err
}
