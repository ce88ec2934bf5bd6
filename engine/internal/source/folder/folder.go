// Package folder is the source whose input waits as files in a folder.
package folder

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"

	"nesso/engine/internal/source"
	"nesso/engine/internal/source/table"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// Done is where finished files go, and SetAside where suspect ones do, in every language.
const (
	Done     = "elaborati"
	SetAside = "sospetti"
)

// Source is a folder of CSV files and workbooks.
type Source struct {
	conn rule.Connection
	fs   FS
}

// New reads the folder conn.Path of this machine.
func New(conn rule.Connection) *Source { return Over(conn, local(conn.Path)) }

// Over reads a folder through files, which may be on a server.
func Over(conn rule.Connection, files FS) *Source { return &Source{conn: conn, fs: files} }

// Waiting implements source.Watchable.
func (s *Source) Waiting(ctx context.Context) ([]source.File, error) {
	if _, err := path.Match(s.conn.Pattern, ""); err != nil {
		return nil, report.Say("source.bad_pattern").With("pattern", s.conn.Pattern)
	}
	if s.conn.Path == "" && !s.conn.Has(rule.ServerPath) {
		return nil, report.Say("source.no_folder") // or the working folder would be read, and its files moved
	}
	files, err := s.list(ctx, ".", func(name string) bool { return Matches(s.conn, name) })
	if errors.Is(err, fs.ErrNotExist) {
		return nil, report.Say("source.folder_missing").With("path", s.conn.Path)
	}
	return files, explain(err, report.Say("source.folder_unreadable").With("path", s.conn.Path))
}

// Untaken implements source.Folder.
func (s *Source) Untaken(ctx context.Context) ([]string, error) {
	entries, err := s.fs.ReadDir(ctx, ".")
	slices.SortFunc(entries, func(a, b fs.FileInfo) int {
		return cmp.Or(b.ModTime().Compare(a.ModTime()), cmp.Compare(a.Name(), b.Name()))
	})
	var names []string
	for _, entry := range entries {
		if name := entry.Name(); entry.Mode().IsRegular() && !isPassedOver(foldName(name)) && !Matches(s.conn, name) {
			names = append(names, name)
		}
	}
	return names, explain(err, report.Say("source.folder_unreadable").With("path", s.conn.Path))
}

func (s *Source) list(ctx context.Context, dir string, matches func(string) bool) ([]source.File, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	entries, err := s.fs.ReadDir(ctx, dir)
	if err != nil {
		return nil, err
	}
	var files []source.File
	for _, entry := range entries {
		if entry.IsDir() || !matches(entry.Name()) {
			continue
		}
		// A listing does not follow links, and on Windows is behind for a file that is being written.
		name := path.Join(dir, entry.Name())
		info, err := s.fs.Stat(ctx, name)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		if err == nil && info.Mode().IsRegular() {
			files = append(files, source.File{Name: name, Size: info.Size(), ModTime: info.ModTime()})
		}
	}
	slices.SortFunc(files, source.File.Compare)
	return files, nil
}

// Fetch implements source.Source. Its parts are source.Finishers and source.BackWriters.
func (s *Source) Fetch(ctx context.Context, req source.Request) (source.Delivery, error) {
	files, changing, err := waitUntilSteady(ctx, req, s.conn.SteadyTime(), s.Waiting, s.InUse)
	if err != nil {
		return source.Delivery{}, err
	}
	var delivery source.Delivery
	for _, file := range files {
		if changing[file.Name] {
			delivery.StillChanging = append(delivery.StillChanging, file.Name)
			continue
		}
		switch copied, err := s.take(ctx, file, req); {
		case errors.Is(err, errChanged):
			delivery.StillChanging = append(delivery.StillChanging, file.Name)
		case err != nil:
			return source.Delivery{}, err
		default:
			delivery.Parts = append(delivery.Parts, &waitingFile{copied, s.fs})
		}
	}
	return delivery, nil
}

// Kept implements source.Archive.
func (s *Source) Kept(ctx context.Context, req source.Request, name string) (source.Part, error) {
	name = path.Join(Done, name)
	info, err := s.fs.Stat(ctx, name)
	if err != nil {
		return nil, unreadable(name, err)
	}
	copied, err := s.take(ctx, source.File{Name: name, Size: info.Size(), ModTime: info.ModTime()}, req)
	if err != nil {
		return nil, unreadable(name, err)
	}
	return copied, nil
}

// Finished implements source.Archive.
func (s *Source) Finished(ctx context.Context) ([]source.File, error) {
	files, err := s.list(ctx, Done, func(name string) bool { return Matches(s.conn, name) || Matches(s.conn, nameBeforeFinish(name)) })
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil // no file has moved yet
	}
	return files, unreadable(Done, err)
}

// Sample implements source.Source. It shows the newest file; when none waits, the last one that was finished.
func (s *Source) Sample(ctx context.Context, rows int) (report.Sample, error) {
	files, err := s.Waiting(ctx)
	if err != nil {
		return report.Sample{}, err
	}
	if len(files) == 0 {
		files, _ = s.Finished(ctx)
	}
	if len(files) == 0 {
		return report.Sample{}, report.Say("source.no_file").With("path", s.conn.Path)
	}
	return s.sample(ctx, files[len(files)-1], rows)
}

func (s *Source) sample(ctx context.Context, file source.File, rows int) (report.Sample, error) {
	content, err := s.fs.Open(ctx, file.Name)
	if err != nil {
		return report.Sample{}, unreadable(file.Name, err)
	}
	defer content.Close()
	sample, err := table.NewReader(content, file.Size, s.conn, nil).Sample(ctx, rows)
	sample.File = path.Base(file.Name)
	return sample, unreadable(file.Name, err)
}

func unreadable(name string, err error) error {
	if err == nil {
		return nil // this is asked for every row, and a message takes time to make
	}
	return explain(err, report.Say("source.file_unreadable").With("file", name))
}

// explain gives a system's error a sentence, unless it has one.
func explain(err error, message report.Message) error {
	if _, explained := errors.AsType[report.Message](err); explained || err == nil || errors.Is(err, context.Canceled) {
		return err
	}
	if file := message.Args["file"]; file != "" && isInUse(err) {
		return source.ErrInUse.With("file", file)
	}
	if errors.Is(err, fs.ErrPermission) {
		return message.Because(report.Say("source.no_permission"))
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	return message.Because(err)
}
