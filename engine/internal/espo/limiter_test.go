package espo

import (
	"context"
	"testing"
	"testing/synctest"
	"time"
)

// room counts the requests that the limiter lets in together.
func room(t *testing.T, l *limiter) (n int) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	for ; ; n++ {
		if _, err := l.acquire(ctx); err != nil {
			return n
		}
		defer l.release()
	}
}

func TestRequestsInFlightFallUnderStrainAndClimbBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const quick = 50 * time.Millisecond
		l := newLimiter(8)
		expect := func(when string, want int) {
			t.Helper()
			if got := room(t, l); got != want {
				t.Errorf("%s: %d in flight, want %d", when, got, want)
			}
		}
		expect("before any answer", 1)
		l.succeeded(0, "list", quick)
		expect("after a good answer", 8)
		for range 8 {
			l.overloaded(0)
		}
		expect("after eight 503s at one moment", 4)
		l.succeeded(1, "import", 20*time.Second)
		expect("after a request of a sort that is always long", 4)
		l.succeeded(1, "list", 3*time.Second)
		expect("after a slow answer", 3)
		for range 200 {
			l.succeeded(2, "list", quick)
		}
		expect("after many good answers", 8)
	})
}
