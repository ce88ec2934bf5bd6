package plan

import (
	"slices"
	"strings"

	"nesso/engine/internal/convert"
	"nesso/engine/report"
)

// CellReject is a cell that its row goes without.
type CellReject struct {
	report.Reject
	// Text tells it from the next bad cell of the same field.
	Text string
}

// Unjudged is true for a row of which the filter cannot tell whether to keep it, or that cannot go into its
// totals. It is rejected, and can be corrected.
func (r Row) Unjudged() bool {
	return r.Problem != nil && (r.Problem.Code == convert.ErrUnjudged.Code || r.Problem.Code == convert.ErrUntotalled.Code)
}

// Looks says whether a row is looked at for a target.
func (r Row) Looks(mapping *convert.Mapping, target int) bool {
	return !r.AsBefore || r.wentWithout(mapping, target)
}

// wentWithout says whether a target was left out for a cell that is listed.
func (r Row) wentWithout(mapping *convert.Mapping, target int) bool {
	for i := range mapping.Targets {
		if _, listed := r.Listed[mapping.Targets[i].Name()]; listed && slices.Contains(mapping.Along(i), target) {
			return true
		}
	}
	return false
}

// keepListed drops all but the listed fields from a row that has not changed. A bad cell must not have its row
// written over people's edits night after night.
func (p *Planner) keepListed(values *Values) {
	for i := range values.inputs {
		if !values.Row.Looks(p.Mapping, i) {
			values.inputs[i] = convert.Input{Absent: true}
		}
	}
	values.warnings = nil
	values.problems = slices.DeleteFunc(values.problems, func(problem convert.Problem) bool { return !values.Row.Looks(p.Mapping, problem.Target) })
}

// NeedsRecord is false for a row that has not changed and whose bad cells are still bad.
func (v Values) NeedsRecord() bool {
	return !v.Row.AsBefore || slices.ContainsFunc(v.inputs, func(input convert.Input) bool { return !input.Absent })
}

func (v Values) hasProblem(target int) bool {
	return slices.ContainsFunc(v.problems, func(problem convert.Problem) bool { return problem.Target == target })
}

func (p *Planner) faultOf(problem convert.Problem) report.Fault {
	fault := report.Fault{Field: p.Mapping.Targets[problem.Target].Name(), Columns: []string{}}
	for _, column := range problem.Columns {
		fault.Columns = append(fault.Columns, p.Mapping.Columns[column])
	}
	return fault
}

// rejectCells gives a row that goes through its bad cells. Such a row gets its hash only once they are listed,
// since the hash would hide them.
func (p *Planner) rejectCells(d *Decision, values Values) {
	row := values.Row
	for _, problem := range values.problems {
		texts := make([]string, len(problem.Columns))
		for i, column := range problem.Columns {
			texts[i] = strings.TrimSpace(row.Cells[column].Text)
		}
		fault, text := p.faultOf(problem), strings.Join(texts, "\n")
		before, listed := row.Listed[fault.Field]
		d.After.Hash, d.CellRejects = 0, append(d.CellRejects, CellReject{Text: text, Reject: report.Reject{
			Level: report.CellLevel, Line: row.Line, Key: row.Identity, Field: fault.Field, Message: problem.Message,
			Faults: []report.Fault{fault}, New: !listed || before != text,
		}})
	}
	for field := range row.Listed {
		// A call that leaves the cell out has not mended it.
		if i := p.target(field); i < 0 || !values.hasProblem(i) && !p.Mapping.Targets[i].Unsent(row.AsSent()) {
			d.Mended = append(d.Mended, field)
		}
	}
}

func (p *Planner) target(field string) int {
	return slices.IndexFunc(p.Mapping.Targets, func(t convert.Target) bool { return t.Name() == field })
}

// listFaults adds to a reject all else that is wrong with its row, so that one visit to the source mends it.
func (p *Planner) listFaults(d *Decision, values Values) {
	reject := d.Reject
	add := func(problem convert.Problem) {
		if fault := p.faultOf(problem); fault.Field != reject.Field || !problem.Message.Is(reject.Message) {
			reject.Message, reject.Faults = reject.Message.And(problem.Message), append(reject.Faults, fault)
		}
	}
	first := report.Fault{Field: reject.Field, Columns: []string{}}
	if i := p.target(reject.Field); i >= 0 {
		first = p.faultOf(p.Mapping.ProblemOf(i, reject.Message))
	}
	reject.Faults = []report.Fault{first}
	for _, problem := range values.problems {
		add(problem)
	}
	// Without its record, a row could be told that it is a duplicate of itself.
	for i, target := range p.Mapping.Targets {
		value, trial := values.value(i), Decision{Row: d.Row}
		ours := func(holder report.Record) bool {
			return holder.Key == p.Prefix+d.Row.Identity || slices.Contains(reject.Others, holder)
		}
		if target.Unique && !slices.ContainsFunc(p.Survey.Holders[ClaimOf(target.Name(), string(value))], ours) && p.refuseTaken(&trial, target, value, "") {
			add(p.Mapping.ProblemOf(i, trial.Reject.Message))
		}
	}
	if len(reject.Faults) == 1 && reject.Field == "" {
		reject.Faults = nil
	}
}
