package script

import "context"

// UploadRoute is how a target takes files.
type UploadRoute struct {
	Mention             string
	Input               int
	Multiple, Clickable bool
}

// RouteFiles says how an element takes files, and changes nothing.
func RouteFiles(ctx context.Context, c Caller, id int) (UploadRoute, error) {
	return ask[UploadRoute](ctx, c, "files.route", id)
}

// ClearFiles forgets the files that were copied into the script.
func ClearFiles(ctx context.Context, c Caller) error {
	return tell(ctx, c, "files.clear")
}

// AddFilePiece copies a part of a file into the script.
func AddFilePiece(ctx context.Context, c Caller, piece []byte) error {
	return tell(ctx, c, "files.addPiece", piece)
}

// EndFile makes a file of the pieces.
func EndFile(ctx context.Context, c Caller, name string, mediaType string, modifiedMs int64) error {
	return tell(ctx, c, "files.endFile", name, mediaType, modifiedMs)
}

// GiveFiles puts the files into a file input.
func GiveFiles(ctx context.Context, c Caller, input Objects) error {
	return tell(ctx, c, "files.give", input)
}

// DropFiles drops the files on an element, and reports whether it took them.
func DropFiles(ctx context.Context, c Caller, id int) (bool, error) {
	return ask[bool](ctx, c, "files.drop", id)
}
