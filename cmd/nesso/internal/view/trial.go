package view

import (
	"strings"

	"nesso/app/sandbox"
	"nesso/engine/report"
)

func (p *Printer) Trial(status sandbox.TrialStatus) error {
	services := []Object{}
	table := p.Screen.Table().EndingInProse()
	for _, service := range status.Services {
		services = append(services, Object{"name": service.Name, "state": p.Text(service.State), "up": service.Up})
		table.Add(service.Name, p.Text(service.State))
	}
	table.Print()
	answer := Object{"ready": status.Ready, "services": services, "url": status.URL, "admin": status.Admin, "password": status.Password}
	if err := p.Done(status.Advice, answer); err != nil || !status.Ready {
		return err
	}
	p.Screen.Line(p.Text(report.Say("cli.trial.login").With("url", status.URL).With("admin", status.Admin).With("password", status.Password)))
	p.Next(report.Say("cli.next.demo"), "demo")
	return nil
}

func (p *Printer) TrialLog(log string) error {
	if log == "" {
		p.Say(report.Say("cli.trial.no_log"))
	}
	for line := range strings.Lines(log) {
		p.Screen.Line(strings.TrimRight(line, "\r\n"))
	}
	return p.Answer(Object{"log": log})
}
