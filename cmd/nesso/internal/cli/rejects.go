package cli

import (
	"cmp"
	"context"
	"io"
	"path"
	"slices"

	"github.com/spf13/cobra"

	"nesso/app"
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
	err := app.WriteFile(file, func(w io.Writer) (err error) {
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

func (p *program) linkCommand() *cobra.Command {
	var all, yes bool
	var flags runFlags
	c := p.command("link ID [KEY] [RECORD]", report.Say("cli.about.link"), func(ctx context.Context, args []string) error {
		switch {
		case all && len(args) == 1:
			return p.linkAll(ctx, args[0], flags, yes)
		case !all && len(args) == 3:
			// The id is the end of the record's address, which is easier to copy.
			return p.link(ctx, args[0], []report.Pair{{Key: args[1], RecordID: path.Base(args[2])}}, flags)
		}
		return misuse(report.Say("cli.link.usage"))
	})
	c.Flags().BoolVar(&all, "all", false, p.text(report.Say("cli.flag.link_all")))
	c.Flags().BoolVar(&flags.changes, "changes", false, p.text(report.Say("cli.flag.changes")))
	c.Flags().StringVar(&flags.file, "file", "", p.text(report.Say("cli.flag.file")))
	p.yesFlag(c, &yes)
	return c
}

func (p *program) linkAll(ctx context.Context, id string, flags runFlags, yes bool) error {
	result, err := p.app.PreviewLinks(ctx, id, flags.into(p.runOptions()))
	if err != nil {
		return err
	}
	defer result.Close()
	switch {
	case result.Failure != nil:
		return *result.Failure
	case len(result.Pairs) == 0 && result.Status == report.FileRejected:
		return report.Say("cli.link.file_rejected").With("id", id)
	case len(result.Pairs) == 0:
		return p.done(report.Say("cli.link.none"), object{"linked": 0})
	}
	p.aboutToAsk(yes)
	p.say(report.Say("cli.link.pairs").Count(len(result.Pairs)))
	if counts := result.Counts.In(p.lang); counts != "" {
		p.say(report.Say("cli.link.then").With("counts", counts))
	}
	if err := p.showRows(result, limitFor(flags.changes)); err != nil {
		return err
	}
	if err := p.confirm(ctx, yes, report.Say("cli.link.ask")); err != nil {
		return err
	}
	p.screen.Blank()
	return p.link(ctx, id, result.Pairs, flags)
}

func (p *program) link(ctx context.Context, id string, pairs []report.Pair, flags runFlags) error {
	linked, err := p.app.Link(ctx, id, pairs, p.runOptions())
	if err == nil {
		defer p.next(report.Say("cli.next.preview"), "preview", flags.again(id)...)
	}
	return p.doneInPart(report.Say("link.done"), "linked", linked, err)
}

func (p *program) createAnywayCommand() *cobra.Command {
	return p.command("create-anyway ID KEY...", report.Say("cli.about.create_anyway"), func(ctx context.Context, args []string) error {
		if err := p.app.CreateAnyway(ctx, args[0], args[1:]); err != nil {
			return err
		}
		defer p.next(report.Say("cli.next.preview"), "preview", args[0])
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

func (p *program) retriesCommand() *cobra.Command {
	return p.command("retries ID", report.Say("cli.about.retries"), func(ctx context.Context, args []string) error {
		retries, err := p.app.Retries(ctx, args[0])
		if err != nil {
			return err
		}
		settings, err := p.app.Settings(ctx)
		if err != nil {
			return err
		}
		table := p.table(report.Say("cli.column.key"), report.Say("cli.column.state"), report.Say("cli.column.attempts"), report.Say("cli.column.next"))
		for _, retry := range retries {
			next := nothing
			if retry.State == report.RetryWaiting {
				next = p.when(retry.NextAt)
			}
			table.Add(retry.Key, p.text(retry.State.Label()), p.lang.Number(retry.Attempts), next)
		}
		table.Print()
		if len(retries) == 0 {
			p.say(report.Say("cli.rejects.no_retries"))
		}
		if !settings.RetryQueue {
			p.next(report.Say("cli.next.retry_queue"), "set retry_queue 1")
		}
		return p.answer(object{"retries": list(retries)})
	})
}
