package rule

import (
	"os"
	"path"
	"path/filepath"
	"strings"
)

// Place spells where a connection's files are. On a server, a path that is not absolute starts at its user's home.
func (c Connection) Place() string {
	if strings.HasPrefix(c.Path, "/") || !c.Has(ServerPath) {
		c.User = ""
	}
	if c.Has(ServerPath) && (c.Path == "~" || strings.HasPrefix(c.Path, "~/")) {
		c.Path = "." + c.Path[1:]
	}
	return strings.Join([]string{string(c.Kind), c.server(), c.User, filepath.Clean(c.Path)}, "\n")
}

func (c Connection) server() string { return strings.TrimSuffix(strings.ToLower(c.Address), ":22") }

// SameServer says whether two connections name folders on one server.
func (c Connection) SameServer(other Connection) bool {
	return c.Has(ServerPath) && other.Has(ServerPath) && c.server() == other.server()
}

// SameFolder says whether two connections read one folder. For this machine's it asks the disk, since a link, a
// drive letter or another letter case may lead to the same place.
func (c Connection) SameFolder(other Connection) bool {
	if same := c.Place() == other.Place(); same || !c.Has(FolderPath) || !other.Has(FolderPath) {
		return same
	}
	// A folder that cannot be reached is the same as none, and its own run says why.
	ours, _ := os.Stat(c.Path)
	theirs, _ := os.Stat(other.Path)
	return os.SameFile(ours, theirs)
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
		if isReader && (covers(ours, theirs) || covers(theirs, ours)) && ours.SameFolder(theirs) {
			ids = append(ids, other.ID)
		}
	}
	return ids
}
