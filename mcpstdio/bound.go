package mcpstdio

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/internal/tools"
)

const (
	// MinMaxBytes is the least Options.MaxBytes that leaves room for text beside a result's own lines.
	MinMaxBytes = 1000
	// NoMaxBytes as Options.MaxBytes lifts the bound that the client's name would set.
	NoMaxBytes = -1

	// restPrefix marks the cursor of what the bound cut from a result.
	restPrefix = "rest-"
	// cursorRoom is the most that a line with a cursor takes, and headingRoom the line "continued".
	cursorRoom  = 64
	headingRoom = len("continued mid-line\n")

	readTheRest = "… cut to fit. Do not repeat the call: give this cursor to browser_read."
)

// clientLimits is how much some clients show a model whole, by the start of their name. They cut
// a longer result, often in the middle, or put it in a file. The figures leave room for their wrapping.
var clientLimits = []struct {
	name  string
	bytes int
}{
	{"cline", 7000}, {"@cline/", 7000},
	{"visual studio code", 7500},
	{"codex", 9000},
	{"gemini-cli", 39_000},
	{"opencode", 50_000}, {"kilo", 50_000},
	{"claude-code", 50_000},
}

// bound keeps the text of one call's result within a number of bytes. What it cuts goes to a host,
// whose paging makes the cuts, so that they are as safe as any other and a new connection can go on.
type bound struct {
	routes router
	tool   *tools.Tool
	// limit is 0 for none.
	limit int
}

// boundedCall is the way of every result to the client.
func (s *server) boundedCall(ctx context.Context, t *tools.Tool, request *mcp.CallToolRequest) *mcp.CallToolResult {
	b := bound{routes: router{browsers: s.browsers, options: s.options}, tool: t, limit: max(s.options.MaxBytes, 0)}
	if client := request.ClientInfo(); client != nil {
		b.routes.caller.Name = tools.Shorten(client.Name)
		for _, known := range clientLimits {
			if s.options.MaxBytes == 0 && strings.HasPrefix(strings.ToLower(client.Name), known.name) {
				b.limit = known.bytes
			}
		}
	}
	// Any tool takes such a cursor, so that a model which sends it with its click does not click again.
	var given struct{ Cursor string }
	_ = json.Unmarshal(tools.Unwrap(request.Params.Arguments), &given) // The call itself explains bad arguments.
	if cursor, isRest := strings.CutPrefix(strings.Trim(given.Cursor, "\" \n"), restPrefix); isRest {
		return b.fit(ctx, b.rest(ctx, cursor))
	}
	return b.fit(ctx, s.call(ctx, t, request))
}

func (b bound) fit(ctx context.Context, answer *mcp.CallToolResult) *mcp.CallToolResult {
	var texts []string
	others := slices.DeleteFunc(slices.Clone(answer.Content), func(block mcp.Content) bool {
		text, isText := block.(*mcp.TextContent)
		if isText {
			texts = append(texts, text.Text)
		}
		return isText
	})
	whole := strings.Join(texts, "\n")
	if b.limit == 0 || len(whole) <= b.limit {
		return answer
	}
	// The first line says how the text below it goes on, so it must not end up alone.
	heading, body, _ := strings.Cut(whole, "\n")
	if len(heading) > b.limit/2 {
		heading, body = "", whole
	}
	advice := b.advice(answer.IsError)
	shown := prefixWithin(body, b.limit-len(heading)-len(advice)-cursorRoom)
	if part, err := b.keep(ctx, body, utf8.RuneCountInString(shown)); err == nil {
		answer.Content = b.blocks(joinLines(heading, part.Body), advice, restLine(part), answer.IsError)
	} else {
		lost := fmt.Sprintf("… cut to fit, and the rest is lost (%s). Ask for less, but do not repeat an action.", broker.AsError(err).Code)
		shown = prefixWithin(body, b.limit-len(heading)-len(lost)-len("\n\n"))
		answer.Content = b.blocks(joinLines(heading, shown), "", lost, answer.IsError)
	}
	answer.Content = append(answer.Content, others...)
	return answer
}

// advice is for a result whose own tool is no place for its cursor.
func (b bound) advice(failed bool) string {
	if failed || !b.tool.Takes("cursor") {
		return readTheRest
	}
	return ""
}

func (b bound) blocks(text, advice, more string, failed bool) []mcp.Content {
	if b.tool.AnswersJSON() && !failed {
		return textBlocks(text, more)
	}
	return textBlocks(joinLines(text, advice, more))
}

// keep gives a text to the first host that takes it.
func (b bound) keep(ctx context.Context, text string, firstChars int) (part broker.Result, err error) {
	found, err := b.routes.narrow(ctx, b.routes.browsers.survey(ctx, b.routes.caller))
	if errors.Is(err, errNoBrowser) {
		return part, broker.Errorf(broker.NotConnected, "no browser is connected.")
	}
	if err != nil {
		return part, err
	}
	for _, keeper := range found.connected {
		ctx, cancel := context.WithTimeout(ctx, listPatience)
		part, err = keeper.conn.Call(ctx, b.routes.caller, broker.Keep{Text: text, MaxChars: firstChars})
		cancel()
		if err == nil {
			break
		}
	}
	return part, err
}

// rest returns the next part of a kept result. The last part ends with that result's own cursor, if it had one.
func (b bound) rest(ctx context.Context, cursor string) *mcp.CallToolResult {
	ctx, cancel := context.WithTimeout(ctx, defaultBackstop)
	defer cancel()
	var keeper *browser
	err := b.routes.patiently(ctx, func(found census) (err error) {
		keeper, err = b.routes.owner(ctx, found, broker.Locate{Cursor: cursor})
		return err
	})
	if err != nil {
		return errorResult(err)
	}
	read := func(chars int) (broker.Result, error) {
		return keeper.conn.Call(ctx, b.routes.caller, broker.Tabs{Paging: broker.Paging{Cursor: cursor, MaxChars: min(chars, broker.MaxMaxChars)}})
	}
	// A character takes one to four bytes, so the first reading shows how many fit.
	room := cmp.Or(b.limit, utf8.UTFMax*broker.MaxMaxChars+headingRoom) - headingRoom
	part, err := read(room)
	advice := b.advice(false)
	if cutRoom := room - len(advice) - cursorRoom; err == nil && (len(part.Body) > room || len(part.Body) > cutRoom && part.Cursor != "") {
		part, err = read(utf8.RuneCountInString(prefixWithin(part.Body, cutRoom)))
	}
	switch {
	case err != nil:
		return errorResult(err)
	case b.tool.AnswersJSON():
		// JSON has no line break, so one begins what was the second block.
		value, more, _ := strings.Cut(part.Body, "\n")
		return &mcp.CallToolResult{Content: textBlocks(value, joinLines(more, restLine(part)))}
	case part.Cursor == "":
		advice = ""
	}
	return &mcp.CallToolResult{Content: textBlocks(joinLines(part.Summary, part.Body, advice, restLine(part)))}
}

func restLine(part broker.Result) string {
	if part.Cursor != "" {
		part.Cursor = restPrefix + part.Cursor
	}
	return moreLine(part)
}

// prefixWithin returns the whole characters that fit in so many bytes.
func prefixWithin(text string, bytes int) string {
	if len(text) <= bytes {
		return text
	}
	for bytes > 0 && !utf8.RuneStart(text[bytes]) {
		bytes--
	}
	return text[:bytes]
}
