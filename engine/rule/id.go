package rule

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

const maxIDLength = 40

var (
	idForm = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,39}$`)
	// An id outlives the file that it was named after, so the file's date is left out.
	fileName = regexp.MustCompile(`(?i)([^/\\]+?)([-_ .0-9]{7,})?\.[a-z]+$`)
	accents  = regexp.MustCompile(`\p{Mn}`)
	notForID = regexp.MustCompile(`[^a-z0-9_]+`)
)

// IDForFile makes an id from a file's name, without its folder, date or extension.
func IDForFile(name string, taken []string) string {
	if parts := fileName.FindStringSubmatch(name); parts != nil {
		name = parts[1]
	}
	return NewID(name, taken)
}

// NewID makes an id that is valid and not taken from a name.
func NewID(name string, taken []string) string {
	plain := accents.ReplaceAllString(norm.NFKD.String(name), "")
	stem := cmp.Or(strings.Trim(notForID.ReplaceAllString(strings.ToLower(plain), "-"), "-_"), "data")
	for n, suffix := 2, ""; ; n++ {
		id := strings.TrimRight(stem[:min(len(stem), maxIDLength-len(suffix))], "-_") + suffix
		if !slices.Contains(taken, id) {
			return id
		}
		suffix = "-" + strconv.Itoa(n)
	}
}
