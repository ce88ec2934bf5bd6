package likeness

import (
	"slices"
	"strings"
)

// A name is the words that tell a company or a person from others.
type name struct {
	words []word
	// sorted is the same for two names that differ only in spelling and word order.
	sorted string
	// family is the kind of legal form, if the name had one.
	family string
}

func (n *name) hasOtherForm(other *name) bool {
	return n.family != other.family && n.family != "" && other.family != ""
}

type word struct {
	text string
	// weight is how much the word says when both names have it, and cost is how much when the other lacks it.
	weight, cost float32
	kind         wordKind
	dotted       bool
	// aside is true in what follows the name proper, such as a town or a line of business after the legal form.
	aside bool
}

func readName(text string, person bool) name {
	var n name
	pieces := spellOut(split(text))
	if person {
		pieces = slices.DeleteFunc(pieces, func(p piece) bool { return titles[p.text] })
	} else {
		pieces, n.family = withoutLegalForm(withoutAddress(pieces))
		pieces = joinInitials(pieces)
	}
	n.words = make([]word, 0, len(pieces))
	texts := make([]string, 0, len(pieces))
	aside, named := false, false
	for i, p := range pieces {
		w := word{text: p.text, kind: kinds[p.text], dotted: p.dotted}
		if (w.kind == linkWord || w.kind == fillerWord) && (p.initials || len(w.text) == 1 && w.dotted) {
			w.kind = rareWord
		}
		// In "Edilnova di Rossi Mario" the owner follows the name.
		aside = aside || !person && (p.aside && i > 1 || named && (p.aside || p.text == "di"))
		named = named || w.kind == rareWord || w.kind == commonSurname
		w.aside = aside
		n.words = append(n.words, w)
		texts = append(texts, w.text)
	}
	// A name does not end in "e" or "i" unless that is a letter which tells it from another.
	if last := len(n.words) - 1; last >= 0 && len(n.words[last].text) == 1 {
		n.words[last].kind = rareWord
	}
	slices.Sort(texts)
	n.sorted = strings.Join(texts, " ")
	return n
}

// withoutAddress cuts a name where a street and its number, or a registered office, were typed after it.
func withoutAddress(pieces []piece) []piece {
	for i := 1; i+1 < len(pieces); i++ {
		switch rest := pieces[i+1:]; pieces[i].text {
		case "via", "viale", "piazza", "largo", "corso":
			if !isNumber(rest[0].text) && slices.ContainsFunc(rest, func(p piece) bool { return isNumber(p.text) }) {
				return pieces[:i]
			}
		case "con":
			if rest[0].text == "sede" {
				return pieces[:i]
			}
		}
	}
	return pieces
}

// spellOut turns "F.lli" into "fratelli".
func spellOut(pieces []piece) []piece {
	out := pieces[:0]
	for i := 0; i < len(pieces); i++ {
		p := pieces[i]
		if long := shortForms[p.text]; long != "" && p.text != "cia" {
			p.text = long
		} else if i+1 < len(pieces) && (p.dotted || pieces[i+1].glued) && shortForms[p.text+pieces[i+1].text] != "" {
			p.text, p.dotted = shortForms[p.text+pieces[i+1].text], false
			i++
		}
		out = append(out, p)
	}
	return out
}

// joinInitials makes one word of "C.E.I.T." and of "LA.RE.FIN.", as they are also written.
func joinInitials(pieces []piece) []piece {
	out := make([]piece, 0, len(pieces))
	for i, p := range pieces {
		if i == 0 || !continuesInitials(pieces[i-1], p) {
			out = append(out, p)
			continue
		}
		last := &out[len(out)-1]
		last.text, last.dotted, last.initials = last.text+p.text, false, true
	}
	return out
}

func continuesInitials(before, p piece) bool {
	const syllable = 4
	switch {
	case p.aside || isNumber(before.text) || isNumber(p.text):
		return false
	case len(before.text) == 1 && len(p.text) == 1:
		return true
	}
	return p.glued && before.dotted && len(before.text) <= syllable && len(p.text) <= syllable
}
