package sheettest

import (
	"encoding/binary"
	"slices"
	"unicode/utf16"
)

func pack(fields ...any) (data []byte) {
	for _, field := range fields {
		if n, ok := field.(int); ok {
			field = uint16(n)
		}
		data, _ = binary.Append(data, binary.LittleEndian, field)
	}
	return data
}

// record takes an int for two bytes.
func record(id int, fields ...any) []byte {
	data := pack(fields...)
	return pack(id, len(data), data)
}

func wideText(text string) []byte {
	units := utf16.Encode([]rune(text))
	return pack(len(units), uint8(1), units)
}

// XLS is a workbook of Excel 97.
func (s Sheet) XLS() []byte { return Compound("Workbook", s.XLSRecords()) }

// XLSRecords is the stream inside an XLS.
func (s Sheet) XLSRecords() []byte {
	const bof, eof, format, xf, boundSheet, rowInfo, label, number, boolean, merges = 0x809, 0x0A, 0x41E, 0xE0, 0x85, 0x208, 0x204, 0x203, 0x205, 0xE5
	stream, formats := record(bof, 0x600, 5), s.formats()
	for i, code := range formats {
		stream = slices.Concat(stream, record(format, 164+i, wideText(code)), record(xf, 0, 164+i))
	}
	directory := func(offset int) []byte {
		return append(record(boundSheet, uint32(offset), 0, uint8(1), uint8(0), uint8('S')), record(eof)...)
	}
	stream = slices.Concat(stream, directory(len(stream)+len(directory(0))), record(bof, 0x600, 0x10))
	for _, hidden := range s.Hidden {
		stream = append(stream, record(rowInfo, hidden-1, [10]byte{}, 0x20, 0)...)
	}
	for i, row := range s.Rows {
		for column, cell := range row {
			switch cell := normal(cell).(type) {
			case string:
				stream = append(stream, record(label, i, column, 0, wideText(cell))...)
			case Number:
				stream = append(stream, record(number, i, column, slices.Index(formats, cell.Format), cell.Value)...)
			case bool:
				stream = append(stream, record(boolean, i, column, 0, cell, false)...)
			}
		}
	}
	for _, merge := range s.Merged {
		stream = append(stream, record(merges, 1, merge[0]-1, merge[0], merge[1], merge[1])...)
	}
	return append(stream, record(eof)...)
}

// Compound is the container of old Office files, with one stream of up to 6 MB.
func Compound(name string, stream []byte) []byte {
	const sector, smallest, perTable = 512, 4096, 128
	const free, end, tableSector = ^uint32(0), ^uint32(1), ^uint32(2)
	// A shorter stream would have to be kept in sectors of another size.
	count := max(len(stream)/sector+1, smallest/sector)
	tables := (count+1)/(perTable-1) + 1
	next, places := slices.Repeat([]uint32{free}, tables*perTable), slices.Repeat([]uint32{free}, 109)
	for i := range count {
		next[i] = uint32(i + 1)
	}
	next[count-1], next[count] = end, end
	for i := range tables {
		next[count+1+i], places[i] = tableSector, uint32(count+1+i)
	}
	entry := func(name string, kind uint8, child, start uint32, size int) []byte {
		var units [32]uint16
		length := copy(units[:], utf16.Encode([]rune(name)))
		return pack(units, 2*length+2, kind, uint8(1), free, free, child, [36]byte{}, start, uint64(size))
	}
	return pack([]byte("\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1"), [16]byte{}, 0x3E, 3, 0xFFFE, 9, 6, [10]byte{},
		uint32(tables), uint32(count), uint32(0), uint32(smallest), end, uint32(0), end, uint32(0), places,
		stream, make([]byte, count*sector-len(stream)),
		entry("Root Entry", 5, 1, end, 0), entry(name, 2, free, 0, count*sector), [256]byte{}, next)
}
