package outbound

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"crypto/tls"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"nesso/engine/internal/espo"
	"nesso/engine/internal/proxy"
	"nesso/engine/internal/store"
	"nesso/engine/report"
	"nesso/engine/retry"
	"nesso/engine/rule"
)

const (
	idempotencyHeader = "Idempotency-Key"
	sendTimeout       = time.Minute
	// mostAttempts applies only when the receiver asks for another with Retry-After.
	mostAttempts = 4
	// drained is how much of an answer is read, so that its connection can be used again.
	drained = 64 << 10
)

// httpTarget posts each record as JSON.
type httpTarget struct {
	transfer  Transfer
	address   *url.URL
	header    http.Header
	transport *http.Transport
}

func openHTTP(transfer Transfer) (target, error) {
	address, err := url.Parse(strings.TrimSpace(cmp.Or(transfer.URL, transfer.Connection.URL)))
	if err != nil || address.Hostname() == "" || address.Scheme != "http" && address.Scheme != "https" {
		return nil, report.Say("outbound.bad_address")
	}
	if address.User != nil {
		return nil, report.Say("outbound.address_credentials")
	}
	header, err := parseSecret(transfer.Secret)
	if err != nil {
		return nil, err
	}
	return &httpTarget{transfer, address, header, espo.NewTransport(1, transfer.Roots)}, nil
}

func (s *httpTarget) batchSize() int { return 1 }

func (s *httpTarget) close() { s.transport.CloseIdleConnections() }

func (s *httpTarget) deliver(ctx context.Context, d store.Delivery, batch []Item) (bool, error) {
	if err := s.send(ctx, batch[0]); err != nil {
		return false, err
	}
	return true, s.transfer.Memory.Arrived(d)
}

func (s *httpTarget) send(ctx context.Context, item Item) error {
	attempts := retry.Attempts{Most: mostAttempts, Sleep: s.transfer.Sleep}
	for {
		status, header, err := s.post(ctx, item.Body, s.idempotencyKey(item))
		if err == nil && status/100 == 2 {
			return nil
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		cause := failure(status, err).With("host", s.name()).Num("status", status)
		stopped := item.stops(cause)
		wait := retry.After(header)
		invited := header.Get("Retry-After") != "" && (status == http.StatusTooManyRequests || status == http.StatusServiceUnavailable)
		if !invited || wait > retry.LongestWait {
			return stopped
		}
		if again, err := attempts.Again(ctx, wait); err != nil {
			return err
		} else if !again {
			return stopped
		}
		if err := s.transfer.maySend(ctx); err != nil {
			return err
		}
	}
}

// name is only the host, since the path and the query often hold a token, and not even that of a secret address.
func (s *httpTarget) name() string {
	if c := s.transfer.Connection; c.URL == rule.Hidden {
		return cmp.Or(c.Name, c.ID)
	}
	return s.address.Host
}

// idempotencyKey covers the body too, as receivers refuse a known key that comes with another one.
func (s *httpTarget) idempotencyKey(item Item) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%s\n%s\n%s", s.transfer.Integration.ID, cmp.Or(item.Cursor, item.RecordID), item.Body))
	return hex.EncodeToString(sum[:16])
}

// post goes straight to the transport, which follows no redirect.
func (s *httpTarget) post(parent context.Context, body []byte, key string) (status int, header http.Header, err error) {
	ctx, end := withGrace(parent)
	defer end()
	ctx, cancel := context.WithTimeout(ctx, sendTimeout)
	defer cancel()

	req, err := http.NewRequestWithContext(ctx, http.MethodPost, s.address.String(), bytes.NewReader(body))
	if err != nil {
		return 0, nil, err
	}
	// Given an idempotency key and GetBody, net/http would repeat the send by itself, past the gate.
	req.GetBody = nil
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("User-Agent", "Nesso")
	req.Header.Set(idempotencyHeader, key)
	maps.Copy(req.Header, s.header)
	resp, err := s.transport.RoundTrip(req)
	if err != nil {
		return 0, nil, err
	}
	defer resp.Body.Close()
	answer, _ := io.ReadAll(io.LimitReader(resp.Body, drained))
	if resp.StatusCode/100 == 2 && !s.transfer.Connection.AcceptPage && isPage(resp.Header.Get("Content-Type"), answer) {
		err = errWebPage
	}
	return resp.StatusCode, resp.Header, err
}

var (
	errWebPage = report.Say("outbound.web_page")
	pageStart  = regexp.MustCompile(`(?is)^\x{feff}?\s*(<.*)?<(!doctype html|html|head|body|form|script|meta)[\s>]`)
)

// isPage goes by the answer itself, since many receivers label even a plain "OK" as HTML.
func isPage(contentType string, answer []byte) bool {
	isData := strings.Contains(contentType, "xml") && !strings.Contains(contentType, "xhtml")
	return !isData && pageStart.Match(answer)
}

// failure quotes nothing of the answer or of err, either of which may repeat a secret.
func failure(status int, err error) report.Message {
	op, _ := errors.AsType[*net.OpError](err)
	_, badCertificate := errors.AsType[*tls.CertificateVerificationError](err)
	proxyFailure, byProxy := proxy.Failure(err)
	switch {
	case byProxy:
		return proxyFailure
	case status == http.StatusProxyAuthRequired:
		return proxy.ErrLogin
	case errors.Is(err, errWebPage):
		return errWebPage
	case op != nil && op.Op == "dial":
		return report.Say("outbound.unreachable")
	case badCertificate:
		return report.Say("outbound.certificate")
	case err != nil:
		return report.Say("outbound.no_answer")
	case status/100 == 3:
		return report.Say("outbound.redirect")
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		return report.Say("outbound.denied")
	case status == http.StatusNotFound, status == http.StatusMethodNotAllowed:
		return report.Say("outbound.wrong_address")
	case status == http.StatusTooManyRequests, status == http.StatusRequestTimeout, status/100 == 5:
		return report.Say("outbound.unavailable")
	}
	return report.Say("outbound.refused")
}

var (
	headerLine = regexp.MustCompile(`^([A-Za-z][A-Za-z0-9_.-]*)[ \t]*:[ \t]*(.+)$`)
	withScheme = regexp.MustCompile(`^(?i:Bearer|Basic|Token) +\S+$`)
	// ownHeaders are those that a send needs to set itself.
	ownHeaders = []string{idempotencyHeader, "Host", "Content-Length", "Transfer-Encoding", "Connection"}
)

// parseSecret reads header lines, "Name: value", or a bare token for Authorization: Bearer.
// An error names a bad line by its number only.
func parseSecret(secret string) (http.Header, error) {
	header := http.Header{}
	secret = strings.TrimSpace(secret)
	lines := strings.Split(secret, "\n")
	for i, line := range lines {
		line = strings.TrimSpace(line)
		bad := report.Say("outbound.bad_secret").Num("line", i+1)
		named := headerLine.FindStringSubmatch(line)
		switch {
		case line == "":
		case strings.ContainsFunc(line, func(r rune) bool { return unicode.IsControl(r) && r != '\t' }):
			return nil, bad
		case named != nil && slices.Contains(ownHeaders, http.CanonicalHeaderKey(named[1])):
			return nil, report.Say("outbound.own_header").Num("line", i+1)
		case named != nil:
			header.Add(named[1], named[2])
		case len(lines) == 1 && withScheme.MatchString(line):
			header.Set("Authorization", line)
		case len(lines) == 1 && !strings.ContainsAny(line, " \t") && !strings.HasSuffix(line, ":"):
			header.Set("Authorization", "Bearer "+line)
		default:
			return nil, bad
		}
	}
	return header, nil
}
