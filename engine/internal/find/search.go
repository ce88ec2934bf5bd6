package find

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"nesso/engine/internal/crm"
	"nesso/engine/internal/espo"
	"nesso/engine/internal/store"
	"nesso/engine/internal/work"
	"nesso/engine/report"
	"nesso/engine/rule"
)

const (
	mostMatches = 50
	// mostLookedAt bounds each of the places that are searched, so that a common word stays quick.
	mostLookedAt = 200
	// espoWait is how long Espo gets to answer, before what the data folder knows has to do.
	espoWait = 10 * time.Second
)

// Search looks in some integrations for a name, a code or a VAT number: in Espo, among the rejected rows, and in
// the history, which also has the name that a customer had before.
func Search(ctx context.Context, jobs []*work.Job, text string) (found report.Found, err error) {
	q := parse(text)
	if q.whole == "" {
		return found, nil
	}
	var silence error
	for _, j := range jobs {
		s := &search{job: j, query: q, matches: map[string]*report.Match{}}
		if s.aliases, err = j.Store.Aliases(ctx, j.Scope.ID); err != nil {
			return found, err
		}
		if err := s.inKeysAndHistory(ctx, false); err != nil {
			return found, err
		}
		if silence == nil {
			silence = s.inEspo(ctx)
		}
		if silence != nil {
			err = cmp.Or(ctx.Err(), s.inKeysAndHistory(ctx, true))
		}
		if err := cmp.Or(err, s.inRejects(ctx)); err != nil {
			return found, err
		}
		for _, match := range s.matches {
			found.Matches = append(found.Matches, *match)
		}
		found.More = found.More || s.more
	}
	if silence != nil {
		found.Notes = append(found.Notes, report.Say("find.without_espo").Because(report.Explain(silence)))
	}
	slices.SortStableFunc(found.Matches, func(a, b report.Match) int {
		return cmp.Or(rank(q, a)-rank(q, b), strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)), strings.Compare(a.Key, b.Key))
	})
	if len(found.Matches) > mostMatches {
		found.Matches, found.More = found.Matches[:mostMatches], true
	}
	return found, nil
}

func rank(q query, m report.Match) int {
	switch {
	case q.is(m.Key):
		return 0
	case m.Exact:
		return 1
	case m.Rejected != nil:
		return 2
	}
	return 3
}

// search is the work on one integration.
type search struct {
	job *work.Job
	query
	matches map[string]*report.Match
	aliases []report.Alias
	more    bool
}

// add keeps what an earlier place has told of a key.
func (s *search) add(key, name, vat string) *report.Match {
	main := standsFor(s.aliases, key)
	if s.matches[main] == nil {
		s.matches[main] = &report.Match{Integration: s.job.Integration.ID, Key: main}
	}
	m := s.matches[main]
	m.Name, m.VAT = cmp.Or(m.Name, name), cmp.Or(m.VAT, vat)
	m.Exact = m.Exact || s.is(key) || s.is(name) || s.isVAT(vat)
	return m
}

func isTaxCode(field string) bool {
	return slices.Contains([]string{crm.VATField, crm.FiscalCodeField}, rule.BareField(field))
}

// inKeysAndHistory looks at the written values too when Espo cannot be asked for them.
func (s *search) inKeysAndHistory(ctx context.Context, inValues bool) error {
	db, scope := s.job.Store, s.job.Scope.ID
	keys, err := db.KeysLike(ctx, scope, s.sieve(), mostLookedAt)
	if err != nil {
		return err
	}
	for _, key := range keys {
		if s.fits(key) {
			s.add(key, "", "")
		}
	}
	sieve, added := s.sieve(), 0
	if inValues && s.vat != "" {
		sieve = s.vat
	}
	err = db.EachWriteLike(ctx, scope, sieve, inValues, func(w store.Write) bool {
		fits, vat := s.fits(w.Name), ""
		for _, change := range w.Changes {
			if change.Field == "name" && s.fits(string(change.New)) {
				fits, w.Name = true, string(change.New)
			} else if isTaxCode(change.Field) && s.fitsVAT(string(change.New)) {
				fits, vat = true, string(change.New)
			}
		}
		if fits {
			if s.matches[w.Identity] == nil {
				added++
			}
			s.add(w.Identity, w.Name, vat)
		}
		return added < mostLookedAt
	})
	s.more = s.more || added == mostLookedAt
	if err != nil || !inValues {
		return err
	}
	for key, match := range s.matches {
		writes, err := db.KeyWrites(ctx, scope, key)
		if err != nil {
			return err
		}
		match.Name = lastName(writes)
	}
	return nil
}

// inEspo adds the records that fit, and gives those found so far the names that they have today.
func (s *search) inEspo(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, espoWait)
	defer cancel()
	j := s.job
	if err := j.Glance(ctx); err != nil {
		return slow(ctx, err)
	}
	entity, keyField := j.Reader.Entity, j.Reader.Entity.KeyField()
	selected := []string{"name", keyField}
	either := []espo.Filter{espo.Equals(keyField, j.Reader.Prefix+strings.Join(s.typed, " "))}
	if entity.Fields["name"] != nil {
		var all []espo.Filter
		for _, word := range s.telling() {
			all = append(all, espo.Contains("name", word))
		}
		either = append(either, espo.And(all...))
	}
	var taxCodes []string
	for _, name := range []string{entity.Own(crm.VATField), entity.Own(crm.FiscalCodeField)} {
		if entity.Fields[name] != nil {
			if taxCodes = append(taxCodes, name); s.vat != "" {
				either = append(either, espo.Contains(name, strings.ToUpper(s.vat)))
			}
		}
	}
	selected = append(selected, taxCodes...)
	page, more, err := j.Reader.Espo.Page(ctx, entity.Name, "id",
		espo.Query{Select: selected, Where: []espo.Filter{espo.StartsWith(keyField, j.Reader.Prefix), espo.Or(either...)}})
	if err != nil {
		return slow(ctx, err)
	}
	known, err := j.Reader.ByKey(ctx, slices.Sorted(maps.Keys(s.matches)), selected)
	if err != nil {
		return slow(ctx, err)
	}
	s.more = s.more || more
	for _, records := range known {
		page = append(page, records...)
	}
	return s.addRecords(ctx, page, taxCodes)
}

func (s *search) addRecords(ctx context.Context, records []crm.Record, taxCodes []string) error {
	j := s.job
	keys := make([]string, len(records))
	for i, rec := range records {
		keys[i] = strings.TrimPrefix(rec.Text(j.Reader.Entity.KeyField()), j.Reader.Prefix)
	}
	memories, err := j.Store.Memories(ctx, j.Scope.ID, keys)
	for i, rec := range records {
		key, name, vat := keys[i], rec.Text("name"), ""
		for _, field := range taxCodes {
			if vat == "" || s.fitsVAT(rec.Text(field)) && !s.fitsVAT(vat) {
				vat = rec.Text(field)
			}
		}
		// An integration that borrows its keys has a say only in the records that it has met.
		ours := j.Integration.KeyOf == "" || memories[key].RecordID != ""
		if s.matches[key] != nil || ours && (s.fits(name) || s.is(key) || s.fitsVAT(vat)) {
			m := s.add(key, name, vat)
			m.Name, m.VAT, m.RecordID = name, vat, rec.ID()
		}
	}
	return err
}

// slow gives a sentence to the end of espoWait.
func slow(ctx context.Context, err error) error {
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return report.Say("find.espo_slow")
	}
	return err
}

// inRejects adds the rejected rows that fit, and tells which of those found so far are rejected.
func (s *search) inRejects(ctx context.Context) error {
	rejects, err := s.job.Store.Rejects(ctx, s.job.Scope.ID)
	for _, reject := range rejects {
		if reject.Level != report.RowLevel || reject.Key == "" {
			continue
		}
		name, taxCodes := cellsOf(s.job, reject)
		vat := cmp.Or(taxCodes...)
		if i := slices.IndexFunc(taxCodes, s.fitsVAT); i >= 0 {
			vat = taxCodes[i]
		}
		// The cells of a damaged row may be under any column.
		damaged := reject.Row.Cells == nil && slices.ContainsFunc(reject.Cells, func(cell string) bool { return s.fits(cell) || s.fitsVAT(cell) })
		if s.matches[reject.Key] != nil || damaged || s.fits(reject.Key) || s.fits(name) || s.fitsVAT(vat) {
			s.add(reject.Key, name, vat).Rejected = new(whyRejected(reject))
		}
	}
	return err
}

// cellsOf gives the name and the tax codes in a rejected row.
func cellsOf(j *work.Job, reject store.Reject) (name string, taxCodes []string) {
	parts := map[string]string{}
	for _, row := range j.Integration.Mapping {
		isName := row.Field == "name" || row.Field == "firstName" || row.Field == "lastName"
		if !isName && !isTaxCode(row.Field) {
			continue
		}
		var texts []string
		for _, cell := range reject.CellsFor(row.Columns()) {
			texts = append(texts, cell.Text)
		}
		if text := strings.TrimSpace(strings.Join(texts, " ")); isName {
			parts[row.Field] = text
		} else {
			taxCodes = append(taxCodes, text)
		}
	}
	return strings.TrimSpace(cmp.Or(parts["name"], parts["firstName"]+" "+parts["lastName"])), taxCodes
}

// lastName gives the name that a key's record had after the newest of its writes.
func lastName(writes []store.Write) string {
	if len(writes) == 0 {
		return ""
	}
	for _, change := range writes[0].Changes {
		if change.Field == "name" {
			return string(change.New)
		}
	}
	return writes[0].Name
}
