package cli

import (
	"context"
	"os"
	"reflect"
	"slices"

	"github.com/spf13/cobra"

	"nesso/cmd/nesso/internal/view"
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
	c.Flags().StringVar(&options.URL, "url", "", p.out.Text(report.Say("cli.flag.url")))
	c.Flags().StringVar(&options.Admin, "admin", "", p.out.Text(report.Say("cli.flag.admin")))
	c.Flags().StringSliceVar(&options.Entities, "entity", nil, p.out.Text(report.Say("cli.flag.prepare_entity")))
	c.Flags().BoolVar(&options.Bulk, "bulk", false, p.out.Text(report.Say("cli.flag.bulk")))
	c.Flags().BoolVar(&options.NoStatus, "no-status", false, p.out.Text(report.Say("cli.flag.no_status")))
	p.yesFlag(c, &yes)
	require(c, "url", "admin")
	return c
}

func (p *program) prepare(ctx context.Context, options engine.PrepareOptions, yes bool) (err error) {
	options.Language = p.out.Lang
	options.Password, err = p.secretFrom(ctx, adminPasswordVariable, report.Say("cli.espo.ask_password").With("admin", options.Admin))
	if err != nil {
		return err
	}
	p.out.Progress(report.Progress{Step: report.Say("step.connecting")})
	preparation, err := p.app.Engine.Prepare(ctx, options)
	if err != nil {
		return err
	}
	if len(preparation.Steps) == 0 {
		p.out.Say(report.Say("cli.espo.ready"))
	} else {
		p.aboutToAsk(yes)
		p.out.Say(report.Say("cli.espo.will_add"))
		p.out.Items(preparation.Steps)
		if err := p.confirm(ctx, yes, report.Say("cli.espo.ask")); err != nil {
			return err
		}
		p.out.Screen.Blank()
	}
	// Apply also reports what it finds out on the way, which must outlast the progress line.
	var notes []report.Message
	espo, err := preparation.Apply(ctx, func(progress report.Progress) {
		p.out.Progress(progress)
		if !slices.ContainsFunc(preparation.Steps, func(step report.Message) bool { return reflect.DeepEqual(step, progress.Step) }) {
			notes = append(notes, progress.Step)
			p.out.Say(progress.Step)
		}
	})
	if err != nil {
		return err
	}
	return p.connected(ctx, espo, view.Object{"added": p.out.Texts(preparation.Steps...), "notes": p.out.Texts(notes...)})
}

func (p *program) connectCommand() *cobra.Command {
	var url string
	c := p.command("connect", report.Say("cli.about.espo_connect"), func(ctx context.Context, _ []string) error {
		key, err := p.secretFrom(ctx, apiKeyVariable, report.Say("cli.espo.ask_key"))
		if err != nil {
			return err
		}
		espo, err := p.app.Engine.Connect(ctx, url, key, os.Getenv(hmacSecretVariable))
		if err != nil {
			return err
		}
		return p.connected(ctx, espo)
	})
	c.Flags().StringVar(&url, "url", "", p.out.Text(report.Say("cli.flag.url")))
	require(c, "url")
	return c
}

func (p *program) connected(ctx context.Context, espo report.Espo, more ...view.Object) error {
	config, err := p.app.Engine.Config(ctx)
	if err != nil {
		return err
	}
	if err := p.out.Done(view.DescribeEspo(espo), append(more, view.Object{"espo": espo})...); err != nil {
		return err
	}
	if len(config.Integrations) > 0 {
		p.out.Say(espo.Memory.Sentence())
	}
	p.warnOfClearText(espo.Secret)
	if len(config.Integrations) == 0 {
		p.out.Next(report.Say("cli.next.init"), "init FILE")
	} else {
		p.out.Next(report.Say("cli.next.check"), "config check")
	}
	return nil
}

func (p *program) isConnected(ctx context.Context) (bool, error) {
	overview, err := p.app.Engine.Overview(ctx)
	return overview.Espo.URL != "", err
}
