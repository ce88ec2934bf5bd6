package config

import (
	"cmp"
	"net/url"
	"regexp"
	"strings"

	"nesso/engine/internal/secret"
	"nesso/engine/internal/store"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// TargetURL gives the address that a connection sends to, in clear text.
func (s *Setup) TargetURL(c store.Connection) (string, error) {
	switch {
	case !c.HidesURL():
		return c.URL, nil
	case LacksURL(c):
		return "", NoURL(c)
	}
	address, err := s.data.Secrets.Get(c.SecretURL)
	if err != nil {
		return "", report.Say("config.connection_url").With("id", c.ID).Because(err).Offer(report.SetSecret, c.ID)
	}
	return address, nil
}

// LacksURL is true, after an import or a restore, for a connection whose secret address has to be typed again.
func LacksURL(c store.Connection) bool { return c.HidesURL() && secret.IsMissing(c.SecretURL) }

// NoURL tells of that.
func NoURL(c store.Connection) report.Message {
	return report.Say("config.no_url").With("id", c.ID).Offer(report.SetSecret, c.ID)
}

// withSecrets gives a changed connection the secrets that it keeps of the old one. It makes a secret of an address
// with a query, and of the old address when the new one only hides it.
func (s *Setup) withSecrets(changed rule.Connection, old store.Connection) (c store.Connection, err error) {
	c.Connection = changed
	c.URL = changed.ShownURL()
	hides := c.URL == rule.Hidden && old.Kind == c.Kind
	if hides || SamePlace(old.Connection, c.Connection) {
		c.Secret, c.SecretURL, c.HostKey = old.Secret, old.SecretURL, cmp.Or(c.HostKey, old.HostKey)
	}
	switch {
	case !c.HidesURL():
	case c.URL != changed.URL:
		c.SecretURL, err = s.data.Secrets.Put(s.NewSecretsPlace(), changed.URL)
	case hides && !old.HidesURL():
		c.SecretURL, err = s.data.Secrets.Put(s.NewSecretsPlace(), old.URL)
	}
	return c, err
}

var addressLine = regexp.MustCompile(`(?im)^[ \t]*(https?://.*)$`)

// takeURL keeps the line of a typed secret that is a web address as the connection's address, and gives the other lines.
func (s *Setup) takeURL(c *store.Connection, plain string) (rest string, err error) {
	lines := addressLine.FindAllString(plain, -1)
	if len(lines) == 0 || !c.Has(rule.TargetURL) {
		return plain, nil
	}
	typed := rule.Connection{URL: strings.TrimSpace(lines[0])}
	if address, err := url.Parse(typed.URL); err != nil || address.Hostname() == "" {
		return "", report.Say("outbound.bad_address")
	} else if address.User != nil {
		return "", report.Say("outbound.address_credentials")
	}
	if len(lines) > 1 {
		return "", report.Say("config.two_urls")
	}
	// The headers must not follow the connection to another server.
	if old, err := s.TargetURL(*c); (err == nil || c.URL != rule.Hidden) && !sameServer(cmp.Or(old, c.URL), typed.URL) {
		c.Secret = ""
	}
	// Typing again a query that is missing leaves the connection as its configuration file has it.
	if !LacksURL(*c) || typed.ShownURL() != c.URL {
		c.URL = rule.Hidden
	}
	c.SecretURL, err = s.data.Secrets.Put(s.NewSecretsPlace(), typed.URL)
	return strings.TrimSpace(addressLine.ReplaceAllString(plain, "")), err
}

func sameServer(a, b string) bool {
	first, firstErr := url.Parse(a)
	second, secondErr := url.Parse(b)
	return firstErr == nil && secondErr == nil && first.Scheme == second.Scheme && strings.EqualFold(first.Host, second.Host)
}
