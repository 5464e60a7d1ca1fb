package script

import "context"

// Caller runs an entry point of the script, named "group.export", in one document.
// Texts in its answers are the page's own, with marks for refs, until the document renders them.
type Caller interface {
	Call(ctx context.Context, entry string, result any, args ...any) error
}

// WitnessBinding is the function by which the script says that input has reached its element.
const WitnessBinding = "ybmcpWitness"

// Objects are remote objects of our world, which JSON cannot carry. They go last among a call's arguments.
type Objects []string

// Point is in CSS pixels of some viewport.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

func ask[T any](ctx context.Context, c Caller, entry string, args ...any) (T, error) {
	var answer T
	err := c.Call(ctx, entry, &answer, args...)
	return answer, err
}

func tell(ctx context.Context, c Caller, entry string, args ...any) error {
	return c.Call(ctx, entry, nil, args...)
}
