package outbound

import (
	"bytes"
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
	"strings"
	"time"

	"nesso/engine/internal/espo"
	"nesso/engine/report"
)

const (
	idempotencyHeader = "Idempotency-Key"
	sendTimeout       = time.Minute
	// cancelGrace lets a send in flight finish after a cancel, so that it need not be sent again.
	cancelGrace = 3 * time.Second
	// attempts counts only those that the receiver asks for with Retry-After.
	attempts = 4
	// drained is how much of an answer is read, so that its connection can be used again.
	drained = 64 << 10
)

type sender struct {
	job    Job
	header http.Header
	// host is all that errors say of the address, whose path and query often hold a token.
	host  string
	close func()
}

func newSender(job Job) (*sender, error) {
	job.URL = strings.TrimSpace(job.URL)
	address, err := url.Parse(job.URL)
	if err != nil || address.Hostname() == "" || address.Scheme != "http" && address.Scheme != "https" {
		return nil, report.Say("outbound.bad_address")
	}
	if address.User != nil {
		return nil, report.Say("outbound.address_credentials")
	}
	header, err := parseSecret(job.Secret)
	if err != nil {
		return nil, err
	}
	s := &sender{job: job, header: header, host: address.Host, close: func() {}}
	if job.Transport == nil {
		transport := espo.NewTransport(1)
		s.job.Transport, s.close = transport, transport.CloseIdleConnections
	}
	if job.Sleep == nil {
		s.job.Sleep = espo.Sleep
	}
	return s, nil
}

func (s *sender) send(ctx context.Context, item Item, at position) error {
	for attempt := 0; ; attempt++ {
		if err := s.mayLeave(ctx); err != nil {
			return err
		}
		status, header, err := s.post(ctx, item.Body, s.idempotencyKey(item, at))
		if err == nil && status/100 == 2 {
			return nil
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		wait := espo.RetryAfter(header)
		invited := header.Get("Retry-After") != "" && (status == http.StatusTooManyRequests || status == http.StatusServiceUnavailable)
		if !invited || wait > espo.LongestWait || attempt+1 == attempts {
			cause := failure(status, err).With("host", s.host).Num("status", status)
			return report.Say("outbound.stopped").With("name", item.title()).Because(cause)
		}
		if err := s.job.Sleep(ctx, espo.Backoff(attempt, wait)); err != nil {
			return err
		}
	}
}

func (s *sender) mayLeave(ctx context.Context) error {
	if err := ctx.Err(); err != nil || s.job.Gate == nil {
		return err
	}
	return s.job.Gate()
}

// idempotencyKey covers the body too, as receivers refuse a known key that comes with another one.
func (s *sender) idempotencyKey(item Item, at position) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%s\n%s\n%s", s.job.Integration.ID, at, item.Body))
	return hex.EncodeToString(sum[:16])
}

// post goes straight to the transport, which follows no redirect.
func (s *sender) post(parent context.Context, body []byte, key string) (status int, header http.Header, err error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(parent), sendTimeout)
	defer cancel()
	defer context.AfterFunc(parent, func() { time.AfterFunc(cancelGrace, cancel) })()

	req, err := http.NewRequestWithContext(ctx, http.MethodPost, s.job.URL, bytes.NewReader(body))
	if err != nil {
		return 0, nil, err
	}
	// Given an idempotency key and GetBody, net/http would repeat the send by itself, past the gate.
	req.GetBody = nil
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("User-Agent", "Nesso")
	req.Header.Set(idempotencyHeader, key)
	maps.Copy(req.Header, s.header)
	resp, err := s.job.Transport.RoundTrip(req)
	if err != nil {
		return 0, nil, err
	}
	defer resp.Body.Close()
	_, _ = io.CopyN(io.Discard, resp.Body, drained)
	return resp.StatusCode, resp.Header, nil
}

// failure quotes nothing of the answer or of err, either of which may repeat a secret.
func failure(status int, err error) report.Message {
	op, _ := errors.AsType[*net.OpError](err)
	_, badCertificate := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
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
