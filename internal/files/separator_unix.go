//go:build !windows

package files

func listSeparator() rune { return ',' }
