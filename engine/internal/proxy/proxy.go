// Package proxy chooses the proxy for a web request, and tells its failures from those of the server behind it.
package proxy

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/url"
	"sync"
	"time"

	"golang.org/x/net/http/httpproxy"

	"nesso/engine/report"
)

// remembered is how long a choice lasts. Making one may take seconds, while Windows looks for a script.
const remembered = 5 * time.Minute

var system = chooser{read: readSettings, now: time.Now}

// For is a transport's Proxy. The environment's variables come first, and then the settings of Windows.
func For(request *http.Request) (*url.URL, error) {
	return system.choose(*httpproxy.FromEnvironment(), request.URL)
}

type chooser struct {
	read func() settings
	now  func() time.Time

	mutex   sync.Mutex
	choices map[url.URL]choice
}

type choice struct {
	proxy string
	until time.Time
}

func (c *chooser) choose(variables httpproxy.Config, target *url.URL) (*url.URL, error) {
	if variables.HTTPProxy == "" && variables.HTTPSProxy == "" && !goesDirect(variables.NoProxy, target) {
		// The path and the query may hold a token, which is no business of a script.
		proxy := c.ask(url.URL{Scheme: target.Scheme, Host: target.Host, Path: "/"})
		variables.HTTPProxy, variables.HTTPSProxy = proxy, proxy
	}
	return variables.ProxyFunc()(target)
}

// goesDirect is true for this machine, and for what NO_PROXY lists.
func goesDirect(noProxy string, target *url.URL) bool {
	const someProxy = "proxy.invalid"
	proxy, _ := (&httpproxy.Config{HTTPProxy: someProxy, HTTPSProxy: someProxy, NoProxy: noProxy}).ProxyFunc()(target)
	return proxy == nil
}

func (c *chooser) ask(site url.URL) string {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.choices == nil {
		c.choices = map[url.URL]choice{}
	}
	if !c.now().Before(c.choices[site].until) {
		c.choices[site] = choice{c.read().proxyFor(site), c.now().Add(remembered)}
	}
	return c.choices[site].proxy
}

// ErrLogin is a proxy's answer 407.
var ErrLogin = report.Say("espo.proxy_login")

// CheckTunnel is a transport's OnProxyConnectResponse. A refusal would otherwise pass for a connection that was cut.
func CheckTunnel(_ context.Context, proxy *url.URL, _ *http.Request, answer *http.Response) error {
	switch answer.StatusCode {
	case http.StatusOK:
		return nil
	case http.StatusProxyAuthRequired:
		return ErrLogin
	}
	return report.Say("espo.proxy_refused").With("proxy", proxy.Host).Num("status", answer.StatusCode)
}

// Failure gives the sentence for an error that was the proxy's. The request has then not left.
func Failure(err error) (message report.Message, ok bool) {
	if op, _ := errors.AsType[*net.OpError](err); op != nil && op.Op == "proxyconnect" {
		return report.Say("espo.proxy_unreachable"), true
	}
	message, _ = errors.AsType[report.Message](err)
	return message, message.Is(ErrLogin) || message.Is(report.Say("espo.proxy_refused"))
}
