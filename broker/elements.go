package broker

import "strings"

// Element is one that a call named, as a routine can name it another day.
type Element struct {
	// Given is the target as the call gave it. It is empty for the focused element.
	Given string `json:"given,omitempty"`
	// Written is a description that fits this element alone, or empty if there is none.
	Written string `json:"written,omitempty"`
	// Secret is set for a field that holds a password or its like.
	Secret bool `json:"secret,omitempty"`
	// Unseen is set if the element could not be looked at.
	Unseen bool `json:"unseen,omitempty"`
	// Was is the value that a field had before the call.
	Was string `json:"was,omitempty"`
	// Mark is the decimal mark that a recorded field's page suggests.
	Mark string `json:"-"`
	// Row has words that tell the element's row from the others, unless Given has them.
	Row string `json:"-"`
}

// DescribeTargets asks for the Elements of those targets that the host knows, without waiting or acting.
// It is not an MCP tool.
type DescribeTargets struct {
	Common
	Targets []string `json:"targets"`
}

// Tool implements Request.
func (DescribeTargets) Tool() string { return "describe_targets" }

// QuoteName writes text as one of the quoted parts of a description, such as button "Save" in "New client".
func QuoteName(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text) + `"`
}
