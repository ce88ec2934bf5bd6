package database

import (
	"os"
	"os/exec"
	"runtime"
	"testing"

	"nesso/engine/internal/source"
)

// inRome says whether this computer's zone is Rome's. If not, it runs the test again in a process where it is.
func inRome(t *testing.T) bool {
	const rome = "Europe/Rome"
	if runtime.GOOS == "windows" {
		t.Skip("Windows takes no zone from TZ")
	}
	if os.Getenv("TZ") == rome {
		return true
	}
	again := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	again.Env = append(os.Environ(), "TZ="+rome)
	if said, err := again.CombinedOutput(); err != nil {
		t.Errorf("%v: %s", err, said)
	}
	return false
}

func TestFirebirdKeepsATimeThatThisComputersClockSkips(t *testing.T) {
	s := newServer(t, "firebird")
	if !inRome(t) {
		return
	}
	s.table("id INTEGER, seen TIMESTAMP", "1, '2026-03-29 02:30:00'", "2, '2026-03-29 03:30:00'")
	skipped := same(source.WallTime, "2026-03-29 02:30:00")
	skipped.Earlier = "2026-03-29 03:30:00"
	if rows := s.read("", "seen").rows; rows[0][0] != skipped || rows[1][0] != same(source.WallTime, "2026-03-29 03:30:00") {
		t.Errorf("got %+v", rows)
	}
}

func TestAColumnWithNoZoneIsWrittenBackWithTheClockTime(t *testing.T) {
	onEveryDatabase(t, func(s *server) {
		s.table("codice VARCHAR(9), visto "+wholeSeconds(s), "'C1', NULL")
		s.must(s.writeBack(s.read("", "codice"), byCode, edit("C1", "visto", typed(source.Instant, "01/07/2026 14:34:00", "2026-07-01T14:34:00+02:00"))))
		s.wantRows(s.read("", "visto"), "2026-07-01 14:34:00")
	})
}
