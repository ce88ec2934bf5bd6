package plan

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"nesso/engine/internal/convert"
	"nesso/engine/internal/source"
)

// StoredKeys finds the stored identity that a code stands for. A key is never rewritten, so one that was
// stored under an earlier reading of its cell goes on under that spelling.
type StoredKeys struct {
	columns int
	has     func(identity string) bool
	// odd gives the stored identities that today's reading would spell otherwise, by that spelling.
	odd map[string]string
}

// NewStoredKeys is for identities of so many columns. has says whether one is stored, and each is also told to Note.
func NewStoredKeys(columns int, has func(identity string) bool) *StoredKeys {
	return &StoredKeys{columns: columns, has: has, odd: map[string]string{}}
}

// StoredKeysOf is NewStoredKeys for a list that is at hand.
func StoredKeysOf(columns int, identities []string) *StoredKeys {
	set := make(map[string]bool, len(identities))
	s := NewStoredKeys(columns, func(identity string) bool { return set[identity] })
	for _, identity := range identities {
		set[identity] = true
		s.Note(identity)
	}
	return s
}

// Note tells of a stored identity.
func (s *StoredKeys) Note(identity string) {
	// Of two odd spellings the same one must win every night, whatever their order.
	if plain := s.plain(identity); plain != identity && identity > s.odd[plain] {
		s.odd[plain] = identity
	}
}

func (s *StoredKeys) plain(identity string) string {
	return eachPart(identity, s.columns, convert.Code)
}

// Find gives the stored spelling of an identity, or the identity itself. earlier is EarlierIdentity.
func (s *StoredKeys) Find(identity, earlier string) string {
	if earlier == "" && len(s.odd) == 0 {
		return identity
	}
	// Where an unseen character has already made a twin, each of the two keeps the row that is spelt as it is.
	if earlier != "" && s.has(earlier) && (s.plain(earlier) == identity || !s.has(identity)) {
		return earlier
	}
	if stored, found := s.odd[identity]; found && !s.has(identity) {
		return stored
	}
	return identity
}

// OddSpellings are the usual ways in which a code may have been stored before it was read as it is today.
// Zero-width characters are not among them: MariaDB and MySQL overlook those, and find such a key by the code itself.
func OddSpellings(identity string) []string {
	spellings := []string{"'" + identity, norm.NFD.String(identity), strings.ReplaceAll(identity, " ", "\u00a0")}
	return slices.DeleteFunc(spellings, func(spelling string) bool { return spelling == identity })
}

var (
	plainNumber   = regexp.MustCompile(`^0*(\d+?)(?:[.,]0*|([.,]\d*?[1-9])0*)?$`)
	groupedNumber = regexp.MustCompile(`^([1-9]\d{0,2}(?:[.,]\d{3})+)(?:[.,]00?)?$`)
	noMarks       = strings.NewReplacer(".", "", ",", "")
)

// AsNumber gives what is left of an identity once a spreadsheet has taken its digits for a number. It is
// the same for 00184 and 184, and for 1001, 1001.0 and 1.001.
func AsNumber(identity string, columns int) string {
	return eachPart(identity, columns, func(part string) string {
		if part = convert.Code(part); strings.Trim(part, "0123456789.,") != "" || part == "" {
			return part
		}
		if !strings.ContainsAny(part, ".,") {
			return strings.TrimLeft(part[:len(part)-1], "0") + part[len(part)-1:]
		}
		if grouped := groupedNumber.FindStringSubmatch(part); grouped != nil {
			return noMarks.Replace(grouped[1])
		}
		return strings.Replace(plainNumber.ReplaceAllString(part, "$1$2"), ",", ".", 1)
	})
}

// eachPart changes each column's part of an identity.
func eachPart(identity string, columns int, change func(string) string) string {
	if columns <= 1 {
		return change(identity)
	}
	var parts []string
	start := 0
	for i := 0; i < len(identity); i++ {
		switch identity[i] {
		case '\\':
			i++
		case '|':
			parts, start = append(parts, change(identity[start:i])), i+1
		}
	}
	return strings.Join(append(parts, change(identity[start:])), "|")
}

// spellKeyAsStored gives the identity's cells their earlier reading where the key is stored under it. As plain text,
// today's reading would be another key.
func (p *Planner) spellKeyAsStored(row Row, header, all []string) {
	cells := row.Cells[:min(p.IdentityColumns, len(row.Cells))]
	if EarlierIdentity(cells, Identity(cells)) != row.Identity {
		return
	}
	for i, cell := range cells {
		at := source.FindColumn(header, p.Mapping.Columns[i])
		if cell.Earlier != "" && at >= 0 && at < len(all) {
			all[at] = strings.TrimSpace(cell.Earlier)
		}
	}
}
