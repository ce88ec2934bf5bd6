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
	readAll bool
	claims  map[plan.Claim]struct{}
	// spellings is filled when not all holders are read.
	spellings []string
	// own are the values that their rows' records may hold already.
	own []ownValue
}

// Survey finds, before the first write, the records that the rows link to, and those that hold their unique values.
func (r Reader) Survey(ctx context.Context, mapping *convert.Mapping, rows iter.Seq2[plan.Row, error], count int) (*plan.Survey, error) {
	survey := plan.NewSurvey()
	questions, err := r.questions(ctx, mapping, count)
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
		if row.Problem == nil {
			noteRow(survey, mapping, row, questions, links)
		}
	}
	for _, q := range questions {
		if err := r.askOwn(ctx, survey, q); err != nil {
			return nil, err
		}
		if err := r.findHolders(ctx, survey, q); err != nil {
			return nil, err
		}
	}
	return survey, r.findLinks(ctx, survey, mapping, links)
}

// noteRow adds what a row asks about to the questions and the links.
func noteRow(survey *plan.Survey, mapping *convert.Mapping, row plan.Row, questions []*question, links linkTexts) {
	value := func(target int) convert.Value {
		if row.AsBefore && !row.Looks(mapping, target) {
			return ""
		}
		input, _ := mapping.ConvertOne(target, row.Cells) // the planner rejects what does not convert
		return input.Value
	}
	links.note(mapping, row.Cells, value)
	for _, q := range questions {
		if claim, has := q.note(row, value); has {
			if lines := survey.Claimants[claim]; lines[1] == 0 {
				lines[slices.Index(lines[:], 0)] = int32(row.Line)
				survey.Claimants[claim] = lines
			}
		}
	}
}

func (r Reader) newQuestion(probe plan.Probe, where espo.Filter, holders, rows int) *question {
	return &question{
		probe: probe, where: []espo.Filter{where},
		readAll: readsAll(r.Entity, probe.Attribute, holders, rows), claims: map[plan.Claim]struct{}{},
	}
}

func (r Reader) questions(ctx context.Context, mapping *convert.Mapping, rows int) (questions []*question, err error) {
	for i, target := range mapping.Targets {
		if !target.Unique {
			continue
		}
		held := espo.NotNull(target.Name())
		holders, err := r.Espo.Count(ctx, r.Entity.Name, held)
		if err != nil {
			return nil, err
		}
		questions = append(questions, r.newQuestion(plan.Probe{Attribute: target.Name(), Target: i}, held, holders, rows))
	}
	return questions, nil
}

// note adds a row's value to the question.
func (q *question) note(row plan.Row, value func(int) convert.Value) (claim plan.Claim, has bool) {
	if row.Doubts == plan.Doubted {
		return 0, false
	}
	text := q.probe.Text(value)
	if text == "" {
		return 0, false
	}
	claim = plan.ClaimOf(q.probe.Attribute, text)
	q.claims[claim] = struct{}{}
	switch {
	case q.readAll:
	case row.Known:
		q.own = append(q.own, ownValue{row.Identity, text})
	default:
		q.spellings = append(q.spellings, convert.Spellings(text)...)
	}
	return claim, true
}

func (r Reader) findHolders(ctx context.Context, survey *plan.Survey, q *question) error {
	attribute := q.probe.Attribute
	return r.answer(ctx, q, append(r.Entity.WithdrawnBy(), "name", r.keyField(), attribute), func(records []crm.Record) error {
		for i, pointer := range plan.Pointers(records, r.keyField()) {
			if claim := plan.ClaimOf(attribute, records[i].Text(attribute)); !slices.Contains(survey.Holders[claim], pointer) {
				survey.Holders[claim] = append(survey.Holders[claim], pointer)
			}
		}
		return nil
	})
}

// answer hands over the records that hold one of a question's values. One may come twice.
func (r Reader) answer(ctx context.Context, q *question, attributes []string, found func([]crm.Record) error) error {
	if len(q.claims) == 0 || !q.readAll && len(q.spellings) == 0 {
		return nil
	}
	attribute := q.probe.Attribute
	keep := func(records []crm.Record) error {
		return found(slices.DeleteFunc(records, func(rec crm.Record) bool {
			_, claimed := q.claims[plan.ClaimOf(attribute, rec.Text(attribute))]
			return !claimed || r.Entity.Withdrawn(rec)
		}))
	}
	query := espo.Query{Select: attributes, Where: q.where}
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
	q := &question{probe: plan.Probe{Attribute: field}, claims: map[plan.Claim]struct{}{}}
	for _, value := range values {
		q.claims[plan.ClaimOf(field, value)] = struct{}{}
		q.spellings = append(q.spellings, convert.Spellings(value)...)
	}
	return survey.Holders, r.findHolders(ctx, survey, q)
}
