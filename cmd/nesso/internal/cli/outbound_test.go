package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

const wayBack = `
version: 1
connections:
  - {id: back, kind: folder, path: out}
integrations:
  - {id: born, direction: outbound, connection: back, entity: Account, new_for: %s, mapping: [{column: espo_id, field: id}]}
`

func TestTheFirstRunForNewRecordsNamesItsTwoAnswers(t *testing.T) {
	t.Setenv("NESSO_TEST_ESPO_URL", "") // a real Espo has other records with no key
	o := readyOffice(t)
	o.write("back.yaml", fmt.Sprintf(wayBack, o.id))
	o.nesso("config", "import", "back.yaml", "--yes").exits(exitDone)
	o.nesso("connection", "test", "back").exits(exitFailed).says("out")
	o.must(os.Mkdir("out", 0o700))
	o.nesso("connection", "test", "back").exits(exitDone).says("Nesso can write files in")

	id, _ := o.typeIn("Nuova")
	o.ahead.Add(6)
	o.nesso("run", "born").exits(6).says("Nuova would be sent", "To leave them out:  nesso set-aside born", "To send them:  nesso run born --accept")
	o.nesso("run", "born", "--accept").exits(exitDone).says("1 record went to the file born_")
	files, _ := filepath.Glob("out/*")
	o.equal(1, len(files))
	o.equal("\uFEFFespo_id\r\n"+id+"\r\n", o.read(files[0]))
	o.nesso("undo", "born").exits(exitDone).says("cannot be taken back")
}
