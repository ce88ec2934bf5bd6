package app

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"nesso/app/internal/person"
	"nesso/engine"
	"nesso/engine/practice"
	"nesso/engine/report"
)

const (
	practiceFolder = "practice"
	// practiceHost can never name a real server.
	practiceHost = "practice.invalid"
	practiceURL  = "http://" + practiceHost
	// practiceListen leaves the usual port to the real work, which may be served meanwhile.
	practiceListen = "127.0.0.1:8643"
)

var errPracticeOnly = report.Say("app.practice_only")

// practiceCRM is the practice CRM as a transport: it answers its own address in this process, and no other.
type practiceCRM struct {
	crm    *practice.CRM
	lock   *flock.Flock
	person *person.Client
}

// lockPractice keeps the lock beside the folder, so that the folder can be removed under it.
func lockPractice(home string) (*flock.Flock, error) {
	lock, err := tryLock(filepath.Join(home, "practice.lock"))
	if lock == nil && err == nil {
		return nil, report.Say("app.practice_in_use")
	}
	return lock, err
}

func openPracticeCRM(home string, now func() time.Time) (*practiceCRM, error) {
	lock, err := lockPractice(home)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(practiceFilesIn(home), 0o700); err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	crm, err := practice.New(practice.Options{Now: now, File: filepath.Join(home, practiceFolder, "crm.json")})
	if err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	p := &practiceCRM{crm: crm, lock: lock}
	p.person = person.New(practiceURL, practice.Admin, practice.Password, p)
	return p, nil
}

func (p *practiceCRM) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.Body != nil {
		defer request.Body.Close()
	}
	if err := request.Context().Err(); err != nil {
		return nil, err
	}
	if request.URL.Host != practiceHost {
		return nil, errPracticeOnly
	}
	recorder := httptest.NewRecorder()
	p.crm.ServeHTTP(recorder, request.Clone(request.Context()))
	response := recorder.Result()
	response.Request = request
	return response, nil
}

func (p *practiceCRM) close() error { return errors.Join(p.crm.Close(), p.lock.Close()) }

// connectPractice prepares the practice CRM on the first open, and again whenever Nesso's key no longer opens it.
func (a *App) connectPractice(ctx context.Context, lang report.Language) error {
	err := a.Engine.Ping(ctx)
	if errors.Is(err, engine.ErrNotConnected) {
		if err := a.Engine.Set(ctx, "listen", practiceListen); err != nil {
			return err
		}
	} else if err == nil {
		return nil
	}
	if lang == "" {
		lang = SavedLanguage(ctx, a.home)
	}
	preparation, err := a.Engine.Prepare(ctx, engine.PrepareOptions{URL: practiceURL, Admin: practice.Admin, Password: practice.Password, Language: lang})
	if err == nil {
		_, err = preparation.Apply(ctx, nil)
	}
	return err
}

// Practising is true when the practice data is open.
func (a *App) Practising() bool { return a.Engine.practice != nil }

// FolderFor gives the folder that a new connection for a file should read. Practice has one of its own,
// or a practice run would take the file away from the real work that waits for it.
func (a *App) FolderFor(file string) string {
	if a.Practising() {
		return practiceFilesIn(a.home)
	}
	return filepath.Dir(file)
}

func practiceFilesIn(home string) string { return filepath.Join(home, practiceFolder, "files") }

// ResetPractice removes the practice data of a data folder, and nothing else. Practice mode must be closed.
func ResetPractice(home string) error {
	home, err := homeFolder(home)
	if err != nil {
		return err
	}
	lock, err := lockPractice(home)
	if err != nil {
		return err
	}
	return errors.Join(os.RemoveAll(filepath.Join(home, practiceFolder)), lock.Close())
}
