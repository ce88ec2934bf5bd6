package editor

import (
	"cmp"
	"context"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"nesso/engine"
	"nesso/engine/report"
	"nesso/engine/rule"
	"nesso/ui/internal/screen"
	"nesso/ui/internal/setup/connection"
)

const ansi = "windows-1252"

// stamp is a date, a time or a counter in a file's name.
var stamp = regexp.MustCompile(`\d(?:[-_. T]?\d){3,}`)

// patternFor matches a file and its later exports. It is narrow, since a run moves every matching file away.
func patternFor(file string) string {
	escaped := strings.NewReplacer("[", "[[]", "*", "[*]", "?", "[?]").Replace(filepath.Base(file))
	return stamp.ReplaceAllLiteralString(escaped, "[0-9]*")
}

func nameFor(file string) string {
	name := strings.TrimSuffix(filepath.Base(file), filepath.Ext(file))
	words := strings.FieldsFunc(stamp.ReplaceAllLiteralString(name, " "), func(r rune) bool { return r == '_' || r == '-' || unicode.IsSpace(r) })
	letters := []rune(cmp.Or(strings.Join(words, " "), name))
	if len(letters) > 0 {
		letters[0] = unicode.ToUpper(letters[0])
	}
	return string(letters)
}

func localeOf(lang report.Language) string {
	if lang == report.Italian {
		return "it-IT"
	}
	return "en-GB"
}

// startFrom makes a connection for a file's folder, or takes the one that is there already.
func (e *editor) startFrom(file string) {
	if e.edited.in.Name == "" || e.edited.in.Name == nameFor(e.file) {
		e.edited.in.Name = nameFor(file)
	}
	e.file = file
	e.edited.conn = rule.Connection{
		ID: rule.IDForFile(filepath.Base(file), connection.IDs(e.config)), Name: nameFor(file), Kind: rule.Folder,
		Path: e.env.App.FolderFor(file), Pattern: patternFor(file),
	}
	if i := slices.IndexFunc(e.config.Connections, e.takesSameFiles); i >= 0 && e.rival() == nil {
		e.edited.conn = e.config.Connections[i]
	}
	e.edited.in.Direction, e.edited.in.Connection = "", e.edited.conn.ID
	e.ansiWords = nil
	e.sampler.Reset()
	e.show(atSource)
	screen.Load(e.env, func(context.Context) ([]string, error) { return engine.ANSIWords(file) }, func(words []string, _ error) {
		if e.file != file {
			return
		}
		// A saved connection keeps its encoding. The sample tells why a file cannot be opened.
		if len(words) > 0 && e.config.Connection(e.edited.conn.ID).ID == "" {
			e.ansiWords, e.edited.conn.Encoding = words, ansi
		}
		e.resample(file)
	})
}

func (e *editor) takesSameFiles(other rule.Connection) bool {
	return other.Has(rule.FolderPath) && !other.Draft && strings.EqualFold(other.Pattern, e.edited.conn.Pattern) && other.SameFolder(e.edited.conn)
}

// rival is the integration that already takes the files that this one would.
func (e *editor) rival() *rule.Integration {
	for _, other := range e.config.Integrations {
		if conn := e.config.Connection(other.Connection); !other.Draft && e.takesSameFiles(conn) {
			return &other
		}
	}
	return nil
}

// ownsFolder is true when the connection is the one made for the file, which the first step edits itself.
func (e *editor) ownsFolder() bool { return e.file != "" }

func (e *editor) dropped(file string) {
	switch {
	case e.isNew && (e.edited.in.Connection == "" || e.ownsFolder()):
		e.startFrom(file)
	case e.edited.conn.Kind.Can(rule.ReadsFiles):
		e.show(atSource)
		e.resample(file)
	}
}

// resample reads the connection's own first rows, or those of a file.
func (e *editor) resample(file string) {
	e.sampler.Options = engine.SampleOptions{File: file}
	e.sampler.Reset()
	e.forgetWhole()
	if e.edited.conn.ID != "" && !e.outbound() {
		e.sampler.Read()
	}
}

func (e *editor) noteSaved(conn rule.Connection) {
	others := slices.DeleteFunc(e.config.Connections, func(c rule.Connection) bool { return c.ID == conn.ID })
	if e.config.Connections = append(others, conn); e.opened.conn.ID == conn.ID {
		e.opened.conn = conn
	}
}

func (e *editor) askExample(then func()) {
	connection.AskExample(e.env, e.sampler.Options.Example, func(example []byte) {
		e.sampler.Options.Example = example
		e.sampler.Read()
		then()
	})
}
