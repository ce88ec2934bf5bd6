package espo

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"net/http"
	"strings"
	"time"

	"nesso/engine/report"
	"nesso/engine/retry"
)

const (
	mostAttempts   = 5
	requestTimeout = 2 * time.Minute
	// slowTimeout is for an import, and for an administrator's change that rebuilds a table.
	slowTimeout = 15 * time.Minute
	// shortestProxyTimeout is less than any proxy waits. A slower failure may be a proxy giving up.
	shortestProxyTimeout = 10 * time.Second
	// largestAnswer is counted after gzip is undone.
	largestAnswer = 128 << 20
)

var errTooLarge = errors.New("answer too large")

type request struct {
	method string
	// path follows /api/v1/ and is escaped already, as is query.
	path, query string
	header      http.Header
	body        []byte
	slow        bool
	// anonymous is true for a request that goes without credentials.
	anonymous bool
	// record is true for a create or an update, where a refusal can be the row's fault.
	record bool
	// beforeRepeat finds out whether a write that was answered "busy" has landed all the same. An error ends it.
	beforeRepeat func(busy error) error
}

func (r request) writes() bool { return r.method != http.MethodGet }

// entity is the path's first part.
func (r request) entity() string {
	entity, _, _ := strings.Cut(r.path, "/")
	return entity
}

// sort is the same for requests that take about as long as each other.
func (r request) sort() string {
	if r.slow {
		return "slow " + r.entity()
	}
	return r.method + r.entity()
}

type answer struct {
	status int
	header http.Header
	body   []byte
}

// Call sends any request, for the administrator's endpoints. path follows /api/v1/ and may have a query.
// body and out are JSON, or nil. Every method but GET is a write.
func (c *Client) Call(ctx context.Context, method, path string, body, out any) error {
	req := request{method: method, slow: method != http.MethodGet}
	req.path, req.query, _ = strings.Cut(path, "?")
	if body != nil {
		var err error
		if req.body, err = json.Marshal(body); err != nil {
			return err
		}
	}
	return c.do(ctx, req, out)
}

// do sends a request, again where that is safe, and decodes the answer into out.
func (c *Client) do(ctx context.Context, req request, out any) error {
	attempts := &retry.Attempts{Most: mostAttempts, Sleep: c.config.Sleep}
	var earlier error
	for {
		again, err := c.attempt(ctx, req, attempts, out)
		switch {
		case !again && earlier != nil && req.writes():
			return afterBusy(err, earlier)
		case !again:
			return err
		case req.beforeRepeat != nil:
			if err := req.beforeRepeat(err); err != nil {
				return err
			}
		}
		earlier = err
	}
}

// afterBusy gives the error of a repeated write. Its earlier attempt may have landed, unless Espo now refuses
// its values. Even a record that has changed in the meantime may have been changed by that attempt.
func afterBusy(err, busy error) error {
	failure, fromEspo := errors.AsType[*Error](err)
	switch {
	case err == nil, fromEspo && (failure.Unsure || failure.Kind == Refused):
		return err
	case fromEspo:
		return busy
	}
	return errors.Join(err, busy)
}

// attempt keeps its place in the limiter while it waits to try again, so that no other request takes it.
func (c *Client) attempt(ctx context.Context, req request, attempts *retry.Attempts, out any) (again bool, err error) {
	round, err := c.limiter.acquire(ctx)
	if err != nil {
		return false, err
	}
	defer c.limiter.release()
	if refusal := c.refusal.Load(); refusal != nil {
		return false, refusal
	}
	if req.writes() {
		if err := passGate(ctx); err != nil {
			return false, err
		}
	}
	start := time.Now()
	got, err := c.exchangeLoggedIn(ctx, req)
	if err != nil && ctx.Err() != nil {
		return false, ctx.Err()
	}
	failure := c.readAnswer(req, got, err, out)
	took := time.Since(start)
	if failure == nil {
		c.limiter.succeeded(round, req.sort(), took)
		return false, nil
	}
	failure.TimedOut = failure.TimedOut || failure.Unsure && took > shortestProxyTimeout
	switch {
	case failure.Kind == Unauthorized:
		if errors.Is(failure, errWrongPassword) && c.takesNoPassword(ctx) {
			failure.Message = report.Say("espo.single_sign_on")
		}
		c.refusal.Store(failure)
	case got.status == http.StatusTooManyRequests, got.status == http.StatusServiceUnavailable:
		c.limiter.overloaded(round)
	}
	safe := !req.writes() || got.status == http.StatusTooManyRequests
	if !failure.temporary || !safe {
		return false, failure
	}
	if again, err = attempts.Again(ctx, retry.After(got.header)); err != nil {
		return false, err
	}
	return again, failure
}

// exchange goes straight to the transport, which follows no redirect and puts no URL in its errors.
func (c *Client) exchange(ctx context.Context, req request) (answer, error) {
	timeout := requestTimeout
	if req.slow {
		timeout = slowTimeout
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	out, err := http.NewRequestWithContext(ctx, req.method, c.URL()+"/api/v1/"+req.path, bytes.NewReader(req.body))
	if err != nil {
		return answer{}, err
	}
	out.URL.RawQuery = req.query
	if req.writes() {
		// Without GetBody, net/http cannot send the request a second time on its own.
		out.GetBody = nil
		out.Header.Set("Content-Type", "application/json")
	}
	out.Header.Set("Accept", "application/json")
	out.Header.Set("User-Agent", "Nesso")
	maps.Copy(out.Header, req.header)
	if !req.anonymous {
		c.authenticate(out, req.path)
	}

	resp, err := c.config.Transport.RoundTrip(out)
	if err != nil {
		return answer{}, err
	}
	defer func() { _ = resp.Body.Close() }()
	c.readHeaders(resp.Header)
	body, err := io.ReadAll(io.LimitReader(resp.Body, largestAnswer+1))
	if len(body) > largestAnswer {
		return answer{}, errTooLarge
	}
	return answer{resp.StatusCode, resp.Header, body}, err
}

func (c *Client) readHeaders(header http.Header) {
	if header.Get("X-Nesso-Practice") != "" {
		c.practice.Store(true)
	}
	if date, err := http.ParseTime(header.Get("Date")); err == nil {
		c.clock.Store(date.Unix())
	}
}

// readAnswer decodes a good answer into out, and gives the error for any other.
func (c *Client) readAnswer(req request, got answer, err error, out any) *Error {
	var failure *Error
	switch {
	case err != nil:
		failure = c.networkError(err)
	case got.status != http.StatusOK:
		failure = c.statusError(req, got)
	case !decode(req, got.body, out):
		failure = c.notEspo(got.status)
	default:
		return nil
	}
	failure.Unsure = failure.Unsure && req.writes()
	return failure
}

// checked is an answer that can tell Espo's JSON from that of some other server.
type checked interface{ fromEspo() bool }

func decode(req request, body []byte, out any) bool {
	if len(body) == 0 && req.entity() == "Metadata" && req.query != "" {
		// This is how Espo says that a key has no value.
		return true
	}
	if out == nil {
		return json.Valid(body)
	}
	err := json.Unmarshal(body, out)
	if answer, ok := out.(checked); ok {
		// PHP spells an empty object [], and extensions change types. The decoder skips such a value and goes on.
		_, wrongType := errors.AsType[*json.UnmarshalTypeError](err)
		return (err == nil || wrongType) && answer.fromEspo()
	}
	return err == nil
}
