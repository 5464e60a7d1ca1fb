package sheettest

import (
	"fmt"
	"html"
	"slices"
	"strconv"
	"strings"
)

// RawXLSX has one sheet of that name and XML, and the formats as its styles.
func RawXLSX(name, worksheet string, formats ...string) []byte {
	return Zip(xlsxParts(name, worksheet, formats)...)
}

func xlsxParts(name, worksheet string, formats []string) []string {
	var codes, styles strings.Builder
	for i, format := range formats {
		fmt.Fprintf(&codes, `<numFmt numFmtId="%d" formatCode="%s"/>`, 164+i, html.EscapeString(format))
		fmt.Fprintf(&styles, `<xf numFmtId="%d"/>`, 164+i)
	}
	return []string{
		"xl/workbook.xml", `<workbook xmlns:r="r"><sheets><sheet name="` + name + `" r:id="a"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels", `<Relationships><Relationship Id="a" Target="worksheets/sheet1.xml"/></Relationships>`,
		"xl/styles.xml", "<styleSheet><numFmts>" + codes.String() + "</numFmts><cellXfs>" + styles.String() + "</cellXfs></styleSheet>",
		"xl/worksheets/sheet1.xml", "<worksheet>" + worksheet + "</worksheet>",
	}
}

// XLSX keeps its texts in a table of their own, as Excel does.
func (s Sheet) XLSX() []byte {
	var out, shared strings.Builder
	formats, texts := s.formats(), 0
	out.WriteString("<sheetData>")
	for i, row := range s.Rows {
		fmt.Fprintf(&out, `<row r="%d"%s>`, i+1, when(slices.Contains(s.Hidden, i+1), ` hidden="1"`))
		for column, cell := range row {
			name := string(rune('A'+column)) + strconv.Itoa(i+1)
			switch cell := normal(cell).(type) {
			case string:
				fmt.Fprintf(&out, `<c r="%s" t="s"><v>%d</v></c>`, name, texts)
				fmt.Fprintf(&shared, "<si><t>%s</t></si>", html.EscapeString(cell))
				texts++
			case Number:
				fmt.Fprintf(&out, `<c r="%s" s="%d"><v>%s</v></c>`, name, slices.Index(formats, cell.Format), plain(cell.Value))
			case bool:
				fmt.Fprintf(&out, `<c r="%s" t="b"><v>%d</v></c>`, name, len(when(cell, "1")))
			}
		}
		out.WriteString("</row>")
	}
	out.WriteString("</sheetData><mergeCells>")
	for _, merge := range s.Merged {
		fmt.Fprintf(&out, `<mergeCell ref="%c%d:%[1]c%[3]d"/>`, 'A'+merge[1], merge[0], merge[0]+1)
	}
	return Zip(append(xlsxParts("Лист1", out.String()+"</mergeCells>", formats), "xl/sharedStrings.xml", "<sst>"+shared.String()+"</sst>")...)
}

// ODS is LibreOffice's workbook.
func (s Sheet) ODS() []byte {
	var out strings.Builder
	for i, row := range s.Rows {
		out.WriteString("<table:table-row" + when(slices.Contains(s.Hidden, i+1), ` table:visibility="filter"`) + ">")
		for column, cell := range row {
			kind := when(cell != nil, ` office:value-type="string"`)
			switch cell := normal(cell).(type) {
			case Number:
				if kind = ` office:value-type="float" office:value="` + plain(cell.Value) + `"`; cell.isDate {
					kind = ` office:value-type="date" office:date-value="` + cell.iso() + `"`
				}
			case bool:
				kind = fmt.Sprintf(` office:value-type="boolean" office:boolean-value="%v"`, cell)
			}
			fmt.Fprintf(&out, "<table:%stable-cell%s%s><text:p>%s</text:p></table:%[1]stable-cell>", when(s.spans(i, column), "covered-"), kind,
				when(s.spans(i+1, column), ` table:number-rows-spanned="2"`), strings.ReplaceAll(html.EscapeString(look(cell)), "\n", "</text:p><text:p>"))
		}
		out.WriteString(`<table:table-cell table:number-columns-repeated="16000"/></table:table-row>`)
	}
	return Zip("mimetype", "application/vnd.oasis.opendocument.spreadsheet", "META-INF/manifest.xml", "<manifest/>", "content.xml",
		`<office:document-content><office:body><office:spreadsheet><table:table table:name="Лист1">`+out.String()+
			`<table:table-row table:number-rows-repeated="1000000"><table:table-cell/></table:table-row>`+
			"</table:table></office:spreadsheet></office:body></office:document-content>")
}

// XML2003 is Excel's XML Spreadsheet.
func (s Sheet) XML2003() []byte {
	var out strings.Builder
	out.WriteString(`<?xml version="1.0"?><?mso-application progid="Excel.Sheet"?><Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet"><Styles>`)
	formats := s.formats()
	for i, format := range formats {
		fmt.Fprintf(&out, `<Style ss:ID="s%d"><NumberFormat ss:Format="%s"/></Style>`, i, html.EscapeString(format))
	}
	out.WriteString(`</Styles><Worksheet ss:Name="Лист1"><Table>`)
	for i, row := range s.Rows {
		out.WriteString("<Row" + when(slices.Contains(s.Hidden, i+1), ` ss:Hidden="1"`) + ">")
		for column, cell := range row {
			kind, text, style := "String", html.EscapeString(look(cell)), 0
			switch cell := normal(cell).(type) {
			case nil:
				continue
			case Number:
				if kind, text, style = "Number", plain(cell.Value), slices.Index(formats, cell.Format); cell.isDate {
					kind, text = "DateTime", cell.iso()+".000"
				}
			case bool:
				kind, text = "Boolean", strconv.Itoa(len(when(cell, "1")))
			}
			fmt.Fprintf(&out, `<Cell ss:Index="%d" ss:StyleID="s%d"%s><Data ss:Type="%s">%s</Data></Cell>`,
				column+1, style, when(s.spans(i+1, column), ` ss:MergeDown="1"`), kind, text)
		}
		out.WriteString("</Row>")
	}
	return []byte(out.String() + "</Table></Worksheet></Workbook>")
}
