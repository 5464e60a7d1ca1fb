//go:build !windows

package mcpstdio

func listSeparator() rune { return ',' }
