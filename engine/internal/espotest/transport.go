package espotest

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync"
)

// Request is what Transport keeps of one.
type Request struct {
	Method string
	// Path follows /api/v1/, as in Account/123.
	Path   string
	Query  url.Values
	Header http.Header
}

// Writes is true for every method but GET.
func (r Request) Writes() bool { return r.Method != http.MethodGet }

// About is true for the list of an entity and for its records.
func (r Request) About(entity string) bool {
	return r.Path == entity || strings.HasPrefix(r.Path, entity+"/")
}

// Fault answers in the CRM's place. send lets the request through.
type Fault func(send func() (*http.Response, error)) (*http.Response, error)

// Transport counts requests and injects faults. The zero value lets all through.
type Transport struct {
	mu       sync.Mutex
	requests []Request
	choose   func(Request) Fault
}

// RoundTrip implements http.RoundTripper.
func (t *Transport) RoundTrip(req *http.Request) (*http.Response, error) {
	_, path, _ := strings.Cut(req.URL.Path, "/api/v1/")
	request := Request{req.Method, path, req.URL.Query(), req.Header.Clone()}
	send := func() (*http.Response, error) { return http.DefaultTransport.RoundTrip(req) }
	if fault := t.note(request); fault != nil {
		if request.Writes() {
			// A server goes on with a write after its sender has given up.
			req = req.WithContext(context.WithoutCancel(req.Context()))
		}
		return fault(send)
	}
	return send()
}

func (t *Transport) note(request Request) Fault {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.requests = append(t.requests, request)
	if t.choose == nil {
		return nil
	}
	return t.choose(request)
}

// Requests gives those since the last Reset that match, or all of them if match is nil.
func (t *Transport) Requests(match func(Request) bool) []Request {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(t.requests), func(r Request) bool { return match != nil && !match(r) })
}

// Writes counts the writes since the last Reset.
func (t *Transport) Writes() int { return len(t.Requests(Request.Writes)) }

// Reset forgets the requests and the faults.
func (t *Transport) Reset() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.requests, t.choose = nil, nil
}

// Inject has choose pick each request's fault, or nil for none. choose is never called twice at once,
// and must not call the Transport.
func (t *Transport) Inject(choose func(Request) Fault) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.choose = choose
}

// FailOnce lets skip matching requests through, and gives the next one the fault.
func (t *Transport) FailOnce(match func(Request) bool, skip int, fault Fault) {
	t.Inject(func(r Request) Fault {
		if !match(r) {
			return nil
		}
		if skip--; skip != -1 {
			return nil
		}
		return fault
	})
}

// CutBefore cuts the connection before the CRM hears of the request.
func CutBefore(func() (*http.Response, error)) (*http.Response, error) {
	return nil, io.ErrUnexpectedEOF
}

// CutAfter cuts the connection after the CRM has carried the request out.
func CutAfter(send func() (*http.Response, error)) (*http.Response, error) {
	return After(CutBefore)(send)
}

// After lets the CRM carry the request out, and then answers with the fault.
func After(fault Fault) Fault {
	return func(send func() (*http.Response, error)) (*http.Response, error) {
		resp, err := send()
		if err != nil {
			return nil, err
		}
		_, _ = io.Copy(io.Discard, resp.Body)
		_ = resp.Body.Close()
		return fault(send)
	}
}

// Before runs do, such as a person's edit, and then lets the request through.
func Before(do func()) Fault {
	return func(send func() (*http.Response, error)) (*http.Response, error) {
		do()
		return send()
	}
}

// Answer gives a status, a body and headers, as name then value, without troubling the CRM.
func Answer(status int, body string, headers ...string) Fault {
	return func(func() (*http.Response, error)) (*http.Response, error) {
		recorder := httptest.NewRecorder()
		for pair := range slices.Chunk(headers, 2) {
			recorder.Header().Set(pair[0], pair[1])
		}
		recorder.WriteHeader(status)
		recorder.Body.WriteString(body)
		return recorder.Result(), nil
	}
}

// LoginPage answers as a proxy that wants a person to sign in.
func LoginPage(send func() (*http.Response, error)) (*http.Response, error) {
	return Answer(http.StatusOK, "<html><form>Sign in</form></html>", "Content-Type", "text/html")(send)
}
