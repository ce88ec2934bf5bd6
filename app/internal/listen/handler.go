package listen

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	"golang.org/x/time/rate"

	"nesso/engine"
	"nesso/engine/report"
)

var (
	errTooMany     = report.Say("serve.too_many_calls")
	errNoRoute     = report.Say("serve.no_route")
	errWrongMethod = report.Say("serve.wrong_method")
	errNotStored   = report.Say("serve.not_stored")
)

type handler struct {
	Options
	allowances allowances
	// strangers limits the calls with a wrong token, so that they use up no connection's allowance.
	strangers *rate.Limiter
	// refusals keeps a flood of refused calls from flooding the log.
	refusals rate.Sometimes
}

func newHandler(options Options) http.Handler {
	h := &handler{
		Options: options, strangers: rate.NewLimiter(strangersPerSecond, strangersBurst),
		refusals: rate.Sometimes{First: 10, Interval: time.Minute},
	}
	routes := http.NewServeMux()
	routes.Handle("/webhook/{id}", h.route(wholeBody, http.MethodPost))
	routes.Handle("/webhook/{id}/{$}", h.route(wholeBody, http.MethodPost))
	routes.Handle("/inbox/{id}", h.route(uploadedFile, http.MethodPost, http.MethodPut))
	routes.Handle("/inbox/{id}/{file...}", h.route(uploadedFile, http.MethodPost, http.MethodPut))
	routes.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) { h.refuse(w, r, errNoRoute) })
	return routes
}

func (h *handler) route(unwrap func(*http.Request) (engine.Call, error), methods ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if !slices.Contains(methods, r.Method) {
			w.Header().Set("Allow", strings.Join(methods, ", "))
			h.refuse(w, r, errWrongMethod.With("methods", strings.Join(methods, ", ")))
			return
		}
		if err := h.receive(w, r, unwrap); err != nil {
			h.refuse(w, r, err)
			return
		}
		h.Accepted(r.PathValue("id"))
		h.Log.Debug("call accepted", "connection", r.PathValue("id"))
		answer(w, http.StatusAccepted, reply{Status: "accepted"})
	}
}

func (h *handler) receive(w http.ResponseWriter, r *http.Request, unwrap func(*http.Request) (engine.Call, error)) error {
	control := http.NewResponseController(w)
	_ = control.SetReadDeadline(time.Now().Add(headerTime)) // a connection that is gone fails its next read
	call, err := unwrap(r)
	if err != nil {
		return engine.ErrBadBody.Because(err)
	}
	call.Connection, call.Token, call.IdempotencyKey = r.PathValue("id"), token(r), r.Header.Get("Idempotency-Key")
	body := &gatedBody{body: call.Body, control: control, admit: func() (func(), error) {
		if encoding := r.Header.Get("Content-Encoding"); encoding != "" && encoding != "identity" {
			return nil, engine.ErrBadBody.Because(report.Say("serve.compressed"))
		}
		return h.allowances.admit(r.Context(), call.Connection)
	}}
	defer body.leave()
	call.Body = body
	_, err = h.Receive(r.Context(), call)
	if errors.Is(err, engine.ErrUnauthorized) && !h.strangers.Allow() {
		return errTooMany
	}
	return cmp.Or(body.refusal, err)
}

func token(r *http.Request) string {
	if scheme, value, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return strings.TrimSpace(value)
	}
	return r.Header.Get("X-Nesso-Token")
}

type reply struct {
	Status  string `json:"status"`
	Error   string `json:"error,omitempty"`
	Message string `json:"message,omitempty"`
}

// refusal is how an error is answered. Callers may rely on name.
type refusal struct {
	err        error
	status     int
	name       string
	retryAfter string
}

var refusals = []refusal{
	{engine.ErrBadBody, http.StatusBadRequest, "bad_body", ""},
	{engine.ErrUnauthorized, http.StatusUnauthorized, "unauthorized", ""},
	{errNoRoute, http.StatusNotFound, "not_found", ""},
	{errWrongMethod, http.StatusMethodNotAllowed, "wrong_method", ""},
	{engine.ErrTooLarge, http.StatusRequestEntityTooLarge, "too_large", ""},
	{engine.ErrKeyReused, http.StatusUnprocessableEntity, "key_reused", ""},
	{errTooMany, http.StatusTooManyRequests, "too_many_calls", "1"},
	{engine.ErrNotAccepting, http.StatusServiceUnavailable, "not_accepting", "60"},
}

func (h *handler) refuse(w http.ResponseWriter, r *http.Request, err error) {
	cause := report.Explain(err)
	found := refusal{errNotStored, http.StatusServiceUnavailable, "not_stored", "60"}
	if i := slices.IndexFunc(refusals, func(known refusal) bool { return errors.Is(err, known.err) }); i >= 0 {
		found = refusals[i]
	} else {
		err = errNotStored // its own sentence may name this computer's paths
	}
	// The path is the caller's text, and may hold a file's name or a token pasted in the wrong place.
	h.refusals.Do(func() { h.Log.Warn("call refused", "status", found.status, "cause", cause.Code, "from", r.RemoteAddr) })
	if found.retryAfter != "" {
		w.Header().Set("Retry-After", found.retryAfter)
	}
	if found.status == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	// Otherwise the server would wait for the rest of the body.
	w.Header().Set("Connection", "close")
	_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(time.Second))
	answer(w, found.status, reply{"refused", found.name, report.Explain(err).In(h.Language(r.Context()))})
}

func answer(w http.ResponseWriter, status int, body reply) {
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(headerTime))
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // a caller that has gone cannot be told
}
