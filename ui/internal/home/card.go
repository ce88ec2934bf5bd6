package home

import (
	"cmp"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"nesso/engine/report"
	"nesso/engine/rule"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
	"nesso/ui/internal/screen"
	"nesso/ui/internal/suspect"
)

// card is one integration's state, with its runs newest first.
type card struct {
	State      report.IntegrationState
	Rule       rule.Integration
	Kind       rule.Kind
	TakesFiles bool
	// Folder is empty unless the connection has one on this computer.
	Folder string
	Runs   []report.Run
	// Labels are read only when the cause of a run that went wrong names a field.
	Labels map[string]string
	// Reasons say why a suspect input waits.
	Reasons []suspect.Reason
}

func (c card) draw(env *screen.Env) fyne.CanvasObject {
	standing := c.State.Standing()
	name := kit.Stack(look.GapTiny, kit.Heading(c.State.Name).OneLine(), chips(env, standing))
	if c.State.Draft {
		return kit.Card("", kit.Spread(name, kit.Button(env.T("ui.home.finish_draft"), nil, func() { env.Go.EditIntegration(c.State.ID) })))
	}
	last := env.T("ui.home.never")
	if !c.State.LastSuccess.IsZero() {
		last = env.When(c.State.LastSuccess)
	}
	facts := kit.Even(kit.Fact(env.T("ui.home.last_success"), last), kit.Fact(env.T("ui.home.next_run"), c.next(env)), chart(env, c.Runs))
	remedies := env.Remedies(standing.Why...)
	next := c.nextStep(standing, len(remedies) > 0)
	if next == remedyStep {
		remedies[0].(*widget.Button).Importance = widget.HighImportance
	}
	return kit.Card("", name, c.sentences(env, standing), c.notices(env, standing, remedies), c.buttons(env, standing, next), kit.Line(), facts)
}

func (c card) next(env *screen.Env) string {
	switch next := c.State.NextRun; {
	case c.State.Paused:
		return env.T("ui.home.next_paused")
	case next.IsZero():
		return env.Say(c.Rule.When(c.Kind))
	case next.After(env.App.Now()):
		return env.When(next)
	}
	return env.T("ui.home.next_due")
}

func (c card) notices(env *screen.Env, standing report.Standing, remedies []fyne.CanvasObject) fyne.CanvasObject {
	s, all := c.State, kit.Stack(look.GapTiny+2)
	if len(standing.Why) > 0 {
		wording := env.Wording(func(field string) string { return cmp.Or(c.Labels[field], field) })
		why := make([]string, len(standing.Why))
		for i, cause := range standing.Why {
			why[i] = wording.Say(cause)
		}
		if attempt := s.Recent.Attempt; len(remedies) == 0 && standing.Is(report.IsFailed, report.IsRejected) {
			remedies = append(remedies, kit.Button(env.T("ui.preview.to_journal"), nil, func() { env.Go.Entry(attempt.ID) }))
		}
		all.Add(kit.NewNotice(screen.GradeTone(standing.Grade()), strings.Join(why, "\n"), remedies...))
	}
	if len(c.Reasons) > 0 && !s.Running {
		all.Add(c.suspectCard(env))
	}
	if standing.Is(report.IsUntaken) {
		all.Add(c.untakenNotice(env))
	}
	for _, left := range s.LeftFiles {
		all.Add(kit.NewNotice(look.Info, env.Say(left)))
	}
	if s.Late && c.Rule.Expect != nil {
		all.Add(kit.NewNotice(look.Bad, env.Say(report.Say("ui.home.late_why").Because(c.Rule.Expect.Describe()))))
	}
	if s.ReadMode && c.Rule.ReadHours != "" {
		all.Add(kit.NewNotice(look.Info, env.Say(report.Say("ui.home.read_hours").With("hours", c.Rule.ReadHours))))
	}
	return all
}
