package proxy

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strings"
)

// settings are what Windows has been told. The zero value means no proxy.
type settings struct {
	// script runs the setup script, if there is one, and gives nothing when that names no proxy.
	script func(address string) string
	// servers go by scheme, and the one under "" serves any.
	servers    map[string]string
	exceptions string
}

func (s settings) proxyFor(site url.URL) string {
	if s.script != nil {
		if proxy := s.script(site.String()); proxy != "" {
			return proxy
		}
	}
	if slices.ContainsFunc(items(s.exceptions), func(exception string) bool { return excepts(exception, site) }) {
		return ""
	}
	return cmp.Or(s.servers[site.Scheme], s.servers[""])
}

func items(list string) []string {
	return strings.FieldsFunc(strings.ToLower(list), func(r rune) bool { return r == ';' || r == ',' || r == ' ' })
}

// excepts reads an exception as Windows does. NO_PROXY's rules know neither <local> nor 192.168.*, which is how
// an office keeps its own CRM off the proxy.
func excepts(exception string, site url.URL) bool {
	if exception == "<local>" {
		return !strings.ContainsAny(site.Hostname(), ".:")
	}
	pattern := strings.TrimSuffix(strings.TrimPrefix(exception, site.Scheme+"://"), "/")
	if strings.HasPrefix(pattern, ".") {
		pattern = "*" + pattern
	}
	pattern = strings.NewReplacer("[", `\[`, "]", `\]`).Replace(pattern)
	port := cmp.Or(site.Port(), map[string]string{"http": "80", "https": "443"}[site.Scheme])
	host := strings.TrimSuffix(strings.ToLower(site.Host), ":"+port)
	anyPort, _ := path.Match(pattern, host)
	thisPort, _ := path.Match(pattern, host+":"+port)
	return anyPort || thisPort
}
