package espo

import (
	"context"
	"sync"
	"time"
)

// These numbers are guesses, chosen so that a healthy Espo never meets them.
const (
	// An answer is slow when it takes slowFactor times the usual, and at least slowFloor.
	slowFactor = 4
	slowFloor  = time.Second
	// usualWeight is how many answers the usual time is averaged over.
	usualWeight = 10
	// climbAfter is how many good answers in a row earn one more request in flight.
	climbAfter = 10
)

// limiter bounds the requests in flight. It allows one until Espo has accepted the credentials, since
// every refused login counts towards a lock-out of the whole office.
type limiter struct {
	mu       sync.Mutex
	ceiling  int
	limit    int
	inFlight int
	trusted  bool
	streak   int
	// round grows each time the limit is lowered, so that requests which fail together lower it only once.
	round int
	// usual is the average time for each sort of request.
	usual map[string]time.Duration
	// freed is closed, and replaced, when a waiting request may find room.
	freed chan struct{}
}

func newLimiter(ceiling int) *limiter {
	return &limiter{ceiling: ceiling, limit: ceiling, usual: map[string]time.Duration{}, freed: make(chan struct{})}
}

// acquire waits for room, and gives the round to report the answer under.
func (l *limiter) acquire(ctx context.Context) (round int, err error) {
	for ctx.Err() == nil {
		l.mu.Lock()
		if l.inFlight == 0 || l.trusted && l.inFlight < l.limit {
			l.inFlight++
			round = l.round
			l.mu.Unlock()
			return round, nil
		}
		freed := l.freed
		l.mu.Unlock()
		select {
		case <-ctx.Done():
		case <-freed:
		}
	}
	return 0, ctx.Err()
}

func (l *limiter) release() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.inFlight--
	close(l.freed)
	l.freed = make(chan struct{})
}

// overloaded notes a 429 or a 503.
func (l *limiter) overloaded(round int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.cut(round, l.limit/2)
}

// succeeded notes a good answer and how long it took.
func (l *limiter) succeeded(round int, sort string, took time.Duration) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.trusted = true
	usual, known := l.usual[sort]
	if !known {
		usual = took
	}
	l.usual[sort] = usual + (took-usual)/usualWeight
	if took > max(slowFloor, slowFactor*usual) {
		l.cut(round, l.limit-1)
		return
	}
	if l.streak++; l.streak >= climbAfter {
		l.limit, l.streak = min(l.limit+1, l.ceiling), 0
	}
}

func (l *limiter) cut(round, limit int) {
	l.streak = 0
	if round == l.round {
		l.limit = max(limit, 1)
		l.round++
	}
}
