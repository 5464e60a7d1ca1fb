package document

import (
	"bytes"
	"encoding/binary"
	"mime"
	"net/http"
	"path"
	"slices"
	"strings"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/internal/lazy"
)

// Kind is what a document turns out to be.
type Kind string

// The kinds. A password makes of an XLSX or a DOCX what looks like an XLS.
const (
	KindPDF     Kind = "PDF"
	KindXLSX    Kind = "XLSX"
	KindXLS     Kind = "XLS"
	KindXML2003 Kind = "XML spreadsheet"
	KindODS     Kind = "ODS"
	KindFlatODS Kind = "flat ODS"
	KindDOCX    Kind = "DOCX"
	KindCSV     Kind = "CSV"
	KindZIP     Kind = "ZIP"
	KindJSON    Kind = "JSON"
	KindHTML    Kind = "HTML"
	KindXML     Kind = "XML"
	KindText    Kind = "text"

	// These are known only to be refused by name.
	KindDOC      Kind = "DOC"
	KindRTF      Kind = "RTF"
	KindODT      Kind = "ODT"
	KindXLSB     Kind = "XLSB"
	KindEarlyXLS Kind = "early XLS"
	KindMHTML    Kind = "MHTML"
	KindOther    Kind = "file"
)

// HasSheets is true of the kinds that are read as rows.
func (k Kind) HasSheets() bool {
	return slices.Contains([]Kind{KindXLSX, KindXLS, KindXML2003, KindODS, KindFlatODS, KindCSV, KindZIP}, k)
}

// Refusal says what to do with a kind that is not read, and is nil for the others.
func (k Kind) Refusal() error {
	words, refused := map[Kind][2]string{
		KindDOC:      {"an old Word document (.doc)", "Save it as DOCX"},
		KindRTF:      {"an RTF document (.rtf)", "Save it as DOCX"},
		KindODT:      {"an OpenDocument text or presentation (.odt, .odp)", "Save it as DOCX or PDF"},
		KindXLSB:     {"a binary workbook (.xlsb)", "Save it as XLSX"},
		KindEarlyXLS: {"a sheet of Excel 4 or older (.xls)", "Save it as XLSX"},
		KindMHTML:    {"a web archive or a mail message (.mht, .eml)", "Save it as XLSX or DOCX"},
		KindOther:    {"no PDF, workbook, DOCX, CSV, ZIP or text, but binary data", "Ask for one of those"},
	}[k]
	if !refused {
		return nil
	}
	return broker.Errorf(broker.BadArgument, "the file is %s, which is not read. %s. Format original saves it as it is.", words[0], words[1])
}

// CalledWorkbook is true of a file that is handed out as Excel's, as web pages and plain text often are.
func CalledWorkbook(contentType, name string) bool {
	return strings.Contains(contentType, "excel") || strings.HasPrefix(strings.ToLower(path.Ext(name)), ".xls")
}

// NamedKind is the kind that a file's name promises.
func NamedKind(name string) Kind {
	switch strings.ToLower(path.Ext(name)) {
	case ".pdf":
		return KindPDF
	case ".xlsx", ".xlsm":
		return KindXLSX
	case ".docx":
		return KindDOCX
	case ".csv", ".tsv":
		return KindCSV
	case ".json":
		return KindJSON
	case ".html", ".htm":
		return KindHTML
	}
	return KindOther
}

// IsOnlyCopied is true of a name such as a.pdf, whose format cannot be written, so that only the original fits it.
func IsOnlyCopied(name string) bool {
	return slices.Contains([]string{".pdf", ".docx", ".doc", ".rtf", ".xls", ".xlsb", ".ods", ".zip"}, strings.ToLower(path.Ext(name)))
}

// KindOf goes by the bytes first, because servers and people name files wrongly.
func KindOf(data []byte, contentType, name string) Kind {
	sniffed, _, _ := mime.ParseMediaType(http.DetectContentType(data))
	declared, _, _ := mime.ParseMediaType(contentType)
	named, markup := NamedKind(name), markupKind(data)
	// A server's stray output before the header does not stop a viewer.
	const headerWithin = 1024
	header := bytes.Contains(data[:min(len(data), headerWithin)], []byte("%PDF-"))
	switch {
	case sniffed == "application/pdf" || header && (declared == "application/pdf" || named == KindPDF):
		return KindPDF
	case sniffed == "application/zip":
		return zippedKind(data, named)
	case bytes.HasPrefix(data, []byte("\xD0\xCF\x11\xE0")):
		// Either may have the other embedded, and then the child tells by the container's folders.
		if hasStream(data, "WordDocument") && !hasStream(data, "Workbook") {
			return KindDOC
		}
		return KindXLS
	case len(data) > 4 && data[0] == 0x09 && data[1] <= 0x08 && data[3] == 0 && data[2] != 0 && data[2] <= 0x10:
		return KindEarlyXLS
	case markup != "" && (markup != KindXML || sniffed != "text/html" && declared != "text/html"):
		return markup
	case sniffed == "text/html":
		return KindHTML
	case !strings.HasPrefix(sniffed, "text/") && bytes.IndexByte(data, 0) >= 0 && named != KindCSV:
		return KindOther
	case named == KindCSV || declared == "text/csv" || declared == "text/tab-separated-values":
		return KindCSV
	case named == KindJSON || strings.HasSuffix(declared, "json"):
		return KindJSON
	case declared == "text/html" && bytes.HasPrefix(bytes.TrimLeft(data, byteOrderMark+" \t\r\n"), []byte("<")):
		return KindHTML
	case CalledWorkbook("", name):
		return KindCSV
	}
	return KindText
}

func hasStream(data []byte, name string) bool {
	return bytes.Contains(data, []byte(strings.Join(strings.Split(name, ""), "\x00")+"\x00\x00\x00"))
}

var firstElement = lazy.Regexp(`(?s)^(?:<\?[^>]*>\s*|<!--.*?-->\s*)*<(?:!doctype )?(?:\w+:)?(\w+)`)

// markupKind is empty for what does not begin as markup does.
func markupKind(data []byte) Kind {
	// Without its mark and its zeros, markup in UTF-16 reads as ASCII.
	head := bytes.TrimLeft(bytes.ReplaceAll(data[:min(len(data), 16<<10)], []byte{0}, nil), byteOrderMark+"\xFF\xFE \t\r\n")
	text := strings.ToLower(string(head))
	switch first := firstElement().FindStringSubmatch(text); {
	case strings.HasPrefix(text, `{\rtf`):
		return KindRTF
	case strings.HasPrefix(text, "mime-version:"):
		return KindMHTML
	case first == nil && strings.HasPrefix(text, "<?xml"):
		return KindXML
	case first == nil:
	case first[1] == "workbook" && strings.Contains(text, "office:spreadsheet"):
		return KindXML2003
	case first[1] == "document" && strings.Contains(text, "opendocument.spreadsheet"):
		return KindFlatODS
	case slices.Contains([]string{"html", "head", "meta", "style", "body", "table", "div"}, first[1]):
		return KindHTML
	case strings.HasPrefix(text, "<?xml"):
		return KindXML
	}
	return ""
}

// zippedKind looks for the names of parts in the bytes, and leaves opening the archive to the child.
func zippedKind(data []byte, named Kind) Kind {
	// Only the directory counts, since a member that is stored unpacked may be a workbook itself.
	const directoryAt = 16
	end, directory := bytes.LastIndex(data, []byte("PK\x05\x06")), data
	if end >= 0 && end+directoryAt+4 <= len(data) {
		if start := int64(binary.LittleEndian.Uint32(data[end+directoryAt:])); start < int64(end) {
			directory = data[start:]
		}
	}
	directory = bytes.ReplaceAll(bytes.ToLower(directory), []byte(`\`), []byte("/"))
	has := func(name string) bool { return bytes.Contains(directory, []byte(name)) }
	switch book := has("xl/workbook"); {
	case has("word/document") && (!book || named != KindXLSX):
		return KindDOCX
	case has("xl/workbook.bin"):
		return KindXLSB
	case book:
		return KindXLSX
	case has("meta-inf/manifest.xml") && has("content.xml"):
		if bytes.Contains(data, []byte("opendocument.text")) || bytes.Contains(data, []byte("opendocument.presentation")) {
			return KindODT
		}
		return KindODS
	case has("[content_types].xml"):
		return KindOther
	case end < 0 && (named == KindXLSX || named == KindDOCX):
		return named
	}
	return KindZIP
}
