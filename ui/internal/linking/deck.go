package linking

import (
	"slices"

	"nesso/engine/report"
)

// different is the answer for a row that is none of its records. Any other answer is a record's id.
const different = ""

// A deck is the rows to decide, the one that is shown, and the answers that are not saved yet.
type deck struct {
	rows []report.LookAlike
	// at is the row that is shown, or len(rows) for the list of answers. chosen is one of that row's records.
	at, chosen int
	answers    map[string]string
	// refused is true once Different has been tried on a row that cannot have a record of its own.
	refused bool
}

// deal starts on a new list, and keeps the answers that still fit it.
func (d *deck) deal(rows []report.LookAlike) {
	kept := map[string]string{}
	before := map[string]report.LookAlike{}
	for _, row := range d.rows {
		before[row.Key] = row
	}
	for _, row := range rows {
		answer, answered := d.answers[row.Key]
		_, fits := row.Candidate(answer)
		if answer == different {
			// A record that the person has not seen may be the one.
			fits = row.CanCreate && !slices.ContainsFunc(row.Candidates, func(c report.Candidate) bool {
				_, seen := before[row.Key].Candidate(c.ID)
				return !seen
			})
		}
		if answered && fits {
			kept[row.Key] = answer
		}
	}
	d.rows, d.answers = rows, kept
	d.turnTo(d.unanswered(0))
}

// unanswered is the first row from a place on that has no answer, or len(rows).
func (d *deck) unanswered(from int) int {
	for ; from < len(d.rows); from++ {
		if _, answered := d.answers[d.rows[from].Key]; !answered {
			break
		}
	}
	return from
}

func (d *deck) turnTo(at int) {
	d.at, d.chosen, d.refused = max(0, min(at, len(d.rows))), 0, false
	if d.at < len(d.rows) {
		row := d.rows[d.at]
		d.chosen = max(0, slices.IndexFunc(row.Candidates, func(c report.Candidate) bool { return c.ID == d.answers[row.Key] }))
	}
}

// givenTo is the other row that has been said to be the chosen record, if any.
func (d *deck) givenTo() string {
	row := d.rows[d.at]
	for key, id := range d.answers {
		if id == row.Candidates[d.chosen].ID && key != row.Key {
			return key
		}
	}
	return ""
}

// given are the answers, in the rows' order.
func (d *deck) given() (answers report.Answers) {
	for _, row := range d.rows {
		if id, answered := d.answers[row.Key]; id != different {
			answers.Same = append(answers.Same, report.Pair{Key: row.Key, RecordID: id})
		} else if answered {
			answers.Different = append(answers.Different, row.Key)
		}
	}
	return answers
}

// sure are the sure pairs that no answer contradicts.
func (d *deck) sure() (pairs []report.Pair) {
	rowOf := make(map[string]string, len(d.answers))
	for key, id := range d.answers {
		rowOf[id] = key
	}
	for _, row := range d.rows {
		_, answered := d.answers[row.Key]
		for _, c := range row.Candidates {
			if key, taken := rowOf[c.ID]; c.Sure && (key == row.Key || !answered && !taken) {
				pairs = append(pairs, report.Pair{Key: row.Key, RecordID: c.ID})
			}
		}
	}
	return pairs
}
