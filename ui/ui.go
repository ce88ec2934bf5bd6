// Package ui is Nesso's window.
package ui

import (
	"cmp"
	"context"
	"errors"

	"fyne.io/fyne/v2"
	fyneapp "fyne.io/fyne/v2/app"

	"nesso/app"
	"nesso/engine/report"
	"nesso/ui/internal/desktop"
	"nesso/ui/internal/look"
	"nesso/ui/internal/shell"
)

const applicationID = "app.nesso.desktop"

// Run shows the window until a person quits. When the data folder has a window already, it raises that one
// instead. An empty lang follows the setting. An error that kept the window from working has been shown in it.
func Run(options app.Options, lang report.Language) error {
	// The real data are opened in practice mode too, where their scheduled runs go on.
	realData := options
	realData.Practice = false
	data, err := app.Open(context.Background(), realData)
	if err != nil {
		return refuse(lang, err)
	}
	instance, err := desktop.Claim(data.Home())
	if err != nil {
		return refuse(lang, errors.Join(err, data.Close()))
	}
	if instance == nil {
		return data.Close()
	}
	if err := desktop.CheckGraphics(); err != nil {
		lang = cmp.Or(lang, data.Language(context.Background()))
		_ = errors.Join(instance.Close(), data.Close()) // the box may stay open for days
		return sayWithoutWindow(lang, report.Explain(err))
	}
	defer instance.Close()

	application, window := newWindow()
	window.Resize(fyne.NewSize(1120, 720))
	frame := shell.New(window, data, shell.Options{Data: options, Language: lang, Dispatch: fyne.Do})
	keeper := desktop.Keep(frame, desktop.FindTray(application), application.Quit)
	if err := errors.Join(instance.KeepCrashes(), instance.OnKnock(func() { fyne.Do(keeper.Raise) })); err != nil {
		fyne.LogError("prepare the window's folder", err)
	}
	application.Lifecycle().SetOnStopped(frame.Stop)
	application.Lifecycle().SetOnStarted(func() { desktop.HandKeys(window, frame.Keyboard()) })
	window.ShowAndRun()
	return frame.Close()
}

func newWindow() (fyne.App, fyne.Window) {
	application := fyneapp.NewWithID(applicationID)
	application.SetIcon(look.Logo)
	window := application.NewWindow("Nesso")
	window.SetPadded(false)
	window.SetMaster()
	return application, window
}

func refuse(lang report.Language, why error) error {
	lang = cmp.Or(lang, app.SystemLanguage())
	if err := desktop.CheckGraphics(); err != nil {
		return sayWithoutWindow(lang, report.Explain(why).And(report.Explain(err)))
	}
	_, window := newWindow()
	desktop.Refuse(window, lang, why)
	window.ShowAndRun()
	return why
}

func sayWithoutWindow(lang report.Language, why report.Message) error {
	desktop.ShowBox(why.In(lang))
	return why
}
