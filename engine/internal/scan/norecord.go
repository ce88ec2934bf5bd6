package scan

import (
	"nesso/engine/internal/plan"
	"nesso/engine/internal/source"
	"nesso/engine/report"
)

// skipped counts the lines of a part that are not data.
type skipped struct{ count, first int }

// role is the row's own, unless its key has a record already or a person has asked for one.
func (x *Index) role(from source.Row, identity string) source.Role {
	if from.Role == source.Record {
		return source.Record
	}
	if i, found := x.find(identity); found && from.Flaw == nil && (x.keys[i].known || x.keys[i].flags.Has(plan.CreateAnyway)) {
		return source.Record
	}
	switch {
	case identity == "" && from.Role == source.LastTotals:
		return source.Record // and so it rejects its file, with the setting that drops it
	case identity == "" || from.Flaw != nil:
		return source.Filler // it could be no record, so there is nothing for a person to choose
	}
	return from.Role
}

func (s *skipped) add(line int) {
	if s.count++; s.count == 1 {
		s.first = line
	}
}

// Notes tell of what a part has besides the rows that were taken.
func (p *Part) Notes() (notes []report.Message) {
	info := p.Info()
	for _, note := range info.Notes {
		notes = append(notes, note.With("file", info.Name))
	}
	if p.skipped.count > 0 {
		notes = append(notes, report.Say("source.skipped_lines").Count(p.skipped.count).Num("line", p.skipped.first).With("file", info.Name))
	}
	if p.newer != "" {
		notes = append(notes, report.Say("run.older_list").With("other", p.newer).With("file", info.Name))
	}
	return notes
}
