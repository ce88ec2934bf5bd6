package assets_test

import (
	"go/scanner"
	"go/token"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const codePattern = `[a-z][a-z0-9_]*(?:\.[a-z0-9_]+)+`

var (
	wholeCode  = regexp.MustCompile(`^` + codePattern + `$`)
	codeInText = regexp.MustCompile(codePattern)
	// otherEndings are those of file names, host names and the desktop program's id.
	otherEndings = []string{
		".desktop", ".invalid",
		".csv", ".db", ".go", ".html", ".json", ".lock", ".log", ".md", ".pdf", ".png", ".sql", ".sqlite",
		".svg", ".tmpl", ".toml", ".tsv", ".txt", ".xlsx", ".xml", ".yaml", ".yml",
	}
)

// mention is a string literal of the programs that has the shape of a message's code.
type mention struct {
	code, place string
	// said is true for the argument of report.Say, which can be nothing but a code.
	said bool
}

// walkModule visits the files that the programs are made of, except the messages themselves.
func walkModule(t *testing.T, visit func(file string, content []byte)) {
	t.Helper()
	module := os.DirFS("..")
	for _, top := range []string{"app", "assets", "cmd", "engine", "ui"} {
		err := fs.WalkDir(module, top, func(file string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				return err
			case entry.Name() == "testdata" || file == "assets/messages":
				return fs.SkipDir
			case entry.IsDir() || strings.HasSuffix(file, "_test.go"):
				return nil
			}
			content, err := fs.ReadFile(module, file)
			visit(file, content)
			return err
		})
		if err != nil {
			t.Error(err)
		}
	}
}

func mentionsIn(file string, content []byte) []mention {
	files := token.NewFileSet()
	var source scanner.Scanner
	source.Init(files.AddFile(file, -1, len(content)), content, nil, 0)
	var mentions []mention
	for lastName := ""; ; {
		at, kind, literal := source.Scan()
		if kind == token.EOF {
			return mentions
		}
		if text, _ := strconv.Unquote(literal); kind == token.STRING && wholeCode.MatchString(text) {
			mentions = append(mentions, mention{text, files.Position(at).String(), lastName == "Say"})
		}
		if kind != token.LPAREN {
			lastName = literal
		}
	}
}

func TestEveryCodeInTheSourceHasAMessage(t *testing.T) {
	messages, areas := catalogue(t, "en"), map[string]bool{}
	for code := range messages {
		areas[areaOf(code)] = true
	}
	walkModule(t, func(file string, content []byte) {
		if path.Ext(file) != ".go" {
			return
		}
		for _, m := range mentionsIn(file, content) {
			isCode := m.said || areas[areaOf(m.code)] && !slices.Contains(otherEndings, path.Ext(m.code))
			if isCode && messages[m.code] == nil {
				t.Errorf("%s: %s has no message", m.place, m.code)
			}
		}
	})
}

// onlyStored are no longer said, but a reject that an earlier release stored has no other words.
var onlyStored = []string{"convert.email_several", "row.old_correction", "source.old_workbook"}

func TestEveryMessageIsUsed(t *testing.T) {
	unused := catalogue(t, "en")
	for _, code := range onlyStored {
		if unused[code] == nil {
			t.Errorf("%s has no message, and a stored reject may name it", code)
		}
		delete(unused, code)
	}
	walkModule(t, func(file string, content []byte) {
		if path.Ext(file) != ".go" {
			for _, code := range codeInText.FindAll(content, -1) {
				delete(unused, string(code))
			}
			return
		}
		for _, m := range mentionsIn(file, content) {
			delete(unused, m.code)
		}
	})
	for code := range unused {
		t.Errorf("%s is not used", code)
	}
}

func TestEveryRemedyHasACommandAndAButton(t *testing.T) {
	read := func(file string) string {
		content, err := os.ReadFile("../" + file)
		if err != nil {
			t.Fatal(err)
		}
		return string(content)
	}
	kinds := regexp.MustCompile(`(\w+) +RemedyKind = `).FindAllStringSubmatch(read("engine/report/remedy.go"), -1)
	if len(kinds) == 0 {
		t.Fatal("no remedy was found")
	}
	for table, lines := range map[string]string{
		"the command line": read("cmd/nesso/internal/view/remedy.go"),
		"the window":       read("ui/internal/screen/remedy.go") + read("ui/internal/screen/mend.go"),
	} {
		for _, kind := range kinds {
			if !strings.Contains(lines, "report."+kind[1]+":") {
				t.Errorf("%s has no line for %s", table, kind[1])
			}
		}
	}
}
