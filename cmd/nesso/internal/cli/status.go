package cli

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"nesso/app"
	"nesso/engine/report"
)

type statusJSON struct {
	Status   report.Status `json:"status"`
	Message  string        `json:"message,omitempty"`
	Problems []string      `json:"problems"`
	Serving  bool          `json:"serving"`
	report.Overview
}

func (p *program) statusCommand() *cobra.Command {
	return p.command("status", report.Say("cli.about.status"), func(ctx context.Context, _ []string) error {
		overview, err := p.app.Overview(ctx)
		if err != nil {
			return err
		}
		problems := problemsIn(overview)
		if err := p.app.ListenProblem(); err != nil {
			problems = append(problems, report.Explain(err))
		}
		status := statusJSON{Status: report.OK, Problems: p.texts(problems...), Serving: p.app.Served(), Overview: overview}
		p.showStatus(status)
		if len(problems) == 0 {
			p.suggestFromStatus(status)
			return p.answer(status)
		}
		p.heading(report.Say("cli.status.problems"))
		p.items(problems)
		p.suggestFromStatus(status)
		status.Status, status.Message = report.Failed, status.Problems[0]
		return errors.Join(p.answer(status), exitFailed)
	})
}

// problemsIn lists what a monitoring tool should wake someone for.
func problemsIn(overview report.Overview) []report.Message {
	var problems []report.Message
	for _, state := range overview.Integrations {
		if state.Draft {
			continue
		}
		if state.Late {
			problems = append(problems, report.Say("cli.status.late").With("id", state.ID))
		}
		switch state.LastStatus {
		case report.Failed:
			problems = append(problems, report.Say("cli.status.failed").With("id", state.ID))
		case report.FileRejected:
			problems = append(problems, report.Say("cli.status.file_rejected").With("id", state.ID))
		}
	}
	return problems
}

func (p *program) showStatus(status statusJSON) {
	p.say(
		describeEspo(status.Espo),
		either(status.WritesStopped, report.Say("cli.brake.stopped"), report.Say("cli.brake.allowed")),
		either(status.Serving, report.Say("cli.status.serving"), report.Say("cli.status.not_serving")),
	)
	for _, state := range status.Integrations {
		p.showIntegration(state)
	}
	p.heading(report.Say("handover.switch.title"))
	table := p.screen.Table().EndingInProse()
	for _, s := range app.SwitchesInWords(status.Switches) {
		table.Add(p.texts(s.Name, either(s.On, report.Say("handover.switch.on"), report.Say("handover.switch.off")), s.Meaning)...)
	}
	table.Print()
	if status.Switches.ClearSecrets > 0 {
		p.screen.Blank()
		p.say(report.Say("cli.status.clear_secrets").Count(status.Switches.ClearSecrets))
	}
}

func (p *program) showIntegration(state report.IntegrationState) {
	title := []string{state.ID}
	if state.Name != state.ID {
		title = append(title, state.Name)
	}
	mark := func(is bool, word report.Message) {
		if is {
			title = append(title, p.text(word))
		}
	}
	mark(state.Draft, report.Say("handover.state.draft"))
	mark(state.Paused, report.Say("handover.state.paused"))
	mark(state.ReadMode, report.ReadMode.Label())
	mark(state.Running, report.Running.Label())
	p.screen.Blank()
	p.screen.Heading(strings.Join(title, " · "))

	table := p.screen.Table().EndingInProse()
	fact := func(known bool, label report.Message, value string) {
		if known {
			table.Add(p.text(label), value)
		}
	}
	counts := state.LastCounts.In(p.lang)
	waiting := report.Counts{Reject: state.Rejects, Conflict: state.Conflicts, ClosePending: state.Closes}.In(p.lang)
	fact(!state.Draft, report.Say("cli.status.last_success"), p.when(state.LastSuccess))
	fact(state.LastStatus != "", report.Say("cli.status.last_run"), p.when(state.LastAttempt)+" · "+p.text(state.LastStatus.Label()))
	fact(counts != "", report.Say("cli.status.last_counts"), counts)
	fact(!state.NextRun.IsZero(), report.Say("cli.status.next_run"), p.when(state.NextRun))
	fact(waiting != "", report.Say("cli.status.to_review"), waiting)
	table.Print()
}

func (p *program) suggestFromStatus(status statusJSON) {
	switch {
	case status.Espo.URL == "":
		p.next(report.Say("cli.next.prepare"), "espo prepare --url URL --admin NAME")
	case len(status.Integrations) == 0:
		p.next(report.Say("cli.next.init"), "init FILE")
	case status.WritesStopped:
		p.next(report.Say("cli.next.allow"), "writes allow")
	}
	for _, state := range status.Integrations {
		if state.LastStatus == report.Failed || state.LastStatus == report.FileRejected {
			p.next(report.Say("cli.next.journal"), "journal", state.ID)
		}
		p.suggestReview(state.ID, report.Counts{Reject: state.Rejects, Conflict: state.Conflicts, ClosePending: state.Closes})
	}
}
