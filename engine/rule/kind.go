package rule

import (
	"cmp"
	"slices"

	"nesso/engine/report"
)

// Kind says what sort of channel a connection is. Ask Can and Connection.Has about it, rather than
// comparing it, so that a new kind needs only its entry in kinds and the code that opens it.
type Kind string

// The kinds of connection.
const (
	Folder   Kind = "folder"
	SFTP     Kind = "sftp"
	Database Kind = "database"
	Webhook  Kind = "webhook"
	Inbox    Kind = "inbox"
	HTTP     Kind = "http"
)

// Ability is something that a kind of connection does.
type Ability uint8

// The abilities.
const (
	IsSource       Ability = 1 << iota // rows come from it
	IsTarget                           // records are sent to it
	ReadsFiles                         // its rows come in files
	ReadsEvents                        // its rows come as JSON about single records, never as a whole list
	ReceivesCalls                      // another program calls Nesso with the input, which arrives whole
	HasLocalFolder                     // its files wait in a folder on this machine
	IsWatchable                        // Nesso can tell that input waits, without reading it
	WritesBack                         // it can take Espo's values back
)

// kindDescription is all that is known of a kind without opening a connection.
type kindDescription struct {
	kind      Kind
	abilities Ability
	// settings come in the order of the form.
	settings []Setting
	sentence report.Message
}

const fileSource = IsSource | ReadsFiles | IsWatchable | WritesBack

// kinds has the commonest first.
var kinds = []kindDescription{
	{Folder, fileSource | IsTarget | HasLocalFolder, []Setting{FolderPath, FilePattern, SteadySeconds}, report.Say("handover.kind.folder")},
	{Database, IsSource | IsTarget | WritesBack, []Setting{Driver, DatabaseAddress, DatabaseUser, Password, Query, CursorColumn, Table, QueryTimeout},
		report.Say("handover.kind.database")},
	{SFTP, fileSource | IsTarget, []Setting{ServerAddress, ServerUser, PasswordOrKey, ServerPath, FilePattern, HostKey, SteadySeconds},
		report.Say("handover.kind.sftp")},
	{Webhook, IsSource | ReadsEvents | ReceivesCalls | IsWatchable, []Setting{Token}, report.Say("handover.kind.webhook")},
	{Inbox, fileSource | ReceivesCalls | HasLocalFolder, []Setting{Token}, report.Say("handover.kind.inbox")},
	{HTTP, IsTarget, []Setting{TargetURL, Headers, AcceptPage}, report.Say("handover.kind.http")},
}

// sqliteSettings stand in for a database's own: SQLite is a file, with no server to log in to.
var sqliteSettings = []Setting{Driver, DatabaseFile, Query, CursorColumn, Table, QueryTimeout}

// Kinds lists the kinds that have any of the abilities, the commonest first.
func Kinds(abilities Ability) (found []Kind) {
	for _, d := range kinds {
		if d.kind.Can(abilities) {
			found = append(found, d.kind)
		}
	}
	return found
}

// description is empty for an unknown kind.
func (k Kind) description() kindDescription {
	if at := slices.IndexFunc(kinds, func(d kindDescription) bool { return d.kind == k }); at >= 0 {
		return kinds[at]
	}
	return kindDescription{}
}

// Can says whether the kind has any of the abilities.
func (k Kind) Can(abilities Ability) bool { return k.description().abilities&abilities != 0 }

// Settings lists what a person fills in for this connection, in the order of the form.
func (c Connection) Settings() []Setting {
	if c.Kind == Database && c.Driver == sqlite {
		return sqliteSettings
	}
	return c.Kind.description().settings
}

// Has says whether any of the settings applies to this connection, filled in or not.
func (c Connection) Has(settings ...Setting) bool {
	return slices.ContainsFunc(c.Settings(), func(s Setting) bool { return slices.Contains(settings, s) })
}

// Describe says what a connection is and where it points, but never where it is called.
func (c Connection) Describe() report.Message {
	const unset = "…"
	path := cmp.Or(c.Path, unset)
	if c.Has(ServerPath) {
		path = cmp.Or(c.Path, ".")
	}
	address := c.Address
	if c.Has(TargetURL) {
		address = c.ShownURL()
	}
	if c.Has(Query) && blank(c.Query) && c.Table != "" {
		return c.DescribeTarget()
	}
	return c.Kind.description().sentence.With("path", path).With("driver", c.Driver).With("address", cmp.Or(address, unset))
}

// DescribeTarget is Describe for a connection that records are sent to.
func (c Connection) DescribeTarget() report.Message {
	if !c.Has(Table) {
		return c.Describe()
	}
	return report.Say("outbound.kind.table").With("table", c.Table).With("driver", c.Driver).With("address", cmp.Or(c.Address, "…"))
}
