package suggest

import (
	"cmp"
	"slices"

	"nesso/engine/internal/source"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// EntityOf is Entity or, for a list that shows nothing but another integration's codes, that one's entity.
func EntityOf(sample report.Sample, entities []report.Entity, lenders []Lender) string {
	entity := Entity(sample, entities)
	if found := italianFirst().borrowedColumns(sample, lenders); entity == "" && len(found) == 1 {
		return found[0].Entity
	}
	return entity
}

// Complete fills in what an integration with an entity lacks, and keeps what is there.
func Complete(in rule.Integration, sample report.Sample, fields []report.Field, lenders []Lender, lang report.Language) rule.Integration {
	t := newTarget(fields, lang)
	t.lexicon = t.seeing(sample)
	columns := t.borrowedColumns(sample, lenders)
	ofEntity := func(b borrowed) bool { return b.Entity == in.Entity }
	links := t.linksBy(slices.DeleteFunc(slices.Clone(columns), ofEntity))
	proposed := t.propose(sample, links)

	// A column that finds the company is not the contact's own code.
	own := sample
	own.Columns = slices.Clone(sample.Columns)
	for n := range links {
		own.Columns[n] = ""
	}
	identity := in.Identity
	if len(identity) == 0 {
		identity = Identity(own, in.Entity)
	}
	for _, b := range columns {
		column := sample.Columns[b.column]
		isIdentity := len(identity) == 0 && tellsApart(sample.Rows, b.column) || len(identity) == 1 && source.SameColumn(identity[0], column)
		if rest, extends := b.extends(sample, proposed); extends && isIdentity && ofEntity(b) && isBlank(in) {
			in.KeyOf, identity, proposed = b.ID, []string{column}, rest
		}
	}
	in.Mapping = fillIn(in.Mapping, t.withDateFormats(proposed, sample, in.Locale))
	if len(identity) == 0 && len(t.keyColumns(own, in.Entity)) == 0 {
		identity = t.standIn(sample, in.Mapping)
	}
	in.Identity = identity
	if len(in.MatchBy) == 0 && in.KeyOf == "" {
		in.MatchBy = MatchBy(in.Mapping, fields)
	}
	return in
}

// isBlank is true until someone has said how the integration finds and fills its records.
func isBlank(in rule.Integration) bool {
	return in.KeyOf == "" && in.Close == nil && len(in.MatchBy) == 0 && !slices.ContainsFunc(in.Mapping, func(row rule.MappingRow) bool { return row.Field != "" })
}

// fillIn adds the proposed rows whose column and field are both still free.
func fillIn(mapping, proposed []rule.MappingRow) []rule.MappingRow {
	mapping = slices.Clone(mapping)
	for _, row := range proposed {
		if slices.ContainsFunc(mapping, func(other rule.MappingRow) bool { return other.Field == row.Field }) {
			row = rule.MappingRow{Column: row.Column}
		}
		i := slices.IndexFunc(mapping, func(other rule.MappingRow) bool { return source.SameColumn(other.Column, row.Column) })
		if i < 0 {
			mapping = append(mapping, row)
		} else if mapping[i].Field == "" {
			row.Transform = cmp.Or(mapping[i].Transform, row.Transform)
			mapping[i] = row
		}
	}
	return mapping
}
