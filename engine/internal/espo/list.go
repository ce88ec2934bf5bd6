package espo

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"slices"

	"golang.org/x/sync/errgroup"

	"nesso/engine/internal/crm"
)

const (
	defaultPageSize = 200
	largestPageSize = 500
	// longestURL leaves room under the 8 KB at which nginx and Apache answer 414.
	longestURL = 7400
	// moreFollow is a list's total under X-No-Total when this page is not the last.
	moreFollow = -1
)

// Query picks records and their attributes. With no Select, all of a list's attributes come. Texts come whole.
type Query struct {
	Select []string
	Where  []Filter
}

// And gives the query with more conditions.
func (q Query) And(filters ...Filter) Query {
	q.Where = slices.Concat(q.Where, filters)
	return q
}

type searchParams struct {
	Select  []string `json:"select,omitempty"`
	Where   []Filter `json:"where,omitempty"`
	OrderBy string   `json:"orderBy,omitempty"`
	Order   string   `json:"order,omitempty"`
	MaxSize int      `json:"maxSize"`
	Offset  int      `json:"offset,omitempty"`
}

func (p searchParams) encode() string { return "searchParams=" + escapedJSON(p) }

func escapedJSON[T searchParams | string](value T) string {
	// Filters hold only texts and other filters, which cannot fail to encode.
	raw, _ := json.Marshal(value)
	return url.QueryEscape(string(raw))
}

type listAnswer struct {
	Total *int
	List  []crm.Record
}

func (a *listAnswer) fromEspo() bool {
	return a.Total != nil && a.List != nil && !slices.ContainsFunc(a.List, func(r crm.Record) bool { return !r.Has("id") })
}

// Count gives the number of matches.
func (c *Client) Count(ctx context.Context, entity string, where ...Filter) (int, error) {
	var got listAnswer
	req := request{method: http.MethodGet, path: url.PathEscape(entity), query: searchParams{Where: where}.encode()}
	if err := c.do(ctx, req, &got); err != nil {
		return 0, err
	}
	return *got.Total, nil
}

// Page gives the first matches in rising order of one attribute, with ties by id, and whether more follow.
func (c *Client) Page(ctx context.Context, entity, orderBy string, q Query) (page []crm.Record, more bool, err error) {
	return c.list(ctx, url.PathEscape(entity), searchParams{Select: q.Select, Where: q.Where, OrderBy: orderBy})
}

// Last gives the match with the highest value of one attribute, or nil.
func (c *Client) Last(ctx context.Context, entity, orderBy string, q Query) (crm.Record, error) {
	page, _, err := c.list(ctx, url.PathEscape(entity), searchParams{Select: q.Select, Where: q.Where, OrderBy: orderBy, Order: "desc"})
	if len(page) == 0 {
		return nil, err
	}
	return page[0], err
}

func (c *Client) list(ctx context.Context, path string, params searchParams) (page []crm.Record, more bool, err error) {
	params.Order, params.MaxSize = cmp.Or(params.Order, "asc"), int(c.pageSize.Load())
	req := request{method: http.MethodGet, path: path, query: params.encode(), header: http.Header{"X-No-Total": {"true"}}}
	var got listAnswer
	if err := c.do(ctx, req, &got); err != nil {
		return nil, false, err
	}
	if len(params.Select) > 0 {
		if found, err := c.completeTexts(ctx, path, got.List); err != nil {
			return nil, false, err
		} else if !found {
			return c.list(ctx, path, params)
		}
	}
	// A proxy may drop the header, and then the total is a real one.
	more = *got.Total == moreFollow || *got.Total > params.Offset+len(got.List)
	return got.List, more && len(got.List) > 0, nil
}

// Each hands over every match once, a page at a time and never an empty one.
// An error from page stops it and is returned unchanged.
func (c *Client) Each(ctx context.Context, entity string, q Query, page func([]crm.Record) error) error {
	low, more, err := c.Page(ctx, entity, "id", q)
	var high []crm.Record
	for last := ""; err == nil && len(low)+len(high) > 0; {
		if len(low) > 0 && lastID(low) == last {
			// Something on the way ignores the query, and would give this page for ever.
			return c.notEspo(http.StatusOK)
		}
		if err := page(slices.Concat(low, high)); err != nil || !more {
			return err
		}
		last = lastID(low)
		unread := q.And(After("id", last))
		if len(high) > 0 {
			unread = unread.And(Below("id", lastID(high)))
		}
		low, high, more, err = c.bothEnds(ctx, entity, unread)
	}
	return err
}

func lastID(page []crm.Record) string { return page[len(page)-1].ID() }

// bothEnds reads the lowest and the highest ids together, since a page can be asked for only by the id
// before it. No record is in both, and more says whether others lie between them.
func (c *Client) bothEnds(ctx context.Context, entity string, q Query) (low, high []crm.Record, more bool, err error) {
	group, ctx := errgroup.WithContext(ctx)
	var moreAbove, moreBelow bool
	group.Go(func() (err error) {
		low, moreAbove, err = c.Page(ctx, entity, "id", q)
		return err
	})
	group.Go(func() (err error) {
		high, moreBelow, err = c.list(ctx, url.PathEscape(entity), searchParams{Select: q.Select, Where: q.Where, OrderBy: "id", Order: "desc"})
		return err
	})
	if err := group.Wait(); err != nil {
		return nil, nil, false, err
	}
	inLow := make(map[string]bool, len(low))
	for _, record := range low {
		inLow[record.ID()] = true
	}
	read := len(high)
	high = slices.DeleteFunc(high, func(r crm.Record) bool { return inLow[r.ID()] })
	return low, high, moreAbove && moreBelow && len(high) == read, nil
}

// In gives, once each, the records whose attribute is one of values. Espo may match loosely, so the
// caller compares exactly.
func (c *Client) In(ctx context.Context, entity, attribute string, values []string, q Query) ([]crm.Record, error) {
	batches := c.batches(attribute, values, q)
	found := make([][]crm.Record, len(batches))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(c.Parallel())
	for i, batch := range batches {
		group.Go(func() (err error) {
			found[i], err = c.inBatch(ctx, entity, attribute, batch, q)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Concat(found...), func(r crm.Record) bool {
		id := r.ID()
		repeated := seen[id]
		seen[id] = true
		return repeated
	}), nil
}

// batches splits the distinct values so that each batch fits in a URL, and its matches usually in a page.
func (c *Client) batches(attribute string, values []string, q Query) [][]string {
	empty := searchParams{Select: q.Select, Where: q.And(OneOf(attribute)).Where}
	room, pageSize := longestURL-len(c.URL())-len(empty.encode()), int(c.pageSize.Load())
	var batches [][]string
	used := 0
	for _, value := range slices.Compact(slices.Sorted(slices.Values(values))) {
		size := len(escapedJSON(value)) + len("%2C")
		if len(batches) == 0 || used+size > room || len(batches[len(batches)-1]) == pageSize {
			batches, used = append(batches, nil), 0
		}
		batches[len(batches)-1] = append(batches[len(batches)-1], value)
		used += size
	}
	return batches
}

// inBatch halves a batch that a stricter web server finds too long.
func (c *Client) inBatch(ctx context.Context, entity, attribute string, values []string, q Query) ([]crm.Record, error) {
	var found []crm.Record
	err := c.Each(ctx, entity, q.And(OneOf(attribute, values...)), func(page []crm.Record) error {
		found = append(found, page...)
		return nil
	})
	if e, ok := errors.AsType[*Error](err); !ok || e.Status != http.StatusRequestURITooLong || len(values) == 1 {
		return found, err
	}
	first, err := c.inBatch(ctx, entity, attribute, values[:len(values)/2], q)
	if err != nil {
		return nil, err
	}
	second, err := c.inBatch(ctx, entity, attribute, values[len(values)/2:], q)
	return append(first, second...), err
}
