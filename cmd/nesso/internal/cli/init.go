package cli

import (
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"nesso/cmd/nesso/internal/view"
	"nesso/engine"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// proposal is a configuration in the making. The flags fill in its first values.
type proposal struct {
	connection  rule.Connection
	integration rule.Integration
	recipe      string
	sample      report.Sample
	// canClose is true when the entity has the status field that prepare adds.
	canClose bool
	notes    []report.Message
}

func (p *program) initCommand() *cobra.Command {
	var draft proposal
	var out string
	c := p.command("init FILE", report.Say("cli.about.init"), func(ctx context.Context, args []string) error {
		if err := refuseToOverwrite(args[0], out); err != nil {
			return err
		}
		if err := p.propose(ctx, args[0], &draft); err != nil {
			return err
		}
		return p.printProposal(draft, out)
	})
	flags, in, from := c.Flags(), &draft.integration, &draft.connection
	flags.StringVar(&in.ID, "id", "", p.out.Text(report.Say("cli.flag.id")))
	flags.StringVar(&in.Entity, "entity", "", p.out.Text(report.Say("cli.flag.entity")))
	flags.StringArrayVar((*[]string)(&in.Identity), "identity", nil, p.out.Text(report.Say("cli.flag.identity")))
	flags.StringVar(&in.Locale, "locale", "", p.out.Text(report.Say("cli.flag.locale").With("default", rule.DefaultLocale)))
	flags.StringVar(&draft.recipe, "recipe", "", p.out.Text(report.Say("cli.flag.recipe")))
	flags.StringVar(&from.Encoding, "encoding", "", p.out.Text(report.Say("cli.flag.encoding")))
	flags.StringVar(&from.Sheet, "sheet", "", p.out.Text(report.Say("cli.flag.sheet")))
	flags.BoolVar(&from.NoHeader, "no-header", false, p.out.Text(report.Say("cli.flag.no_header")))
	flags.IntVar(&from.DropLast, "drop-last", 0, p.out.Text(report.Say("cli.flag.drop_last")))
	flags.StringVar(&out, "out", "", p.out.Text(report.Say("cli.flag.out")))
	return c
}

func (p *program) propose(ctx context.Context, file string, draft *proposal) error {
	saved, err := p.app.Engine.Config(ctx)
	if err != nil {
		return err
	}
	if err := draft.name(file, saved); err != nil {
		return err
	}
	if draft.sample, err = p.app.Engine.Sample(ctx, draft.connection, engine.SampleOptions{File: file}); err != nil {
		if isSQLite(file) {
			return report.Say("cli.init.database").With("path", file)
		}
		return withInitFlags(err)
	}
	if err := draft.spellIdentity(); err != nil {
		return err
	}
	connected, err := p.isConnected(ctx)
	if err != nil {
		return err
	}
	if connected {
		return p.fill(ctx, draft)
	}
	draft.notes = append(draft.notes, report.Say("cli.init.no_espo"))
	return p.inThrowAway(ctx, func() error { return p.fill(ctx, draft) })
}

// withInitFlags adds init's own flags to an error that names their settings, as there is no connection to edit yet.
func withInitFlags(err error) error {
	var flags []string
	for _, key := range report.Explain(err).Settings() {
		if slices.Contains([]string{"encoding", "sheet", "no_header", "drop_last"}, key) {
			flags = append(flags, "--"+strings.ReplaceAll(key, "_", "-"))
		}
	}
	if len(flags) == 0 {
		return err
	}
	return report.Say("cli.init.use_flag").Because(err).With("flags", strings.Join(slices.Compact(flags), ", "))
}

func isSQLite(path string) bool {
	const mark = "SQLite format 3\x00"
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, int64(len(mark))))
	return string(start) == mark
}

var (
	// dateInName is the part of an export's name that changes every night.
	dateInName = regexp.MustCompile(`\d{6,}([-_. T]?\d+)*|\d{2,4}[-_.]\d{2}[-_.]\d{2,4}([-_. T]?\d+)*`)
	wildcard   = regexp.MustCompile(`[][*?\\]`)
)

// name points the connection at the file, and finds ids that replace nothing saved.
func (d *proposal) name(file string, saved rule.Config) error {
	path, err := filepath.Abs(file)
	if err != nil {
		return err
	}
	var integrations, connections []string
	for _, in := range saved.Integrations {
		integrations = append(integrations, in.ID)
	}
	for _, c := range saved.Connections {
		connections = append(connections, c.ID)
	}
	name := filepath.Base(path)
	in, from := &d.integration, &d.connection
	in.ID = cmp.Or(in.ID, rule.IDForFile(dateInName.ReplaceAllString(name, ""), integrations))
	from.ID, from.Kind, from.Path = rule.NewID(in.ID+"-folder", connections), rule.Folder, filepath.Dir(path)
	from.Pattern = dateInName.ReplaceAllString(wildcard.ReplaceAllString(name, "?"), "*")
	in.Connection = from.ID
	for _, problem := range slices.Concat(from.Problems(), in.Problems()) {
		if slices.Contains([]string{"id", "locale", "encoding", "drop_last"}, problem.Key) {
			return misuse(problem.Message)
		}
	}
	return nil
}

// spellIdentity writes the columns that were named as the file does.
func (d *proposal) spellIdentity() error {
	columns := d.sample.Columns
	for i, name := range d.integration.Identity {
		at := slices.IndexFunc(columns, func(column string) bool { return strings.EqualFold(column, strings.TrimSpace(name)) })
		if at < 0 {
			return report.Say("cli.init.no_column").With("name", name).With("columns", strings.Join(columns, ", "))
		}
		d.integration.Identity[i] = columns[at]
	}
	return nil
}

func (p *program) fill(ctx context.Context, draft *proposal) error {
	entities, err := p.app.Engine.Entities(ctx, p.out.Lang)
	if err != nil {
		return err
	}
	given, in := draft.integration, &draft.integration
	given.Entity = entityCalled(given.Entity, entities).Name
	if draft.recipe == "" {
		*in, err = p.app.Engine.Propose(ctx, given, draft.sample, p.out.Lang)
	} else {
		if given.Entity != "" {
			return misuse(report.Say("cli.init.recipe_or_entity"))
		}
		var lacks []report.Message
		*in, lacks, err = p.app.Engine.ApplyRecipe(ctx, draft.recipe, given, draft.sample.Columns, p.out.Lang)
		draft.notes = append(draft.notes, lacks...)
	}
	if err != nil {
		return err
	}
	if len(given.Identity) > 0 {
		in.Identity = given.Identity
	}
	if len(in.Mapping) == 0 {
		for _, column := range draft.sample.Columns {
			in.Mapping = append(in.Mapping, rule.MappingRow{Column: column})
		}
	}
	if len(draft.sample.Sheets) > 1 && draft.connection.Sheet == "" {
		draft.notes = append(draft.notes, report.Say("cli.init.sheets").With("sheets", strings.Join(draft.sample.Sheets, ", ")))
	}
	in.Locale = cmp.Or(in.Locale, engine.ProposeLocale(draft.sample), rule.DefaultLocale)
	draft.noteBorrowedCodes()
	draft.suggestFlags()
	if err := p.noteMissingName(ctx, draft); err != nil {
		return err
	}
	draft.canClose = in.KeyOf == "" && entityCalled(in.Entity, entities).StatusField == preparedStatusField
	return nil
}

// noteMissingName tells now of what would otherwise reject every row of the first run.
func (p *program) noteMissingName(ctx context.Context, draft *proposal) error {
	in := draft.integration
	if in.Entity == "" || in.KeyOf != "" {
		return nil
	}
	fields, err := p.app.Engine.Fields(ctx, in.Entity, p.out.Lang)
	for _, field := range fields {
		isName := field.Name == "name" || field.Name == "lastName"
		if isName && field.Required && !slices.ContainsFunc(in.Mapping, func(row rule.MappingRow) bool { return row.Field == field.Name }) {
			draft.notes = append(draft.notes, report.Say("row.required_unmapped").With("field", field.Name))
		}
	}
	return err
}

func (d *proposal) noteBorrowedCodes() {
	in := d.integration
	for _, row := range append([]rule.MappingRow{{Column: strings.Join(in.Identity, ", "), KeyOf: in.KeyOf}}, in.Mapping...) {
		if row.KeyOf != "" {
			d.notes = append(d.notes, report.Say("cli.init.key_of").With("column", row.Column).With("other", row.KeyOf))
		}
	}
}

var (
	bareNumber = regexp.MustCompile(`^[\d.,]+$`)
	// dataCell matches what no header is: an e-mail address, or a number as long as a phone or VAT number.
	dataCell = regexp.MustCompile(`\w@\w+\.\w|\d{9}`)
)

// suggestFlags points to the flags that would decide what the proposal left open.
func (d *proposal) suggestFlags() {
	mapped := slices.ContainsFunc(d.integration.Mapping, func(row rule.MappingRow) bool { return row.Field != "" })
	if !d.connection.NoHeader && (!mapped && slices.ContainsFunc(d.sample.Columns, bareNumber.MatchString) || slices.ContainsFunc(d.sample.Columns, dataCell.MatchString)) {
		d.notes = append(d.notes, report.Say("cli.init.maybe_no_header"))
	}
	var candidates []string
	for i, column := range d.sample.Columns {
		cells := map[string]bool{"": true}
		for _, row := range d.sample.Rows {
			if i < len(row) {
				cells[strings.TrimSpace(row[i])] = true
			}
		}
		if len(cells) == len(d.sample.Rows)+1 {
			candidates = append(candidates, column)
		}
	}
	risks := engine.IdentityRisk(d.integration)
	if d.notes = append(d.notes, risks...); len(risks) > 0 {
		candidates = slices.DeleteFunc(candidates, func(column string) bool { return slices.Contains(d.integration.Identity, column) })
	}
	if (len(d.integration.Identity) == 0 || len(risks) > 0) && len(candidates) > 0 {
		d.notes = append(d.notes, report.Say("cli.init.candidates").With("columns", strings.Join(candidates, ", ")))
	}
}

func (d proposal) config() rule.Config {
	return rule.Config{Version: rule.Version, Connections: []rule.Connection{d.connection}, Integrations: []rule.Integration{d.integration}}
}

func (p *program) printProposal(draft proposal, out string) error {
	content, err := p.annotate(draft)
	if err != nil {
		return err
	}
	if p.json && out == "" {
		return p.out.Answer(view.Object{"status": report.OK, "config": draft.config(), "yaml": content, "notes": p.out.Texts(draft.notes...)})
	}
	if err := p.deliver(out, writing(content)); err != nil {
		return err
	}
	p.out.Say(draft.notes...)
	if draft.integration.Entity == "" {
		p.out.Say(report.Say("cli.init.no_entity"))
	} else if len(draft.integration.Identity) == 0 {
		p.out.Say(report.Say("cli.init.no_identity"))
	}
	p.out.Next(view.Either(out == "", report.Say("cli.next.keep_and_import"), report.Say("cli.next.review_and_import")), "config import", cmp.Or(out, "FILE"))
	return nil
}
