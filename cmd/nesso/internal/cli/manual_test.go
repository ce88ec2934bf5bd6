package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// texts reads the project's files that match some patterns, by path.
func texts(t *testing.T, patterns ...string) map[string]string {
	t.Helper()
	found := map[string]string{}
	for _, pattern := range patterns {
		paths, _ := filepath.Glob(filepath.Join("../../../..", pattern))
		if len(paths) == 0 {
			t.Fatalf("no file matches %s", pattern)
		}
		for _, path := range paths {
			content, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			found[path] = string(content)
		}
	}
	return found
}

var quotedCommand = regexp.MustCompile("(?m)(?:[`“«\"]|^|^bin/|^sudo |[|…] |\\\\n)nesso ([a-z][^`”»\"#|\n]*)")

func TestEveryCommandThatIsQuotedExists(t *testing.T) {
	root, quoted := englishRoot(), 0
	root.InitDefaultHelpCmd()
	for path, text := range texts(t, "assets/messages/*.toml", "docs/*.md", "README.md", "app/handover_advice.go") {
		for _, match := range quotedCommand.FindAllStringSubmatch(text, -1) {
			quoted++
			c, rest, _ := root.Find(strings.Fields(match[1]))
			exists := !isGroup(c) || c.HasParent() && len(rest) == 0
			for _, word := range rest {
				if name, isFlag := strings.CutPrefix(word, "--"); isFlag && c.Flag(name) == nil {
					exists = false
				}
			}
			if !exists {
				t.Errorf("%s quotes `nesso %s`", path, match[1])
			}
		}
	}
	if quoted == 0 {
		t.Error("no command is quoted")
	}
}

var (
	localLink   = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	pageHeading = regexp.MustCompile(`(?m)^#+ (.*)`)
	notInAnchor = regexp.MustCompile(`[^\pL\pN_ -]`)
)

func TestEveryLinkOfTheManualLeadsSomewhere(t *testing.T) {
	pages := texts(t, "docs/*.md", "README.md")
	anchors := map[string]bool{}
	for path, text := range pages {
		for _, heading := range pageHeading.FindAllStringSubmatch(text, -1) {
			anchors[path+"#"+strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-")] = true
		}
	}
	for path, text := range pages {
		for _, link := range localLink.FindAllStringSubmatch(text, -1) {
			target := path
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(path), link[1])
			}
			if _, err := os.Stat(target); err != nil || link[2] != "" && !anchors[target+"#"+link[2]] {
				t.Errorf("%s links to %s#%s", path, link[1], link[2])
			}
		}
	}
}
