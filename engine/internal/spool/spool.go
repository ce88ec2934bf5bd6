// Package spool keeps a long list on disk, so that memory does not grow with a file's rows.
package spool

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"os"
	"slices"
)

const bufferSize = 1 << 16

// Codec turns items into bytes and back.
type Codec[T any] interface {
	// Encode appends to data.
	Encode(data []byte, item T) ([]byte, error)
	// Decode keeps nothing of data.
	Decode(data []byte) (T, error)
}

// JSON is the codec for any plain type.
type JSON[T any] struct{}

func (JSON[T]) Encode(data []byte, item T) ([]byte, error) {
	text := bytes.NewBuffer(data)
	err := json.NewEncoder(text).Encode(&item)
	return text.Bytes(), err
}

func (JSON[T]) Decode(data []byte) (item T, err error) {
	err = json.Unmarshal(data, &item)
	return item, err
}

// List is an append-only list in a private temporary file. It is not safe for concurrent use.
type List[T any] struct {
	codec  Codec[T]
	file   *os.File
	writer *bufio.Writer
	// ends[i] is where item i stops.
	ends []int64
	// room is where each item is read before it is decoded.
	room []byte
}

// New starts an empty list in dir. Whoever removes dir removes the list.
func New[T any](dir string, codec Codec[T]) (*List[T], error) {
	file, err := os.CreateTemp(dir, "list-*")
	if err != nil {
		return nil, fmt.Errorf("create spool: %w", err)
	}
	return &List[T]{codec: codec, file: file, writer: bufio.NewWriterSize(file, bufferSize)}, nil
}

func (l *List[T]) start(i int) int64 {
	if i == 0 {
		return 0
	}
	return l.ends[i-1]
}

// Add appends an item and gives its index.
func (l *List[T]) Add(item T) (int, error) {
	data, err := l.codec.Encode(l.writer.AvailableBuffer(), item)
	if err == nil {
		_, err = l.writer.Write(data)
	}
	if err != nil {
		return 0, fmt.Errorf("write spool: %w", err)
	}
	l.ends = append(l.ends, l.start(len(l.ends))+int64(len(data)))
	return len(l.ends) - 1, nil
}

// At reads one item back.
func (l *List[T]) At(i int) (T, error) {
	return l.read(l.from(i), i)
}

// All reads the items that keep picks, in order. An error ends the sequence.
func (l *List[T]) All(keep func(i int) bool) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		reader := bufio.NewReaderSize(nil, bufferSize)
		next := -1
		for i := range l.ends {
			if !keep(i) {
				continue
			}
			if i != next {
				reader.Reset(l.from(i))
			}
			next = i + 1
			item, err := l.read(reader, i)
			if !yield(item, err) || err != nil {
				return
			}
		}
	}
}

func (l *List[T]) from(i int) io.Reader {
	return io.NewSectionReader(l.file, l.start(i), l.start(len(l.ends))-l.start(i))
}

func (l *List[T]) read(from io.Reader, i int) (item T, err error) {
	size := int(l.ends[i] - l.start(i))
	l.room = slices.Grow(l.room[:0], size)
	data := l.room[:size]
	if err = l.writer.Flush(); err == nil {
		_, err = io.ReadFull(from, data)
	}
	if err == nil {
		item, err = l.codec.Decode(data)
	}
	if err != nil {
		return item, fmt.Errorf("read spool: %w", err)
	}
	return item, nil
}

// Close releases the file.
func (l *List[T]) Close() error { return l.file.Close() }
