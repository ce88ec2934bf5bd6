package sftp

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"net"
	"sync"
	"time"

	"github.com/pkg/sftp"

	"nesso/engine/report"
	"nesso/engine/rule"
)

// defaultTimeout is for connecting, and then for each request or megabyte.
const defaultTimeout = 30 * time.Second

var errLost = report.Say("source.sftp_lost")

// link keeps at most one session with the server.
type link struct {
	conn   rule.Connection
	secret string

	mu      sync.Mutex
	current *session
}

type session struct {
	*sftp.Client
	wire *wire
}

// wire is the network connection. Cutting it is the only way to end a request that gets no answer.
type wire struct {
	net.Conn
	address string
	timeout time.Duration
}

func timeout(conn rule.Connection) time.Duration {
	if conn.TimeoutSeconds > 0 {
		return conn.Timeout()
	}
	return defaultTimeout
}

// during runs a step, and cuts the wire if it takes too long or ctx ends.
func (w *wire) during(ctx context.Context, step func() error) (cut bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, w.timeout)
	defer cancel()
	stopTimer := context.AfterFunc(ctx, func() { _ = w.Close() })
	err = step()
	return !stopTimer(), err
}

// watch runs one request, and tells the server's refusals from the loss of the connection.
func (s *session) watch(ctx context.Context, request func() error) error {
	cut, err := s.wire.during(ctx, request)
	_, explained := errors.AsType[report.Message](err)
	status, refused := errors.AsType[*sftp.StatusError](err)
	switch {
	case err == nil || explained || errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission):
		return err
	case ctx.Err() != nil:
		return ctx.Err()
	case refused:
		return &fs.PathError{Op: "sftp", Err: status}
	case !cut && s.answers(ctx):
		return err // among them the end of a file, which looks just like the end of the connection
	}
	_ = s.wire.Close()
	return errLost.With("address", s.wire.address)
}

func (s *session) answers(ctx context.Context) bool {
	_, err := s.wire.during(ctx, func() error {
		_, err := s.Getwd()
		return err
	})
	return err == nil
}

// once makes a request that must not be made twice.
func (l *link) once(ctx context.Context, request func(*session) error) error {
	s, err := l.session(ctx)
	if err != nil {
		return err
	}
	err = s.watch(ctx, func() error { return request(s) })
	if errors.Is(err, errLost) || ctx.Err() != nil {
		l.hangUp()
	}
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	return err
}

// repeatable makes a request, and makes it again if the server has hung up, as it may during a long run.
func (l *link) repeatable(ctx context.Context, request func(*session) error) error {
	l.mu.Lock()
	wasIdle := l.current != nil
	l.mu.Unlock()
	err := l.once(ctx, request)
	if wasIdle && errors.Is(err, errLost) {
		return l.once(ctx, request)
	}
	return err
}

func (l *link) session(ctx context.Context) (s *session, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.current == nil {
		l.current, err = logIn(ctx, l.conn, l.secret)
	}
	return l.current, err
}

func (l *link) hangUp() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.current != nil {
		_ = l.current.wire.Close() // first, or closing would wait for a server that no longer answers
		_ = l.current.Close()
		l.current = nil
	}
}
