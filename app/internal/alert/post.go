package alert

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"strings"
	"time"

	"nesso/engine"
	"nesso/engine/report"
)

const postTime = 20 * time.Second

// A chat tool would take <!channel> or @everyone in a name as a call to everybody.
var forChat = strings.NewReplacer("<", "‹", "@", "＠")

func (n Network) post(ctx context.Context, settings *engine.Engine, text string) error {
	address, err := settings.AlertAddress(ctx)
	switch {
	case err != nil:
		return report.Say("alert.address_shut").Because(err)
	case address == "":
		return errNoChannel
	}
	if n.Posts == nil {
		if n.Posts, err = settings.Transport(ctx); err != nil {
			return err
		}
	}
	return postTo(ctx, n.Posts, address, forChat.Replace(text))
}

// postTo sends a text to a chat tool's webhook. The address is a secret, so no error quotes it or the reply.
func postTo(ctx context.Context, transport http.RoundTripper, address, text string) error {
	unreachable := report.Say("alert.unreachable")
	target, err := url.Parse(address)
	if err != nil {
		return unreachable
	}
	body, err := json.Marshal(payload(target, text))
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return unreachable
	}
	request.Header.Set("Content-Type", "application/json; charset=UTF-8")
	client := http.Client{
		Transport: transport, Timeout: postTime,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	response, err := client.Do(request)
	if err != nil {
		return unreachable
	}
	defer response.Body.Close()
	if response.StatusCode < http.StatusOK || response.StatusCode >= http.StatusMultipleChoices {
		return report.Say("alert.refused").Num("status", response.StatusCode)
	}
	return nil
}

type object = map[string]any

// payload goes by the address, because no one body suits all: Google Chat refuses a property that it does not know.
func payload(target *url.URL, text string) object {
	under := func(domain string) bool { return strings.HasSuffix("."+strings.ToLower(target.Hostname()), "."+domain) }
	switch {
	case (under("discord.com") || under("discordapp.com")) && !strings.HasSuffix(target.Path, "/slack"):
		return object{"content": text}
	case under("logic.azure.com") || under("powerplatform.com") || under("webhook.office.com"):
		return teamsCard(text)
	}
	return object{"text": text}
}

func teamsCard(text string) object {
	var blocks []object
	for line := range strings.SplitSeq(text, "\n") {
		blocks = append(blocks, object{"type": "TextBlock", "text": line, "wrap": true})
	}
	return object{"type": "message", "attachments": []object{{
		"contentType": "application/vnd.microsoft.card.adaptive",
		"content":     object{"type": "AdaptiveCard", "version": "1.2", "body": blocks},
	}}}
}
