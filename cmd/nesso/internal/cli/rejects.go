package cli

import (
	"cmp"
	"context"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"nesso/engine/report"
)

func (p *program) rejectsCommand() *cobra.Command {
	var export string
	c := p.command("rejects ID", report.Say("cli.about.rejects"), func(ctx context.Context, args []string) error {
		if export != "" {
			return p.exportRejects(ctx, args[0], export)
		}
		return p.listRejects(ctx, args[0])
	})
	c.Flags().StringVar(&export, "export", "", p.text(report.Say("cli.flag.export_rejects")))
	return c
}

func (p *program) listRejects(ctx context.Context, id string) error {
	rejects, err := p.app.Rejects(ctx, id)
	if err != nil {
		return err
	}
	listed := []rejectJSON{}
	table := p.table(report.Say("cli.column.key"), report.Say("cli.column.file"), report.Say("cli.column.line"), report.Say("cli.column.why")).EndingInProse()
	for _, reject := range rejects {
		entry := p.rejectJSON(reject)
		listed = append(listed, entry)
		table.Add(cmp.Or(reject.Key, nothing), reject.File, lineNumber(reject.Line), entry.Message)
	}
	table.Print()
	if len(rejects) == 0 {
		p.say(report.Say("cli.rejects.none"))
	}
	p.suggestChoices(id, rejects)
	return p.answer(object{"rejects": listed})
}

// suggestChoices spells each way out of a reject, for the first one that has it.
func (p *program) suggestChoices(id string, rejects []report.Reject) {
	if slices.ContainsFunc(rejects, func(r report.Reject) bool { return r.Level == report.RowLevel }) {
		p.next(report.Say("cli.next.export_rejects"), "rejects", id, "--export", "FILE")
	}
	first := func(choice report.Choice) (report.Reject, bool) {
		for _, reject := range rejects {
			if slices.Contains(reject.Choices, choice) {
				return reject, true
			}
		}
		return report.Reject{}, false
	}
	if reject, ok := first(report.ChooseLink); ok && len(reject.Others) == 1 && reject.Others[0].Key == "" {
		p.next(report.Say("cli.next.link").With("name", reject.Others[0].Name), "link", id, reject.Key, reject.Others[0].ID)
		p.next(report.Say("cli.next.link_all"), "link", id, "--all")
	} else if ok {
		p.next(report.Say("cli.next.link_any"), "link", id, reject.Key, "RECORD")
	}
	if reject, ok := first(report.ChooseCreate); ok {
		p.next(report.Say("cli.next.create_anyway"), "create-anyway", id, reject.Key)
	}
	if reject, ok := first(report.ChooseIgnore); ok {
		p.next(report.Say("cli.next.ignore"), "ignore", id, reject.Key)
	}
}

func (p *program) exportRejects(ctx context.Context, id, file string) error {
	var exported int
	err := p.writeFile(file, func(w io.Writer) (err error) {
		exported, err = p.app.ExportRejects(ctx, id, p.lang, w)
		return err
	})
	if err != nil {
		return err
	}
	if exported > 0 {
		defer p.next(report.Say("cli.next.corrected"), "preview", id, "--file", file)
	}
	return p.done(report.Say("cli.rejects.exported").Count(exported).With("path", file), object{"file": file, "exported": exported})
}

func (p *program) createAnywayCommand() *cobra.Command {
	return p.command("create-anyway ID KEY...", report.Say("cli.about.create_anyway"), func(ctx context.Context, args []string) error {
		if err := p.app.CreateAnyway(ctx, args[0], args[1:]); err != nil {
			return err
		}
		defer p.suggestPreview(ctx, args[0], runFlags{})
		return p.done(report.Say("cli.rejects.will_create").Count(len(args[1:])))
	})
}

func (p *program) ignoreCommand() *cobra.Command {
	return p.command("ignore ID KEY...", report.Say("cli.about.ignore"), func(ctx context.Context, args []string) error {
		if err := p.app.Ignore(ctx, args[0], args[1:]); err != nil {
			return err
		}
		return p.done(report.Say("cli.rejects.ignored").Count(len(args[1:])))
	})
}
