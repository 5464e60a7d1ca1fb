package mcpstdio

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"yandex-browser-mcp/broker"
)

// keeping answers every tool with a long text, and keeps the first part of what it is given.
func keeping(refusal error) answerFunc {
	return func(_ context.Context, call broker.Call) (broker.Result, error) {
		if call.Tool != (broker.Keep{}).Tool() {
			return broker.Result{TabID: 1, Body: strings.Repeat("строка\n", 5000), Cursor: "later"}, nil
		}
		var kept broker.Keep
		_ = json.Unmarshal(call.Args, &kept)
		return broker.Result{Body: string([]rune(kept.Text)[:kept.MaxChars]), Cursor: "kept"}, refusal
	}
}

func TestTheBoundFollowsTheClientsNameUnlessTheFlagIsGiven(t *testing.T) {
	const whole = 65_027
	for _, c := range []struct {
		client     string
		flag, want int
	}{
		{"Cline", 0, 7000}, {"@cline/core", 0, 7000}, {"Visual Studio Code - Insiders", 0, 7500}, {"codex-mcp-client", 0, 9000},
		{"gemini-cli-mcp-client", 0, 39_000}, {"opencode", 0, 50_000}, {"unknown", 0, whole},
		{"Cline", 20_000, 20_000}, {"unknown", MinMaxBytes, MinMaxBytes}, {"Cline", NoMaxBytes, whole},
	} {
		t.Run(fmt.Sprint(c.client, c.flag), func(t *testing.T) {
			options := newOptions(t)
			options.MaxBytes = c.flag
			startHost(t, options, "yandex-1", keeping(nil))
			raw := startRaw(t, options)
			raw.send(strings.Replace(initialize, `"raw"`, `"`+c.client+`"`, 1))
			raw.receive()
			raw.send(callLine(1, "snapshot", `{}`))
			var answer struct {
				Result struct{ Content []struct{ Text string } }
			}
			must(t, json.Unmarshal([]byte(raw.receive()), &answer))
			if got := len(answer.Result.Content[0].Text); got > c.want || got < c.want-cursorRoom {
				t.Errorf("the text has %d bytes, want nearly %d", got, c.want)
			}
		})
	}
}

func TestARestThatNoHostKeepsIsSaidToBeLostAndOffersNoCursor(t *testing.T) {
	options := newOptions(t)
	options.MaxBytes = MinMaxBytes
	options.Diagnose = func(context.Context) string { return strings.Repeat("причина ", 500) }
	c := connect(t, options)
	texts := []string{c.fail(broker.NotConnected, "snapshot", `{}`, "the rest is lost (not_connected)")}
	startHost(t, options, "yandex-1", keeping(broker.Errorf(broker.Denied, "paused.")))
	texts = append(texts, c.call("snapshot", `{}`))
	wantParts(t, texts[1], "the rest is lost (denied)")
	for _, text := range texts {
		if len(text) > MinMaxBytes || strings.Contains(text, "cursor") {
			t.Errorf("%d bytes: %s", len(text), text)
		}
	}
}
