// Package espo is the client of EspoCRM's HTTP API.
package espo

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync/atomic"
	"time"
	"unicode"

	"nesso/engine/internal/crm"
	"nesso/engine/internal/proxy"
	"nesso/engine/report"
)

const (
	defaultParallel = 4
	connectTimeout  = 15 * time.Second
	// idleTimeout is under the shortest keep-alive that hosts commonly set. A write that meets a
	// connection which the server is just closing has an unknown outcome, and cannot be sent again.
	idleTimeout = 1500 * time.Millisecond
)

// Config says where an Espo is and who calls it: an API user (with Secret for HMAC), or a person.
type Config struct {
	URL, APIKey, Secret, User, Password string
	// Roots are the authorities to trust; nil means the system's.
	Roots *x509.CertPool
	// Transport replaces the network, for tests.
	Transport http.RoundTripper
	// Parallel is the ceiling of requests in flight; 0 means 4.
	Parallel int
	// Sleep replaces the wait between attempts, for tests.
	Sleep func(context.Context, time.Duration) error
}

// Client talks to one Espo as one user. It is safe for concurrent use.
type Client struct {
	config   Config
	limiter  *limiter
	refusal  atomic.Pointer[Error]
	practice atomic.Bool
	// ownHeader is the password or token to send in Espo's own header, or nil while Authorization gets through.
	ownHeader atomic.Pointer[string]
	// clock is in Unix seconds.
	clock    atomic.Int64
	pageSize atomic.Int64
	// textCut is the number of characters at which this Espo's lists cut a text.
	textCut atomic.Int64
}

// New checks the address and the credentials' shape. It sends nothing.
func New(config Config) (*Client, error) {
	base, err := normalise(config.URL)
	if err != nil {
		return nil, err
	}
	config.URL = base
	config.APIKey, config.Secret = strings.TrimSpace(config.APIKey), strings.TrimSpace(config.Secret)
	if config.APIKey == "" && config.User == "" {
		return nil, report.Say("espo.no_credentials")
	}
	if strings.ContainsFunc(config.APIKey, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return nil, report.Say("espo.bad_key")
	}
	if config.Parallel <= 0 {
		config.Parallel = defaultParallel
	}
	if config.Transport == nil {
		config.Transport = NewTransport(config.Parallel, config.Roots)
	}
	c := &Client{config: config, limiter: newLimiter(config.Parallel)}
	c.pageSize.Store(defaultPageSize)
	c.textCut.Store(crm.TextCut)
	return c, nil
}

// NewTransport keeps that many connections alive, asks for gzip and follows the system's proxy.
func NewTransport(connections int, roots *x509.CertPool) *http.Transport {
	return &http.Transport{
		Proxy:                  proxy.For,
		OnProxyConnectResponse: proxy.CheckTunnel,
		DialContext:            (&net.Dialer{Timeout: connectTimeout}).DialContext,
		TLSHandshakeTimeout:    connectTimeout,
		TLSClientConfig:        &tls.Config{RootCAs: roots},
		ForceAttemptHTTP2:      true,
		MaxIdleConnsPerHost:    connections,
		IdleConnTimeout:        idleTimeout,
	}
}

// insideEspo matches the part of a pasted path that is Espo's own, not the folder it is installed in.
var insideEspo = regexp.MustCompile(`(?i)/(api/v1|index\.php)(/.*)?$`)

// normalise gives one spelling for an address. Its errors never repeat the address, which may hold a password.
func normalise(address string) (string, error) {
	address, _, _ = strings.Cut(strings.TrimSpace(address), "#")
	if !strings.Contains(address, "://") {
		address = "https://" + address
	}
	u, err := url.Parse(address)
	if err == nil && u.User != nil {
		return "", report.Say("espo.address_credentials")
	}
	if err != nil || u.Hostname() == "" || strings.ContainsFunc(address, unicode.IsSpace) {
		return "", report.Say("espo.bad_address")
	}
	defaultPort, ok := map[string]string{"http": ":80", "https": ":443"}[u.Scheme]
	if !ok || strings.HasSuffix(u.Host, ":") {
		return "", report.Say("espo.bad_address")
	}
	host := strings.TrimSuffix(strings.ToLower(u.Host), defaultPort)
	return u.Scheme + "://" + host + strings.TrimRight(insideEspo.ReplaceAllString(u.EscapedPath(), ""), "/"), nil
}

// URL is the address in its one spelling, with no trailing slash.
func (c *Client) URL() string { return c.config.URL }

// Parallel is the ceiling of requests in flight.
func (c *Client) Parallel() int { return c.config.Parallel }

// Practice is true once an answer has come from the practice CRM.
func (c *Client) Practice() bool { return c.practice.Load() }

// Clock is Espo's time at its latest answer, in UTC. Before any, it is this machine's.
func (c *Client) Clock() time.Time {
	if seconds := c.clock.Load(); seconds != 0 {
		return time.Unix(seconds, 0).UTC()
	}
	return time.Now().UTC().Truncate(time.Second)
}

type gateKey struct{}

// WithGate makes the client call gate just before each write leaves, after any wait. An error from it
// is returned unchanged, and the write is not sent. A nil gate lifts the one that ctx had.
func WithGate(ctx context.Context, gate func() error) context.Context {
	return context.WithValue(ctx, gateKey{}, gate)
}

func passGate(ctx context.Context) error {
	if gate, _ := ctx.Value(gateKey{}).(func() error); gate != nil {
		return gate()
	}
	return nil
}
