package view

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"math"

	"nesso/engine"
	"nesso/engine/report"
)

type SummaryJSON struct {
	Status     report.Status   `json:"status"`
	Message    string          `json:"message,omitempty"`
	Code       string          `json:"code,omitempty"`
	Remedy     string          `json:"remedy,omitempty"`
	Counts     report.Counts   `json:"counts"`
	Cleared    int             `json:"cleared,omitempty"`
	Files      []string        `json:"files"`
	Notes      []string        `json:"notes"`
	Lane       string          `json:"lane"`
	Estimate   *estimateJSON   `json:"estimate,omitempty"`
	Suspicions []suspicionJSON `json:"suspicions,omitempty"`
}

type estimateJSON struct {
	Seconds     int  `json:"seconds"`
	BulkSeconds int  `json:"bulk_seconds,omitempty"`
	Measured    bool `json:"measured"`
}

func estimateOf(e *report.Estimate) *estimateJSON {
	if e == nil {
		return nil
	}
	return &estimateJSON{int(math.Ceil(e.Takes.Seconds())), int(math.Ceil(e.InBulk.Seconds())), e.Measured}
}

// rejectJSON is a reject whose message is a sentence.
type rejectJSON struct {
	report.Reject
	Message string `json:"message"`
	Code    string `json:"code"`
}

type warningJSON struct {
	Key     string `json:"key"`
	Line    int    `json:"line"`
	Message string `json:"message"`
}

type changeJSON struct {
	Key    string        `json:"key"`
	Action report.Action `json:"action"`
	Field  *string       `json:"field"`
	Old    *string       `json:"old"`
	New    *string       `json:"new"`
}

func orNull(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

func (p *Printer) Summary(summary report.Summary) SummaryJSON {
	head := SummaryJSON{Status: summary.Status, Counts: summary.Counts, Files: List(summary.Files), Notes: p.Texts(summary.Notes...), Lane: "records"}
	head.Cleared, head.Suspicions = summary.Cleared, p.suspicionsJSON(summary.Suspicions)
	if head.Estimate = estimateOf(summary.Estimate); summary.Bulk {
		head.Lane = "bulk"
	}
	if summary.Failure != nil {
		head.Message, head.Code, head.Remedy = p.Text(*summary.Failure), summary.Failure.Code, p.Remedy(*summary.Failure)
	}
	return head
}

func (p *Printer) rejectJSON(reject report.Reject) rejectJSON {
	return rejectJSON{reject, p.Text(reject.Message), reject.Message.Code}
}

func (p *Printer) streamResult(result *engine.Result, withChanges bool) error {
	rows := elementsOf(result, report.Filter{Action: report.Rejected}, func(row report.Row, emit func(any)) {
		if row.Reject != nil {
			emit(p.rejectJSON(*row.Reject))
		}
	})
	cells := elementsOf(result, report.Filter{Action: report.CellRejected}, func(row report.Row, emit func(any)) {
		for _, cell := range row.CellRejects {
			emit(p.rejectJSON(cell))
		}
	})
	parts := []part{
		{"rejects", func(emit func(any)) error { return cmp.Or(rows(emit), cells(emit)) }},
		{"warnings", elementsOf(result, report.Filter{Warned: true}, func(row report.Row, emit func(any)) {
			for _, warning := range row.Warnings {
				emit(warningJSON{row.Key, row.Line, p.Text(warning)})
			}
		})},
	}
	if withChanges {
		parts = append(parts, part{"changes", changesOf(result)})
	}
	return p.stream(p.Summary(result.Summary), parts...)
}

// elements gives the elements of an array to emit, one by one.
type elements func(emit func(any)) error

func elementsOf(result *engine.Result, filter report.Filter, from func(row report.Row, emit func(any))) elements {
	return func(emit func(any)) error {
		for row, err := range result.All(filter) {
			if err != nil {
				return err
			}
			from(row, emit)
		}
		return nil
	}
}

func changesOf(result *engine.Result) elements {
	return elementsOf(result, report.Filter{Changed: true}, func(row report.Row, emit func(any)) {
		if len(row.Changes) == 0 {
			emit(changeJSON{Key: row.Key, Action: row.Action})
		}
		for _, change := range row.Changes {
			emit(changeJSON{row.Key, change.Action, orNull(change.Field), orNull(change.Old), orNull(change.New)})
		}
	})
}

// part is an array that may be too long to hold in memory.
type part struct {
	name     string
	elements elements
}

// stream prints one JSON object: the keys of head, then the parts, an element on each line. The object is
// closed even when reading a part fails.
func (p *Printer) stream(head any, parts ...part) (failure error) {
	p.progress.Clear()
	p.answered = true
	out := bufio.NewWriter(p.stdout)
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	encode := func(value any) []byte {
		encoded.Reset()
		failure = cmp.Or(failure, encoder.Encode(value))
		return bytes.TrimSpace(encoded.Bytes())
	}
	fmt.Fprintf(out, "%s", bytes.TrimSuffix(encode(head), []byte("}")))
	for _, part := range parts {
		fmt.Fprintf(out, ",\n%q:[", part.name)
		separator := "\n"
		err := part.elements(func(element any) {
			fmt.Fprintf(out, "%s%s", separator, encode(element))
			separator = ",\n"
		})
		failure = cmp.Or(failure, err)
		fmt.Fprint(out, "]")
	}
	fmt.Fprintln(out, "}")
	return cmp.Or(failure, out.Flush())
}
