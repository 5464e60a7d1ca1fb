package document

import (
	"bytes"
	"mime"
	"net/http"
	"path"
	"strings"
)

// Kind is what a document turns out to be.
type Kind string

// The kinds. An OldOffice file is also what a password makes of an XLSX or a DOCX.
const (
	KindPDF       Kind = "PDF"
	KindXLSX      Kind = "XLSX"
	KindDOCX      Kind = "DOCX"
	KindCSV       Kind = "CSV"
	KindJSON      Kind = "JSON"
	KindHTML      Kind = "HTML"
	KindText      Kind = "text"
	KindOldOffice Kind = "old or encrypted Office file"
	KindOther     Kind = "file"
)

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

// KindOf goes by the bytes first, because servers and people name files wrongly.
func KindOf(data []byte, contentType, name string) Kind {
	sniffed, _, _ := mime.ParseMediaType(http.DetectContentType(data))
	declared, _, _ := mime.ParseMediaType(contentType)
	named := NamedKind(name)
	// A server's stray output before the header does not stop a viewer.
	const headerWithin = 1024
	header := bytes.Contains(data[:min(len(data), headerWithin)], []byte("%PDF-"))
	switch {
	case sniffed == "application/pdf" || header && (declared == "application/pdf" || named == KindPDF):
		return KindPDF
	case sniffed == "application/zip":
		return zippedKind(data, named)
	case bytes.HasPrefix(data, []byte("\xD0\xCF\x11\xE0")):
		return KindOldOffice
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
	}
	return KindText
}

// zippedKind looks for the names of parts in the bytes, and leaves opening the archive to the child.
func zippedKind(data []byte, named Kind) Kind {
	word, book := bytes.Contains(data, []byte("word/document")), bytes.Contains(data, []byte("xl/workbook"))
	switch {
	case word && (!book || named != KindXLSX):
		return KindDOCX
	case book:
		return KindXLSX
	case named == KindXLSX || named == KindDOCX:
		return named
	}
	return KindOther
}
