package script

// The script strips control characters from the page's text, so these can only be its own.
// It has them from src/dom/markers.js, which is generated from this file.
const (
	// RefOpen and RefClose enclose the script's number for an element.
	RefOpen, RefClose = '\x01', '\x02'
	// FrameOpen and FrameClose enclose the id of a frame whose content belongs there.
	FrameOpen, FrameClose = "\x04", "\x05"
	// SameItemMark starts a line that is in the same list item or card as the one before.
	SameItemMark = "\x06"
	// HeaderMark starts a row that names its table's columns.
	HeaderMark = "\x07"
)
