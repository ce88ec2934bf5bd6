package work

import (
	"cmp"
	"encoding/json"
	"time"

	"nesso/engine/internal/store"
	"nesso/engine/report"
)

const (
	// paceSetting holds how fast Espo has taken this data folder's writes.
	paceSetting = "espo_pace"
	// longWork is the least time that a preview tells of.
	longWork = 30 * time.Second
	// A step is timed when it has fewestTimed writes and nearly all its items take one lane, since its time
	// cannot be shared out among them.
	fewestTimed      = 50
	nearlyAllPercent = 95
	// pastWrites is the most that the past weighs, so that the pace follows a server that changes.
	pastWrites = 5000
	// These guesses at the time of one write are about half as long again as the bench's, whose server does nothing else.
	usualSingle, usualBulk = 15 * time.Millisecond, 1600 * time.Microsecond
)

// pace is the time that some writes took, reading and remembering included.
type pace struct {
	Writes int           `json:"writes"`
	Took   time.Duration `json:"took"`
}

// each is 0 until something has been timed.
func (p pace) each() time.Duration { return p.Took / time.Duration(max(p.Writes, 1)) }

func (p pace) followedBy(next pace) pace {
	if next.Writes == 0 {
		return p
	}
	weight := min(p.Writes, pastWrites)
	return pace{weight + next.Writes, p.each()*time.Duration(weight) + next.Took}
}

// paces hold for one Espo and one number of requests at a time.
type paces struct {
	Espo     string `json:"espo"`
	Parallel int    `json:"parallel"`
	Single   pace   `json:"single"`
	Bulk     pace   `json:"bulk"`
}

func (j *Job) knownPaces() paces {
	var known paces
	fresh := paces{Espo: j.Setup.Espo.ID(), Parallel: j.Reader.Espo.Parallel()}
	if json.Unmarshal([]byte(j.Setup.Noted(paceSetting)), &known) != nil || known.Espo != fresh.Espo || known.Parallel != fresh.Parallel {
		return fresh
	}
	return known
}

// timeStep starts the clock for a step that writes, and gives what stops it once so many items are done.
func (j *Job) timeStep() (ended func(items int)) {
	start, writes, taken := j.Now(), j.writes, j.Lane.Taken()
	return func(items int) {
		took, imported := j.Now().Sub(start), j.Lane.Taken()-taken
		switch single := j.writes - writes - imported; {
		case items < fewestTimed || took <= 0:
		case imported*100 >= items*nearlyAllPercent:
			j.timed.Bulk = j.timed.Bulk.followedBy(pace{imported, took})
		case single*100 >= items*nearlyAllPercent:
			j.timed.Single = j.timed.Single.followedBy(pace{single, took})
		}
	}
}

// notePaces adds what the job has timed to what is known.
func (j *Job) notePaces(tx *store.Tx) {
	if j.timed == (paces{}) {
		return
	}
	known := j.knownPaces()
	known.Single, known.Bulk = known.Single.followedBy(j.timed.Single), known.Bulk.followedBy(j.timed.Bulk)
	data, _ := json.Marshal(known) // it holds only texts and numbers
	tx.Set(paceSetting, string(data))
}

// estimate ends a preview of long work by saying how long. The work reads and decides as its preview did, and
// then writes.
func (j *Job) estimate() {
	if j.writes < fewestTimed {
		return
	}
	known, reading := j.knownPaces(), j.Now().Sub(j.Started)
	// A lane that has not been timed is taken to stand to the other as it does on the bench.
	const gain = int64(usualSingle / usualBulk)
	single := cmp.Or(known.Single.each(), known.Bulk.each()*time.Duration(gain), usualSingle*2/time.Duration(min(known.Parallel, 2)))
	bulk := cmp.Or(known.Bulk.each(), single/time.Duration(gain))
	with := func(imported int) time.Duration {
		return reading + bulk*time.Duration(imported) + single*time.Duration(j.writes-imported)
	}
	taken := j.Lane.Taken()
	e := report.Estimate{Takes: with(taken), Measured: known.Single.Writes > 0}
	if bulk*time.Duration(taken) > single*time.Duration(j.writes-taken) {
		e.Measured = known.Bulk.Writes > 0
	}
	if could := j.barredLane.Taken(); could > j.data.LaneSizes.Few {
		e.InBulk = with(could)
	}
	if e.Takes >= longWork {
		j.Result.Estimate = &e
		j.Note(e.Sentence())
	}
}
