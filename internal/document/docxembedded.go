package document

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"net/mail"
	"path"
	"strings"

	"yandex-browser-mcp/internal/document/sheet"
)

// embedded gives the lines of a file that the part under way includes, or one that says that it was not read.
func (r *wordReader) embedded(id string) []string {
	var relations struct {
		All []struct {
			ID     string `xml:"Id,attr"`
			Target string `xml:"Target,attr"`
		} `xml:"Relationship"`
	}
	err := r.decode("word/_rels/"+path.Base(r.part)+".rels", &relations)
	var data []byte
	for _, relation := range relations.All {
		if relation.ID == id && err == nil {
			name, absolute := strings.CutPrefix(relation.Target, "/")
			if !absolute {
				name = path.Join("word", name)
			}
			data, err = r.unpack(name)
		}
	}
	kind := KindOf(data, "", "")
	if err == nil && data != nil {
		if text, err := r.textOf(data, kind); err == nil {
			return strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\r' })
		}
	}
	if kind != KindRTF && kind != KindDOC {
		kind = KindOther
	}
	return []string{fmt.Sprintf("[an embedded %s is not read: save the document again in Word, or as PDF]", kind)}
}

func (r *wordReader) textOf(data []byte, kind Kind) (text string, err error) {
	switch kind {
	case KindDOCX:
		return readWord(data, r.unpacked)
	case KindText:
		data, err = DecodeText(data)
		return string(data), err
	case KindMHTML:
		if data, err = archivedPage(data); err != nil {
			return "", err
		}
		kind = KindHTML
	}
	var packed, lines strings.Builder
	book := &sheet.Book{Out: &packed, AsShown: true}
	if err := readTable(book, data, kind); err != nil {
		return "", err
	}
	sheets, err := sheet.Assemble(book.Outlines, packed.String())
	for _, s := range sheets {
		for _, cells := range s.Texts() {
			if !s.Hidden {
				lines.WriteString(strings.TrimRight(strings.ReplaceAll(strings.Join(cells, " | "), "\n", " "), " |") + "\n")
			}
		}
	}
	return lines.String(), err
}

// archivedPage is the first part of a web archive, as which sites put their pages into a DOCX.
func archivedPage(data []byte) ([]byte, error) {
	message, err := mail.ReadMessage(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	_, parameters, err := mime.ParseMediaType(message.Header.Get("Content-Type"))
	page, partErr := multipart.NewReader(message.Body, parameters["boundary"]).NextPart()
	if err := errors.Join(err, partErr); err != nil {
		return nil, err
	}
	if strings.EqualFold(page.Header.Get("Content-Transfer-Encoding"), "base64") {
		return io.ReadAll(base64.NewDecoder(base64.StdEncoding, page))
	}
	return io.ReadAll(page)
}
