package cli

import (
	"context"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"nesso/app"
	"nesso/engine"
	"nesso/engine/report"
)

// runFlags are those of preview and run.
type runFlags struct {
	changes, check bool
	file, export   string
	// accept and expectAgain answer a suspect run.
	accept, expectAgain bool
}

func (p *program) addRunFlags(c *cobra.Command, flags *runFlags) {
	c.Flags().BoolVar(&flags.changes, "changes", false, p.out.Text(report.Say("cli.flag.changes")))
	c.Flags().BoolVar(&flags.check, "check", false, p.out.Text(report.Say("cli.flag.check")))
	c.Flags().StringVar(&flags.file, "file", "", p.out.Text(report.Say("cli.flag.file")))
}

func (f runFlags) into(options engine.RunOptions) engine.RunOptions {
	options.Check, options.File = f.check, f.file
	options.Accept, options.ExpectAgain = f.accept, f.expectAgain
	return options
}

// again spells the arguments that make another command read the same input.
func (f runFlags) again(id string) []string {
	args := []string{id}
	if f.check {
		args = append(args, "--check")
	}
	if f.file != "" {
		args = append(args, "--file", f.file)
	}
	return args
}

func (p *program) previewCommand() *cobra.Command {
	var flags runFlags
	c := p.command("preview ID", report.Say("cli.about.preview"), func(ctx context.Context, args []string) error {
		return p.preview(ctx, args[0], flags)
	})
	p.addRunFlags(c, &flags)
	c.Flags().StringVar(&flags.export, "export", "", p.out.Text(report.Say("cli.flag.export_changes")))
	return c
}

func (p *program) preview(ctx context.Context, id string, flags runFlags) error {
	if err := refuseToOverwrite(flags.file, flags.export); err != nil {
		return err
	}
	result, err := p.app.Engine.Preview(ctx, id, flags.into(p.runOptions()))
	if err != nil {
		return err
	}
	defer result.Close()
	if flags.export != "" && result.Status != report.Failed {
		labels := p.app.Labels(ctx, id, p.out.Lang, app.LabelWait)
		err := p.app.WriteFile(flags.export, func(w io.Writer) error { return app.ExportChanges(w, result, report.Filter{}, p.out.Lang, labels) })
		if err != nil {
			return err
		}
		result.Notes = append(result.Notes, report.Say("cli.written").With("path", flags.export))
	}
	p.out.FieldLabel = p.fieldLabel(ctx, id)
	if err := p.out.Result(report.Say("cli.run.preview").With("id", id), result, flags.changes); err != nil {
		return err
	}
	if result.Status == report.OK && result.Counts != (report.Counts{Reject: result.MayExist}) {
		p.out.Next(report.Say("cli.next.run"), "run", flags.again(id)...)
	} else if result.Status == report.Suspect {
		p.out.SuggestAnswers(id, result.Suspicions)
	}
	if result.MayExist > 0 && result.Status != report.Failed {
		p.out.SuggestLinking(runFlags{file: flags.file}.again(id))
	}
	return p.conclude(result)
}

func (p *program) runCommand() *cobra.Command {
	var flags runFlags
	c := p.command("run ID", report.Say("cli.about.run"), func(ctx context.Context, args []string) error {
		return p.run(ctx, args[0], flags)
	})
	p.addRunFlags(c, &flags)
	c.Flags().BoolVar(&flags.accept, "accept", false, p.out.Text(report.Say("cli.suspect.flag_accept")))
	c.Flags().BoolVar(&flags.expectAgain, "expect-again", false, p.out.Text(report.Say("cli.suspect.flag_expect")))
	return c
}

func (p *program) run(ctx context.Context, id string, flags runFlags) error {
	// A mistyped name must not be journaled as a failed run, which would wake whoever watches the status.
	if _, err := os.Stat(flags.file); flags.file != "" && err != nil {
		if waiting, _ := p.app.Engine.Waiting(ctx, id); !slices.Contains(waiting.Names, flags.file) {
			return cannotRead(flags.file, err)
		}
	}
	if flags.expectAgain && !flags.accept {
		return misuse(report.Say("cli.suspect.expect_alone"))
	}
	result, err := p.app.Engine.Run(ctx, id, flags.into(p.runOptions()))
	if err != nil {
		return err
	}
	defer result.Close()
	p.out.FieldLabel = p.fieldLabel(ctx, id)
	if err := p.out.Result(report.Say("cli.run.run").With("id", id).Because(result.Outcome()), result, flags.changes); err != nil {
		return err
	}
	switch result.Status {
	case report.Held:
		p.out.Next(report.Say("cli.next.allow"), "writes allow")
	case report.ReadMode:
		p.out.Next(report.Say("cli.next.leave_read_mode"), "read-mode", id, "off")
	case report.Suspect:
		p.out.SuggestAnswers(id, result.Suspicions)
	case report.OK:
		if result.MayExist > 0 {
			p.out.SuggestLinking([]string{id})
		}
		p.out.SuggestAfterRun(id, result.Counts)
		if p.app.ByHand(ctx, id, result.Summary) == app.FirstTime {
			p.out.Next(report.Say("nightly.next"), "serve")
		}
	}
	return p.conclude(result)
}

// conclude gives the error that a printed result ends with. The JSON has already told a failure's sentence.
func (p *program) conclude(result *engine.Result) error {
	if p.json && result.Status == report.Failed {
		return exitFailed
	}
	return outcome(result.Summary)
}

func (p *program) dryRunCommand() *cobra.Command {
	var flags runFlags
	var example string
	c := p.command("dry-run ID", report.Say("cli.about.dry_run"), func(ctx context.Context, args []string) error {
		in, err := p.integration(ctx, args[0])
		if err != nil {
			return err
		}
		options := flags.into(p.runOptions())
		if example != "" {
			if options.Example, err = p.readInput(ctx, example); err != nil {
				return err
			}
		}
		result, err := p.app.Engine.DryRun(ctx, in, options)
		if err != nil {
			return err
		}
		defer result.Close()
		p.out.FieldLabel = p.fieldLabel(ctx, in.ID)
		if err := p.out.Result(report.Say("cli.run.dry_run").With("id", in.ID), result, true); err != nil {
			return err
		}
		if result.Status == report.OK && example == "" {
			p.out.Next(report.Say("cli.next.preview"), "preview", flags.again(in.ID)...)
		}
		return p.conclude(result)
	})
	c.Flags().StringVar(&flags.file, "file", "", p.out.Text(report.Say("cli.flag.file")))
	c.Flags().StringVar(&example, "example", "", p.out.Text(report.Say("cli.flag.example")))
	return c
}
