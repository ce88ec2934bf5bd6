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
		line += ", " + rounded(p.Left, Say("step.seconds_left"), Say("step.minutes_left"), Say("step.hours_left")).In(lang)
	}
	if written := p.Written.In(lang); written != "" {
		line += " · " + written
	}
	return line
}
