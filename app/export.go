package app

import (
	"io"
	"regexp"
	"strconv"
	"strings"

	"nesso/engine"
	"nesso/engine/report"
	"nesso/engine/safecsv"
)

// ExportChanges writes a preview's or a run's rows as a CSV for a spreadsheet, one line for each field.
func ExportChanges(w io.Writer, result *engine.Result, filter report.Filter, lang report.Language, fields Labels) error {
	separator := ","
	if lang == report.Italian {
		separator = ";"
	}
	out := safecsv.NewWriter(w, separator, "\r\n")
	out.Write(sentences(lang,
		report.Say("handover.export.key"), report.Say("handover.export.name"), report.Say("handover.export.line"),
		report.Say("handover.export.action"), report.Say("handover.export.field"), report.Say("handover.export.old"),
		report.Say("handover.export.new"), report.Say("handover.export.note"))...)
	labels, wording := map[report.Action]string{}, report.Wording{Language: lang, Field: fields.Of, Option: fields.Value}
	for row, err := range result.All(filter) {
		if err != nil {
			return err
		}
		changes, line, notes := row.Changes, "", []string(nil)
		for _, warning := range row.Warnings {
			notes = append(notes, wording.Say(warning))
		}
		if row.Reject != nil {
			changes = []report.Change{{Action: row.Action, Field: row.Reject.Field}}
			notes = append([]string{wording.Say(row.Reject.Message)}, notes...)
		} else if len(changes) == 0 {
			changes = []report.Change{{Action: row.Action}}
		}
		for _, cell := range row.CellRejects {
			changes = append(changes, report.Change{Action: report.CellRejected, Field: cell.Field})
			notes = append(notes, wording.Say(cell.Message))
		}
		if row.Line > 0 {
			line = strconv.Itoa(row.Line)
		}
		for _, change := range changes {
			if labels[change.Action] == "" {
				labels[change.Action] = change.Action.Label().In(lang)
			}
			out.Write(keepZeros(row.Key), keepZeros(row.Name), line, labels[change.Action], fields.Of(change.Field),
				keepZeros(fields.Value(change.Field, change.Old)), keepZeros(fields.Value(change.Field, change.New)), strings.Join(notes, " "))
			notes = nil
		}
	}
	return out.Flush()
}

var leadingZeros = regexp.MustCompile(`^0\d+$`)

// keepZeros keeps a spreadsheet from dropping the zeros of a VAT number.
func keepZeros(cell string) string { return leadingZeros.ReplaceAllString(cell, "'$0") }

func sentences(lang report.Language, messages ...report.Message) []string {
	texts := make([]string, len(messages))
	for i, message := range messages {
		texts[i] = message.In(lang)
	}
	return texts
}
