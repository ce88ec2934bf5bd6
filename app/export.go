package app

import (
	"encoding/csv"
	"io"
	"regexp"
	"strconv"
	"strings"

	"nesso/engine"
	"nesso/engine/report"
)

// ExportChanges writes a preview's or a run's rows as a CSV for a spreadsheet, one line for each field.
func ExportChanges(w io.Writer, result *engine.Result, filter report.Filter, lang report.Language) error {
	// Without the mark, Excel reads UTF-8 as the system's old encoding.
	if _, err := io.WriteString(w, "\ufeff"); err != nil {
		return err
	}
	out := csv.NewWriter(w)
	out.UseCRLF = true
	if lang == report.Italian {
		out.Comma = ';'
	}
	_ = out.Write(sentences(lang, // Error gives the first failure
		report.Say("handover.export.key"), report.Say("handover.export.name"), report.Say("handover.export.line"),
		report.Say("handover.export.action"), report.Say("handover.export.field"), report.Say("handover.export.old"),
		report.Say("handover.export.new"), report.Say("handover.export.note")))
	labels := map[report.Action]string{}
	for row, err := range result.All(filter) {
		if err != nil {
			return err
		}
		changes, line, notes := row.Changes, "", sentences(lang, row.Warnings...)
		if row.Reject != nil {
			changes = []report.Change{{Action: row.Action, Field: row.Reject.Field}}
			notes = append(sentences(lang, row.Reject.Message), notes...)
		} else if len(changes) == 0 {
			changes = []report.Change{{Action: row.Action}}
		}
		if row.Line > 0 {
			line = strconv.Itoa(row.Line)
		}
		for _, change := range changes {
			if labels[change.Action] == "" {
				labels[change.Action] = change.Action.Label().In(lang)
			}
			_ = out.Write([]string{
				asText(row.Key), asText(row.Name), line, labels[change.Action], asText(change.Field),
				asText(change.Old), asText(change.New), asText(strings.Join(notes, " ")),
			})
			notes = nil
		}
	}
	out.Flush()
	return out.Error()
}

var (
	// A spreadsheet runs a cell that starts so, and one set to another separator starts a cell after each.
	formula      = regexp.MustCompile(`(^|[;,\t\r\n])([\s"]*[=+\-@])`)
	leadingZeros = regexp.MustCompile(`^0\d+$`)
)

// asText keeps a spreadsheet from running a cell, or from dropping the zeros of a VAT number.
func asText(cell string) string {
	if leadingZeros.MatchString(cell) {
		return "'" + cell
	}
	return formula.ReplaceAllString(cell, "$1'$2")
}

func sentences(lang report.Language, messages ...report.Message) []string {
	texts := make([]string, len(messages))
	for i, message := range messages {
		texts[i] = message.In(lang)
	}
	return texts
}
