package cli

import (
	"bytes"
	"context"
	"io"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"nesso/cmd/nesso/internal/view"
	"nesso/engine/report"
)

func (p *program) linkCommand() *cobra.Command {
	var all, yes bool
	var flags runFlags
	var sheet string
	var handed []string
	c := p.command("link ID [KEY] [RECORD]", report.Say("cli.about.link"), func(ctx context.Context, args []string) error {
		ways := []bool{len(args) == 3, all, flags.export != "", sheet != "", len(handed) > 0}
		if len(args) == 2 || len(slices.DeleteFunc(ways, func(chosen bool) bool { return !chosen })) != 1 {
			return misuse(report.Say("link.cli.usage"))
		}
		id := args[0]
		p.out.FieldLabel = p.fieldLabel(ctx, id)
		switch {
		case all:
			return p.linkAll(ctx, id, flags, yes)
		case flags.export != "":
			return p.exportLookAlikes(ctx, id, flags)
		case sheet != "":
			return p.importLookAlikes(ctx, id, sheet, flags)
		case len(handed) > 0:
			return p.handToEspo(ctx, id, handed, flags)
		}
		// The id is the end of the record's address, which is easier to copy.
		return p.linkOne(ctx, id, report.Pair{Key: args[1], RecordID: path.Base(args[2])}, flags)
	})
	c.Flags().BoolVar(&all, "all", false, p.out.Text(report.Say("cli.flag.link_all")))
	c.Flags().StringVar(&flags.export, "export", "", p.out.Text(report.Say("cli.flag.link_export")))
	c.Flags().StringVar(&sheet, "import", "", p.out.Text(report.Say("cli.flag.link_import")))
	c.Flags().StringArrayVar(&handed, "hand-to-espo", nil, p.out.Text(report.Say("cli.flag.hand_to_espo")))
	c.Flags().BoolVar(&flags.changes, "changes", false, p.out.Text(report.Say("cli.flag.changes")))
	c.Flags().StringVar(&flags.file, "file", "", p.out.Text(report.Say("cli.flag.file")))
	p.yesFlag(c, &yes)
	return c
}

func (p *program) linkOne(ctx context.Context, id string, pair report.Pair, flags runFlags) error {
	options := flags.into(p.runOptions())
	// A source that cannot be read now is no reason to refuse the link.
	changes, _ := p.app.Engine.PreviewPair(ctx, id, pair, options)
	linked, err := p.app.Engine.Link(ctx, id, []report.Pair{pair}, options)
	if err != nil {
		return err
	}
	alike := report.LookAlike{Key: pair.Key, Candidates: []report.Candidate{{Record: report.Record{ID: pair.RecordID}, Changes: changes}}}
	overwrites := report.Overwrites([]report.LookAlike{alike}, []report.Pair{pair})
	defer p.afterLinking(ctx, id, overwrites, 0, flags)
	return p.out.Done(report.Say("link.done").Count(linked), view.Object{"linked": linked, "overwrites": view.List(overwrites)})
}

func (p *program) linkAll(ctx context.Context, id string, flags runFlags, yes bool) error {
	options := flags.into(p.runOptions())
	result, err := p.app.Engine.PreviewLinks(ctx, id, options)
	if err != nil {
		return err
	}
	defer result.Close()
	switch {
	case result.Failure != nil:
		return *result.Failure
	case len(result.LookAlikes) == 0 && result.Status == report.FileRejected:
		return report.Say("link.file_rejected")
	}
	var sure, unsure []report.LookAlike
	for _, alike := range result.LookAlikes {
		if i := slices.IndexFunc(alike.Candidates, func(c report.Candidate) bool { return c.Sure }); i >= 0 {
			alike.Candidates = alike.Candidates[i : i+1]
			sure = append(sure, alike)
		} else {
			unsure = append(unsure, alike)
		}
	}
	done, linked := report.Say("link.cli.none"), 0
	if len(unsure) > 0 {
		done = report.Say("link.cli.none_sure")
	}
	if len(sure) > 0 {
		p.aboutToAsk(yes)
		p.out.LookAlikes(report.Say("link.cli.pairs").Count(len(sure)), sure, flags.changes)
		p.out.Screen.Blank()
		p.out.Say(report.Say("link.cli.then").With("counts", result.Counts.Line(result.Cleared, p.out.Lang)))
		if err := p.out.Rows(result, flags.changes); err != nil {
			return err
		}
		if err := p.confirm(ctx, yes, report.Say("link.cli.ask")); err != nil {
			return err
		}
		p.out.Screen.Blank()
		if linked, err = p.app.Engine.Link(ctx, id, result.Pairs, options); err != nil {
			return p.doneInPart(report.Say("link.done"), "linked", linked, err)
		}
		done = report.Say("link.done").Count(linked)
	}
	overwrites := report.Overwrites(sure, result.Pairs)
	err = p.out.Done(done, view.Object{"linked": linked, "pairs": view.List(result.Pairs), "unsure": view.List(unsure), "overwrites": view.List(overwrites)})
	if len(unsure) > 0 {
		p.out.Screen.Blank()
		p.out.LookAlikes(report.Say("link.cli.unsure").Count(len(unsure)), unsure, flags.changes)
	}
	if len(result.LookAlikes) > 0 {
		p.afterLinking(ctx, id, overwrites, len(unsure), flags)
	}
	return err
}

// afterLinking tells what the next run would do to typed values, and what is left to decide.
func (p *program) afterLinking(ctx context.Context, id string, overwrites []report.Overwrite, waiting int, flags runFlags) {
	p.out.Overwrites(id, overwrites)
	if waiting > 0 {
		p.out.SuggestSheet(flags.again(id))
	} else {
		p.suggestPreview(ctx, id, flags)
	}
}

func (p *program) exportLookAlikes(ctx context.Context, id string, flags runFlags) error {
	if err := refuseToOverwrite(flags.file, flags.export); err != nil {
		return err
	}
	var sheet bytes.Buffer
	label := p.app.FieldLabel(ctx, id, p.out.Lang)
	exported, err := p.app.Engine.ExportLookAlikes(ctx, id, flags.into(p.runOptions()), label, &sheet)
	if err != nil {
		return err
	}
	// A sheet that is being ticked is somebody's work.
	if old, err := os.ReadFile(flags.export); err == nil {
		if err := p.app.Engine.CheckSheetIsDone(ctx, id, old, flags.into(p.runOptions())); err != nil {
			return err
		}
	}
	if err := p.app.WriteFile(flags.export, func(w io.Writer) error { _, err := sheet.WriteTo(w); return err }); err != nil {
		return err
	}
	done := report.Say("link.cli.none")
	if exported > 0 {
		done = report.Say("link.cli.exported").Count(exported).With("path", flags.export)
		defer p.out.Next(report.Say("link.cli.next_import"), "link", append(flags.again(id), "--import", flags.export)...)
	}
	return p.out.Done(done, view.Object{"file": flags.export, "exported": exported})
}

func (p *program) importLookAlikes(ctx context.Context, id, file string, flags runFlags) error {
	sheet, err := os.ReadFile(file)
	if err != nil {
		return cannotRead(file, err)
	}
	imported, err := p.app.Engine.ImportLookAlikes(ctx, id, sheet, flags.into(p.runOptions()))
	if err != nil {
		return p.doneInPart(report.Say("link.done"), "linked", imported.Linked, err)
	}
	done := report.Say("link.done").Count(imported.Linked)
	if imported.Ticks == 0 {
		done = report.Say("link.cli.no_ticks")
	}
	if imported.Different > 0 {
		done = done.And(report.Say("link.cli.different").Count(imported.Different))
	}
	if imported.Waiting > 0 {
		done = done.And(report.Say("link.cli.waiting").Count(imported.Waiting))
	}
	err = p.out.Done(done, view.Object{
		"linked": imported.Linked, "different": imported.Different, "waiting": imported.Waiting,
		"left": p.out.Texts(imported.Left...), "overwrites": view.List(imported.Overwrites),
	})
	p.out.Items(imported.Left)
	if imported.Ticks > 0 {
		p.afterLinking(ctx, id, imported.Overwrites, imported.Waiting, flags)
	}
	if err == nil && len(imported.Left) > 0 {
		return exitRejectedRows
	}
	return err
}

func (p *program) handToEspo(ctx context.Context, id string, fields []string, flags runFlags) error {
	if err := p.app.Engine.HandToEspo(ctx, id, fields...); err != nil {
		return err
	}
	defer p.suggestPreview(ctx, id, flags)
	return p.out.Done(report.Say("link.cli.handed").With("fields", strings.Join(fields, ", ")), view.Object{"handed": fields})
}
