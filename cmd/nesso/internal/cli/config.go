package cli

import (
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"nesso/app"
	"nesso/engine"
	"nesso/engine/report"
	"nesso/engine/rule"
)

func (p *program) configCommands() *cobra.Command {
	check := p.command("check [FILE]", report.Say("cli.about.config_check"), p.checkConfig)
	return p.group("config", report.Say("cli.about.config"), p.importCommand(), p.exportCommand(), check)
}

// consent is what a person has agreed to beforehand.
type consent struct{ yes, rekey bool }

func (p *program) importCommand() *cobra.Command {
	var given consent
	c := p.command("import FILE", report.Say("cli.about.config_import"), func(ctx context.Context, args []string) error {
		config, err := p.readConfig(ctx, args[0])
		if err != nil {
			return err
		}
		existing, err := p.app.Config(ctx)
		if err != nil {
			return err
		}
		holds := app.DescribeConfig(config, existing)
		return p.save(ctx, config, given, object{"holds": p.texts(holds...)}, func() {
			p.say(report.Say("cli.config.holds").With("path", args[0]))
			p.items(holds)
		})
	})
	p.yesFlag(c, &given.yes)
	c.Flags().BoolVar(&given.rekey, "rekey", false, p.text(report.Say("cli.flag.rekey")))
	return c
}

func (p *program) readConfig(ctx context.Context, path string) (rule.Config, error) {
	content, err := p.readInput(ctx, path)
	if err != nil {
		return rule.Config{}, err
	}
	return rule.Parse(content)
}

// save shows a change, asks, saves it, and says what it still lacks.
func (p *program) save(ctx context.Context, change rule.Config, given consent, answer object, show func()) error {
	rekey := p.app.CheckSave(ctx, change)
	switch {
	case rekey != nil && !errors.Is(rekey, engine.ErrRekey):
		return rekey
	case rekey != nil && !given.rekey:
		return report.Say("cli.config.needs_rekey").Because(rekey)
	}
	p.aboutToAsk(given.yes)
	show()
	if err := p.confirm(ctx, given.yes, report.Say("cli.config.ask")); err != nil {
		return err
	}
	if err := p.app.Save(ctx, change, given.rekey); err != nil {
		return err
	}
	found, err := p.review(ctx, change)
	if err != nil {
		return err
	}
	p.screen.Blank()
	answer["warnings"] = p.texts(slices.Concat(found.problems, found.warnings)...)
	answer["secrets_missing"] = list(found.secretless)
	if err := p.done(report.Say("cli.config.saved"), answer); err != nil {
		return err
	}
	p.showFindings(found, change)
	return nil
}

// findings are what a configuration still lacks.
type findings struct {
	// problems would stop a run; warnings would not.
	problems, warnings []report.Message
	// secretless are the connections that usually need a secret and have none.
	secretless []string
	connected  bool
}

func (p *program) review(ctx context.Context, config rule.Config) (findings, error) {
	overview, err := p.app.Overview(ctx)
	if err != nil {
		return findings{}, err
	}
	found := findings{connected: overview.Espo.URL != ""}
	for _, c := range config.Connections {
		if c.Kind != rule.Folder && c.Driver != "sqlite" && overview.Secrets[c.ID] == "" {
			found.secretless = append(found.secretless, c.ID)
		}
	}
	if len(config.Integrations) == 0 {
		return found, nil
	}
	p.showProgress(report.Progress{Step: report.Say("step.connecting")})
	if err := p.app.Ping(ctx); err != nil {
		found.warnings = append(found.warnings, report.Say("cli.config.unchecked").Because(report.Explain(err)))
		return found, nil
	}
	for _, in := range config.Integrations {
		if in.Draft {
			continue
		}
		about := report.Say("cli.config.about").With("id", in.ID)
		warnings, err := p.app.CheckMapping(ctx, in)
		if err != nil {
			found.problems = append(found.problems, about.Because(report.Explain(err)))
		}
		for _, warning := range warnings {
			found.warnings = append(found.warnings, about.Because(warning))
		}
	}
	return found, nil
}

func (p *program) showFindings(found findings, config rule.Config) {
	for _, message := range slices.Concat(found.problems, found.warnings) {
		p.say(report.Say("cli.warning").Because(message))
	}
	for _, id := range found.secretless {
		p.next(report.Say("cli.next.secret").With("id", id), "connection secret", id)
	}
	ready := slices.IndexFunc(config.Integrations, func(in rule.Integration) bool { return !in.Draft })
	switch {
	case !found.connected:
		p.next(report.Say("cli.next.prepare"), "espo prepare --url URL --admin NAME")
	case ready >= 0 && len(found.problems) == 0:
		p.next(report.Say("cli.next.preview"), "preview", config.Integrations[ready].ID)
	}
}

func (p *program) checkConfig(ctx context.Context, args []string) error {
	config, err := p.app.Config(ctx)
	if len(args) > 0 {
		config, err = p.readConfig(ctx, args[0])
	}
	if err != nil {
		return err
	}
	rekey := p.app.CheckSave(ctx, config)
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
	answer := object{"problems": p.texts(found.problems...), "warnings": p.texts(found.warnings...), "secrets_missing": list(found.secretless)}
	if len(found.problems) > 0 {
		p.say(slices.Concat(found.problems, found.warnings)...)
		answer["status"], answer["message"] = report.Failed, p.text(found.problems[0])
		return errors.Join(p.answer(answer), exitFailed)
	}
	if err := p.done(report.Say("cli.config.fits"), answer); err != nil {
		return err
	}
	if len(args) == 0 {
		p.showFindings(found, config)
		return nil
	}
	p.items(found.warnings)
	p.next(report.Say("cli.next.import"), "config import", args[0])
	return nil
}

func (p *program) exportCommand() *cobra.Command {
	var noAddresses bool
	var out string
	c := p.command("export", report.Say("cli.about.config_export"), func(ctx context.Context, _ []string) error {
		config, err := p.app.Config(ctx)
		if err != nil {
			return err
		}
		if noAddresses {
			config = config.WithoutAddresses()
		}
		if out == "" && p.json {
			return p.answer(config)
		}
		content, err := config.YAML()
		if err != nil {
			return err
		}
		return p.deliver(out, writing(string(content)))
	})
	c.Flags().BoolVar(&noAddresses, "no-addresses", false, p.text(report.Say("cli.flag.no_addresses")))
	c.Flags().StringVar(&out, "out", "", p.text(report.Say("cli.flag.out")))
	return c
}
