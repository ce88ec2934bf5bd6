package report

import "slices"

// Remedy is the step that mends what a message tells of. The command line shows it as a command and the
// window as a button, so no sentence names either.
type Remedy struct {
	Kind RemedyKind `json:"kind"`
	Args []string   `json:"args,omitempty"`
}

// RemedyKind says what a remedy does. Its values are stored in the journal.
type RemedyKind string

// The kinds of remedy, with their arguments. Each has a line in the command line's table and in the window's.
const (
	PrepareEspo   RemedyKind = "prepare_espo"
	PrepareEntity RemedyKind = "prepare_entity" // entity
	AllowBulk     RemedyKind = "allow_bulk"
	ListCloses    RemedyKind = "list_closes"  // integration
	SetSecret     RemedyKind = "set_secret"   // connection
	TrustServer   RemedyKind = "trust_server" // connection
	RunFile       RemedyKind = "run_file"     // file, integration
	RunFirst      RemedyKind = "run_first"    // integration
	RunCheck      RemedyKind = "run_check"    // integration
	GiveUpFile    RemedyKind = "give_up_file" // integration
	ConnectEspo   RemedyKind = "connect_espo" // address
	SetSetting    RemedyKind = "set_setting"  // setting
	TakeOver      RemedyKind = "take_over"    // integration
	CreateAgain   RemedyKind = "create_again" // integration
	MoveKeys      RemedyKind = "move_keys"    // integration
	MakeAlias     RemedyKind = "make_alias"   // integration, code, the code that it stands for
	UsePractice   RemedyKind = "use_practice"
	ResetPractice RemedyKind = "reset_practice"
	StartTrial    RemedyKind = "start_trial"
	ResetTrial    RemedyKind = "reset_trial"
	SeparateTrial RemedyKind = "separate_trial"
)

// Offer gives the message a remedy.
func (m Message) Offer(kind RemedyKind, args ...string) Message {
	m.Remedy = &Remedy{kind, args}
	return m
}

// Remedies lists what some messages and their causes offer, each remedy once.
func Remedies(messages ...Message) []Remedy {
	var remedies []Remedy
	for _, message := range messages {
		for _, sentence := range message.Each() {
			for m := &sentence; m != nil; m = m.Cause {
				if m.Remedy != nil && !slices.ContainsFunc(remedies, m.Remedy.equal) {
					remedies = append(remedies, *m.Remedy)
				}
			}
		}
	}
	return remedies
}

func (r Remedy) equal(other Remedy) bool {
	return r.Kind == other.Kind && slices.Equal(r.Args, other.Args)
}
