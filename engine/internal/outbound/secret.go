package outbound

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"nesso/engine/report"
)

var (
	headerLine = regexp.MustCompile(`^([A-Za-z][A-Za-z0-9_.-]*)[ \t]*:[ \t]*(.+)$`)
	withScheme = regexp.MustCompile(`^(?i:Bearer|Basic|Token) +\S+$`)
	// ownHeaders are those that a send needs to set itself.
	ownHeaders = []string{idempotencyHeader, "Host", "Content-Length", "Transfer-Encoding", "Connection"}
)

// parseSecret names a bad line by its number only.
func parseSecret(secret string) (http.Header, error) {
	header := http.Header{}
	secret = strings.TrimSpace(secret)
	lines := strings.Split(secret, "\n")
	for i, line := range lines {
		line = strings.TrimSpace(line)
		bad := report.Say("outbound.bad_secret").Num("line", i+1)
		named := headerLine.FindStringSubmatch(line)
		switch {
		case line == "":
		case strings.ContainsFunc(line, func(r rune) bool { return unicode.IsControl(r) && r != '\t' }):
			return nil, bad
		case named != nil && slices.Contains(ownHeaders, http.CanonicalHeaderKey(named[1])):
			return nil, report.Say("outbound.own_header").Num("line", i+1)
		case named != nil:
			header.Add(named[1], named[2])
		case len(lines) == 1 && withScheme.MatchString(line):
			header.Set("Authorization", line)
		case len(lines) == 1 && !strings.ContainsAny(line, " \t") && !strings.HasSuffix(line, ":"):
			header.Set("Authorization", "Bearer "+line)
		default:
			return nil, bad
		}
	}
	return header, nil
}
