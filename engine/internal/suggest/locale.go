package suggest

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/nyaruka/phonenumbers"

	"nesso/engine/report"
	"nesso/engine/rule"
)

var (
	italianOnly = sync.OnceValue(func() lexicon { return newLexicon(italian()) })
	englishOnly = sync.OnceValue(func() lexicon { return newLexicon(english()) })
)

// 1.234 and 1,234 say nothing, since each is a decimal in one place and a thousand in the other. Four or more
// digits after a point say nothing either: coordinates are written so everywhere.
var (
	hasDecimalComma = matches(`^[^\d\pL]*(\d+,\d{1,2}|\d+,\d{4,}|\d+,-|\d{1,3}(\.\d{3})+,\d+|\d{1,3}(\.\d{3}){2,})[^\d\pL]*$`)
	hasDecimalPoint = matches(`^[^\d\pL]*(\d+\.\d\d|\d+\.[1-9]|\d{1,3}(,\d{3})+\.\d+|\d{1,3}(,\d{3}){2,})[^\d\pL]*$`)
	dayAndMonth     = regexp.MustCompile(`^(\d\d?)([/.-])(\d\d?)[/.-](\d\d|\d{4})(\s|$)`)
)

// Locale goes by the sample's decimals and dates, and for the country by its headers, VAT numbers and phone
// numbers. It gives "" when they say nothing.
func Locale(sample report.Sample) string {
	l := italianFirst().seeing(sample)
	var comma, point, dayFirst, monthFirst bool
	for n, column := range sample.Columns {
		if !isText(sample) || slices.Contains([]meaning{anyCode, customerCode, productCode, phone, mobile, vat}, l.read(column).meaning) {
			continue
		}
		cells := filled(sample.Rows, n)
		commas, points := share(cells, hasDecimalComma), share(cells, hasDecimalPoint)
		comma, point = comma || commas > points, point || points > commas
		days, months := dateOrders(cells)
		dayFirst, monthFirst = dayFirst || days > months, monthFirst || months > days
	}
	switch region := l.regionOf(sample); {
	case comma || region == "IT" && !point:
		return rule.DefaultLocale
	case region == "IT":
		return "en-IT" // decimal points, with Italy's dates and phone numbers
	case dayFirst:
		return "en-GB"
	case monthFirst:
		return "en-US"
	case region != "" || point:
		return "en-" + cmp.Or(region, "US")
	}
	return ""
}

// isText is false for a workbook, a database and a webhook, whose numbers and dates need no locale, however they are shown.
func isText(sample report.Sample) bool { return sample.File != "" && len(sample.Sheets) == 0 }

// dateOrders counts the dates that can only have the day first, and those that can only have the month first.
func dateOrders(cells []string) (dayFirst, monthFirst int) {
	const months = 12
	for _, text := range cells {
		if parts := dayAndMonth.FindStringSubmatch(text); parts != nil {
			first, _ := strconv.Atoi(parts[1])
			second, _ := strconv.Atoi(parts[3])
			if first > months && second <= months {
				dayFirst++
			} else if second > months && first <= months {
				monthFirst++
			}
		}
	}
	return dayFirst, monthFirst
}

// regionOf tells an Italian list from a British or an American one.
func (l lexicon) regionOf(sample report.Sample) string {
	lead, byHeader := 0, ""
	var phones []string
	for n, column := range sample.Columns {
		if italianOnly().read(column).meaning != "" {
			lead++
		}
		if englishOnly().read(column).meaning != "" {
			lead--
		}
		switch cells := filled(sample.Rows, n); l.read(column).meaning {
		case vat, fiscalCode:
			if share(cells, isVAT)+share(cells, isFiscalCode) > 0.5 {
				return "IT"
			}
		case phone, mobile:
			phones = append(phones, cells...)
		case postalCode:
			byHeader = map[string]string{"zip": "US", "zipcode": "US", "postcode": "GB"}[l.key(column)]
		}
	}
	if lead > 0 {
		return "IT"
	}
	return cmp.Or(regionOfPhones(phones), byHeader)
}

// regionOfPhones gives the region in which most of the numbers exist, if there is one. 020 7946 0000 exists in
// Milan too, so a tie goes to the region that groups the digits so, and then to Italy, which is the default.
func regionOfPhones(phones []string) (best string) {
	most, mostAsWritten := 0.5, 1.0
	for _, region := range []string{"IT", "GB", "US"} {
		valid := share(phones, func(text string) bool { return asWrittenIn(region, text) != "" })
		asWritten := share(phones, func(text string) bool { return asWrittenIn(region, text) == text })
		if valid > most || valid == most && asWritten > mostAsWritten {
			best, most, mostAsWritten = region, valid, asWritten
		}
	}
	return best
}

// asWrittenIn gives a number as its own region writes it, or nothing when that region has no such number.
func asWrittenIn(region, text string) string {
	number, err := phonenumbers.Parse(text, region)
	if err != nil || !phonenumbers.IsValidNumberForRegion(number, region) {
		return ""
	}
	return phonenumbers.Format(number, phonenumbers.NATIONAL)
}

// withDateFormats gives a transform to each date whose column has the month first where the locale has the day.
func (t target) withDateFormats(rows []rule.MappingRow, sample report.Sample, locale string) []rule.MappingRow {
	for n, row := range rows {
		c, _ := t.named(row.Field)
		cells := filled(sample.Rows, n)
		if days, months := dateOrders(cells); !strings.HasPrefix(c.Type, "date") || months == 0 || days > 0 || locale == "en-US" || !isText(sample) {
			continue
		}
		parts := dayAndMonth.FindStringSubmatch(cells[slices.IndexFunc(cells, dayAndMonth.MatchString)])
		rows[n].Transform = rule.Transform(`date("mm` + parts[2] + "dd" + parts[2] + strings.Repeat("y", len(parts[4])) + `")`)
	}
	return rows
}
