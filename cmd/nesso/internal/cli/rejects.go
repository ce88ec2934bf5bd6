package cli

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"nesso/cmd/nesso/internal/view"
	"nesso/engine/report"
)

func (p *program) rejectsCommand() *cobra.Command {
	var export string
	var byCause bool
	c := p.command("rejects ID", report.Say("cli.about.rejects"), func(ctx context.Context, args []string) error {
		if export != "" {
			return p.exportRejects(ctx, args[0], export)
		}
		if byCause {
			return p.listCauses(ctx, args[0])
		}
		return p.listRejects(ctx, args[0])
	})
	c.Flags().BoolVar(&byCause, "by-cause", false, p.out.Text(report.Say("cause.flag_by_cause")))
	c.Flags().StringVar(&export, "export", "", p.out.Text(report.Say("cli.flag.export_rejects")))
	return c
}

func (p *program) listRejects(ctx context.Context, id string) error {
	rejects, err := p.app.Engine.Rejects(ctx, id)
	if err != nil {
		return err
	}
	p.out.FieldLabel = p.fieldLabel(ctx, id)
	return p.out.Rejects(id, rejects)
}

func (p *program) listCauses(ctx context.Context, id string) error {
	causes, err := p.app.Engine.Causes(ctx, id)
	if err != nil {
		return err
	}
	p.out.FieldLabel = p.fieldLabel(ctx, id)
	return p.out.Causes(id, causes)
}

func (p *program) exportRejects(ctx context.Context, id, file string) error {
	var exported int
	err := p.app.WriteFile(file, func(w io.Writer) (err error) {
		exported, err = p.app.Engine.ExportRejects(ctx, id, report.Wording{Language: p.out.Lang, Field: p.app.FieldLabel(ctx, id, p.out.Lang)}, w)
		return err
	})
	if err != nil {
		return err
	}
	if exported > 0 {
		defer p.out.Next(report.Say("cli.next.corrected"), "preview", id, "--file", file)
	}
	return p.out.Done(report.Say("cli.rejects.exported").Count(exported).With("path", file), view.Object{"file": file, "exported": exported})
}

func (p *program) createAnywayCommand() *cobra.Command {
	return p.command("create-anyway ID KEY...", report.Say("cli.about.create_anyway"), func(ctx context.Context, args []string) error {
		if err := p.app.Engine.CreateAnyway(ctx, args[0], args[1:]); err != nil {
			return err
		}
		defer p.suggestPreview(ctx, args[0], runFlags{})
		return p.out.Done(report.Say("cli.rejects.will_create").Count(len(args[1:])))
	})
}

func (p *program) ignoreCommand() *cobra.Command {
	return p.command("ignore ID KEY...", report.Say("cli.about.ignore"), func(ctx context.Context, args []string) error {
		if err := p.app.Engine.Ignore(ctx, args[0], args[1:]); err != nil {
			return err
		}
		return p.out.Done(report.Say("cli.rejects.ignored").Count(len(args[1:])))
	})
}
