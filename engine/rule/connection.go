// Package rule holds the plain data that goes into the engine, and its validation.
package rule

import "time"

const (
	defaultSteadyTime = 5 * time.Second
	defaultTimeout    = 10 * time.Minute
)

// Connection is a channel to an outside system. Its secret is kept apart, so it is always safe to show.
type Connection struct {
	ID   string `json:"id" yaml:"id"`
	Name string `json:"name,omitempty" yaml:"name,omitempty"`
	Kind Kind   `json:"kind" yaml:"kind"`
	// Draft keeps a connection that still lacks its address. Only drafts may use it.
	Draft bool `json:"draft,omitempty" yaml:"draft,omitempty"`

	// Path is the folder, on this machine or on the SFTP server.
	Path string `json:"path,omitempty" yaml:"path,omitempty"`
	// Pattern picks files by name, whatever their letter case; empty takes every format that Nesso reads.
	Pattern  string `json:"pattern,omitempty" yaml:"pattern,omitempty"`
	Encoding string `json:"encoding,omitempty" yaml:"encoding,omitempty"`
	// Separator is found from the header when empty.
	Separator string `json:"separator,omitempty" yaml:"separator,omitempty"`
	Sheet     string `json:"sheet,omitempty" yaml:"sheet,omitempty"`
	// NoHeader names the columns 1, 2, 3 and so on.
	NoHeader bool `json:"no_header,omitempty" yaml:"no_header,omitempty"`
	// NoBOM leaves the byte order mark out of the files that Nesso writes.
	NoBOM bool `json:"no_bom,omitempty" yaml:"no_bom,omitempty"`
	// DropLast is how many last rows, such as totals, are not data.
	DropLast int `json:"drop_last,omitempty" yaml:"drop_last,omitempty"`
	// NullIsText reads an unquoted NULL or \N as it stands, and not as an empty cell.
	NullIsText    bool `json:"null_is_text,omitempty" yaml:"null_is_text,omitempty"`
	SettleSeconds *int `json:"settle_seconds,omitempty" yaml:"settle_seconds,omitempty"`

	// Address is host:port/database for a database, the file for SQLite, and host:port for SFTP.
	Address string `json:"address,omitempty" yaml:"address,omitempty"`
	User    string `json:"user,omitempty" yaml:"user,omitempty"`
	// HostKey is the fingerprint of the SFTP server's key that a person accepted.
	HostKey string `json:"host_key,omitempty" yaml:"host_key,omitempty"`

	Driver string `json:"driver,omitempty" yaml:"driver,omitempty"`
	Query  string `json:"query,omitempty" yaml:"query,omitempty"`
	// Cursor names a column that grows when a row changes, to read only what changed.
	Cursor string `json:"cursor,omitempty" yaml:"cursor,omitempty"`
	// Table is where write-back sends its UPDATEs, or an outbound integration its INSERTs.
	Table          string `json:"table,omitempty" yaml:"table,omitempty"`
	TimeoutSeconds int    `json:"timeout_seconds,omitempty" yaml:"timeout_seconds,omitempty"`

	// URL is where records are sent. Once saved it has no query: see ShownURL.
	URL string `json:"url,omitempty" yaml:"url,omitempty"`
	// AcceptPage takes a web page as a receiver's yes. Otherwise it is taken for a login page.
	AcceptPage bool `json:"accept_page,omitempty" yaml:"accept_page,omitempty"`
}

// SteadyTime is how long a file must stay the same before it is read.
func (c Connection) SteadyTime() time.Duration {
	if c.SettleSeconds == nil {
		return defaultSteadyTime
	}
	return time.Duration(*c.SettleSeconds) * time.Second
}

// Timeout is how long a SELECT may take.
func (c Connection) Timeout() time.Duration {
	if c.TimeoutSeconds == 0 {
		return defaultTimeout
	}
	return time.Duration(c.TimeoutSeconds) * time.Second
}
