package report

import (
	"strings"
	"time"
)

// Progress says how far some long work is. Total is 0 while it is not known.
type Progress struct {
	Step        Message
	Done, Total int
	// Left is how long the rest of the step takes at its pace so far, or 0 while that is not known.
	Left time.Duration
	// Written counts what the work has done to records so far.
	Written Counts
}

// In says it in one line, with the least needed last, since a narrow place cuts the end.
func (p Progress) In(lang Language) string {
	line := strings.TrimSuffix(p.Step.In(lang), ".")
	switch {
	case p.Total > 0:
		line = Say("step.so_far").With("step", line).With("done", lang.Number(p.Done)).With("total", lang.Number(p.Total)).In(lang)
	case p.Done > 0:
		line += ": " + lang.Number(p.Done)
	}
	if p.Left > 0 {
		line += ", " + timeLeft(p.Left).In(lang)
	}
	if written := p.Written.In(lang); written != "" {
		line += " · " + written
	}
	return line
}

// timeLeft is no more exact than an estimate deserves.
func timeLeft(left time.Duration) Message {
	const fewSeconds = 5 * time.Second
	switch {
	case left <= time.Minute-fewSeconds:
		return Say("step.seconds_left").Num("seconds", int((left + fewSeconds - 1).Truncate(fewSeconds).Seconds()))
	case left < 2*time.Hour:
		return Say("step.minutes_left").Count(int(left.Round(time.Minute).Minutes()))
	}
	return Say("step.hours_left").Num("hours", int(left.Round(time.Hour).Hours()))
}
