package espo

import (
	"context"
	"net/http"
	"strconv"
	"time"
)

const (
	firstWait = 500 * time.Millisecond
	// LongestWait caps a server's Retry-After.
	LongestWait = time.Minute
)

// Sleep waits, or gives the context's error if that ends first.
func Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}

// RetryAfter is the wait that an answer asks for, in seconds or as a date, and 0 if it asks for none.
func RetryAfter(header http.Header) time.Duration {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	until, err := http.ParseTime(value)
	if err != nil {
		return 0
	}
	now, err := http.ParseTime(header.Get("Date"))
	if err != nil {
		now = time.Now()
	}
	return max(until.Sub(now), 0)
}

// Backoff is the wait after a failed attempt, counted from 0: it doubles, and is never less than asked
// nor more than LongestWait.
func Backoff(attempt int, asked time.Duration) time.Duration {
	return min(max(firstWait<<attempt, asked), LongestWait)
}
