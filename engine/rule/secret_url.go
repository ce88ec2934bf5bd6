package rule

import "strings"

// Hidden ends a URL whose rest is kept as a secret. Alone, it stands for a whole address.
const Hidden = "…"

// ShownURL is the URL without its query. A token may go by any name there, so all of the query counts as one.
func (c Connection) ShownURL() string {
	if place, query, _ := strings.Cut(c.URL, "?"); query != "" {
		return place + "?" + Hidden
	}
	return c.URL
}

// HidesURL says whether the URL only stands for an address that is kept as a secret.
func (c Connection) HidesURL() bool {
	return c.Has(TargetURL) && (c.URL == Hidden || strings.HasSuffix(c.URL, "?"+Hidden))
}
