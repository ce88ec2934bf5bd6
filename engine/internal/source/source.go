// Package source says what the engine needs from anything that yields rows. Each kind is a package below it.
package source

import (
	"cmp"
	"context"
	"iter"
	"time"

	"nesso/engine/report"
)

// Source is one connection, seen from an inbound integration.
type Source interface {
	// Fetch takes what is waiting and changes nothing. A place that cannot be reached is an error, never
	// an empty delivery. Errors are report.Messages and hold no secret.
	Fetch(ctx context.Context, req Request) (Delivery, error)
	// Sample shows the columns and up to rows first rows, with no mapping to go by.
	Sample(ctx context.Context, rows int) (report.Sample, error)
}

// Watchable is a source whose input waits as files.
type Watchable interface {
	// Waiting lists the matching files, steady or not, oldest first, without reading them.
	Waiting(ctx context.Context) ([]File, error)
}

// Folder is a source that takes only some of the files in its place.
type Folder interface {
	// Untaken names the others, newest first, except for lock files and the like.
	Untaken(ctx context.Context) ([]string, error)
	// InUse names those of the files that another program has open, where the system tells. Asking shuts that
	// program out for an instant, so it is only for files that have stopped growing.
	InUse(names []string) []string
}

// ErrInUse means that a file cannot be read, moved or written back until another program closes it.
var ErrInUse = report.Say("source.in_use")

// Archive is a source that keeps the files that it has finished.
type Archive interface {
	// Kept reads one again, by its Info.KeptAs. The part is neither moved nor written back.
	Kept(ctx context.Context, req Request, name string) (Part, error)
	// Finished lists the kept files that the connection would match, oldest first.
	Finished(ctx context.Context) ([]File, error)
}

// File is a waiting file as its folder lists it.
type File struct {
	Name    string
	Size    int64
	ModTime time.Time
}

// Compare gives the order in which files are run: oldest first, and then by name.
func (f File) Compare(other File) int {
	return cmp.Or(f.ModTime.Compare(other.ModTime), cmp.Compare(f.Name, other.Name))
}

// Request says how to fetch.
type Request struct {
	// Columns are the columns that the integration reads, as it spells them, each once.
	Columns []string
	// Scratch is a private folder for copies. The engine removes it after the run.
	Scratch string
	// Cursor is the Cursor of the last delivery that was run to its end.
	Cursor string
	// Sleep waits for a file to become steady, which is to stop growing. When nil, files are taken as they are.
	Sleep func(context.Context, time.Duration) error
	// MayKeep has a Fleeting part copy its rows as they are read.
	MayKeep bool
	// Now is the engine's clock.
	Now func() time.Time
}

// Delivery is what one run reads.
type Delivery struct {
	// Parts come oldest first. None means that nothing is waiting.
	Parts []Part
	// StillChanging names the files that were left because they are still growing, or open in another program.
	StillChanging []string
}

// Part is one file, one result of a SELECT or one webhook body.
type Part interface {
	Info() Info
	// Rows is ranged over once. It skips blank rows, and may reuse a Row's slices for the next.
	// An error is the last thing yielded: a Fault rejects this part whole, any other fails the run.
	Rows(ctx context.Context) iter.Seq2[Row, error]
}

// Info describes a part. Header, Partial and Cursor are final only once Rows has ended.
type Info struct {
	// Name is the file's name, or the connection's id.
	Name    string
	ModTime time.Time
	// Digest changes when the content does. It is empty where that cannot be known without reading.
	Digest string
	// Header names the cells of Row.All. It is set by the time the first row is yielded.
	Header []string
	// Partial is true when absence means nothing: a cursor read, a webhook, a corrected reject export.
	Partial bool
	// WentThrough is true for a stored row that was written before, all but its rejected cells.
	WentThrough bool
	// Cursor is where the next read starts if this one is run to its end.
	Cursor string
	// OpenEnded is true for a text file with no line break at its end, which may have been cut there.
	OpenEnded bool
	// KeptAs is the file's name in elaborati, once it has been finished.
	KeptAs string
	// Notes tell of what the part has besides its rows. Each is given the part's name as "file".
	Notes []report.Message
}

// Finisher is a part that leaves its place when a run is done with it.
type Finisher interface {
	// Unchanged says whether the original is still what was read.
	Unchanged(ctx context.Context) (bool, error)
	// Finish moves the original to elaborati, never over another file, if it is unchanged.
	Finish(ctx context.Context) (moved bool, err error)
}

// Outsider is a part that a person named from elsewhere, so that no later Fetch would find it.
type Outsider interface {
	// KeepAt leaves a copy of what was read at a path of this machine, whole or not at all.
	KeepAt(ctx context.Context, path string) error
}

// Removable is a part that can be taken out of the way without being run.
type Removable interface {
	// SetAside does so if the original is unchanged, and says what became of it.
	SetAside(ctx context.Context) (report.Message, error)
}

// Fleeting is a part whose rows may differ when it is fetched again. With Request.MayKeep, it has a digest once Rows has ended.
type Fleeting interface {
	// Keep moves the copy of the rows that were read to a path on the same disk as Request.Scratch.
	Keep(path string) error
	// Kept gives a part that reads such a copy instead.
	Kept(path, digest string) Part
}

// BackWriter is a part that can take Espo's values back.
type BackWriter interface {
	// WriteBack changes the given cells and nothing else, all or none, before Finish and at most once.
	// It fails if one of them has changed since it was read. identity names the columns that Edit.Identity
	// holds the cells of.
	WriteBack(ctx context.Context, identity []string, edits []Edit) error
}

// Edit is one cell to write back.
type Edit struct {
	Line     int
	Identity []Cell
	Column   string
	// Was is the cell as it was read.
	Was, Value Cell
}

// Row is one row that is not blank.
type Row struct {
	// Line is where the row starts, as an editor or a spreadsheet counts.
	Line int
	// Cells follow Request.Columns.
	Cells []Cell
	// All is the whole row as text, for the reject export.
	All []string
	// Flaw is set when the row has too many or too few cells. Cells is then a guess.
	Flaw *report.Message
	Role Role
}

// Role says what a row of a file looks like.
type Role uint8

// The roles. A person may know better of any but Filler.
const (
	Record     Role = iota
	Filler          // a ruler, a row count, a page's heading: surely no data
	Heading         // mostly names of columns
	Totals          // a label with sums
	LastTotals      // the same, at the end of a file of which the connection drops no rows
)

// Kind says what a source knew about a cell beyond its text.
type Kind uint8

// The kinds of cell, with the form of Cell.Exact.
const (
	Text     Kind = iota // Exact is empty; Text is read by the integration's locale
	Number               // -1234.5
	Date                 // 2006-01-02
	WallTime             // 2006-01-02 15:04:05 in the source's time zone
	Instant              // RFC 3339
	Bool                 // true or false
	Absent               // left out by a webhook or by a person, so its field is left alone
	Recalled             // the first cell of a row that Nesso made from its history; see convert.Recalled
)

// Cell is one value. NULL is the zero Cell.
type Cell struct {
	// Text is what a person sees, and what a text field or an identity gets: 00184 for a number so formatted.
	Text  string
	Exact string
	Kind  Kind
	// Earlier is the text that the first release read, where it differs. A key may be stored under it.
	Earlier string `json:",omitempty"`
}

// WithoutZone gives what is left of an instant where only the clock time that it is written with can be kept.
func (c Cell) WithoutZone() Cell {
	if t, err := time.Parse(time.RFC3339, c.Exact); err == nil && c.Kind == Instant {
		c.Exact, c.Kind = t.Format(time.DateTime), WallTime
	}
	return c
}

// EarlierBlank is the Earlier of a cell that the first release read as empty.
const EarlierBlank = " "

// Fault rejects a part whole.
type Fault struct {
	Line    int
	Message report.Message
}

func (f Fault) Error() string { return f.Message.Error() }

// Unwrap lets report.Explain find the sentence.
func (f Fault) Unwrap() error { return f.Message }
