package convert

import (
	"regexp"
	"slices"
	"strings"

	"nesso/engine/internal/source"
)

// content is the sort of thing that a target's cells hold, which says what is noise in them.
type content uint8

const (
	freeText content = iota
	codes
	taxCodes
	webAddresses
	numbers
	dates
)

// ownTaxField matches the names that administrators give their own field for a VAT number or fiscal code.
var ownTaxField = regexp.MustCompile(`(?i)^c?(vat(n|id|code|$)|p(artita)?iva|cod(ice)?fisc|fiscalcode)`)

func (c compiler) contentOf(t Target) content {
	switch t.Field.(type) {
	case numberField, amountField, derivedField:
		return numbers
	case dateField, optionalTimeField:
		return dates
	}
	holdsKey := t.recipe.column != noColumn && t.recipe.column < len(c.in.Identity) && t.Link == nil && t.def.Name != "name"
	switch {
	case t.taxCode || ownTaxField.MatchString(t.def.Name):
		return taxCodes
	case t.recipe.has("date"):
		return dates
	case t.def.Type == "email" || t.def.Type == "url":
		return webAddresses
	case holdsKey || t.def.Type == "barcode" || strings.HasSuffix(t.def.Name, "PostalCode") || t.Link != nil && t.Link.KeyPrefix != "":
		return codes
	}
	return freeText
}

// tidy gives a cell as it was meant, before any transform: without a guard or unseen characters, and empty
// where it stands for nothing. It refuses one that a spreadsheet has destroyed. A text that the recipe's map
// names is left to the map.
func (r *recipe) tidy(cell source.Cell) (source.Cell, error) {
	tidied, err := r.content.tidy(cell)
	if (err != nil || tidied != cell) && r.maps(cell) {
		return cell, nil
	}
	return tidied, err
}

func (r *recipe) maps(cell source.Cell) bool {
	return slices.ContainsFunc(r.steps, func(s step) bool {
		_, listed := s.Values[strings.ToLower(cellText(cell))]
		return listed
	})
}

func (c content) tidy(cell source.Cell) (source.Cell, error) {
	if cell.Kind == source.Absent || cell.Exact == "" && strings.TrimSpace(cell.Text) == "" {
		return cell, nil
	}
	switch c {
	case codes, taxCodes:
		cell.Text = unlessOnlyTrimmed(cell.Text, Code(cell.Text))
	case webAddresses:
		cell.Text = unlessOnlyTrimmed(cell.Text, visibleAddress(cell.Text))
	default:
		cell.Text = unguardDigits(cell.Text)
	}
	switch text := cellText(cell); {
	case cell.Kind == source.Text && SheetError(text):
		return cell, ErrSheetError
	case c != numbers && spoiledText(text):
		return cell, ErrLostDigits
	case c == numbers && noNumber(cell), c == dates && noDate(cell), c == taxCodes && NoTaxCode(text):
		return source.Cell{}, nil
	}
	return cell, nil
}

// unlessOnlyTrimmed keeps the padding of a fixed-width export from counting as a change.
func unlessOnlyTrimmed(text, tidied string) string {
	if strings.Trim(text, espoSpace) == tidied {
		return text
	}
	return tidied
}

var spaceInAddress = regexp.MustCompile(`[\x{a0}\x{202f}\x{2007}]*([@.])[\x{a0}\x{202f}\x{2007}]*`)

// visibleAddress also drops a no-break space beside an @ or a dot. Between two words it may part a name from its address.
func visibleAddress(text string) string {
	if !isASCII(text) {
		text = spaceInAddress.ReplaceAllString(text, "$1")
	}
	return Visible(text)
}
