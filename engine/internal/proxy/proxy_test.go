package proxy

import (
	"net/url"
	"slices"
	"testing"
	"time"

	"golang.org/x/net/http/httpproxy"
)

// chosen sends nothing.
func chosen(t *testing.T, c *chooser, variables httpproxy.Config, address string) string {
	t.Helper()
	target, _ := url.Parse(address)
	proxy, err := c.choose(variables, target)
	if err != nil {
		t.Fatal(err)
	}
	if proxy == nil {
		return ""
	}
	return proxy.Host
}

func TestTheVariablesComeFirstAndThenWindowsWithItsExceptions(t *testing.T) {
	office := settings{
		servers:    map[string]string{"": "any:3128", "https": "secure:3128"},
		exceptions: "192.168.*;*.Office.example, <local>;http://old.example;ported.example:8080;[fd00::1]",
	}
	c := &chooser{read: func() settings { return office }, now: time.Now}
	for address, want := range map[string]string{
		"http://crm.example/api": "any:3128", "https://crm.example": "secure:3128",
		"http://192.168.1.20:8080": "", "http://192.169.1.20": "any:3128", "http://[fd00::1]": "",
		"https://CRM.office.example": "", "https://office.example.net": "secure:3128", "http://crm": "",
		"http://old.example": "", "https://old.example": "secure:3128",
		"http://ported.example:8080": "", "http://ported.example": "any:3128",
		"http://127.0.0.1:8080": "", "http://localhost": "",
	} {
		if got := chosen(t, c, httpproxy.Config{}, address); got != want {
			t.Errorf("%s goes by %q, want %q", address, got, want)
		}
	}
	if got := chosen(t, c, httpproxy.Config{HTTPSProxy: "own:8080"}, "https://crm.example"); got != "own:8080" {
		t.Errorf("with HTTPS_PROXY it goes by %q", got)
	}
	if got := chosen(t, c, httpproxy.Config{NoProxy: "crm.example"}, "https://crm.example"); got != "" {
		t.Errorf("with NO_PROXY it goes by %q", got)
	}
}

func TestAScriptIsAskedSeldomAndSeesNoToken(t *testing.T) {
	var asked []string
	var now time.Time
	script := func(address string) string { asked = append(asked, address); return "scripted:3128" }
	c := &chooser{read: func() settings { return settings{script: script} }, now: func() time.Time { return now }}
	for _, pause := range []time.Duration{0, time.Minute, remembered} {
		now = now.Add(pause)
		chosen(t, c, httpproxy.Config{}, "http://127.0.0.1:8080")
		if got := chosen(t, c, httpproxy.Config{}, "https://chat.example/hooks/s3cr3t?k=s3cr3t"); got != "scripted:3128" {
			t.Errorf("it goes by %q", got)
		}
	}
	if want := []string{"https://chat.example/", "https://chat.example/"}; !slices.Equal(asked, want) {
		t.Errorf("the script was asked %q", asked)
	}
}
