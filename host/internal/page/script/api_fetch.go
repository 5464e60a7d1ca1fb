package script

import "context"

// LoadOptions describe one GET. ID names its body for LoadedPart.
type LoadOptions struct {
	ID  string `json:"id"`
	URL string `json:"url"`
	// Cached takes the browser's copy, however old.
	Cached   bool  `json:"cached"`
	MaxBytes int   `json:"maxBytes"`
	Ms       int64 `json:"ms"`
}

// Body is what a GET brought. It was dropped if Size is over the limit.
type Body struct {
	Failed bool
	Size   int
	Type   string
}

// LoadAddress makes a GET with the document's login, and follows no redirect.
func LoadAddress(ctx context.Context, c Caller, options LoadOptions) (Body, error) {
	return ask[Body](ctx, c, "fetch.load", options)
}

// LoadedPart returns some megabytes of a body from an offset.
func LoadedPart(ctx context.Context, c Caller, id string, from int) ([]byte, error) {
	return ask[[]byte](ctx, c, "fetch.part", id, from)
}

// HoldsFrame reports whether a child frame's owner is the element, or is inside it.
func HoldsFrame(ctx context.Context, c Caller, element int, frameID string) (bool, error) {
	return ask[bool](ctx, c, "fetch.holdsFrame", element, frameID)
}
