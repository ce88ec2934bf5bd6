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
	p.choice("kind", string(c.Kind),
		string(Folder), string(SFTP), string(Database), string(Webhook), string(Inbox), string(HTTP))
	c.checkNoCredentials(&p)
	if c.Draft {
		return p
	}
	switch c.Kind {
	case Folder:
		c.checkPath(&p)
	case SFTP:
		p.addIf(blank(c.Address), "address", report.Say("rule.connection.no_server"))
		p.addIf(blank(c.User), "user", report.Say("rule.connection.no_user"))
		c.checkPath(&p)
	case Database:
		c.checkDatabase(&p)
	case HTTP:
		address, err := url.Parse(c.URL)
		p.addIf(err != nil || (address.Scheme != "http" && address.Scheme != "https") || address.Hostname() == "",
			"url", report.Say("rule.connection.url"))
	case Webhook, Inbox:
	}
	c.checkFileSettings(&p)
	p.upTo("timeout_seconds", &c.TimeoutSeconds, secondsInDay)
	return p
}

func (c Connection) checkPath(p *problems) {
	p.addIf(blank(c.Path), "path", report.Say("rule.connection.no_path"))
	// Between double quotes, YAML reads the \n of C:\new as a line break.
	p.addIf(strings.ContainsFunc(c.Path, unicode.IsControl), "path", report.Say("rule.connection.path_escape"))
}

func (c Connection) checkDatabase(p *problems) {
	p.choice("driver", c.Driver, "postgres", "mysql", "sqlserver", "oracle", "firebird", sqlite)
	p.addIf(blank(c.Address), "address", report.Say("rule.connection.no_database"))
	p.addIf(strings.ContainsFunc(c.Address, unicode.IsControl), "address", report.Say("rule.connection.path_escape"))
	p.addIf(blank(c.Query), "query", report.Say("rule.connection.no_query"))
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
	m := report.Say("rule.connection.credentials")
	p.addIf(userBeforeHost.MatchString(strings.TrimSpace(c.URL)) || hasSecretParameter(c.URL), "url", m)
	// A password may hold a slash, so any @ counts, except in a file's name.
	p.addIf((c.Driver != sqlite && strings.Contains(c.Address, "@")) || hasSecretParameter(c.Address), "address", m)
	p.addIf(strings.Contains(c.Path, "://") && userBeforeHost.MatchString(c.Path), "path", m)
}

func hasSecretParameter(address string) bool {
	for _, found := range parameterName.FindAllStringSubmatch(address, -1) {
		if namesSecret(found[1]) || strings.EqualFold(found[1], "key") {
			return true
		}
	}
	return false
}
