package rule

import (
	"path"
	"path/filepath"
	"strings"
)

// Place spells where a connection's files are. On a server, a path that is not absolute starts at its user's home.
func (c Connection) Place() string {
	if strings.HasPrefix(c.Path, "/") || !c.Has(ServerPath) {
		c.User = ""
	}
	return strings.Join([]string{string(c.Kind), c.Address, c.User, filepath.Clean(c.Path)}, "\n")
}

// SharersOf names the other integrations that read an integration's files, as far as their patterns alone can tell.
func (c Config) SharersOf(in Integration) (ids []string) {
	covers := func(a, b Connection) bool {
		matched, _ := path.Match(strings.ToLower(a.Pattern), strings.ToLower(b.Pattern))
		return matched || a.Pattern == "" || a.Pattern == b.Pattern
	}
	ours := c.Connection(in.Connection)
	for _, other := range c.Integrations {
		theirs := c.Connection(other.Connection)
		isReader := other.ID != in.ID && !other.Draft && other.Direction != Outbound && theirs.Has(FilePattern)
		if isReader && theirs.Place() == ours.Place() && (covers(ours, theirs) || covers(theirs, ours)) {
			ids = append(ids, other.ID)
		}
	}
	return ids
}
