package session

// Alert is the text of an alert. It is empty for any other dialog.
func (d *Dialog) Alert() string {
	if d.Kind != "alert" || d.Blocked {
		return ""
	}
	return d.message
}
