package cli

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"nesso/cmd/nesso/internal/view"
	"nesso/engine"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// findings are what a configuration still lacks.
type findings struct {
	// problems would stop a run; warnings would not.
	problems, warnings []report.Message
	// secretless are the connections that usually need a secret and have none.
	secretless []string
	connected  bool
}

func (p *program) review(ctx context.Context, config rule.Config) (findings, error) {
	overview, err := p.app.Engine.Overview(ctx)
	if err != nil {
		return findings{}, err
	}
	found := findings{connected: overview.Espo.URL != ""}
	for _, c := range config.Connections {
		if place := cmp.Or(overview.Secrets[c.ID], overview.SecretURLs[c.ID]); c.TakesSecret() && (place == "" || place == report.LeftOut) {
			found.secretless = append(found.secretless, c.ID)
		}
	}
	if len(config.Integrations) == 0 {
		return found, nil
	}
	p.out.Progress(report.Progress{Step: report.Say("step.connecting")})
	if err := p.app.Engine.Ping(ctx); err != nil {
		unchecked := report.Say("cli.config.unchecked").Because(report.Explain(err))
		if found.connected {
			found.problems = append(found.problems, unchecked)
		} else {
			found.warnings = append(found.warnings, unchecked)
		}
		return found, nil
	}
	for _, in := range config.Integrations {
		if in.Draft {
			continue
		}
		about := report.Say("cli.config.about").With("id", in.ID)
		warnings, err := p.app.Engine.CheckMapping(ctx, in)
		if err != nil {
			found.problems = append(found.problems, about.Because(report.Explain(err)))
		}
		for _, warning := range warnings {
			found.warnings = append(found.warnings, about.Because(warning))
		}
	}
	return found, nil
}

func (p *program) showFindings(ctx context.Context, found findings, config rule.Config) {
	for _, message := range slices.Concat(found.problems, found.warnings) {
		p.out.Say(report.Say("cli.warning").Because(message))
	}
	for _, id := range found.secretless {
		p.out.Next(report.Say("cli.next.secret").With("id", id), "connection secret", id)
	}
	ready := slices.IndexFunc(config.Integrations, func(in rule.Integration) bool { return !in.Draft })
	switch {
	case !found.connected:
		p.out.Next(report.Say("cli.next.prepare"), view.PrepareCommand)
	case ready >= 0 && len(found.problems) == 0:
		p.suggestFirstLook(ctx, config.Integrations[ready].ID)
	}
}

func (p *program) checkConfig(ctx context.Context, args []string) error {
	config, err := p.app.Engine.Config(ctx)
	if len(args) > 0 {
		config, err = p.readConfig(ctx, args[0])
	}
	if err != nil {
		return err
	}
	rekey := p.app.Engine.CheckSave(ctx, config)
	if rekey != nil && !errors.Is(rekey, engine.ErrRekey) {
		return rekey
	}
	found, err := p.review(ctx, config)
	if err != nil {
		return err
	}
	if rekey != nil {
		found.warnings = append(found.warnings, report.Explain(rekey))
	}
	answer := view.Object{"problems": p.out.Texts(found.problems...), "warnings": p.out.Texts(found.warnings...), "secrets_missing": view.List(found.secretless)}
	if len(found.problems) > 0 {
		p.out.Say(slices.Concat(found.problems, found.warnings)...)
		answer["status"], answer["message"] = report.Failed, p.out.Text(found.problems[0])
		return errors.Join(p.out.Answer(answer), exitFailed)
	}
	if err := p.out.Done(report.Say("cli.config.fits"), answer); err != nil {
		return err
	}
	if len(args) == 0 {
		p.showFindings(ctx, found, config)
		return nil
	}
	p.out.Items(found.warnings)
	p.out.Next(report.Say("cli.next.import"), "config import", args[0])
	return nil
}
