package logs

// Exception is the text of an exception as this view may see it, with its secrets masked, or "" if it is from a hidden site.
func (v View) Exception(text string, urls ...string) string {
	if !v.allows(urls...) {
		return ""
	}
	return v.masker().text(text)
}
