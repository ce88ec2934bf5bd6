package folder_test

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"nesso/engine/internal/source"
	"nesso/engine/internal/source/folder"
	"nesso/engine/internal/source/sourcetest"
	"nesso/engine/internal/source/table/limit"
	"nesso/engine/report"
	"nesso/engine/rule"
)

const list = "codice;note\nC1;a\n"

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func names(parts []source.Part) (names []string) {
	for _, part := range parts {
		names = append(names, part.Info().Name)
	}
	return names
}

func contents(t *testing.T, dir string) map[string]string {
	files := map[string]string{}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			var content []byte
			content, err = os.ReadFile(filepath.Join(dir, name))
			files[name] = string(content)
		}
		return err
	}))
	return files
}

func TestWhichFilesAConnectionTakes(t *testing.T) {
	for _, c := range []struct {
		pattern string
		names   []string
		want    bool
	}{
		{"", []string{"a.csv", "A.TSV", "a.txt", "Clienti marzo.XLSX"}, true},
		{"", []string{"a.pdf", "csv", "~$clienti.xlsx", "._a.csv"}, false},
		{"*", []string{"~$clienti.xlsx", ".~lock.a.csv#", "x.tmp", "x.csv.part", ".DS_Store", "Thumbs.db", "a.csv~"}, false},
		{"Città*", []string{"CITTÀ.dat", "citta\u0300.csv"}, true},
		{"clienti*", []string{"fornitori.csv"}, false},
		{"clienti [1].csv", []string{"clienti [1].csv"}, true},
	} {
		for _, name := range c.names {
			if folder.Matches(rule.Connection{Pattern: c.pattern}, name) != c.want {
				t.Errorf("%q matches %q: want %t", c.pattern, name, c.want)
			}
		}
	}
}

func TestFilesComeOldestFirst(t *testing.T) {
	dir := t.TempDir()
	put(t, dir, "a.csv", list, tonight.Add(time.Hour))
	put(t, dir, "c.csv", list, tonight)
	put(t, dir, "b.csv", list+"C2;b\n", tonight)
	must(t, os.Mkdir(filepath.Join(dir, "folder.csv"), 0o700))
	got, err := folder.New(rule.Connection{Path: dir}).Fetch(t.Context(), source.Request{Scratch: t.TempDir()})
	must(t, err)
	equal(t, names(got.Parts), []string{"b.csv", "c.csv", "a.csv"})
	if b, c, a := got.Parts[0].Info().Digest, got.Parts[1].Info().Digest, got.Parts[2].Info().Digest; b == c || c != a {
		t.Errorf("digests %s, %s, %s do not follow the content", b, c, a)
	}
}

func TestNoFolderIsNotTheWorkingFolder(t *testing.T) {
	if _, err := folder.New(rule.Connection{}).Waiting(t.Context()); !errors.Is(err, report.Say("source.no_folder")) {
		t.Errorf("error = %v", err)
	}
}

// fetchWhile fetches at the time tonight, and calls asleep in place of each sleep.
func fetchWhile(t *testing.T, dir string, asleep func(slept time.Duration)) (delivery source.Delivery, slept time.Duration) {
	delivery, err := folder.New(rule.Connection{Path: dir}).Fetch(t.Context(), source.Request{
		Columns: []string{"codice"}, Scratch: t.TempDir(),
		Now: func() time.Time { return tonight.Add(slept) },
		Sleep: func(_ context.Context, pause time.Duration) error {
			slept += pause
			asleep(slept)
			return nil
		},
	})
	must(t, err)
	return delivery, slept
}

func TestAFileIsWaitedForOnlyUntilItIsSteady(t *testing.T) {
	for age, wait := range map[time.Duration]time.Duration{time.Hour: 0, 2 * time.Second: 3 * time.Second, -time.Hour: 5 * time.Second} {
		dir := t.TempDir()
		put(t, dir, "a.csv", list, tonight.Add(-age))
		got, slept := fetchWhile(t, dir, func(time.Duration) {})
		equal(t, slept, wait)
		equal(t, names(got.Parts), []string{"a.csv"})
	}
}

func TestAFileStillBeingCopiedIsReadOnceWhole(t *testing.T) {
	dir := t.TempDir()
	put(t, dir, "a.csv", list, tonight)
	got, slept := fetchWhile(t, dir, func(time.Duration) { put(t, dir, "a.csv", list+"C2;b\n", tonight) })
	equal(t, slept, 10*time.Second)
	equal(t, sourcetest.Texts(sourcetest.MustRead(t, got.Parts[0])), [][]string{{"C1"}, {"C2"}})
}

func TestAFileThatKeepsGrowingIsLeft(t *testing.T) {
	dir := t.TempDir()
	put(t, dir, "done.csv", list, tonight)
	put(t, dir, "growing.csv", list, tonight)
	got, slept := fetchWhile(t, dir, func(slept time.Duration) { put(t, dir, "growing.csv", list, tonight.Add(slept)) })
	equal(t, slept, time.Minute)
	equal(t, names(got.Parts), []string{"done.csv"})
	equal(t, got.StillChanging, []string{"growing.csv"})
}

// meddling is a folder in which something happens just as a file is opened.
type meddling struct {
	folder.FS
	onOpen func() error
}

func (m meddling) Open(ctx context.Context, name string) (folder.Content, error) {
	if err := m.onOpen(); err != nil {
		return nil, err
	}
	return m.FS.Open(ctx, name)
}

func TestAFileThatChangesWhileItIsCopiedIsLeft(t *testing.T) {
	dir := t.TempDir()
	put(t, dir, "a.csv", list, tonight)
	grow := func() error { put(t, dir, "a.csv", list+"C2;b\n", tonight); return nil }
	got := sourcetest.Fetch(t, folder.Over(rule.Connection{Path: dir}, meddling{folder.Local(dir), grow}))
	equal(t, got, source.Delivery{StillChanging: []string{"a.csv"}})
}

func TestAFileThatMayNotBeReadIsRejectedAlone(t *testing.T) {
	dir := t.TempDir()
	put(t, dir, "a.csv", list, tonight)
	refuse := func() error { return fs.ErrPermission }
	_, err := sourcetest.Read(t, sourcetest.OnlyPart(t, folder.Over(rule.Connection{Path: dir}, meddling{folder.Local(dir), refuse})))
	if fault, _ := errors.AsType[source.Fault](err); fault.Message.Code != "source.file_unreadable" {
		t.Errorf("error = %#v", err)
	}
}

func TestAFileTooLargeIsRejectedWithoutBeingCopied(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the file would not be sparse")
	}
	dir, scratch := t.TempDir(), t.TempDir()
	must(t, os.Truncate(put(t, dir, "a.csv", list, tonight), limit.File+1))
	got, err := folder.New(rule.Connection{Path: dir}).Fetch(t.Context(), source.Request{Scratch: scratch})
	must(t, err)
	if _, err := sourcetest.Read(t, got.Parts[0]); !errors.Is(err, report.Say("source.file_too_large")) {
		t.Errorf("error = %v", err)
	}
	equal(t, contents(t, scratch), map[string]string{})
}

func TestAFinishedFileNeverReplacesAnEarlierOne(t *testing.T) {
	dir := t.TempDir()
	from := folder.New(rule.Connection{Path: dir, Pattern: "a.csv"})
	for _, content := range []string{"n\n1", "n\n2", "n\n3"} {
		put(t, dir, "a.csv", content, tonight)
		_, err := sourcetest.OnlyPart(t, from).(source.Finisher).Finish(t.Context())
		must(t, err)
	}
	equal(t, contents(t, dir), map[string]string{
		"elaborati/a.csv": "n\n1", "elaborati/a_2026-03-03_020000.csv": "n\n2", "elaborati/a_2026-03-03_020000_2.csv": "n\n3",
	})
	sample, err := from.Sample(t.Context(), 1)
	must(t, err)
	equal(t, sample.Rows, [][]string{{"3"}})
}

var noteEdit = []source.Edit{{Line: 2, Identity: []source.Cell{{Text: "C1"}}, Column: "note", Value: source.Cell{Text: "new"}}}

func TestAFileReplacedDuringTheRunIsReadAsItWasAndLeftAlone(t *testing.T) {
	const sameSize = "codice;note\nC9;a\n"
	dir := t.TempDir()
	put(t, dir, "a.csv", list, tonight)
	part := sourcetest.OnlyPart(t, folder.New(rule.Connection{Path: dir}), "codice")
	put(t, dir, "a.csv", sameSize, tonight)

	equal(t, sourcetest.Texts(sourcetest.MustRead(t, part)), [][]string{{"C1"}})
	if err := part.(source.BackWriter).WriteBack(t.Context(), []string{"codice"}, noteEdit); !errors.Is(err, report.Say("source.write_back_changed")) {
		t.Errorf("WriteBack = %v", err)
	}
	if moved, err := part.(source.Finisher).Finish(t.Context()); moved || err != nil {
		t.Errorf("Finish = %t, %v", moved, err)
	}
	equal(t, contents(t, dir), map[string]string{"a.csv": sameSize})
}

func TestWriteBackKeepsTheFilesTimeAndMode(t *testing.T) {
	dir := t.TempDir()
	path := put(t, dir, "a.csv", list, tonight)
	must(t, os.Chmod(path, 0o666))
	part := sourcetest.OnlyPart(t, folder.New(rule.Connection{Path: dir}), "codice")
	must(t, part.(source.BackWriter).WriteBack(t.Context(), []string{"codice"}, noteEdit))
	info, err := os.Stat(path)
	must(t, err)
	equal(t, info.Mode().Perm(), 0o666)
	equal(t, info.ModTime(), tonight)
	equal(t, contents(t, dir), map[string]string{"a.csv": "codice;note\nC1;new\n"})
}

func TestAGivenFileIsNeverMovedOrWritten(t *testing.T) {
	part := sourcetest.OnlyPart(t, folder.File(rule.Connection{}, put(t, t.TempDir(), "a.csv", list, tonight)))
	_, moves := part.(source.Finisher)
	_, writes := part.(source.BackWriter)
	equal(t, moves || writes, false)
}
