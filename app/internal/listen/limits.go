package listen

import (
	"context"
	"errors"
	"io"
	"net/http"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"nesso/engine"
)

// The limits on size are the engine's.
const (
	callsPerSecond = 50
	callsBurst     = 200
	callsAtOnce    = 8
	// turnTime is how long a call waits for one of the callsAtOnce places.
	turnTime = 5 * time.Second

	strangersPerSecond = 1
	strangersBurst     = 20

	// A body may pause for silenceTime, and take bodyTime in all.
	silenceTime = 30 * time.Second
	bodyTime    = 15 * time.Minute
)

// allowances holds each connection's own limits.
type allowances struct {
	mutex sync.Mutex
	of    map[string]allowance
}

type allowance struct {
	pace   *rate.Limiter
	places chan struct{}
}

func (a *allowances) find(connection string) allowance {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if a.of == nil {
		a.of = map[string]allowance{}
	}
	if _, known := a.of[connection]; !known {
		a.of[connection] = allowance{rate.NewLimiter(callsPerSecond, callsBurst), make(chan struct{}, callsAtOnce)}
	}
	return a.of[connection]
}

func (a *allowances) admit(ctx context.Context, connection string) (leave func(), err error) {
	own := a.find(connection)
	if !own.pace.Allow() {
		return nil, errTooMany
	}
	select {
	case own.places <- struct{}{}:
		return func() { <-own.places }, nil
	case <-time.After(turnTime):
		return nil, errTooMany
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// gatedBody applies the limits at its first read. The engine reads only once the token is right, so a
// stranger can use up nothing of a connection's allowance.
type gatedBody struct {
	body    io.Reader
	control *http.ResponseController
	admit   func() (leave func(), err error)

	release  func()
	refusal  error
	admitted time.Time
}

func (b *gatedBody) Read(p []byte) (int, error) {
	if b.admitted.IsZero() {
		b.release, b.refusal = b.admit()
		b.admitted = time.Now()
	}
	if b.refusal != nil {
		return 0, b.refusal
	}
	_ = b.control.SetReadDeadline(time.Now().Add(min(silenceTime, bodyTime-time.Since(b.admitted))))
	n, err := b.body.Read(p)
	if errors.Is(err, errOneFile) {
		b.refusal = engine.ErrBadBody.Because(err)
	}
	return n, err
}

func (b *gatedBody) leave() {
	if b.release != nil {
		b.release()
	}
}
