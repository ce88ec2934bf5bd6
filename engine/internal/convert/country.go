package convert

import (
	"strings"
	"sync"
	"unicode"

	"github.com/nyaruka/phonenumbers"
	"golang.org/x/text/language"
	"golang.org/x/text/language/display"
	"golang.org/x/text/unicode/norm"
)

// otherCountryNames are the everyday names and the letters on cars, which the standard lists lack.
var otherCountryNames = map[string]string{
	"IT": "I, Repubblica Italiana", "DE": "D", "FR": "F", "AT": "A", "ES": "E", "BE": "B", "PT": "P", "LU": "L", "HU": "H",
	"SI": "SLO, Slovenija", "HR": "Hrvatska", "PL": "Polska", "SE": "Sverige", "NO": "Norge", "DK": "Danmark", "FI": "Suomi",
	"GB": "UK, Great Britain, Gran Bretagna, England, Inghilterra, Scotland, Scozia, Wales, Galles, Northern Ireland, Irlanda del Nord",
	"US": "United States of America, Stati Uniti d'America", "NL": "Holland, Olanda, The Netherlands", "IE": "Eire, Republic of Ireland",
	"SM": "RSM, Repubblica di San Marino, Rep. San Marino, Rep. di San Marino", "VA": "Vaticano, Vatican, Holy See",
	"CZ": "Czech Republic, Repubblica Ceca, Rep. Ceca", "SK": "Slovak Republic, Repubblica Slovacca", "GR": "EL",
	"MC": "Principato di Monaco", "RU": "Russian Federation, Federazione Russa", "TR": "Türkiye", "AE": "UAE, Emirati Arabi",
	"MK": "North Macedonia, Macedonia del Nord", "HK": "Hong Kong", "KR": "Republic of Korea", "CN": "Repubblica Popolare Cinese",
}

// regions gives the ISO code of each spelling of a country, both as the lists have it and as countryKey makes it.
var regions = sync.OnceValue(func() map[string]string {
	regions := map[string]string{}
	add := func(name, code string) {
		for _, spelling := range [...]string{name, strings.ToUpper(name), countryKey(name)} {
			regions[spelling] = code
		}
	}
	// A later language wins a name that two of them give to different countries.
	for _, names := range []*display.Dictionary{display.Portuguese, display.Dutch, display.Spanish, display.French, display.German, display.English, display.Italian} {
		for code := range phonenumbers.GetSupportedRegions() {
			if region, err := language.ParseRegion(code); err == nil {
				add(names.Regions().Name(region), code)
				add(region.ISO3(), code)
				add(code, code)
			}
		}
	}
	for code, names := range otherCountryNames {
		for name := range strings.SplitSeq(names, ", ") {
			add(name, code)
		}
	}
	delete(regions, "")
	delete(regions, "ZZZ") // what ISO3 gives for a region that has no such code
	return regions
})

// countryKey hides letter case, accents, spaces and marks, so that U.S.A. is USA.
func countryKey(name string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			return -1
		}
		return unicode.ToUpper(r)
	}, norm.NFD.String(strings.ReplaceAll(name, " & ", " and ")))
}

// RegionOf gives the ISO code of a country's name or code, or nothing. In "DE - Germania" both halves must agree.
func RegionOf(country string) string {
	known := regions()
	if code := known[country]; code != "" {
		return code
	}
	if code := known[countryKey(country)]; code != "" {
		return code
	}
	if at := strings.IndexAny(country, "-(/"); at > 0 && known[countryKey(country[:at])] == known[countryKey(country[at:])] {
		return known[countryKey(country[:at])]
	}
	return ""
}
