package script

import "context"

// WatchCopy begins to note what a copy event carries.
func WatchCopy(ctx context.Context, c Caller) error {
	return tell(ctx, c, "clipboard.watchCopy")
}

// TakeCopy is what was copied since WatchCopy.
func TakeCopy(ctx context.Context, c Caller) (string, error) {
	return ask[string](ctx, c, "clipboard.takeCopy")
}

// ClipboardTap is a function for the site's world, which notes writes to navigator.clipboard.
func ClipboardTap(ctx context.Context, c Caller) (string, error) {
	return ask[string](ctx, c, "clipboard.tapSource")
}

// Paste sends a paste event, and reports whether the page took it.
func Paste(ctx context.Context, c Caller, text string) (bool, error) {
	return ask[bool](ctx, c, "clipboard.paste", text)
}

// PasteIntoEditor reports whether a rich-text or code editor took a text as a paste.
func PasteIntoEditor(ctx context.Context, c Caller, text string) (bool, error) {
	return ask[bool](ctx, c, "clipboard.pasteIntoEditor", text)
}

// ClipboardLender is a function for the site's world, which makes a stand-in for the clipboard.
func ClipboardLender(ctx context.Context, c Caller) (string, error) {
	return ask[string](ctx, c, "clipboard.lendingSource")
}
