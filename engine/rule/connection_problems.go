package rule

import (
	"net/url"
	"path"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"

	"nesso/engine/report"
)

const (
	mostRowsDropped = 1000
	secondsInDay    = 24 * 60 * 60
	sqlite          = "sqlite"
)

// Problems lists what keeps the connection from being saved. A draft needs only an id and a kind, and no
// secret in its address.
func (c Connection) Problems() []Problem {
	var p problems
	p.id(c.ID)
	p.choice("kind", string(c.Kind), kindNames()...)
	c.checkNoCredentials(&p)
	if c.Draft {
		return p
	}
	for _, s := range c.Settings() {
		c.checkSetting(&p, s)
	}
	c.checkFileSettings(&p)
	p.upTo("timeout_seconds", &c.TimeoutSeconds, secondsInDay)
	return p
}

func kindNames() (names []string) {
	for _, d := range kinds {
		names = append(names, string(d.kind))
	}
	return names
}

func (c Connection) checkSetting(p *problems, s Setting) {
	switch need, isRequired := required[s]; {
	case isRequired:
		text := *need.text(&c)
		p.addIf(blank(text), need.key, need.missing)
		// Between double quotes, YAML reads the \n of C:\new as a line break.
		p.addIf(need.mayBePath && strings.ContainsFunc(text, unicode.IsControl), need.key, report.Say("rule.connection.path_escape"))
	case s == Query:
		p.addIf(blank(c.Query) && blank(c.Table), "query", report.Say("rule.connection.no_query"))
	case s == Driver:
		p.choice("driver", c.Driver, "postgres", "mysql", "sqlserver", "oracle", "firebird", sqlite)
	case s == TargetURL && c.URL != Hidden:
		address, err := url.Parse(c.URL)
		p.addIf(err != nil || (address.Scheme != "http" && address.Scheme != "https") || address.Hostname() == "",
			"url", report.Say("rule.connection.url"))
	}
}

func (c Connection) checkFileSettings(p *problems) {
	_, err := path.Match(c.Pattern, "")
	p.addIf(err != nil || strings.ContainsAny(c.Pattern, `/\`), "pattern",
		report.Say("rule.connection.pattern").With("pattern", c.Pattern))
	p.addIf(c.Encoding != "" && !knownEncoding(c.Encoding), "encoding", report.Say("rule.connection.encoding").With("encoding", c.Encoding))
	p.addIf(!validSeparator(c.Separator), "separator", report.Say("rule.connection.separator"))
	p.upTo("drop_last", &c.DropLast, mostRowsDropped)
	p.upTo("settle_seconds", c.SettleSeconds, secondsInDay)
}

// knownEncoding asks both indexes, since only IANA's has the DOS code pages.
func knownEncoding(name string) bool {
	_, err := htmlindex.Get(name)
	registered, _ := ianaindex.IANA.Encoding(name)
	return err == nil || registered != nil
}

func validSeparator(text string) bool {
	return strings.EqualFold(text, "tab") || text == `\t` || (utf8.RuneCountInString(text) <= 1 && !strings.ContainsAny(text, "\"\r\n\x00\ufffd"))
}

var (
	userBeforeHost = regexp.MustCompile(`^([a-zA-Z][a-zA-Z0-9+.-]*://)?[^/?#]*@`)
	parameterName  = regexp.MustCompile(`([\w-]+)\s*=`)
)

// checkNoCredentials guards the promise that a connection is safe to show and to export.
func (c Connection) checkNoCredentials(p *problems) {
	m := report.Say("rule.connection.credentials").Offer(report.SetSecret, c.ID)
	p.addIf(userBeforeHost.MatchString(strings.TrimSpace(c.URL)) || HasSecretParameter(c.ShownURL()), "url", m)
	// A password may hold a slash, so any @ counts, except in a file's name.
	p.addIf((c.Driver != sqlite && strings.Contains(c.Address, "@")) || HasSecretParameter(c.Address), "address", m)
	p.addIf(strings.Contains(c.Path, "://") && userBeforeHost.MatchString(c.Path), "path", m)
}

// HasSecretParameter says whether an address has a parameter that is named like a secret.
func HasSecretParameter(address string) bool {
	for _, found := range parameterName.FindAllStringSubmatch(address, -1) {
		if namesSecret(found[1]) || strings.EqualFold(found[1], "key") {
			return true
		}
	}
	return false
}
