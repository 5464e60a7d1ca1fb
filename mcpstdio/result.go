package mcpstdio

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/internal/tools"
)

// answerTo saves the files of a host's result and words it for the model.
func answerTo(p *tools.Plan, result broker.Result, failure error) *mcp.CallToolResult {
	if p.Steps != nil {
		return answerBatch(p, result, failure)
	}
	if failure == nil {
		result, failure = p.SaveFile(result)
	}
	switch {
	case failure != nil && result.Summary == "" && result.Body == "":
		return errorResult(failure)
	case failure != nil:
		return errorResult(failure, tabLine(result), result.Body, moreLine(result))
	case p.Tool.AnswersJSON():
		return &mcp.CallToolResult{Content: textBlocks(result.Body, moreLine(result))}
	default:
		blocks := textBlocks(joinLines(tabLine(result), result.Body, moreLine(result)))
		return &mcp.CallToolResult{Content: append(blocks, imageBlocks(result)...)}
	}
}

func answerBatch(p *tools.Plan, result broker.Result, failure error) *mcp.CallToolResult {
	ran := min(len(result.Steps), len(p.Steps))
	var steps []broker.Result
	var images []mcp.Content
	var unsaved error
	for i, stepResult := range result.Steps[:ran] {
		stepResult, err := p.Steps[i].SaveFile(stepResult)
		if err != nil {
			fault := broker.AsError(err)
			stepResult.Summary, stepResult.AsAsked = "not saved", false
			unsaved = cmp.Or[error](unsaved, broker.Errorf(fault.Code, "step %d: %s", i+1, fault.Message))
		}
		if p.Steps[i].Tool.AnswersJSON() {
			stepResult.Summary, stepResult.Body = stepResult.Body, ""
		}
		steps = append(steps, stepResult)
		images = append(images, imageBlocks(stepResult)...)
		result.TabID = cmp.Or(result.TabID, stepResult.TabID)
	}
	result.Summary = fmt.Sprintf("ran %d of %d steps", ran, len(p.Steps))
	report := joinLines(tabLine(result), joinLines(stepLines(steps)...), result.Body)

	answer := &mcp.CallToolResult{Content: textBlocks(report)}
	switch {
	case failure != nil && result.TabID == 0:
		return errorResult(failure, batchOutcomeWithoutReport(failure))
	case failure != nil && ran < len(p.Steps):
		fault := broker.AsError(failure)
		failure = broker.Errorf(fault.Code, "step %d (%s) failed: %s", ran+1, p.Steps[ran].Tool.Name(), fault.Message)
		fallthrough
	case failure != nil || unsaved != nil:
		answer = errorResult(cmp.Or(failure, unsaved), report)
	}
	answer.Content = append(answer.Content, images...)
	return answer
}

// stepLines leaves out a step that did as it was asked and brought nothing, and says a message once for all that brought it.
func stepLines(steps []broker.Result) (lines []string) {
	brought := map[string][]string{}
	for i, step := range steps {
		if len(step.Messages) > 0 {
			brought[step.Body] = append(brought[step.Body], strconv.Itoa(i+1))
		}
	}
	for i, step := range steps {
		number, body := strconv.Itoa(i+1), joinLines(step.Body, moreLine(step))
		alike := brought[step.Body]
		if len(alike) > 1 {
			body = ""
		}
		switch {
		case !step.AsAsked:
			lines = append(lines, "step "+number+": "+step.Summary, body)
		case body != "":
			lines = append(lines, "step "+number+":", body)
		}
		if len(alike) > 1 && alike[len(alike)-1] == number {
			lines = append(lines, "steps "+strings.Join(alike, ",")+":", step.Body)
		}
	}
	return lines
}

func batchOutcomeWithoutReport(failure error) string {
	if broker.HasCode(failure, broker.Detached) || broker.HasCode(failure, broker.Timeout) || broker.HasCode(failure, broker.PageError) {
		return "It is not known which steps ran."
	}
	if strings.Contains(failure.Error(), "No step") {
		return ""
	}
	return "No step ran."
}

func errorResult(failure error, details ...string) *mcp.CallToolResult {
	text := joinLines(broker.AsError(failure).Error(), joinLines(details...))
	return &mcp.CallToolResult{IsError: true, Content: textBlocks(text)}
}

func tabLine(result broker.Result) string {
	if result.TabID == 0 {
		return result.Summary
	}
	return strings.TrimSpace(fmt.Sprintf("tab %d %s", result.TabID, result.Summary))
}

func moreLine(result broker.Result) string {
	if result.Cursor == "" {
		return ""
	}
	return fmt.Sprintf("more: cursor=%q", result.Cursor)
}

func joinLines(parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" }), "\n")
}

func textBlocks(first string, others ...string) []mcp.Content {
	blocks := []mcp.Content{&mcp.TextContent{Text: first}}
	for _, text := range others {
		if text != "" {
			blocks = append(blocks, &mcp.TextContent{Text: text})
		}
	}
	return blocks
}

func imageBlocks(result broker.Result) []mcp.Content {
	if result.Image == nil {
		return nil
	}
	return []mcp.Content{&mcp.ImageContent{MIMEType: result.Image.MIMEType, Data: result.Image.Data}}
}
