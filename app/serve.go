package app

import (
	"cmp"
	"context"
	"crypto/rand"
	"log/slog"
	"strings"

	"nesso/app/internal/alert"
	"nesso/app/internal/listen"
	"nesso/app/internal/service"
	"nesso/app/internal/unattended"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// ErrServing means that another process, a window or the service, is scheduling this data folder.
var ErrServing = unattended.ErrServing

// ServeOptions say whom Serve keeps informed. Each may be nil. The functions are called from Serve's own
// goroutines, and should return quickly.
type ServeOptions struct {
	// Log gets ids, counts and message codes, and never a secret or a customer's data.
	Log *slog.Logger
	// Notify shows an alert on the desktop, when alert_desktop is on.
	Notify func(title, text string)
	// Changed says that Overview or ListenProblem has changed, whichever process caused it.
	Changed func()
	// Progress follows the automatic runs, which may overlap.
	Progress func(id string, p report.Progress)
}

// Serve runs the integrations when they are due, takes calls, sends alerts and prunes the journal. When ctx
// ends it stops the runs under way, which the next Serve completes, and gives nil.
func (a *App) Serve(ctx context.Context, options ServeOptions) error {
	if file := service.OpenLog(a.home); file != nil {
		defer file.Close()
		options.Log = slog.New(slog.NewTextHandler(file, nil))
	}
	return unattended.Serve(ctx, unattended.Options{
		Engine: a.Engine.unchecked, Now: a.now, Language: a.schedulerLanguage,
		Log: options.Log, Notify: options.Notify, Changed: options.Changed, Progress: options.Progress,
	})
}

// Served is true while some process, this one included, is scheduling.
func (a *App) Served() bool { return unattended.Served(a.Engine.Dir()) }

// ListenProblem says why the process that is scheduling cannot take calls, such as a port that is taken.
// It is nil when it can, when no connection needs it, and when nothing is scheduling.
func (a *App) ListenProblem() error {
	if problem := unattended.ListenerStatus(a.Engine.Dir()).Problem; problem != nil {
		return *problem
	}
	return nil
}

// CallAddress is the URL that a webhook's or an inbox's callers use. An inbox's takes the file's name after a slash.
func (a *App) CallAddress(ctx context.Context, c rule.Connection) (string, error) {
	settings, err := a.Engine.Settings(ctx)
	if err != nil {
		return "", err
	}
	address := settings.Listen
	if strings.HasSuffix(address, ":0") { // the system chose the port
		address = cmp.Or(unattended.ListenerStatus(a.Engine.Dir()).Address, address)
	}
	return listen.CallAddress(address, c)
}

// NewToken gives a random token for a webhook or an inbox.
func NewToken() string { return rand.Text() }

// TestAlert sends a test by e-mail and to the alert address, whichever are set.
func (a *App) TestAlert(ctx context.Context, lang report.Language) error {
	return alert.Test(ctx, a.Engine.unchecked, a.now(), lang)
}

// UndeliveredAlerts says why the process that is scheduling could not deliver its last alerts.
func (a *App) UndeliveredAlerts() []report.Message {
	if !a.Served() {
		return nil
	}
	return alert.Undelivered(a.Engine.Dir())
}
