package cdp

import "encoding/json"

// Event is one of the event types below, by pointer.
type Event any

// The events of the Page, Runtime, Target and Inspector domains that we track.
type (
	// ContextCreated is Runtime.executionContextCreated.
	ContextCreated struct{ Context Context }
	// ContextDestroyed is Runtime.executionContextDestroyed.
	ContextDestroyed struct {
		UniqueID string `json:"executionContextUniqueId"`
	}
	// ContextsCleared is Runtime.executionContextsCleared.
	ContextsCleared struct{}
	// TargetAttached is Target.attachedToTarget: a cross-site frame has a session of its own.
	TargetAttached struct {
		SessionID  string
		TargetInfo struct{ TargetID, ParentFrameID string }
	}
	// TargetDetached is Target.detachedFromTarget.
	TargetDetached struct{ SessionID string }
	// TargetCrashed is Inspector.targetCrashed.
	TargetCrashed struct{}
	// FrameAttached is Page.frameAttached.
	FrameAttached struct{ FrameID, ParentFrameID string }
	// FrameDetached is Page.frameDetached.
	FrameDetached struct{ FrameID, Reason string }
	// FrameNavigated is Page.frameNavigated.
	FrameNavigated struct {
		Frame Frame
		Type  string
	}
	// NavigatedWithinDocument is Page.navigatedWithinDocument.
	NavigatedWithinDocument struct{ FrameID, URL string }
	// NavigationRequested is Page.frameRequestedNavigation.
	NavigationRequested struct{ FrameID, Disposition string }
	// LoadingStarted is Page.frameStartedLoading.
	LoadingStarted struct{ FrameID string }
	// LoadingStopped is Page.frameStoppedLoading.
	LoadingStopped struct{ FrameID string }
	// ContentLoaded is Page.domContentEventFired.
	ContentLoaded struct{}
	// DialogOpening is Page.javascriptDialogOpening.
	DialogOpening struct{ URL, Type, Message, DefaultPrompt string }
	// DialogClosed is Page.javascriptDialogClosed.
	DialogClosed struct {
		Result    bool
		UserInput string
	}
	// DownloadBegun is Page.downloadWillBegin.
	DownloadBegun struct{ FrameID, URL, SuggestedFilename string }
	// BindingCalled is Runtime.bindingCalled.
	BindingCalled struct {
		Name, Payload      string
		ExecutionContextID int
	}
	// WindowOpen is Page.windowOpen.
	WindowOpen struct{}
	// FileChooserOpened is Page.fileChooserOpened.
	FileChooserOpened struct {
		FrameID, Mode string
		BackendNodeID int
	}
)

// FromCache reports whether the page came back from the back-forward cache.
func (e *FrameNavigated) FromCache() bool { return e.Type == "BackForwardCacheRestore" }

// The events of the Network domain that we track. Type is the kind of resource, such as Document or XHR.
type (
	// RequestSent is Network.requestWillBeSent.
	RequestSent struct {
		RequestID, FrameID, LoaderID, Type, DocumentURL string
		Request                                         struct {
			Method, URL, PostData string
			// PostDataEntries has in base64 what is no text, or is in parts.
			PostDataEntries []struct{ Bytes string }
		}
		Initiator        struct{ Stack json.RawMessage }
		RedirectResponse *struct {
			URL    string
			Status int
		}
	}
	// FrameSent is Network.webSocketFrameSent.
	FrameSent struct{ Response struct{ PayloadData string } }
	// ResponseReceived is Network.responseReceived.
	ResponseReceived struct {
		RequestID, FrameID, Type string
		Response                 struct {
			Status  int
			Headers map[string]string
		}
	}
	// RequestEnded is Network.loadingFinished, or Network.loadingFailed, which has a Type and an ErrorText.
	RequestEnded struct{ RequestID, Type, ErrorText string }
)

// Body answers Network.getResponseBody.
type Body struct {
	Body          string
	Base64Encoded bool
}

// RequestPaused is Fetch.requestPaused, at the stage where the response's headers have come or the request has failed.
type RequestPaused struct {
	RequestID           string
	Request             struct{ URLFragment string }
	ResponseErrorReason string
	ResponseStatusCode  int
	ResponseHeaders     []Header
}

// Header is a header of the Fetch domain.
type Header struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// ConsoleEntry is Runtime.consoleAPICalled, Runtime.exceptionThrown or Log.entryAdded, as far as it says who wrote it and what was thrown.
type ConsoleEntry struct {
	ExecutionContextID int
	ExceptionDetails   struct {
		ExecutionContextID int
		// Text is set for every exception, and Value for what is thrown and is no object.
		Text, URL string
		Exception struct {
			Description string
			Value       any
		}
	}
}

// ParseEvent decodes an event. It is nil if we do not track the method.
func ParseEvent(method string, params json.RawMessage) (Event, error) {
	event := newEvent(method)
	if event == nil || len(params) == 0 {
		return event, nil
	}
	return event, json.Unmarshal(params, event)
}

func newEvent(method string) Event {
	switch method {
	case "Runtime.executionContextCreated":
		return &ContextCreated{}
	case "Runtime.executionContextDestroyed":
		return &ContextDestroyed{}
	case "Runtime.executionContextsCleared":
		return &ContextsCleared{}
	case "Runtime.consoleAPICalled", "Runtime.exceptionThrown", "Log.entryAdded":
		return &ConsoleEntry{}
	case "Target.attachedToTarget":
		return &TargetAttached{}
	case "Target.detachedFromTarget":
		return &TargetDetached{}
	case "Inspector.targetCrashed":
		return &TargetCrashed{}
	case "Page.frameAttached":
		return &FrameAttached{}
	case "Page.frameDetached":
		return &FrameDetached{}
	case "Page.frameNavigated":
		return &FrameNavigated{}
	case "Page.navigatedWithinDocument":
		return &NavigatedWithinDocument{}
	case "Page.frameRequestedNavigation":
		return &NavigationRequested{}
	case "Page.frameStartedLoading":
		return &LoadingStarted{}
	case "Page.frameStoppedLoading":
		return &LoadingStopped{}
	case "Page.domContentEventFired":
		return &ContentLoaded{}
	case "Page.javascriptDialogOpening":
		return &DialogOpening{}
	case "Page.javascriptDialogClosed":
		return &DialogClosed{}
	case "Page.downloadWillBegin":
		return &DownloadBegun{}
	case "Runtime.bindingCalled":
		return &BindingCalled{}
	case "Page.windowOpen":
		return &WindowOpen{}
	case "Page.fileChooserOpened":
		return &FileChooserOpened{}
	case "Fetch.requestPaused":
		return &RequestPaused{}
	case "Network.requestWillBeSent":
		return &RequestSent{}
	case "Network.webSocketFrameSent":
		return &FrameSent{}
	case "Network.responseReceived":
		return &ResponseReceived{}
	case "Network.loadingFinished", "Network.loadingFailed":
		return &RequestEnded{}
	}
	return nil
}

// MutedEvents are frequent CDP events that nothing here reads, so the extension need not relay them.
func MutedEvents() []string {
	return []string{
		"Network.dataReceived", "Network.requestServedFromCache", "Network.resourceChangedPriority",
		"Network.requestWillBeSentExtraInfo", "Network.responseReceivedExtraInfo", "Network.policyUpdated",
		"Network.webSocketFrameReceived", "Network.eventSourceMessageReceived",
		"Page.screencastFrame", "Page.screencastVisibilityChanged", "Page.frameResized", "Page.downloadProgress",
	}
}
