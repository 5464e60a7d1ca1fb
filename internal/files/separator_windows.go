package files

import "golang.org/x/sys/windows/registry"

// listSeparator is what Excel splits a CSV file at: a semicolon on a Russian Windows.
func listSeparator() rune {
	key, err := registry.OpenKey(registry.CURRENT_USER, `Control Panel\International`, registry.QUERY_VALUE)
	if err != nil {
		return ','
	}
	defer func() { _ = key.Close() }()
	separator, _, _ := key.GetStringValue("sList")
	if runes := []rune(separator); len(runes) == 1 && runes[0] != '"' {
		return runes[0]
	}
	return ','
}
