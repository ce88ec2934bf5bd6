package convert

import (
	"strconv"
	"strings"
	"time"
	"unicode"
)

// centuryPivot is the first two-digit year that belongs to the 1900s.
const centuryPivot = 50

// moment is a date as it was written, with a time and an offset if it had them.
type moment struct {
	year, month, day     int
	hour, minute, second int
	timed                bool
	offset               *time.Location
}

func (m moment) in(zone *time.Location) time.Time {
	return time.Date(m.year, time.Month(m.month), m.day, m.hour, m.minute, m.second, 0, zone)
}

// reads says whether t's clock shows this moment.
func (m moment) reads(t time.Time) bool {
	year, month, day := t.Date()
	hour, minute, second := t.Clock()
	return year == m.year && int(month) == m.month && day == m.day && hour == m.hour && minute == m.minute && second == m.second
}

func (m moment) exists() bool { return m.year >= 1000 && m.reads(m.in(time.UTC)) }

// instant is false for a time that the clocks skipped. Of a time that came twice, it gives the first.
func (m moment) instant(zone *time.Location) (time.Time, bool) {
	if m.offset != nil {
		return m.in(m.offset), true
	}
	t := m.in(zone)
	if earlier := t.Add(-time.Hour); m.reads(earlier) {
		return earlier, true
	}
	if !m.timed && t.Day() != m.day {
		// Where the clocks change at midnight, the day starts at one.
		t = t.Add(time.Hour)
	}
	return t, !m.timed || m.reads(t)
}

var monthsByName = func() map[string]int {
	months := map[string]int{"sept": 9, "sett": 9}
	italian := strings.Fields("gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre")
	for i, name := range italian {
		english := strings.ToLower(time.Month(i + 1).String())
		months[name], months[name[:3]], months[english], months[english[:3]] = i+1, i+1, i+1, i+1
	}
	return months
}()

// dateScanner reads a date piece by piece. A piece that is not there sets failed.
type dateScanner struct {
	moment
	rest   string
	failed bool
}

func newDateScanner(text string) dateScanner { return dateScanner{rest: strings.ToLower(text)} }

func (s *dateScanner) result() (moment, bool) {
	return s.moment, !s.failed && s.rest == "" && s.exists()
}

func (s *dateScanner) take(prefix string) (found bool) {
	s.rest, found = strings.CutPrefix(s.rest, prefix)
	return found
}

func (s *dateScanner) skip(marks string) { s.rest = strings.TrimLeft(s.rest, marks) }

func (s *dateScanner) digits(least, most int) int {
	length := min(leadingDigits(s.rest), most)
	if length < least {
		s.failed = true
		return 0
	}
	n, _ := strconv.Atoi(s.rest[:length])
	s.rest = s.rest[length:]
	return n
}

func (s *dateScanner) monthName() int {
	rest := strings.TrimLeftFunc(s.rest, unicode.IsLetter)
	month := monthsByName[s.rest[:len(s.rest)-len(rest)]]
	s.rest, s.failed = rest, s.failed || month == 0
	return month
}

func fullYear(short int) int {
	if short < centuryPivot {
		return 2000 + short
	}
	return 1900 + short
}

// datePiece is one of a date's three parts. A month's name has no digits.
type datePiece struct{ value, digits int }

const (
	dateSpaces = " \u00a0\u202f"
	dateMarks  = "/-.," + dateSpaces
)

func (s *dateScanner) piece() datePiece {
	length := leadingDigits(s.rest)
	if length == 0 {
		return datePiece{value: s.monthName()}
	}
	s.failed = s.failed || length == 3 || length > 4
	piece := datePiece{s.digits(length, length), length}
	for _, ordinal := range [...]string{"st", "nd", "rd", "th", "°", "º"} {
		if s.take(ordinal) {
			break
		}
	}
	return piece
}

// readMoment reads a date in the locale's order, unless a leading year or a month's name settles it.
func (l *locale) readMoment(text string) (moment, bool) {
	s := newDateScanner(text)
	var pieces [3]datePiece
	for i := range pieces {
		if i > 0 {
			s.skip(dateMarks)
		}
		pieces[i] = s.piece()
	}
	year, month, day := l.order.arrange(pieces)
	if year.digits < 2 || month.digits > 2 || day.digits == 0 || day.digits > 2 {
		return moment{}, false
	}
	s.year, s.month, s.day = year.value, month.value, day.value
	if year.digits == 2 {
		s.year = fullYear(year.value)
	}
	s.clock()
	return s.result()
}

func (o dateOrder) arrange(p [3]datePiece) (year, month, day datePiece) {
	switch {
	case p[0].digits == 4:
		return p[0], p[1], p[2]
	case p[0].digits == 0:
		return p[2], p[0], p[1]
	case o == yearFirst && (p[1].digits != 0 || p[2].digits != 4):
		return year, month, day
	case p[1].digits == 0 || o == dayFirst:
		return p[2], p[1], p[0]
	}
	return p[2], p[0], p[1]
}

// clock reads the time that may follow a date. Italian programs also write it with dots.
func (s *dateScanner) clock() {
	s.skip(",." + dateSpaces)
	if s.rest == "" {
		return
	}
	_ = s.take("t") || s.take("ore ") || s.take("-")
	s.skip(dateSpaces)
	s.timed, s.hour = true, s.digits(1, 2)
	s.failed = s.failed || !s.take(":") && !s.take(".")
	s.minute = s.digits(2, 2)
	if s.take(":") || s.take(".") {
		s.second = s.digits(2, 2)
	}
	s.afterClock()
}

// afterClock reads fractions of a second, which Espo does not keep, AM or PM, and an offset.
func (s *dateScanner) afterClock() {
	if s.take(".") || s.take(",") {
		s.digits(1, 9)
	}
	s.skip(dateSpaces)
	if afternoon := s.take("pm"); afternoon || s.take("am") {
		s.failed = s.failed || s.hour > 12
		if s.hour %= 12; afternoon {
			s.hour += 12
		}
		s.skip(dateSpaces)
	}
	if s.take("z") || s.take("utc") || s.take("gmt") {
		s.offset = time.UTC
	}
	if west := s.take("-"); west || s.take("+") {
		s.offset = s.fixedZone(west)
	}
}

func (s *dateScanner) fixedZone(west bool) *time.Location {
	hours, minutes := s.digits(2, 2), 0
	if s.take(":") || s.rest != "" {
		minutes = s.digits(2, 2)
	}
	s.failed = s.failed || hours > 14 || minutes > 59
	seconds := (hours*60 + minutes) * 60
	if west {
		seconds = -seconds
	}
	return time.FixedZone("", seconds)
}

// readByFormat follows a format of rule.Step. A time may be left out, or follow a format that has none.
func readByFormat(text, format string) (moment, bool) {
	s := newDateScanner(text)
	for i := 0; i < len(format) && !s.failed; i++ {
		switch {
		case s.rest == "" && s.year != 0 && s.month != 0 && s.day != 0:
			return s.result()
		case format[i] == '%':
			// Digits with no mark between them can only be told apart by their count.
			packed := i >= 2 && format[i-2] == '%' || i+2 < len(format) && format[i+2] == '%'
			i++
			s.verb(format[i], packed)
		default:
			s.failed = !s.take(format[i : i+1])
		}
	}
	if s.timed {
		s.afterClock()
	} else {
		s.failed = s.failed || leadingDigits(s.rest) > 0
		s.clock()
	}
	return s.result()
}

func (s *dateScanner) verb(verb byte, packed bool) {
	least := 1
	if packed {
		least = 2
	}
	switch verb {
	case 'Y':
		s.year = s.digits(4, 4)
	case 'y':
		s.year = fullYear(s.digits(2, 2))
	case 'b':
		s.month = s.monthName()
	case 'm':
		s.month = s.digits(least, 2)
	case 'd':
		s.day = s.digits(least, 2)
	case 'H':
		s.timed, s.hour = true, s.digits(least, 2)
	case 'M':
		s.minute = s.digits(2, 2)
	case 'S':
		s.second = s.digits(2, 2)
	}
}
