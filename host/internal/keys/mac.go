package keys

import "strings"

type shortcut struct {
	modifiers int
	code      string
}

// On macOS the system, not the page, turns keys into editing, and a synthetic event bypasses it.
// The Control forms are here too, because an agent often does not know which system it is on.
var macEditing = map[shortcut]string{
	{meta, "KeyA"}:         "selectAll",
	{meta, "KeyC"}:         "copy",
	{meta, "KeyX"}:         "cut",
	{meta, "KeyV"}:         "paste",
	{meta | shift, "KeyV"}: "pasteAndMatchStyle",
	{meta, "KeyZ"}:         "undo",
	{meta | shift, "KeyZ"}: "redo",
	{meta, "KeyY"}:         "redo",

	{0, "Backspace"}:       "deleteBackward",
	{shift, "Backspace"}:   "deleteBackward",
	{alt, "Backspace"}:     "deleteWordBackward",
	{control, "Backspace"}: "deleteWordBackward",
	{meta, "Backspace"}:    "deleteToBeginningOfLine",
	{0, "Delete"}:          "deleteForward",
	{alt, "Delete"}:        "deleteWordForward",
	{control, "Delete"}:    "deleteWordForward",

	{0, "ArrowLeft"}:        "moveLeft",
	{0, "ArrowRight"}:       "moveRight",
	{0, "ArrowUp"}:          "moveUp",
	{0, "ArrowDown"}:        "moveDown",
	{alt, "ArrowLeft"}:      "moveWordLeft",
	{alt, "ArrowRight"}:     "moveWordRight",
	{control, "ArrowLeft"}:  "moveWordLeft",
	{control, "ArrowRight"}: "moveWordRight",
	{meta, "ArrowLeft"}:     "moveToLeftEndOfLine",
	{meta, "ArrowRight"}:    "moveToRightEndOfLine",
	{meta, "ArrowUp"}:       "moveToBeginningOfDocument",
	{meta, "ArrowDown"}:     "moveToEndOfDocument",
	{0, "Home"}:             "moveToBeginningOfLine",
	{0, "End"}:              "moveToEndOfLine",
	{control, "Home"}:       "moveToBeginningOfDocument",
	{control, "End"}:        "moveToEndOfDocument",
}

func macCommands(modifiers int, k key) []string {
	if command, ok := macEditing[shortcut{modifiers, k.code}]; ok {
		return []string{command}
	}
	if command := macEditing[shortcut{modifiers &^ shift, k.code}]; strings.HasPrefix(command, "move") {
		return []string{command + "AndModifySelection"}
	}
	return nil
}
