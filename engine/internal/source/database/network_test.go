package database

import (
	"errors"
	"fmt"
	"io"
	"math"
	"net"
	"strings"
	"sync/atomic"
	"testing"

	"nesso/engine/report"
	"nesso/engine/rule"
)

// wire stands between a source and its server, and passes on only so many bytes of each connection's answers.
type wire struct {
	allowed atomic.Int64
	// stall leaves the connection open and silent instead of closing it.
	stall atomic.Bool
}

func (s *server) throughWire() *wire {
	host, database, _ := strings.Cut(s.conn.Address, "/")
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	s.must(err)
	s.Cleanup(func() { listener.Close() })
	s.conn.Address = listener.Addr().String() + "/" + database
	w := &wire{}
	w.allowed.Store(math.MaxInt64)
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go w.carry(client, host)
		}
	}()
	return w
}

func (w *wire) carry(client net.Conn, host string) {
	upstream, err := net.Dial("tcp", host)
	if err != nil {
		client.Close()
		return
	}
	go func() {
		_, _ = io.Copy(upstream, client)
		upstream.Close()
		client.Close()
	}()
	if _, err := io.CopyN(client, upstream, w.allowed.Load()); err != nil || !w.stall.Load() {
		client.Close()
	}
}

// manyRows selects a thousand rows of about a hundred bytes.
func (s *server) manyRows() {
	s.table("n INTEGER, nota VARCHAR(100)")
	for i := range 10 {
		s.insert(fmt.Sprintf("%d, '%s'", i, strings.Repeat("x", 100)))
	}
	s.selects("SELECT a.n * 100 + b.n * 10 + c.n AS codice, a.nota FROM $t a, $t b, $t c")
}

func TestConnectionLostHalfWayIsNeverAShortList(t *testing.T) {
	onEveryServer(t, func(s *server) {
		s.manyRows()
		w := s.throughWire()
		if n := len(s.read("", "codice").rows); n != 1000 {
			s.Fatalf("read %d rows", n)
		}
		cuts := int64(3)
		if s.conn.Driver == "firebird" {
			cuts = 130 // every byte of a row: its driver takes a cut at some of them for the end of the list
		}
		for cut := range cuts {
			w.allowed.Store(60_000 + cut)
			r := s.try("", "codice", "nota")
			if !errors.Is(r.err, report.Say("database.connection_lost")) || isFault(r.err) {
				s.Fatalf("cut at %d: %d rows, %v", cut, len(r.rows), r.err)
			}
		}
		s.conn.Cursor = "codice"
		r := s.try("", "codice")
		s.wantProblem(r.err, "database.connection_lost")
		if cursor := r.part.Info().Cursor; cursor != "" {
			s.Errorf("the cursor moved to %s", cursor)
		}
	})
}

func TestServerThatFallsSilentIsLeftAtTheTimeout(t *testing.T) {
	t.Parallel()
	onEveryServer(t, func(s *server) {
		s.Parallel()
		s.manyRows()
		s.conn.TimeoutSeconds = 1
		w := s.throughWire()
		w.stall.Store(true)
		w.allowed.Store(0)
		s.wantProblem(s.try("", "codice").err, "database.silent", "127.0.0.1")
		w.allowed.Store(60_000)
		s.wantProblem(s.try("", "codice").err, "database.timeout")
	})
}

func TestUnreachableServerIsNamed(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			client.Close()
		}
	}()
	host := listener.Addr().String()
	for _, driver := range []string{"postgres", "mysql", "sqlserver", "oracle", "firebird"} {
		t.Run(driver, func(t *testing.T) {
			conn := rule.Connection{Driver: driver, Address: host + "/gest", User: "reader", Query: "SELECT 1"}
			s := &server{T: t, conn: conn, password: "p@ss/wò rd?#%:"}
			s.wantProblem(s.try("").err, "database.unreachable", host)
		})
	}
}
