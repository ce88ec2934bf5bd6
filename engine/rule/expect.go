package rule

import (
	"slices"
	"strings"
	"time"
)

// week starts on Monday, as the sentences do.
var week = []string{"mon", "tue", "wed", "thu", "fri", "sat", "sun"}

// weekdays is a set of days with Monday as its lowest bit.
type weekdays uint8

const (
	mondayToFriday   weekdays = 0b0011111
	mondayToSaturday weekdays = 0b0111111
	everyDay         weekdays = 0b1111111
)

func weekdayBit(d time.Weekday) weekdays { return 1 << ((int(d) + len(week) - 1) % len(week)) }

func (e Expect) clock() (time.Time, bool) {
	clock, err := time.Parse("15:04", strings.Replace(strings.TrimSpace(e.By), ".", ":", 1))
	return clock, err == nil
}

// weekdays is empty when a day is not known.
func (e Expect) weekdays() weekdays {
	if len(e.Days) == 0 {
		return everyDay
	}
	var days weekdays
	for _, name := range e.Days {
		n := slices.Index(week, strings.ToLower(name))
		if n < 0 {
			return 0
		}
		days |= 1 << n
	}
	return days
}

// Last gives the latest deadline that is not after now, and the one before it, by the clock of now's location.
// Both are zero when the expectation is not valid.
func (e Expect) Last(now time.Time) (deadline, previous time.Time) {
	clock, ok := e.clock()
	days := e.weekdays()
	if !ok || days == 0 {
		return time.Time{}, time.Time{}
	}
	today := time.Date(now.Year(), now.Month(), now.Day(), clock.Hour(), clock.Minute(), 0, 0, time.UTC)
	var found []time.Time
	for wall := today; len(found) < 2; wall = wall.Add(-day) {
		if at := instant(wall, now.Location()); days&weekdayBit(wall.Weekday()) != 0 && !at.After(now) {
			found = append(found, at)
		}
	}
	return found[0], found[1]
}
