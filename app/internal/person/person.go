// Package person stands in for someone who works in Espo's own pages: it reads and saves records under
// a user's login, so that Espo treats each save as a person's and not as Nesso's.
package person

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"time"

	"nesso/engine/report"
)

const (
	callTimeout = time.Minute
	// pageSize is the longest list that Espo gives.
	pageSize = 200
)

// Client is one user's login. It is safe for concurrent use.
type Client struct {
	api, user, password string
	http                *http.Client

	mutex    sync.Mutex
	entities map[string]entityDefs
}

// New makes no call. A nil transport is the network.
func New(address, user, password string, transport http.RoundTripper) *Client {
	return &Client{
		api: strings.TrimRight(address, "/") + "/api/v1/", user: user, password: password,
		http: &http.Client{
			Transport: transport, Timeout: callTimeout,
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
	}
}

// Record holds fields as a person reads them: a link is its record's name, and no value is "".
type Record struct {
	ID     string
	Values map[string]string
}

// List gives a page of records by name, and how many there are. search is as in Espo's search box.
func (c *Client) List(ctx context.Context, entity string, fields []string, search string, offset, limit int) ([]Record, int, error) {
	query := url.Values{"orderBy": {"name"}, "order": {"asc"}}
	if search = strings.TrimSpace(search); search != "" {
		query.Set("textFilter", "%"+search)
	}
	var records []Record
	for {
		size := max(0, min(limit-len(records), pageSize))
		query.Set("offset", strconv.Itoa(max(offset, 0)+len(records)))
		page, total, err := c.page(ctx, entity, fields, query, size)
		records = append(records, page...)
		if err != nil || len(page) < pageSize || len(records) >= limit {
			return records, total, err
		}
	}
}

// Find gives the first records whose attribute equals value, with the fields named.
func (c *Client) Find(ctx context.Context, entity, attribute, value string, fields ...string) ([]Record, error) {
	query := url.Values{"where[0][type]": {"equals"}, "where[0][attribute]": {attribute}, "where[0][value]": {value}}
	records, _, err := c.page(ctx, entity, fields, query, pageSize)
	return records, err
}

func (c *Client) page(ctx context.Context, entity string, fields []string, query url.Values, size int) ([]Record, int, error) {
	defs, err := c.defs(ctx, entity)
	if err != nil {
		return nil, 0, err
	}
	selected := []string{"id"}
	for _, field := range fields {
		selected = append(selected, defs.shownAttribute(field))
	}
	query.Set("select", strings.Join(selected, ","))
	query.Set("maxSize", strconv.Itoa(size))
	var answer struct {
		Total int
		List  []map[string]any
	}
	if err := c.Call(ctx, http.MethodGet, url.PathEscape(entity)+"?"+query.Encode(), nil, &answer); err != nil {
		return nil, 0, err
	}
	records := make([]Record, len(answer.List))
	for i, listed := range answer.List {
		records[i] = Record{ID: text(listed["id"]), Values: map[string]string{}}
		for _, field := range fields {
			records[i].Values[field] = text(listed[defs.shownAttribute(field)])
		}
	}
	return records, answer.Total, nil
}

// Create saves a new record, even one that looks like another, and gives its id.
func (c *Client) Create(ctx context.Context, entity string, values map[string]string) (string, error) {
	body, err := c.attributes(ctx, entity, values)
	if err != nil {
		return "", err
	}
	var created struct{ ID string }
	err = c.Call(ctx, http.MethodPost, url.PathEscape(entity), body, &created)
	return created.ID, err
}

// Edit saves some fields of a record. "" clears one, and a link takes the name of its record.
func (c *Client) Edit(ctx context.Context, entity, id string, values map[string]string) error {
	body, err := c.attributes(ctx, entity, values)
	if err != nil {
		return err
	}
	return c.Call(ctx, http.MethodPut, url.PathEscape(entity)+"/"+url.PathEscape(id), body, nil)
}

// Call sends any request below /api/v1/. body and answer are JSON, and either may be nil.
func (c *Client) Call(ctx context.Context, method, path string, body, answer any) error {
	var data bytes.Buffer
	if body != nil {
		if err := json.NewEncoder(&data).Encode(body); err != nil {
			return err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, c.api+path, &data)
	if err != nil {
		return err
	}
	request.SetBasicAuth(c.user, c.password)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("X-Skip-Duplicate-Check", "true")
	response, err := c.http.Do(request)
	if err != nil {
		return report.Say("app.person_unreachable").Because(err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return refusal(response)
	}
	if answer == nil {
		return nil
	}
	decoder := json.NewDecoder(response.Body)
	decoder.UseNumber()
	return decoder.Decode(answer)
}

func refusal(response *http.Response) error {
	var answer struct {
		MessageTranslation struct{ Data struct{ Field, Type string } }
	}
	_ = json.NewDecoder(response.Body).Decode(&answer) // most refusals have no body
	switch about := answer.MessageTranslation.Data; {
	case about.Type == "required":
		return report.Say("app.person_required").With("field", about.Field)
	case about.Field != "":
		return report.Say("app.person_bad_value").With("field", about.Field)
	}
	return report.Say("app.person_refused").With("reason", cmp.Or(response.Header.Get("X-Status-Reason"), response.Status))
}
