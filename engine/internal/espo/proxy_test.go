package espo

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"net/url"
	"testing"
)

func TestAProxysFailureIsNotBlamedOnEspoAndLeavesNoWriteInDoubt(t *testing.T) {
	for _, c := range []struct {
		scheme string
		status int
		want   string
	}{
		{"https", 0, "espo.proxy_unreachable"}, {"https", http.StatusForbidden, "espo.proxy_refused"},
		{"https", http.StatusProxyAuthRequired, "espo.proxy_login"}, {"http", http.StatusProxyAuthRequired, "espo.proxy_login"},
	} {
		proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(c.status) }))
		if t.Cleanup(proxy.Close); c.status == 0 {
			proxy.Close()
		}
		transport := NewTransport(1, nil)
		transport.Proxy = func(*http.Request) (*url.URL, error) { return url.Parse(proxy.URL) }
		client, err := New(Config{URL: c.scheme + "://crm.invalid", APIKey: "key", Transport: transport})
		if err != nil {
			t.Fatal(err)
		}
		err = client.Call(t.Context(), http.MethodPost, "Account", struct{}{}, nil)
		if failure, ok := errors.AsType[*Error](err); !ok || failure.Message.Code != c.want || failure.Unsure {
			t.Errorf("%s, %d: %#v", c.scheme, c.status, err)
		}
	}
}
