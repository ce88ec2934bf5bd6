package cli

import (
	"context"

	"github.com/spf13/cobra"

	"nesso/cmd/nesso/internal/view"
	"nesso/engine/report"
	"nesso/engine/rule"
)

func (p *program) secretsCommands() *cobra.Command {
	move := p.command("move clear|sealed|keyring", report.Say("cli.about.secrets_move"), func(ctx context.Context, args []string) error {
		to := report.SecretPlace(args[0])
		moved, err := p.app.Engine.MoveSecrets(ctx, to)
		if err != nil {
			return err
		}
		defer p.warnOfClearText(to)
		return p.out.Done(report.Say("cli.secret.moved").Count(moved), view.Object{"moved": moved})
	})
	return p.group("secrets", report.Say("cli.about.secrets"), move)
}

func (p *program) secretCommand() *cobra.Command {
	var remove bool
	c := p.command("secret ID", report.Say("cli.about.connection_secret"), func(ctx context.Context, args []string) error {
		connection, err := p.connection(ctx, args[0])
		if err != nil {
			return err
		}
		var secret string
		if !remove {
			if secret, err = p.wholeSecret(ctx, report.Say("cli.secret.ask").With("name", connection.ID)); err != nil {
				return err
			}
		}
		before, err := p.app.Engine.Overview(ctx)
		if err != nil {
			return err
		}
		if err := p.app.Engine.SetSecret(ctx, connection.ID, secret); err != nil {
			return err
		}
		overview, err := p.app.Engine.Overview(ctx)
		if err != nil {
			return err
		}
		place := overview.Secrets[connection.ID]
		kept := place
		if !remove && (place == "" || place == report.LeftOut) { // only an address was typed
			kept = overview.SecretURLs[connection.ID]
		}
		if err := p.secretKept(connection.ID, kept); err != nil {
			return err
		}
		switch {
		case remove:
		case place == "" && before.Secrets[connection.ID] != "":
			p.out.Say(report.Say("cli.secret.dropped"))
		case connection.Kind.Can(rule.ReceivesCalls):
			p.out.Next(report.Say("cli.next.serve"), "serve")
		case connection.Has(rule.HostKey) && connection.HostKey == "":
			p.out.Next(report.Say("cli.next.trust"), "connection trust", connection.ID)
		case connection.Kind.Can(rule.IsSource):
			p.out.Next(report.Say("cli.next.test"), "connection test", connection.ID)
		}
		return nil
	})
	c.Flags().BoolVar(&remove, "remove", false, p.out.Text(report.Say("cli.flag.remove_secret")))
	return c
}

func (p *program) secretKept(name string, place report.SecretPlace) error {
	defer p.warnOfClearText(place)
	message := view.Either(place == "", report.Say("cli.secret.removed"), report.Say("cli.secret.kept").Because(place.Label()))
	return p.out.Done(message.With("name", name), view.Object{"secret": place})
}

func (p *program) warnOfClearText(place report.SecretPlace) {
	if place == report.ClearText {
		p.out.Say(report.Say("cli.secret.in_clear"))
	}
}
