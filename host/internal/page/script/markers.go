package script

// The script strips control characters from the page's text, so these can only be its own.
// It has them from src/dom/markers.js, which is generated from this file.
const (
	// RefOpen and RefClose enclose the script's number for an element.
	RefOpen, RefClose = '\x01', '\x02'
	// FrameOpen and FrameClose enclose the id of a frame whose content belongs there.
	FrameOpen, FrameClose = "\x04", "\x05"
	// SameItemMark starts a line once for each list item or card that it shares with the line before, and NewItemMark follows
	// once for each that it opens.
	SameItemMark, NewItemMark = "\x06", "\x0e"
	// SectionMark starts a line that is not the page's own, and gives the heading which the next ones are under.
	SectionMark = "\x0f"
	// HeaderMark starts a row that names its table's columns.
	HeaderMark = "\x07"
)
