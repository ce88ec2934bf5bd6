package view

import "nesso/engine/report"

// suspicionJSON is a suspicion whose messages are sentences.
type suspicionJSON struct {
	report.Suspicion
	Message  string        `json:"message"`
	Examples []exampleJSON `json:"examples"`
}

type exampleJSON struct {
	report.Example
	Reject string `json:"reject,omitempty"`
}

func (p *Printer) suspicionsJSON(suspicions []report.Suspicion) (all []suspicionJSON) {
	for _, s := range suspicions {
		worded := suspicionJSON{s, p.Text(s.Message), []exampleJSON{}}
		for _, example := range s.Examples {
			shown := exampleJSON{Example: example}
			if example.Reject != nil {
				shown.Reject = p.Text(*example.Reject)
			}
			worded.Examples = append(worded.Examples, shown)
		}
		all = append(all, worded)
	}
	return all
}

func (p *Printer) showSuspicions(suspicions []report.Suspicion) {
	for _, s := range suspicions {
		p.Screen.Blank()
		p.Say(s.Message)
		for _, example := range s.Examples {
			p.Screen.Item(p.Text(example.Sentence()))
		}
	}
}

// SuggestAnswers offers what a person can do about a suspect input.
func (p *Printer) SuggestAnswers(id string, suspicions []report.Suspicion) {
	if report.HasKind(suspicions, report.Recoded) {
		p.Next(report.Say("cli.suspect.next_recode"), "recode", id)
	}
	no, yes := report.Say("cli.suspect.next_set_aside"), report.Say("cli.suspect.next_accept")
	if report.HasKind(suspicions, report.Unconfirmed) {
		no, yes = report.Say("outbound.next.arrived"), report.Say("outbound.next.lost")
	} else if report.AreOutbound(suspicions) {
		no, yes = report.Say("outbound.next.leave_out"), report.Say("outbound.next.send")
	}
	p.Next(no, "set-aside", id)
	p.Next(yes, "run", id, "--accept")
	if len(report.Recurring(suspicions)) > 0 {
		p.Next(report.Say("cli.suspect.next_expect"), "run", id, "--accept", "--expect-again")
	}
}

// Recodes prints the pairs of old and new codes: all of them, or the first few.
func (p *Printer) Recodes(recodes report.Recodes, everything bool) {
	p.Say(recodes.Sentences()...)
	p.Screen.Blank()
	shown := recodes.Pairs
	if !everything {
		shown = shown[:min(len(shown), RowsShown)]
	}
	table := p.table(report.Say("suspect.old_code"), report.Say("suspect.new_code"), report.Say("cli.column.name"))
	for _, pair := range shown {
		table.Add(pair.Old, pair.New, pair.Name)
	}
	table.Print()
	if more := len(recodes.Pairs) - len(shown); more > 0 {
		p.Screen.Line("  " + p.Text(report.Say("cli.run.more").Count(more)))
	}
}

// Learned prints the fields that Nesso has learned to be volatile.
func (p *Printer) Learned(id string, fields []string) error {
	if len(fields) == 0 {
		p.Say(report.Say("suspect.nothing_learned"))
	}
	for _, field := range fields {
		p.Say(report.Say("suspect.learned").With("field", field))
	}
	for _, field := range fields {
		p.Next(report.Say("cli.suspect.next_forget"), "learned", id, "--forget", field)
	}
	return p.Answer(Object{"learned": List(fields)})
}
