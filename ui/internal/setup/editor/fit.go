package editor

import (
	"cmp"
	"context"

	"nesso/engine"
	"nesso/engine/report"
	"nesso/engine/rule"
	"nesso/ui/internal/look"
	"nesso/ui/internal/screen"
)

// verdict is how the rows of the input fare in one mapping row.
type verdict struct {
	report.FieldFit
	// rows is how many were tried. whole is false while those are only the first ones.
	rows          int
	whole, byCode bool
}

func verdictOf(fit report.Fit, field int) verdict {
	return verdict{fit.Fields[field], fit.Rows, fit.Whole, fit.ByCode}
}

func (v verdict) fails() bool { return v.Err != nil || v.Failed > 0 }

// counted picks the sentence that counts in the verdict's unit.
func counted(byCode bool, rows, codes string) report.Message {
	if byCode {
		return report.Say(codes)
	}
	return report.Say(rows)
}

// sentence says all that is known. The tone is good only when every row has been tried and nothing is left to look up.
func (v verdict) sentence(isLink bool) (look.Tone, report.Message) {
	switch {
	case v.Err != nil:
		return look.Bad, report.Explain(v.Err)
	case v.Failed > 0 && !v.whole:
		return look.Bad, v.Why
	case v.Failed > 0:
		return look.Bad, counted(v.byCode, "fit.rows_fail", "fit.codes_fail").Count(v.Failed).OutOf(v.rows).Num("line", v.Line).Because(v.Why)
	case !v.whole:
		return look.Info, report.Say("fit.first_rows_only")
	case v.rows == 0:
		return look.Info, report.Say("fit.no_rows")
	case v.Emptied > 0:
		return look.Warn, report.Say("fit.empties").Count(v.Emptied).Num("line", v.Line).With("value", v.Cell)
	case isLink:
		return look.Info, report.Say("fit.link")
	}
	return look.Good, counted(v.byCode, "fit.rows_fit", "fit.codes_fit").Count(v.rows)
}

// tries are the tries of one thing, of which only the last is let finish.
type tries struct {
	latest screen.Latest
	cancel func()
}

func (t *tries) drop() {
	if t.latest.Drop(); t.cancel != nil {
		t.cancel()
	}
}

// tried is one answer. unread is why the whole input could not be tried.
type tried[T any] struct {
	value  T
	final  bool
	unread error
}

// tryAll tries something on the sample, which answers at once, and then on the whole input.
func tryAll[T any](e *editor, t *tries, try func(context.Context, *engine.Input) (T, error), done func(tried[T], error)) {
	t.drop()
	ctx, cancel := context.WithCancel(e.env.Context())
	t.cancel = cancel
	w := e.wholeInput()
	screen.LoadLatest(e.env, &t.latest, func(context.Context) (T, error) { return try(ctx, engine.SampleInput(w.sample)) }, func(first T, err error) {
		done(tried[T]{value: first}, err)
		screen.LoadLatest(e.env, &t.latest, func(context.Context) (all tried[T], err error) {
			var input *engine.Input
			input, all.unread = w.wait(ctx)
			all.value, err = try(ctx, input)
			all.final = true
			return all, err
		}, done)
	})
}

// try gives each mapping row its verdict. A row that has not changed keeps its own until the new one is there.
func (s *mappingStep) try() {
	if s.editor.espo.err != nil || s.edited.in.Entity == "" || len(s.editor.sampler.Sample.Columns) == 0 {
		return
	}
	in := s.editor.current()
	tryAll(s.editor, &s.editor.fits, func(ctx context.Context, input *engine.Input) (report.Fit, error) {
		return s.env.App.Engine.FitMapping(ctx, in, input)
	}, func(t tried[report.Fit], err error) {
		if s.checking = !t.final; t.final || s.verdicts == nil {
			s.verdicts = map[rule.MappingRow]verdict{}
		}
		for i := range t.value.Fields {
			if _, known := s.verdicts[in.Mapping[i]]; !known && (err == nil || t.value.Fields[i].Err != nil) {
				s.verdicts[in.Mapping[i]] = verdictOf(t.value, i)
			}
		}
		s.summarise(t, err)
		s.filter()
	})
}

// summarise says in one line how the whole input fares.
func (s *mappingStep) summarise(t tried[report.Fit], err error) {
	fit, failing := t.value, len(s.faults) > 0
	for _, v := range s.verdicts {
		failing = failing || v.fails()
	}
	tone, said := look.Good, counted(fit.ByCode, "fit.rows_fit", "fit.codes_fit").Count(fit.Rows).And(report.Say("fit.preview_tells"))
	switch {
	case !t.final:
		tone, said = look.Quiet, report.Say("fit.checking_all")
	case cmp.Or(t.unread, err) != nil:
		tone, said = look.Warn, report.Say("fit.unchecked").Because(report.Explain(cmp.Or(t.unread, err)))
	case fit.Failed > 0:
		tone, said = look.Bad, counted(fit.ByCode, "fit.some_rows_fail", "fit.some_codes_fail").Count(fit.Failed).OutOf(fit.Rows)
	case failing:
		tone, said = look.Bad, report.Say("fit.some_unusable")
	case fit.Rows == 0:
		tone, said = look.Warn, report.Say("fit.no_rows")
	}
	if t.final && fit.Untried > 0 {
		if said = said.And(report.Say("fit.untried").Count(fit.Untried)); tone == look.Good {
			tone = look.Warn
		}
	}
	s.summary.Set(tone, s.env.Say(said))
	if s.onlyFailing.Hidden = !failing && !s.onlyFailing.Checked; t.final {
		s.summary.Refresh()
	}
	s.editor.body.Refresh()
}
