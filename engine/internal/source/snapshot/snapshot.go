// Package snapshot keeps a source's rows on disk by column, so that a mapping can be tried on all of them
// after each edit without asking the source again, and without reading the columns that it leaves out.
package snapshot

import (
	"context"
	"encoding/binary"
	"io"
	"iter"

	"nesso/engine/internal/source"
)

// A block ends at either limit, which bounds the memory that writing and reading take.
const (
	blockRows  = 2048
	blockBytes = 4 << 20
)

// File is where the cells are kept.
type File interface {
	io.Writer
	io.ReaderAt
}

// Snapshot holds the rows that are records. Once taken, it is safe for concurrent use.
type Snapshot struct {
	Columns []string
	// Flawed counts the rows that were left out because they have too many or too few cells.
	Flawed int

	file   File
	size   int64
	blocks []block
}

// block is some rows, one column after the other.
type block struct {
	lines []int
	// starts has where each column begins in the file, and then where the last one ends.
	starts []int64
}

// Take reads rows, whose cells follow columns, to their end.
func Take(rows iter.Seq2[source.Row, error], columns []string, file File) (*Snapshot, error) {
	s := &Snapshot{Columns: columns, file: file}
	packed, lines, size := make([][]byte, len(columns)), []int(nil), 0
	for row, err := range rows {
		switch {
		case err != nil:
			return nil, err
		case row.Role != source.Record:
			continue
		case row.Flaw != nil:
			s.Flawed++
			continue
		}
		for i, cell := range row.Cells {
			packed[i], size = pack(packed[i], cell), size+len(cell.Text)
		}
		if lines = append(lines, row.Line); len(lines) == blockRows || size >= blockBytes {
			if err := s.write(lines, packed); err != nil {
				return nil, err
			}
			lines, size = nil, 0
		}
	}
	return s, s.write(lines, packed)
}

// write empties packed.
func (s *Snapshot) write(lines []int, packed [][]byte) error {
	b := block{lines: lines, starts: []int64{s.size}}
	for i, column := range packed {
		if _, err := s.file.Write(column); err != nil {
			return err
		}
		s.size += int64(len(column))
		b.starts, packed[i] = append(b.starts, s.size), column[:0]
	}
	s.blocks = append(s.blocks, b)
	return nil
}

// Rows gives the cells of some columns, and reuses them for the next row. A column that it lacks is empty.
func (s *Snapshot) Rows(ctx context.Context, columns []string) iter.Seq2[source.Row, error] {
	return func(yield func(source.Row, error) bool) {
		places := make([]int, len(columns))
		for i, name := range columns {
			places[i] = source.FindColumn(s.Columns, name)
		}
		cells := make([]source.Cell, len(columns))
		for _, b := range s.blocks {
			packed, err := s.read(ctx, b, places)
			if err != nil {
				yield(source.Row{}, err)
				return
			}
			for _, line := range b.lines {
				for i := range cells {
					cells[i], packed[i] = unpack(packed[i])
				}
				if !yield(source.Row{Line: line, Cells: cells}, nil) {
					return
				}
			}
		}
	}
}

// read gives strings, so that a cell's text is a slice of its block and not a copy.
func (s *Snapshot) read(ctx context.Context, b block, places []int) ([]string, error) {
	packed := make([]string, len(places))
	for i, at := range places {
		if at < 0 {
			continue
		}
		column := make([]byte, b.starts[at+1]-b.starts[at])
		if _, err := s.file.ReadAt(column, b.starts[at]); err != nil {
			return nil, err
		}
		packed[i] = string(column)
	}
	return packed, ctx.Err()
}

func pack(to []byte, cell source.Cell) []byte {
	to = append(to, byte(cell.Kind))
	for _, text := range [...]string{cell.Text, cell.Exact, cell.Earlier} {
		to = append(binary.AppendUvarint(to, uint64(len(text))), text...)
	}
	return to
}

func unpack(packed string) (cell source.Cell, rest string) {
	if packed == "" {
		return cell, ""
	}
	cell.Kind = source.Kind(packed[0])
	cell.Text, rest = unpackText(packed[1:])
	cell.Exact, rest = unpackText(rest)
	cell.Earlier, rest = unpackText(rest)
	return cell, rest
}

func unpackText(packed string) (text, rest string) {
	length, size := binary.Uvarint([]byte(packed[:min(len(packed), binary.MaxVarintLen32)]))
	end := size + int(length)
	return packed[size:end], packed[end:]
}
