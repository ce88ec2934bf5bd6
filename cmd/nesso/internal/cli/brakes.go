package cli

import (
	"context"

	"github.com/spf13/cobra"

	"nesso/engine/report"
)

func (p *program) writesCommands() *cobra.Command {
	stop := p.command("stop", report.Say("cli.about.writes_stop"), func(ctx context.Context, _ []string) error {
		if err := p.app.Engine.StopWrites(ctx, true); err != nil {
			return err
		}
		defer p.out.Next(report.Say("cli.next.allow"), "writes allow")
		return p.out.Done(report.Say("cli.brake.stopped"))
	})
	allow := p.command("allow", report.Say("cli.about.writes_allow"), func(ctx context.Context, _ []string) error {
		if err := p.app.Engine.StopWrites(ctx, false); err != nil {
			return err
		}
		defer p.out.Next(report.Say("cli.next.status"), "status")
		return p.out.Done(report.Say("cli.brake.allowed"))
	})
	return p.group("writes", report.Say("cli.about.writes"), stop, allow)
}

func (p *program) readModeCommand() *cobra.Command {
	return p.command("read-mode ID on|off", report.Say("cli.about.read_mode"), func(ctx context.Context, args []string) error {
		id, on := args[0], args[1] == "on"
		if err := p.app.Engine.SetReadMode(ctx, id, on); err != nil {
			return err
		}
		if on {
			defer p.out.Next(report.Say("cli.next.leave_read_mode"), "read-mode", id, "off")
			return p.out.Done(report.Say("cli.brake.read_mode_on").With("id", id))
		}
		defer p.out.Next(report.Say("cli.next.preview"), "preview", id)
		return p.out.Done(report.Say("cli.brake.read_mode_off").With("id", id))
	})
}

func (p *program) pauseCommand() *cobra.Command {
	return p.command("pause ID", report.Say("cli.about.pause"), func(ctx context.Context, args []string) error {
		if err := p.app.Engine.SetPaused(ctx, args[0], true); err != nil {
			return err
		}
		defer p.out.Next(report.Say("cli.next.resume"), "resume", args[0])
		return p.out.Done(report.Say("cli.brake.paused").With("id", args[0]))
	})
}

func (p *program) resumeCommand() *cobra.Command {
	return p.command("resume ID", report.Say("cli.about.resume"), func(ctx context.Context, args []string) error {
		if err := p.app.Engine.SetPaused(ctx, args[0], false); err != nil {
			return err
		}
		defer p.out.Next(report.Say("cli.next.status"), "status")
		return p.out.Done(report.Say("cli.brake.resumed").With("id", args[0]))
	})
}
