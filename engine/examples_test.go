package engine_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"nesso/engine"
	"nesso/engine/internal/crm"
	"nesso/engine/internal/espotest"
	"nesso/engine/internal/prepare"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// exampleBlock matches what counts in a section of the page, which is taken in this order of appearance:
//
//   - `name.csv`: and a csv block put a file in the folder.
//   - A yaml block is the configuration.
//   - A table headed "Added to Entity" adds fields by name and type. An entity such as CInvoice is added too.
//   - A table headed "Teams in Espo" adds teams, and one headed "Typed in Entity" records with no key.
//   - A table headed "Typed in Espo", by id and attribute, adds Accounts whose ids the page goes on to use. Before it,
//     the first question of each outbound integration is set aside.
//   - A table headed "Command" settles the look-alikes of the file that waits.
//   - A file under out/ is what the outbound integrations then send.
//   - A table headed by an entity and attributes runs the integrations, if a file is new, and lists every record
//     that they have there by key. So files after such a table are the next night's.
//   - A line that begins "nesso link" or "nesso alias add" is carried out.
var exampleBlock = regexp.MustCompile("(?m)^`([^`\n]+)`[^\n]*:\n\n```csv\n((?s:.*?))\n```|^```yaml\n((?s:.*?))```|((?:^\\|.*\n)+)|^nesso ((?:link|alias add) .*)")

func TestEveryWorkedExampleGivesWhatThePageShows(t *testing.T) {
	page, err := os.ReadFile("../docs/examples.md")
	if err != nil {
		t.Fatal(err)
	}
	sections := strings.Split(strings.ReplaceAll(string(page), "\r\n", "\n")+"\n", "\n## ")[1:]
	if len(sections) == 0 {
		t.Fatal("the page has no example")
	}
	for _, section := range sections {
		title, _, _ := strings.Cut(section, "\n")
		t.Run(title, func(t *testing.T) {
			e := example{world: newWorld(t, espotest.Start(t)), ids: map[string]string{}}
			for _, block := range exampleBlock.FindAllStringSubmatch(section+"\n", -1) {
				if block[5] != "" {
					e.joinCodes(strings.Fields(block[5]))
					continue
				}
				e.take(block[1], block[2], block[3], block[4])
			}
			if e.waiting || e.compared == 0 {
				t.Error("the example does not end with a table of records")
			}
		})
	}
}

type example struct {
	*world
	config rule.Config
	// ids gives each of the page's integrations an id of its own, since a real Espo is shared.
	ids            map[string]string
	saved, waiting bool
	// typedIDs has each of the page's record ids, followed by the real one.
	typedIDs []string
	compared int
}

func (e *example) take(file, content, configuration, table string) {
	switch {
	case strings.HasPrefix(file, "out/"):
		e.compareSent(content)
	case file != "":
		e.put(file, e.withRealIDs(content))
		e.waiting = true
	case configuration != "":
		e.configure(configuration)
	case strings.HasPrefix(table, "| Added to "):
		e.addFields(tableCells(table))
	case strings.HasPrefix(table, "| Typed in Espo "):
		e.typeWithIDs(tableCells(table))
	case strings.HasPrefix(table, "| Typed in "):
		e.typeIn(tableCells(table))
	case strings.HasPrefix(table, "| Command "):
		for _, row := range tableCells(table)[1:] {
			e.settle(strings.Fields(row[0]))
		}
	case strings.HasPrefix(table, "| Teams in Espo "):
		for _, row := range tableCells(table)[1:] {
			e.crm.AddTeam(row[0])
		}
	default:
		e.runAll()
		e.compare(tableCells(e.withRealIDs(table)))
	}
}

// joinCodes links a code to the record that the first integration has for another, written as C1_RECORD, or merges
// two of that one's records and adds the alias.
func (e *example) joinCodes(words []string) {
	first, last := *e.world, len(words)-1
	first.in = e.config.Integrations[0]
	code, other := words[last-1], strings.TrimSuffix(words[last], "_RECORD")
	named := first
	if named.in.ID = e.ids[words[last-2]]; words[0] == "link" {
		e.must(named.linkTo(code, first.record(other).ID()))
		return
	}
	named.merge(other, code)
	e.must(named.tryAlias(code, other))
}

func tableCells(table string) (rows [][]string) {
	for line := range strings.Lines(strings.ReplaceAll(table, `\|`, "\x00")) {
		cells := strings.Split(line, "|")
		for i, cell := range cells {
			cells[i] = strings.ReplaceAll(strings.Trim(cell, " `"), "\x00", "|")
		}
		rows = append(rows, cells[1:len(cells)-1])
	}
	return slices.Delete(rows, 1, 2)
}

func (e *example) configure(text string) {
	config, err := rule.Parse([]byte(text))
	e.must(err)
	for i := range config.Connections {
		config.Connections[i].Path, config.Connections[i].SettleSeconds = e.conn.Path, new(0)
	}
	for _, in := range config.Integrations {
		e.ids[in.ID] = e.crm.Unique(in.ID)
	}
	for i := range config.Integrations {
		in := &config.Integrations[i]
		in.ID, in.KeyOf, in.NewFor = e.ids[in.ID], e.ids[in.KeyOf], e.ids[in.NewFor]
		for n, id := range in.After {
			in.After[n] = e.ids[id]
		}
		for n, row := range in.Mapping {
			in.Mapping[n].KeyOf = e.ids[row.KeyOf]
		}
	}
	e.config, e.saved = config, false
}

func (e *example) addFields(table [][]string) {
	entity := strings.TrimPrefix(table[0][0], "Added to ")
	if isAdded(entity) {
		e.crm.AddEntity(entity[1:])
	}
	for _, row := range table[1:] {
		name := row[0]
		if !isAdded(entity) {
			name = strings.ToLower(name[1:2]) + name[2:]
		}
		if how, other, isLink := strings.Cut(strings.TrimPrefix(row[1], "relationship: "), " with "); isLink {
			kind := map[string]string{"many-to-one": "manyToOne", "many-to-many": "manyToMany"}[how]
			equal(e.world, e.crm.AddLink(entity, name, kind, other), row[0])
			continue
		}
		equal(e.world, e.crm.AddField(entity, name, espotest.Values{"type": row[1]}), row[0])
	}
}

var isAdded = regexp.MustCompile(`^C[A-Z]`).MatchString

func (e *example) saveOnce() {
	if !e.saved {
		var entities []string
		for _, in := range e.config.Integrations {
			entities = append(entities, in.Entity)
			e.crm.OwnKeys(in.Entity, in.ID)
		}
		e.open(e.t.TempDir(), "")
		needs := prepare.Request{Entities: entities, Integrations: e.config.Integrations, Language: report.English}
		_, err := e.Connect(e.ctx, e.crm.URL, e.crm.PrepareFor(needs).APIKey, "")
		e.must(err)
		e.must(e.Save(e.ctx, e.config, false))
		e.saved = true
	}
}

func (e *example) runAll() {
	e.saveOnce()
	if !e.waiting {
		return
	}
	for _, in := range e.config.Integrations {
		if in.Direction == rule.Outbound {
			continue
		}
		result := e.keep(e.Run(e.ctx, in.ID, engine.RunOptions{}))
		if result.Status != report.OK || result.Counts.Reject+result.Counts.CellReject > 0 {
			e.t.Fatalf("%s: %s %+v: %v\n%s\n%s", in.ID, result.Status, result.Counts, result.Failure, notes(result), e.reasons(result))
		}
	}
	e.waiting = false
	equal(e.world, e.files(), nil)
}

func (e *example) compare(table [][]string) {
	entity, keyField := table[0][0], "cExternalKey"
	if isAdded(entity) {
		keyField = "externalKey"
	}
	var got [][]string
	for id, unique := range e.ids {
		var found struct{ List []crm.Record }
		query := url.Values{"where[0][type]": {"startsWith"}, "where[0][attribute]": {keyField}, "where[0][value]": {unique + ":"}}
		e.crm.Call(http.MethodGet, entity+"?"+query.Encode(), nil, &found)
		for _, listed := range found.List {
			record := e.crm.Get(entity, listed.ID())
			row := []string{id + strings.TrimPrefix(record.Text(keyField), unique)}
			for _, attribute := range table[0][1:] {
				row = append(row, shownOnPage(record, attribute))
			}
			got = append(got, row)
		}
	}
	want := table[1:]
	slices.SortFunc(got, slices.Compare)
	slices.SortFunc(want, slices.Compare)
	equal(e.world, got, want)
	e.compared += len(want)
}

// shownOnPage lists the names of linked records in the order of the alphabet, and so numbers or addresses after the primary one.
func shownOnPage(record crm.Record, attribute string) string {
	var names map[string]string
	type channel struct{ PhoneNumber, EmailAddress, Type string }
	var channels []channel
	var items []string
	switch {
	case json.Unmarshal(record[attribute], &names) == nil:
		for _, name := range names {
			items = append(items, name)
		}
		slices.Sort(items)
	case json.Unmarshal(record[attribute], &channels) == nil:
		slices.SortFunc(channels[min(1, len(channels)):], func(a, b channel) int {
			return strings.Compare(a.PhoneNumber+a.EmailAddress, b.PhoneNumber+b.EmailAddress)
		})
		for _, c := range channels {
			if c.PhoneNumber != "" {
				items = append(items, fmt.Sprintf("%s (%s)", c.PhoneNumber, c.Type))
			} else {
				items = append(items, c.EmailAddress)
			}
		}
	default:
		return record.Text(attribute)
	}
	return strings.Join(items, ", ")
}

func (e *example) withRealIDs(text string) string {
	return strings.NewReplacer(e.typedIDs...).Replace(text)
}

// send runs the outbound integrations on all that the CRM holds, and sets their questions aside.
func (e *example) send() {
	e.runAll()
	e.crm.Wait(6 * time.Second)
	for _, in := range e.config.Integrations {
		if in.Direction == rule.Outbound && e.keep(e.Run(e.ctx, in.ID, engine.RunOptions{})).Status == report.Suspect {
			_, err := e.SetAside(e.ctx, in.ID, engine.RunOptions{})
			e.must(err)
		}
	}
}

func (e *example) typeWithIDs(table [][]string) {
	e.send()
	for _, row := range table[1:] {
		values := espotest.Values{}
		for i, attribute := range table[0][1:] {
			values[attribute] = row[i+1]
		}
		e.typedIDs = append(e.typedIDs, row[0], e.crm.Create("Account", values))
	}
}

func (e *example) compareSent(want string) {
	e.send()
	equal(e.world, len(e.files()), 1)
	path := filepath.Join(e.conn.Path, e.files()[0])
	sent, err := os.ReadFile(path)
	e.must(err)
	e.must(os.Remove(path))
	equal(e.world, strings.ReplaceAll(string(sent), "\r\n", "\n"), "\uFEFF"+e.withRealIDs(want)+"\n")
}
