package rule

import "nesso/engine/report"

// Setting is one thing that a person fills in for a connection. The settings for reading a file, such as
// its encoding, are not among them: every kind that ReadsFiles has those.
type Setting uint8

// The settings.
const (
	FolderPath Setting = iota
	FilePattern
	SteadySeconds
	ServerAddress
	ServerUser
	ServerPath
	HostKey
	Driver
	DatabaseAddress
	DatabaseFile
	DatabaseUser
	Query
	CursorColumn
	Table
	QueryTimeout
	TargetURL
	Password
	PasswordOrKey
	Token
	Headers
	AcceptPage
)

// requiredSetting is a text that a connection cannot be saved without.
type requiredSetting struct {
	key     string
	text    func(*Connection) *string
	missing report.Message
	// mayBePath is true where a backslash is at home, and so may have been read as an escape.
	mayBePath bool
}

var required = map[Setting]requiredSetting{
	FolderPath:      {"path", pathOf, report.Say("rule.connection.no_path"), true},
	ServerPath:      {"path", pathOf, report.Say("rule.connection.no_path"), true},
	ServerAddress:   {"address", addressOf, report.Say("rule.connection.no_server"), false},
	DatabaseAddress: {"address", addressOf, report.Say("rule.connection.no_database"), true},
	DatabaseFile:    {"address", addressOf, report.Say("rule.connection.no_database"), true},
	ServerUser:      {"user", func(c *Connection) *string { return &c.User }, report.Say("rule.connection.no_user"), false},
}

func pathOf(c *Connection) *string    { return &c.Path }
func addressOf(c *Connection) *string { return &c.Address }

// TakesSecret says whether the connection has a password, key, token or headers, which are kept apart from it.
func (c Connection) TakesSecret() bool { return c.Has(Password, PasswordOrKey, Token, Headers) }

// hasAddress says whether the connection points somewhere, and so cannot work until it is told where.
func (c Connection) hasAddress() bool {
	return c.Has(FolderPath, ServerAddress, DatabaseAddress, DatabaseFile, TargetURL)
}

// LocalPath points to the setting that names a folder or file on this machine. It is nil if there is none.
func (c *Connection) LocalPath() *string {
	for _, s := range []Setting{FolderPath, DatabaseFile} {
		if c.Has(s) {
			return required[s].text(c)
		}
	}
	return nil
}
