// Package database reads the rows of a saved SELECT, and writes Espo's values back to a table.
//
// Only a lone SELECT is sent, in a transaction that is always rolled back. The transaction is also read-only,
// except on SQL Server, which has no such thing: there the check of the statement and the rollback are all.
package database

import (
	"context"
	"crypto/x509"
	"database/sql"
	"slices"
	"time"

	"nesso/engine/internal/source"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// connectTimeout is how long a server may take to let Nesso in, however long its SELECT may take.
const connectTimeout = 30 * time.Second

// Source is a database connection. It serves one goroutine at a time.
type Source struct {
	conn       rule.Connection
	password   string
	dialect    *dialect
	encryption encryption

	// reader and query are set by the first read.
	reader *sql.DB
	query  statement
}

// New contacts nothing: a wrong setting is an error of Fetch and Sample. roots are the authorities to trust,
// or nil for the system's.
func New(conn rule.Connection, password string, roots *x509.CertPool) *Source {
	return &Source{conn: conn, password: password, dialect: dialects[conn.Driver], encryption: encryption{roots: roots}}
}

// Fetch logs in and gives one part, whose Rows runs the SELECT. The part is a source.BackWriter.
func (s *Source) Fetch(ctx context.Context, req source.Request) (source.Delivery, error) {
	if err := s.open(ctx); err != nil {
		return source.Delivery{}, err
	}
	p := &part{from: s, request: req, info: source.Info{Name: s.conn.ID, Notes: s.notes()}}
	if s.conn.Cursor != "" {
		now := time.Now
		if req.Now != nil {
			now = req.Now
		}
		p.cursor = resumeCursor(s.conn, req.Cursor, now())
		p.info.Partial = true
	}
	return source.Delivery{Parts: []source.Part{p}}, nil
}

// Sample shows the SELECT's columns and its first rows, whatever the cursor.
func (s *Source) Sample(ctx context.Context, rows int) (report.Sample, error) {
	if err := s.open(ctx); err != nil {
		return report.Sample{}, err
	}
	p := &part{from: s, sampled: true}
	sample := report.Sample{Rows: [][]string{}, Notes: s.notes()}
	for row, err := range p.Rows(ctx) {
		if err != nil {
			return report.Sample{}, err
		}
		if len(sample.Rows) >= rows {
			break
		}
		cells := slices.Clone(row.Cells)
		for i := range cells {
			cells[i].Text = row.All[i]
		}
		source.AddToSample(&sample, cells)
	}
	sample.Columns = p.info.Header
	return sample, nil
}

func (s *Source) notes() []report.Message {
	if !s.encryption.lacking() {
		return nil
	}
	return []report.Message{report.Say("database.clear_text").With("option", s.dialect.clearText)}
}

// Close lets go of the server or the file.
func (s *Source) Close() error {
	if s.reader == nil {
		return nil
	}
	reader := s.reader
	s.reader = nil
	return reader.Close()
}

// open logs in afresh each time, so that a server that has gone since the last read is noticed at once.
func (s *Source) open(ctx context.Context) (err error) {
	if s.dialect == nil {
		return report.Say("database.unknown_driver").With("driver", s.conn.Driver)
	}
	if s.query, err = parseStatement(s.conn.Query, s.dialect); err != nil {
		return err
	}
	_ = s.Close()
	s.reader, err = s.connect(ctx, forReading)
	return err
}

func (s *Source) connect(ctx context.Context, purpose access) (*sql.DB, error) {
	db, err := s.dialect.open(login{s.conn.Address, s.conn.User, s.password, purpose, &s.encryption})
	if err != nil {
		return nil, s.explainSettings(err)
	}
	attempt, cancel := context.WithTimeout(ctx, min(connectTimeout, s.conn.Timeout()))
	defer cancel()
	if err := db.PingContext(attempt); err != nil {
		db.Close()
		return nil, s.explainLogin(ctx, err)
	}
	return db, nil
}
