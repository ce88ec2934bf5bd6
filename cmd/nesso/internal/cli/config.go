package cli

import (
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"nesso/app"
	"nesso/cmd/nesso/internal/view"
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
		existing, err := p.app.Engine.Config(ctx)
		if err != nil {
			return err
		}
		holds := app.DescribeConfig(config, existing)
		return p.save(ctx, config, given, view.Object{"holds": p.out.Texts(holds...)}, func() {
			p.out.Say(report.Say("cli.config.holds").With("path", args[0]))
			p.out.Items(holds)
		})
	})
	p.yesFlag(c, &given.yes)
	c.Flags().BoolVar(&given.rekey, "rekey", false, p.out.Text(report.Say("cli.flag.rekey")))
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
func (p *program) save(ctx context.Context, change rule.Config, given consent, answer view.Object, show func()) error {
	rekey := p.app.Engine.CheckSave(ctx, change)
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
	if err := p.app.Engine.Save(ctx, change, given.rekey); err != nil {
		return err
	}
	found, err := p.review(ctx, change)
	if err != nil {
		return err
	}
	p.out.Screen.Blank()
	answer["warnings"] = p.out.Texts(slices.Concat(found.problems, found.warnings)...)
	answer["secrets_missing"] = view.List(found.secretless)
	if err := p.out.Done(report.Say("cli.config.saved"), answer); err != nil {
		return err
	}
	p.showFindings(ctx, found, change)
	return nil
}

func (p *program) exportCommand() *cobra.Command {
	var noAddresses bool
	var out string
	c := p.command("export", report.Say("cli.about.config_export"), func(ctx context.Context, _ []string) error {
		config, err := p.app.Engine.Config(ctx)
		if err != nil {
			return err
		}
		if noAddresses {
			config = config.WithoutAddresses()
		}
		if out == "" && p.json {
			return p.out.Answer(config)
		}
		content, err := config.YAML()
		if err != nil {
			return err
		}
		return p.deliver(out, writing(string(content)))
	})
	c.Flags().BoolVar(&noAddresses, "no-addresses", false, p.out.Text(report.Say("cli.flag.no_addresses")))
	c.Flags().StringVar(&out, "out", "", p.out.Text(report.Say("cli.flag.out")))
	return c
}
