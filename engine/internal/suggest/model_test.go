package suggest

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"nesso/engine/report"
	"nesso/engine/rule"
)

// fakeModel is a transport that gives one answer to everything, or fails when it has no status.
type fakeModel struct {
	status int
	answer string
	heard  []string
}

func (f *fakeModel) RoundTrip(r *http.Request) (*http.Response, error) {
	body, _ := io.ReadAll(r.Body)
	f.heard = append(f.heard, r.URL.String()+" "+r.Header.Get("Authorization")+" "+string(body))
	if f.status == 0 {
		return nil, errors.New("no route to " + r.URL.Host)
	}
	header := http.Header{"Location": {"https://elsewhere.invalid/"}}
	return &http.Response{StatusCode: f.status, Header: header, Body: io.NopCloser(strings.NewReader(f.answer))}, nil
}

func saying(content string) *fakeModel {
	quoted, _ := json.Marshal(content)
	return &fakeModel{status: http.StatusOK, answer: `{"choices":[{"message":{"content":` + string(quoted) + `}}]}`}
}

func halfMapped() []rule.MappingRow {
	return []rule.MappingRow{{Column: "A", Field: "name"}, {Column: "B"}, {Column: "C"}, {Column: "D"}}
}

func TestTheRequestHoldsBriefSamplesOfUnmappedColumnsOnly(t *testing.T) {
	long := strings.Repeat("è", 100)
	sample := sampleOf("Nome;Zona;Password web;Link", "Alfa;"+long+";hunter2;ftp://u:hunter2@h", "Beta;;x;", "Gamma;Nord;x;", "Delta;Nord", "Eta;Sud", "Zeta;Est")
	rows := []rule.MappingRow{{Column: "Nome", Field: "name"}, {Column: "zona"}, {Column: "Password web"}, {Column: "Link"}}
	var request chatRequest
	var got question
	if err := json.Unmarshal(ModelRequest("small", sample, rows, fieldsOf("name", "cArea=Area", "cExternalKey")), &request); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal([]byte(request.Messages[1].Content), &got); err != nil || request.Model != "small" {
		t.Fatal(err, request.Model)
	}
	want := question{
		Columns: []askedColumn{{"zona", []string{long[:80], "Nord", "Sud"}}, {Header: "Password web"}, {Header: "Link"}},
		Fields:  []offeredField{{Name: "cArea", Label: "Area"}},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestTheModelFillsOnlyEmptyRowsWithFreeRealFields(t *testing.T) {
	for content, want := range map[string]string{
		`{"A": "website", "b": "type", "C": null, "Z": "phoneNumber"}`: "name;type;;",
		`{"B": "name", "C": "invented", "D": "cExternalKey"}`:          "name;;;",
		`{"B": "type", "C": "type", "D": "website"}`:                   "name;;;website",
		"<think>{hm}</think>Sure:\n```json\n{\"C\": \"type\"}\n```":    "name;;type;",
	} {
		rows := halfMapped()
		got, err := AskModel(t.Context(), saying(content), "https://model.invalid", "", nil, rows, accountFields)
		if err != nil || mapped(got) != want || mapped(rows) != "name;;;" {
			t.Errorf("%s: got %s, %v", content, mapped(got), err)
		}
	}
}

func TestTheBodyThatWasShownIsWhatIsSent(t *testing.T) {
	for _, address := range []string{"https://model.invalid", "https://model.invalid/v1/", " https://model.invalid/v1/chat/completions"} {
		model := saying("{}")
		_, err := AskModel(t.Context(), model, address, "k\n", []byte("shown"), halfMapped(), accountFields)
		if diff := cmp.Diff([]string{"https://model.invalid/v1/chat/completions Bearer k shown"}, model.heard); err != nil || diff != "" {
			t.Error(err, diff)
		}
	}
}

func TestAFailedCallKeepsTheRowsAndTellsNoSecret(t *testing.T) {
	const address, key = "https://model.invalid", "sk-hunter2"
	for _, c := range []struct {
		model         *fakeModel
		address, code string
		calls         int
	}{
		{saying("{}"), " ", "suggest.model.no_address", 0},
		{saying("{}"), "model.invalid", "suggest.model.bad_address", 0},
		{&fakeModel{}, address, "suggest.model.unreachable", 1},
		{&fakeModel{status: 401, answer: "wrong key " + key}, address, "suggest.model.key", 1},
		{&fakeModel{status: 307}, address, "suggest.model.redirect", 1},
		{&fakeModel{status: 429}, address, "suggest.model.busy", 1},
		{&fakeModel{status: 404}, address, "suggest.model.refused", 1},
		{&fakeModel{status: 200, answer: "<html>"}, address, "suggest.model.bad_answer", 1},
		{saying("I cannot tell."), address, "suggest.model.bad_answer", 1},
	} {
		rows, err := AskModel(t.Context(), c.model, c.address, key, nil, halfMapped(), accountFields)
		if !errors.Is(err, report.Say(c.code)) || mapped(rows) != "name;;;" || len(c.model.heard) != c.calls {
			t.Fatalf("%s: got %v after %d calls", c.code, err, len(c.model.heard))
		}
		if text := err.Error(); strings.Contains(text, key) || strings.Contains(text, ".invalid") {
			t.Error(text)
		}
	}
}

func TestCancellingIsNotAFailureOfTheModel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := AskModel(ctx, &fakeModel{}, "https://model.invalid", "", nil, halfMapped(), accountFields); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}
