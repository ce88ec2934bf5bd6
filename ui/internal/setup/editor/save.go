package editor

import (
	"context"
	"errors"
	"reflect"
	"slices"

	"nesso/app"
	"nesso/engine"
	"nesso/engine/report"
	"nesso/engine/rule"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
	"nesso/ui/internal/screen"
)

// saving holds a copy of all that one save needs, since it runs in the background.
type saving struct {
	change                  rule.Config
	isNew, rekey            bool
	readMode, wasRead, hold bool
}

func (s saving) integration() rule.Integration { return s.change.Integrations[0] }

// do turns pause and read mode on before the change is saved, and read mode off only after it,
// so that the scheduler never writes with half of the change.
func (s saving) do(ctx context.Context, a *app.App) error {
	if err := a.Engine.CheckSave(ctx, s.change); err != nil && (!s.rekey || !errors.Is(err, engine.ErrRekey)) {
		return err
	}
	in := s.integration()
	if s.isNew {
		in.Draft = true
		if err := a.Engine.Save(ctx, rule.Config{Connections: s.change.Connections, Integrations: []rule.Integration{in}}, false); err != nil {
			return err
		}
	}
	if s.hold {
		if err := a.Engine.SetPaused(ctx, in.ID, true); err != nil {
			return err
		}
	}
	if s.readMode && !s.wasRead {
		if err := a.Engine.SetReadMode(ctx, in.ID, true); err != nil {
			return err
		}
	}
	if err := a.Engine.Save(ctx, s.change, s.rekey); err != nil || s.readMode || !s.wasRead {
		return err
	}
	return a.Engine.SetReadMode(ctx, in.ID, false)
}

func (e *editor) connectionChanged() bool {
	saved := e.config.Connection(e.edited.conn.ID)
	return !reflect.DeepEqual(saved, e.edited.conn)
}

func (e *editor) prepareSave(draft bool) saving {
	in := e.current()
	// The columns left out are worth keeping only where no sample may be there to list them again.
	if in.Draft = draft; !draft && !e.edited.conn.Kind.Can(rule.ReadsEvents) {
		in.Mapping = mapped(in.Mapping)
	}
	s := saving{
		change: rule.Config{Integrations: []rule.Integration{in}}, isNew: e.isNew, readMode: e.edited.readMode, wasRead: e.opened.readMode,
		hold: !draft && e.unfinished() && e.edited.startPaused && in.Cadence.Automatic(),
	}
	if conn := e.edited.conn; e.connectionChanged() {
		conn.Draft = conn.Draft || draft && e.ownsFolder() && len(conn.Problems()) > 0
		s.change.Connections = []rule.Connection{conn}
	}
	return s
}

// saveDraft asks only for a good id: one that is taken would replace another integration.
func (e *editor) saveDraft() {
	if e.hasProblem("id") {
		e.show(atRecord)
		e.check()
		return
	}
	e.save(e.prepareSave(true), e.env.Go.Integrations)
}

// finish saves an integration that can run, or goes to the first step that keeps it from running.
func (e *editor) finish(then func()) {
	if problems := e.problems(); len(problems) > 0 {
		e.show(stepOf(slices.MinFunc(problems, func(a, b rule.Problem) int { return int(stepOf(a) - stepOf(b)) })))
		e.check()
		return
	}
	env, s := e.env, e.prepareSave(false)
	check := func(ctx context.Context, _ func(report.Progress)) ([]report.Message, error) {
		return env.App.Engine.CheckMapping(ctx, s.integration())
	}
	screen.Work(env, env.T("form.editor.checking"), check, func(_ []report.Message, err error) {
		switch {
		case err == nil:
			e.save(s, then)
		case errors.Is(err, engine.ErrNoKeyField):
			e.saveWithNewKeyField(s, then)
		case !screen.Cancelled(err):
			env.Ask(env.T("form.editor.would_stop"), kit.NewNotice(look.Warn, env.Explain(err)),
				kit.Primary(env.T("form.editor.save_anyway"), nil, func() { e.save(s, env.Go.Integrations) }))
		}
	})
}

func (e *editor) save(s saving, then func()) {
	if e.saving {
		return
	}
	env := e.env
	e.saving = true
	var err error
	env.Do(func(ctx context.Context) error {
		err = s.do(ctx, env.App)
		return nil
	}, func() {
		e.saving = false
		switch {
		case errors.Is(err, engine.ErrRekey):
			s.rekey = true
			env.ConfirmDanger(env.T("form.editor.rekey_title"), env.Explain(err),
				env.T("form.editor.rekey"), func() { e.save(s, then) })
		case err != nil:
			env.ShowErrorIn(e.fault, withoutEntry(err))
		default:
			e.saved(s, then)
		}
	})
}

// withoutEntry drops the words that say which integration a problem is in.
func withoutEntry(err error) error {
	if m := report.Explain(err); m.Code == "rule.in.integration" && m.Cause != nil {
		return *m.Cause
	}
	return err
}

func (e *editor) saved(s saving, then func()) {
	e.edited.in, e.isNew = s.integration(), false
	e.opened = e.snapshot()
	said := report.Say("form.editor.saved")
	if s.hold {
		said = report.Say("form.editor.saved_paused")
	} else if e.edited.in.Draft {
		said = report.Say("form.editor.saved_draft")
	}
	e.env.Toast(e.env.Say(said.With("name", e.edited.in.Title())))
	if !e.env.Left() {
		then()
	}
}
