package lookup

import (
	"context"
	"iter"
	"slices"

	"nesso/engine/internal/convert"
	"nesso/engine/internal/crm"
	"nesso/engine/internal/espo"
	"nesso/engine/internal/plan"
	"nesso/engine/report"
)

// Reading every holder of a field costs one call for 200 records; asking for a value's
// spellings costs one for about 100 rows. So all are read unless they far outnumber the rows.
const (
	alwaysReadAll = 5000
	holdersPerRow = 2
)

func readsAll(entity *crm.Entity, attribute string, holders, rows int) bool {
	if entity != nil && entity.Fields[attribute] != nil && entity.Fields[attribute].Type == "personName" {
		return true // Espo fails when asked for several people by their whole names
	}
	return holders <= max(alwaysReadAll, holdersPerRow*rows)
}

// question asks who holds the values that the rows carry in one attribute.
type question struct {
	probe   plan.Probe
	where   []espo.Filter
	unique  bool
	readAll bool
	claims  map[plan.Claim]struct{}
	// spellings is filled when not all holders are read.
	spellings []string
}

// Survey finds, before the first write, the records that the rows link to, that hold their unique values,
// and that they may be twins of. warn looks for twins even without match_by.
func (r Reader) Survey(ctx context.Context, mapping *convert.Mapping, rows iter.Seq2[plan.Row, error], count int, warn bool) (*plan.Survey, error) {
	survey := plan.NewSurvey()
	questions, err := r.questions(ctx, mapping, count, warn)
	if err != nil {
		return nil, err
	}
	links := linkTexts{}
	for i, target := range mapping.Targets {
		if target.Link != nil {
			links[i] = map[linkText]struct{}{}
		}
	}
	if len(questions) == 0 && len(links) == 0 {
		return survey, nil
	}
	for row, err := range rows {
		if err == nil {
			err = ctx.Err()
		}
		if err != nil {
			return nil, err
		}
		if row.Problem != nil {
			continue
		}
		value := func(target int) convert.Value {
			if row.AsBefore && !row.Looks(mapping, target) {
				return ""
			}
			input, _ := mapping.ConvertOne(target, row.Cells) // the planner rejects what does not convert
			return input.Value
		}
		links.note(mapping, row.Cells, value)
		for _, q := range questions {
			q.note(survey, row, value)
		}
	}
	for _, q := range questions {
		if err := r.answer(ctx, survey, q); err != nil {
			return nil, err
		}
	}
	return survey, r.findLinks(ctx, survey, mapping, links)
}

func (r Reader) questions(ctx context.Context, mapping *convert.Mapping, rows int, warn bool) ([]*question, error) {
	var questions []*question
	ask := func(q question, holders int) {
		q.readAll, q.claims = readsAll(r.Entity, q.probe.Attribute, holders, rows), map[plan.Claim]struct{}{}
		questions = append(questions, &q)
	}
	for i, target := range mapping.Targets {
		if !target.Unique {
			continue
		}
		held := espo.NotNull(target.Name())
		holders, err := r.Espo.Count(ctx, r.Entity.Name, held)
		if err != nil {
			return nil, err
		}
		ask(question{probe: plan.Probe{Attribute: target.Name(), Targets: []int{i}}, where: []espo.Filter{held}, unique: true}, holders)
	}
	probes, reject := plan.TwinProbes(mapping)
	if len(probes) == 0 || (!reject && !warn) {
		return questions, nil
	}
	keyless := espo.IsNull(r.keyField())
	holders, err := r.Espo.Count(ctx, r.Entity.Name, keyless)
	if holders > 0 {
		for _, probe := range probes {
			ask(question{probe: probe, where: []espo.Filter{keyless}}, holders)
		}
	}
	return questions, err
}

func (q *question) note(survey *plan.Survey, row plan.Row, value func(int) convert.Value) {
	if (row.Known && !q.unique) || row.Doubts == plan.Doubted {
		return
	}
	text := q.probe.Text(value)
	if text == "" {
		return
	}
	claim := plan.ClaimOf(q.probe.Attribute, text)
	q.claims[claim] = struct{}{}
	if !q.readAll {
		q.spellings = append(q.spellings, convert.Spellings(text)...)
	}
	if lines := survey.Claimants[claim]; q.unique && lines[1] == 0 {
		lines[slices.Index(lines[:], 0)] = int32(row.Line)
		survey.Claimants[claim] = lines
	}
}

func (r Reader) answer(ctx context.Context, survey *plan.Survey, q *question) error {
	if len(q.claims) == 0 {
		return nil
	}
	found := survey.Keyless
	if q.unique {
		found = survey.Holders
	}
	attribute := q.probe.Attribute
	keep := func(records []crm.Record) error {
		records = slices.DeleteFunc(records, r.Entity.Withdrawn)
		for i, pointer := range plan.Pointers(records, r.keyField()) {
			claim := plan.ClaimOf(attribute, records[i].Text(attribute))
			if _, claimed := q.claims[claim]; claimed && !slices.Contains(found[claim], pointer) {
				found[claim] = append(found[claim], pointer)
			}
		}
		return nil
	}
	query := espo.Query{Select: append(r.Entity.WithdrawnBy(), "name", r.keyField(), attribute), Where: q.where}
	if q.readAll {
		return r.Espo.Each(ctx, r.Entity.Name, query, keep)
	}
	records, err := r.Espo.In(ctx, r.Entity.Name, attribute, q.spellings, query)
	if err != nil {
		return err
	}
	spaced, err := r.spaced(ctx, attribute, q.spellings, query)
	if err != nil {
		return err
	}
	return keep(append(records, spaced...))
}

// Holders gives the records that hold some values of a field, however they are spelt.
func (r Reader) Holders(ctx context.Context, field string, values []string) (map[plan.Claim][]report.Record, error) {
	survey := plan.NewSurvey()
	q := &question{probe: plan.Probe{Attribute: field}, unique: true, claims: map[plan.Claim]struct{}{}}
	for _, value := range values {
		q.claims[plan.ClaimOf(field, value)] = struct{}{}
		q.spellings = append(q.spellings, convert.Spellings(value)...)
	}
	return survey.Holders, r.answer(ctx, survey, q)
}
