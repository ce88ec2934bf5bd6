package app

import (
	"bufio"
	"cmp"
	"encoding/csv"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/natefinch/atomic"

	"nesso/engine"
	"nesso/engine/report"
)

// WriteFile writes a file beside its place and then renames it, so that a failure leaves what was there.
// A new file can be read by its owner only. An error of write's own is given back as it is.
func WriteFile(path string, write func(io.Writer) error) error {
	cannot := func(err error) error {
		// The system's text would name the temporary file.
		return report.Say("handover.cannot_write").With("path", path).Because(cmp.Or(errors.Unwrap(err), err))
	}
	target := path
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		target = resolved
	}
	existing, err := os.Stat(target)
	if err == nil && !existing.Mode().IsRegular() {
		return report.Say("handover.not_a_file").With("path", path)
	}
	file, err := os.CreateTemp(filepath.Dir(target), ".nesso-*")
	if err != nil {
		return cannot(err)
	}
	defer os.Remove(file.Name())
	defer file.Close()
	if existing != nil {
		_ = file.Chmod(existing.Mode()) // some shares have no permissions to set
	}
	buffered := bufio.NewWriter(file)
	if err := write(buffered); err != nil {
		if failed, ok := errors.AsType[*fs.PathError](err); ok && failed.Path == file.Name() {
			return cannot(failed)
		}
		return err
	}
	if err := cmp.Or(buffered.Flush(), file.Sync(), file.Close()); err != nil {
		return cannot(err)
	}
	if err := atomic.ReplaceFile(file.Name(), target); err != nil {
		return cannot(err)
	}
	return nil
}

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
