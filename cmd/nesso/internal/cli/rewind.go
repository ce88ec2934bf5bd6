package cli

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"nesso/engine"
	"nesso/engine/report"
)

type rewindFlags struct {
	before                          string
	fields, keys                    []string
	withdraw, preview, changes, yes bool
}

func (p *program) rewindCommand() *cobra.Command {
	var flags rewindFlags
	c := p.command("rewind ID", report.Say("cli.about.rewind"), func(ctx context.Context, args []string) error {
		if err := p.rewind(ctx, args[0], flags); !errors.Is(err, engine.ErrNothingToRewind) {
			return err
		}
		p.out.Say(engine.ErrNothingToRewind)
		return p.out.Answer(p.out.UndoKeys(report.RewindRun, report.Undo{}))
	})
	c.Flags().StringVar(&flags.before, "before", "", p.out.Text(report.Say("cli.flag.rewind_before")))
	c.Flags().StringArrayVar(&flags.fields, "field", nil, p.out.Text(report.Say("cli.flag.rewind_field")))
	c.Flags().StringArrayVar(&flags.keys, "key", nil, p.out.Text(report.Say("cli.flag.rewind_key")))
	c.Flags().BoolVar(&flags.withdraw, "withdraw", false, p.out.Text(report.Say("cli.flag.rewind_withdraw")))
	c.Flags().BoolVar(&flags.preview, "preview", false, p.out.Text(report.Say("cli.flag.undo_preview")))
	c.Flags().BoolVar(&flags.changes, "changes", false, p.out.Text(report.Say("cli.flag.changes")))
	p.yesFlag(c, &flags.yes)
	return c
}

func (p *program) rewind(ctx context.Context, id string, flags rewindFlags) error {
	request, err := flags.request(p.out.Lang)
	if err != nil {
		return err
	}
	p.out.FieldLabel = p.fieldLabel(ctx, id)
	options := p.runOptions()
	// A script that has said yes reads nothing of the preview, which would read every record once more.
	if flags.preview || !flags.yes || !p.json {
		result, err := p.app.Engine.PreviewRewind(ctx, id, request, options)
		if err != nil {
			return err
		}
		defer result.Close()
		if flags.preview {
			defer p.out.Next(report.Say("cli.next.rewind"), "rewind", flags.again(id)...)
			return p.out.UndoPreview(report.Say("cli.rewind.preview").With("id", id), report.RewindRun, result)
		}
		p.aboutToAsk(flags.yes)
		if err := p.out.Forecast(report.RewindRun, result, flags.changes); err != nil {
			return err
		}
		if err := p.confirm(ctx, flags.yes, report.Say("cli.rewind.ask")); err != nil {
			return err
		}
		p.out.Screen.Blank()
		options.Fingerprint = result.Fingerprint
	}
	done, err := p.app.Engine.Rewind(ctx, id, request, options)
	return p.tookBack(id, report.RewindRun, done, err)
}

// timeLayouts are the ways in which the journal and its JSON spell a time. Only Italian has slashes: in English
// nobody could tell whether the day or the month comes first.
func timeLayouts(lang report.Language) []string {
	layouts := []string{time.DateOnly, "2006-01-02 15:04", time.DateTime, "2006-01-02T15:04", "2006-01-02T15:04:05", time.RFC3339}
	if lang == report.Italian {
		layouts = append(layouts, "2/1/2006", "2/1/2006 15:04")
	}
	return layouts
}

func (f rewindFlags) request(lang report.Language) (engine.Rewinding, error) {
	request, point := engine.Rewinding{Fields: f.fields, Keys: f.keys, Withdraw: f.withdraw}, strings.TrimSpace(f.before)
	if entry, err := strconv.ParseInt(point, 10, 64); err == nil && entry > 0 {
		request.Entry = entry
		return request, nil
	}
	for _, layout := range timeLayouts(lang) {
		if date, err := time.ParseInLocation(layout, point, time.Local); err == nil {
			request.Date = date
			return request, nil
		}
	}
	return request, misuse(report.Say("cli.rewind.no_point"))
}

// again gives the arguments of the rewind that a preview has shown.
func (f rewindFlags) again(id string) []string {
	args := []string{id, "--before", f.before}
	for _, field := range f.fields {
		args = append(args, "--field", field)
	}
	for _, key := range f.keys {
		args = append(args, "--key", key)
	}
	if f.withdraw {
		args = append(args, "--withdraw")
	}
	return args
}
