package likeness

import (
	"math"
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
		pieces, n.family = withoutLegalForm(pieces)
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
		aside = aside || !person && (p.aside && i > 1 || named && (p.aside || p.text == "di" || p.text == "via"))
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

// weigh sets the words' weights. holders counts the different names that have each word.
func (n *name) weigh(holders map[string]int32) {
	first := true
	for i := range n.words {
		w := &n.words[i]
		weight := [...]float64{rareWord: 1, linkWord: P[0], fillerWord: P[1], tradeWord: P[2], placeWord: P[3], firstName: P[4], commonSurname: P[5]}[w.kind]
		if w.kind == rareWord && len(w.text) <= 3 {
			weight = P[5+len(w.text)]
		}
		weight = min(weight, 1/(1+P[9]*math.Log(float64(max(holders[w.text], 1)))))
		cost := weight
		switch {
		case w.aside:
			weight, cost = weight*P[10], cost*P[11]
		case first && w.kind != linkWord && w.kind != fillerWord:
			cost, first = cost*P[12], false
		}
		w.weight, w.cost = float32(weight), float32(cost)
	}
}

var P = []float64{0.05, 0.12, 0.3, 0.35, 0.45, 0.7, 0.3, 0.6, 0.85, 0.4, 0.8, 0.4, 1.5,
	0.3, 0.3, 1.5, 0.8, 0.8, 0.4, 2.0, 0.6, 0.3, 0.2, 0.2, 1.0}
