// Package linking is where a person joins rows of the source to records that Espo already has.
package linking

import (
	"context"
	"errors"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"nesso/engine"
	"nesso/engine/report"
	"nesso/ui/internal/changes"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
	"nesso/ui/internal/screen"
)

// Request says what the screen of look-alikes starts with.
type Request struct {
	ID string
	// File is one that is being previewed where it is, and Key the row to start from. Either may be empty.
	File, Key string
	// Back leaves for the screen that the person came from.
	Back func()
}

type page struct {
	env     *screen.Env
	request Request
	subject *changes.Subject
	content *fyne.Container
	pad     *pad
	// asking is true while a row or the list of answers is shown, which is when the keys work.
	asking bool
	deck
}

// Screen shows the rows that may have a record, one at a time. Answers are written only when they are saved, so
// that a slip of the finger can be taken back.
func Screen(env *screen.Env, request Request) screen.Screen {
	p := &page{env: env, request: request, content: kit.Slot()}
	p.pad = newPad(p.press)
	// A click beside the row takes the focus away, and the keys must still work.
	canvas := env.Window.Canvas()
	canvas.SetOnTypedRune(func(r rune) {
		if !env.Left() && !env.InDialog() {
			p.pad.KeyDown(nil)
			p.pad.TypedRune(r)
		}
	})
	canvas.SetOnTypedKey(func(event *fyne.KeyEvent) {
		if !env.Left() && !env.InDialog() {
			p.pad.TypedKey(event)
		}
	})
	p.load()
	built := screen.Screen{Content: p.content, Unsaved: func() bool { return len(p.answers) > 0 }, Drop: p.importSheet}
	if p.asking && p.at < len(p.rows) { // otherwise the row takes the focus when it comes
		built.Focus = p.pad
	}
	return built
}

func (p *page) options(progress func(report.Progress)) engine.RunOptions {
	options := p.env.RunOptions(progress)
	options.File = p.request.File
	return options
}

// list compares the new rows with Espo as it is now, off the UI goroutine.
func (p *page) list(ctx context.Context, progress func(report.Progress)) ([]report.LookAlike, error) {
	result, err := p.env.App.Engine.PreviewLinks(ctx, p.request.ID, p.options(progress))
	switch {
	case err != nil:
		return nil, err
	case result.Failure != nil:
		err = *result.Failure
	case result.Status == report.FileRejected && len(result.LookAlikes) == 0:
		err = report.Say("link.file_rejected")
	}
	return result.LookAlikes, errors.Join(err, result.Close())
}

func (p *page) load() {
	type loaded struct {
		subject *changes.Subject
		rows    []report.LookAlike
	}
	env := p.env
	p.set(kit.Empty(theme.SearchIcon(), env.T("alike.looking"), env.T("ui.preview.working_hint")))
	screen.Job(env, env.T("alike.title"), func(ctx context.Context, progress func(report.Progress)) (l loaded, err error) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(env.Context(), cancel)()
		if l.rows, err = p.list(ctx, progress); err == nil {
			l.subject, err = changes.Read(ctx, env, p.request.ID, changes.Patiently)
		}
		return l, err
	}, func(l loaded, err error) {
		again := kit.Primary(env.T("alike.again"), theme.ViewRefreshIcon(), p.load)
		switch {
		case env.Left():
		case screen.Cancelled(err):
			p.set(kit.Empty(theme.CancelIcon(), env.T("alike.stopped"), "", again))
		case err != nil:
			p.set(kit.Empty(look.Bad.Icon(), env.T("ui.error.title"), env.Explain(err), append(env.Remedies(report.Explain(err)), again)...))
		default:
			p.subject, env.FieldLabel = l.subject, l.subject.Label
			p.deal(l.rows)
			if i := slices.IndexFunc(p.rows, func(row report.LookAlike) bool { return row.Key == p.request.Key }); i >= 0 {
				p.turnTo(i)
			}
			p.request.Key = ""
			p.show()
		}
	})
}

// set fills the screen. The actions stand at the top right, after Back.
func (p *page) set(body fyne.CanvasObject, actions ...fyne.CanvasObject) {
	title := p.env.T("alike.title")
	if p.subject != nil {
		title = p.subject.Title() + " › " + title
	}
	p.asking = false
	back := kit.Subtle(p.env.T("ui.back"), theme.NavigateBackIcon(), p.request.Back)
	kit.Set(p.content, kit.Page(title, "", body, append([]fyne.CanvasObject{back}, actions...)...))
}

func (p *page) show() {
	switch env := p.env; {
	case len(p.rows) == 0:
		p.set(kit.Empty(theme.ConfirmIcon(), env.T("alike.none"), env.T("alike.none_hint"), p.doneButton()))
	case p.at == len(p.rows):
		p.showAnswers()
	default:
		p.showRow()
	}
}

func (p *page) doneButton() fyne.CanvasObject {
	return kit.Primary(p.env.T("alike.done"), theme.ConfirmIcon(), p.request.Back)
}
