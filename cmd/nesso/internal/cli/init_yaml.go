package cli

import (
	"cmp"
	"slices"
	"strings"

	"nesso/cmd/nesso/internal/terminal"
	"nesso/engine/report"
	"nesso/engine/rule"
)

const (
	preparedStatusField = "cStatus"
	// keyIndent is how deep the keys of a connection or an integration are.
	keyIndent     = "    "
	longestSample = 30
)

// annotate writes a proposal as YAML, with comments on what a person has to look at.
func (p *program) annotate(draft proposal) (string, error) {
	plain, err := draft.config().YAML()
	if err != nil {
		return "", err
	}
	comment := func(message report.Message) string { return "# " + terminal.Plain(p.out.Text(message)) }
	lines := []string{comment(report.Say("cli.init.review"))}
	for _, note := range draft.notes {
		lines = append(lines, comment(note))
	}
	in := draft.integration
	rows := in.Mapping
	for line := range strings.SplitSeq(strings.TrimSpace(string(plain)), "\n") {
		switch {
		case strings.HasPrefix(line, keyIndent+"path:"):
			lines = append(lines, keyIndent+comment(report.Say("cli.init.folder")))
		case strings.HasPrefix(line, keyIndent+"entity:") && in.Entity == "":
			lines = append(lines, keyIndent+comment(report.Say("cli.init.no_entity")))
		case line == keyIndent+"mapping:":
			if len(in.Identity) == 0 {
				lines = append(lines, keyIndent+comment(report.Say("cli.init.no_identity")), keyIndent+"# identity: ")
			}
			lines = append(lines, keyIndent+comment(report.Say("cli.init.owners")))
		case strings.HasPrefix(line, keyIndent+"  - {") && len(rows) > 0:
			if remark, ok := draft.remarkOn(rows[0]); ok {
				line += "  " + comment(remark)
			}
			rows = rows[1:]
		}
		lines = append(lines, line)
	}
	lines = append(lines, keyIndent+comment(report.Say("cli.init.cadence")), keyIndent+"# cadence: "+string(rule.OnArrival))
	if draft.canClose && in.Close == nil {
		lines = append(lines, keyIndent+comment(report.Say("cli.init.close")), keyIndent+"# close: {field: "+preparedStatusField+", closed: Closed, open: Active}")
	}
	return strings.Join(lines, "\n") + "\n", nil
}

// remarkOn says why a mapping row has no field.
func (d proposal) remarkOn(row rule.MappingRow) (remark report.Message, ok bool) {
	switch {
	case row.Field != "":
		return remark, false
	case slices.Contains(d.integration.Identity, row.Column):
		return report.Say("cli.init.is_identity"), true
	}
	var example string
	if at := slices.Index(d.sample.Columns, row.Column); at >= 0 {
		for _, cells := range d.sample.Rows {
			if at < len(cells) {
				example = cmp.Or(example, strings.TrimSpace(cells[at]))
			}
		}
	}
	if example == "" {
		return report.Say("cli.init.left_out"), true
	}
	return report.Say("cli.init.left_out_like").With("example", terminal.Cut(example, longestSample)), true
}
