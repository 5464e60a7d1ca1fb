package document

import (
	"archive/zip"
	"bytes"
	"io"
	"path"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/internal/document/sheet"
)

const maxMembers = 1000

// Member is a file in a ZIP that is no table.
type Member struct {
	Name string
	Kind Kind
	// Text is that of a DOCX or a text file, for [ShowSheets].
	Text string
}

// readMembers gives a ZIP's tables to the book, and returns the rest. A ZIP inside it is only named.
func readMembers(book *sheet.Book, data []byte) (others []Member, err error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, damaged("ZIP or workbook")
	}
	var unpacked uint64
	for i, file := range archive.File {
		if unpacked += min(file.UncompressedSize64, maxUnpackedBytes+1); unpacked > maxUnpackedBytes || i == maxMembers {
			return nil, broker.Errorf(broker.TooLarge, "the ZIP holds more than %d files or %d MiB. Unpack it, and name the file that is needed.", maxMembers, maxUnpackedBytes>>20)
		}
		// macOS adds a file of attributes for each member, and an open workbook has a lock file.
		if base := path.Base(file.Name); file.FileInfo().IsDir() || strings.HasPrefix(base, ".") || strings.HasPrefix(base, "~$") {
			continue
		}
		if book.Member = file.Name; !utf8.ValidString(file.Name) {
			// Russian Windows writes names so.
			book.Member, _ = charmap.CodePage866.NewDecoder().String(file.Name)
		}
		member, err := readMember(book, file)
		if err != nil {
			cause := broker.AsError(err)
			return nil, broker.Errorf(cause.Code, "%.80q in the ZIP: %s", book.Member, cause.Message)
		}
		if member != nil {
			others = append(others, *member)
		}
	}
	return others, nil
}

// readMember returns nil for a table.
func readMember(book *sheet.Book, file *zip.File) (*Member, error) {
	const encrypted = 1
	if file.Flags&encrypted != 0 {
		return nil, broker.Errorf(broker.BadArgument, "the file has a password. Unpack the ZIP first.")
	}
	var data []byte
	content, err := file.Open()
	if err == nil {
		data, err = io.ReadAll(content)
	}
	if err != nil {
		return nil, broker.Errorf(broker.BadArgument, "the file is damaged, or packed by a rare method. Unpack the ZIP first, or get it again.")
	}
	member := &Member{Name: book.Member, Kind: KindOf(data, "", book.Member)}
	switch kind := member.Kind; {
	case kind.HasSheets() && kind != KindZIP || kind == KindHTML:
		return nil, readTable(book, data, kind)
	case !book.AsShown:
	case kind == KindDOCX:
		member.Text, err = readDOCX(data, struct{}{})
	case kind == KindText || kind == KindXML || kind == KindJSON:
		data, err = DecodeText(data)
		member.Text = string(data)
	}
	return member, err
}
