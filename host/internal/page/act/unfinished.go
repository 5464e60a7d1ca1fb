package act

import "yandex-browser-mcp/broker"

// Unfinished keeps an error a failure although it tells of a dialog, which after a whole action is only news.
func Unfinished(coded *broker.Error) error { return heldBack{coded} }
