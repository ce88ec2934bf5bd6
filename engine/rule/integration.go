package rule

import "slices"

// Direction says whether records enter or leave Espo. Empty means Inbound.
type Direction string

// The directions of an integration.
const (
	Inbound  Direction = "inbound"
	Outbound Direction = "outbound"
)

// Owner says who wins when a cell and its field differ. Empty means OwnerSource.
type Owner string

// The owners of a field.
const (
	OwnerSource Owner = "source"
	OwnerEspo   Owner = "espo"
)

// OnBad says what a cell that does not fit its field holds back. Empty goes by the field and by the fault.
type OnBad string

// The choices for a bad cell.
const (
	SkipCell  OnBad = "skip"
	RejectRow OnBad = "reject"
)

// Names is a list that YAML may also spell as one plain name.
type Names []string

// Cadence is manual (or empty), on-arrival, an interval such as 15m, or a cron line in local time.
type Cadence string

// The cadences that are words.
const (
	Manual    Cadence = "manual"
	OnArrival Cadence = "on-arrival"
)

// Transform is a chain of steps joined by |, such as `trim | pad(5)`.
type Transform string

// Switch is a setting that starts off. YAML may spell it 1 or 0 as well as true or false.
type Switch bool

// Integration is a rule on one connection.
type Integration struct {
	ID   string `json:"id" yaml:"id"`
	Name string `json:"name,omitempty" yaml:"name,omitempty"`
	// Draft keeps an unfinished integration, which never runs.
	Draft      bool      `json:"draft,omitempty" yaml:"draft,omitempty"`
	Direction  Direction `json:"direction,omitempty" yaml:"direction,omitempty"`
	Connection string    `json:"connection" yaml:"connection"`
	Entity     string    `json:"entity" yaml:"entity"`
	Identity   Names     `json:"identity,omitempty" yaml:"identity,omitempty"`
	// KeyField names the field that holds the keys; empty means the main one. KeyFieldAmong reads it.
	KeyField string `json:"key_field,omitempty" yaml:"key_field,omitempty"`
	// Wins names the fields that this integration writes on a record that another source knows too.
	Wins Names `json:"wins,omitempty" yaml:"wins,omitempty"`
	// KeyOf borrows another integration's keys.
	KeyOf   string  `json:"key_of,omitempty" yaml:"key_of,omitempty"`
	Cadence Cadence `json:"cadence,omitempty" yaml:"cadence,omitempty"`
	// NewFor sends only the records that have no key of that inbound integration, once each.
	NewFor string `json:"new_for,omitempty" yaml:"new_for,omitempty"`
	// After names the integrations that go first.
	After  Names   `json:"after,omitempty" yaml:"after,omitempty"`
	Expect *Expect `json:"expect,omitempty" yaml:"expect,omitempty"`
	// Locale spells the source's numbers, dates and phone country.
	Locale string `json:"locale,omitempty" yaml:"locale,omitempty"`
	// TimeZone is that of the source's times; empty means Espo's own.
	TimeZone string `json:"time_zone,omitempty" yaml:"time_zone,omitempty"`
	Only     *Only  `json:"only,omitempty" yaml:"only,omitempty"`
	// ChangesOnly marks a source that lists some rows only, so that absence means nothing.
	ChangesOnly bool         `json:"changes_only,omitempty" yaml:"changes_only,omitempty"`
	Mapping     []MappingRow `json:"mapping" yaml:"mapping"`
	// EspoID names the column in which a new row may give the id of its record.
	EspoID string `json:"espo_id,omitempty" yaml:"espo_id,omitempty"`
	// MatchBy names the fields on which a new row may turn out to be a record that has no key yet.
	MatchBy Names `json:"match_by,omitempty" yaml:"match_by,omitempty"`
	// LookAlikes is on unless it is set to false. FindsLookAlikes reads it.
	LookAlikes *bool       `json:"look_alikes,omitempty" yaml:"look_alikes,omitempty"`
	Close      *Close      `json:"close,omitempty" yaml:"close,omitempty"`
	Guard      *Guard      `json:"guard,omitempty" yaml:"guard,omitempty"`
	Visibility *Visibility `json:"visibility,omitempty" yaml:"visibility,omitempty"`
	// ReadHours is a reminder shown beside read mode. Nothing acts on it.
	ReadHours string `json:"read_hours,omitempty" yaml:"read_hours,omitempty"`
	WriteBack Switch `json:"write_back,omitempty" yaml:"write_back,omitempty"`
	// WriteFields names mapping rows, by field or by column.
	WriteFields Names   `json:"write_fields,omitempty" yaml:"write_fields,omitempty"`
	Portal      *Portal `json:"portal_json,omitempty" yaml:"portal_json,omitempty"`
	// NoBulk refuses Espo's Import API, which writes no stream notes and skips the API script.
	NoBulk bool `json:"no_bulk,omitempty" yaml:"no_bulk,omitempty"`
}

// FindsLookAlikes says whether a new row is compared by name and details with the records that could take its key.
func (i Integration) FindsLookAlikes() bool { return i.LookAlikes == nil || *i.LookAlikes }

// MappingRow carries one column, or a computed value, into one field. A row with no field is a column left unmapped: a run skips it.
type MappingRow struct {
	Column string `json:"column,omitempty" yaml:"column,omitempty"`
	Field  string `json:"field" yaml:"field"`
	// Value takes the place of Column.
	Value     Expression `json:"value,omitempty" yaml:"value,omitempty"`
	Transform Transform  `json:"transform,omitempty" yaml:"transform,omitempty"`
	Owner     Owner      `json:"owner,omitempty" yaml:"owner,omitempty"`
	Required  bool       `json:"required,omitempty" yaml:"required,omitempty"`
	// Unique refuses a value that another record holds. Unset, it is on for VAT number and fiscal code.
	Unique *bool `json:"unique,omitempty" yaml:"unique,omitempty"`
	OnBad  OnBad `json:"on_bad,omitempty" yaml:"on_bad,omitempty"`
	// Volatile marks a field that changes in most rows from one run to the next.
	Volatile bool `json:"volatile,omitempty" yaml:"volatile,omitempty"`
	// KeyOf looks a link up by that integration's key instead of by name.
	KeyOf string `json:"key_of,omitempty" yaml:"key_of,omitempty"`
	// Type tells apart the rows of a Repeatable field: Espo's type of a phone number, or any word for an address.
	Type string `json:"type,omitempty" yaml:"type,omitempty"`
	// Total makes the field from all the rows of an identity, or from those that Only keeps.
	Total Total `json:"total,omitempty" yaml:"total,omitempty"`
	Only  *Only `json:"only,omitempty" yaml:"only,omitempty"`
	// WhenAbsent, unless nil, is what the field gets once its code has left a whole list. It is read as a cell would be.
	WhenAbsent *string `json:"when_absent,omitempty" yaml:"when_absent,omitempty"`
}

// Close says what happens to a record whose row has left the source.
type Close struct {
	Field  string `json:"field" yaml:"field"`
	Closed string `json:"closed" yaml:"closed"`
	Open   string `json:"open" yaml:"open"`
	// A run asks first when it would close more than AskOver records and more than AskOverPercent of the open ones.
	AskOver        *int `json:"ask_over,omitempty" yaml:"ask_over,omitempty"`
	AskOverPercent *int `json:"ask_over_percent,omitempty" yaml:"ask_over_percent,omitempty"`
	NoGuard        bool `json:"no_guard,omitempty" yaml:"no_guard,omitempty"`
}

// Guard says when a whole run is suspect: when something holds for more than AskOver records and for more
// than AskOverPercent of those concerned.
type Guard struct {
	AskOver        *int `json:"ask_over,omitempty" yaml:"ask_over,omitempty"`
	AskOverPercent *int `json:"ask_over_percent,omitempty" yaml:"ask_over_percent,omitempty"`
	NoGuard        bool `json:"no_guard,omitempty" yaml:"no_guard,omitempty"`
}

// IsOff is false for nil, since the guard starts on.
func (g *Guard) IsOff() bool { return g != nil && g.NoGuard }

// The limits of a Guard and of a Close that set none.
const (
	GuardAskOver        = 10
	GuardAskOverPercent = 30
	CloseAskOver        = 10
	CloseAskOverPercent = 5
)

// Visibility gives each record a team and an assignee.
type Visibility struct {
	Team       string `json:"team,omitempty" yaml:"team,omitempty"`
	TeamColumn string `json:"team_column,omitempty" yaml:"team_column,omitempty"`
	UserColumn string `json:"user_column,omitempty" yaml:"user_column,omitempty"`
	Owner      Owner  `json:"owner,omitempty" yaml:"owner,omitempty"`
}

// Expect says when the file should have been run.
type Expect struct {
	// By is a local time such as 07:00.
	By string `json:"by" yaml:"by"`
	// Days holds mon to sun; empty means every day.
	Days Names `json:"days,omitempty" yaml:"days,omitempty"`
}

// Portal lets only one entity's and one team's records leave.
type Portal struct {
	Enabled Switch `json:"enabled" yaml:"enabled"`
	Entity  string `json:"entity,omitempty" yaml:"entity,omitempty"`
	Team    string `json:"team,omitempty" yaml:"team,omitempty"`
}

// Config is a set of connections and integrations, as imported and exported.
type Config struct {
	Version      int           `json:"version" yaml:"version"`
	Connections  []Connection  `json:"connections" yaml:"connections"`
	Integrations []Integration `json:"integrations" yaml:"integrations"`
	// Plan is the activation plan: integration ids in the order in which they are turned on.
	Plan Names `json:"plan,omitempty" yaml:"plan,omitempty"`
}

// Connection gives the first connection with an id, or the zero one.
func (c Config) Connection(id string) Connection {
	if n := slices.IndexFunc(c.Connections, func(conn Connection) bool { return conn.ID == id }); n >= 0 {
		return c.Connections[n]
	}
	return Connection{}
}

// DefaultLocale is used when an integration names none.
const DefaultLocale = "it-IT"

// Title is the name to show.
func (i Integration) Title() string {
	if i.Name != "" {
		return i.Name
	}
	return i.ID
}

// KeyPrefix is what stands before the identity in the keys that the integration uses.
func (i Integration) KeyPrefix() string {
	if i.KeyOf != "" {
		return i.KeyOf + ":"
	}
	return i.ID + ":"
}

// Waits lists the integrations that go before this one, each once: those named in After, and those whose
// keys it borrows, looks up or goes by.
func (i Integration) Waits() []string {
	named := append(slices.Clone(i.After), i.KeyOf, i.NewFor)
	for _, row := range i.Mapping {
		named = append(named, row.KeyOf)
	}
	var ids []string
	for _, id := range named {
		// A link by its own keys, such as a parent company, is no reason to wait.
		if id != "" && id != i.ID && !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	return ids
}

// WithoutAddresses is the form that goes from a trial to real use. Connections lose their folder, server
// or URL, and so become drafts, as do their integrations.
func (c Config) WithoutAddresses() Config {
	c.Connections, c.Integrations = slices.Clone(c.Connections), slices.Clone(c.Integrations)
	drafts := map[string]bool{}
	for n := range c.Connections {
		conn := &c.Connections[n]
		conn.Path, conn.Address, conn.HostKey, conn.URL = "", "", "", ""
		conn.Draft = conn.Draft || conn.hasAddress()
		drafts[conn.ID] = conn.Draft
	}
	for n := range c.Integrations {
		in := &c.Integrations[n]
		in.Draft = in.Draft || drafts[in.Connection]
	}
	return c
}
