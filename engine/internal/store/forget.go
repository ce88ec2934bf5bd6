package store

import (
	"context"
	"database/sql"
	"regexp"
	"slices"
	"unicode/utf8"

	"nesso/engine/internal/plan"
	"nesso/engine/report"
)

// forgotten stands where another key's entry named the record.
const forgotten = "…"

// shortestName keeps a name such as "A" from taking with it the sentences that merely hold those letters.
const shortestName = 4

// tablesWithValues are those whose rows, by scope and identity, hold a customer's values.
var tablesWithValues = []string{"writes", "conflicts", "settled", "rejects", "closes", "retries", "drift", "cell_rejects", "corrections"}

// Customer is one key, with all the integrations that go by it.
type Customer struct {
	Integrations []string
	// Key is the identity with its prefix, as Espo and an outbound run know it.
	Identity, Key string
}

// Forget removes a customer's values from the history, the journal, the rejects and the queues, in every Espo,
// and its name from the entries of other keys. What is remembered of the key holds no values and stays.
func (db *DB) Forget(ctx context.Context, c Customer) error {
	const (
		scopes = `(SELECT id FROM scopes WHERE integration IN (SELECT value FROM json_each(?1)))`
		mine   = ` WHERE scope IN ` + scopes + ` AND identity = ?2`
		myRuns = ` AND run IN (SELECT id FROM runs WHERE scope IN ` + scopes + `)`
	)
	integrations := encode(c.Integrations)
	ids, err := list(ctx, &db.Reader, itself[string], `SELECT * FROM (SELECT record_id FROM keys`+mine+
		` UNION SELECT record_id FROM writes`+mine+`) WHERE record_id != ''`, integrations, c.Identity)
	if err != nil {
		return err
	}
	names, err := list(ctx, &db.Reader, itself[string], `SELECT name FROM writes`+mine+` UNION SELECT name FROM conflicts`+mine+
		` UNION SELECT name FROM closes`+mine+` UNION SELECT name FROM drift`+mine, integrations, c.Identity)
	if err != nil {
		return err
	}
	names = slices.DeleteFunc(names, func(name string) bool { return utf8.RuneCountInString(name) < shortestName })
	return db.Update(ctx, func(tx *Tx) {
		for _, table := range tablesWithValues {
			tx.exec(`DELETE FROM `+table+mine, integrations, c.Identity)
		}
		tx.exec(`DELETE FROM rejects WHERE scope IN `+scopes+` AND reject_json ->> 'key' = ?2`, integrations, c.Identity)
		tx.exec(`DELETE FROM sentences WHERE identity = ?2`+myRuns, integrations, c.Identity)
		tx.exec(`DELETE FROM sentences WHERE identity = ?`, c.Key)
		tx.forgetExamples(`integration IN (SELECT value FROM json_each(?1))
			AND EXISTS (SELECT 1 FROM json_tree(suspect_json) WHERE key IN ('key', 'old') AND atom = ?2)`, integrations, c.Identity)
		tx.forgetUntracedSends()
		for _, name := range names {
			tx.exec(`DELETE FROM sentences WHERE identity = '' AND instr(text, ?2)`+myRuns, integrations, name)
		}
		for _, id := range ids {
			tx.forgetMentions(id)
		}
	})
}

// forgetMentions takes a record's name out of what was said about other keys, such as a twin's reject or a contact's link.
func (tx *Tx) forgetMentions(id string) {
	tx.exec(`DELETE FROM sentences WHERE instr(text, ?1) OR instr(message_json, ?1)`, id)
	tx.forgetExamples(`instr(suspect_json, ?)`, id)
	inRecords := func(records []report.Record) {
		for i := range records {
			if records[i].ID == id {
				records[i].Name = forgotten
			}
		}
	}
	inChange := func(c *plan.Change) {
		if string(c.Old) == id {
			c.OldText = forgotten
		}
		if string(c.New) == id {
			c.NewText = forgotten
		}
	}
	inReject := func(r *report.Reject) {
		inRecords(r.Others)
		for _, sentence := range r.Message.Each() {
			for m := &sentence; m != nil; m = m.Cause {
				inRecords(m.Records)
			}
		}
	}
	editJSON(tx, "rejects", "reject_json", id, inReject)
	editJSON(tx, "cell_rejects", "reject_json", id, inReject)
	editJSON(tx, "conflicts", "change_json", id, inChange)
	editJSON(tx, "settled", "change_json", id, inChange)
	editJSON(tx, "drift", "change_json", id, inChange)
	editJSON(tx, "writes", "changes_json", id, func(changes *[]plan.Change) {
		for i := range *changes {
			inChange(&(*changes)[i])
		}
	})
}

// sentName finds the record's name in the two sentences of an outbound run that quote one.
var sentName = regexp.MustCompile(`^((?:Sending stopped at|The record|L'invio si è fermato a|Il record) [“«])(?s:.*?)([”»](?:, and the next| e la prossima| \(http))`)

// forgetUntracedSends blanks the name in the outbound sentences that were stored as text alone. Nothing says
// whose name it is, so it may be this customer's.
func (tx *Tx) forgetUntracedSends() {
	for row, text := range tx.texts(`SELECT id, text FROM sentences WHERE identity = '' AND message_json = '{}' AND text GLOB '*[“«]*'`) {
		if blank := sentName.ReplaceAllString(text, "${1}"+forgotten+"${2}"); blank != text {
			tx.exec(`UPDATE sentences SET text = ? WHERE id = ?`, blank, row)
		}
	}
}

// editJSON edits the values of a JSON column that hold a text.
func editJSON[T any](tx *Tx, table, column, holding string, edit func(*T)) {
	editRows(tx, table, column, tx.texts(`SELECT rowid, `+column+` FROM `+table+` WHERE instr(`+column+`, ?)`, holding), edit)
}

// editRows edits the values of a JSON column, which texts gives by row id.
func editRows[T any](tx *Tx, table, column string, texts map[int64]string, edit func(*T)) {
	for row, text := range texts {
		var value T
		if tx.err == nil {
			tx.err = decoded{&value}.Scan(text)
		}
		edit(&value)
		tx.exec(`UPDATE `+table+` SET `+column+` = ? WHERE rowid = ?`, encode(value), row)
	}
}

// texts reads a query of row ids and texts.
func (tx *Tx) texts(query string, args ...any) map[int64]string {
	var rows *sql.Rows
	if tx.err == nil {
		rows, tx.err = tx.sql.QueryContext(tx.ctx, query, args...)
	}
	if tx.err != nil {
		return nil
	}
	defer func() { _ = rows.Close() }()
	found := map[int64]string{}
	for rows.Next() {
		var row int64
		var text string
		if tx.err = rows.Scan(&row, &text); tx.err != nil {
			return nil
		}
		found[row] = text
	}
	tx.err = rows.Err()
	return found
}
