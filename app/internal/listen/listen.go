// Package listen takes the calls of webhooks and inboxes over HTTP.
package listen

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"os"
	"time"

	"nesso/engine"
	"nesso/engine/report"
	"nesso/engine/rule"
)

const (
	headerTime  = 10 * time.Second
	idleTime    = time.Minute
	maxHeader   = 32 << 10
	closingTime = 5 * time.Second
)

// Options are the listener's surroundings. All are required.
type Options struct {
	Receive func(context.Context, engine.Call) (integration string, err error)
	// Accepted is called once a connection's call is on disk.
	Accepted func(connection string)
	Language func(context.Context) report.Language
	Log      *slog.Logger
	Listen   func(ctx context.Context, network, address string) (net.Listener, error)
}

// Listener holds a port for as long as it is wanted. Its methods must not be called from two goroutines at once.
type Listener struct {
	options Options
	handler http.Handler

	wanted string
	status Status
	server *http.Server
	ended  chan struct{}
}

// Status is where the listener is bound or, with a Problem, why it is not.
type Status struct {
	Address string          `json:"address,omitempty"`
	Problem *report.Message `json:"problem,omitempty"`
}

// New holds no port until Keep.
func New(options Options) *Listener {
	return &Listener{options: options, handler: newHandler(options)}
}

// Keep listens at an address, or nowhere when it is empty. After a problem, the next call tries again.
func (l *Listener) Keep(ctx context.Context, address string) Status {
	if address != l.wanted {
		l.Close()
		l.wanted = address
	}
	select {
	case <-l.ended:
		l.Close()
	default:
	}
	if address != "" && l.server == nil {
		l.open(ctx)
	}
	return l.status
}

func (l *Listener) open(ctx context.Context) {
	port, err := l.options.Listen(ctx, "tcp", l.wanted)
	if err != nil {
		if l.status.Problem == nil {
			l.options.Log.Error("cannot listen for calls", "address", l.wanted, "error", err)
		}
		if failure, ok := errors.AsType[*os.SyscallError](err); ok {
			err = failure.Err
		}
		l.status = Status{Problem: new(report.Say("serve.cannot_listen").With("address", l.wanted).Because(err))}
		return
	}
	server, ended := &http.Server{
		Handler: l.handler, ReadHeaderTimeout: headerTime, IdleTimeout: idleTime, MaxHeaderBytes: maxHeader,
		ErrorLog: slog.NewLogLogger(l.options.Log.Handler(), slog.LevelWarn),
	}, make(chan struct{})
	go func() {
		defer close(ended)
		_ = server.Serve(port) // Keep opens the port again
	}()
	l.server, l.ended, l.status = server, ended, Status{Address: port.Addr().String()}
	l.options.Log.Info("listening for calls", "address", l.status.Address)
}

// Close gives the calls under way a moment to finish. Those that are cut get no 202, and are not kept.
func (l *Listener) Close() {
	if l.server != nil {
		ctx, cancel := context.WithTimeout(context.Background(), closingTime)
		defer cancel()
		if l.server.Shutdown(ctx) != nil {
			_ = l.server.Close()
		}
		<-l.ended
		l.options.Log.Info("no longer listening for calls")
	}
	l.server, l.ended, l.status = nil, nil, Status{}
}

// CallAddress is the URL of a connection on a listener's address. Where that stands for every interface,
// callers get this computer's name.
func CallAddress(address string, c rule.Connection) (string, error) {
	if !c.Kind.Can(rule.ReceivesCalls) {
		return "", report.Say("serve.not_called").With("id", c.ID)
	}
	host, port, err := net.SplitHostPort(address)
	if err == nil && (host == "" || net.ParseIP(host).IsUnspecified()) {
		host, err = os.Hostname()
	}
	if err != nil {
		return "", err
	}
	call := url.URL{Scheme: "http", Host: net.JoinHostPort(host, port), Path: "/" + string(c.Kind) + "/" + c.ID}
	return call.String(), nil
}
