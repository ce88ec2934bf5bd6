package report

import "time"

// Estimate is how long the work that a preview shows will take.
type Estimate struct {
	Takes time.Duration
	// InBulk is what it would take if the bulk lane were allowed, or 0 when that would change nothing.
	InBulk time.Duration
	// Measured is true when Takes rests on the speed of earlier writes to this Espo.
	Measured bool
}

// Sentence also says what the estimate rests on.
func (e Estimate) Sentence() Message {
	said := Say("estimate.guessed")
	if e.Measured {
		said = Say("estimate.measured")
	}
	if said = said.Because(about(e.Takes)); e.InBulk > 0 {
		said = said.And(Say("estimate.in_bulk").Because(about(e.InBulk)))
	}
	return said
}

// Brief is for a place with no room for a sentence.
func (e Estimate) Brief(lang Language) string {
	if e.InBulk == 0 {
		return about(e.Takes).In(lang)
	}
	return Say("estimate.brief_in_bulk").With("takes", about(e.Takes).In(lang)).Because(about(e.InBulk)).In(lang)
}

func about(d time.Duration) Message {
	return rounded(d, Say("estimate.seconds"), Say("estimate.minutes"), Say("estimate.hours"))
}

// rounded is no more exact than an estimate deserves.
func rounded(d time.Duration, seconds, minutes, hours Message) Message {
	const step = 5 * time.Second
	switch {
	case d <= time.Minute-step:
		return seconds.Num("seconds", int((d + step - 1).Truncate(step).Seconds()))
	case d < 2*time.Hour:
		return minutes.Count(int(d.Round(time.Minute).Minutes()))
	}
	return hours.Num("hours", int(d.Round(time.Hour).Hours()))
}
