package cdp

import (
	"encoding/json"
	"strings"
)

// Frame is Page.Frame.
type Frame struct {
	ID             string `json:"id"`
	ParentID       string `json:"parentId"`
	URL            string `json:"url"`
	URLFragment    string `json:"urlFragment"`
	UnreachableURL string `json:"unreachableUrl"`
	MimeType       string `json:"mimeType"`
}

// FrameTree is Page.FrameTree.
type FrameTree struct {
	Frame       Frame       `json:"frame"`
	ChildFrames []FrameTree `json:"childFrames"`
}

// Context is Runtime.ExecutionContextDescription.
type Context struct {
	ID       int    `json:"id"`
	UniqueID string `json:"uniqueId"`
	Origin   string `json:"origin"`
	Name     string `json:"name"`
	AuxData  struct {
		IsDefault bool   `json:"isDefault"`
		FrameID   string `json:"frameId"`
	} `json:"auxData"`
}

// Object is Runtime.RemoteObject.
type Object struct {
	Type                string          `json:"type"`
	Subtype             string          `json:"subtype"`
	Value               json.RawMessage `json:"value"`
	UnserializableValue string          `json:"unserializableValue"`
	Description         string          `json:"description"`
	ObjectID            string          `json:"objectId"`
}

// Argument is Runtime.CallArgument.
type Argument struct {
	Value    any    `json:"value,omitempty"`
	ObjectID string `json:"objectId,omitempty"`
}

// FunctionCall is the parameters of Runtime.callFunctionOn.
type FunctionCall struct {
	FunctionDeclaration string     `json:"functionDeclaration"`
	ObjectID            string     `json:"objectId,omitempty"`
	UniqueContextID     string     `json:"uniqueContextId,omitempty"`
	Arguments           []Argument `json:"arguments,omitempty"`
	ObjectGroup         string     `json:"objectGroup,omitempty"`
	AwaitPromise        bool       `json:"awaitPromise,omitempty"`
	ReturnByValue       bool       `json:"returnByValue,omitempty"`
	UserGesture         bool       `json:"userGesture,omitempty"`
}

// Evaluation is the result of Runtime.evaluate and Runtime.callFunctionOn.
type Evaluation struct {
	Result           Object     `json:"result"`
	ExceptionDetails *Exception `json:"exceptionDetails"`
}

// Exception is Runtime.ExceptionDetails.
type Exception struct {
	Text      string `json:"text"`
	Exception Object `json:"exception"`
}

// Message is what was thrown, without its stack.
func (e *Exception) Message() string {
	thrown := e.Exception.Description
	if thrown == "" {
		thrown = string(e.Exception.Value)
	}
	if thrown == "" {
		thrown = e.Text
	}
	message, _, _ := strings.Cut(thrown, "\n    at ")
	return message
}

// MouseEvent is the parameters of Input.dispatchMouseEvent. A wheel event needs both deltas, even at zero.
type MouseEvent struct {
	Type       string  `json:"type"`
	X          float64 `json:"x"`
	Y          float64 `json:"y"`
	Button     string  `json:"button,omitempty"`
	Buttons    int     `json:"buttons"`
	ClickCount int     `json:"clickCount,omitempty"`
	Modifiers  int     `json:"modifiers,omitempty"`
	Force      float64 `json:"force,omitempty"`
	DeltaX     float64 `json:"deltaX"`
	DeltaY     float64 `json:"deltaY"`
}
