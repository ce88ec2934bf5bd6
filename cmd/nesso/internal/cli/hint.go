package cli

import (
	"regexp"
	"strings"

	"nesso/engine/report"
)

// next suggests a command. Its values are quoted for a shell, and it keeps this one's data folder.
func (p *program) next(why report.Message, command string, values ...string) {
	if !p.hinted {
		p.screen.Blank()
		p.hinted = true
	}
	words := []string{"nesso", command}
	if p.home != "" {
		values = append(values, "--home", p.home)
	}
	if p.practice {
		values = append(values, "--practice")
	}
	for _, value := range values {
		words = append(words, quoted(value))
	}
	p.screen.Line(p.text(why) + "  " + strings.Join(words, " "))
}

var plainWord = regexp.MustCompile(`^[\pL\pN_./:@%+=,-]+$`)

func quoted(value string) string {
	switch {
	case plainWord.MatchString(value):
		return value
	case strings.ContainsAny(value, "\"$`!") || strings.HasSuffix(value, `\`):
		return "'" + strings.ReplaceAll(value, "'", `'\''`) + "'"
	}
	// Double quotes are the ones that Windows knows too.
	return `"` + value + `"`
}
