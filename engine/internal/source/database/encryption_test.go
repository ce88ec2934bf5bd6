package database

import (
	"bytes"
	"crypto/rand"
	"crypto/rsa"
	"crypto/tls"
	"crypto/x509"
	bytesof "encoding/binary"
	"errors"
	"io"
	"math/big"
	"net"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"nesso/engine/report"
	"nesso/engine/rule"
)

// selfMade is a certificate such as SQL Server makes for itself. Go would not sign a negative serial number.
var selfMade = sync.OnceValue(func() tls.Certificate {
	key, _ := rsa.GenerateKey(rand.Reader, 2048)
	template := &x509.Certificate{SerialNumber: big.NewInt(0x71727374)}
	der, _ := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	return tls.Certificate{Certificate: [][]byte{bytes.Replace(der, []byte("\x02\x04qrst"), []byte("\x02\x04\xf1rst"), 1)}, PrivateKey: key}
})

// preludes take a client to where its TLS handshake begins.
var preludes = map[string]func(net.Conn) net.Conn{
	"postgres": func(c net.Conn) net.Conn {
		_, _ = io.CopyN(io.Discard, c, 8)
		_, _ = c.Write([]byte("S"))
		return c
	},
	"mysql": func(c net.Conn) net.Conn {
		const greeting = "\x0a5.7.44\x00\x01\x00\x00\x0012345678\x00\xff\xff\x08\x02\x00\xff\xc1\x15\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00123456789012\x00mysql_native_password\x00"
		_, _ = c.Write(append([]byte{byte(len(greeting)), 0, 0, 0}, greeting...))
		_, _ = io.CopyN(io.Discard, c, 36)
		return c
	},
	"sqlserver": func(c net.Conn) net.Conn {
		packets := &tdsPackets{Conn: c, kind: 4}
		_, _ = packets.Read(make([]byte, 4096))
		_, _ = packets.Write([]byte{1, 0, 6, 0, 1, 0xff, 1}) // encryption is on
		packets.kind = 0x12
		return packets
	},
}

// tdsPackets is how SQL Server frames what it says until the handshake is over.
type tdsPackets struct {
	net.Conn
	kind byte
	left int
}

func (p *tdsPackets) Read(into []byte) (int, error) {
	for header := make([]byte, 8); p.left == 0; p.left = int(bytesof.BigEndian.Uint16(header[2:])) - len(header) {
		if _, err := io.ReadFull(p.Conn, header); err != nil {
			return 0, err
		}
	}
	n, err := io.ReadFull(p.Conn, into[:min(len(into), p.left)])
	p.left -= n
	return n, err
}

func (p *tdsPackets) Write(data []byte) (int, error) {
	header := append(bytesof.BigEndian.AppendUint16([]byte{p.kind, 1}, uint16(len(data)+8)), 0, 0, 1, 0)
	_, err := p.Conn.Write(append(header, data...))
	return len(data), err
}

// shakeHands logs in to a stand-in that has only RSA key exchange, and hangs up after the handshake.
func shakeHands(t *testing.T, driver, options string, version uint16) (agreed bool, err error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	config := &tls.Config{
		Certificates: []tls.Certificate{selfMade()}, MinVersion: version, MaxVersion: version, CipherSuites: []uint16{tls.TLS_RSA_WITH_AES_256_CBC_SHA},
	}
	var shaken atomic.Bool
	var serving sync.WaitGroup
	serving.Go(func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			if tls.Server(preludes[driver](client), config).Handshake() == nil {
				shaken.Store(true)
			}
			client.Close()
		}
	})
	s := &server{T: t, conn: rule.Connection{Driver: driver, Address: listener.Addr().String() + "/gest" + options, User: "reader", Query: "SELECT 1"}}
	err = s.try("").err
	listener.Close()
	serving.Wait()
	return shaken.Load(), err
}

func TestServersAsTheyAreFoundAgreeOnTLSOrAreToldWhy(t *testing.T) {
	verifying := map[string]string{"postgres": "?sslmode=verify-full", "mysql": "?tls=true", "sqlserver": "?encrypt=true"}
	for driver := range preludes {
		t.Run(driver, func(t *testing.T) {
			if agreed, err := shakeHands(t, driver, "", tls.VersionTLS12); !agreed {
				t.Errorf("with TLS 1.2: %v", err)
			}
			if agreed, err := shakeHands(t, driver, "", tls.VersionTLS10); agreed || !errors.Is(err, report.Say("database.old_tls")) {
				t.Errorf("with TLS 1.0: %v", err)
			}
			if agreed, err := shakeHands(t, driver, "?tlsmin=1.0", tls.VersionTLS10); !agreed {
				t.Errorf("with the option: %v", err)
			}
			if agreed, err := shakeHands(t, driver, verifying[driver], tls.VersionTLS12); agreed || !errors.Is(err, report.Say("database.certificate")) {
				t.Errorf("verifying: %v", err)
			}
		})
	}
}

func TestPostgresIsNotTriedInClearTextAfterAFailedHandshake(t *testing.T) {
	after := noClearTextAfterTLS()
	near, far := net.Pipe()
	if _, err := after(t.Context(), nil, near); err != nil {
		t.Fatalf("a server with no TLS: %v", err)
	}
	far.Close()
	_, _ = after(t.Context(), nil, tls.Client(near, &tls.Config{ServerName: "erp"}))
	if _, err := after(t.Context(), nil, near); err == nil {
		t.Error("clear text was let through")
	}
}

func TestAServerWithNoTLSIsToldOfUntilThatIsMeant(t *testing.T) {
	for _, driver := range []string{"postgres", "mysql"} {
		t.Run(driver, func(t *testing.T) {
			s := newServer(t, driver)
			s.table("n INTEGER", "1")
			notes, option := s.read("", "n").part.Info().Notes, dialects[driver].clearText
			if len(notes) != 1 || !strings.Contains(notes[0].Error(), "clear text. Have it turned on, or add ?"+option) {
				t.Errorf("notes: %v", notes)
			}
			s.conn.Address += "?" + option
			if notes := s.read("", "n").part.Info().Notes; len(notes) > 0 {
				t.Errorf("notes: %v", notes)
			}
		})
	}
}
