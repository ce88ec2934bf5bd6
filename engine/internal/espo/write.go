package espo

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"nesso/engine/internal/crm"
	"nesso/engine/report"
)

type savedAnswer crm.Record

func (a *savedAnswer) fromEspo() bool { return crm.Record(*a).ID() != "" }

func notFound() *Error { return &Error{Kind: NotFound, Message: report.Say("espo.not_found")} }

// recordPath refuses an id that would make the path that of the whole list.
func recordPath(entity, id string) (string, error) {
	if strings.Trim(id, ".") == "" {
		return "", notFound()
	}
	return url.PathEscape(entity) + "/" + url.PathEscape(id), nil
}

// Get reads a whole record: long texts, every e-mail address and every phone number.
func (c *Client) Get(ctx context.Context, entity, id string) (crm.Record, error) {
	path, err := recordPath(entity, id)
	if err != nil {
		return nil, err
	}
	var record crm.Record
	if err := c.do(ctx, request{method: http.MethodGet, path: path}, &record); err != nil {
		return nil, err
	}
	if record.ID() == "" {
		return nil, c.notEspo(http.StatusOK)
	}
	// An administrator is shown deleted records.
	if record.Text("deleted") == "true" {
		return nil, notFound()
	}
	return record, nil
}

// Create makes a record, however like another it is.
func (c *Client) Create(ctx context.Context, entity string, patch crm.Record) (id string, err error) {
	answer, err := c.Post(ctx, entity, patch)
	return answer.ID(), err
}

// Update changes the attributes in patch. With a version other than 0, a record that has changed since
// gives Modified.
func (c *Client) Update(ctx context.Context, entity, id string, patch crm.Record, version int) error {
	_, err := c.Put(ctx, entity, id, patch, version)
	return err
}

// Post is Create with Espo's answer, which is close to the stored record but not the same.
func (c *Client) Post(ctx context.Context, entity string, patch crm.Record) (answer crm.Record, err error) {
	return c.save(ctx, request{method: http.MethodPost, path: url.PathEscape(entity), header: http.Header{}}, patch)
}

// Put is Update with Espo's answer.
func (c *Client) Put(ctx context.Context, entity, id string, patch crm.Record, version int) (answer crm.Record, err error) {
	path, err := recordPath(entity, id)
	if err != nil {
		return nil, err
	}
	req := request{method: http.MethodPut, path: path, header: http.Header{}}
	if version != 0 {
		req.header.Set("X-Version-Number", strconv.Itoa(version))
	}
	return c.save(ctx, req, patch)
}

func (c *Client) save(ctx context.Context, req request, patch crm.Record) (answer crm.Record, err error) {
	if patch == nil {
		patch = crm.Record{}
	}
	if req.body, err = json.Marshal(patch); err != nil {
		return nil, err
	}
	req.record = true
	var saved savedAnswer
	if err = c.saveRecord(ctx, req, &saved); err != nil {
		return nil, err
	}
	return crm.Record(saved), nil
}
