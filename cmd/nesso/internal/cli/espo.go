package cli

import (
	"context"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"nesso/engine"
	"nesso/engine/report"
)

const (
	adminPasswordVariable = "NESSO_ESPO_ADMIN_PASSWORD"
	apiKeyVariable        = "NESSO_ESPO_API_KEY"
	hmacSecretVariable    = "NESSO_ESPO_SECRET"
)

func (p *program) espoCommands() *cobra.Command {
	return p.group("espo", report.Say("cli.about.espo"), p.prepareCommand(), p.connectCommand())
}

func (p *program) prepareCommand() *cobra.Command {
	var options engine.PrepareOptions
	var yes bool
	c := p.command("prepare", report.Say("cli.about.espo_prepare"), func(ctx context.Context, _ []string) error {
		return p.prepare(ctx, options, yes)
	})
	c.Flags().StringVar(&options.URL, "url", "", p.text(report.Say("cli.flag.url")))
	c.Flags().StringVar(&options.Admin, "admin", "", p.text(report.Say("cli.flag.admin")))
	c.Flags().StringSliceVar(&options.Entities, "entity", nil, p.text(report.Say("cli.flag.prepare_entity")))
	c.Flags().BoolVar(&options.Bulk, "bulk", false, p.text(report.Say("cli.flag.bulk")))
	c.Flags().BoolVar(&options.NoStatus, "no-status", false, p.text(report.Say("cli.flag.no_status")))
	p.yesFlag(c, &yes)
	require(c, "url", "admin")
	return c
}

func (p *program) prepare(ctx context.Context, options engine.PrepareOptions, yes bool) (err error) {
	options.Language = p.lang
	options.Password, err = p.secretFrom(ctx, adminPasswordVariable, report.Say("cli.espo.ask_password").With("admin", options.Admin))
	if err != nil {
		return err
	}
	p.showProgress(report.Progress{Step: report.Say("step.connecting")})
	preparation, err := p.app.Prepare(ctx, options)
	if err != nil {
		return err
	}
	if len(preparation.Steps) == 0 {
		p.say(report.Say("cli.espo.ready"))
	} else {
		p.aboutToAsk(yes)
		p.say(report.Say("cli.espo.will_add"))
		p.items(preparation.Steps)
		if err := p.confirm(ctx, yes, report.Say("cli.espo.ask")); err != nil {
			return err
		}
		p.screen.Blank()
	}
	// Apply also reports what it finds out on the way, which must outlast the progress line.
	var notes []report.Message
	steps := p.texts(preparation.Steps...)
	espo, err := preparation.Apply(ctx, func(progress report.Progress) {
		p.showProgress(progress)
		if !slices.Contains(steps, p.text(progress.Step)) {
			notes = append(notes, progress.Step)
			p.say(progress.Step)
		}
	})
	if err != nil {
		return err
	}
	return p.connected(ctx, espo, object{"added": steps, "notes": p.texts(notes...)})
}

func (p *program) connectCommand() *cobra.Command {
	var url string
	c := p.command("connect", report.Say("cli.about.espo_connect"), func(ctx context.Context, _ []string) error {
		key, err := p.secretFrom(ctx, apiKeyVariable, report.Say("cli.espo.ask_key"))
		if err != nil {
			return err
		}
		espo, err := p.app.Connect(ctx, url, key, os.Getenv(hmacSecretVariable))
		if err != nil {
			return err
		}
		return p.connected(ctx, espo)
	})
	c.Flags().StringVar(&url, "url", "", p.text(report.Say("cli.flag.url")))
	require(c, "url")
	return c
}

func (p *program) connected(ctx context.Context, espo report.Espo, more ...object) error {
	config, err := p.app.Config(ctx)
	if err != nil {
		return err
	}
	if err := p.done(describeEspo(espo), append(more, object{"espo": espo})...); err != nil {
		return err
	}
	p.warnOfClearText(espo.Secret)
	if len(config.Integrations) == 0 {
		p.next(report.Say("cli.next.init"), "init FILE")
	} else {
		p.next(report.Say("cli.next.check"), "config check")
	}
	return nil
}

func describeEspo(espo report.Espo) report.Message {
	switch {
	case espo.URL == "":
		return engine.ErrNotConnected
	case espo.Practice:
		return report.Say("cli.espo.practice").With("url", espo.URL)
	}
	return report.Say("cli.espo.connected").With("version", espo.Version).With("url", espo.URL).With("user", espo.User)
}

func (p *program) isConnected(ctx context.Context) (bool, error) {
	overview, err := p.app.Overview(ctx)
	return overview.Espo.URL != "", err
}
