package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/urfave/cli/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"yandex-browser-mcp/internal/lazy"
)

func callCommand(version string) *cli.Command {
	return &cli.Command{
		Name:      "call",
		Usage:     "call one tool from a shell or script",
		ArgsUsage: "TOOL [KEY=VALUE...] [JSON | -]",
		Description: "The tool's arguments are KEY=VALUE words, a JSON object, or both; - reads the JSON from stdin.\n" +
			"Repeat a key for a list. TOOL needs no browser_. A tool's error goes to stderr, with exit status 1.\n" +
			"Each call is a new client, so give a tabId or a ref to the tools that change a page.\n\n" +
			program + " call tabs\n" +
			program + " call click tabId=412 target=text=Save\n" +
			program + ` call browser_click '{"tabId": 412, "target": "text=Save"}'`,
		Flags:  serverFlags(),
		Action: func(c *cli.Context) error { return call(c, version) },
	}
}

func call(c *cli.Context, version string) error {
	if c.NArg() == 0 {
		return usageError(c, "name a tool, such as browser_tabs")
	}
	args, err := callArguments(c)
	if err != nil {
		return err
	}
	agent, err := startAgent(c.Context, "call", version, serverOptions(c))
	if err != nil {
		return err
	}
	defer agent.close()
	got, err := agent.call(c.Context, "browser_"+strings.TrimPrefix(c.Args().First(), "browser_"), args)
	if err != nil {
		return err
	}
	if got.image != nil {
		fmt.Fprintf(c.App.ErrWriter, "The image (%s, %d bytes) is not printed: pass \"path\" to save it.\n", got.image.MIMEType, len(got.image.Data))
	}
	_, err = fmt.Fprintln(c.App.Writer, got.text)
	return err
}

var keyValue = lazy.Regexp(`(?s)^([A-Za-z]\w*)=(.*)$`)

// callArguments sends each VALUE as text, which the server reads as its parameter's type.
func callArguments(c *cli.Context) (arguments, error) {
	values := map[string][]string{}
	var object string
	for _, word := range c.Args().Tail() {
		switch pair := keyValue().FindStringSubmatch(word); {
		case pair != nil:
			values[pair[1]] = append(values[pair[1]], pair[2])
		case object == "" && (word == "-" || strings.HasPrefix(strings.TrimSpace(word), "{") || len(values) == 0 && !strings.HasPrefix(word, "--")):
			object = word
		default:
			return nil, usageError(c, "%q is not KEY=VALUE: put flags before the tool's name, and quote the JSON, or a value that has spaces", word)
		}
	}
	fields, err := jsonArguments(object, c.App.Reader)
	if err != nil {
		return nil, err
	}
	args := arguments{}
	for key, value := range fields {
		args[key] = value
	}
	for key, given := range values {
		switch {
		case fields[key] != nil:
			return nil, usageError(c, "%s is given both in the JSON and as %[1]s=", key)
		case len(given) == 1:
			args[key] = given[0]
		default:
			args[key] = given
		}
	}
	return args, nil
}

func jsonArguments(given string, stdin io.Reader) (map[string]json.RawMessage, error) {
	text := []byte(given)
	if given == "-" {
		// Notepad and PowerShell write a byte order mark, and often UTF-16.
		var err error
		if text, err = io.ReadAll(transform.NewReader(stdin, unicode.BOMOverride(transform.Nop))); err != nil {
			return nil, fmt.Errorf("cannot read the arguments from stdin: %w", err)
		}
	}
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, nil
	}
	if !utf8.Valid(text) {
		return nil, fmt.Errorf("bad_argument: the arguments are not Unicode text. Save them as UTF-8")
	}
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(text, &fields); err != nil {
		return nil, fmt.Errorf(`bad_argument: the arguments must be one JSON object, like {"tabId": 412}, not %.60q. `+
			"If your shell drops the quotes, write tabId=412, or pass - and send the JSON on stdin", text)
	}
	return fields, nil
}
