package report

import "slices"

// Remedy is the step that mends what a message tells of. The command line shows it as a command and the
// window as a button, so no sentence names either.
type Remedy struct {
	Kind RemedyKind `json:"kind"`
	Args []string   `json:"args,omitempty"`
	// Integration is the one whose configuration a mend changes. A source leaves it for the run to fill in.
	Integration string `json:"integration,omitempty"`
	// Among is what a person chooses the last argument from, when Args lacks it.
	Among []string `json:"among,omitempty"`
	// Name is what people call the integration that Args names.
	Name string `json:"name,omitempty"`
}

// RemedyKind says what a remedy does. Its values are stored in the journal.
type RemedyKind string

// The kinds of remedy, with their arguments. Each has a line in the command line's table and in the window's.
const (
	PrepareEspo     RemedyKind = "prepare_espo"
	PrepareEntity   RemedyKind = "prepare_entity" // entity
	AllowBulk       RemedyKind = "allow_bulk"
	ListCloses      RemedyKind = "list_closes"  // integration
	SetSecret       RemedyKind = "set_secret"   // connection
	TrustServer     RemedyKind = "trust_server" // connection
	RunFile         RemedyKind = "run_file"     // file, integration
	RunFirst        RemedyKind = "run_first"    // integration
	RunCheck        RemedyKind = "run_check"    // integration
	GiveUpFile      RemedyKind = "give_up_file" // integration
	ConnectEspo     RemedyKind = "connect_espo" // address
	SetCertificates RemedyKind = "set_certificates"
	SetSetting      RemedyKind = "set_setting"  // setting
	TakeOver        RemedyKind = "take_over"    // integration
	CreateAgain     RemedyKind = "create_again" // integration
	MoveKeys        RemedyKind = "move_keys"    // integration
	MakeAlias       RemedyKind = "make_alias"   // integration, code, the code that it stands for
	AskAlias        RemedyKind = "ask_alias"    // integration, code
	UsePractice     RemedyKind = "use_practice"
	ResetPractice   RemedyKind = "reset_practice"
	StartTrial      RemedyKind = "start_trial"
	ResetTrial      RemedyKind = "reset_trial"
	SeparateTrial   RemedyKind = "separate_trial"
	CheckSource     RemedyKind = "check_source" // connection
)

// The mends are the remedies that change the configuration of the remedy's Integration, or of its connection.
const (
	ReadAs          RemedyKind = "read_as"          // encoding
	DropLastRows    RemedyKind = "drop_last"        // how many in all
	UseSheet        RemedyKind = "use_sheet"        // sheet
	UseColumn       RemedyKind = "use_column"       // the mapping's column, the file's
	LookUpByCode    RemedyKind = "look_up_by_code"  // field, the integration whose codes its column holds
	MapValue        RemedyKind = "map_value"        // field, the source's value, Espo's
	ReadDatesAs     RemedyKind = "read_dates_as"    // field, transform
	AllowEmpty      RemedyKind = "allow_empty"      // field
	AllowDuplicates RemedyKind = "allow_duplicates" // field
	SkipBadCells    RemedyKind = "skip_bad_cells"   // field
	WriteOneByOne   RemedyKind = "write_one_by_one"
)

// mends says how many arguments each mend takes, and what IsOfField and ChangesRows say of it.
var mends = map[RemedyKind]struct {
	args                 int
	ofField, changesRows bool
}{
	ReadAs: {args: 1}, DropLastRows: {args: 1}, UseSheet: {args: 1}, WriteOneByOne: {},
	UseColumn: {args: 2, changesRows: true}, SkipBadCells: {args: 1, ofField: true},
	LookUpByCode: {2, true, true}, MapValue: {3, true, true}, ReadDatesAs: {2, true, true},
	AllowEmpty: {1, true, true}, AllowDuplicates: {1, true, true},
}

// IsMend says whether the remedy is a change of the configuration.
func (r Remedy) IsMend() bool {
	_, is := mends[r.Kind]
	return is
}

// NeedsChoice is true of a mend whose last argument a person has yet to give.
func (r Remedy) NeedsChoice() bool { return len(r.Args) < mends[r.Kind].args }

// IsOfField is true of a mend of one mapping row, whose field is its first argument.
func (r Remedy) IsOfField() bool { return mends[r.Kind].ofField }

// ChangesRows is true of a mend after which every row counts as changed, and so is compared with Espo.
func (r Remedy) ChangesRows() bool { return mends[r.Kind].changesRows }

// Loosens is true of a mend that takes a check away, and leaves the cause as it is.
func (r Remedy) Loosens() bool {
	return r.Kind == AllowEmpty || r.Kind == AllowDuplicates || r.Kind == SkipBadCells
}

// Choosing gives the mend with its last argument.
func (r Remedy) Choosing(choice string) Remedy {
	r.Args, r.Among = append(slices.Clip(r.Args), choice), nil
	return r
}

// Offer gives the message a remedy.
func (m Message) Offer(kind RemedyKind, args ...string) Message {
	m.Remedy = &Remedy{Kind: kind, Args: args}
	return m
}

// OfferAmong gives the message a mend whose last argument is one of some choices, if there is any.
func (m Message) OfferAmong(choices []string, kind RemedyKind, args ...string) Message {
	if len(choices) > 0 {
		m.Remedy = &Remedy{Kind: kind, Args: args, Among: choices}
	}
	return m
}

// Remedies lists what some messages and their causes offer, each remedy once.
func Remedies(messages ...Message) []Remedy {
	var remedies []Remedy
	for _, message := range messages {
		for _, sentence := range message.Each() {
			for m := &sentence; m != nil; m = m.Cause {
				if r := m.Remedy; r != nil && (r.Integration != "" || !r.IsMend()) && !slices.ContainsFunc(remedies, r.equal) {
					remedies = append(remedies, *m.Remedy)
				}
			}
		}
	}
	return remedies
}

func (r Remedy) equal(other Remedy) bool {
	return r.Kind == other.Kind && r.Integration == other.Integration && slices.Equal(r.Args, other.Args)
}
