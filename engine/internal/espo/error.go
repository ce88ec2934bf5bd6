package espo

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/http"
	"net/url"
	"strings"
	"unicode"

	"nesso/engine/internal/proxy"
	"nesso/engine/report"
)

// Kind says what a failure means for a run.
type Kind uint8

const (
	// Other is the kind of nil, and of an error that is not the client's.
	Other Kind = iota
	// Refused means that this record was not written, by the row's own fault.
	Refused
	// Modified means that the record changed after it was read, and was not written.
	Modified
	// NotFound means that Espo itself says the record does not exist.
	NotFound
	// Internal means that Espo failed or could not follow the request. After a 500, a write's outcome is unknown.
	Internal
	// Unauthorized means wrong credentials. The client sends nothing after the first.
	Unauthorized
	// Forbidden means a missing right or entity, or the lock-out.
	Forbidden
	// Unavailable means that no answer came from Espo itself.
	Unavailable
)

// Error is a failed request. It unwraps to its Message.
type Error struct {
	Kind Kind
	// Status is the HTTP status, or 0 when there was no answer.
	Status int
	// Field is the field that Espo refused, if it named one.
	Field   string
	Message report.Message
	// Unsure is true for a write that Espo may have carried out all the same.
	Unsure bool
	// TimedOut is true when Espo may still be working on the request.
	TimedOut bool

	// temporary is true where a later attempt may well succeed.
	temporary bool
}

func (e *Error) Error() string { return e.Message.Error() }

// Unwrap gives the sentence to show.
func (e *Error) Unwrap() error { return e.Message }

// KindOf gives the kind of any error.
func KindOf(err error) Kind {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Kind
	}
	return Other
}

func (c *Client) networkError(err error) *Error {
	e := &Error{Kind: Unavailable}
	op, _ := errors.AsType[*net.OpError](err)
	timeout, _ := errors.AsType[net.Error](err)
	_, unknownHost := errors.AsType[*net.DNSError](err)
	_, badCertificate := errors.AsType[*tls.CertificateVerificationError](err)
	_, plainHTTP := errors.AsType[tls.RecordHeaderError](err)
	proxyFailure, byProxy := proxy.Failure(err)
	switch {
	case byProxy:
		e.Message = proxyFailure
	case unknownHost:
		e.Message = report.Say("espo.unknown_host")
	case op != nil && op.Op == "dial":
		e.Message = report.Say("espo.unreachable")
	case badCertificate:
		e.Message = report.Say("espo.certificate").Offer(report.SetCertificates)
	case plainHTTP:
		e.Message = report.Say("espo.no_https")
	case errors.Is(err, errTooLarge):
		e.Message, e.Unsure = report.Say("espo.answer_too_large"), true
	case errors.Is(err, context.DeadlineExceeded), timeout != nil && timeout.Timeout():
		e.Message, e.Unsure, e.TimedOut = report.Say("espo.timeout"), true, true
	default:
		e.Message, e.Unsure, e.temporary = report.Say("espo.cut"), true, true
	}
	e.Message = e.Message.With("url", c.URL())
	return e
}

func (c *Client) notEspo(status int) *Error {
	message := report.Say("espo.not_espo").With("url", c.URL()).Num("status", status)
	return &Error{Kind: Unavailable, Status: status, Message: message, Unsure: true}
}

func (c *Client) statusError(req request, got answer) *Error {
	said := c.readComplaint(got)
	e := &Error{Kind: Unavailable, Status: got.status}
	switch status := got.status; {
	case status == http.StatusUnauthorized:
		e.Kind, e.Message = Unauthorized, c.whyUnauthorized(got, said)
	case status == http.StatusProxyAuthRequired:
		e.Message = proxy.ErrLogin
	case status/100 == 3:
		e.Message = report.Say("espo.redirect").With("url", c.URL()).With("target", c.redirectTarget(got.header))
		e.Unsure = true
	case status == http.StatusTooManyRequests:
		// A proxy may answer so to a request that it has passed on.
		e.Message, e.temporary, e.Unsure = report.Say("espo.busy"), true, true
	case status == http.StatusServiceUnavailable && strings.Contains(said.reason, "maintenance"):
		e.Message = report.Say("espo.maintenance")
	case status > http.StatusNotImplemented, status == http.StatusRequestTimeout:
		e.Message, e.Unsure = report.Say("espo.down").With("url", c.URL()).Num("status", status), true
		e.temporary = status == http.StatusServiceUnavailable || status == http.StatusBadGateway
		e.TimedOut = !e.temporary
	case status == http.StatusInternalServerError:
		e.Kind, e.Message, e.Unsure = Internal, report.Say("espo.internal"), true
	case status == http.StatusRequestEntityTooLarge && req.record:
		e.Kind, e.Message = Refused, report.Say("espo.refused_size")
	case status == http.StatusRequestEntityTooLarge, status == http.StatusRequestURITooLong:
		e.Message = report.Say("espo.request_too_large")
	case status == http.StatusForbidden && said.foreign:
		e.Kind, e.Message = Forbidden, report.Say("espo.blocked").With("url", c.URL())
	case said.foreign, status < http.StatusBadRequest, status == http.StatusNotFound && req.path == sessionPath:
		// Above all, a web server's own 404 must never read as a record that is gone.
		return c.notEspo(status)
	default:
		said.explain(e, req)
	}
	return e
}

// redirectTarget leaves out the query, where a login page may carry a token.
func (c *Client) redirectTarget(header http.Header) string {
	base, _ := url.Parse(c.URL() + "/")
	target, err := base.Parse(header.Get("Location"))
	if err != nil {
		return "?"
	}
	bare := url.URL{Scheme: target.Scheme, Host: target.Host, Path: insideEspo.ReplaceAllString(target.Path, "")}
	return c.quotable(bare.String())
}

const longestQuote = 300

// quotable makes a server's text fit for a message: one short line, with none of the credentials.
func (c *Client) quotable(text string) string {
	for _, secret := range []string{c.config.APIKey, c.config.Secret, c.config.Password} {
		if secret != "" {
			text = strings.ReplaceAll(text, secret, "…")
		}
	}
	words := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	line := []rune(strings.Join(words, " "))
	if len(line) > longestQuote {
		return string(line[:longestQuote]) + "…"
	}
	return string(line)
}
