package broker

// Tool implements Request.
func (Tabs) Tool() string { return "browser_tabs" }

// Tool implements Request.
func (Open) Tool() string { return "browser_open" }

// Tool implements Request.
func (Activate) Tool() string { return "browser_activate" }

// Tool implements Request.
func (Close) Tool() string { return "browser_close" }

// Tool implements Request.
func (Navigate) Tool() string { return "browser_navigate" }

// Tool implements Request.
func (Snapshot) Tool() string { return "browser_snapshot" }

// Tool implements Request.
func (Find) Tool() string { return "browser_find" }

// Tool implements Request.
func (Read) Tool() string { return "browser_read" }

// Tool implements Request.
func (Screenshot) Tool() string { return "browser_screenshot" }

// Tool implements Request.
func (Logs) Tool() string { return "browser_logs" }

// Tool implements Request.
func (Wait) Tool() string { return "browser_wait" }

// Tool implements Request.
func (Click) Tool() string { return "browser_click" }

// Tool implements Request.
func (Type) Tool() string { return "browser_type" }

// Tool implements Request.
func (Press) Tool() string { return "browser_press" }

// Tool implements Request.
func (Scroll) Tool() string { return "browser_scroll" }

// Tool implements Request.
func (Fill) Tool() string { return "browser_fill" }

// Tool implements Request.
func (Hover) Tool() string { return "browser_hover" }

// Tool implements Request.
func (Drag) Tool() string { return "browser_drag" }

// Tool implements Request.
func (Upload) Tool() string { return "browser_upload" }

// Tool implements Request.
func (Dialog) Tool() string { return "browser_dialog" }

// Tool implements Request.
func (Batch) Tool() string { return "browser_batch" }

// Tool implements Request.
func (Handover) Tool() string { return "browser_handover" }

// Tool implements Request.
func (Evaluate) Tool() string { return "browser_evaluate" }

// Tool implements Request.
func (CDP) Tool() string { return "browser_cdp" }

// Tool implements Request.
func (Status) Tool() string { return "status" }

// Tool implements Request.
func (Locate) Tool() string { return "locate" }

// Tool implements Request.
func (Keep) Tool() string { return "keep" }

// Tool implements Request.
func (Probe) Tool() string { return "probe" }
