package service

import (
	"context"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	system "github.com/kardianos/service"
	"golang.org/x/sys/windows"

	"nesso/engine/report"
)

const (
	logFile = "nesso.log"
	maxLog  = 10 << 20 // bytes
	// systemAndAdministrators is an access list that inherits nothing and admits only those two.
	systemAndAdministrators = "D:P(A;;FA;;;SY)(A;;FA;;;BA)"
)

func samePath(path string) string { return strings.ToLower(filepath.Clean(path)) }

// keyFolder is outside the data folder, so that a copy of the data does not carry its key. Unlike ProgramData,
// only an administrator can have created it.
func keyFolder() string { return filepath.Join(os.Getenv("ProgramFiles"), "Nesso", "keys") }

func checkSystem() error {
	if !windows.GetCurrentProcessToken().IsElevated() {
		return report.Say("service.needs_administrator")
	}
	return nil
}

// owner is empty, for LocalSystem: Windows runs a service as a person only with that person's password.
func owner(string) (string, error) { return "", nil }

// writeKey closes the file to other users before the key goes in.
func writeKey(path, key, _ string) error {
	descriptor, err := windows.SecurityDescriptorFromString(systemAndAdministrators)
	if err != nil {
		return err
	}
	list, _, err := descriptor.DACL()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		return err
	}
	const replace = windows.DACL_SECURITY_INFORMATION | windows.PROTECTED_DACL_SECURITY_INFORMATION
	if err := windows.SetNamedSecurityInfo(path, windows.SE_FILE_OBJECT, replace, nil, nil, list, nil); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(key), 0o600)
}

// Run calls serve, and ends its context when the service manager asks for a stop.
func Run(ctx context.Context, home string, serve func(context.Context) error) error {
	if system.Interactive() {
		return serve(ctx)
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	manager, err := system.New(&program{work: func() { keepServing(ctx, home, serve) }, stop: stop}, &system.Config{Name: Name(home)})
	if err != nil {
		return failed(err)
	}
	return failed(manager.Run())
}

// keepServing does what a restart does elsewhere: Windows takes a service that ends by itself for one that is done.
func keepServing(ctx context.Context, home string, serve func(context.Context) error) {
	for last := ""; ctx.Err() == nil; {
		if err := serve(ctx); err != nil && err.Error() != last {
			last = err.Error()
			if file := OpenLog(home); file != nil {
				slog.New(slog.NewTextHandler(file, nil)).Error("cannot serve", "error", last)
				_ = file.Close()
			}
		}
		select {
		case <-ctx.Done():
		case <-time.After(restartAfter):
		}
	}
}

type program struct {
	work, stop func()
	working    sync.WaitGroup
}

func (p *program) Start(system.Service) error {
	p.working.Go(p.work)
	return nil
}

func (p *program) Stop(system.Service) error {
	p.stop()
	p.working.Wait()
	return nil
}

// OpenLog gives the file that stands in for standard error in a service, and nil in a console or a window.
func OpenLog(home string) io.WriteCloser {
	if system.Interactive() {
		return nil
	}
	path := filepath.Join(home, logFile)
	if info, err := os.Stat(path); err == nil && info.Size() > maxLog {
		_ = os.Rename(path, path+".old") // or it goes on growing
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	if err != nil {
		return nil
	}
	return file
}
