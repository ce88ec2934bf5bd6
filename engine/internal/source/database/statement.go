package database

import (
	"regexp"
	"slices"
	"strings"

	"nesso/engine/report"
)

const (
	bracketed  = `\[(?:[^\]]|\]\])*\]`
	backQuoted = "`[^`]*`"
)

// tokenPattern matches the next comment, string, quoted name, word or sign, trying a dialect's own forms first.
func tokenPattern(own ...string) *regexp.Regexp {
	common := []string{`--[^\n]*`, `/\*.*?\*/`, `'[^']*'`, `"[^"]*"`, `[\pL\pN_@][\pL\pN_$#@]*`, `\S`}
	return regexp.MustCompile(`(?s)` + strings.Join(slices.Concat(own, common), "|"))
}

type token struct {
	text       string
	start, end int
}

// split drops the comments.
func split(query string, d *dialect) []token {
	var tokens []token
	for at := 0; ; {
		span := d.tokens.FindStringIndex(query[at:])
		if span == nil {
			return tokens
		}
		start, end := at+span[0], at+span[1]
		text := query[start:end]
		if len(text) > 1 && text[0] == '$' {
			// A dollar-quoted string ends at the same tag, which a pattern cannot say.
			if length := strings.Index(query[end:], text); length >= 0 {
				end += length + len(text)
			}
		}
		at = end
		if len(text) > 1 && (text[0] == '#' || text[:2] == "--" || text[:2] == "/*") {
			continue
		}
		tokens = append(tokens, token{strings.ToUpper(text), start, end})
	}
}

// statement is one SELECT.
type statement struct {
	// text has no semicolon or comment at its end, so that it can go inside another query.
	text string
	// outer says where each word outside all parentheses first stands.
	outer map[string]int
}

// parseStatement guards against a slip, such as a pasted script. The read-only transaction is the real barrier.
func parseStatement(query string, d *dialect) (statement, error) {
	tokens := split(query, d)
	for len(tokens) > 0 && tokens[len(tokens)-1].text == ";" {
		tokens = tokens[:len(tokens)-1]
	}
	for len(tokens) > 0 && tokens[0].text == ";" {
		tokens = tokens[1:]
	}
	if len(tokens) == 0 || !slices.Contains([]string{"SELECT", "WITH", "("}, tokens[0].text) {
		return statement{}, report.Say("database.not_one_select")
	}
	start, depth := tokens[0].start, 0
	outer := map[string]int{}
	for _, t := range tokens {
		_, seen := outer[t.text]
		switch {
		case t.text == ";" || t.text == "INTO" || slices.Contains(d.forbidden, t.text):
			return statement{}, report.Say("database.not_one_select")
		case t.text == "(":
			depth++
		case t.text == ")":
			depth--
		case depth == 0 && !seen:
			outer[t.text] = t.start - start
		}
	}
	return statement{query[start:tokens[len(tokens)-1].end], outer}, nil
}

// where keeps the rows that meet a condition on the columns of nesso_rows.
func (s statement) where(condition string, d *dialect) string {
	before, inside := "", s.text
	if d.nest != nil {
		before, inside = d.nest(s, d)
	}
	return before + "SELECT * FROM (" + inside + ") nesso_rows WHERE " + condition
}
