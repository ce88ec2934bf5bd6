// Package refuse describes the ways in which Espo says no.
package refuse

import (
	"fmt"
	"net/http"
)

// Refusal is an answer other than 200. Reason travels in X-Status-Reason; a nil Body is an empty one.
type Refusal struct {
	Status int
	Reason string
	Body   any
}

func (r *Refusal) Error() string { return fmt.Sprintf("%d %s", r.Status, r.Reason) }

// Bare is a refusal that explains nothing.
func Bare(status int) *Refusal { return &Refusal{Status: status} }

// Crash is the silent 500 of an uncaught PHP or SQL error.
func Crash() *Refusal { return Bare(http.StatusInternalServerError) }

func With(status int, format string, args ...any) *Refusal {
	return &Refusal{Status: status, Reason: fmt.Sprintf(format, args...)}
}

func BadRequest(format string, args ...any) *Refusal {
	return With(http.StatusBadRequest, format, args...)
}

func Forbidden(format string, args ...any) *Refusal {
	return With(http.StatusForbidden, format, args...)
}

func NotFound(format string, args ...any) *Refusal { return With(http.StatusNotFound, format, args...) }

func Conflict(format string, args ...any) *Refusal { return With(http.StatusConflict, format, args...) }

// Labelled adds the body from which Espo's own pages would build a sentence.
func (r *Refusal) Labelled(label, scope string, data map[string]string) *Refusal {
	translation := map[string]any{"label": label, "scope": nil, "data": data}
	if scope != "" {
		translation["scope"] = scope
	}
	return r.Saying(map[string]any{"messageTranslation": translation})
}

func (r *Refusal) Saying(body any) *Refusal {
	r.Body = body
	return r
}
