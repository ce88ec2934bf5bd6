// Package screen is the environment that a screen of the window works in: the open data, the language,
// navigation, dialogs and background work.
//
// A screen is built on the UI goroutine and does nothing slow there. It reads with Load, writes with
// Env.Do, and gives anything that may take seconds to Work, which shows progress and a Cancel button.
package screen

import (
	"context"
	"net/url"
	"path/filepath"
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"nesso/app"
	"nesso/engine"
	"nesso/engine/report"
	"nesso/ui/internal/kit"
)

// Screen is one page of the window. Only Content is required. The hooks run on the UI goroutine.
type Screen struct {
	Content fyne.CanvasObject
	// Focus gets the keyboard when the screen is shown.
	Focus fyne.Focusable
	// Refresh is called when data may have changed behind the screen: after Env.Do, or a scheduled run.
	Refresh func()
	// Unsaved says whether leaving would lose something typed. If so, the shell asks first.
	Unsaved func() bool
	// Close is called once, when the screen has been left.
	Close func()
	// Drop takes a file that was dropped on the window. Without it, the shell offers what can be done with the file.
	Drop func(path string)
}

// Navigator moves between screens. Each move asks first when the current screen is Unsaved.
type Navigator interface {
	Home()
	Integrations()
	EditIntegration(id string)
	// EditFor edits an integration with a file as its sample, and then previews that file.
	EditFor(id, file string)
	// NewIntegration starts from a file, or from nothing when file is empty.
	NewIntegration(file string)
	// Preview previews what waits for an integration and, unless it is empty, file where it is.
	Preview(id, file string)
	// Check previews a run that compares every row with Espo.
	Check(id, file string)
	// Run starts a run at once, and shows its result.
	Run(id string)
	// Accept is Run with a yes to the suspect input for which shown stands.
	Accept(id, shown string, expectAgain bool)
	// ReviewOf opens what an integration has to review.
	ReviewOf(id string)
	// ReviewList opens that screen on one of its lists, at key unless that is empty.
	ReviewList(id string, list report.List, key string)
	// LookAlikes compares new rows with the records that they may be, starting from key unless it is empty.
	// file is as for Preview, and back leads to the screen that asks.
	LookAlikes(id, file, key string, back func())
	// Find searches for a customer by name, code or VAT number. With the empty text it waits for one.
	Find(text string)
	// Customer shows what is known of one key.
	Customer(id, key string)
	// Entry opens one entry of the journal.
	Entry(entry int64)
	// EditConnection opens a connection's form, or the list when there is no such connection.
	EditConnection(id string)
	Journal()
	Plan()
	Settings()
	Trial()
	Demo()
	// PlayDemo opens the demo and plays what is left of it. With practise it opens the practice data first.
	PlayDemo(practise bool)
	// FirstFile goes Home and asks for a file there.
	FirstFile()
	// ConnectEspo is the form that prepares an Espo or connects with an API key.
	ConnectEspo()
	// PrepareEspo is that form, filled in for an entity or for bulk loading.
	PrepareEspo(entity string, bulk bool)
	// Records is the practice CRM's table.
	Records()
	// UsePractice closes the open data and opens the practice data, or the real ones. It replaces Env.App.
	UsePractice(on bool)
	// ResetPractice asks, and then erases the practice data.
	ResetPractice()
	// Refresh reads the state again for the sidebar and the top bar, and calls the screen's Refresh.
	Refresh()
	// Rebuild reads the language and theme settings again, and builds the shell and the current screen anew.
	Rebuild()
}

// Env is what a screen works in. Each screen gets its own, which ends when the screen is left.
type Env struct {
	App    *app.App
	Window fyne.Window
	Lang   report.Language
	Go     Navigator
	// FieldLabel, when set, gives Espo's label for the field that a sentence names.
	FieldLabel func(name string) string
	// OptionLabel does the same for that field's options.
	OptionLabel func(field, value string) string
	// OwnRemedies are those that the screen's own controls carry out, so they get no button.
	OwnRemedies []report.RemedyKind
	// OnMend, when set, carries out a mend in place of saving it and opening the preview.
	OnMend func(report.Remedy)
	// EditedField, when set, describes a field of an integration that may not be saved yet.
	EditedField func(name string) report.Field
	// Runner carries work off the UI goroutine and back.
	*Runner

	// screen ends when the screen is left.
	screen context.Context
}

// ForScreen gives a copy for one screen, and the function that ends it.
func (e Env) ForScreen() (*Env, context.CancelFunc) {
	var leave context.CancelFunc
	e.screen, leave = context.WithCancel(e.ctx)
	return &e, leave
}

// Context ends when the screen is left.
func (e *Env) Context() context.Context {
	if e.screen == nil {
		return e.ctx
	}
	return e.screen
}

// Left says whether the screen has been left.
func (e *Env) Left() bool { return e.Context().Err() != nil }

// When says a time as a person would: "today 07:02", "yesterday 02:00", or with its date.
func (e *Env) When(t time.Time) string {
	now := e.App.Now()
	t = t.In(now.Location())
	clock := t.Format("15:04")
	switch t.Format(time.DateOnly) {
	case now.Format(time.DateOnly):
		return e.Say(report.Say("ui.time.today").With("time", clock))
	case now.AddDate(0, 0, -1).Format(time.DateOnly):
		return e.Say(report.Say("ui.time.yesterday").With("time", clock))
	case now.AddDate(0, 0, 1).Format(time.DateOnly):
		return e.Say(report.Say("ui.time.tomorrow").With("time", clock))
	}
	if e.Lang == report.Italian {
		return e.Lang.Time(t)
	}
	return t.Format("2 Jan 2006 15:04")
}

// OpenURL opens an address in the browser. Where there is none, it shows the address to copy.
func (e *Env) OpenURL(address string) {
	parsed, err := url.Parse(address)
	if err == nil {
		err = fyne.CurrentApp().OpenURL(parsed)
	}
	if err != nil {
		e.Inform(e.T("ui.open.title"), e.Say(report.Say("ui.open.by_hand").With("address", address)))
	}
}

// OpenFolder shows a folder in the system's file manager.
func (e *Env) OpenFolder(path string) {
	whole, err := filepath.Abs(path)
	if err == nil {
		err = fyne.CurrentApp().OpenURL(&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(whole), "/")})
	}
	if err != nil {
		e.Offer(e.T("ui.home.open_folder"), kit.Body(e.Say(report.Say("ui.home.folder_by_hand").With("path", path))),
			kit.Button(e.T("ui.copy"), nil, func() { e.Copy(path) }))
	}
}

// Copy puts a text on the clipboard and says so.
func (e *Env) Copy(text string) {
	fyne.CurrentApp().Clipboard().SetContent(text)
	e.Toast(e.T("ui.copied"))
}

// RunOptions are those of work done from the window.
func (e *Env) RunOptions(progress func(report.Progress)) engine.RunOptions {
	return engine.RunOptions{Language: e.Lang, Progress: progress}
}

// Discard closes a result, which may be nil, off the UI goroutine.
func (e *Env) Discard(result *engine.Result) {
	if result != nil {
		e.Spawn(func(context.Context) { _ = result.Close() }) // what stays on disk is swept by the next preview
	}
}
