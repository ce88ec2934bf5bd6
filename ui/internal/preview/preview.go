// Package preview is the screen that shows a whole run before it is written, and its result afterwards.
package preview

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"nesso/app"
	"nesso/engine"
	"nesso/engine/report"
	"nesso/ui/internal/changes"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
	"nesso/ui/internal/screen"
)

// Request says what the screen starts with.
type Request struct {
	ID string
	// File is previewed where it is.
	File string
	// Check compares every row with Espo.
	Check bool
	// Run skips the preview.
	Run bool
	// Yes goes with that run.
	Yes Yes
}

type page struct {
	env     *screen.Env
	request Request
	content *fyne.Container
	subject *changes.Subject
	view    *view
	// previewed is when the last preview began.
	previewed time.Time
}

// outcome is a preview or a run, as it comes back from the background.
type outcome struct {
	*engine.Result
	// labelled is the subject with Espo's labels, once Espo has been seen to answer.
	labelled       *changes.Subject
	ran, cancelled bool
	readMode       bool
	// linkable is true when some rejected row points to a record that it could be linked to.
	linkable bool
	// mendable is the first reject that a change of the mapping would mend, if there is one.
	mendable *report.Message
	// byHand says whether to offer to do such a run every night.
	byHand app.ByHand
	// overtaken is the entry of an automatic run that came between the preview and its Run now, or 0.
	overtaken int64
}

// Screen previews or runs an integration.
func Screen(env *screen.Env, request Request) screen.Screen {
	s := &page{env: env, request: request, content: kit.Slot()}
	env.OnMend = func(remedy report.Remedy) { env.Mend(remedy, s.preview) }
	screen.Load(env, func(ctx context.Context) (*changes.Subject, error) {
		return changes.Read(ctx, env, request.ID, changes.NotAtAll)
	}, func(subject *changes.Subject, err error) {
		if s.subject = subject; err == nil {
			env.FieldLabel = func(name string) string { return s.subject.Label(name) }
			env.OptionLabel = func(name, value string) string { return s.subject.Text(name, value) }
		}
		switch {
		case err != nil:
			kit.Set(s.content, kit.Page(env.T("ui.preview"), "", kit.Column(env.ErrorNotice(err))))
		case request.Run:
			s.run("", request.Yes)
		default:
			s.preview()
		}
	})
	return screen.Screen{Content: s.content, Close: s.release, Drop: s.useFile}
}

func (s *page) release() {
	if s.view != nil {
		s.env.Discard(s.view.Result)
		s.view = nil
	}
}

func (s *page) useFile(path string) { s.env.Go.Preview(s.request.ID, path) }

func (s *page) chooseFile() {
	s.env.OpenFile(s.env.T("ui.home.choose_title"), screen.DataFiles, s.useFile)
}

func (s *page) title(ran bool) string {
	what := s.env.T("ui.preview")
	if ran {
		what = s.env.T("ui.preview.result")
	} else if s.request.Check {
		what = s.env.T("kind.check")
	}
	return s.subject.Title() + " › " + what
}

// say fills the screen with one message, where there are no counts to show.
func (s *page) say(ran bool, icon fyne.Resource, heading, text string, actions ...fyne.CanvasObject) {
	s.release()
	kit.Set(s.content, kit.Page(s.title(ran), "", kit.Empty(icon, heading, text, actions...)))
}

func (s *page) options(progress func(report.Progress)) engine.RunOptions {
	options := s.env.RunOptions(progress)
	options.File, options.Check = s.request.File, s.request.Check
	return options
}

func (s *page) preview() {
	env := s.env
	s.previewed = env.App.Now()
	s.say(false, theme.VisibilityIcon(), env.T("ui.preview.working"), env.T("ui.preview.working_hint"))
	screen.Job(env, s.title(false), func(ctx context.Context, progress func(report.Progress)) (outcome, error) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(env.Context(), cancel)()
		result, err := env.App.Engine.Preview(ctx, s.request.ID, s.options(progress))
		return s.examine(ctx, result), err
	}, func(o outcome, err error) {
		if env.Left() {
			env.Discard(o.Result)
			return
		}
		s.show(o, err)
	})
}

// run goes on when the screen is left, and then tells its end in a toast.
func (s *page) run(fingerprint string, yes Yes) {
	env, previewed := s.env, s.previewed
	s.say(true, theme.MediaPlayIcon(), env.T("ui.preview.running"), env.T("ui.preview.running_hint"))
	screen.Job(env, s.subject.Title(), func(ctx context.Context, progress func(report.Progress)) (outcome, error) {
		options := s.options(progress)
		options.Fingerprint = fingerprint
		options.Accept, options.Shown, options.ExpectAgain = yes.Shown != "", yes.Shown, yes.ExpectAgain
		result, err := env.App.Engine.Run(ctx, s.request.ID, options)
		o := s.examine(ctx, result)
		if err == nil {
			o.byHand = env.App.ByHand(ctx, s.request.ID, result.Summary)
		} else if errors.Is(err, engine.ErrChanged) {
			o.overtaken = s.automaticSince(ctx, previewed)
		}
		return o, err
	}, func(o outcome, err error) {
		defer env.Go.Refresh()
		o.ran = true
		switch {
		case !env.Left():
			s.show(o, err)
		case err != nil:
			env.ShowError(err)
		default:
			tone, text := verdict(env, o)
			env.ToastIn(tone, s.subject.Title()+": "+text)
			env.Discard(o.Result)
		}
	})
}

// automaticSince gives 0 when the journal cannot be read too, since the error on show is true without it.
func (s *page) automaticSince(ctx context.Context, since time.Time) int64 {
	const latest = 10
	runs, _ := s.env.App.Engine.Journal(ctx, engine.JournalFilter{Integration: s.request.ID, SkipIdle: true, Limit: latest})
	for _, run := range runs {
		if run.Automatic && run.Finished.After(since) {
			return run.ID
		}
	}
	return 0
}

func (s *page) examine(ctx context.Context, result *engine.Result) outcome {
	o := outcome{Result: result}
	if result == nil {
		return o
	}
	o.cancelled = ctx.Err() != nil && result.Status == report.Failed
	if overview, err := s.env.App.Engine.Overview(context.WithoutCancel(ctx)); err == nil {
		o.readMode = slices.ContainsFunc(overview.Integrations, func(in report.IntegrationState) bool {
			return in.ID == s.request.ID && in.ReadMode
		})
	}
	if result.Failure == nil {
		o.labelled, _ = changes.Read(ctx, s.env, s.request.ID, changes.Patiently)
	}
	for row, err := range result.All(report.Filter{Action: report.Rejected}) {
		if err != nil || o.linkable && o.mendable != nil {
			break
		}
		o.linkable = o.linkable || row.Reject != nil && row.Reject.MayExist()
		for _, why := range row.Reject.Message.Each() {
			if r := why.Remedy; o.mendable == nil && r != nil && r.IsMend() && !r.Loosens() && row.Reject.Level == report.RowLevel {
				o.mendable = &why
			}
		}
	}
	return o
}

func (s *page) show(o outcome, err error) {
	env := s.env
	if err == nil && !o.ran && o.Failure != nil {
		err = *o.Failure
	}
	again := kit.Primary(env.T("ui.preview.again"), theme.ViewRefreshIcon(), s.preview)
	switch {
	case screen.Cancelled(err) || o.cancelled && !o.ran:
		s.say(o.ran, theme.CancelIcon(), env.T("ui.preview.cancelled"), env.T("ui.preview.nothing_written"), again)
	case o.overtaken != 0:
		again.Importance = widget.MediumImportance
		s.say(o.ran, theme.HistoryIcon(), env.T("ui.preview.overtaken"), env.T("ui.preview.overtaken_hint"), again,
			kit.Primary(env.T("ui.preview.see_entry"), theme.HistoryIcon(), func() { env.Go.Entry(o.overtaken) }))
	case errors.Is(err, engine.ErrChanged):
		s.say(o.ran, look.Warn.Icon(), env.T("ui.preview.changed"), env.Explain(err), again)
	case err != nil:
		s.say(o.ran, look.Bad.Icon(), env.T("ui.error.title"), env.Explain(err), append(env.Remedies(report.Explain(err)), s.editButton(), again)...)
	case o.Status == report.OK && o.Counts == (report.Counts{}) && len(o.Files) == 0:
		s.sayIdle(o)
	default:
		s.release()
		s.subject = cmp.Or(o.labelled, s.subject)
		s.view = newView(s, o)
		kit.Set(s.content, s.view.build())
		if o.byHand == app.FirstTime {
			s.view.askNightly()
		}
		return
	}
	env.Discard(o.Result)
}

func (s *page) sayIdle(o outcome) {
	env := s.env
	again := kit.Button(env.T("ui.preview.again"), theme.ViewRefreshIcon(), s.preview)
	actions, notes := []fyne.CanvasObject{again}, env.Sentences(o.Notes)
	if s.subject.TakesFiles {
		actions = append(actions, kit.Primary(env.T("ui.home.choose"), theme.FolderOpenIcon(), s.chooseFile))
		notes += "\n" + env.T("ui.preview.idle_hint")
	}
	s.say(o.ran, theme.FolderIcon(), env.T("ui.preview.idle"), notes, actions...)
}

func (s *page) editButton() *widget.Button {
	return kit.Button(s.env.T("ui.home.edit"), nil, s.edit)
}

func (s *page) edit() { s.env.Go.EditFor(s.request.ID, s.request.File) }

// verdict says how a run ended.
func verdict(env *screen.Env, o outcome) (look.Tone, string) {
	switch {
	case o.cancelled:
		return look.Warn, env.T("ui.preview.run_cancelled")
	case o.Failure != nil:
		return look.Bad, env.Say(*o.Failure)
	case o.Status == report.FileRejected:
		return look.Bad, env.T("ui.preview.run_file_rejected")
	case o.Status == report.Suspect:
		return look.Warn, env.T("suspect.waits")
	case o.Status != report.OK:
		return look.Warn, env.T("ui.preview.run_held")
	case o.Counts.Reject+o.Counts.Conflict+o.Counts.ClosePending+o.NewDrift+o.NewCellRejects > 0:
		return look.Warn, env.T("ui.preview.run_to_review")
	case o.Warnings > 0:
		return look.Warn, env.T("ui.preview.run_warned")
	}
	return look.Good, env.T("ui.preview.run_done")
}
