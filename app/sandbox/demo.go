package sandbox

import (
	"context"
	"os"
	"slices"
	"time"

	"nesso/app/internal/demo"
	"nesso/app/internal/person"
	"nesso/app/internal/trial"
	"nesso/engine"
	"nesso/engine/practice"
	"nesso/engine/report"
)

// Under docker-compose.yml Nesso is a container beside the trial's Espo, and is given its password.
const (
	composeEspoURL          = "http://espo"
	composePasswordVariable = "NESSO_TRIAL_ADMIN_PASSWORD"
)

// Demo walks through four nights of Gruppo Meridia, an invented company.
type Demo struct {
	url  string
	walk *demo.Demo
}

// DemoStep is one stop of the demo. About is for before it is played, and LookAt for after.
type DemoStep = demo.Step

// DemoTold is what a step did.
type DemoTold = demo.Told

// DemoComparison is one field before and after a step.
type DemoComparison = demo.Comparison

// OpenDemo opens the demo where it was left, and changes nothing. It refuses an Espo that is neither the trial
// nor the practice CRM.
func OpenDemo(ctx context.Context, e *engine.Engine, p *Practice, t *Trial, now func() time.Time, lang report.Language) (*Demo, error) {
	overview, err := e.Overview(ctx)
	if err != nil {
		return nil, err
	}
	stage := demo.Stage{Engine: e, Language: lang, Now: now}
	if stage.Person, stage.Again, err = demoAdministrator(p, t, overview.Espo); err != nil {
		return nil, err
	}
	walk, err := demo.Open(ctx, stage)
	if err != nil {
		return nil, err
	}
	return &Demo{url: overview.Espo.URL, walk: walk}, nil
}

// demoAdministrator gives the login of an Espo that may be played with, and how to empty that Espo.
func demoAdministrator(p *Practice, t *Trial, espo report.Espo) (admin *person.Client, again report.Message, err error) {
	if p != nil {
		return p.person, report.Say("demo.again_practice").Offer(report.ResetPractice), nil
	}
	s, err := t.driver.State()
	switch password := os.Getenv(composePasswordVariable); {
	case err != nil:
		return nil, again, err
	case espo.URL != "" && espo.URL == s.URL():
		return person.New(espo.URL, trial.Admin, s.AdminPassword, nil), report.Say("demo.again_trial").Offer(report.ResetTrial), nil
	case espo.URL == composeEspoURL && password != "":
		return person.New(espo.URL, trial.Admin, password, nil), report.Say("demo.again_compose"), nil
	case espo.URL == "" || slices.Contains(s.FormerURLs, espo.URL):
		return nil, again, report.Say("demo.no_espo").Offer(report.UsePractice)
	case espo.Practice:
		return person.New(espo.URL, practice.Admin, practice.Password, nil), report.Say("demo.again_served"), nil
	}
	return nil, again, report.Say("demo.real_espo").Offer(report.UsePractice).With("url", espo.URL)
}

// Steps lists the steps in their order.
func (d *Demo) Steps() []DemoStep { return d.walk.Steps() }

// Next is the first step not done, counting from 0, or the number of steps once all are. It is kept across restarts.
func (d *Demo) Next() int { return d.walk.Next() }

// Past gives what the steps before Next did, by their number. It is kept across restarts too.
func (d *Demo) Past() map[int]DemoTold { return d.walk.Past() }

// Again says how to play the demo once more from the start.
func (d *Demo) Again() report.Message { return d.walk.Again }

// Do plays a step, which must be the next one. After an error it can be played again. progress may be nil.
func (d *Demo) Do(ctx context.Context, step int, progress func(report.Progress)) (demo.Outcome, error) {
	overview, err := d.walk.Engine.Overview(ctx)
	if err != nil {
		return demo.Outcome{}, err
	}
	if overview.Espo.URL != d.url {
		return demo.Outcome{}, report.Say("demo.espo_changed").With("url", overview.Espo.URL)
	}
	return d.walk.Do(ctx, step, progress)
}
