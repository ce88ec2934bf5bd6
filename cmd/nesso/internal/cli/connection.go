package cli

import (
	"context"

	"github.com/spf13/cobra"

	"nesso/cmd/nesso/internal/view"
	"nesso/engine"
	"nesso/engine/report"
	"nesso/engine/rule"
)

func (p *program) connectionCommands() *cobra.Command {
	return p.group("connection", report.Say("cli.about.connection"),
		p.command("list", report.Say("cli.about.connection_list"), p.listConnections),
		p.secretCommand(),
		p.command("test ID", report.Say("cli.about.connection_test"), p.testConnection),
		p.trustCommand(),
		p.removeConnectionCommand(),
	)
}

func (p *program) connection(ctx context.Context, id string) (rule.Connection, error) {
	config, err := p.app.Engine.Config(ctx)
	if err != nil {
		return rule.Connection{}, err
	}
	if c := config.Connection(id); c.ID != "" {
		return c, nil
	}
	return rule.Connection{}, report.Say("config.unknown_connection").With("id", id)
}

func (p *program) connectionOf(ctx context.Context, integration string) (rule.Connection, error) {
	in, err := p.integration(ctx, integration)
	if err != nil {
		return rule.Connection{}, err
	}
	return p.connection(ctx, in.Connection)
}

func (p *program) listConnections(ctx context.Context, _ []string) error {
	saved, err := p.app.State(ctx)
	if err != nil {
		return err
	}
	var connections []view.Connection
	for _, c := range saved.Connections {
		entry := view.Connection{Connection: c, Secret: saved.Overview.Secrets[c.ID], SecretURL: saved.Overview.SecretURLs[c.ID]}
		if c.Kind.Can(rule.ReceivesCalls) {
			if entry.CallAddress, err = p.app.CallAddress(ctx, c); err != nil {
				return err
			}
		}
		connections = append(connections, entry)
	}
	return p.out.Connections(connections)
}

func (p *program) testConnection(ctx context.Context, args []string) error {
	connection, err := p.connection(ctx, args[0])
	if err != nil {
		return err
	}
	config, err := p.app.Engine.Config(ctx)
	if err != nil {
		return err
	}
	if reads, sends := config.Uses(connection); sends {
		found, err := p.app.Engine.TryTarget(ctx, connection, "")
		if err != nil {
			return err
		}
		if !reads {
			return p.out.Done(found)
		}
		p.out.Say(found)
	}
	p.out.Progress(report.Progress{Step: report.Say("step.reading")})
	sample, err := p.app.Engine.Sample(ctx, connection, engine.SampleOptions{})
	if err != nil {
		return err
	}
	return p.out.Sample(connection.ID, sample)
}

func (p *program) trustCommand() *cobra.Command {
	var yes bool
	c := p.command("trust ID", report.Say("cli.about.connection_trust"), func(ctx context.Context, args []string) error {
		connection, err := p.connection(ctx, args[0])
		if err != nil {
			return err
		}
		key, err := p.app.Engine.HostKey(ctx, connection)
		if err != nil {
			return err
		}
		if key != connection.HostKey {
			p.aboutToAsk(yes)
			p.out.Say(report.Say("cli.connection.host_key").With("address", connection.Address).With("key", key))
			if connection.HostKey != "" {
				p.out.Say(report.Say("cli.connection.other_host_key").With("key", connection.HostKey))
			}
			if err := p.confirm(ctx, yes, report.Say("cli.connection.ask_trust")); err != nil {
				return err
			}
			connection.HostKey = key
			if err := p.app.Engine.Save(ctx, rule.Config{Connections: []rule.Connection{connection}}, false); err != nil {
				return err
			}
		}
		defer p.out.Next(report.Say("cli.next.test"), "connection test", connection.ID)
		return p.out.Done(report.Say("cli.connection.trusted").With("key", key), view.Object{"host_key": key})
	})
	p.yesFlag(c, &yes)
	return c
}

func (p *program) removeConnectionCommand() *cobra.Command {
	var yes bool
	c := p.command("remove ID", report.Say("cli.about.connection_remove"), func(ctx context.Context, args []string) error {
		connection, err := p.connection(ctx, args[0])
		if err != nil {
			return err
		}
		if err := p.confirm(ctx, yes, report.Say("cli.connection.ask_remove").With("id", connection.ID)); err != nil {
			return err
		}
		if err := p.app.Engine.RemoveConnection(ctx, connection.ID); err != nil {
			return err
		}
		return p.out.Done(report.Say("cli.connection.removed").With("id", connection.ID))
	})
	p.yesFlag(c, &yes)
	return c
}
