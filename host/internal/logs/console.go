package logs

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"yandex-browser-mcp/host/internal/sites"
)

const (
	maxMessageBytes = 4 << 10
	maxURLBytes     = 4 << 10
)

type message struct {
	order     int
	timestamp float64
	level     string
	text      string
	frameURL  string
	sourceURL string
	// sourceLine counts from 1, and is 0 where the source is not a script.
	sourceLine int
}

func (m message) same(other message) bool {
	return m.timestamp != 0 && m.timestamp == other.timestamp && m.text == other.text
}

func (m message) line(mask masker) string {
	text := m.level + ": " + strings.ReplaceAll(mask.text(m.text), "\n", "\n  ")
	if m.sourceURL == "" || m.level != "error" && m.level != "warning" || strings.Contains(m.text, m.sourceURL) {
		return text
	}
	source := mask.url(m.sourceURL)
	if m.sourceLine > 0 {
		source += ":" + strconv.Itoa(m.sourceLine)
	}
	return text + " (" + source + ")"
}

type location struct {
	URL        string `json:"url"`
	LineNumber int    `json:"lineNumber"`
}

// consoleEvent has the fields of the three events that make a message.
type consoleEvent struct {
	Type       string   `json:"type"`
	Args       []object `json:"args"`
	Timestamp  float64  `json:"timestamp"`
	StackTrace struct {
		CallFrames []location `json:"callFrames"`
	} `json:"stackTrace"`
	ExceptionDetails *struct {
		location
		Text      string `json:"text"`
		Exception object `json:"exception"`
	} `json:"exceptionDetails"`
	Entry *struct {
		URL       string  `json:"url"`
		Level     string  `json:"level"`
		Text      string  `json:"text"`
		Timestamp float64 `json:"timestamp"`
	} `json:"entry"`
}

func (e *consoleEvent) message(frameURL string) message {
	m := message{timestamp: e.Timestamp, frameURL: frameURL}
	switch {
	case e.Entry != nil:
		m.level, m.text, m.sourceURL, m.timestamp = e.Entry.Level, e.Entry.Text, e.Entry.URL, e.Entry.Timestamp
	case e.ExceptionDetails != nil:
		thrown := e.ExceptionDetails
		m.level, m.text = "error", strings.TrimSpace(thrown.Text+" "+thrown.Exception.String())
		m.sourceURL, m.sourceLine = thrown.URL, thrown.LineNumber+1
	default:
		m.level, m.text = e.Type, format(e.Args)
		if e.Type == "assert" {
			m.level, m.text = "error", "Assertion failed: "+m.text
		}
		if frames := e.StackTrace.CallFrames; len(frames) > 0 {
			m.sourceURL, m.sourceLine = frames[0].URL, frames[0].LineNumber+1
		}
	}
	m.text, m.sourceURL = clip(m.text, maxMessageBytes), clip(m.sourceURL, maxURLBytes)
	return m
}

// format joins arguments as the console does, filling in %s and its kin and dropping %c styles.
func format(args []object) string {
	var out strings.Builder
	if len(args) > 0 && args[0].Type == "string" {
		template := args[0].String()
		for args = args[1:]; len(args) > 0; {
			at := strings.IndexByte(template, '%')
			if at < 0 || at == len(template)-1 {
				break
			}
			out.WriteString(template[:at])
			switch verb := template[at+1]; {
			case verb == 'c':
				args = args[1:]
			case strings.IndexByte("sdifoO", verb) >= 0:
				out.WriteString(args[0].String())
				args = args[1:]
			case verb == '%':
				out.WriteByte('%')
			default:
				out.WriteString(template[at : at+2])
			}
			template = template[at+2:]
		}
		out.WriteString(template)
	}
	for _, arg := range args {
		if out.Len() > 0 {
			out.WriteByte(' ')
		}
		out.WriteString(arg.String())
	}
	return out.String()
}

// object is a Runtime.RemoteObject.
type object struct {
	Type        string          `json:"type"`
	Subtype     string          `json:"subtype"`
	Value       json.RawMessage `json:"value"`
	Description string          `json:"description"`
	Preview     *struct {
		Overflow   bool `json:"overflow"`
		Properties []struct {
			Name  string `json:"name"`
			Type  string `json:"type"`
			Value string `json:"value"`
		} `json:"properties"`
	} `json:"preview"`
}

func (o object) String() string {
	var text string
	if o.Type == "string" && json.Unmarshal(o.Value, &text) == nil {
		return text
	}
	if o.Preview == nil || o.Subtype != "" && o.Subtype != "array" {
		return cmp.Or(o.Description, string(o.Value), o.Type)
	}
	var items []string
	for _, property := range o.Preview.Properties {
		value := cmp.Or(property.Value, property.Type)
		if secretName(property.Name) {
			value = sites.Mask
		} else if property.Type == "string" {
			value = strconv.Quote(property.Value)
		}
		if o.Subtype != "array" {
			value = property.Name + ": " + value
		}
		items = append(items, value)
	}
	if o.Preview.Overflow {
		items = append(items, "…")
	}
	if o.Subtype == "array" {
		return fmt.Sprintf("[%s]", strings.Join(items, ", "))
	}
	return fmt.Sprintf("{%s}", strings.Join(items, ", "))
}
