package lookup

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"nesso/engine/internal/convert"
	"nesso/engine/internal/crm"
	"nesso/engine/internal/espo"
	"nesso/engine/internal/plan"
	"nesso/engine/internal/source"
	"nesso/engine/report"
)

// linkTexts holds, for each link target, the texts to look up.
type linkTexts map[int]map[linkText]struct{}

// longestName, in bytes, keeps a long list from being asked for as one name, which would not fit in a URL.
const longestName = 500

// linkText is a name or a code, and for a code the target's EarlierCode.
type linkText struct{ text, earlier string }

func (l linkTexts) note(mapping *convert.Mapping, cells []source.Cell, value func(int) convert.Value) {
	for target, texts := range l {
		if text := string(value(target)); text != "" {
			mapping.Targets[target].Link.Split(text, func(piece string) bool {
				if len(piece) <= longestName {
					texts[linkText{text: piece}] = struct{}{}
				}
				return false
			})
			if len(text) <= longestName || !mapping.Targets[target].Link.Several {
				texts[linkText{text, mapping.Targets[target].EarlierCode(cells)}] = struct{}{}
			}
		}
	}
}

func (r Reader) findLinks(ctx context.Context, survey *plan.Survey, mapping *convert.Mapping, links linkTexts) (err error) {
	for i, set := range links {
		target, texts := mapping.Targets[i], slices.Collect(maps.Keys(set))
		switch {
		case len(texts) == 0:
		case target.Link.KeyPrefix != "":
			survey.Links[target.Name()], err = r.linkedByKey(ctx, target.Link, texts)
		default:
			survey.Links[target.Name()], err = r.linkedByName(ctx, target.Link, texts)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// linkedByKey asks for a code's odd spellings only when it finds no record as it is.
func (r Reader) linkedByKey(ctx context.Context, link *convert.Link, texts []linkText) (plan.Linked, error) {
	lender := Reader{Espo: r.Espo, Entity: r.Schema.Lent(link.Entity, strings.TrimSuffix(link.KeyPrefix, ":")), Prefix: link.KeyPrefix, AllAliases: r.AllAliases}
	linked := plan.Linked{Records: map[string][]report.Record{}}
	ask := func(spellings func(linkText) []string) error {
		var codes []string
		for _, t := range texts {
			codes = append(codes, spellings(t)...)
		}
		found, err := lender.byCodeOrAlias(ctx, codes)
		for code, records := range found {
			linked.Records[code] = plan.Pointers(records, lender.keyField())
		}
		linked.Codes = plan.StoredKeysOf(1, slices.Collect(maps.Keys(linked.Records)))
		return err
	}
	if err := ask(func(t linkText) []string { return withoutEmpty(t.text, t.earlier) }); err != nil {
		return linked, err
	}
	texts = slices.DeleteFunc(texts, func(t linkText) bool { return len(linked.Find(t.text, t.earlier)) > 0 })
	err := ask(func(t linkText) []string { return plan.OddSpellings(t.text) })
	return linked, err
}

// byCodeOrAlias is ByKey, with the record that each alias stands for.
func (r Reader) byCodeOrAlias(ctx context.Context, codes []string) (map[string][]crm.Record, error) {
	aliases, asked := r.Aliases(), make([]string, len(codes))
	for i, code := range codes {
		asked[i] = cmp.Or(aliases[code], code)
	}
	found, err := r.ByKey(ctx, slices.Compact(slices.Sorted(slices.Values(asked))), []string{"name", r.keyField()})
	for _, code := range codes {
		if target, isAlias := aliases[code]; isAlias && found[target] != nil {
			found[code] = found[target]
		}
	}
	return found, err
}

func withoutEmpty(texts ...string) []string {
	return slices.DeleteFunc(texts, func(text string) bool { return text == "" })
}

func (r Reader) linkedByName(ctx context.Context, link *convert.Link, texts []linkText) (plan.Linked, error) {
	var names []string
	for _, t := range texts {
		names = append(names, t.text)
	}
	slices.Sort(names)
	linked := plan.Linked{Records: map[string][]report.Record{}}
	records, err := r.named(ctx, link, names)
	if err != nil {
		return linked, err
	}
	for _, rec := range slices.DeleteFunc(records, r.Schema.Entities[link.Entity].Withdrawn) {
		pointer := report.Record{ID: rec.ID(), Name: rec.Text("name")}
		if link.Own {
			pointer.Key = rec.Text(r.keyField())
		}
		for _, attribute := range link.By {
			if key := plan.NameKey(rec.Text(attribute)); !slices.Contains(linked.Records[key], pointer) {
				linked.Records[key] = append(linked.Records[key], pointer)
			}
		}
	}
	if link.Own {
		linked.Records = onlyAsked(linked.Records, names)
	}
	unknown := slices.DeleteFunc(names, func(name string) bool { return len(linked.Find(name, "")) > 0 })
	linked.CodesOf, err = r.lenderOf(ctx, r.Schema.Entities[link.Entity], unknown)
	return linked, err
}

// onlyAsked drops the records that no row names, which a read of the whole entity brings too.
func onlyAsked(records map[string][]report.Record, names []string) map[string][]report.Record {
	asked := map[string][]report.Record{}
	for _, name := range names {
		asked[plan.NameKey(name)] = records[plan.NameKey(name)]
	}
	return asked
}

// named gives at least the records that answer to some names.
func (r Reader) named(ctx context.Context, link *convert.Link, names []string) (records []crm.Record, err error) {
	query := espo.Query{Select: slices.Concat([]string{"name"}, link.By, r.Schema.Entities[link.Entity].WithdrawnBy())}
	if link.Own {
		query.Select = append(query.Select, r.keyField())
	}
	total, err := r.Espo.Count(ctx, link.Entity)
	if err != nil {
		return nil, err
	}
	if readsAll(r.Schema.Entities[link.Entity], "name", total, len(names)) {
		err = r.Espo.Each(ctx, link.Entity, query, func(page []crm.Record) error {
			records = append(records, page...)
			return nil
		})
		return records, err
	}
	for _, attribute := range link.By {
		more, err := r.Espo.In(ctx, link.Entity, attribute, names, query)
		if err != nil {
			return nil, err
		}
		records = append(records, more...)
	}
	return records, nil
}

// lenderOf names the integration whose codes some unknown names turn out to be, if any. A few of them are enough to tell.
func (r Reader) lenderOf(ctx context.Context, entity *crm.Entity, names []string) (string, error) {
	const asked, longestCode = 10, 40
	names = slices.DeleteFunc(names, func(name string) bool { return len(name) > longestCode })
	if entity == nil || len(names) == 0 {
		return "", nil
	}
	keyFields := entity.ReadableKeyFields()
	if len(keyFields) == 0 {
		return "", nil
	}
	names = names[:min(asked, len(names))]
	var endings []espo.Filter
	for _, keyField := range keyFields {
		for _, name := range names {
			endings = append(endings, espo.EndsWith(keyField, ":"+name))
		}
	}
	page, _, err := r.Espo.Page(ctx, entity.Name, "id", espo.Query{Select: keyFields, Where: []espo.Filter{espo.Or(endings...)}})
	lender, codes := "", map[string]int{}
	for _, rec := range page {
		for _, keyField := range keyFields {
			if id, code, _ := strings.Cut(rec.Text(keyField), ":"); slices.Contains(names, code) {
				if codes[id]++; codes[id] > codes[lender] {
					lender = id
				}
			}
		}
	}
	return lender, err
}

// Ancestors gives, by id, some linked records and all those above them by a link to their own entity.
func (r Reader) Ancestors(ctx context.Context, link convert.Field, linked plan.Linked) (map[string]plan.Ancestor, error) {
	above := map[string]plan.Ancestor{}
	var ids []string
	for _, records := range linked.Records {
		for _, record := range records {
			ids = append(ids, record.ID)
		}
	}
	for len(ids) > 0 {
		records, err := r.ByID(ctx, slices.Compact(slices.Sorted(slices.Values(ids))), append(link.Attributes(), "name", r.keyField()))
		if err != nil {
			return nil, err
		}
		ids = nil
		for id, rec := range records {
			above[id] = plan.Ancestor{Record: plan.Pointers([]crm.Record{rec}, r.keyField())[0], ParentID: string(link.Stored(rec))}
			ids = append(ids, above[id].ParentID)
		}
		ids = slices.DeleteFunc(ids, func(id string) bool { return id == "" || above[id].ID != "" })
	}
	return above, nil
}
