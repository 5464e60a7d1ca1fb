package document

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"io"
	"path"
	"slices"
	"strconv"
	"strings"

	"yandex-browser-mcp/broker"
)

// WordText returns a DOCX's text: its body, then its headers, footers, notes and comments. Tracked changes count as accepted.
func WordText(ctx context.Context, data []byte) (string, error) {
	return inChild[string](ctx, "docx", data, nil)
}

func readDOCX(data []byte, _ struct{}) (string, error) { return readWord(data, new(uint64)) }

// readWord counts what it unpacks together with the documents that include it.
func readWord(data []byte, unpacked *uint64) (string, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil || !slices.ContainsFunc(archive.File, func(file *zip.File) bool { return strings.HasPrefix(file.Name, "word/document") }) {
		return "", damaged("DOCX")
	}
	reader := wordReader{archive: archive, unpacked: unpacked}
	var styles wordStyles
	if err := errors.Join(reader.decode("word/numbering.xml", &reader.lists), reader.decode("word/styles.xml", &styles)); err != nil {
		return "", err
	}
	reader.styles = styles.Styles
	var lines []string
	for _, part := range []string{"document", "header", "footer", "footnotes", "endnotes", "comments"} {
		var found []string
		for _, file := range archive.File {
			if matches, _ := path.Match("word/"+part+"*.xml", file.Name); !matches {
				continue
			}
			var root wordNode
			if err := reader.decode(file.Name, &root); err != nil {
				return "", err
			}
			reader.part = file.Name
			found = append(found, reader.blocks(&root)...)
		}
		if part != "document" && len(found) > 0 {
			lines = append(lines, "--- "+part+" ---")
			found = slices.Compact(found)
		}
		lines = append(lines, found...)
	}
	return strings.Join(lines, "\n"), nil
}

// wordNode is any element of a part.
type wordNode struct {
	XMLName  xml.Name
	Value    string     `xml:"val,attr"`
	ID       string     `xml:"id,attr"`
	Font     string     `xml:"font,attr"`
	Char     string     `xml:"char,attr"`
	Text     string     `xml:",chardata"`
	Children []wordNode `xml:",any"`
}

// find follows a path of names, and returns nil if it leads nowhere.
func (n *wordNode) find(names ...string) *wordNode {
	for _, name := range names {
		i := slices.IndexFunc(n.Children, func(child wordNode) bool { return child.XMLName.Local == name })
		if i < 0 {
			return nil
		}
		n = &n.Children[i]
	}
	return n
}

func (n *wordNode) value(names ...string) string {
	if found := n.find(names...); found != nil {
		return found.Value
	}
	return ""
}

// isUnseen covers what was deleted or moved away, and a second copy of a drawing for older programs.
func (n *wordNode) isUnseen() bool {
	switch n.XMLName.Local {
	case "del", "moveFrom", "Fallback", "pPr":
		return true
	case "tr":
		return n.find("trPr", "del") != nil
	case "r":
		return n.find("rPr", "vanish").isOn()
	}
	return false
}

type wordReader struct {
	archive  *zip.Reader
	unpacked *uint64
	// part is the name of the one under way.
	part   string
	lists  wordLists
	styles []wordStyle
}

// unpack returns nil where the part is absent.
func (r *wordReader) unpack(name string) (data []byte, err error) {
	i := slices.IndexFunc(r.archive.File, func(file *zip.File) bool { return file.Name == name })
	if i < 0 {
		return nil, nil
	}
	// The zip reader fails on a part that is longer than it claims.
	file := r.archive.File[i]
	if *r.unpacked += min(file.UncompressedSize64, maxUnpackedBytes+1); *r.unpacked > maxUnpackedBytes {
		return nil, broker.Errorf(broker.TooLarge, "the DOCX unpacks to more than the limit of %d MiB. Ask for a smaller one.", maxUnpackedBytes>>20)
	}
	content, err := file.Open()
	if err == nil {
		data, err = io.ReadAll(content)
	}
	if err != nil {
		return nil, damaged("DOCX")
	}
	return data, nil
}

// decode leaves into as it is where the part is absent.
func (r *wordReader) decode(name string, into any) error {
	data, err := r.unpack(name)
	if data != nil && xml.Unmarshal(data, into) != nil {
		return damaged("DOCX")
	}
	return err
}

// blocks returns a line for each paragraph and each row of a table.
func (r *wordReader) blocks(parent *wordNode) (lines []string) {
	for i := range parent.Children {
		node := &parent.Children[i]
		var found []string
		switch name := node.XMLName.Local; {
		case node.isUnseen():
		case name == "p":
			found = r.paragraph(node)
		case name == "altChunk":
			found = r.embedded(node.ID)
		case name == "tr":
			if cells := r.cells(node); strings.Join(cells, "") != "" {
				found = []string{strings.TrimSpace(strings.Join(cells, " | "))}
			}
		default:
			found = r.blocks(node)
			if (name == "footnote" || name == "endnote") && len(found) > 0 {
				found[0] = "[^" + node.ID + "] " + found[0]
			}
		}
		lines = append(lines, found...)
	}
	return lines
}

func (r *wordReader) cells(row *wordNode) (cells []string) {
	empty := func(count string, less int) []string {
		const mostColumns = 63
		n, _ := strconv.Atoi(count)
		return make([]string, max(min(n, mostColumns), less)-less)
	}
	cells = empty(row.value("trPr", "gridBefore"), 0)
	for i := range row.Children {
		if node := &row.Children[i]; node.XMLName.Local == "tc" {
			cells = append(cells, strings.ReplaceAll(strings.Join(r.blocks(node), " "), "\n", " "))
			cells = append(cells, empty(node.value("tcPr", "gridSpan"), 1)...)
		} else {
			cells = append(cells, r.cells(node)...)
		}
	}
	return cells
}

// paragraph returns its own line, followed by those of its text boxes.
func (r *wordReader) paragraph(paragraph *wordNode) []string {
	runs := wordLine{wordReader: r}
	runs.write(paragraph, runLook{})
	text, boxes := runs.String(), runs.boxes
	if paragraph.find("pPr", "rPr", "del") != nil && text == "" {
		return boxes
	}
	// An empty item still takes a number.
	prefix := r.prefix(paragraph)
	if line := strings.TrimSpace(text); line != "" {
		return append([]string{prefix + line}, boxes...)
	}
	return boxes
}
