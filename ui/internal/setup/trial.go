package setup

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"nesso/app/sandbox"
	"nesso/engine/report"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
	"nesso/ui/internal/screen"
	"nesso/ui/internal/setup/form"
)

const (
	trialPoll = 3 * time.Second
	logLines  = 120
)

// trialDriver is the part of sandbox.Trial that the screen uses.
type trialDriver interface {
	Status(context.Context) (sandbox.TrialStatus, error)
	Up(context.Context, report.Language, func(report.Progress)) error
	Down(context.Context) error
	Reset(context.Context) error
	Log(context.Context) (string, error)
}

type trial struct {
	env    *screen.Env
	driver trialDriver
	status sandbox.TrialStatus
	// working is true while this screen's own start, stop or reset is under way.
	working bool
	body    *fyne.Container
	failure *kit.Notice
}

// Trial starts and stops the real EspoCRM that runs under Docker.
func Trial(env *screen.Env) screen.Screen { return trialScreen(env, env.App.Trial()) }

func trialScreen(env *screen.Env, driver trialDriver) screen.Screen {
	t := &trial{env: env, driver: driver, body: kit.Column(kit.Muted(env.T("form.trial.looking")))}
	t.failure = kit.NewNotice(look.Bad, "", practiceButton(env, kit.Button))
	t.poll()
	return screen.Screen{Refresh: func() { t.look(func() {}) }, Content: kit.ScrollPage(env.T("ui.nav.trial"),
		env.T("form.trial.subtitle"), kit.Column(t.failure, t.body))}
}

func practiceButton(env *screen.Env, button func(string, fyne.Resource, func()) *widget.Button) *widget.Button {
	practise := func() { env.Go.UsePractice(true) }
	if env.App.Practising() {
		practise = env.Go.Demo
	}
	return button(env.T("ui.welcome.practice"), nil, practise)
}

func (t *trial) poll() { t.look(func() { t.env.After(trialPoll, t.poll) }) }

func (t *trial) look(then func()) {
	screen.Load(t.env, t.driver.Status, func(status sandbox.TrialStatus, err error) {
		if err != nil {
			status.Problem = new(report.Explain(err))
		}
		if !reflect.DeepEqual(status, t.status) {
			t.status = status
			t.draw()
		}
		then()
	})
}

func (t *trial) draw() {
	env := t.env
	if t.status.Problem != nil {
		kit.Set(t.body, kit.Card("", kit.Lead(kit.Emblem(look.Warn, theme.WarningIcon()), kit.Inset(look.GapSmall, 0, kit.Stack(2,
			kit.Heading(env.T("form.trial.no_docker")), kit.Body(env.Say(*t.status.Problem))))),
			kit.Right(kit.Button(env.T("form.trial.get_docker"), nil, func() { env.OpenURL("https://docs.docker.com/get-started/get-docker/") }),
				kit.Button(env.T("ui.again"), theme.ViewRefreshIcon(), env.Go.Trial), practiceButton(env, kit.Primary))))
		return
	}
	kit.Set(t.body, t.headCard(), kit.Even(t.servicesCard(), t.loginCard()))
}

func (t *trial) headCard() fyne.CanvasObject {
	env, status := t.env, t.status
	emblem, heading, advice := kit.Emblem(look.Info, theme.ComputerIcon()), "form.trial.stopped", env.Say(status.Advice)
	main := kit.Primary(env.T("ui.welcome.trial"), theme.MediaPlayIcon(), t.start)
	open := kit.Button(env.T("form.open_espo"), theme.ComputerIcon(), func() { env.OpenURL(status.URL) })
	open.Hidden = !status.Ready
	switch {
	case t.working:
		heading, advice = "form.trial.working", env.T("form.trial.working_text")
	case status.Advice.Code == "trial.other_espo":
		main = practiceButton(env, kit.Primary)
	case status.Ready:
		emblem, heading = kit.Emblem(look.Good, theme.ConfirmIcon()), "form.trial.ready"
		main = kit.Primary(env.T("form.trial.demo"), theme.MediaPlayIcon(), func() { env.Go.PlayDemo(false) })
		if env.App.Practising() {
			main = kit.Primary(env.T("form.trial.use"), nil, func() { env.Go.UsePractice(false) })
		}
	}
	stop := kit.Button(env.T("form.trial.stop"), theme.MediaStopIcon(), func() { t.work("form.trial.stopping", quietly(t.driver.Down)) })
	reset := kit.Subtle(env.T("form.trial.reset"), theme.DeleteIcon(), t.askReset)
	log := kit.Subtle(env.T("form.trial.log"), theme.DocumentIcon(), t.showLog)
	kit.EnableIf(!t.working, main, stop, reset)
	started := status.URL != "" || t.working
	reset.Hidden, log.Hidden = !started, !started
	stop.Hidden = !started || !slices.ContainsFunc(status.Services, isRunning)
	return kit.Card("", kit.Lead(emblem, kit.Inset(look.GapSmall, 0, kit.Stack(2, kit.Heading(env.T(heading)), kit.Muted(advice)))),
		kit.Spread(kit.Row(log, reset), stop, open, main))
}

func isRunning(service sandbox.TrialService) bool {
	return service.State.Code != "trial.state_absent" && service.State.Code != "trial.state_stopped"
}

func (t *trial) servicesCard() fyne.CanvasObject {
	env := t.env
	rows := []fyne.CanvasObject{kit.Spread(kit.Body("Docker"), kit.Chip(look.Good, nil, env.T("form.trial.found")))}
	for _, service := range t.status.Services {
		tone := look.Quiet
		if service.Up {
			tone = look.Good
		} else if isRunning(service) {
			tone = look.Warn
		}
		rows = append(rows, kit.Spread(kit.Body(service.Name), kit.Chip(tone, nil, env.Say(service.State))))
	}
	return kit.Card(env.T("form.trial.services"), rows...)
}

func (t *trial) loginCard() fyne.CanvasObject {
	env, heading := t.env, t.env.T("form.trial.login")
	if t.status.URL == "" {
		return kit.Card(heading, kit.Muted(env.T("form.trial.no_login")))
	}
	line := func(label, value string) fyne.CanvasObject {
		return kit.Spread(kit.Fact(env.T(label), value), kit.Subtle(env.T("ui.copy"), theme.ContentCopyIcon(), func() { env.Copy(value) }))
	}
	return kit.Card(heading, line("form.conn.url", t.status.URL), line("form.conn.user", t.status.Admin), line("ui.password", t.status.Password))
}

type trialTask func(context.Context, func(report.Progress)) error

func quietly(do func(context.Context) error) trialTask {
	return func(ctx context.Context, _ func(report.Progress)) error { return do(ctx) }
}

func (t *trial) start() {
	t.work("form.trial.starting", func(ctx context.Context, progress func(report.Progress)) error {
		return t.driver.Up(ctx, t.env.Lang, progress)
	})
}

func (t *trial) askReset() {
	env := t.env
	env.ConfirmDanger(env.T("form.trial.reset_title"), env.T("form.trial.reset_text"),
		env.T("form.trial.reset_yes"), func() { t.work("form.trial.resetting", quietly(t.driver.Reset)) })
}

func (t *trial) work(title string, task trialTask) {
	env := t.env
	t.working = true
	t.failure.Set(look.Bad, "")
	t.draw()
	screen.Job(env, env.T(title), func(ctx context.Context, progress func(report.Progress)) (struct{}, error) {
		return struct{}{}, task(ctx, progress)
	}, func(_ struct{}, err error) {
		t.working = false
		t.draw()
		switch {
		case err == nil || screen.Cancelled(err):
		case env.Left():
			env.Show(env.T(title), kit.NewNotice(look.Bad, env.Explain(err)))
		default:
			t.failure.Set(look.Bad, env.Explain(err))
		}
		env.Go.Refresh()
	})
}

func (t *trial) showLog() {
	env, title := t.env, t.env.T("form.trial.log_title")
	screen.Work(env, title, func(ctx context.Context, _ func(report.Progress)) (string, error) { return t.driver.Log(ctx) }, func(log string, err error) {
		if env.ShowError(err); err != nil {
			return
		}
		lines := strings.Split(strings.TrimSpace(log), "\n")
		last := cmp.Or(strings.Join(lines[max(0, len(lines)-logLines):], "\n"), env.T("form.trial.no_log"))
		env.Offer(title, form.Listing(400, last), kit.Button(env.T("ui.copy"), theme.ContentCopyIcon(), func() { env.Copy(log) }))
	})
}
