package rule

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/robfig/cron/v3"

	"nesso/engine/report"
)

const (
	// mostTimesListed is where a list of times gets harder to read than its cron line.
	mostTimesListed = 6

	minutesInHour, hoursInDay, daysInMonth, monthsInYear = 60, 24, 31, 12
)

// Describe says the cadence in plain words. An unusual cron line is quoted as it is.
func (c Cadence) Describe() report.Message {
	s, err := c.read()
	switch {
	case err != nil:
		return report.Explain(err)
	case c == OnArrival:
		return report.Say("rule.when.on_arrival")
	case s.days > 0:
		return report.Say("rule.when.days").Count(s.days)
	case s.every > 0:
		return describeInterval(s.every)
	case s.line == nil:
		return report.Say("rule.when.manual")
	}
	if words, ok := describeCron(s.line); ok {
		return words
	}
	return report.Say("rule.when.cron").With("line", string(c))
}

func describeInterval(every time.Duration) report.Message {
	switch {
	case every%time.Hour == 0:
		return report.Say("rule.when.hours").Count(int(every / time.Hour))
	case every%time.Minute == 0:
		return report.Say("rule.when.minutes").Count(int(every / time.Minute))
	}
	return report.Say("rule.when.seconds").Count(int(every / time.Second))
}

func describeCron(line *cron.SpecSchedule) (report.Message, bool) {
	var days weekdays
	for _, d := range members(line.Dow) {
		days |= weekdayBit(time.Weekday(d))
	}
	dates, times := members(line.Dom), timesOfDay(line)
	// Cron runs on either of a date and a weekday, unless one of them is a star.
	anyDate, anyWeekday := line.Dom>>63 == 1, line.Dow>>63 == 1
	pace, steady := paceOf(times)
	listed := len(times) <= mostTimesListed

	switch {
	case len(members(line.Month)) < monthsInYear:
	case anyWeekday && len(dates) == 1 && listed:
		return report.Say("rule.when.monthly").Num("day", dates[0]).With("time", clockTimes(times...)), true
	case !anyDate && (!anyWeekday || len(dates) < daysInMonth):
	case listed:
		return report.Say("rule.when.at").With("time", clockTimes(times...)).Because(days.describe()), true
	case steady && days == everyDay && times[0] == 0 && len(times)*pace == hoursInDay*minutesInHour:
		return describeInterval(time.Duration(pace) * time.Minute), true
	case steady:
		return report.Say("rule.when.between").Count(pace).With("from", clockTimes(times[0])).
			With("to", clockTimes(times[len(times)-1])).Because(days.describe()), true
	}
	return report.Message{}, false
}

// timesOfDay lists a line's times as minutes since midnight.
func timesOfDay(line *cron.SpecSchedule) []int {
	var times []int
	for _, hour := range members(line.Hour) {
		for _, minute := range members(line.Minute) {
			times = append(times, hour*minutesInHour+minute)
		}
	}
	return times
}

func paceOf(times []int) (minutes int, steady bool) {
	for n := 1; n < len(times); n++ {
		if minutes = times[n] - times[n-1]; minutes != times[1]-times[0] {
			return 0, false
		}
	}
	return minutes, minutes > 0
}

func clockTimes(times ...int) string {
	texts := make([]string, len(times))
	for n, t := range times {
		texts[n] = fmt.Sprintf("%02d:%02d", t/minutesInHour, t%minutesInHour)
	}
	return strings.Join(texts, ", ")
}

var dayNames = []report.Message{
	report.Say("rule.day.mon"), report.Say("rule.day.tue"), report.Say("rule.day.wed"), report.Say("rule.day.thu"),
	report.Say("rule.day.fri"), report.Say("rule.day.sat"), report.Say("rule.day.sun"),
}

func (w weekdays) describe() report.Message {
	switch w {
	case everyDay:
		return report.Say("rule.days.all")
	case mondayToFriday:
		return report.Say("rule.days.to_friday")
	case mondayToSaturday:
		return report.Say("rule.days.to_saturday")
	}
	// A message has no language yet, so a list of days is a chain: each day's sentence ends with the rest.
	var rest report.Message
	following := 0
	for n, name := range slices.Backward(dayNames) {
		if w&(1<<n) == 0 {
			continue
		}
		switch following++; following {
		case 1:
			rest = name
		case 2:
			rest = name.Because(report.Say("rule.days.and").Because(rest))
		default:
			rest = name.Because(report.Say("rule.days.comma").Because(rest))
		}
	}
	return report.Say("rule.days.some").Because(rest)
}

// Describe says in plain words when the file is expected.
func (e Expect) Describe() report.Message {
	if found := e.problems(); len(found) > 0 {
		return found[0].Message
	}
	clock, _ := e.clock()
	return report.Say("rule.when.by").With("time", clock.Format("15:04")).Because(e.weekdays().describe())
}

// When tells what starts a run on a kind of connection: a call does, whatever the cadence, unless an inbox
// has a timetable.
func (i Integration) When(kind Kind) report.Message {
	if _, timed := i.Cadence.Next(time.Time{}); kind.Can(ReadsEvents) || kind.Can(ReceivesCalls) && !timed {
		return OnArrival.Describe()
	}
	return i.Cadence.Describe()
}
