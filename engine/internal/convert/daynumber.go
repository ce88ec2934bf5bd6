package convert

import (
	"math"
	"strconv"
	"strings"
	"time"

	"nesso/engine/internal/source"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// readExcelDay reads a count of days, whose decimals are the time.
func readExcelDay(text string) (moment, bool) {
	// Excel counts a 29 February 1900 that never was, so the days before March are out by one. A number past the
	// year 2199 is some other kind of date, except the one for "never".
	const firstOfMarch1900, endOf2199, endOf9999, secondsADay = 61, 109574, 2958465, 24 * 60 * 60
	whole, fraction, _ := strings.Cut(strings.Replace(text, ",", ".", 1), ".")
	days, err := strconv.Atoi(whole)
	if err != nil || whole[0] == '0' || !allDigits(whole+fraction) || days < firstOfMarch1900 || days > endOf2199 && days != endOf9999 {
		return moment{}, false
	}
	part, _ := strconv.ParseFloat("0."+fraction, 64)
	t := time.Date(1899, time.December, 30+days, 0, 0, int(math.Round(part*secondsADay)), 0, time.UTC)
	return moment{
		year: t.Year(), month: int(t.Month()), day: t.Day(), hour: t.Hour(), minute: t.Minute(), second: t.Second(), timed: part > 0,
	}, true
}

// readCenturyDay reads an AS/400's CYYMMDD, where C counts the centuries since 1900. As a number it has no leading zeros.
func readCenturyDay(text string) (moment, bool) {
	n, err := strconv.Atoi(text)
	m := moment{year: 1900 + n/10000, month: n / 100 % 100, day: n % 100}
	return m, err == nil && allDigits(text) && len(text) >= len("yymmdd") && len(text) <= len("cyymmdd") && m.exists()
}

// dateTransforms are the transforms that a message may advise, the likeliest first.
var dateTransforms = []rule.Transform{
	`date("yyyymmdd")`, `date("excel")`, `date("ddmmyyyy")`, `date("mmddyyyy")`, `date("ddmmyy")`, `date("cyymmdd")`, `date("yymmdd")`,
	`pad(8) | date("ddmmyyyy")`, `date("yyyymmddhhmmss")`, `date("yyyymmddhhmm")`, `date("dd/mm/yyyy")`, `date("mm/dd/yyyy")`,
	`date("dd/mm/yy")`, `date("mm/dd/yy")`, `date("dd-mm-yyyy")`, `date("mm-dd-yyyy")`, `date("dd.mm.yyyy")`, `date("ddmmmyyyy")`,
}

// adviseDate names a transform that reads the cell as a likely day, and shows that day. With none, it gives otherwise.
func adviseDate(cell source.Cell, otherwise report.Message) report.Message {
	const earliest, latest = "1920", "2100"
	for _, transform := range dateTransforms {
		steps, _ := transform.Steps() // the list is the program's own
		r := recipe{}
		for _, s := range steps {
			r.steps = append(r.steps, step{Step: s})
		}
		if dated, failed := r.transform(cell, nil); failed == nil && isDated(dated) && dated.Exact > earliest && dated.Exact < latest {
			return report.Say("convert.date_transform").With("day", dated.Exact).With("transform", string(transform))
		}
	}
	return otherwise
}
