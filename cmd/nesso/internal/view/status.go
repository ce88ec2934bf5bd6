package view

import (
	"strings"

	"nesso/app"
	"nesso/engine"
	"nesso/engine/report"
)

func (p *Printer) Status(overview report.Overview, serving bool, problems []report.Message) error {
	status := StatusJSON{Status: report.OK, Problems: p.Texts(problems...), Warnings: p.Texts(overview.Lacks...), Serving: serving, Overview: overview}
	status.Integrations = make([]integrationJSON, len(overview.Integrations))
	for i, state := range overview.Integrations {
		status.Integrations[i] = integrationJSON{state, p.suspicionsJSON(state.Suspicions)}
	}
	p.showStatus(status)
	if len(problems) == 0 {
		p.suggestFromStatus(status)
		return p.Answer(status)
	}
	p.Heading(report.Say("cli.status.problems"))
	p.Items(problems)
	p.suggestFromStatus(status)
	status.Status, status.Message = report.Failed, status.Problems[0]
	return p.Answer(status)
}

type StatusJSON struct {
	Status   report.Status `json:"status"`
	Message  string        `json:"message,omitempty"`
	Problems []string      `json:"problems"`
	Warnings []string      `json:"warnings,omitempty"`
	Serving  bool          `json:"serving"`
	report.Overview
	Integrations []integrationJSON `json:"integrations"`
}

type integrationJSON struct {
	report.IntegrationState
	Worded []suspicionJSON `json:"suspicions,omitempty"`
}

func (p *Printer) showStatus(status StatusJSON) {
	p.Say(
		DescribeEspo(status.Espo),
		Either(status.WritesStopped, report.Say("cli.brake.stopped"), report.Say("cli.brake.allowed")),
		Either(status.Serving, report.Say("cli.status.serving"), report.Say("cli.status.not_serving")),
	)
	p.Say(status.Lacks...)
	for _, state := range status.Integrations {
		p.showIntegration(state.IntegrationState)
	}
	p.Heading(report.Say("handover.switch.title"))
	table := p.Screen.Table().EndingInProse()
	for _, s := range app.SwitchesInWords(status.Switches) {
		table.Add(p.Texts(s.Name, Either(s.On, report.Say("handover.switch.on"), report.Say("handover.switch.off")), s.Meaning)...)
	}
	table.Print()
	if status.Switches.ClearSecrets > 0 {
		p.Screen.Blank()
		p.Say(report.Say("cli.status.clear_secrets").Count(status.Switches.ClearSecrets))
	}
}

func (p *Printer) showIntegration(state report.IntegrationState) {
	title := []string{state.ID}
	if state.Name != state.ID {
		title = append(title, state.Name)
	}
	mark := func(is bool, word report.Message) {
		if is {
			title = append(title, p.Text(word))
		}
	}
	mark(state.Draft, report.Say("handover.state.draft"))
	mark(state.Paused, report.Say("handover.state.paused"))
	mark(state.ReadMode, report.ReadMode.Label())
	mark(state.Running, report.Running.Label())
	p.Screen.Blank()
	p.Screen.Heading(strings.Join(title, " · "))

	table := p.Screen.Table().EndingInProse()
	fact := func(known bool, label report.Message, value string) {
		if known {
			table.Add(p.Text(label), value)
		}
	}
	counts := state.LastCounts.Line(state.LastCleared, p.Lang)
	if state.LastTakenBack.Any() {
		counts += " · " + p.Text(state.LastTakenBack.Sentence())
	}
	waiting := report.Counts{Reject: state.Rejects, CellReject: state.CellRejects, Conflict: state.Conflicts, ClosePending: state.Closes, Drift: state.Drift}.In(p.Lang)
	fact(!state.Draft, report.Say("cli.status.last_success"), p.when(state.LastSuccess))
	fact(state.LastStatus != "" && !state.Unwritten, report.Say("cli.status.last_run"), p.when(state.LastAttempt)+" · "+p.Text(state.LastStatus.Label()))
	fact(counts != "", report.Say("cli.status.last_counts"), counts)
	fact(!state.NextRun.IsZero(), report.Say("cli.status.next_run"), p.when(state.NextRun))
	fact(waiting != "", report.Say("cli.status.to_review"), waiting)
	table.Print()
	if state.Unwritten {
		p.Say(report.Say("suspect.unwritten"))
	}
	if len(state.Untaken) > 0 {
		p.Say(report.NotTaken(state.Untaken))
	}
	for _, left := range state.LeftFiles {
		p.Say(left)
	}
	p.showSuspicions(state.Suspicions)
}

func (p *Printer) suggestFromStatus(status StatusJSON) {
	switch {
	case status.Espo.URL == "":
		p.Next(report.Say("cli.next.prepare"), PrepareCommand)
	case len(status.Integrations) == 0:
		p.Next(report.Say("cli.next.init"), "init FILE")
	case status.WritesStopped:
		p.Next(report.Say("cli.next.allow"), "writes allow")
	}
	for _, state := range status.Integrations {
		if state.LastStatus == report.Failed || state.LastStatus == report.FileRejected {
			p.Next(report.Say("cli.next.journal"), "journal", state.ID)
		}
		if len(state.Suspicions) > 0 {
			p.SuggestAnswers(state.ID, state.Suspicions)
		}
		p.suggestReview(state.ID, report.Counts{Reject: state.Rejects, CellReject: state.CellRejects, Conflict: state.Conflicts, ClosePending: state.Closes, Drift: state.Drift})
	}
}

func DescribeEspo(espo report.Espo) report.Message {
	switch {
	case espo.URL == "":
		return engine.ErrNotConnected
	case espo.Practice:
		return report.Say("cli.espo.practice").With("url", espo.URL)
	}
	return report.Say("cli.espo.connected").With("version", espo.Version).With("url", espo.URL).With("user", espo.User)
}
