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
)

func callCommand(version string) *cli.Command {
	return &cli.Command{
		Name:      "call",
		Usage:     "call one tool from a shell or script",
		ArgsUsage: "TOOL [JSON | -]",
		Description: "JSON is the tool's arguments; - reads them from stdin. A tool's error goes to stderr, with exit status 1.\n" +
			"Each call is a new client, so give a tabId or a ref to the tools that change a page.\n\n" +
			program + " call browser_tabs\n" +
			program + ` call browser_click '{"tabId": 412, "target": "text=Save"}'`,
		Flags:  serverFlags(),
		Action: func(c *cli.Context) error { return call(c, version) },
	}
}

func call(c *cli.Context, version string) error {
	if c.NArg() == 0 {
		return usageError(c, "name a tool, such as browser_tabs")
	}
	if c.NArg() > 2 {
		return usageError(c, "%q is one argument too many: put flags before the tool's name, and quote the JSON", c.Args().Get(2))
	}
	args, err := toolArguments(c.Args().Get(1), c.App.Reader)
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

func toolArguments(given string, stdin io.Reader) (json.RawMessage, error) {
	text := []byte(given)
	if given == "-" {
		// Notepad and PowerShell write a byte order mark, and often UTF-16.
		var err error
		if text, err = io.ReadAll(transform.NewReader(stdin, unicode.BOMOverride(transform.Nop))); err != nil {
			return nil, fmt.Errorf("cannot read the arguments from stdin: %w", err)
		}
	}
	if len(bytes.TrimSpace(text)) == 0 {
		return json.RawMessage("{}"), nil
	}
	if !utf8.Valid(text) {
		return nil, fmt.Errorf("bad_argument: the arguments are not Unicode text. Save them as UTF-8")
	}
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(text, &fields); err != nil {
		return nil, fmt.Errorf(`bad_argument: the arguments must be one JSON object, like {"tabId": 412}, not %.60q. `+
			"If your shell drops the quotes, pass - and send the JSON on stdin", text)
	}
	return text, nil
}
