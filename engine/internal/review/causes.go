package review

import (
	"cmp"
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"nesso/engine/internal/source"
	"nesso/engine/internal/store"
	"nesso/engine/internal/work"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// varies stands in a cause's sentence for what differs from row to row.
const varies = "…"

// Causes groups the open rejects by what is wrong: files first and cells last, and among equals the commonest first.
func Causes(ctx context.Context, j *work.Job) ([]report.Cause, error) {
	stored, err := shownRejects(ctx, j)
	if err != nil {
		return nil, err
	}
	names, err := namesOf(ctx, j, stored)
	if err != nil {
		return nil, err
	}
	var causes []report.Cause
	places := map[string]int{}
	for i := range stored {
		reject := &stored[i]
		for _, f := range faultsOf(&reject.Reject) {
			cause := report.Cause{Level: reject.Level, Field: f.field, Message: f.Why, Waits: f.corrected || store.IsAnswered(*reject)}
			cause.ID = idOf(cause, reject.File)
			at, known := places[cause.ID]
			if !known {
				at, places[cause.ID], causes = len(causes), len(causes), append(causes, cause)
			}
			f.Name = names[i]
			causes[at].Cases, causes[at].Message = append(causes[at].Cases, f.Case), common(causes[at].Message, f.Why)
		}
	}
	for i := range causes {
		allow(&causes[i], j.Integration.Integration)
	}
	levels := []report.Level{report.FileLevel, report.RowLevel, report.CellLevel}
	slices.SortStableFunc(causes, func(a, b report.Cause) int {
		return cmp.Or(slices.Index(levels, a.Level)-slices.Index(levels, b.Level), len(b.Cases)-len(a.Cases))
	})
	return causes, nil
}

type fault struct {
	report.Case
	field     string
	corrected bool
}

// faultsOf takes a reject apart, sentence by sentence.
func faultsOf(reject *report.Reject) (faults []fault) {
	sentences, correctable := reject.Message.Each(), reject.ToCorrect()
	apart := len(sentences) == len(reject.Faults)
	if !apart {
		sentences = []report.Message{reject.Message}
	}
	for i, why := range sentences {
		f, own := fault{Case: report.Case{Reject: reject, Why: why}, field: reject.Field}, reject.Faults
		if apart {
			f.field, own = own[i].Field, own[i:i+1]
		}
		for _, part := range own {
			f.corrected = f.corrected || part.Corrected
			for n, column := range part.Columns {
				if slices.Contains(correctable, column) && !part.Corrected {
					f.Columns, f.Texts = append(f.Columns, column), append(f.Texts, strings.TrimSpace(part.Texts[n]))
				}
			}
		}
		faults = append(faults, f)
	}
	return faults
}

func idOf(cause report.Cause, file string) string {
	parts := []string{string(cause.Level), cause.Field}
	if cause.Level == report.FileLevel {
		parts = append(parts, file)
	}
	for m := &cause.Message; m != nil; m = m.Cause {
		// Espo gives its reason as a text, and each reason is a cause of its own.
		parts = append(parts, m.Code, m.Args["reason"])
	}
	return strings.Join(parts, "\n")
}

// common gives what two sentences of one cause share.
func common(m, other report.Message) report.Message {
	if !maps.Equal(m.Args, other.Args) {
		for name, value := range m.Args {
			if value != varies && value != other.Args[name] {
				m = m.With(name, varies)
			}
		}
	}
	if m.Records != nil && !slices.Equal(m.Records, other.Records) {
		m = m.With("records", varies)
		m.Records = nil
	}
	if m.Cause != nil {
		m.Cause = new(common(*m.Cause, *other.Cause))
	}
	return m
}

var (
	// ofList matches the faults of a value that is one of a list.
	ofList = regexp.MustCompile(`^(convert\.(option|bool)|row\.link_unknown)`)
	// ofCell matches those that Nesso itself finds in a cell, which alone can be skipped.
	ofCell = regexp.MustCompile(`^(convert\.|row\.link_)`)
)

// allow says what a cause's mapping row lets a person do about it.
func allow(cause *report.Cause, in rule.Integration) {
	columns, code := cause.Cases[0].Columns, cause.Message.Code
	cause.FromList = ofList.MatchString(code)
	cause.Optional = len(columns) > 0 && code != "convert.required" && code != "row.needed_to_create" &&
		!slices.ContainsFunc(in.Mapping, func(row rule.MappingRow) bool {
			return row.Required && (slices.Contains(columns, row.Column) || slices.ContainsFunc(row.Value.Columns(), func(c string) bool { return slices.Contains(columns, c) }))
		})
	at := slices.Index(rule.Slots(in.Mapping), cause.Field)
	if at < 0 {
		return
	}
	row := in.Mapping[at]
	if cause.Optional && ofCell.MatchString(code) && cause.Level == report.RowLevel && row.OnBad != rule.SkipCell && row.Total == "" && row.Field != "name" {
		cause.Remedies = []report.Remedy{{Kind: report.SkipBadCells, Integration: in.ID, Args: []string{cause.Field}}}
	}
}

// namesOf gives each reject's name: the one in its row or, failing that, the last that Nesso wrote under its key.
func namesOf(ctx context.Context, j *work.Job, rejects []store.Reject) ([]string, error) {
	var columns, nameless []string
	for _, field := range []string{"name", "firstName", "lastName"} {
		for _, row := range j.Integration.Mapping {
			if row.Field == field && row.Column != "" {
				columns = append(columns, row.Column)
			}
		}
	}
	names, cells := make([]string, len(rejects)), cellFinder{}
	for i, reject := range rejects {
		for _, column := range columns {
			// The cells of a damaged row may be under the wrong columns.
			if reject.Identity != "" {
				names[i] = strings.TrimSpace(names[i] + " " + cells.text(reject.Reject, column))
			}
		}
		if names[i] == "" && reject.Key != "" {
			nameless = append(nameless, reject.Key)
		}
	}
	written, err := j.Store.LastNames(ctx, j.Scope.ID, nameless)
	for i, reject := range rejects {
		names[i] = cmp.Or(names[i], written[reject.Key])
	}
	return names, err
}

// ForAllAlike extends a correction, whose column may go by its field's name, to its cause's other rows.
func ForAllAlike(causes []report.Cause, first report.Correction) []report.Correction {
	all := []report.Correction{first}
	for _, cause := range causes {
		own := slices.IndexFunc(cause.Cases, func(c report.Case) bool { return c.Key == first.Key && len(c.Columns) > 0 })
		if own < 0 {
			continue
		}
		like, cases := cause.Cases[own], cause.Cases
		at := source.FindColumn(like.Columns, first.Column)
		if at < 0 && (first.Column != cause.Field || len(like.Columns) > 1) {
			continue
		}
		column := like.Columns[max(at, 0)]
		if !first.LeaveOut {
			cause.FromList = true // the person says so
			cases = cause.Alike(like, column)
		}
		for _, c := range cases {
			if c.Key != first.Key && slices.Contains(c.Columns, column) {
				all = append(all, report.Correction{Key: c.Key, Column: column, Value: first.Value, LeaveOut: first.LeaveOut})
			}
		}
	}
	return all
}
