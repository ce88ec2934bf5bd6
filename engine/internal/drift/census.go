package drift

import (
	"context"
	"slices"
	"strings"

	"nesso/engine/internal/crm"
	"nesso/engine/internal/espo"
	"nesso/engine/internal/store"
	"nesso/engine/internal/work"
)

// census knows which keyed records Espo should have: those of the memory, give or take the known mismatches.
type census struct {
	job        *work.Job
	remembered int
	mismatches map[store.Keyed]store.Mismatch
	// news are the mismatches that have begun or ended, and doubted gets their keys.
	news    []store.Mismatch
	doubted map[string]bool
	// strangers are the records whose key the memory has never heard of, and twins the keys that it knows
	// on another record.
	strangers []store.Keyed
	twins     []string
	newlyGone bool
}

func newCensus(ctx context.Context, j *work.Job, doubted map[string]bool) (c *census, err error) {
	c = &census{job: j, mismatches: map[store.Keyed]store.Mismatch{}, doubted: doubted}
	if c.remembered, err = j.Store.CountKeyed(ctx, j.Scope.ID); err != nil {
		return nil, err
	}
	noted, err := j.Store.Mismatches(ctx, j.Scope.ID)
	for _, m := range noted {
		if m.InEspo == m.InMemory {
			c.news = append(c.news, m)
		} else {
			c.mismatches[m.Keyed] = m
		}
	}
	return c, err
}

// note takes what is now known of one record, and says whether it is news.
func (c *census) note(m store.Mismatch) bool {
	_, was := c.mismatches[m.Keyed]
	if was == (m.InEspo != m.InMemory) {
		return false
	}
	if delete(c.mismatches, m.Keyed); !was {
		c.mismatches[m.Keyed] = m
	}
	c.news, c.doubted[m.Identity] = append(c.news, m), true
	return true
}

// found notes records that Espo has.
func (c *census) found(ctx context.Context, records []crm.Record) error {
	var identities []string
	for _, rec := range records {
		identities = append(identities, keyedOf(c.job, rec).Identity)
	}
	memories, err := c.job.Store.Memories(ctx, c.job.Scope.ID, identities)
	for _, rec := range records {
		keyed := keyedOf(c.job, rec)
		memory, known := memories[keyed.Identity]
		switch news := c.note(store.Mismatch{Keyed: keyed, InEspo: true, InMemory: memory.RecordID == keyed.RecordID}); {
		case !news || keyed.Identity == "" || memory.RecordID == keyed.RecordID:
		case known:
			c.twins = append(c.twins, keyed.Identity)
		default:
			c.strangers = append(c.strangers, keyed)
		}
	}
	return err
}

// reconcile takes one count when nothing is amiss. A record that has gained a key was saved, and so has been
// found before: it cannot make up for one that is gone.
func (c *census) reconcile(ctx context.Context) error {
	expected := c.remembered
	for _, m := range c.mismatches {
		if m.InEspo {
			expected++
		} else {
			expected--
		}
	}
	count, err := c.count(ctx, idRange{})
	if err != nil || count == expected {
		return err
	}
	all, err := c.job.Store.AllKeyed(ctx, c.job.Scope.ID)
	if err != nil {
		return err
	}
	all = slices.DeleteFunc(all, func(keyed store.Keyed) bool { return c.mismatches[keyed].InMemory })
	for keyed, m := range c.mismatches {
		if m.InEspo {
			all = append(all, keyed)
		}
	}
	slices.SortFunc(all, func(a, b store.Keyed) int { return strings.Compare(a.RecordID, b.RecordID) })
	return c.search(ctx, idRange{}, all, count)
}

// idRange runs from one id to just before another. An empty id leaves that end open.
type idRange struct{ from, before string }

func (c *census) within(r idRange) espo.Query {
	query := keyedRecords(c.job)
	if r.from != "" {
		query = query.And(espo.AtLeast("id", r.from))
	}
	if r.before != "" {
		query = query.And(espo.Below("id", r.before))
	}
	return query
}

func (c *census) count(ctx context.Context, r idRange) (int, error) {
	return c.job.Reader.Espo.Count(ctx, c.job.Reader.Entity.Name, c.within(r).Where...)
}

// search halves a range whose count is wrong until it fits in a page, so one record in 100,000 costs ten calls.
func (c *census) search(ctx context.Context, r idRange, expected []store.Keyed, count int) error {
	if count == len(expected) {
		return nil
	}
	if min(count, len(expected)) <= work.BatchSize {
		return c.read(ctx, r, expected)
	}
	half := len(expected) / 2
	low, high := idRange{r.from, expected[half].RecordID}, idRange{expected[half].RecordID, r.before}
	inLow, err := c.count(ctx, low)
	if err == nil {
		err = c.search(ctx, low, expected[:half], inLow)
	}
	if err != nil {
		return err
	}
	return c.search(ctx, high, expected[half:], count-inLow)
}

func (c *census) read(ctx context.Context, r idRange, expected []store.Keyed) error {
	there := map[store.Keyed]bool{}
	err := c.job.Reader.Espo.Each(ctx, c.job.Reader.Entity.Name, c.within(r), func(page []crm.Record) error {
		for _, rec := range page {
			there[keyedOf(c.job, rec)] = true
		}
		return c.found(ctx, page)
	})
	for _, keyed := range expected {
		if err == nil && !there[keyed] {
			inMemory := !c.mismatches[keyed].InEspo
			c.note(store.Mismatch{Keyed: keyed, InMemory: inMemory})
			c.newlyGone = c.newlyGone || inMemory
		}
	}
	return err
}

func (c *census) store(tx *store.Tx) {
	for _, m := range c.news {
		tx.NoteMismatch(c.job.Scope.ID, m)
	}
}
