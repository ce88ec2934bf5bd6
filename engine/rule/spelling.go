package rule

import (
	"regexp"
	"strings"
)

var secretName = regexp.MustCompile(
	`(?i)(pass(word|wd|phrase)|secret|token|api[-_]?key|private[-_]?key|authorization|signature)$|^(pass|pwd|sig|auth)$`)

// namesSecret says whether a key or a URL's parameter is one that people put a secret in.
func namesSecret(name string) bool { return secretName.MatchString(name) }

// nearest gives the choice that a word is most likely a slip for, or nothing.
func nearest(word string, choices []string) string {
	const longestSlip = 64
	if len(word) > longestSlip {
		return ""
	}
	plain := strings.NewReplacer("_", "", "-", "", " ", "").Replace
	typed := []rune(plain(strings.ToLower(word)))
	best, bound := "", 1+(len(typed)+1)/4
	for _, choice := range choices {
		if slips := distance(typed, []rune(plain(choice))); slips < bound {
			best, bound = choice, slips
		}
	}
	return best
}

// distance counts the letters added, dropped, changed or swapped with their neighbour.
func distance(a, b []rune) int {
	cost := make([][]int, len(a)+1)
	for i := range cost {
		cost[i] = make([]int, len(b)+1)
		for j := range cost[i] {
			switch {
			case i == 0 || j == 0:
				cost[i][j] = i + j
			case a[i-1] == b[j-1]:
				cost[i][j] = cost[i-1][j-1]
			case i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1]:
				cost[i][j] = 1 + min(cost[i-2][j-2], cost[i-1][j], cost[i][j-1])
			default:
				cost[i][j] = 1 + min(cost[i-1][j-1], cost[i-1][j], cost[i][j-1])
			}
		}
	}
	return cost[len(a)][len(b)]
}
