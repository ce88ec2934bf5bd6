package practice

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"io"
	"net/http"
	"strings"
	"time"
	"unicode/utf8"

	"nesso/engine/practice/internal/refuse"
	"nesso/engine/practice/internal/table"
	"nesso/engine/report"
)

const (
	apiPrefix    = "/api/v1/"
	maxURLBytes  = 8177 // nginx's 8 KB buffer, less the method and the protocol
	maxBodyBytes = 50 << 20
)

// call is one request, served under the CRM's lock.
type call struct {
	*CRM
	*http.Request
	path   string // after apiPrefix
	body   []byte
	at     time.Time
	user   table.Record
	rights rights
}

// noBody is the result of a 200 that says nothing, not even null.
type noBody struct{}

// ServeHTTP answers one request.
func (c *CRM) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	now := c.now()
	w.Header().Set("Date", now.UTC().Format(http.TimeFormat))
	w.Header().Set("X-Nesso-Practice", "1")
	path, isAPI := strings.CutPrefix(r.URL.Path, apiPrefix)
	switch {
	case len(r.URL.RequestURI()) > maxURLBytes:
		writePage(w, http.StatusRequestURITooLong)
	case r.URL.Path == "/":
		writePage(w, http.StatusOK)
	case !isAPI:
		writePage(w, http.StatusNotFound)
	default:
		c.serveAPI(w, &call{CRM: c, Request: r, path: path, at: now})
	}
}

func (c *CRM) serveAPI(w http.ResponseWriter, k *call) {
	if k.Body != nil {
		var err error
		if k.body, err = io.ReadAll(http.MaxBytesReader(w, k.Body, maxBodyBytes)); err != nil {
			writePage(w, http.StatusRequestEntityTooLarge)
			return
		}
	}
	text, err := k.answer()
	if c.saver != nil && k.user != nil && k.Method != http.MethodGet { // even a refusal can leave a change
		c.saver.changed()
	}
	if err != nil {
		writeRefusal(w, err)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(text) // a client that has gone cannot be told
}

func (k *call) answer() ([]byte, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if err := k.authenticate(); err != nil {
		return nil, err
	}
	result, err := k.route()
	if _, silent := result.(noBody); silent || err != nil {
		return nil, err
	}
	return json.Marshal(result)
}

func writeRefusal(w http.ResponseWriter, err error) {
	refusal, ok := errors.AsType[*refuse.Refusal](err)
	if !ok {
		refusal = refuse.Crash()
	}
	if refusal.Reason != "" {
		w.Header().Set("X-Status-Reason", refusal.Reason)
	}
	if refusal == errNoCredentials {
		w.Header().Set("WWW-Authenticate", `Basic realm=""`)
	}
	// Espo types its errors as pages even when they are JSON.
	w.Header().Set("Content-Type", "text/html; charset=UTF-8")
	w.WriteHeader(refusal.Status)
	if text, err := json.Marshal(refusal.Body); err == nil && refusal.Body != nil {
		_, _ = w.Write(text) // a client that has gone cannot be told
	}
}

func writePage(w http.ResponseWriter, status int) {
	notice := report.Say("practice.page")
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	fmt.Fprintf(w, "<!doctype html>\n<title>Nesso</title>\n<p lang=\"it\">%s</p>\n<p lang=\"en\">%s</p>\n",
		html.EscapeString(notice.In(report.Italian)), html.EscapeString(notice.In(report.English)))
}

// decode leaves into as it is when the request does not say that it carries JSON.
func (k *call) decode(into any) error {
	if !strings.HasPrefix(strings.ToLower(k.Header.Get("Content-Type")), "application/json") || len(bytes.TrimSpace(k.body)) == 0 {
		return nil
	}
	if !utf8.Valid(k.body) || !json.Valid(k.body) {
		return refuse.Crash()
	}
	if json.Unmarshal(k.body, into) != nil {
		return refuse.Bare(http.StatusBadRequest)
	}
	return nil
}

func (k *call) object() (table.Record, error) {
	var object table.Record
	err := k.decode(&object)
	return object, err
}

func (k *call) flag(header string) bool { return strings.EqualFold(k.Header.Get(header), "true") }
