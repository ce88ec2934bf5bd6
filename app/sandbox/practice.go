// Package sandbox holds the three ways to try Nesso without touching a company's Espo: the practice CRM,
// the trial under Docker, and the demo that plays on either.
package sandbox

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
	// PracticeFolder holds the practice data, inside the data folder.
	PracticeFolder = "practice"
	// TrialFolder holds the Compose file and the passwords of the trial.
	TrialFolder = "trial"
	filesFolder = "files"
	// practiceHost can never name a real server.
	practiceHost = "practice.invalid"
	practiceURL  = "http://" + practiceHost
	// practiceListen leaves the usual port to the real work, which may be served meanwhile.
	practiceListen = "127.0.0.1:8643"
)

var (
	errPracticeOnly  = report.Say("app.practice_only")
	errNotPractising = report.Say("app.not_practising")
)

// Practice is a data folder's practice CRM. As an HTTP transport it answers its own address, inside this process,
// and refuses any other. A nil Practice stands for real work.
type Practice struct {
	// lang is that of the labels that Prepare adds.
	lang func() report.Language
	// Dir holds the practice data.
	Dir    string
	crm    *practice.CRM
	lock   *flock.Flock
	person *person.Client
}

// lockPractice locks a file outside the practice folder, so that a reset can hold the lock while it removes the folder.
func lockPractice(home string) (*flock.Flock, error) {
	path := filepath.Join(home, "practice.lock")
	lock, locked := flock.New(path, flock.SetPermissions(0o600)), false
	err := os.MkdirAll(home, 0o700)
	if err == nil {
		locked, err = lock.TryLock()
	}
	if err != nil {
		return nil, report.Say("data.cannot_open").With("path", path).Because(err)
	}
	if !locked {
		return nil, report.Say("app.practice_in_use")
	}
	return lock, nil
}

// OpenPractice fails while another program has the practice data of home open.
func OpenPractice(home string, now func() time.Time) (*Practice, error) {
	lock, err := lockPractice(home)
	if err != nil {
		return nil, err
	}
	dir := filepath.Join(home, PracticeFolder)
	if err := os.MkdirAll(filepath.Join(dir, filesFolder), 0o700); err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	crm, err := practice.New(practice.Options{Now: now, File: filepath.Join(dir, "crm.json")})
	if err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	p := &Practice{Dir: dir, crm: crm, lock: lock}
	p.person = person.New(practiceURL, practice.Admin, practice.Password, p)
	return p, nil
}

// RoundTrip hands a request to the practice CRM.
func (p *Practice) RoundTrip(request *http.Request) (*http.Response, error) {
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

// Files is the folder that practice connections read.
func (p *Practice) Files() string { return filepath.Join(p.Dir, filesFolder) }

// Allow refuses to connect practice data to any Espo but the practice CRM.
func (p *Practice) Allow(url string) error {
	if p != nil && url != practiceURL {
		return errPracticeOnly
	}
	return nil
}

// Close saves the practice CRM and lets other programs open it.
func (p *Practice) Close() error { return errors.Join(p.crm.Close(), p.lock.Close()) }

// Connect prepares the practice CRM on the first open, and again whenever Nesso's key no longer opens it.
func (p *Practice) Connect(ctx context.Context, e *engine.Engine, lang func() report.Language) error {
	p.lang = lang
	err := e.Ping(ctx)
	if errors.Is(err, engine.ErrNotConnected) {
		if err := e.Set(ctx, "listen", practiceListen); err != nil {
			return err
		}
	} else if err == nil {
		return nil
	}
	return p.Prepare(ctx, e)
}

// Prepare adds to some entities, by default the usual ones, what the saved integrations need.
func (p *Practice) Prepare(ctx context.Context, e *engine.Engine, entities ...string) error {
	preparation, err := e.Prepare(ctx, engine.PrepareOptions{
		URL: practiceURL, Admin: practice.Admin, Password: practice.Password, Entities: entities, Language: p.lang(),
	})
	if err == nil {
		_, err = preparation.Apply(ctx, nil)
	}
	return err
}

// Record is a record of the practice CRM, with its fields as a person reads them.
type Record = person.Record

// Records gives a page of the practice CRM's records by name, and how many the search finds.
func (p *Practice) Records(ctx context.Context, entity string, fields []string, search string, offset, limit int) ([]Record, int, error) {
	if p == nil {
		return nil, 0, errNotPractising
	}
	return p.person.List(ctx, entity, fields, search, offset, limit)
}

// Edit saves a record as a person would. The empty id creates one. "" clears a field, and a
// link takes the name of its record.
func (p *Practice) Edit(ctx context.Context, entity, id string, values map[string]string) error {
	if p == nil {
		return errNotPractising
	}
	if id != "" {
		return p.person.Edit(ctx, entity, id, values)
	}
	_, err := p.person.Create(ctx, entity, values)
	return err
}

// ResetPractice removes the practice data of a data folder, and nothing else. Practice mode must be closed.
func ResetPractice(home string) error {
	lock, err := lockPractice(home)
	if err != nil {
		return err
	}
	return errors.Join(os.RemoveAll(filepath.Join(home, PracticeFolder)), lock.Close())
}
