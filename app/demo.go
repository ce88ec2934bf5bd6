package app

import (
	"context"
	"os"
	"slices"

	"nesso/app/internal/demo"
	"nesso/app/internal/person"
	"nesso/app/internal/trial"
	"nesso/engine"
	"nesso/engine/practice"
	"nesso/engine/report"
)

// Under docker-compose.yml the engine is a container beside the trial's Espo, and is given its password.
const (
	composeEspoURL          = "http://espo"
	composePasswordVariable = "NESSO_TRIAL_ADMIN_PASSWORD"
)

// Demo walks through three nights of Gruppo Meridia, an invented company.
type Demo struct {
	app  *App
	url  string
	walk *demo.Demo
}

// DemoStep is one stop of the demo. About is for before it is played, and LookAt for after.
type DemoStep struct {
	Title, About, LookAt report.Message
	// Integration is the one whose screens show the step.
	Integration string
}

// DemoOutcome is what a step did.
type DemoOutcome struct {
	Sentences []report.Message
	// Result is the step's preview or run. It may be nil; otherwise the caller closes it.
	Result *engine.Result
}

// Demo opens the demo where it was left, and changes nothing. It refuses an Espo that is neither the trial
// nor the practice CRM.
func (a *App) Demo(ctx context.Context, lang report.Language) (*Demo, error) {
	overview, err := a.Engine.Overview(ctx)
	if err != nil {
		return nil, err
	}
	stage := demo.Stage{Engine: a.Engine.unchecked, Language: lang, Now: a.now}
	if stage.Person, stage.Again, err = a.demoAdministrator(overview.Espo); err != nil {
		return nil, err
	}
	walk, err := demo.Open(ctx, stage)
	if err != nil {
		return nil, err
	}
	return &Demo{app: a, url: overview.Espo.URL, walk: walk}, nil
}

// demoAdministrator gives the login of an Espo that may be played with, and how to empty that Espo.
func (a *App) demoAdministrator(espo report.Espo) (admin *person.Client, again report.Message, err error) {
	if a.Practising() {
		return a.Engine.practice.person, report.Say("demo.again_practice").Offer(report.ResetPractice), nil
	}
	s, err := a.Trial().driver.State()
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
func (d *Demo) Steps() []DemoStep {
	var steps []DemoStep
	for _, step := range d.walk.Steps() {
		steps = append(steps, DemoStep{step.Title, step.About, step.LookAt, step.Integration})
	}
	return steps
}

// Next is the first step not done, counting from 0, or the number of steps once all are. It is kept across restarts.
func (d *Demo) Next() int { return d.walk.Next() }

// Again says how to play the demo once more from the start.
func (d *Demo) Again() report.Message { return d.walk.Again }

// Do plays a step, which must be the next one. After an error it can be played again. progress may be nil.
func (d *Demo) Do(ctx context.Context, step int, progress func(report.Progress)) (DemoOutcome, error) {
	overview, err := d.app.Engine.Overview(ctx)
	if err != nil {
		return DemoOutcome{}, err
	}
	if overview.Espo.URL != d.url {
		return DemoOutcome{}, report.Say("demo.espo_changed").With("url", overview.Espo.URL)
	}
	outcome, err := d.walk.Do(ctx, step, progress)
	return DemoOutcome(outcome), err
}
