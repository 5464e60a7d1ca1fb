package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// client is the same bare MCP client for every product. It times a call from the write of the
// request to the last byte of the answer.
type client struct {
	*stage
	server *exec.Cmd
	stdin  io.WriteCloser
	stdout *bufio.Reader
	lastID int
	// started is the time from the process's start to its answer to initialize.
	started time.Duration
}

type command struct{ args, env []string }

func (s *stage) connect(c command) *client {
	server := exec.CommandContext(s.ctx, c.args[0], c.args[1:]...)
	server.Env, server.Dir = slices.Concat(s.env, c.env), s.dir
	stdin, inErr := server.StdinPipe()
	stdout, outErr := server.StdoutPipe()
	connected := &client{stage: s, server: server, stdin: stdin, stdout: bufio.NewReaderSize(stdout, 1<<20)}
	begun := time.Now()
	if !s.check(inErr) || !s.check(outErr) || !s.check(server.Start()) {
		return connected
	}
	s.cleanups = append(s.cleanups, connected.disconnect)
	connected.request("initialize", object{
		"protocolVersion": "2025-06-18", "capabilities": object{}, "clientInfo": object{"name": "bench", "version": "1"},
	}, nil)
	connected.started = time.Since(begun)
	_, err := io.WriteString(stdin, `{"jsonrpc":"2.0","method":"notifications/initialized"}`+"\n")
	s.check(err)
	return connected
}

func (c *client) disconnect() {
	if c.server.Process == nil || c.server.ProcessState != nil {
		return
	}
	_ = c.stdin.Close()
	defer time.AfterFunc(2*time.Second, func() { _ = c.server.Process.Kill() }).Stop()
	_ = c.server.Wait()
}

func (c *client) request(method string, params, result any) (elapsed time.Duration) {
	c.lastID++
	line, err := json.Marshal(object{"jsonrpc": "2.0", "id": c.lastID, "method": method, "params": params})
	if !c.check(err) {
		return 0
	}
	defer time.AfterFunc(patience, func() { _ = c.server.Process.Kill() }).Stop()
	begun := time.Now()
	_, err = c.stdin.Write(append(line, '\n'))
	for c.check(err) {
		if line, err = c.stdout.ReadBytes('\n'); err != nil {
			c.check(fmt.Errorf("no answer to %s: %w", method, err))
			break
		}
		elapsed = time.Since(begun)
		var answer struct {
			Method        string
			Result, Error json.RawMessage
		}
		if err = json.Unmarshal(line, &answer); err == nil && answer.Method == "" {
			if c.expect(answer.Error == nil, "%s: %s", method, answer.Error) && result != nil {
				c.check(json.Unmarshal(answer.Result, result))
			}
			break
		}
	}
	return elapsed
}

// call returns a tool's text, with the type of each image in place of the image.
func (c *client) call(tool string, args object) string {
	var result struct {
		Content []struct{ Text, MimeType string }
		IsError bool
	}
	elapsed := c.request("tools/call", object{"name": tool, "arguments": args}, &result)
	var blocks []string
	for _, block := range result.Content {
		blocks = append(blocks, block.Text+block.MimeType)
	}
	text := strings.Join(blocks, "\n")
	written, _ := json.Marshal(args)
	if c.verbose && c.err == nil {
		log.Printf("%s %s (%v)\n%.1500s", tool, written, elapsed.Round(10*time.Microsecond), text)
	}
	c.expect(!result.IsError, "%s: %.300s", tool, text)
	c.meter.calls++
	c.meter.elapsed += elapsed
	c.meter.text += tool + string(written) + "\n" + text + "\n"
	return text
}
