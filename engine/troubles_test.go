//go:build unix

package engine_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"nesso/engine"
	"nesso/engine/internal/espotest"
)

// deed is what a trouble interrupts.
type deed string

const (
	running deed = "run"
	closing deed = "close"
	undoing deed = "undo"
	// rewinding goes back to before the second entry, and withdraws.
	rewinding deed = "rewind"
)

func (d deed) do(ctx context.Context, e *engine.Engine, id string) (err error) {
	switch d {
	case closing:
		if _, err = e.Closes(ctx, id); err == nil {
			_, err = e.ConfirmCloses(ctx, id, engine.RunOptions{})
		}
	case undoing:
		_, err = e.Undo(ctx, id, engine.RunOptions{})
	case rewinding:
		_, err = e.Rewind(ctx, id, engine.Rewinding{Entry: 2, Withdraw: true}, engine.RunOptions{})
	case running:
		var result *engine.Result
		if result, err = e.Run(ctx, id, engine.RunOptions{}); err != nil {
			return err
		}
		if err = result.Close(); result.Failure != nil {
			err = *result.Failure
		}
	}
	return err
}

// isFairStop is true for what may end a deed that no trouble struck.
func isFairStop(err error) bool {
	return errors.Is(err, engine.ErrNothingToUndo) || errors.Is(err, engine.ErrRival)
}

const (
	kill     = "kill"
	fullDisk = "full disk"
	lateSave = "504, saved later"
)

var networkFaults = map[string]espotest.Fault{
	"cut before saving": espotest.CutBefore,
	"cut after saving":  espotest.CutAfter,
	"500 before saving": espotest.Answer(http.StatusInternalServerError, ""),
	"500 after saving":  espotest.After(espotest.Answer(http.StatusInternalServerError, "")),
	"503":               espotest.Answer(http.StatusServiceUnavailable, ""),
	"429":               espotest.Answer(http.StatusTooManyRequests, "", "Retry-After", "1"),
	"429 after saving":  espotest.After(espotest.Answer(http.StatusTooManyRequests, "")),
	"login page":        espotest.LoginPage,
}

// mishap is a trouble that needs a process of its own.
type mishap struct {
	Dir, Integration string
	Deed             deed
	Kind             string
	// Tick is the request, or reading of the clock, that sets it off. It strikes Delay later, wherever
	// the engine is by then.
	Tick  int64
	Delay time.Duration
}

const (
	mishapVariable = "NESSO_TEST_MISHAP"
	diskFilled     = "the disk is full"
)

// suffer does the deed in a child process, and says whether the mishap struck before its end.
func (m mishap) suffer(t *testing.T) (struck bool) {
	t.Helper()
	order, _ := json.Marshal(m)
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestFaultsChildProcess$")
	child.Env = append(os.Environ(), mishapVariable+"="+string(order))
	output, err := child.CombinedOutput()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && !exit.Exited() {
		return true
	}
	if err != nil {
		t.Fatalf("%+v: %v\n%s", m, err, output)
	}
	return strings.Contains(string(output), diskFilled)
}

func TestFaultsChildProcess(t *testing.T) {
	var m mishap
	if json.Unmarshal([]byte(os.Getenv(mishapVariable)), &m) != nil {
		t.Skip("the fault test starts this one")
	}
	var ticks atomic.Int64
	var full atomic.Bool
	strike := func() {
		if m.Kind == kill {
			_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
			return
		}
		// With this limit every write to a file fails, as on a disk with no room.
		full.Store(true)
		_ = syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{})
	}
	tick := func() {
		if ticks.Add(1) == m.Tick {
			time.AfterFunc(m.Delay, strike)
		}
	}
	traffic := &espotest.Transport{}
	traffic.Inject(func(espotest.Request) espotest.Fault { tick(); return nil })
	now := func() time.Time { tick(); return time.Now() }
	e, err := engine.Open(t.Context(), m.Dir, engine.Options{Now: now, Sleep: faultSleep, EspoTransport: traffic})
	if err != nil {
		t.Fatal(err)
	}
	e.ShrinkLane()
	err = errors.Join(m.Deed.do(t.Context(), e, m.Integration), e.Close())
	if err != nil && full.Load() {
		fmt.Println(diskFilled)
	} else if err != nil && !isFairStop(err) {
		t.Fatal(err)
	}
	os.Exit(0) // before the testing package writes a file of its own
}

// faultSleep waits only for a real Espo, which does go on with a killed process's import.
func faultSleep(ctx context.Context, d time.Duration) error {
	if os.Getenv("NESSO_TEST_ESPO_URL") != "" {
		time.Sleep(min(d/10, time.Second))
	}
	return ctx.Err()
}
