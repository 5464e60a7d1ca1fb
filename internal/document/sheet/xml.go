package sheet

import (
	"bufio"
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strconv"
)

// walker goes through XML of any size, by local names alone, since makers differ in their namespaces.
type walker struct {
	// path has the names of the open elements, the current one included.
	path       []string
	attributes []xml.Attr
	// text gathers character data while keep is set.
	text []byte
	keep bool
}

var errBadNesting = errors.New("the XML's elements do not match")

// walk calls open and end for each element. XML that is broken or cut short is an error.
func (b *Book) walk(source io.Reader, open, end func(w *walker, name string)) error {
	decoder := xml.NewDecoder(bufio.NewReaderSize(source, 64<<10))
	// A file has been decoded by now, and the parts of a workbook are UTF-8.
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	w, whole := &walker{}, false
	for b.err == nil {
		// Token would also resolve namespaces, which takes half as long again.
		token, err := decoder.RawToken()
		switch token := token.(type) {
		case xml.StartElement:
			w.path, w.attributes = append(w.path, token.Name.Local), token.Attr
			open(w, token.Name.Local)
		case xml.CharData:
			if w.keep {
				w.text = append(w.text, token...)
			}
		case xml.EndElement:
			if len(w.path) == 0 || w.path[len(w.path)-1] != token.Name.Local {
				return errBadNesting
			}
			if end != nil {
				end(w, token.Name.Local)
			}
			w.path, whole = w.path[:len(w.path)-1], true
		}
		if errors.Is(err, io.EOF) && whole && len(w.path) == 0 {
			return nil
		}
		if err != nil {
			return err
		}
	}
	return b.err
}

func (b *Book) walkSource(open, end func(w *walker, name string)) error {
	return b.walk(bytes.NewReader(b.source.Bytes), open, end)
}

// attribute is the last of that name.
func (w *walker) attribute(name string) string {
	for _, attribute := range slices.Backward(w.attributes) {
		if attribute.Name.Local == name {
			return attribute.Value
		}
	}
	return ""
}

func (w *walker) count(name string, otherwise int) int {
	if text := w.attribute(name); text != "" {
		if n, err := strconv.ParseInt(text, 10, 32); err == nil && n >= 0 {
			return int(n)
		}
	}
	return otherwise
}

func (w *walker) flag(name string) bool { return isTrue(w.attribute(name)) }

func isTrue(text string) bool { return text == "1" || text == "true" }

func (w *walker) parent() string {
	if len(w.path) < 2 {
		return ""
	}
	return w.path[len(w.path)-2]
}

func (w *walker) inside(name string) bool { return slices.Contains(w.path, name) }

// take returns the text that has been gathered, and begins anew.
func (w *walker) take() string {
	text := string(w.text)
	w.text = w.text[:0]
	return text
}
