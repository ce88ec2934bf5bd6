package demo

import (
	"context"
	"errors"
	"slices"

	"nesso/engine"
	"nesso/engine/report"
)

func (s *scene) settleConflict(ctx context.Context) error {
	return s.around(ctx, s.keepEspo, stays(disputed, noteField, cell(erpNote), "demo.why_settled"))
}

func (s *scene) keepEspo(ctx context.Context) error {
	queue, err := s.Engine.Conflicts(ctx, customers)
	if err != nil {
		return err
	}
	at := slices.IndexFunc(queue, func(c report.Conflict) bool { return c.Key == s.story.cast[disputed].code })
	if at < 0 {
		s.say(report.Say("demo.no_conflict"))
	} else {
		c := queue[at]
		if err := s.Engine.KeepEspo(ctx, []int64{c.ID}); err != nil {
			return err
		}
		s.say(report.Say("demo.kept_espo").With("name", c.Name).
			With("espo", s.quoted(c.Field, c.Espo)).With("source", s.quoted(c.Field, c.Source)))
	}
	return nil
}

func (s *scene) confirmClose(ctx context.Context) error {
	return s.around(ctx, s.sayYes, changes(dropped, statusField, notInFile, "demo.why_closed"))
}

// sayYes does so only for the story's own close. Any other is for whoever caused it to answer.
func (s *scene) sayYes(ctx context.Context) error {
	waiting, err := s.Engine.Closes(ctx, customers)
	switch {
	case err != nil:
		return err
	case len(waiting.Rows) == 0:
		s.say(report.Say("demo.no_close"))
	case len(waiting.Rows) > 1 || waiting.Rows[0].Key != s.story.cast[dropped].code:
		s.say(report.Say("demo.other_closes"))
	default:
		closed, err := s.Engine.ConfirmCloses(ctx, customers, s.options)
		if err != nil {
			return err
		}
		s.say(report.Say("demo.closed").Count(closed).Num("open", waiting.Open))
	}
	return nil
}

func (s *scene) undo(ctx context.Context) error {
	if err := s.edit(ctx, moved, streetField, typedStreet); err != nil {
		return err
	}
	return s.around(ctx, s.takeBack,
		changes(disputed, cityField, noFile, "demo.why_back"),
		changes(dropped, statusField, noFile, "demo.why_back"),
		stays(moved, streetField, noFile, "demo.why_typed"))
}

func (s *scene) takeBack(ctx context.Context) error {
	undone, err := s.Engine.Undo(ctx, customers, s.options)
	switch {
	case errors.Is(err, engine.ErrNothingToUndo):
		s.say(report.Say("demo.undone_already"))
	case err != nil:
		return err
	default:
		s.say(undone.Sentences(report.UndoRun)...)
	}
	return nil
}
