package sandbox

import (
	"context"
	"net/http"
	"path/filepath"
	"slices"
	"time"

	"nesso/app/internal/person"
	"nesso/app/internal/trial"
	"nesso/assets"
	"nesso/engine"
	"nesso/engine/report"
	"nesso/engine/retry"
)

// Trial is a real EspoCRM and its database under Docker Compose. Each data folder has its own.
// It belongs to the real data, even when it is driven from practice mode.
type Trial struct {
	driver     *trial.Driver
	withEngine WithEngine
}

// WithEngine calls use with the engine of the real data.
type WithEngine func(ctx context.Context, use func(*engine.Engine) error) error

// TrialStatus is how the trial stands.
type TrialStatus struct {
	// Problem is why Docker cannot be used. There are no Services then.
	Problem  *report.Message
	Services []TrialService
	// Ready is true when every service is up and Nesso is connected to the trial.
	Ready bool
	// Advice says how things stand and what to do next.
	Advice report.Message
	// URL, Admin and Password are empty before the first start and after a reset.
	URL      string
	Admin    string
	Password string
}

// TrialService is how one of the trial's containers stands.
type TrialService = trial.Service

// NewTrial starts nothing yet. A nil sleep is the real clock.
func NewTrial(home string, sleep func(context.Context, time.Duration) error, withEngine WithEngine) *Trial {
	if sleep == nil {
		sleep = retry.Sleep
	}
	return &Trial{&trial.Driver{Dir: filepath.Join(home, TrialFolder), Services: assets.TrialServices, Run: trial.Exec, Sleep: sleep}, withEngine}
}

// realData calls use with the engine of the real data, and the Espo that it is connected to.
func (t *Trial) realData(ctx context.Context, use func(*engine.Engine, report.Espo) error) error {
	return t.withEngine(ctx, func(e *engine.Engine) error {
		overview, err := e.Overview(ctx)
		if err != nil {
			return err
		}
		return use(e, overview.Espo)
	})
}

// refuseToReplace keeps the trial from taking the place of an Espo that holds someone's work.
func refuseToReplace(espo report.Espo, s trial.State) error {
	if espo.URL == "" || espo.Practice || espo.URL == s.URL() || slices.Contains(s.FormerURLs, espo.URL) {
		return nil
	}
	return report.Say("trial.other_espo").Offer(report.SeparateTrial).With("url", espo.URL)
}

// Status asks Docker, and starts nothing.
func (t *Trial) Status(ctx context.Context) (TrialStatus, error) {
	s, err := t.driver.State()
	if err != nil {
		return TrialStatus{}, err
	}
	status := TrialStatus{Services: []TrialService{}}
	if s.URL() != "" {
		status.URL, status.Admin, status.Password = s.URL(), trial.Admin, s.AdminPassword
	}
	if err := t.driver.Check(ctx); err != nil {
		status.Advice = report.Explain(err)
		status.Problem = new(status.Advice)
		return status, ctx.Err()
	}
	services, err := t.driver.Look(ctx, s)
	if err != nil {
		return status, err
	}
	status.Services = services
	allUp := !slices.ContainsFunc(services, func(service TrialService) bool { return !service.Up })
	err = t.realData(ctx, func(_ *engine.Engine, espo report.Espo) error {
		status.Ready = allUp && s.Finished && espo.URL == s.URL()
		status.Advice = trialAdvice(espo, s, status.Ready)
		return nil
	})
	return status, err
}

func trialAdvice(espo report.Espo, s trial.State, ready bool) report.Message {
	switch refusal := refuseToReplace(espo, s); {
	case refusal != nil:
		return report.Explain(refusal)
	case ready:
		return report.Say("trial.ready").With("url", s.URL())
	case s.URL() == "":
		return report.Say("trial.never_started")
	case !s.Finished:
		return report.Say("trial.unfinished")
	}
	return report.Say("trial.not_ready")
}

// Up starts the trial, waits for Espo, prepares it and connects. It is safe to repeat, and completes
// a start that was interrupted. It refuses a data folder that is connected to another Espo. progress may be nil.
func (t *Trial) Up(ctx context.Context, lang report.Language, progress func(report.Progress)) error {
	before, err := t.driver.State()
	if err != nil {
		return err
	}
	if err := t.realData(ctx, func(_ *engine.Engine, espo report.Espo) error { return refuseToReplace(espo, before) }); err != nil {
		return err
	}
	return t.driver.Up(ctx, lang, progress, func(s trial.State) error {
		return t.realData(ctx, func(e *engine.Engine, espo report.Espo) error {
			// The start took minutes, in which someone may have connected their own Espo.
			if err := refuseToReplace(espo, s); err != nil {
				return err
			}
			if s.Finished && espo.URL == s.URL() && e.Ping(ctx) == nil {
				return nil
			}
			return connectTrial(ctx, e, s, lang)
		})
	})
}

func connectTrial(ctx context.Context, e *engine.Engine, s trial.State, lang report.Language) error {
	preparation, err := e.Prepare(ctx, engine.PrepareOptions{
		URL: s.URL(), Admin: trial.Admin, Password: s.AdminPassword, Bulk: true, Language: lang,
	})
	if err == nil {
		if !s.Finished {
			preferEuro(ctx, person.New(s.URL(), trial.Admin, s.AdminPassword, nil))
		}
		_, err = preparation.Apply(ctx, nil)
	}
	if err != nil {
		return report.Say("trial.not_prepared").Because(err)
	}
	return nil
}

// preferEuro sets the currency through the API, since the image has no variable for the list of currencies.
// A failure is ignored: the trial works in dollars too.
func preferEuro(ctx context.Context, admin *person.Client) {
	settings := map[string]any{"currencyList": []string{"EUR"}, "defaultCurrency": "EUR", "baseCurrency": "EUR"}
	_ = admin.Call(ctx, http.MethodPut, "Settings", settings, nil)
}

// Down stops the trial and keeps its data.
func (t *Trial) Down(ctx context.Context) error { return t.driver.Down(ctx) }

// Reset removes the trial's containers and everything in its Espo, without asking. Connections and
// integrations stay. The next Up makes an empty Espo with a new port and password, where the demo starts over.
func (t *Trial) Reset(ctx context.Context) error { return t.driver.Reset(ctx) }

// Log gives the services' last lines, or "" when there is no trial.
func (t *Trial) Log(ctx context.Context) (string, error) { return t.driver.Log(ctx) }
