package uitest

import (
	"sync/atomic"
	"time"
)

// Clock stands still until it is moved. The zero Clock reads 02:00 on a Friday.
type Clock struct{ passed atomic.Int64 }

// Now is the clock's time.
func (c *Clock) Now() time.Time {
	return time.Date(2026, time.March, 6, 2, 0, 0, 0, time.UTC).Add(time.Duration(c.passed.Load()))
}

// Add moves the clock on.
func (c *Clock) Add(d time.Duration) { c.passed.Add(int64(d)) }
