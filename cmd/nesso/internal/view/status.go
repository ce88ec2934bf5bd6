package view

import (
	"strings"
	"time"

	"nesso/app"
	"nesso/engine"
	"nesso/engine/report"
)

func (p *Printer) Status(overview report.Overview, now time.Time, serving bool, problems []report.Message) error {
	status := StatusJSON{Status: report.OK, Problems: p.Texts(problems...), Warnings: p.Texts(overview.Lacks...), Serving: serving, Overview: overview}
	status.Integrations = make([]integrationJSON, len(overview.Integrations))
	for i, state := range overview.Integrations {
		status.Integrations[i] = integrationJSON{state, p.standingJSON(state.Standing(), now), p.suspicionsJSON(state.Suspicions)}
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
	Today  standingJSON    `json:"standing"`
	Worded []suspicionJSON `json:"suspicions,omitempty"`
}

type standingJSON struct {
	Grade      report.Grade       `json:"grade"`
	Conditions []report.Condition `json:"conditions"`
	Text       string             `json:"text"`
	Why        []string           `json:"why,omitempty"`
}

func (p *Printer) standingJSON(standing report.Standing, now time.Time) standingJSON {
	worded := standingJSON{Grade: standing.Grade(), Text: standing.Text(report.Wording{Language: p.Lang}, now), Why: p.Texts(standing.Why...)}
	for _, mark := range standing.Marks {
		worded.Conditions = append(worded.Conditions, mark.Condition)
	}
	return worded
}

func (p *Printer) showStatus(status StatusJSON) {
	p.Say(
		DescribeEspo(status.Espo),
		Either(status.WritesStopped, report.Say("cli.brake.stopped"), report.Say("cli.brake.allowed")),
		Either(status.Serving, report.Say("cli.status.serving"), report.Say("cli.status.not_serving")),
	)
	p.Say(status.Lacks...)
	for _, state := range status.Integrations {
		p.showIntegration(state.IntegrationState, state.Today)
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

func (p *Printer) showIntegration(state report.IntegrationState, today standingJSON) {
	title := []string{state.ID}
	if state.Name != state.ID {
		title = append(title, state.Name)
	}
	for _, mark := range state.Standing().Marks {
		title = append(title, p.Text(mark.Word))
	}
	p.Screen.Blank()
	p.Screen.Heading(strings.Join(title, " · "))
	p.Screen.Sentence(today.Text)
	for _, cause := range today.Why {
		p.Screen.Item(cause)
	}

	table := p.Screen.Table().EndingInProse()
	fact := func(known bool, label report.Message, value string) {
		if known {
			table.Add(p.Text(label), value)
		}
	}
	fact(!state.Draft, report.Say("cli.status.last_success"), p.when(state.LastSuccess))
	fact(!state.NextRun.IsZero(), report.Say("cli.status.next_run"), p.when(state.NextRun))
	table.Print()
	if state.Folder != nil && len(state.Folder.Untaken) > 0 {
		p.Say(report.NotTaken(state.Folder.Untaken))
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
		if state.Standing().Is(report.IsTakenOver) {
			p.Next(report.Say("cli.next.preview"), "preview", state.ID)
		} else if state.LastStatus == report.Failed || state.LastStatus == report.FileRejected {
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
