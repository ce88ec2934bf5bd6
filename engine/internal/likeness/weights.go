package likeness

import "math"

// The numbers in this file were fitted to real names: docs/performance.md says how, and TestRealNames measures them.

// kindWeights is how much each kind of word says, and shortWeights how much a rare word of one to three letters does.
var (
	kindWeights  = [...]float64{rareWord: 1, linkWord: 0.07, fillerWord: 0.15, tradeWord: 0.39, placeWord: 0.29, firstName: 0.45, commonSurname: 0.5}
	shortWeights = [...]float64{1: 0.45, 2: 0.47, 3: 0.85}
)

// What else changes a word's weight.
const (
	// fading is how fast a word loses weight as more of the records have it.
	fading = 0.62
	// An aside counts nearly in full when both names have it, and costs little when one lacks it.
	asideWeight, asideCost = 0.9, 0.23
	// firstCost is there because people drop the end of a name, and seldom its start.
	firstCost = 1.6
)

// How alike two different words are, where equal ones are 1.
const (
	shortenedShare = 0.62
	initialsShare  = 0.88
	// partShare is for a word that begins or ends another, times the part that it makes up.
	partShare = 0.78
	// slipLoss is lost for each wrong letter, divided by the word's length. Few people mistype the first letter.
	slipLoss, firstLetterLoss = 2.0, 0.2
)

// What speaks against two names. Their score is the weight they share, over that weight plus all this.
const (
	// chance stands against any pair, so that names which share only light words score low.
	chance = 0.39
	// One name is often the other with words added, and each further word costs less.
	addedCost, addedEasing = 0.5, 0.44
	// ownCost is for words of its own in each of the two names.
	ownCost       = 2.5
	doubtCost     = 1.2
	lostLeadCost  = 0.43
	otherFormCost = 0.65
)

// weigh sets the words' weights. holders counts the different names that have each word.
func (n *name) weigh(holders map[string]int32) {
	first := true
	for i := range n.words {
		w := &n.words[i]
		weight := kindWeights[w.kind]
		if w.kind == rareWord && len(w.text) < len(shortWeights) {
			weight = shortWeights[len(w.text)]
		}
		weight = min(weight, 1/(1+fading*math.Log(float64(max(holders[w.text], 1)))))
		cost := weight
		switch {
		case w.aside:
			weight, cost = weight*asideWeight, cost*asideCost
		case first && w.kind != linkWord && w.kind != fillerWord:
			cost, first = cost*firstCost, false
		}
		w.weight, w.cost = float32(weight), float32(cost)
	}
}
