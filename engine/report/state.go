package report

import (
	"strings"
	"time"
)

// SecretPlace says where a secret is kept. Empty means that none is set.
type SecretPlace string

// The places of a secret.
const (
	ClearText SecretPlace = "clear"
	Sealed    SecretPlace = "sealed"
	Keyring   SecretPlace = "keyring"
	// LeftOut is a secret that was not in the backup from which the data folder was restored.
	LeftOut SecretPlace = "left_out"
)

// Label names the place.
func (p SecretPlace) Label() Message {
	switch p {
	case ClearText:
		return Say("status.secret_clear")
	case Sealed:
		return Say("status.secret_sealed")
	case Keyring:
		return Say("status.secret_keyring")
	case LeftOut:
		return Say("status.secret_left_out")
	default:
		return Say("status.secret_none")
	}
}

// Espo is the EspoCRM that Nesso is connected to. URL is empty when there is none.
type Espo struct {
	URL     string `json:"url"`
	User    string `json:"user"`
	Version string `json:"version"`
	// Practice is true for the practice CRM, which is not EspoCRM.
	Practice bool        `json:"practice"`
	Secret   SecretPlace `json:"secret"`
	// Memory is set only in the answer to connecting.
	Memory Memory `json:"memory,omitempty"`
}

// RecordURL is the address of a record's page.
func (e Espo) RecordURL(entity, id string) string { return e.URL + "/#" + entity + "/view/" + id }

// Overview is the state of everything, read without a call to Espo.
type Overview struct {
	Espo          Espo               `json:"espo"`
	WritesStopped bool               `json:"writes_stopped"`
	Switches      Switches           `json:"switches"`
	Integrations  []IntegrationState `json:"integrations"`
	// Secrets says where each connection's secret is, by connection id.
	Secrets map[string]SecretPlace `json:"secrets"`
	// Lacks says what Espo has to be prepared again for, as it was last seen.
	Lacks []Message `json:"-"`
	// SecretURLs says the same of the addresses that are kept as secrets.
	SecretURLs map[string]SecretPlace `json:"secret_urls,omitempty"`
	// SecretsToType names the secrets that a backup or an export left out.
	SecretsToType []Message `json:"-"`
}

// Switches are the four things that start off.
type Switches struct {
	// Seal is on when NESSO_SECRET_KEY is set or secrets go to the keyring.
	Seal bool `json:"seal"`
	// NewSecrets is where the next secret would be kept, and ClearSecrets how many are in clear text now.
	NewSecrets   SecretPlace `json:"new_secrets"`
	ClearSecrets int         `json:"clear_secrets"`
	RetryQueue   bool        `json:"retry_queue"`
	PortalFilter bool        `json:"portal_filter"`
	WriteBack    bool        `json:"write_back"`
}

// IntegrationState is how one integration stands.
type IntegrationState struct {
	ID       string `json:"id"`
	Name     string `json:"name"`
	Draft    bool   `json:"draft"`
	Paused   bool   `json:"paused"`
	ReadMode bool   `json:"read_mode"`
	Running  bool   `json:"running"`
	Late     bool   `json:"late"`
	// LastStatus and LastAttempt are those of the last run that read the source, or tried to.
	LastStatus  Status    `json:"last_status,omitempty"`
	LastAttempt time.Time `json:"last_attempt,omitzero"`
	// LastRun is what the cadence counts from. With retry_failed, a run that fails leaves it as it was.
	LastRun time.Time `json:"last_run,omitzero"`
	// RowRejects are the rejects of whole rows, and NewestRowReject is when the latest of them was first seen.
	RowRejects      int       `json:"-"`
	NewestRowReject time.Time `json:"-"`
	// LastCleared is how many fields the run behind LastCounts emptied.
	LastCleared int `json:"last_cleared,omitempty"`
	// LastSuccess is the last run that had something to read and ended well.
	LastSuccess time.Time `json:"last_success,omitzero"`
	// LastCounts are those of the last run that had something to read.
	LastCounts Counts `json:"last_counts"`
	// LastTakenBack says whether that run has been undone or rewound.
	LastTakenBack TakenBack `json:"last_undone,omitzero"`
	// Untaken are the new files that the last run found in the folder, and that no connection takes.
	Untaken []string `json:"untaken,omitempty"`
	// LeftFiles tell of the files that it has finished with, and that stay in the folder for other integrations.
	LeftFiles []Message `json:"-"`
	// NextRun is when a timed cadence is next due; it may be in the past.
	NextRun time.Time `json:"next_run,omitzero"`
	// NextRetry is when the retry queue is next due.
	NextRetry time.Time `json:"next_retry,omitzero"`
	Conflicts int       `json:"conflicts"`
	Closes    int       `json:"closes_pending"`
	Rejects   int       `json:"rejects"`
	// Suspicions are those of the input that waits for a person. They stay, whatever LastStatus becomes,
	// until it has been accepted, set aside or replaced.
	Suspicions []Suspicion `json:"suspicions,omitempty"`
	// Shown stands for that input, so that a yes can insist on it.
	Shown string `json:"-"`
	// ShownFile is the file that a person named for it, and ShownCheck is true when it came from a check.
	ShownFile  string `json:"-"`
	ShownCheck bool   `json:"-"`
	// Unwritten is true when the last input was suspect or given up, no longer waits, and none has been written since.
	Unwritten bool `json:"unwritten,omitempty"`
	// Drift counts the listed fields, and NewDrift those of them that the last run with input found.
	Drift    int `json:"drift"`
	NewDrift int `json:"new_drift"`
	// CellRejects counts the rejected cells, and NewCellRejects those of them that the last input brought.
	CellRejects    int `json:"cell_rejects,omitempty"`
	NewCellRejects int `json:"new_cell_rejects,omitempty"`
	// Recent and Folder are the rest of what Standing goes by. Folder is nil until someone has looked there.
	Recent Recent  `json:"-"`
	Folder *Folder `json:"-"`
}

// Waiting is the input that waits for an integration whose source is files or webhook calls.
type Waiting struct {
	Files int
	// Names are those of the files in the source's own place.
	Names []string
	// Signature changes when a file, the configuration or a brake does.
	Signature string
	// Counted is true when the last run already saw exactly this.
	Counted bool
	// Behind, unless empty, is an integration that goes first and has yet to run one of these files.
	Behind string
}

// NotTaken tells of the first few files whose names a connection's pattern does not match.
func NotTaken(names []string) Message {
	shown := strings.Join(names[:min(len(names), recordsNamed)], ", ")
	if len(names) > recordsNamed {
		shown += ", …"
	}
	return Say("run.untaken").With("files", shown).Count(len(names))
}

// PlanStep is one step of the activation plan.
type PlanStep struct {
	ID          string `json:"id"`
	Name        string `json:"name"`
	PreviewSeen bool   `json:"preview_seen"`
	Confirmed   bool   `json:"confirmed"`
	On          bool   `json:"on"`
	// CanTurnOn is true once every earlier step is confirmed.
	CanTurnOn bool `json:"can_turn_on"`
}

// Settings are the engine's settings, under the names that Set takes.
type Settings struct {
	// Language is the window's and the command line's. Empty follows the system.
	Language Language `json:"language"`
	// SchedulerLanguage is that of automatic runs. Empty follows Language.
	SchedulerLanguage Language `json:"scheduler_language"`
	Theme             string   `json:"theme"`
	RetryQueue        bool     `json:"retry_queue"`
	RetryFailed       bool     `json:"retry_failed"`
	KeepDays          int      `json:"keep_days"`
	Parallel          int      `json:"parallel"`
	Keyring           bool     `json:"keyring"`
	Listen            string   `json:"listen"`
	CAFile            string   `json:"ca_file"`
	AlertDesktop      bool     `json:"alert_desktop"`
	// AlertURL, MailPassword and ModelKey are secrets, so only their place is told.
	AlertURL   SecretPlace `json:"alert_url"`
	MailServer string      `json:"mail_server"`
	// MailSecurity is starttls or tls. Empty goes by the port.
	MailSecurity string      `json:"mail_security"`
	MailUser     string      `json:"mail_user"`
	MailPassword SecretPlace `json:"mail_password"`
	MailFrom     string      `json:"mail_from"`
	MailTo       string      `json:"mail_to"`
	// MorningMail is a time such as 07:00, or empty for none.
	MorningMail string      `json:"morning_mail"`
	ModelURL    string      `json:"model_url"`
	ModelName   string      `json:"model_name"`
	ModelKey    SecretPlace `json:"model_key"`
	// HandoverContacts and HandoverNotes are typed by a person, and may have several lines.
	HandoverContacts string `json:"handover_contacts"`
	HandoverNotes    string `json:"handover_notes"`
}

// Mails says whether alerts go by e-mail.
func (s Settings) Mails() bool { return s.MailServer != "" && s.MailTo != "" }

// Setting describes one setting, for help pages and forms.
type Setting struct {
	Name   string
	About  Message
	Secret bool
}

// Recipe is a starting point for an integration.
type Recipe struct {
	ID          string
	Name, About Message
}
