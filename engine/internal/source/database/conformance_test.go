package database

import (
	"strings"
	"testing"

	"nesso/engine/internal/source"
	"nesso/engine/internal/source/sourcetest"
)

func TestBehavesLikeEverySource(t *testing.T) {
	onEveryDatabase(t, func(s *server) {
		sourcetest.Run(s.T, sourcetest.Kind{
			Serve: func(t *testing.T, table sourcetest.Table) source.Source {
				own := newServer(t, s.conn.Driver)
				own.load(table)
				return own.source()
			},
			Unreachable: func(*testing.T) source.Source {
				conn := s.conn
				conn.Address += "_absent"
				return New(conn, s.password, nil)
			},
			Secret:     s.password,
			WritesBack: true,
		})
	})
}

func (s *server) load(table sourcetest.Table) {
	s.table(strings.Join(table.Header, " VARCHAR(200), ") + " VARCHAR(200)")
	tx, err := s.admin.Begin()
	s.must(err)
	defer tx.Rollback()
	for _, row := range table.Rows {
		args := parameters{dialect: dialects[s.conn.Driver]}
		var marks []string
		for _, cell := range row {
			marks = append(marks, args.stored(text(cell), column{}))
		}
		_, err := tx.Exec(s.sql("INSERT INTO $t VALUES (")+strings.Join(marks, ", ")+")", args.values...)
		s.must(err)
	}
	s.must(tx.Commit())
}
