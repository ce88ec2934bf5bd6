package rule_test

import (
	"strings"
	"testing"
	"time"

	"nesso/engine/report"
	"nesso/engine/rule"
)

const moment = "2006-01-02 15:04 -07"

func inRome(t *testing.T, text string) time.Time {
	t.Helper()
	rome, err := time.LoadLocation("Europe/Rome")
	if err != nil {
		t.Fatal(err)
	}
	at, err := time.Parse(moment, text)
	if err != nil {
		t.Fatal(err)
	}
	return at.In(rome)
}

func TestCadenceIsDueOnceForEachOfItsTimes(t *testing.T) {
	// Each list is a starting time, then the times that follow from it.
	for _, c := range []struct {
		cadence rule.Cadence
		times   string
	}{
		{"30 2 * * *", "2025-03-29 02:30 +01, 2025-03-30 03:00 +02, 2025-03-31 02:30 +02"},
		{"30 2 * * *", "2025-10-25 02:30 +02, 2025-10-26 02:30 +02, 2025-10-27 02:30 +01"},
		{"30 2 * * *", "2025-10-26 02:10 +01, 2025-10-27 02:30 +01"},
		{"0,30 2,3 * * *", "2025-03-30 01:59 +01, 2025-03-30 03:00 +02, 2025-03-30 03:30 +02, 2025-03-31 02:00 +02"},
		{"30 * * * *", "2025-10-26 01:30 +02, 2025-10-26 02:30 +02, 2025-10-26 02:30 +01, 2025-10-26 03:30 +01"},
		{"0 2 * * 1-5", "2025-06-06 02:00 +02, 2025-06-09 02:00 +02"},
		{"0 2 * * 6-7", "2025-06-06 02:00 +02, 2025-06-07 02:00 +02, 2025-06-08 02:00 +02, 2025-06-14 02:00 +02"},
		{"15m", "2025-03-30 01:50 +01, 2025-03-30 03:05 +02"},
		{"1d", "2025-03-29 09:00 +01, 2025-03-30 09:00 +02"},
	} {
		times := strings.Split(c.times, ", ")
		for n, want := range times[1:] {
			if next, timed := c.cadence.Next(inRome(t, times[n])); !timed || next.Format(moment) != want {
				t.Errorf("%s after %s: got %s, want %s", c.cadence, times[n], next.Format(moment), want)
			}
		}
	}
}

func TestACadenceWithNoClockIsNeverDue(t *testing.T) {
	for _, cadence := range []rule.Cadence{"", rule.Manual, rule.OnArrival, "0 2 30 2 *", "0d", "-5m", "nonsense"} {
		if next, timed := cadence.Next(inRome(t, "2025-06-06 02:00 +02")); timed {
			t.Errorf("%q is due at %s", cadence, next)
		}
	}
}

func TestTimesAreToldInPlainWords(t *testing.T) {
	for _, c := range []struct {
		what   interface{ Describe() report.Message }
		en, it string
	}{
		{rule.Cadence(""), "Only when started by hand", "Solo con avvio manuale"},
		{rule.OnArrival, "As soon as data arrives", "Appena arrivano i dati"},
		{rule.Cadence("90m"), "Every 90 minutes", "Ogni 90 minuti"},
		{rule.Cadence("1d"), "Every day", "Ogni giorno"},
		{rule.Cadence("@hourly"), "Every hour", "Ogni ora"},
		{rule.Cadence("*/15 * * * *"), "Every 15 minutes", "Ogni 15 minuti"},
		{rule.Cadence("0 2 * * 1-5"), "Monday to Friday at 02:00", "Dal lunedì al venerdì alle 02:00"},
		{rule.Cadence("30 6,13 * * *"), "Every day at 06:30, 13:30", "Ogni giorno alle 06:30, 13:30"},
		{rule.Cadence("0 2 * * 7,MON,3"), "Every Monday, Wednesday and Sunday at 02:00", "Ogni lunedì, mercoledì e domenica alle 02:00"},
		{rule.Cadence("*/30 8-17 * * 1-6"), "Monday to Saturday, every 30 minutes from 08:00 to 17:30", "Dal lunedì al sabato, ogni 30 minuti dalle 08:00 alle 17:30"},
		{rule.Cadence("0 5 1 * *"), "On day 1 of each month at 05:00", "Il giorno 1 di ogni mese alle 05:00"},
		{rule.Cadence("0 5 1 * 1"), "By the cron line “0 5 1 * 1”", "Secondo la riga cron «0 5 1 * 1»"},
		{rule.Cadence("0 5 * 8 *"), "By the cron line “0 5 * 8 *”", "Secondo la riga cron «0 5 * 8 *»"},
		{rule.Cadence("*/7 * * * *"), "By the cron line “*/7 * * * *”", "Secondo la riga cron «*/7 * * * *»"},
		{rule.Expect{By: "7.00", Days: rule.Names{"Sat"}}, "Every Saturday by 07:00", "Ogni sabato entro le 07:00"},
	} {
		words := c.what.Describe()
		if en, it := words.In(report.English), words.In(report.Italian); en != c.en || it != c.it {
			t.Errorf("%v: got %q and %q", c.what, en, it)
		}
	}
}

func TestTheLastDeadlinesSkipDaysWithNoFile(t *testing.T) {
	working := rule.Expect{By: "07:00", Days: rule.Names{"mon", "tue", "wed", "thu", "fri"}}
	for _, c := range []struct {
		expect                  rule.Expect
		now, deadline, previous string
	}{
		{working, "2025-06-09 07:00 +02", "2025-06-09 07:00 +02", "2025-06-06 07:00 +02"},
		{working, "2025-06-09 06:59 +02", "2025-06-06 07:00 +02", "2025-06-05 07:00 +02"},
		{rule.Expect{By: "02:30"}, "2025-03-30 09:00 +02", "2025-03-30 03:00 +02", "2025-03-29 02:30 +01"},
		{rule.Expect{By: "soon"}, "2025-03-30 09:00 +02", "0001-01-01 00:00 +00", "0001-01-01 00:00 +00"},
	} {
		deadline, previous := c.expect.Last(inRome(t, c.now))
		if deadline.Format(moment) != c.deadline || previous.Format(moment) != c.previous {
			t.Errorf("%v at %s: got %s and %s", c.expect, c.now, deadline, previous)
		}
	}
}
