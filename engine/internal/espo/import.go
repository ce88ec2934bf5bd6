package espo

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"

	"nesso/engine/internal/crm"
)

// ImportAction says what an import does with a row.
type ImportAction string

// The actions of an import.
const (
	ImportCreate          ImportAction = "create"
	ImportUpdate          ImportAction = "update"
	ImportCreateAndUpdate ImportAction = "createAndUpdate"
)

// Import describes an uploaded CSV: commas, double quotes and no header row. Dates are YYYY-MM-DD,
// times HH:mm:ss in UTC, and the decimal mark is a point.
type Import struct {
	Entity       string `json:"entityType"`
	AttachmentID string `json:"attachmentId"`
	// Attributes has one for each column; "" leaves a column out.
	Attributes []string     `json:"attributeList"`
	Action     ImportAction `json:"action"`
	// UpdateBy has the indexes of the columns that find a row's record.
	UpdateBy []int `json:"updateBy,omitempty"`
}

// ImportResult has no count of failures.
type ImportResult struct {
	ID      string `json:"id"`
	Created int    `json:"countCreated"`
	Updated int    `json:"countUpdated"`
}

func (r *ImportResult) fromEspo() bool { return r.ID != "" }

// ImportRecord is what an import leaves in Espo until it is deleted.
type ImportRecord struct {
	ID, AttachmentID string
	Running          bool
}

type uploadAnswer struct{ AttachmentID string }

func (a *uploadAnswer) fromEspo() bool { return a.AttachmentID != "" }

// StartUpload makes an empty attachment for a CSV of some size. If no import comes of it, DeleteUpload removes it.
// Espo wants to know the field that it is meant for, and fails on the Import's own, so it is given a post's.
// Until a post takes it, which none does, only the API user and administrators can read it.
func (c *Client) StartUpload(ctx context.Context, size int) (attachmentID string, err error) {
	body := map[string]any{
		"name": "nesso-import.csv", "type": "text/csv", "parentType": "Note", "field": "attachments", "isBeingUploaded": true, "size": size,
	}
	var got savedAnswer
	err = c.Call(ctx, http.MethodPost, "Attachment", body, &got)
	return crm.Record(got).ID(), err
}

// FillUpload gives that attachment its content.
func (c *Client) FillUpload(ctx context.Context, attachmentID string, csv []byte) error {
	return c.do(ctx, request{
		method: http.MethodPost, path: "Attachment/chunk/" + url.PathEscape(attachmentID), header: http.Header{"Content-Type": {"text/plain"}},
		body: base64.StdEncoding.AppendEncode([]byte("data:text/csv;base64,"), csv),
	}, nil)
}

// UploadImport stores a CSV in one request. If the answer is lost, the API user has no way to find the file.
func (c *Client) UploadImport(ctx context.Context, csv []byte) (attachmentID string, err error) {
	req := request{method: http.MethodPost, path: "Import/file", body: csv, header: http.Header{"Content-Type": {"text/csv"}}}
	var got uploadAnswer
	err = c.do(ctx, req, &got)
	return got.AttachmentID, err
}

// RunImport writes the rows before it answers. It is not silent, so modifiedAt moves.
func (c *Client) RunImport(ctx context.Context, job Import) (ImportResult, error) {
	body := struct {
		Import
		Delimiter             string `json:"delimiter"`
		TextQualifier         string `json:"textQualifier"`
		DateFormat            string `json:"dateFormat"`
		TimeFormat            string `json:"timeFormat"`
		Timezone              string `json:"timezone"`
		DecimalMark           string `json:"decimalMark"`
		HeaderRow             bool   `json:"headerRow"`
		SilentMode            bool   `json:"silentMode"`
		SkipDuplicateChecking bool   `json:"skipDuplicateChecking"`
	}{
		Import: job, Delimiter: ",", TextQualifier: `"`, DateFormat: "YYYY-MM-DD", TimeFormat: "HH:mm:ss",
		Timezone: "UTC", DecimalMark: ".", SkipDuplicateChecking: true,
	}
	encoded, err := json.Marshal(body)
	if err != nil {
		return ImportResult{}, err
	}
	unlessStarted := func(busy error) error {
		imports, err := c.Imports(ctx)
		if err != nil || slices.ContainsFunc(imports, func(r ImportRecord) bool { return r.AttachmentID == job.AttachmentID }) {
			return busy
		}
		return nil
	}
	var result ImportResult
	err = c.do(ctx, request{method: http.MethodPost, path: "Import", body: encoded, slow: true, beforeRepeat: unlessStarted}, &result)
	return result, err
}

// Imports gives the imports of the client's own user.
func (c *Client) Imports(ctx context.Context) ([]ImportRecord, error) {
	var imports []ImportRecord
	for {
		page, more, err := c.list(ctx, "Import", searchParams{Select: []string{"fileId", "status"}, OrderBy: "createdAt", Offset: len(imports)})
		for _, record := range page {
			imports = append(imports, ImportRecord{record.ID(), record.Text("fileId"), record.Text("status") == "In Process"})
		}
		if err != nil || !more {
			return imports, err
		}
	}
}

// DeleteImport removes an import's record and its CSV, and keeps what it wrote. One that is gone
// already is no error. Like every write it passes the gate, which WithGate(ctx, nil) lifts.
func (c *Client) DeleteImport(ctx context.Context, importID string) error {
	return c.discard(ctx, "Import", importID)
}

// DeleteUpload removes a CSV that no import took over. One that is gone already is no error.
func (c *Client) DeleteUpload(ctx context.Context, attachmentID string) error {
	return c.discard(ctx, "Attachment", attachmentID)
}

func (c *Client) discard(ctx context.Context, entity, id string) error {
	path, err := recordPath(entity, id)
	if err == nil {
		err = c.do(ctx, request{method: http.MethodDelete, path: path}, nil)
	}
	if KindOf(err) == NotFound {
		return nil
	}
	return err
}
