package sftp

import (
	"bytes"
	"crypto/ed25519"
	"errors"
	"net"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/pkg/sftp"
	"golang.org/x/crypto/ssh"

	"nesso/engine/rule"
)

const password = "pw-of-the-test"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newKey(t *testing.T) (ed25519.PrivateKey, ssh.Signer) {
	_, key, err := ed25519.GenerateKey(nil)
	must(t, err)
	signer, err := ssh.NewSignerFromKey(key)
	must(t, err)
	return key, signer
}

// server is an SSH server in this process, over a temporary folder.
type server struct {
	conn    rule.Connection
	userKey ed25519.PrivateKey
	logins  atomic.Int32
	// onSend, if set, sees how much a connection has sent, and may end it.
	onSend atomic.Pointer[func(sent int) error]

	mu      sync.Mutex
	sockets []net.Conn
}

func startServer(t *testing.T, otherHostKeys ...ssh.Signer) *server {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	_, hostKey := newKey(t)
	userKey, user := newKey(t)
	s := &server{userKey: userKey, conn: rule.Connection{
		ID: "erp", Kind: rule.SFTP, Address: listener.Addr().String(), User: "nesso", Path: "out",
		HostKey: ssh.FingerprintSHA256(hostKey.PublicKey()),
	}}
	config := &ssh.ServerConfig{
		PasswordCallback: func(_ ssh.ConnMetadata, given []byte) (*ssh.Permissions, error) {
			return s.admit(string(given) == password)
		},
		PublicKeyCallback: func(_ ssh.ConnMetadata, key ssh.PublicKey) (*ssh.Permissions, error) {
			return s.admit(bytes.Equal(key.Marshal(), user.PublicKey().Marshal()))
		},
	}
	for _, key := range append(otherHostKeys, hostKey) {
		config.AddHostKey(key)
	}
	home := t.TempDir()
	t.Cleanup(func() {
		_ = listener.Close()
		s.dropAll()
	})
	go func() {
		for socket, err := listener.Accept(); err == nil; socket, err = listener.Accept() {
			s.mu.Lock()
			s.sockets = append(s.sockets, socket)
			s.mu.Unlock()
			go serve(&metered{Conn: socket, server: s}, config, home)
		}
	}()
	return s
}

func (s *server) admit(right bool) (*ssh.Permissions, error) {
	if s.logins.Add(1); !right {
		return nil, errors.New("refused")
	}
	return &ssh.Permissions{}, nil
}

func (s *server) dropAll() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, socket := range s.sockets {
		_ = socket.Close()
	}
}

type metered struct {
	net.Conn
	server *server
	sent   int
}

func (m *metered) Write(p []byte) (int, error) {
	m.sent += len(p)
	if onSend := m.server.onSend.Load(); onSend != nil {
		if err := (*onSend)(m.sent); err != nil {
			return 0, errors.Join(err, m.Close())
		}
	}
	return m.Conn.Write(p)
}

func serve(socket net.Conn, config *ssh.ServerConfig, home string) {
	_, channels, requests, err := ssh.NewServerConn(socket, config)
	if err != nil {
		return
	}
	go ssh.DiscardRequests(requests)
	for offered := range channels {
		channel, requests, err := offered.Accept()
		if err != nil {
			return
		}
		go func() {
			for request := range requests {
				_ = request.Reply(request.Type == "subsystem", nil)
			}
		}()
		if files, err := sftp.NewServer(channel, sftp.WithServerWorkingDirectory(home)); err == nil {
			_ = files.Serve()
		}
	}
}
