package sftp

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"errors"
	"strings"
	"testing"

	"golang.org/x/crypto/ssh"

	"nesso/engine/report"
)

func TestTheFingerprintOfAnyOfAServersKeysIsTaken(t *testing.T) {
	curve, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	must(t, err)
	primes, err := rsa.GenerateKey(rand.Reader, 2048)
	must(t, err)
	second, err := ssh.NewSignerFromKey(curve)
	must(t, err)
	third, err := ssh.NewSignerFromKey(primes)
	must(t, err)
	s := startServer(t, second, third)
	ed25519 := s.conn.HostKey
	if shown, err := HostKey(t.Context(), s.conn); shown != ed25519 {
		t.Errorf("shown %s, %v; want the Ed25519 key, as ssh shows", shown, err)
	}
	s.conn.HostKey = "SHA256:another"
	_, err = logIn(t.Context(), s.conn, password)
	if !errors.Is(err, report.Say("source.sftp_key_changed")) || !strings.Contains(err.Error(), ed25519) || s.logins.Load() > 0 {
		t.Errorf("%d logins, and %v", s.logins.Load(), err)
	}
	for _, s.conn.HostKey = range []string{ed25519, ssh.FingerprintSHA256(second.PublicKey()), ssh.FingerprintSHA256(third.PublicKey())} {
		session, err := logIn(t.Context(), s.conn, password)
		must(t, err)
		_ = session.wire.Close()
	}
}
