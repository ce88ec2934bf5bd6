package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"

	"nesso/engine"
	"nesso/engine/internal/espo"
	"nesso/engine/internal/prepare"
	"nesso/engine/report"
)

// contender is one way into Espo. Each has keys, names and VAT numbers of its own.
type contender int

const (
	byScript contender = iota
	byImport
	oneByOne
	inBulk
	firstByImport
	firstInBulk
	// bare is the first of the ceiling's, which has one for each shape.
	bare
)

// track is a prepared Espo, on which every contender acts as the same API user.
type track struct {
	api    *espo.Client
	engine *engine.Engine
	dir    string
	// mark keeps apart the records of two benches on one Espo.
	mark int
	// loaded is how many rows each contender has created.
	loaded map[contender]int
	// firstEntry is the journal's for each contender's first run.
	firstEntry map[contender]int64
}

func prepareTrack(ctx context.Context, out io.Writer) (*track, error) {
	url := os.Getenv("NESSO_TEST_ESPO_URL")
	if url == "" {
		return nil, errors.New("set NESSO_TEST_ESPO_URL, NESSO_TEST_ESPO_ADMIN and NESSO_TEST_ESPO_PASSWORD to an EspoCRM that can be thrown away")
	}
	admin, err := espo.New(espo.Config{URL: url, User: os.Getenv("NESSO_TEST_ESPO_ADMIN"), Password: os.Getenv("NESSO_TEST_ESPO_PASSWORD")})
	if err != nil {
		return nil, err
	}
	work, err := prepare.Plan(ctx, admin, prepare.Request{Entities: []string{"Account"}, Bulk: true, Language: report.English})
	if err != nil {
		return nil, err
	}
	credentials, err := work.Apply(ctx, nil)
	if err != nil {
		return nil, err
	}
	t := &track{mark: 100 + rand.N(900), loaded: map[contender]int{}, firstEntry: map[contender]int64{}}
	if t.api, err = espo.New(espo.Config{URL: url, APIKey: credentials.APIKey, Secret: credentials.Secret, Parallel: mostAtOnce}); err != nil {
		return nil, err
	}
	if t.dir, err = os.MkdirTemp("", "nesso-bench"); err != nil {
		return nil, err
	}
	if t.engine, err = engine.Open(ctx, t.dir, engine.Options{}); err != nil {
		return nil, errors.Join(err, os.RemoveAll(t.dir))
	}
	link, err := t.engine.Connect(ctx, url, credentials.APIKey, credentials.Secret)
	if err != nil {
		return nil, errors.Join(err, t.close())
	}
	fmt.Fprintf(out, "EspoCRM %s at %s\n\n", link.Version, link.URL)
	return t, nil
}

func (t *track) close() error { return errors.Join(t.engine.Close(), os.RemoveAll(t.dir)) }

func (t *track) series(c contender) string { return fmt.Sprintf("%d%d", t.mark, c) }
func (t *track) id(c contender) string     { return "bench" + t.series(c) }
