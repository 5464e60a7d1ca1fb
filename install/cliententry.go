package install

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"yandex-browser-mcp/install/internal/configfile"
)

// serverName is the product's name in MCP clients' configs.
const serverName = "yandex_browser"

// read parses a config. content is nil if the file is missing.
func (c client) read(path string) (content []byte, document *configfile.Document, err error) {
	content, err = os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, nil, err
	}
	document, err = configfile.Parse(content, c.syntax)
	return content, document, err
}

func (c client) hasEntry(path string) bool {
	_, document, err := c.read(path)
	if err != nil {
		return false
	}
	_, found := c.entryName(document)
	return found
}

// entryName finds our entry: under our name, or under one that the user gave it.
func (c client) entryName(document *configfile.Document) (name string, found bool) {
	servers, _ := document.Get(c.section).(map[string]any)
	if name := c.acceptable(serverName); isOurProgram(c.program(document, name)) {
		return name, true
	}
	if servers[serverName] != nil {
		return serverName, true
	}
	for _, name := range slices.Sorted(maps.Keys(servers)) {
		if isOurProgram(c.program(document, name)) {
			return name, true
		}
	}
	return c.acceptable(serverName), false
}

// program is what an entry starts, in any of the three ways in which clients write that.
func (c client) program(document *configfile.Document, name string) string {
	command := document.Get(c.section, name, "command")
	switch written := command.(type) {
	case []any:
		if len(written) > 0 {
			command = written[0]
		}
	case map[string]any:
		command = written["path"] // Zed's older form.
	}
	path, _ := command.(string)
	return path
}

func isOurProgram(path string) bool {
	name := strings.ToLower(path[strings.LastIndexAny(path, `/\`)+1:])
	return strings.TrimSuffix(name, ".exe") == "yandex-browser-mcp"
}

// form is a way to write JSON that we can edit, but that some clients cannot read.
type form int

const (
	notPlainJSON form = iota
	trailingComma
	markedUTF8
)

// caveat warns of a file that its own client rejects.
func (m machine) caveat(c client, path string, content []byte) string {
	switch {
	case slices.Contains(c.rejects, notPlainJSON) && !isPlainJSON(content):
		return m.Sprintf("%s has comments or trailing commas, which %s does not accept. Remove them.", path, c.name)
	case slices.Contains(c.rejects, trailingComma) && configfile.HasTrailingComma(content):
		return m.Sprintf("%s has a trailing comma, which %s does not accept. Remove it.", path, c.name)
	case slices.Contains(c.rejects, markedUTF8) && hasByteOrderMark(content):
		return m.Sprintf("%s starts with a byte order mark, which %s does not accept. Save it as UTF-8 without BOM.", path, c.name)
	}
	return ""
}
