package practice

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	atomicfile "github.com/natefinch/atomic"

	"nesso/engine/practice/internal/schema"
	"nesso/engine/practice/internal/table"
	"nesso/engine/report"
)

// state is what outlives a restart, apart from the records. The values in its maps are replaced, never changed.
type state struct {
	Schema    schema.Schema        `json:"-"`
	Settings  table.Record         `json:"settings"`
	Languages map[string]string    `json:"languages"` // by user id
	Channels  map[string]channel   `json:"channels"`  // by lower-case address or number
	Uploads   map[string][]byte    `json:"uploads"`
	Imports   map[string]importLog `json:"imports"`
	LastID    int64                `json:"lastId"`
}

type savedCRM struct {
	state
	Entities json.RawMessage           `json:"entities"`
	Records  map[string][]table.Record `json:"records"`
}

// load leaves the fresh installation in place when there is no file yet.
func (c *CRM) load(file string) error {
	text, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	var saved savedCRM
	if err := json.Unmarshal(text, &saved); err != nil {
		return err
	}
	var entities schema.Schema
	if err := json.Unmarshal(saved.Entities, &entities); err != nil {
		return err
	}
	if len(entities) == 0 {
		return fs.ErrInvalid
	}
	maps.Copy(c.Schema, entities)
	maps.Copy(c.Settings, saved.Settings)
	maps.Copy(c.Languages, saved.Languages)
	maps.Copy(c.Channels, saved.Channels)
	maps.Copy(c.Uploads, saved.Uploads)
	maps.Copy(c.Imports, saved.Imports)
	c.LastID = saved.LastID
	for entity, records := range saved.Records {
		c.tables[entity] = table.New(records)
	}
	return nil
}

// Dump notes the records as they are. Calling restore puts them back, as restoring Espo's database would.
func (c *CRM) Dump() (restore func()) {
	saved, _ := c.snapshot() // only the schema can fail, and it is not restored
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		clear(c.tables)
		for entity, records := range saved.Records {
			c.tables[entity] = table.New(slices.Clone(records))
		}
	}
}

// snapshot holds the lock only to copy references, so that requests go on while the file is written.
func (c *CRM) snapshot() (savedCRM, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	saved := savedCRM{Records: map[string][]table.Record{}, state: state{
		Settings:  maps.Clone(c.Settings),
		Languages: maps.Clone(c.Languages),
		Channels:  maps.Clone(c.Channels),
		Uploads:   maps.Clone(c.Uploads),
		Imports:   maps.Clone(c.Imports),
		LastID:    c.LastID,
	}}
	for entity, t := range c.tables {
		saved.Records[entity] = t.Snapshot()
	}
	var err error
	saved.Entities, err = json.Marshal(c.Schema)
	return saved, err
}

const (
	minSaveDelay = time.Second
	// saveRestFactor spaces saves by their own cost, so that they take a fixed share of a long run.
	saveRestFactor = 10
)

// saver writes the file some time after a change.
type saver struct {
	file     string
	snapshot func() (savedCRM, error)
	unsaved  atomic.Bool
	writing  sync.Mutex

	mu     sync.Mutex
	timer  *time.Timer // set from a change until the end of its save
	rest   time.Duration
	closed bool
}

func (s *saver) changed() {
	s.unsaved.Store(true)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.schedule()
}

func (s *saver) schedule() {
	if s.timer == nil && !s.closed && s.unsaved.Load() {
		s.timer = time.AfterFunc(max(minSaveDelay, s.rest), s.saveInBackground)
	}
}

func (s *saver) saveInBackground() {
	start := time.Now()
	err := s.save()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.timer, s.rest = nil, saveRestFactor*time.Since(start)
	if err == nil { // otherwise the next change tries again, and close reports it
		s.schedule()
	}
}

func (s *saver) close() error {
	s.mu.Lock()
	s.closed = true
	if s.timer != nil {
		s.timer.Stop()
	}
	s.mu.Unlock()
	return s.save()
}

func (s *saver) save() error {
	s.writing.Lock()
	defer s.writing.Unlock()
	if !s.unsaved.Swap(false) {
		return nil
	}
	if err := s.write(); err != nil {
		s.unsaved.Store(true)
		return report.Say("practice.cannot_save").With("file", s.file).Because(err)
	}
	return nil
}

func (s *saver) write() error {
	saved, err := s.snapshot()
	if err != nil {
		return err
	}
	text, err := json.Marshal(saved)
	if err != nil {
		return err
	}
	return atomicfile.WriteFile(s.file, bytes.NewReader(text))
}
