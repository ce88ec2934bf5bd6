package rule

import (
	"math/bits"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/robfig/cron/v3"

	"nesso/engine/report"
)

const (
	shortestInterval = time.Minute
	day              = 24 * time.Hour
	cronFields       = 5
)

// schedule is a cadence that has been read. At most one of its fields is set.
type schedule struct {
	days  int
	every time.Duration
	line  *cron.SpecSchedule
}

var wholeDays = regexp.MustCompile(`^(\d{1,4})d$`)

func (c Cadence) read() (schedule, error) {
	if c == "" || c == Manual || c == OnArrival {
		return schedule{}, nil
	}
	text := strings.ToLower(strings.TrimSpace(string(c)))
	tooShort := report.Say("rule.cadence.too_short").With("cadence", string(c))
	if found := wholeDays.FindStringSubmatch(text); found != nil {
		days, _ := strconv.Atoi(found[1])
		if days == 0 {
			return schedule{}, tooShort
		}
		return schedule{days: days}, nil
	}
	if every, err := time.ParseDuration(text); err == nil {
		if every < shortestInterval {
			return schedule{}, tooShort
		}
		return schedule{every: every}, nil
	}
	line := readCron(text)
	if line == nil {
		return schedule{}, report.Say("rule.cadence.unknown").With("cadence", string(c))
	}
	if line.Next(time.Unix(0, 0).UTC()).IsZero() {
		return schedule{}, report.Say("rule.cadence.never").With("cadence", string(c))
	}
	return schedule{line: line}, nil
}

// readCron takes lower case, which keeps from the library the TZ= prefix that it can panic on.
func readCron(text string) *cron.SpecSchedule {
	if fields := strings.Fields(text); len(fields) == cronFields {
		fields[cronFields-1] = sundayAsZero(fields[cronFields-1])
		text = strings.Join(fields, " ")
	}
	parsed, err := cron.ParseStandard(text)
	if err != nil {
		return nil
	}
	line, _ := parsed.(*cron.SpecSchedule)
	return line
}

// sundayAsZero rewrites crontab's other number for Sunday, which the library refuses.
func sundayAsZero(weekdays string) string {
	parts := strings.Split(weekdays, ",")
	for n, part := range parts {
		switch from, to, _ := strings.Cut(part, "-"); {
		case part == "7":
			parts[n] = "0"
		case to == "7":
			parts[n] = from + "-6,0"
		}
	}
	return strings.Join(parts, ",")
}

// Next is the first time after a given one at which the cadence is due, by the clock of that time's location.
// timed is false for a cadence that is manual, on arrival or not valid.
//
// A cron line's time that the clocks skip is due when they jump, and one that they repeat is due the first
// time only. A line that runs in every hour just keeps its pace.
func (c Cadence) Next(after time.Time) (next time.Time, timed bool) {
	s, _ := c.read()
	switch {
	case s.days > 0:
		return instant(wallClock(after).AddDate(0, 0, s.days), after.Location()), true
	case s.every > 0:
		return after.Add(s.every), true
	case s.line == nil:
		return time.Time{}, false
	case len(members(s.line.Hour)) == int(day/time.Hour):
		next = s.line.Next(after)
		return next, !next.IsZero()
	}
	for wall := s.line.Next(wallClock(after)); !wall.IsZero(); wall = s.line.Next(wall) {
		if next = instant(wall, after.Location()); next.After(after) {
			return next, true
		}
	}
	return time.Time{}, false
}

// wallClock is what the clock on the wall shows at t, labelled UTC so that every day has 24 hours.
func wallClock(t time.Time) time.Time {
	_, offset := t.Zone()
	return t.UTC().Add(time.Duration(offset) * time.Second)
}

// instant is the first moment at which the clock on the wall shows a time, or jumps past it.
func instant(wall time.Time, place *time.Location) time.Time {
	byOffsetOf := func(near time.Time) time.Time {
		_, offset := near.In(place).Zone()
		return wall.Add(-time.Duration(offset) * time.Second).In(place)
	}
	before, after := byOffsetOf(wall.Add(-day)), byOffsetOf(wall.Add(day))
	switch {
	case wallClock(before).Equal(wall):
		return before
	case wallClock(after).Equal(wall):
		return after
	}
	jump, _ := before.ZoneBounds()
	return jump
}

// members lists the values of a cron field, whose top bit only says that it was a star.
func members(field uint64) []int {
	var values []int
	for field &^= 1 << 63; field != 0; field &= field - 1 {
		values = append(values, bits.TrailingZeros64(field))
	}
	return values
}

// Automatic says whether runs start with no person.
func (c Cadence) Automatic() bool { return c != "" && c != Manual }
