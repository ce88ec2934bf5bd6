package sftp

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/pem"
	"errors"
	"io"
	"os"
	"path"
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/crypto/ssh"

	"nesso/engine/internal/source"
	"nesso/engine/internal/source/sourcetest"
	"nesso/engine/report"
	"nesso/engine/rule"
)

var tonight = time.Date(2026, time.March, 3, 2, 0, 0, 0, time.UTC)

// withFile is a source whose folder has one file.
func withFile(t *testing.T, conn rule.Connection, secret string, content []byte) *Source {
	from := New(conn, secret)
	t.Cleanup(func() { _ = from.Close() })
	files := remote{from.link}
	must(t, files.MkdirAll(t.Context(), "."))
	must(t, files.WriteFile(t.Context(), "clienti.csv", bytes.NewReader(content), 0o640, tonight))
	return from
}

func runSuite(t *testing.T, conn rule.Connection, secret string) {
	sourcetest.Run(t, sourcetest.Kind{
		Serve: func(t *testing.T, table sourcetest.Table) source.Source {
			own := conn
			own.Path = path.Join(conn.Path, rand.Text())
			from := withFile(t, own, secret, table.CSV())
			t.Cleanup(func() {
				must(t, from.link.repeatable(context.WithoutCancel(t.Context()), func(s *session) error { return s.RemoveAll(own.Path) }))
			})
			return from
		},
		Unreachable: func(*testing.T) source.Source {
			missing := conn
			missing.Path = path.Join(conn.Path, "missing")
			return New(missing, secret)
		},
		Secret: secret, Finishes: true, WritesBack: true,
	})
}

func TestSFTPKeepsTheContract(t *testing.T) { runSuite(t, startServer(t).conn, password) }

func TestOpenSSHKeepsTheContract(t *testing.T) {
	conn := rule.Connection{
		Kind: rule.SFTP, Address: os.Getenv("NESSO_TEST_SFTP_ADDRESS"),
		User: os.Getenv("NESSO_TEST_SFTP_USER"), Path: os.Getenv("NESSO_TEST_SFTP_PATH"),
	}
	if conn.Address == "" {
		t.Skip("NESSO_TEST_SFTP_ADDRESS is not set")
	}
	var err error
	conn.HostKey, err = HostKey(t.Context(), conn)
	must(t, err)
	t.Run("by password", func(t *testing.T) {
		secret := os.Getenv("NESSO_TEST_SFTP_PASSWORD")
		if secret == "" {
			t.Skip("NESSO_TEST_SFTP_PASSWORD is not set")
		}
		runSuite(t, conn, secret)
		wantCode(t, connectError(t, conn, "wrong-"+secret), "source.sftp_login")
	})
	t.Run("by key", func(t *testing.T) {
		key, err := os.ReadFile(os.Getenv("NESSO_TEST_SFTP_KEY_FILE"))
		must(t, err)
		runSuite(t, conn, string(key))
	})
}

func connectError(t *testing.T, conn rule.Connection, secret string) error {
	from := New(conn, secret)
	defer from.Close()
	_, err := from.Fetch(t.Context(), source.Request{Scratch: t.TempDir()})
	return err
}

func wantCode(t *testing.T, err error, code string) {
	t.Helper()
	if _, fault := errors.AsType[source.Fault](err); fault || !errors.Is(err, report.Say(code)) {
		t.Errorf("error = %v, want %s", err, code)
	}
}

func TestAServerGetsNoSecretUntilItsKeyIsAccepted(t *testing.T) {
	server := startServer(t)
	fingerprint, err := HostKey(t.Context(), server.conn)
	if err != nil || fingerprint != server.conn.HostKey {
		t.Fatalf("HostKey = %q, %v", fingerprint, err)
	}
	for accepted, code := range map[string]string{"": "source.sftp_key_unknown", "SHA256:another": "source.sftp_key_changed"} {
		conn := server.conn
		conn.HostKey = accepted
		err := connectError(t, conn, password)
		wantCode(t, err, code)
		trust := &report.Remedy{Kind: report.TrustServer, Args: []string{"erp"}}
		if text := err.Error(); !strings.Contains(text, fingerprint) || !reflect.DeepEqual(report.Explain(err).Remedy, trust) {
			t.Errorf("%q does not say what to accept and how", text)
		}
	}
	if n := server.logins.Load(); n > 0 {
		t.Errorf("%d logins were tried", n)
	}
}

func TestLoggingIn(t *testing.T) {
	server := startServer(t)
	withFile(t, server.conn, password, nil)
	plain, err := ssh.MarshalPrivateKey(server.userKey, "")
	must(t, err)
	locked, err := ssh.MarshalPrivateKeyWithPassphrase(server.userKey, "", []byte("two words"))
	must(t, err)
	key, lockedKey := string(pem.EncodeToMemory(plain)), string(pem.EncodeToMemory(locked))

	for _, secret := range []string{key, strings.ReplaceAll(key, "\n", "\r\n"), lockedKey + "two words\n"} {
		must(t, connectError(t, server.conn, secret))
	}
	for secret, code := range map[string]string{
		"":                  "source.sftp_no_secret",
		"not-the-password":  "source.sftp_login",
		key[:len(key)/2]:    "source.sftp_bad_key",
		lockedKey:           "source.sftp_passphrase",
		lockedKey + "other": "source.sftp_passphrase",
	} {
		wantCode(t, connectError(t, server.conn, secret), code)
	}
}

func TestAConnectionLostHalfWayIsAnErrorNotAShorterFile(t *testing.T) {
	server := startServer(t)
	withFile(t, server.conn, password, bytes.Repeat([]byte("C1;a\n"), 200_000))
	server.onSend.Store(new(func(sent int) error {
		if sent > 300_000 {
			return io.ErrClosedPipe
		}
		return nil
	}))
	wantCode(t, connectError(t, server.conn, password), "source.sftp_lost")
}

func TestAServerThatStopsAnsweringIsGivenUp(t *testing.T) {
	server := startServer(t)
	from := withFile(t, server.conn, password, nil)
	server.onSend.Store(new(func(int) error {
		<-t.Context().Done()
		return io.ErrClosedPipe
	}))
	from.link.current.wire.timeout = time.Millisecond
	wantCode(t, from.link.once(t.Context(), func(s *session) error { return s.Remove("x") }), "source.sftp_lost")
}

func TestAFileIsFinishedAfterTheServerHungUpDuringTheRun(t *testing.T) {
	server := startServer(t)
	from := withFile(t, server.conn, password, []byte("a\n1\n"))
	part := sourcetest.OnlyPart(t, from, "a")
	server.dropAll()
	if moved, err := part.(source.Finisher).Finish(t.Context()); !moved || err != nil {
		t.Fatalf("Finish = %t, %v", moved, err)
	}
	info, err := remote{from.link}.Stat(t.Context(), "elaborati/clienti.csv")
	if err != nil || !info.ModTime().Equal(tonight) {
		t.Errorf("Stat = %v, %v", info, err)
	}
}

func TestTheServerSaysWhetherTwoPathsAreOneFolder(t *testing.T) {
	conn := startServer(t).conn
	from := New(conn, password)
	defer func() { must(t, from.Close()) }()
	var home string
	must(t, from.link.repeatable(t.Context(), func(s *session) (err error) {
		home, err = s.Getwd()
		return err
	}))
	for spelling, want := range map[string]bool{"~/out/": true, path.Join(home, "out"): true, "out/elaborati": false, "/out": false} {
		other := conn
		other.Path = spelling
		if same, err := from.SameFolder(t.Context(), other); err != nil || same != want {
			t.Errorf("%s: %v, %v", spelling, same, err)
		}
	}
}
