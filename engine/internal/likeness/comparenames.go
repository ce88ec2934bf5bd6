package likeness

import "strings"

// leastSameName is the score of equal names made only of common words, such as "Bar Centrale".
const leastSameName = 0.6

// A pairing is the state of matching the words of two names, each word at most once.
type pairing struct {
	a, b []word
	// usedA and usedB have a bit for each word that found its like.
	usedA, usedB uint32
	// common is the weight that the names share, and doubt the weight lost to words that are only nearly equal.
	common, doubt float64
}

// compareNames scores two names from 0 to 1, and says whether they differ only in how they were typed.
func compareNames(a, b *name, person bool) (score float64, same bool) {
	if len(a.words) == 0 || len(b.words) == 0 {
		return 0, false
	}
	p := pairing{a: a.words, b: b.words}
	p.pairRuns(false)
	p.pairRuns(true)
	same = onlyLinks(p.a, p.usedA) && onlyLinks(p.b, p.usedB) && p.common > 0
	if same {
		return max(p.common/(p.common+chance), leastSameName), true
	}
	p.pairNear()
	p.pairInitials()
	p.a, p.b, p.usedA, p.usedB = p.b, p.a, p.usedB, p.usedA
	p.pairInitials()
	costA, labelA := unpaired(p.a, p.usedA)
	costB, labelB := unpaired(p.b, p.usedB)
	added := max(costA, costB)
	against := chance + addedCost*added/(1+addedEasing*added) + ownCost*min(costA, costB) + doubtCost*p.doubt
	against += lostLeadCost * (lostLead(p.a, p.usedA) + lostLead(p.b, p.usedB))
	if a.hasOtherForm(b) {
		against += otherFormCost
	}
	score = p.common / (p.common + against)
	if labelA && labelB || person && min(costA, costB) > kindWeights[fillerWord] {
		score /= 2
	}
	return score, false
}

func onlyLinks(words []word, used uint32) bool {
	for i := range words {
		if used&(1<<i) == 0 && words[i].kind != linkWord && words[i].text != "ditta" {
			return false
		}
	}
	return true
}

// unpaired sums the cost of the words left over. label is true when one is a number, a last lone letter or a first
// name, which is all that tells "Lotto 1" from "Lotto 2", and one brother's firm from the other's.
func unpaired(words []word, used uint32) (cost float64, label bool) {
	for i := range words {
		if w := &words[i]; used&(1<<i) == 0 {
			cost += float64(w.cost)
			label = label || isNumber(w.text) || len(w.text) == 1 && i == len(words)-1 || w.kind == firstName && !w.aside
		}
	}
	return cost, label
}

// lostLead is how much the weightiest word left over outweighs every paired word. "Costruzioni Generali Zoldan"
// is not "Costruzioni Generali" with a word added: it is Zoldan.
func lostLead(words []word, used uint32) float64 {
	var paired, left float32
	for i := range words {
		if w := &words[i]; used&(1<<i) != 0 {
			paired = max(paired, w.weight)
		} else if !w.aside {
			left = max(left, w.weight)
		}
	}
	return float64(max(left-paired, 0))
}

// pairRuns pairs equal words or, when joined is true, runs that differ only in spaces: "Parma Scavi" and "Parmascavi".
func (p *pairing) pairRuns(joined bool) {
	for i := range p.a {
		for j := 0; j < len(p.b) && p.usedA&(1<<i) == 0; j++ {
			if p.usedB&(1<<j) != 0 || p.a[i].text[0] != p.b[j].text[0] {
				continue
			}
			if p.a[i].text == p.b[j].text {
				p.take(i, i+1, j, j+1, 1)
			} else if joined {
				p.pairJoined(i, j)
			}
		}
	}
}

func (p *pairing) pairJoined(i, j int) {
	endA, endB := i+1, j+1
	x, y := p.a[i].text, p.b[j].text
	for {
		n := min(len(x), len(y))
		if x[:n] != y[:n] {
			return
		}
		x, y = x[n:], y[n:]
		switch {
		case x == "" && y == "":
			p.take(i, endA, j, endB, 1)
			return
		case x == "" && continues(p.a, p.usedA, endA):
			x = p.a[endA].text
			endA++
		case y == "" && continues(p.b, p.usedB, endB):
			y = p.b[endB].text
			endB++
		default:
			return
		}
	}
}

// continues says whether a word can be joined to the one before. Two numbers cannot: "1 12" is not "11 2".
func continues(words []word, used uint32, i int) bool {
	return i < len(words) && used&(1<<i) == 0 && (!isNumber(words[i].text) || !isNumber(words[i-1].text))
}

// take pairs the words a[i:endA] with b[j:endB], which are alike by the given share.
func (p *pairing) take(i, endA, j, endB int, share float64) {
	var weightA, weightB float64
	for k := i; k < endA; k++ {
		weightA += float64(p.a[k].weight)
		p.usedA |= 1 << k
	}
	for k := j; k < endB; k++ {
		weightB += float64(p.b[k].weight)
		p.usedB |= 1 << k
	}
	// A misspelt or shortened common word looks rare, so the lighter side counts.
	weight := min(weightA, weightB)
	if share == 1 {
		weight = (weightA + weightB) / 2
	}
	p.common += weight * share
	p.doubt += weight * (1 - share)
}

// pairNear pairs each word that is left with the one most like it.
func (p *pairing) pairNear() {
	for i := range p.a {
		best, share := 0, 0.0
		for j := 0; j < len(p.b) && p.usedA&(1<<i) == 0; j++ {
			if p.usedB&(1<<j) != 0 {
				continue
			}
			if s := nearness(&p.a[i], &p.b[j]); s > share {
				best, share = j, s
			}
		}
		if share > 0 {
			p.take(i, i+1, best, best+1, share)
		}
	}
}

// nearness says how likely two different words are one word misspelt or shortened, from 0 to 1.
func nearness(short, long *word) float64 {
	const leastStem, leastMisspelt, leastMisspeltTwice = 3, 5, 9
	if len(short.text) > len(long.text) {
		short, long = long, short
	}
	switch {
	case isNumber(short.text) || isNumber(long.text) || short.kind == linkWord:
		return 0
	case short.kind >= placeWord && long.kind >= placeWord:
		// Mario is not Maria, nor Rizzi Rizzo.
		return 0
	}
	starts := strings.HasPrefix(long.text, short.text)
	if starts && (short.dotted || len(short.text) >= leastStem && long.kind == tradeWord || len(short.text) == 1 && long.kind == firstName) {
		return shortenedShare
	}
	if len(long.text) >= leastMisspelt {
		limit := 1
		if len(short.text) >= leastMisspeltTwice {
			limit = 2
		}
		if n := edits(short.text, long.text, limit); n <= limit {
			share := 1 - slipLoss*float64(n)/float64(len(long.text)-1)
			if short.text[0] != long.text[0] {
				share -= firstLetterLoss
			}
			return max(share, 0)
		}
	}
	if len(short.text) > leastStem && short.kind == rareWord && (starts || strings.HasSuffix(long.text, short.text)) {
		return partShare * float64(len(short.text)) / float64(len(long.text))
	}
	return 0
}

// pairInitials pairs a word of a with the words of b whose initials spell it.
func (p *pairing) pairInitials() {
	const leastLetters = 3
	for i := range p.a {
		text := p.a[i].text
		for j := 0; j < len(p.b) && len(text) >= leastLetters && p.usedA&(1<<i) == 0; j++ {
			if end := p.spells(text, j); end > 0 {
				p.take(i, i+1, j, end, initialsShare)
			}
		}
	}
}

// spells gives the end of the unused words of b, from start on, whose initials are the text, or 0.
func (p *pairing) spells(text string, start int) int {
	for j := start; j < len(p.b) && p.usedB&(1<<j) == 0; j++ {
		if p.b[j].text[0] == text[0] {
			if text = text[1:]; text == "" {
				return j + 1
			}
		} else if j == start || p.b[j].kind != linkWord {
			break
		}
	}
	return 0
}
