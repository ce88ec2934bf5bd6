package suggest

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"nesso/engine/internal/source"
	"nesso/engine/report"
	"nesso/engine/rule"
)

const (
	// modelTimeout leaves time for a model that runs on an office computer.
	modelTimeout   = 3 * time.Minute
	maxAnswerBytes = 1 << 20
)

// AskModel sends body to an OpenAI-compatible address, and gives rows with the empty ones filled where the
// model named a field that exists and is free. On an error the rows come back as they were. With no address,
// or no empty row, it contacts nothing. A nil transport is the default one.
func AskModel(ctx context.Context, transport http.RoundTripper, address, key string, body []byte,
	rows []rule.MappingRow, fields []report.Field,
) ([]rule.MappingRow, error) {
	endpoint, err := chatEndpoint(address)
	if err != nil || !slices.ContainsFunc(rows, unmapped) {
		return rows, err
	}
	answer, err := post(ctx, transport, endpoint, strings.TrimSpace(key), body)
	if err != nil {
		return rows, err
	}
	choices, ok := readChoices(answer)
	if !ok {
		return rows, report.Say("suggest.model.bad_answer")
	}
	return withChoices(rows, choices, fields), nil
}

// chatEndpoint takes a server, its base path or the whole endpoint, since providers document any of the three.
func chatEndpoint(address string) (string, error) {
	if address = strings.TrimSpace(address); address == "" {
		return "", report.Say("suggest.model.no_address")
	}
	endpoint, err := url.Parse(address)
	if err != nil || (endpoint.Scheme != "http" && endpoint.Scheme != "https") || endpoint.Host == "" {
		return "", report.Say("suggest.model.bad_address")
	}
	const chat = "/chat/completions"
	base := strings.TrimRight(endpoint.Path, "/")
	if base == "" {
		base = "/v1"
	}
	endpoint.Path = strings.TrimSuffix(base, chat) + chat
	return endpoint.String(), nil
}

// post passes on neither Go's error nor the server's text: they repeat the address, and some the key.
func post(ctx context.Context, transport http.RoundTripper, endpoint, key string, body []byte) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, modelTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, endpoint, bytes.NewReader(body))
	if err != nil {
		return nil, report.Say("suggest.model.bad_address")
	}
	request.Header.Set("Content-Type", "application/json")
	if key != "" {
		request.Header.Set("Authorization", "Bearer "+key)
	}
	client := http.Client{
		Transport:     transport,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	response, err := client.Do(request)
	if err != nil {
		return nil, noAnswer(ctx)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, refusal(response.StatusCode)
	}
	answer, err := io.ReadAll(io.LimitReader(response.Body, maxAnswerBytes))
	if err != nil {
		return nil, noAnswer(ctx)
	}
	return answer, nil
}

func noAnswer(ctx context.Context) error {
	switch {
	case errors.Is(ctx.Err(), context.Canceled):
		return ctx.Err()
	case ctx.Err() != nil:
		return report.Say("suggest.model.timeout")
	}
	return report.Say("suggest.model.unreachable")
}

func refusal(status int) report.Message {
	switch {
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		return report.Say("suggest.model.key")
	case status == http.StatusTooManyRequests, status >= http.StatusInternalServerError:
		return report.Say("suggest.model.busy").Num("status", status)
	case status >= http.StatusMultipleChoices && status < http.StatusBadRequest:
		return report.Say("suggest.model.redirect")
	}
	return report.Say("suggest.model.refused").Num("status", status)
}

// readChoices gives the field for each column's key. Models wrap their JSON in fences, prose or their thinking.
func readChoices(answer []byte) (map[string]string, bool) {
	var completion struct {
		Choices []struct{ Message chatMessage }
	}
	if json.Unmarshal(answer, &completion) != nil || len(completion.Choices) == 0 {
		return nil, false
	}
	content := completion.Choices[0].Message.Content
	if _, afterThinking, thought := strings.Cut(content, "</think>"); thought {
		content = afterThinking
	}
	_, object, _ := strings.Cut(content, "{")
	var byHeader map[string]string
	if json.NewDecoder(strings.NewReader("{"+object)).Decode(&byHeader) != nil {
		return nil, false
	}
	choices := make(map[string]string, len(byHeader))
	for header, field := range byHeader {
		choices[source.ColumnKey(header)] = field
	}
	return choices, true
}

func withChoices(rows []rule.MappingRow, choices map[string]string, fields []report.Field) []rule.MappingRow {
	t := newTarget(fields, report.Italian)
	claims := make([]claim, len(rows))
	for n, row := range rows {
		if c, exists := t.named(choices[source.ColumnKey(row.Column)]); exists && unmapped(row) && !mapsField(rows, c.Name) {
			claims[n] = claim{field: c, strength: exact}
		}
	}
	filled := slices.Clone(rows)
	for n := range filled {
		if wins(claims, n) {
			filled[n] = t.fill(filled[n], claims[n].field)
		}
	}
	return filled
}
