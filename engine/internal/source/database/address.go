package database

import (
	"maps"
	"net/url"
	"slices"
	"strings"

	"nesso/engine/report"
)

type access bool

const (
	forReading access = false
	forWriting access = true
)

type login struct {
	address, user, password string
	purpose                 access
	encryption              *encryption
}

// address is host[:port]/database?options, taken apart.
type address struct {
	host, database string
	options        url.Values
}

// parseAddress never quotes the text in an error, since a pasted one may hold a password.
func parseAddress(text string) (address, error) {
	place, query, _ := strings.Cut(strings.TrimSpace(text), "?")
	host, database, _ := strings.Cut(place, "/")
	options, err := url.ParseQuery(query)
	if err != nil || database == "" || strings.Contains(place, "@") || !validHost(host) {
		return address{}, report.Say("database.bad_address")
	}
	for name := range options {
		if strings.EqualFold(name, "password") || strings.EqualFold(name, "pwd") {
			return address{}, report.Say("database.bad_address")
		}
	}
	return address{host, database, options}, nil
}

// validHost lets SQL Server's host\instance through.
func validHost(host string) bool {
	server, _, _ := strings.Cut(host, `\`)
	u, err := url.Parse("//" + server)
	return err == nil && u.Host == server && u.Hostname() != "" &&
		!strings.HasSuffix(server, ":") && !strings.ContainsAny(host, ",;=")
}

// has ignores letter case, as SQL Server's driver does.
func (a address) has(option string) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(a.options)), func(name string) bool { return strings.EqualFold(name, option) })
}

// prefer sets an option unless the user has.
func (a address) prefer(option, value string) {
	if !a.has(option) {
		a.options.Set(option, value)
	}
}

func (a address) url(scheme string, as login) *url.URL {
	return &url.URL{
		Scheme: scheme,
		User:   url.UserPassword(as.user, as.password),
		Host:   a.host,
		Path:   "/" + strings.TrimLeft(a.database, "/"),
		// Not every driver reads a plus as a space.
		RawQuery: strings.ReplaceAll(a.options.Encode(), "+", "%20"),
	}
}
