// Package practice is a stand-in for EspoCRM's HTTP API. It answers the calls that Nesso makes
// as a real Espo on MariaDB does, refusals and oddities included.
package practice

import (
	"cmp"
	"crypto/rand"
	"encoding/hex"
	"fmt"
	mathrand "math/rand/v2"
	"sync"
	"time"

	"nesso/engine/practice/internal/formula"
	"nesso/engine/practice/internal/schema"
	"nesso/engine/practice/internal/table"
	"nesso/engine/report"
)

// Admin and Password open the administrator's account of a fresh practice CRM.
const (
	Admin    = "admin"
	Password = "admin"
)

// Options are the choices for a practice CRM. The zero value imitates Espo 9 and keeps nothing.
type Options struct {
	// Version is the Espo to imitate: "9", the default, or "10".
	Version string
	// Now is the clock, time.Now by default. It may be called from several goroutines at once.
	Now func() time.Time
	// File, when set, is the JSON file from which the state is loaded, and to which it is saved
	// on Close and now and then while writes go on.
	File string
}

// CRM is an http.Handler that serves /api/v1/. It is safe for concurrent use.
type CRM struct {
	version string
	now     func() time.Time
	saver   *saver // nil without a file

	mu sync.Mutex
	state
	tables       map[string]*table.Table
	failedLogins map[string][]time.Time     // by client address
	scripts      map[string]*formula.Script // by source
}

const version9, version10 = "9.1.7", "10.0.0"

// New gives an empty practice CRM, or the one saved in the options' file.
func New(o Options) (*CRM, error) {
	version, known := map[string]string{"9": version9, "10": version10}[cmp.Or(o.Version, "9")]
	if !known {
		return nil, report.Say("practice.unknown_version").With("version", o.Version)
	}
	c := &CRM{
		version:      version,
		now:          o.Now,
		tables:       map[string]*table.Table{},
		failedLogins: map[string][]time.Time{},
		scripts:      map[string]*formula.Script{},
	}
	if c.now == nil {
		c.now = time.Now
	}
	if err := c.install(); err != nil {
		return nil, err
	}
	if o.File != "" {
		if err := c.load(o.File); err != nil {
			return nil, report.Say("practice.cannot_load").With("file", o.File).Because(err)
		}
		c.saver = &saver{file: o.File, snapshot: c.snapshot}
	}
	return c, c.upgrade()
}

// Close saves what has changed to the options' file. It may be called more than once.
func (c *CRM) Close() error {
	if c.saver == nil {
		return nil
	}
	return c.saver.close()
}

func (c *CRM) install() error {
	entities, err := schema.Fresh()
	if err != nil {
		return err
	}
	now := c.now()
	c.state = state{
		Schema:    entities,
		Settings:  defaultSettings(),
		Languages: map[string]string{},
		Channels:  map[string]channel{},
		Uploads:   map[string][]byte{},
		Imports:   map[string]importLog{},
		// A random start keeps apart the ids of two CRMs that share a stopped clock.
		LastID: idTime(now) + mathrand.Int64N(1<<19),
	}
	admin := table.Record{
		"id": c.newID(now), "userName": Admin, "type": "admin", "isActive": true, "name": "Admin", "lastName": "Admin",
		"createdAt": stamp(now), "modifiedAt": stamp(now), "createdById": "system",
	}
	admin[passwordHash] = hashPassword(admin.ID(), Password)
	c.table("User").Put(admin)
	return nil
}

// upgrade adds what Espo 10 has over Espo 9.
func (c *CRM) upgrade() error {
	account := c.Schema["Account"]
	if c.version != version10 || account.Field("isLocked") != nil {
		return nil
	}
	c.Schema["Contact"].Stars = true
	return account.SetField(&schema.Field{Name: "isLocked", Params: map[string]any{"type": "bool", "readOnly": true}})
}

func (c *CRM) table(entity string) *table.Table {
	if c.tables[entity] == nil {
		c.tables[entity] = table.New(nil)
	}
	return c.tables[entity]
}

const idLength = 17

// newID gives idLength hex digits that sort in order of creation, whatever the clock does.
func (c *CRM) newID(now time.Time) string {
	c.LastID = max(c.LastID+1, idTime(now))
	return fmt.Sprintf("%013x%s", c.LastID, randomHex(2))
}

func idTime(now time.Time) int64 {
	return int64(uint32(now.Unix()))<<20 + int64(now.Nanosecond()/1000)
}

func randomHex(bytes int) string {
	random := make([]byte, bytes)
	rand.Read(random)
	return hex.EncodeToString(random)
}

func stamp(moment time.Time) string { return moment.UTC().Format(time.DateTime) }
