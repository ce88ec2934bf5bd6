// Package retry decides how long to wait before a failed request is made again.
package retry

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

// After is the wait that an answer asks for, in seconds or as a date, and 0 if it asks for none.
func After(header http.Header) time.Duration {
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

// Attempts counts the attempts of one request.
type Attempts struct {
	// Most includes the first.
	Most int
	// Sleep replaces the real wait, for tests.
	Sleep  func(context.Context, time.Duration) error
	failed int
}

// Again notes a failure and, if an attempt is left, waits for it. The wait doubles each time, and is never
// less than asked nor more than LongestWait.
func (a *Attempts) Again(ctx context.Context, asked time.Duration) (bool, error) {
	wait := min(max(firstWait<<a.failed, asked), LongestWait)
	if a.failed++; a.failed >= a.Most {
		return false, nil
	}
	sleep := a.Sleep
	if sleep == nil {
		sleep = Sleep
	}
	err := sleep(ctx, wait)
	return err == nil, err
}
